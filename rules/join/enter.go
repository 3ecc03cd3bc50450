package join

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
)

// enter puts a whole order into the memo, as an expression of the given group or of the one that has its relations.
func (p *planner) enter(plan *joinorder.Plan, into *group.Group, mark func(*group.Expr)) *group.Group {
	if plan.IsRelation() {
		return p.relation(plan)
	}
	left, right := p.enter(plan.Best.Left, nil, mark), p.enter(plan.Best.Right, nil, mark)
	return p.enterJoin(plan.Best, left, right, into, mark)
}

// enterAll enters every join of the last search.
func (p *planner) enterAll(top *group.Group) {
	groups := map[*joinorder.Plan]*group.Group{}
	input := func(plan *joinorder.Plan) *group.Group {
		if plan.IsRelation() {
			return p.relation(plan)
		}
		return groups[plan]
	}
	for _, j := range p.search.Joins() {
		if j.Out.Relations.Len() == len(p.region.Inputs) {
			groups[j.Out] = top
		}
		groups[j.Out] = p.enterJoin(j, input(j.Left), input(j.Right), groups[j.Out], settle)
	}
}

func settle(e *group.Expr) { e.Settled, e.Superseded = true, false }

// relation returns an input, under any conditions on it alone that were written higher up.
func (p *planner) relation(plan *joinorder.Plan) *group.Group {
	input := p.region.Inputs[plan.ID]
	if conds := p.region.Between(p.b.Columns, joinorder.Set{}, plan.Relations); conds != nil {
		return p.b.Add(logical.Filter{Conds: conds}, input)
	}
	return input
}

// enterJoin enters j as a join, or as a filter over a join that is not inner.
func (p *planner) enterJoin(j joinorder.Join, left, right, into *group.Group, mark func(*group.Expr)) *group.Group {
	var e *group.Expr
	switch conds := p.region.Between(p.b.Columns, j.Left.Relations, j.Right.Relations); {
	case j.Kind == joinorder.Inner:
		e = p.b.YieldTo(into, logical.Join{Conds: conds}, left, right)
	case conds == nil:
		e = p.b.YieldTo(into, p.written(j), left, right)
	default:
		const minSelectivity = 1e-30
		selectivity := 1.0
		for i, cond := range p.region.Conds {
			if j.Completes(cond.Needs) {
				selectivity *= p.model.selectivities[i]
			}
		}
		join := p.b.YieldTo(nil, p.written(j), left, right)
		join.Group.SetRows(j.Out.Rows / max(selectivity, minSelectivity))
		mark(join)
		e = p.b.YieldTo(into, logical.Filter{Conds: conds}, join.Group)
	}
	if into == nil {
		e.Group.SetRows(j.Out.Rows)
	}
	mark(e)
	return e.Group
}
