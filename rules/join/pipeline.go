package join

import (
	"math"
	"slices"
	"sync"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

const (
	pipelineName = "PipelineJoins"
	// maxPipeline bounds the relations of a tree that gets a pipeline, whose making is quadratic.
	maxPipeline = 64
	// maxStarts bounds the relations that are tried as its start.
	maxStarts = 16
)

// pipelineJoins enters, for joins that a limit can stop early, a left-deep order that streams one relation through the
// others. The cheapest order for all rows is seldom the cheapest for the first few.
func pipelineJoins(planners *sync.Pool) *rules.Rule {
	return rules.Explore(pipelineName, func(b *rules.Builder, limit rules.Match[logical.Limit]) {
		if limit.Expr.Settled || limit.Op.Phase != logical.Whole || !limit.Op.Count.IsSet() || b.Enumerator != nil {
			return
		}
		joins := streamedJoins(limit.Input(0), limit.Op.Order)
		if joins == nil || limit.Op.Need().Guess(joins.Rows()) >= joins.Rows() {
			return
		}
		b.Explore(joins)
		for _, e := range joins.Exprs {
			// Each tree that was ordered starts at an expression that its cheapest order came from.
			isReordering := func(best *group.Expr) bool { return best.From == e && best.Rule == reorderName }
			if !slices.ContainsFunc(joins.Exprs, isReordering) &&
				(e != joins.Exprs[0] || !isOrdered(e) || !isJoin(e.Inputs[0]) && !isJoin(e.Inputs[1])) {
				continue
			}
			p := planners.Get().(*planner)
			p.prepare(b, e)
			b.Constrain(&p.graph, p.region.Inputs)
			search := pipeline{p, limit.Op.Order, limit.Op.Need().Guess(joins.Rows()) / joins.Rows()}
			if plan := p.run(search, true); plan != nil {
				p.enter(plan, joins, p.keep)
			}
			planners.Put(p)
		}
	}).Doc("Order joins so that a limit can stop them early")
}

// keep has an expression implemented even if it is the written one, which the cheapest order supersedes.
func (p *planner) keep(e *group.Expr) {
	if e.Rule != pipelineName {
		p.b.Explore(e.Group)
		e.Superseded = false
	}
}

// streamedJoins returns the tree of joins whose rows g yields as they come, in the given order, or nil.
func streamedJoins(g *group.Group, order logical.Ordering) *group.Group {
	for {
		first := g.Exprs[0]
		switch op := first.Op.(type) {
		case logical.Join:
			if movable(op) {
				return g
			}
		case logical.Aggregate:
			if len(order) == 0 || !op.Keys.Has(order[0].Col) {
				return nil
			}
		case logical.With:
			g = first.Inputs[1]
			continue
		case logical.Filter, logical.Project, logical.Apply, logical.Fence:
		default:
			return nil
		}
		g = first.Inputs[0]
	}
}

// A pipeline is the enumerator of left-deep orders of which only a share of the rows is read.
type pipeline struct {
	*planner
	order logical.Ordering
	share float64
}

// Enumerate implements joinorder.Enumerator.
func (p pipeline) Enumerate(s *joinorder.Search) *joinorder.Plan {
	var cheapest *joinorder.Plan
	least, tried := math.Inf(1), 0
	for start := range p.starts().All() {
		if s.Len() > maxPipeline || tried == maxStarts {
			break
		}
		if plan, price := p.from(s.Relation(start), least); plan != nil {
			cheapest, least = plan, price
		}
		tried++
	}
	return cheapest
}

// starts returns the relations that could supply the order: those with its first column or an equal one.
func (p pipeline) starts() joinorder.Set {
	if len(p.order) == 0 {
		return p.region.All()
	}
	if class := p.region.Classes.Of(p.order[0].Col); class >= 0 {
		return p.region.Equated(class)
	}
	return p.region.Owners(scalar.Cols(p.order[0].Col))
}

// from joins the other relations to start, each time the one that leaves the fewest rows, and prices that for the
// share. It returns nil if it cannot finish, or not under bound.
func (p pipeline) from(start *joinorder.Plan, bound float64) (top *joinorder.Plan, price float64) {
	top, price = start, p.share*start.Cost
	for stream := start; stream.Relations != p.region.All(); {
		j, ok := p.nextStep(stream)
		if !ok {
			return nil, 0
		}
		shape := &p.model.shape
		p.model.setShape(&j, bound)
		shape.Left.Rows, shape.Left.Cost, shape.Out.Rows = p.share*shape.Left.Rows, price, p.share*shape.Out.Rows
		price = p.price(shape)
		if price >= bound {
			return nil, 0
		}
		stream, j.Left = j.Out, top
		top = &joinorder.Plan{Relations: stream.Relations, Rows: stream.Rows, Best: j}
	}
	return top, price
}

func (p pipeline) nextStep(stream *joinorder.Plan) (best joinorder.Join, found bool) {
	for r := range p.search.Len() {
		j, ok := p.search.Pair(stream, p.search.Relation(r))
		if ok && j.Left == stream && j.Kind != joinorder.Full && (!found || j.Out.Rows < best.Out.Rows) {
			best, found = j, true
		}
	}
	return best, found
}
