package aggregate

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// belowJoin aggregates the inputs that the calls read before they meet the others (eager aggregation: Yan and Larson,
// 1995). It groups them by every column that is read above, so the rows of a group all find the same matches, and
// the group's partial results can stand for them.
//
//	Aggregate sum(l.x) by p.brand (l ⋈ p)  →  Aggregate sum(s) by p.brand (Aggregate sum(l.x) s by l.part (l) ⋈ p)
//
// Where each result comes from one such group, as it does by p.key, no aggregate remains on top.
var belowJoin = rules.Explore("AggregateBelowJoin", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	if agg.Op.Phase != logical.Whole || agg.Op.Pushed {
		return
	}
	p, ok := newPusher(b, agg)
	if !ok {
		return
	}
	var best *site
	for _, s := range p.sites() {
		switch {
		case !p.assess(s):
		case b.Exhaustive:
			p.yield(s)
		case best == nil || s.groups < best.groups:
			best = s
		}
	}
	if best != nil {
		p.yield(best)
	}
}).Doc("Aggregate one side of a join before the join")

// A pusher moves one aggregate down.
type pusher struct {
	b     *rules.Builder
	agg   rules.Match[logical.Aggregate]
	joins *group.Group
	// calls and computedKeys read the columns of joins, past any projection in between.
	calls        []logical.Call
	computedKeys []logical.Item
	// measured are the columns of joins that the calls read, and grouped those that the keys read.
	measured, grouped scalar.ColSet
}

func newPusher(b *rules.Builder, agg rules.Match[logical.Aggregate]) (*pusher, bool) {
	joins := agg.Input(0)
	project, projected := rules.First[logical.Project](joins)
	if projected {
		joins = project.Input(0)
	}
	if _, ok := writtenJoin(joins); !ok {
		return nil, false
	}
	p := &pusher{b: b, agg: agg, joins: joins, calls: agg.Op.Calls, grouped: agg.Op.Keys}
	traits := p.inline(project.Op.Items)
	for _, c := range p.calls {
		p.measured, traits = p.measured.Union(c.Reads()), traits|scalar.TraitsOf(c.Args...)|scalar.TraitsOf(c.Filter)
		if b.Unless(len(c.Order) == 0 && !c.Func.Traits.Has(scalar.Volatile), "a call is ordered or volatile") {
			return nil, false
		}
	}
	p.measured, p.grouped = p.measured.Intersect(joins.Props.Cols), p.grouped.Intersect(joins.Props.Cols)
	// Below the join, the arguments would be evaluated on other rows.
	return p, !b.Unless(!traits.Has(scalar.Volatile|scalar.Fallible), "an argument is volatile or can fail")
}

// inline restates the calls and keys without the projection's items, and returns whether any of those is volatile.
func (p *pusher) inline(items []logical.Item) (traits scalar.Traits) {
	if len(items) == 0 {
		return 0
	}
	var computed scalar.ColSet
	exprs := make(map[scalar.ColID]*scalar.Expr, len(items))
	for _, item := range items {
		computed, exprs[item.Col], traits = computed.With(item.Col), item.Expr, traits|item.Expr.Traits()&scalar.Volatile
		if p.agg.Op.Keys.Has(item.Col) {
			p.computedKeys, p.grouped = append(p.computedKeys, item), p.grouped.Union(item.Expr.Cols())
		}
	}
	inlined := logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
		return e.Substitute(computed, func(ref *scalar.Expr) *scalar.Expr { return exprs[ref.Col()] })
	}}
	p.calls = logical.Aggregate{Calls: p.calls}.Remap(inlined).(logical.Aggregate).Calls
	return traits
}

// selective is the share of a site's rows that the joins above must keep for an aggregate there to be worth costing.
const selective = 0.25

// assess completes a site, and reports whether aggregating there is sound and may pay.
func (p *pusher) assess(s *site) bool {
	b, cols := p.b, s.Cols()
	s.keys = p.grouped
	for _, above := range s.above {
		s.keys = s.keys.Union(above.op.Reads())
	}
	s.keys = s.keys.Intersect(cols)
	// An aggregate without keys would make a row of no rows.
	if b.Unless(!s.keys.Empty(), "nothing above reads the side that would be aggregated") {
		return false
	}
	s.input = s.Build(b)
	rows := s.input.Rows()
	if b.Unless(b.Exhaustive || p.joins.Rows() >= selective*rows, "the joins drop most of the rows that would be aggregated") {
		return false
	}
	s.groups, s.final = s.input.Estimate().Distinct(s.keys), p.finishesAt(s)
	return !b.Unless(b.Exhaustive || s.groups < shrinks*rows, "there would be about as many groups as rows") &&
		!b.Unless(s.final || splittable(p.calls), "a call cannot be computed in parts") &&
		!b.Unless(!s.padded || p.survivesPadding(s), "a call would count the rows that the outer join pads") &&
		!b.Unless(!p.tellsApart(s), "an expression above can tell equal keys apart")
}

// finishesAt reports whether each result is one group of the site: whether the keys determine it, and the row of
// every other input that can match it twice.
func (p *pusher) finishesAt(s *site) bool {
	if p.agg.Op.Keys.Empty() {
		return false
	}
	fixed := p.joins.Props.Facts().Closure(p.agg.Op.Keys.Intersect(p.joins.Props.Cols))
	if !s.padded && !s.keys.SubsetOf(fixed) {
		return false
	}
	for _, above := range s.above {
		other := above.other.Props
		lookup := !above.pads && (!above.op.Kind.KeepsRight() || above.op.MatchesOnce(other))
		if !lookup && !other.Facts().IsKey(fixed.Intersect(other.Cols)) {
			return false
		}
		if above.pads {
			fixed = fixed.Union(matchedOn(above, fixed))
		}
	}
	return s.keys.SubsetOf(fixed)
}

// matchedOn returns the columns that a left join equates with fixed columns of its preserved side.
func matchedOn(above step, fixed scalar.ColSet) (cols scalar.ColSet) {
	preserved := fixed.Intersect(above.other.Props.Cols)
	for _, cond := range above.op.Conds {
		if a, b, ok := cond.EquatedCols(); ok && preserved.Has(a) {
			cols = cols.With(b)
		} else if ok && preserved.Has(b) {
			cols = cols.With(a)
		}
	}
	return cols
}

// survivesPadding reports whether the calls' results can be recovered where the site's rows are replaced by NULLs.
func (p *pusher) survivesPadding(s *site) bool {
	cols := s.input.Props.Cols
	return !slices.ContainsFunc(p.calls, func(c logical.Call) bool {
		if countsRows(c) {
			return false
		}
		empty, known := c.Func.OnEmpty()
		skipsPadded := c.Func.Strict && slices.ContainsFunc(c.Args, func(arg *scalar.Expr) bool { return arg.StrictIn().Intersects(cols) })
		return !skipsPadded || !known || !empty.IsNull() && !c.Func.NeverNull || !s.final && !mergesSkipNulls(c)
	})
}

func countsRows(c logical.Call) bool {
	return len(c.Args) == 0 && c.Filter == nil && c.Func.Is(scalar.Builtin("count"))
}

func mergesSkipNulls(c logical.Call) bool {
	parts, _ := c.Func.Split(c.Args)
	return !slices.ContainsFunc(parts.Parts, func(part scalar.Part) bool { return !part.Merge.Strict })
}

func (p *pusher) tellsApart(s *site) bool {
	tells := func(e *scalar.Expr) bool { return e != nil && logical.TellsApart(e, s.keys) }
	return slices.ContainsFunc(p.computedKeys, func(item logical.Item) bool { return tells(item.Expr) }) ||
		slices.ContainsFunc(s.above, func(above step) bool { return tells(above.op.Test) || slices.ContainsFunc(above.op.Conds, tells) })
}

func (p *pusher) yield(s *site) {
	if s.final {
		p.yieldFinal(s)
		return
	}
	parts := split(p.b.Columns, p.calls)
	for _, partial := range parts.partial {
		if s.padded && countsRows(partial) {
			for i, merge := range parts.merge {
				if merge.Args[0].Col() == partial.Col {
					parts.merge[i].Args = []*scalar.Expr{whenPadded(partial, merge.Args[0])}
				}
			}
		}
	}
	joined := p.joinAbove(s, parts.partial)
	if len(p.computedKeys) > 0 {
		joined = p.b.Add(logical.Project{Pass: joined.Props.Cols, Items: p.computedKeys}, joined)
	}
	parts.yield(p.b, p.agg, logical.Whole, joined)
}

// yieldFinal moves the calls down as they are.
func (p *pusher) yieldFinal(s *site) {
	calls, items := slices.Clone(p.calls), slices.Clone(p.computedKeys)
	for i, c := range calls {
		if empty, _ := c.Func.OnEmpty(); s.padded && !empty.IsNull() {
			calls[i].Col = p.b.Columns.Like(c.Col)
			items = append(items, logical.Item{Col: c.Col, Expr: whenPadded(c, p.b.Columns.Ref(calls[i].Col))})
		}
	}
	joined := p.joinAbove(s, calls)
	joined.SetRows(p.agg.Group().Rows())
	p.b.Yield(logical.Project{Pass: joined.Props.Cols.Intersect(p.agg.Group().Props.Cols), Items: items}, joined)
}

// whenPadded returns the call's result, or where that is padded, what the call gives on one row of NULLs.
func whenPadded(c logical.Call, result *scalar.Expr) *scalar.Expr {
	value, _ := c.Func.OnEmpty()
	if countsRows(c) {
		value = scalar.IntValue(1)
	}
	return scalar.New(scalar.OpCoalesce, result.Type(), result, scalar.Const(value, result.Type()))
}

// joinAbove aggregates at the site, and puts the joins above it back.
func (p *pusher) joinAbove(s *site, calls []logical.Call) *group.Group {
	g := p.b.Add(logical.Aggregate{Keys: s.keys, Calls: calls, Pushed: true}, s.input)
	for _, above := range slices.Backward(s.above) {
		if above.pads {
			g = p.b.Add(above.op, above.other, g)
		} else {
			g = p.b.Add(above.op, g, above.other)
		}
	}
	return g
}
