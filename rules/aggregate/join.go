package aggregate

import (
	"slices"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/partial"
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
	if agg.Op.Phase != logical.Whole || agg.Expr.Settled {
		return
	}
	if p := newPusher(b, agg); p != nil {
		p.takePivots()
		p.measured = logical.Aggregate{Calls: p.calls}.Reads().Intersect(p.joins.Props.Cols)
		for _, site := range p.sites() {
			p.push(site)
		}
	}
}).Doc("Aggregate one side of a join before the join")

// A pusher moves one aggregate down.
type pusher struct {
	b     *rules.Builder
	agg   rules.Match[logical.Aggregate]
	joins *group.Group
	*group.Region
	// calls and computedKeys read the columns of joins, past any projection in between.
	calls        []logical.Call
	computedKeys []logical.Item
	// pivots is nil, or has an entry for each call.
	pivots []pivot
	// measured are the columns of joins that the calls read, and grouped those that the keys read.
	measured, grouped scalar.ColSet
	// whole is the cost of the aggregate where it stands, or zero until that is needed.
	whole float64
}

func newPusher(b *rules.Builder, agg rules.Match[logical.Aggregate]) *pusher {
	joins := agg.Input(0)
	project, projected := rules.First[logical.Project](joins)
	if projected {
		joins = project.Input(0)
	}
	r := joins.Exprs[0].Region()
	isLateralStep := func(s logical.Step) bool { return s.Lateral }
	if r == nil || len(r.Inputs) > maxInputs || slices.ContainsFunc(r.Steps, isLateralStep) {
		return nil
	}
	p := &pusher{b: b, agg: agg, joins: joins, Region: r, calls: agg.Op.Calls, grouped: agg.Op.Keys}
	traits := p.inline(project.Op.Items)
	for _, c := range p.calls {
		traits |= scalar.TraitsOf(c.Args...) | scalar.TraitsOf(c.Filter)
		if b.Unless(len(c.Order) == 0 && !c.Func.Traits.Has(scalar.Volatile), "a call is ordered or volatile") {
			return nil
		}
	}
	p.grouped = p.grouped.Intersect(joins.Props.Cols)
	// Below the join, the arguments would be evaluated on other rows.
	if traits.Has(scalar.Volatile | scalar.Fallible) {
		b.Decline("an argument is volatile or can fail")
		return nil
	}
	return p
}

// inline restates the calls and keys without the projection's items, and returns whether any of those is volatile.
func (p *pusher) inline(items []logical.Item) (traits scalar.Traits) {
	if len(items) == 0 {
		return 0
	}
	var computed scalar.ColSet
	exprs := make(map[scalar.ColID]*scalar.Expr, len(items))
	for _, item := range items {
		computed = computed.With(item.Col)
		exprs[item.Col] = item.Expr
		traits |= item.Expr.Traits() & scalar.Volatile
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

// A site is where the aggregate is tried.
type site struct {
	inputs joinorder.Set
	group  *group.Group
	keys   scalar.ColSet
	// padded says that it is the right side of a left join.
	padded bool
}

// push yields the aggregate on some of the inputs, if that is sound and can win.
func (p *pusher) push(inputs joinorder.Set) {
	s := &site{inputs: inputs, group: p.Inputs[inputs.First()], padded: p.isPadded(inputs.First())}
	above, equated := p.readAbove(inputs)
	s.keys = p.grouped.Union(equated).Union(scalar.ColsOf(above...)).Intersect(p.Cols(inputs))
	if !s.padded {
		s.group = p.b.Join(p.Region, inputs)
	}
	switch {
	case s.keys.Empty(): // an aggregate without keys would make a row of no rows
		p.b.Decline("nothing above reads the side that would be aggregated")
	case p.isHopeless(s):
		p.b.Decline("aggregating there costs more than the joins and the aggregate above them")
	case s.padded && (p.pivots != nil || !p.survivesPadding(s)):
		p.b.Decline("a call would count the rows that the outer join pads")
	case slices.ContainsFunc(above, func(e *scalar.Expr) bool { return logical.TellsApart(e, s.keys) }):
		p.b.Decline("an expression above can tell equal keys apart")
	case p.pivots == nil && p.yieldFinal(s):
	case !partial.Splittable(p.calls...) || s.padded && !mergesSkipNulls(p.calls):
		p.b.Decline(cannotSplit)
	default:
		p.yieldPartial(s)
	}
}

// isHopeless reports whether a plan that aggregates a site must cost as much as the one that does not.
func (p *pusher) isHopeless(s *site) bool {
	b := p.b
	if b.Exhaustive {
		return false
	}
	price := func(op logical.Aggregate, groups float64, in cost.Flow) float64 {
		out := cost.Flow{Rows: groups, Width: float64(op.Keys.Len() + len(op.Calls))}
		return b.Price(physical.HashAggregate{Aggregate: op}, out, in) / float64(b.Workers)
	}
	groups := s.group.Estimate().Distinct(s.keys)
	if groups >= s.group.Rows() && s.group.Rows() >= p.joins.Rows() {
		return true
	}
	joins := b.Cost(rules.Drain(p.joins, physical.Required{}))
	if p.whole == 0 {
		p.whole = joins + price(p.agg.Op, p.agg.Group().Rows(), p.joins.Flow())
	}
	own := price(logical.Aggregate{Keys: s.keys, Calls: p.calls}, groups, s.group.Flow())
	if own >= p.whole {
		return true
	}
	// At best, the joins above the site shrink as its rows do, and no aggregate remains.
	reading := b.Cost(rules.Drain(s.group, physical.Required{}))
	return own+reading+max(joins-reading, 0)*min(groups/s.group.Rows(), 1) >= p.whole
}

// survivesPadding reports whether the calls' results can be recovered where the site's rows are replaced by NULLs.
func (p *pusher) survivesPadding(s *site) bool {
	return !slices.ContainsFunc(p.calls, func(c logical.Call) bool {
		return !c.CountsRows() && !partial.IgnoresPadding(c, s.group.Props.Cols)
	})
}

func mergesSkipNulls(calls []logical.Call) bool {
	return !slices.ContainsFunc(calls, func(c logical.Call) bool {
		parts, _ := c.Func.Split(c.Args)
		mergesNulls := func(part scalar.Part) bool { return !part.Merge.Strict }
		return !c.CountsRows() && slices.ContainsFunc(parts.Parts, mergesNulls)
	})
}

func (p *pusher) yieldPartial(s *site) {
	parts := p.split()
	for _, part := range parts.Partial {
		if s.padded && part.CountsRows() {
			for i, merge := range parts.Merge {
				if merge.Args[0].Col() == part.Col {
					parts.Merge[i].Args = []*scalar.Expr{whenPadded(part, merge.Args[0])}
				}
			}
		}
	}
	joined := p.joinAbove(s, parts.Partial)
	if len(p.computedKeys) > 0 {
		joined = p.b.Add(logical.Project{Pass: joined.Props.Cols, Items: p.computedKeys}, joined)
	}
	yieldMerged(p.b, p.agg, parts, logical.Whole, joined)
}

// yieldFinal moves the calls down as they are, if each result then comes from one row of the joins.
func (p *pusher) yieldFinal(s *site) bool {
	keys := p.agg.Op.Keys.Intersect(p.joins.Props.Cols)
	if p.agg.Op.Keys.Empty() || !s.padded && !s.keys.SubsetOf(p.joins.Props.Facts().Closure(keys)) {
		return false
	}
	calls, items := slices.Clone(p.calls), slices.Clone(p.computedKeys)
	for i, c := range calls {
		if empty, _ := c.Func.OnEmpty(); s.padded && !empty.IsNull() {
			calls[i].Col = p.b.Columns.Like(c.Col)
			items = append(items, logical.Item{Col: c.Col, Expr: whenPadded(c, p.b.Columns.Ref(calls[i].Col))})
		}
	}
	joined := p.joinAbove(s, calls)
	if !joined.Props.Facts().IsKey(keys) {
		return false
	}
	joined.SetRows(p.agg.Group().Rows())
	p.b.Yield(logical.Project{Pass: joined.Props.Cols.Intersect(p.agg.Group().Props.Cols), Items: items}, joined)
	return true
}

// whenPadded returns the call's result, or where that is padded, what the call gives on one row of NULLs.
func whenPadded(c logical.Call, result *scalar.Expr) *scalar.Expr {
	value, _ := c.Func.OnEmpty()
	if c.CountsRows() {
		value = scalar.IntValue(1)
	}
	return scalar.New(scalar.OpCoalesce, result.Type(), result, scalar.Const(value, result.Type()))
}

// joinAbove aggregates at the site, and joins the other inputs to that.
func (p *pusher) joinAbove(s *site, calls []logical.Call) *group.Group {
	g := p.b.AddSettled(logical.Aggregate{Keys: s.keys, Calls: calls}, s.group)
	if !s.padded {
		return p.b.JoinTo(g, p.Region, s.inputs, p.All().Minus(s.inputs))
	}
	changed := *p.Region
	changed.Inputs = slices.Clone(p.Inputs)
	changed.Inputs[s.inputs.First()] = g
	return p.b.Join(&changed, p.All())
}
