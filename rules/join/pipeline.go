package join

import (
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

const (
	// maxPipeline bounds the relations of a tree that gets a pipeline, whose making is quadratic.
	maxPipeline = 64
	// maxStarts bounds the relations that are tried as its start.
	maxStarts = 16
)

// A goal is a limit that can stop a join early.
type goal struct {
	limit logical.Limit
	// cols are the join's.
	cols scalar.ColSet
}

// goals are those of one query, found on first use.
type goals struct {
	list  []goal
	found bool
}

func goalsOf(c *rules.Context) []goal {
	g := rules.State[goals](c)
	if !g.found {
		g.found = true
		g.collect(c.Query.Root, logical.Limit{})
	}
	return g.list
}

// collect finds the goals at and below n. above is the limit that reads n's rows as they come, or the zero one.
func (g *goals) collect(n *logical.Node, above logical.Limit) {
	switch op := n.Op.(type) {
	case logical.Limit:
		above = op
	case logical.Join:
		if above.Count.IsSet() {
			g.list = append(g.list, goal{above, n.Props().Cols})
		}
		if op.Kind != logical.MarkJoin {
			above = logical.Limit{}
		}
	case logical.Aggregate:
		if len(above.Order) == 0 || !op.Keys.Has(above.Order[0].Col) {
			above = logical.Limit{}
		}
	}
	for _, input := range n.Inputs {
		g.collect(input, above)
	}
}

// yieldPipelines enters, for each limit over the tree, a left-deep order that streams one relation through the others.
// The cheapest order for all rows is seldom the cheapest for the first few.
func (p *planner) yieldPipelines(out entry, best *joinorder.Plan) {
	if len(p.tree.inputs) > maxPipeline || out.b.Enumerator != nil {
		return
	}
	for _, goal := range goalsOf(out.b.Context) {
		share := goal.limit.Need().Guess(best.Rows) / best.Rows
		if share >= 1 || !slices.ContainsFunc(p.tree.owned, goal.cols.Has) {
			continue
		}
		var cheapest []joinorder.Join
		least := best.Cost
		for _, start := range p.starts(goal.limit.Order) {
			if joins, price := p.pipeline(start, share, least); joins != nil {
				cheapest, least = joins, price
			}
		}
		if cheapest != nil {
			out.yield(leftDeep(cheapest))
		}
	}
}

// starts returns the relations that could supply an order: those with its first column or an equal one.
func (p *planner) starts(order logical.Ordering) (starts []int) {
	t := &p.tree
	var relations joinorder.Set
	switch {
	case len(order) == 0:
		for r := range t.inputs {
			relations = relations.With(r)
		}
	case t.cols[order[0].Col].class != 0:
		relations = t.classes[t.cols[order[0].Col].class-1].relations
	default:
		relations = t.owners(scalar.Cols(order[0].Col))
	}
	starts = slices.Collect(relations.All())
	return starts[:min(len(starts), maxStarts)]
}

// pipeline joins the other relations to start, each time the one that leaves the fewest rows, and prices that for
// a share of the result. It returns no joins if it cannot finish, or not under bound.
func (p *planner) pipeline(start int, share, bound float64) (joins []joinorder.Join, price float64) {
	m, stream := &p.model, p.search.Relation(start)
	price = share * stream.Cost
	for len(joins) < len(m.inputs)-1 {
		j, ok := p.nextStep(stream)
		if !ok {
			return nil, 0
		}
		stored := m.flow(j.Right)
		step := j.Right.Cost + m.profile.NestedLoopJoin(share*stream.Rows, stored, share*j.Out.Rows)
		if m.hashable(j) {
			step = j.Right.Cost + m.profile.HashJoin(share*stream.Rows, stored, share*j.Out.Rows)
		}
		if price += min(step, share*m.lookup(j, stream, j.Right.ID)); price >= bound {
			return nil, 0
		}
		joins, stream = append(joins, j), j.Out
	}
	return joins, price
}

func (p *planner) nextStep(stream *joinorder.Plan) (best joinorder.Join, found bool) {
	for r := range p.search.Len() {
		j, ok := p.search.Pair(stream, p.search.Relation(r))
		if ok && j.Left == stream && j.Kind != joinorder.Full && (!found || j.Out.Rows < best.Out.Rows) {
			best, found = j, true
		}
	}
	return best, found
}

// leftDeep returns the tree in which each join takes the one before as its left input.
func leftDeep(joins []joinorder.Join) *joinorder.Plan {
	top := joins[0].Left
	for _, j := range joins {
		j.Left = top
		top = &joinorder.Plan{Relations: j.Out.Relations, Rows: j.Out.Rows, Best: j}
	}
	return top
}
