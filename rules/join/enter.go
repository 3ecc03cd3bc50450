package join

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// An entry puts orders of a tree into the memo.
type entry struct {
	b *rules.Builder
	*tree
}

// yield enters a whole order as an alternative to the written one.
func (e entry) yield(p *joinorder.Plan) {
	op, inputs := e.expr(p.Best, e.group(p.Best.Left), e.group(p.Best.Right))
	e.b.Yield(op, inputs...)
}

func (e entry) group(p *joinorder.Plan) *group.Group {
	if p.IsRelation() {
		return e.relation(p)
	}
	op, inputs := e.expr(p.Best, e.group(p.Best.Left), e.group(p.Best.Right))
	return e.b.AddSized(p.Rows, op, inputs...)
}

// yieldAll enters every join, with one group for each set of relations.
func (e entry) yieldAll(joins []joinorder.Join) {
	groups := map[*joinorder.Plan]*group.Group{}
	input := func(p *joinorder.Plan) *group.Group {
		if p.IsRelation() {
			return e.relation(p)
		}
		return groups[p]
	}
	for _, j := range joins {
		op, inputs := e.expr(j, input(j.Left), input(j.Right))
		switch g := groups[j.Out]; {
		case j.Out.Relations.Len() == len(e.inputs):
			e.b.Yield(op, inputs...)
		case g == nil:
			groups[j.Out] = e.b.AddSized(j.Out.Rows, op, inputs...)
		default:
			e.b.YieldTo(g, op, inputs...)
		}
	}
}

// relation returns an input, under any conditions on it alone that were written higher up.
func (e entry) relation(p *joinorder.Plan) *group.Group {
	var conds []*scalar.Expr
	for i := range e.filters {
		if e.filters[i].needs == p.Relations {
			conds = append(conds, e.filters[i].cond)
		}
	}
	if conds == nil {
		return e.inputs[p.ID]
	}
	return e.b.Add(logical.Filter{Conds: conds}, e.inputs[p.ID])
}

// expr returns the expression for j: a join, or a filter over a join that is not inner.
func (e entry) expr(j joinorder.Join, left, right *group.Group) (logical.Operator, []*group.Group) {
	var conds []*scalar.Expr
	for i := range e.classes {
		if c := &e.classes[i]; c.relations.Intersects(j.Left.Relations) && c.relations.Intersects(j.Right.Relations) {
			conds = e.appendEqualities(conds, c, j.Left.Relations, j.Right.Relations)
		}
	}
	selectivity := 1.0
	for i := range e.filters {
		if f := &e.filters[i]; j.Completes(f.needs) {
			conds, selectivity = append(conds, f.cond), selectivity*f.selectivity
		}
	}
	switch {
	case j.Kind == joinorder.Inner:
		return logical.Join{Ordered: true, Conds: conds}, append(e.pair[:0], left, right)
	case conds == nil:
		return e.ordered[j.Node].op, append(e.pair[:0], left, right)
	}
	join := e.b.AddSized(j.Out.Rows/max(selectivity, minSelectivity), e.ordered[j.Node].op, left, right)
	return logical.Filter{Conds: conds}, append(e.pair[:0], join)
}

const minSelectivity = 1e-30
