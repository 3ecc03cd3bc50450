package logical

import (
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// Call is a call of an aggregate or window function, and the column that it defines.
type Call struct {
	Col      scalar.ColID
	Func     *scalar.Func
	Args     []*scalar.Expr
	Distinct bool
	// Filter, unless nil, keeps other rows from the function.
	Filter *scalar.Expr
	// Order is the order in which an aggregate takes its rows.
	Order Ordering
	// Enough, unless zero, is a value of count(*) that nothing can tell from a greater one, so that counting may stop.
	Enough int64
}

// CountsRows reports whether the call is a plain count(*).
func (c Call) CountsRows() bool {
	return len(c.Args) == 0 && c.Filter == nil && c.Func.Is(scalar.Builtin("count"))
}

// Reads returns the input columns that the call uses.
func (c Call) Reads() scalar.ColSet {
	return scalar.ColsOf(c.Args...).Union(scalar.ColsOf(c.Filter)).Union(c.Order.Cols())
}

// Traits returns the traits of the function and its arguments.
func (c Call) Traits() scalar.Traits {
	return c.Func.Traits | scalar.TraitsOf(c.Args...) | scalar.TraitsOf(c.Filter)
}

// SeesNoDuplicates reports whether the call ignores duplicates anyway, or no group of the input by keys has any.
func (c Call) SeesNoDuplicates(keys scalar.ColSet, input *Props) bool {
	var args, skipsNull scalar.ColSet
	for _, arg := range c.Args {
		if arg.Col() != 0 {
			args = args.With(arg.Col())
		}
	}
	if c.Func.Strict {
		skipsNull = args
	}
	return c.Func.IgnoresDuplicates || input.Facts().IsKeyWhere(keys.Union(args), skipsNull)
}

// Same reports whether two calls compute the same value, whatever column they define.
func (c Call) Same(o Call) bool {
	return c.Func.Is(o.Func) && c.Distinct == o.Distinct && scalar.EqualLists(c.Args, o.Args) &&
		c.Filter.Equal(o.Filter) && slices.Equal(c.Order, o.Order) && c.Enough == o.Enough
}

func (c Call) equal(o Call) bool { return c.Col == o.Col && c.Same(o) }

func (c Call) remap(m Mapper) Call {
	c.Col, c.Args, c.Filter, c.Order = m.Col(c.Col), m.Exprs(c.Args), m.Expr(c.Filter), m.Order(c.Order)
	return c
}

func (c Call) text(d *Description) string {
	args := strings.Join(d.Exprs(c.Args), ", ")
	switch {
	case c.Distinct:
		args = "DISTINCT " + args
	case args == "" && c.Func.Kind == scalar.AggregateFunc:
		args = "*"
	}
	if len(c.Order) > 0 {
		args += " ORDER BY " + strings.Join(texts(c.Order, d.sortKey), ", ")
	}
	if c.Filter != nil {
		args += ") FILTER (WHERE " + d.Expr(c.Filter)
	}
	return c.Func.Name + "(" + args + ")"
}

func describeCalls(d *Description, calls []Call) {
	d.Add("compute", texts(calls, func(c Call) string { return aliased(c.text(d), d.ColName(c.Col)) })...)
}

func callsRead(calls []Call) scalar.ColSet {
	var cols scalar.ColSetBuilder
	for _, c := range calls {
		cols.AddAll(c.Reads())
	}
	return cols.Set()
}

// neverNull reports whether an aggregate has a value for every group. hasRows says that no group is empty.
func (c Call) neverNull(input *Props, hasRows bool) bool {
	if !c.Func.NeverNull {
		return false
	}
	nullable := func(arg *scalar.Expr) bool { return !arg.NeverNull(input.NotNull) }
	if hasRows && c.Filter == nil && !slices.ContainsFunc(c.Args, nullable) {
		return true
	}
	empty, known := c.Func.OnEmpty()
	return known && !empty.IsNull()
}

// dependOnOrder reports whether a call's result may differ with the order in which its rows arrive.
func dependOnOrder(calls []Call) bool {
	return slices.ContainsFunc(calls, func(c Call) bool {
		return !c.Func.IgnoresOrder && !scalar.ColsOf(c.Args...).SubsetOf(c.Order.Cols())
	})
}

func (p *Props) defineCalls(calls []Call, input *Props, hasRows bool) {
	p.defineAll(len(calls), func(i int) (scalar.ColID, bool) {
		p.Traits |= calls[i].Traits()
		return calls[i].Col, calls[i].neverNull(input, hasRows)
	})
}

// Aggregate yields one row for each distinct value of Keys. With no keys it yields one row, even for an empty input.
type Aggregate struct {
	Keys  scalar.ColSet
	Calls []Call
	// Phase Local may yield a group in several pieces, which a Global aggregate above merges.
	Phase Phase
}

// Name implements Operator.
func (Aggregate) Name() string { return "Aggregate" }

// Derive implements Operator.
func (a Aggregate) Derive(p *Props, inputs []*Props) {
	p.Cols, p.NotNull = a.Keys, inputs[0].NotNull.Intersect(a.Keys)
	p.defineCalls(a.Calls, inputs[0], !a.Keys.Empty())
}

// DeriveFacts implements FactDeriver. One row stands for each group, so the input's dependencies still hold.
func (a Aggregate) DeriveFacts(f *Facts, _ *Props, inputs []*Props) {
	if !a.Keys.Empty() {
		f.Inherit(inputs[0].Facts())
		f.MinRows = min(f.MinRows, 1)
	}
	switch {
	case a.Phase == Local:
	case a.Keys.Empty():
		f.MinRows, f.MaxRows = 1, 1
	default:
		f.AddKey(a.Keys)
	}
	f.Arbitrary = a.Phase == Local || dependOnOrder(a.Calls)
}

// Reads implements Operator.
func (a Aggregate) Reads() scalar.ColSet { return a.Keys.Union(callsRead(a.Calls)) }

// Remap implements Operator.
func (a Aggregate) Remap(m Mapper) Operator {
	a.Keys, a.Calls = m.Set(a.Keys), mapEach(a.Calls, func(c Call) Call { return c.remap(m) })
	return a
}

// Hash implements Operator.
func (a Aggregate) Hash() scalar.Hash { return a.Keys.Hash().Add(uint64(len(a.Calls))) }

// Equal implements Operator.
func (a Aggregate) Equal(other Operator) bool {
	o, ok := other.(Aggregate)
	return ok && a.Keys == o.Keys && a.Phase == o.Phase && slices.EqualFunc(a.Calls, o.Calls, Call.equal)
}

// Describe implements Describer.
func (a Aggregate) Describe(d *Description) {
	d.Cols("by", a.Keys.Slice())
	describeCalls(d, a.Calls)
	d.Add("phase", a.Phase.String())
}

// GroupingSets aggregates its input once for each of several sets of keys, as ROLLUP and CUBE do.
type GroupingSets struct {
	// Cols[i] holds the input's Keys[i] in rows of a set that has that key, and NULL in the others.
	Keys, Cols []scalar.ColID
	// Sets are subsets of Keys. An empty one yields a row even for an empty input.
	Sets []scalar.ColSet
	// SetCol is an integer column that holds the index in Sets of each row's set.
	SetCol scalar.ColID
	Calls  []Call
}

// Name implements Operator.
func (GroupingSets) Name() string { return "GroupingSets" }

// Derive implements Operator.
func (g GroupingSets) Derive(p *Props, inputs []*Props) {
	always := inputs[0].NotNull
	for _, set := range g.Sets {
		always = always.Intersect(set)
	}
	for i, col := range g.Cols {
		p.Define(col, always.Has(g.Keys[i]))
	}
	p.Define(g.SetCol, true)
	p.defineCalls(g.Calls, inputs[0], false)
}

// DeriveFacts implements FactDeriver.
func (g GroupingSets) DeriveFacts(f *Facts, _ *Props, _ []*Props) {
	f.AddKey(scalar.Cols(g.Cols...).With(g.SetCol))
	f.Arbitrary = dependOnOrder(g.Calls)
}

// Reads implements Operator.
func (g GroupingSets) Reads() scalar.ColSet { return scalar.Cols(g.Keys...).Union(callsRead(g.Calls)) }

// Remap implements Operator.
func (g GroupingSets) Remap(m Mapper) Operator {
	calls := mapEach(g.Calls, func(c Call) Call { return c.remap(m) })
	return GroupingSets{m.Cols(g.Keys), m.Cols(g.Cols), scalar.Map(g.Sets, m.Set), m.Col(g.SetCol), calls}
}

// Hash implements Operator.
func (g GroupingSets) Hash() scalar.Hash { return scalar.Hash(g.SetCol) }

// Equal implements Operator.
func (g GroupingSets) Equal(other Operator) bool {
	o, ok := other.(GroupingSets)
	return ok && g.SetCol == o.SetCol && slices.Equal(g.Keys, o.Keys) && slices.Equal(g.Cols, o.Cols) &&
		slices.Equal(g.Sets, o.Sets) && slices.EqualFunc(g.Calls, o.Calls, Call.equal)
}

// Describe implements Describer.
func (g GroupingSets) Describe(d *Description) {
	d.Add("by", texts(g.Sets, func(set scalar.ColSet) string {
		return "(" + strings.Join(texts(set.Slice(), d.ColName), ", ") + ")"
	})...)
	describeCalls(d, g.Calls)
}
