package source

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// pushJoin offers a source the joins of its tables. Where the query joins them with others, it also joins them first.
//
//	(a ⋈ x) ⋈ b  →  SourceQuery (a ⋈ b) ⋈ x
var pushJoin = rules.Explore("JoinToSource", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if state := queriesOf(b.Context); state.possible && !state.offer(b, join.Group()) && join.Expr.From == nil {
		state.gather(b, join.Expr)
	}
}).Doc("Have a source join its own tables")

// pushAggregate also meets the partial aggregates that other rules move below a join with another source's table.
var pushAggregate = rules.Explore("AggregateToSource", func(b *rules.Builder, m rules.Match[logical.Aggregate]) {
	if state := queriesOf(b.Context); state.possible {
		state.offer(b, m.Group())
	}
}).Doc("Have a source aggregate its own tables")

var sourceQuery = rules.Implement("SourceQuery", func(b *rules.Implementer, m rules.Match[query]) {
	if b.Accepts(nil, physical.Distribution{Kind: physical.Single}) {
		b.Offer(m.Op.SourceQuery)
	}
}).Doc("Read the result of a query that a source runs")

// queries is what one optimization has learnt of its sources.
type queries struct {
	known, possible bool
	homes           map[*group.Group]home
	accepted        map[*group.Group]bool
}

// home is the one source that has all the tables of a group, or nil, and the work that the group would be there.
type home struct {
	source             logical.QuerySource
	examined, combined float64
}

func queriesOf(c *rules.Context) *queries {
	state := rules.State[queries](c)
	if !state.known {
		state.known = true
		// A hint could name a table or a join that the source would hide.
		state.possible = hasQuerySource(c.Query.Root) && len(c.Query.Hints) == 0 && c.Enabled(sourceQuery)
		if state.possible {
			state.homes, state.accepted = map[*group.Group]home{}, map[*group.Group]bool{}
		}
	}
	return state
}

func hasQuerySource(n *logical.Node) bool {
	if scan, ok := n.Op.(logical.Scan); ok {
		_, has := scan.Table.Source.(logical.QuerySource)
		return has
	}
	return slices.ContainsFunc(n.Inputs, hasQuerySource)
}

// offer asks a group's source, once, and reports whether that takes it.
func (s *queries) offer(b *rules.Builder, g *group.Group) bool {
	accepted, asked := s.accepted[g]
	if asked {
		return accepted
	}
	s.accepted[g] = false
	at := s.homeOf(g)
	if b.Unless(at.source != nil, "no one source can compute all of it") {
		return false
	}
	root := g.Tree()
	if b.Unless(!isRisky(root), "an expression can fail, and a source need not keep its guard") {
		return false
	}
	answer := at.source.OfferQuery(root, b.Columns)
	if b.Unless(answer.Accepted, "the source refuses it") {
		return false
	}
	s.accepted[g] = true
	b.YieldTo(g, query{physical.SourceQuery{
		Source: at.source.SourceName(), Root: root, Answer: answer, Examined: at.examined, Combined: at.combined,
	}})
	return true
}

func isRisky(root *logical.Node) (risky bool) {
	if root.Props().Traits.Has(scalar.Fallible) {
		logical.Walk(root, func(logical.Operator) {}, func(e *scalar.Expr) { risky = risky || e.IsRisky() })
	}
	return risky
}

func (s *queries) homeOf(g *group.Group) home {
	at, known := s.homes[g]
	if !known {
		at = s.findHome(g)
		s.homes[g] = at
	}
	return at
}

func (s *queries) findHome(g *group.Group) (at home) {
	if !g.Props.Outer.Empty() || g.Props.Traits.Has(scalar.Volatile) {
		return home{}
	}
	e, combines := g.Exprs[0], true
	switch op := e.Op.(type) {
	case logical.Scan:
		source, _ := op.Table.Source.(logical.QuerySource)
		return home{source: source, examined: g.Rows()}
	case logical.Aggregate:
		if op.Phase != logical.Whole {
			return home{}
		}
	case logical.Filter, logical.Project:
		combines = false
	case logical.Join:
	default:
		return home{}
	}
	_, joins := e.Op.(logical.Join)
	for _, input := range e.Inputs {
		below := s.homeOf(input)
		if below.source == nil || at.source != nil && at.source.SourceName() != below.source.SourceName() {
			return home{}
		}
		at = home{below.source, at.examined + below.examined, at.combined + below.combined}
		// The source orders its joins itself, so what lies between them here says nothing.
		if _, isJoin := input.Exprs[0].Op.(logical.Join); combines && (!joins || !isJoin) {
			at.combined += input.Rows()
		}
	}
	return at
}

// gather yields, for each set of a join's inputs that are linked within one source, the order that starts with those.
func (s *queries) gather(b *rules.Builder, join *group.Expr) {
	r := join.Region()
	if r == nil {
		return
	}
	var seen joinorder.Set
	for first := range r.Inputs {
		if seen.Has(first) {
			continue
		}
		together := s.linkedAtHome(r, first)
		seen = seen.Union(together)
		if together.Len() < 2 || together == r.All() {
			continue
		}
		if joined := b.Join(r, together); s.offer(b, joined) {
			// The fence keeps the enumerator from taking the set apart again.
			b.YieldGroup(b.JoinTo(b.Add(logical.Fence{}, joined), r, together, r.All().Minus(together)))
		}
	}
}

// linkedAtHome returns the inputs that inner joins link to the first, without leaving its source.
func (s *queries) linkedAtHome(r *group.Region, first int) joinorder.Set {
	sourceOf := func(input int) string {
		if source := s.homeOf(r.Inputs[input]).source; source != nil && r.Edge(input) == nil {
			return source.SourceName()
		}
		return ""
	}
	set, source := joinorder.SetOf(first), sourceOf(first)
	for grown := source != ""; grown; {
		grown = false
		for input := range r.All().Minus(set).All() {
			if sourceOf(input) == source && r.Linked(set, input) {
				set, grown = set.With(input), true
			}
		}
	}
	return set
}

// query is a SourceQuery in the memo.
type query struct{ physical.SourceQuery }

func (query) Name() string { return "SourceResult" }

func (q query) Derive(p *logical.Props, _ []*logical.Props) {
	p.Pass(q.Root.Props())
	p.Traits |= q.Root.Props().Traits
}

func (q query) DeriveFacts(f *logical.Facts, _ *logical.Props, _ []*logical.Props) {
	f.Inherit(q.Root.Props().Facts())
}

func (q query) Remap(m logical.Mapper) logical.Operator {
	var remap func(n *logical.Node) *logical.Node
	remap = func(n *logical.Node) *logical.Node { return logical.New(n.Op.Remap(m), scalar.Map(n.Inputs, remap)...) }
	q.Root = remap(q.Root)
	return q
}

func (q query) Hash() scalar.Hash { return q.Root.Props().Cols.Hash() }

func (q query) Equal(other logical.Operator) bool {
	o, ok := other.(query)
	return ok && q.Root == o.Root
}
