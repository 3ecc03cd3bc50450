package cte

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// planning is what the rules share within one optimization.
type planning struct {
	// Reads and CTEs up to these IDs are the query's own. Later ones were made by copying.
	ownReads, ownCTEs logical.ID

	ctes    map[logical.ID]*shared
	visited []bool // by group ID
	// anchored lists the CTEs whose anchors have been costed, outermost first.
	anchored []*shared
	// combinations is the product of the choices of those that are costed with their whole body.
	combinations int

	// copied counts the operators in inlined copies, and inlined has the reads that have one.
	copied  int
	inlined map[logical.ID]bool
}

// shared is one CTE with its readers and the variants of its producer.
type shared struct {
	cte     *logical.CTE
	readers []*reader
	byRead  map[logical.ID]*reader
	// stored are the definition's columns that some consumer reads.
	stored   scalar.ColSet
	variants []variant
	// ruledOut says for each kind of producer why there is none.
	ruledOut [kinds]obstacle

	anchor *group.Group
	greedy bool
	// sharedByHint says that a hint, and perhaps not the query, has made it MATERIALIZED.
	sharedByHint bool
	costed       []costing
}

// reader is one consumer, and the places where it could read less than the whole CTE.
type reader struct {
	logical.Consumer
	// group is the consumer, or a filter on it that no producer can apply: an inlined copy takes that one in.
	group *group.Group
	sites []site
	// copied says that it stands in an inlined copy of another CTE, which the plan may well not use.
	copied bool
}

// site is a group that is a consumer under a filter, a limit or both.
type site struct {
	group    *group.Group
	consumer logical.Consumer
	filter   rules.Match[logical.Filter]
	limit    rules.Match[logical.Limit]
	// demand is over the definition's columns.
	demand physical.Demand
}

func (s site) bounded() bool { return s.limit.Expr != nil }

func (p *planning) of(cte *logical.CTE) *shared {
	if p.ctes[cte.ID] == nil {
		if p.ctes == nil {
			p.ctes = map[logical.ID]*shared{}
		}
		p.ctes[cte.ID] = &shared{cte: cte, byRead: map[logical.ID]*reader{}}
	}
	return p.ctes[cte.ID]
}

// collect returns a CTE with the demands of all its consumers. Limits reach consumers by exploration, so it explores
// the body first, and with it the anchors and producers of the CTEs that read this one.
func collect(c *rules.Context, with rules.Match[logical.With]) *shared {
	p := rules.State[planning](c)
	p.visit(c, with.Input(1))
	return p.of(with.Op.CTE)
}

func (p *planning) visit(c *rules.Context, g *group.Group) {
	if g.Props.Producers.Empty() || g.ID < len(p.visited) && p.visited[g.ID] {
		return
	}
	if g.ID >= len(p.visited) {
		p.visited = append(p.visited, make([]bool, g.ID+1)...)
	}
	p.visited[g.ID] = true
	c.Explore(g)
	for _, e := range g.Exprs {
		if !e.Superseded {
			p.record(c, e)
			for _, input := range e.Inputs {
				p.visit(c, input)
			}
		}
	}
}

// record notes e if it is a consumer, or a filter or limit on one.
func (p *planning) record(c *rules.Context, e *group.Expr) {
	s := site{group: e.Group}
	if limit, ok := e.Op.(logical.Limit); ok {
		if limit.Phase != logical.Whole {
			return
		}
		s.limit, e = rules.Match[logical.Limit]{Op: limit, Expr: e}, e.Inputs[0].Exprs[0]
	}
	if filter, ok := e.Op.(logical.Filter); ok {
		s.filter, e = rules.Match[logical.Filter]{Op: filter, Expr: e}, e.Inputs[0].Exprs[0]
	}
	var ok bool
	s.consumer, ok = e.Op.(logical.Consumer)
	if !ok || s.consumer.Variant != logical.Full {
		return
	}
	r := p.reader(s.consumer, e.Group)
	s.demand, ok = demandOf(c.Columns, s)
	if ok {
		r.sites = append(r.sites, s)
	} else if s.filter.Expr != nil && !s.bounded() {
		r.group = s.group
	}
}

func (p *planning) reader(op logical.Consumer, g *group.Group) *reader {
	s := p.of(op.CTE)
	s.stored = s.stored.Union(scalar.Cols(op.From...))
	if s.byRead[op.Read] == nil {
		s.byRead[op.Read] = &reader{Consumer: op, group: g, copied: op.Read > p.ownReads && op.CTE.ID <= p.ownCTEs}
		s.readers = append(s.readers, s.byRead[op.Read])
	}
	return s.byRead[op.Read]
}

// demandOf restates a site on the definition's columns. A producer runs once, so it takes nothing that is volatile or
// reads an outer row. Nor does it take what can fail, from which a shared CTE keeps the rows that it drops. A limit
// counts only if the whole filter below it is taken.
func demandOf(columns *logical.Columns, s site) (demand physical.Demand, narrows bool) {
	own := scalar.Cols(s.consumer.Cols...)
	from := func(col scalar.ColID) scalar.ColID { return s.consumer.From[slices.Index(s.consumer.Cols, col)] }
	for _, cond := range s.filter.Op.Conds {
		if cond.Cols().SubsetOf(own) && !cond.Traits().Has(scalar.Volatile|scalar.Fallible) {
			restateRef := func(ref *scalar.Expr) *scalar.Expr { return columns.Ref(from(ref.Col())) }
			restated := cond.Substitute(own, restateRef)
			demand.Filter.Conds = append(demand.Filter.Conds, restated)
		}
	}
	if !s.bounded() {
		return demand, len(demand.Filter.Conds) > 0
	}
	need, ok := s.limit.Op.PushDown()
	if !ok || !need.Reads().SubsetOf(own) || len(demand.Filter.Conds) < len(s.filter.Op.Conds) {
		return demand, false
	}
	need.Order = logical.Mapper{ColFunc: from}.Order(need.Order)
	demand.Limit = need
	return demand, true
}

// narrowest returns the site that needs the fewest rows among those that pass the test.
func (r *reader) narrowest(test func(site) bool) (best site, found bool) {
	for _, s := range r.sites {
		if !test(s) {
			continue
		}
		if !found || s.bounded() && (!best.bounded() || !atMost(best.demand.Limit.Count, s.demand.Limit.Count)) {
			best, found = s, true
		}
	}
	return best, found
}

func anySite(site) bool { return true }
