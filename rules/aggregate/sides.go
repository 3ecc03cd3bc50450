package aggregate

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/scalar"
)

// eachSide aggregates several inputs of a join, each by itself, where each has many rows for a row of the rest: joined
// first, they would multiply. A sum over one input is then scaled by the number of rows that it meets in the others.
//
//	sum(a.x) by p.brand (p ⋈ a ⋈ b)  →  sum(s * n) by p.brand (p ⋈ sum(x) s by part (a) ⋈ count(*) n by part (b))
var eachSide = rules.Explore("AggregateEachSide", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	if agg.Op.Phase != logical.Whole || agg.Expr.Settled || !fansOut(agg.Input(0)) {
		return
	}
	p := newPusher(b, agg)
	if p == nil {
		return
	}
	f := &fanOut{pusher: p}
	for i := range p.Inputs {
		f.consider(i)
	}
	if b.Unless(len(f.sides) > 1, "fewer than two inputs have many rows for a key") {
		return
	}
	if b.Unless(!slices.ContainsFunc(p.calls, func(c logical.Call) bool { return !f.place(c) }), cannotSplit) {
		return
	}
	f.yield()
}).Doc("Aggregate each side of a join that multiplies rows, before the join")

// fansOut reports whether g is a join with more rows than any of its tables, perhaps under a projection.
func fansOut(g *group.Group) bool {
	if project, ok := rules.First[logical.Project](g); ok {
		g = project.Input(0)
	}
	return g.Exprs[0].Joins() && g.Rows() > 1.5*largestInput(g)
}

func largestInput(g *group.Group) (rows float64) {
	if !g.Exprs[0].Joins() {
		return g.Rows()
	}
	for _, input := range g.Exprs[0].Inputs {
		rows = max(rows, largestInput(input))
	}
	return rows
}

// A fanOut moves one aggregate to several inputs.
type fanOut struct {
	*pusher
	sides []*side
	// above has the calls that are left on top, and what finishes them.
	above partial.Phases
}

// A side is an input with the aggregate that it gets.
type side struct {
	input int
	logical.Aggregate
}

// consider makes an input a side if grouping it by what the joins and keys read of it at least halves its rows.
func (f *fanOut) consider(input int) {
	self, g := joinorder.SetOf(input), f.Inputs[input]
	if f.Edge(input) != nil && !f.isPadded(input) {
		return
	}
	above, equated := f.readAbove(self)
	for _, cond := range f.Conds {
		above = append(above, cond.Expr)
	}
	// A call that reads several inputs stays on top, unless it falls into a factor for each.
	for _, c := range f.calls {
		if f.Owners(c.Reads()).Len() > 1 && f.factorsOf(c) == nil {
			above = append(append(above, c.Args...), c.Filter)
		}
	}
	keys := f.grouped.Union(equated).Union(scalar.ColsOf(above...)).Intersect(g.Props.Cols)
	tellsApart := func(e *scalar.Expr) bool { return e != nil && logical.TellsApart(e, keys) }
	if !keys.Empty() && !slices.ContainsFunc(above, tellsApart) &&
		(f.b.Exhaustive || 2*g.Estimate().Distinct(keys) <= g.Rows()) {
		f.sides = append(f.sides, &side{input, logical.Aggregate{Keys: keys}})
	}
}

// place arranges for a call's result, and reports whether it can.
func (f *fanOut) place(c logical.Call) bool {
	ignoresCopies, owners := c.Distinct || c.Func.IgnoresDuplicates, f.Owners(c.Reads())
	at := slices.IndexFunc(f.sides, func(s *side) bool { return owners == joinorder.SetOf(s.input) })
	switch {
	case at < 0 && ignoresCopies:
		f.above.Merge = append(f.above.Merge, c)
		return true
	case f.factorsOf(c) != nil:
		return f.multiply(c)
	case at < 0:
		return f.weigh(c)
	case f.isPadded(f.sides[at].input) && !partial.IgnoresPadding(c, f.Inputs[f.sides[at].input].Props.Cols):
		return false
	case partial.Splittable(c):
		return f.merge(c, f.sides[at])
	}
	return ignoresCopies && f.takeWhole(c, f.sides[at])
}

// weigh counts each row as often as the sides' rows that it stands for, in a call that reads no single side.
func (f *fanOut) weigh(c logical.Call) bool {
	if !c.CountsRows() {
		return false
	}
	sum := logical.Call{Col: c.Col, Func: scalar.Builtin("sum_counts", scalar.BigInt)}
	sum.Args = []*scalar.Expr{f.scaled(nil)}
	f.above.Merge = append(f.above.Merge, sum)
	return true
}

// factorsOf returns the columns of two inputs whose product a call sums, if they are decimals of a fixed size: those are
// exact and finite, so the sum of the products is the product of the sums.
func (f *fanOut) factorsOf(c logical.Call) []*scalar.Expr {
	if c.Func.Name != "sum" || !c.Func.IsBuiltin() || c.Distinct || c.Filter != nil || f.Owners(c.Reads()).Len() != 2 {
		return nil
	}
	product := c.Args[0]
	isOpen := func(factor *scalar.Expr) bool {
		return factor.Col() == 0 || factor.Type().Kind != scalar.KindDecimal || factor.Type().Precision == 0
	}
	if product.Op() != scalar.OpCall || !product.Func().IsBuiltin() || product.Func().Name != "*" ||
		slices.ContainsFunc(product.Args(), isOpen) {
		return nil
	}
	return product.Args()
}

// multiply sums each factor of a call on its side, if it has one.
func (f *fanOut) multiply(c logical.Call) bool {
	factors := slices.Clone(f.factorsOf(c))
	var summed []*side
	for i, factor := range factors {
		for _, s := range f.sides {
			if f.Inputs[s.input].Props.Cols.Has(factor.Col()) {
				sum := logical.Call{Func: c.Func, Args: []*scalar.Expr{factor}}
				factors[i], summed = partial.Define(f.b.Columns, &s.Calls, "partial_", sum), append(summed, s)
			}
		}
	}
	c.Args = []*scalar.Expr{f.scaled(scalar.Call(c.Args[0].Func(), factors...), summed...)}
	f.above.Merge = append(f.above.Merge, c)
	return true
}

// merge computes a call in parts on its side, and merges those on top.
func (f *fanOut) merge(c logical.Call, s *side) bool {
	phases := partial.Split(f.b.Columns, []logical.Call{c}, s.Calls...)
	s.Calls = phases.Partial
	for i, merge := range phases.Merge {
		kind := merge.Args[0].Type().Kind
		isSum := merge.Func.IsBuiltin() && (merge.Func.Name == "sum" || merge.Func.Name == "sum_counts")
		switch {
		case merge.Func.IgnoresDuplicates && merge.Func.Strict:
		case isSum && (kind == scalar.KindDecimal || merge.Args[0].Type().IsInteger()):
			phases.Merge[i].Args = []*scalar.Expr{f.scaled(merge.Args[0], s)}
		default:
			return false
		}
	}
	f.above.Merge, f.above.Finish = append(f.above.Merge, phases.Merge...), append(f.above.Finish, phases.Finish...)
	return true
}

// scaled multiplies a value, or 1 if that is nil, by the rows in the groups of all the sides but some.
func (f *fanOut) scaled(value *scalar.Expr, except ...*side) *scalar.Expr {
	for _, s := range f.sides {
		if slices.Contains(except, s) {
			continue
		}
		count := partial.CountRows(nil)
		rows := partial.Define(f.b.Columns, &s.Calls, "partial_", count)
		if f.isPadded(s.input) {
			rows = whenPadded(count, rows)
		}
		if value == nil {
			value = rows
		} else if product, err := scalar.Apply("*", []*scalar.Expr{value, rows}); err != nil {
			panic(err) // both are exact numbers
		} else {
			value = product
		}
	}
	return value
}

// takeWhole computes a DISTINCT call on its side, if each result meets just one group of that.
func (f *fanOut) takeWhole(c logical.Call, s *side) bool {
	known := f.joins.Props.Facts().Closure(f.agg.Op.Keys.Intersect(f.joins.Props.Cols))
	if edge := f.Edge(s.input); edge != nil && scalar.ColsOf(edge.Op.Conds...).Minus(f.Cols(edge.Right)).SubsetOf(known) {
		for _, cond := range edge.Op.Conds {
			if a, b, ok := cond.EquatedCols(); ok && (known.Has(a) || known.Has(b)) {
				known = known.With(a).With(b)
			}
		}
	}
	if kind := c.Func.Result.Kind; !s.Keys.SubsetOf(known) || kind == scalar.KindOpaque || kind == scalar.KindBool {
		return false
	}
	c.Distinct = !c.SeesNoDuplicates(s.Keys, f.Inputs[s.input].Props)
	// The group's rows all have the one result, or else are padded.
	whole := partial.Define(f.b.Columns, &s.Calls, "", c)
	only := logical.Call{Func: scalar.Builtin("max", whole.Type()), Args: []*scalar.Expr{whole}}
	result := partial.Define(f.b.Columns, &f.above.Merge, "", only)
	f.above.Finish = append(f.above.Finish, logical.Item{Col: c.Col, Expr: partial.OrOnEmpty(c, result)})
	return true
}

func (f *fanOut) yield() {
	changed := *f.Region
	changed.Inputs = slices.Clone(f.Inputs)
	for _, s := range f.sides {
		changed.Inputs[s.input] = f.b.Add(s.Aggregate, f.Inputs[s.input])
	}
	joined := f.b.Join(&changed, f.All())
	if len(f.computedKeys) > 0 {
		joined = f.b.Add(logical.Project{Pass: joined.Props.Cols, Items: f.computedKeys}, joined)
	}
	yieldMerged(f.b, f.agg, f.above, logical.Whole, joined)
}
