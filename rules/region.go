package rules

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Join returns the group that joins some inputs of a region, on the conditions among them. With an input that has an
// Edge, they must include those that its join reads. The join enumerator will order them.
func (b *Builder) Join(r *group.Region, inputs joinorder.Set) *group.Group {
	for first := range inputs.All() {
		if r.Edge(first) == nil {
			done := joinorder.SetOf(first)
			return b.JoinTo(b.filtered(r, first), r, done, inputs.Minus(done))
		}
	}
	panic("the inputs of a join are all padded or hidden")
}

// JoinTo joins more inputs of a region to g, which stands for those that are done.
func (b *Builder) JoinTo(g *group.Group, r *group.Region, done, more joinorder.Set) *group.Group {
	for !more.Empty() {
		next := nextInput(r, done, more)
		added := joinorder.SetOf(next)
		if edge := r.Edge(next); edge != nil {
			g = b.addEdge(g, r, edge, done.Union(added))
		} else {
			g = b.Add(logical.Join{Conds: r.Between(b.Columns, done, added)}, g, b.filtered(r, next))
		}
		done, more = done.Union(added), more.Minus(added)
	}
	return g
}

// nextInput returns the first input that can be joined to those that are done, if possible without a cross product.
func nextInput(r *group.Region, done, more joinorder.Set) int {
	for i := range more.All() {
		if r.Linked(done, i) {
			return i
		}
	}
	for i := range more.All() {
		if r.Needs(i).SubsetOf(done) {
			return i
		}
	}
	panic("a join reads an input that is left out")
}

// filtered returns an input under any conditions on it alone that were written higher up.
func (b *Builder) filtered(r *group.Region, input int) *group.Group {
	return b.where(r.Inputs[input], r.Between(b.Columns, joinorder.Set{}, joinorder.SetOf(input)))
}

func (b *Builder) where(g *group.Group, conds []*scalar.Expr) *group.Group {
	if len(conds) == 0 {
		return g
	}
	return b.Add(logical.Filter{Conds: conds}, g)
}

// addEdge adds a join that is no plain inner one, and then the conditions that have waited for it.
func (b *Builder) addEdge(g *group.Group, r *group.Region, edge *logical.Step, joined joinorder.Set) *group.Group {
	op := logical.Operator(edge.Op)
	if edge.Lateral {
		op = logical.Apply{Join: edge.Op}
	}
	var conds []*scalar.Expr
	for _, c := range r.Conds {
		if c.Needs.Intersects(edge.Right) && c.Needs.SubsetOf(joined) {
			conds = append(conds, c.Expr)
		}
	}
	return b.where(b.Add(op, g, r.Inputs[edge.Right.First()]), conds)
}
