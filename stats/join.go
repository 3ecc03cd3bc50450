package stats

import (
	"math"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// join leaves its estimates to a graph of all the joins below it, or to one that already has it as a subset.
type join struct {
	relation
	// op is a logical.Join.
	op    logical.Operator
	sides [2]*relation
	// home stays when a later graph takes the join for one of its inputs.
	home subgraph
}

// Joins implements Estimation.
func (e *estimation) Joins(tree JoinTree) JoinSizer {
	inputs := make([]*relation, len(tree.Inputs))
	for i, input := range tree.Inputs {
		inputs[i] = e.own(input.Relation, input.Props)
	}
	if len(inputs) > 0 && inputs[0].graph != nil && inputs[0].graph.is(inputs, tree.Joins) {
		return inputs[0].graph
	}
	return newGraph(e, inputs, tree.Joins)
}

// place finds the join in the graph of its inputs.
func (j *join) place() bool {
	for _, side := range j.sides {
		if below, ok := side.model.(*join); ok && side.graph == nil && !below.place() || side.graph == nil {
			return false
		}
	}
	left, right := j.sides[0], j.sides[1]
	g := left.graph
	if g != right.graph || left.set.Intersects(right.set) || !g.has(j.op.(logical.Join), left.set, right.set) {
		return false
	}
	j.graph, j.set = g, left.set.Union(right.set)
	return true
}

func (j *join) estimateRows() float64 {
	if j.graph == nil && !j.place() {
		var r logical.Region[*relation]
		r.Flatten(j.op, j.sides[:], openJoin)
		j.graph, j.set = newGraph(j.est, r.Inputs, r.Steps), r.All()
	}
	j.home = subgraph{j.graph, j.set, j.graph.Rows(j.set)}
	return j.home.rows
}

func openJoin(r *relation, _ bool) (logical.Operator, []*relation, *logical.Props) {
	if j, ok := r.model.(*join); ok {
		return j.op, j.sides[:], nil
	}
	return nil, nil, r.props
}

func (j *join) view() subgraph {
	j.Rows()
	return j.home
}

func (j *join) estimateColumn(id scalar.ColID) column { return j.view().estimateColumn(id) }

func (j *join) estimateGroups(cols scalar.ColSet) float64 {
	return j.view().groups(j.props.Facts().Minimize(cols))
}

// newApply sizes a join whose right input is estimated for one left row.
func (e *estimation) newApply(op logical.Apply, p *logical.Props, left, right *relation) *relation {
	matches := right.Rows() * e.conjunction(op.Conds, pair{left, right})
	// An estimate is never below one row, so that it says little of how often there is none.
	matched := -math.Expm1(-matches)
	factor := 1.0
	switch op.Kind {
	case logical.InnerJoin:
		factor = matches
	case logical.LeftJoin:
		factor = max(1, matches)
	case logical.SemiJoin:
		factor = matched
	case logical.AntiJoin:
		factor = max(1-matched, minUnmatched)
	}
	return e.resize(p, max(1, left.Rows()*factor), left, right)
}

// pair is the scope of a condition over two relations.
type pair [2]*relation

func (p pair) column(id scalar.ColID) *column {
	if c := p[0].column(id); c != nil {
		return c
	}
	return p[1].column(id)
}
