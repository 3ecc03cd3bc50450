// Package region holds inner joins without their shape, for rules that must not depend on how the joins were written.
package region

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// Region is some inputs that are inner-joined on Conds.
type Region struct {
	Inputs []*group.Group
	Conds  []*scalar.Expr
}

// Movable reports whether a join is as the query wrote it, and may be evaluated on other pairs of rows.
func Movable(join logical.Join) bool {
	return !join.Ordered && !(scalar.TraitsOf(join.Conds...) | scalar.TraitsOf(join.Test)).Has(scalar.Volatile)
}

// Cols returns the columns of the inputs.
func (r Region) Cols() (cols scalar.ColSet) {
	for _, g := range r.Inputs {
		cols = cols.Union(g.Props.Cols)
	}
	return cols
}

// Joins returns the joins that add the inputs in turn to whatever else the conditions read, each with the conditions
// that it completes.
func (r Region) Joins() []logical.Join {
	joins, missing, pending := make([]logical.Join, len(r.Inputs)), r.Cols(), slices.Clone(r.Conds)
	for i, g := range r.Inputs {
		missing = missing.Minus(g.Props.Cols)
		pending = slices.DeleteFunc(pending, func(cond *scalar.Expr) bool {
			complete := !cond.Cols().Intersects(missing)
			if complete {
				joins[i].Conds = append(joins[i].Conds, cond)
			}
			return complete
		})
	}
	return joins
}

// Build returns the group of the region. The join enumerator will order it.
func (r Region) Build(b *rules.Builder) *group.Group {
	g, rest := r.Inputs[0], Region{r.Inputs[1:], r.Conds}
	if len(rest.Inputs) == 0 && len(r.Conds) > 0 {
		return b.Add(logical.Filter{Conds: r.Conds}, g)
	}
	for i, join := range rest.Joins() {
		g = b.Add(join, g, rest.Inputs[i])
	}
	return g
}

// Sides splits the region into parts with no condition between them.
func (r Region) Sides() (sides []Region) {
	inputs, conds := slices.Clone(r.Inputs), slices.Clone(r.Conds)
	for len(inputs) > 0 {
		side, reach := Region{}, inputs[0].Props.Cols
		side.Inputs, inputs = inputs[:1:1], inputs[1:]
		for before := (scalar.ColSet{}); reach != before; {
			before = reach
			side.Conds, conds = take(side.Conds, conds, &reach, (*scalar.Expr).Cols)
			side.Inputs, inputs = take(side.Inputs, inputs, &reach, func(g *group.Group) scalar.ColSet { return g.Props.Cols })
		}
		sides = append(sides, side)
	}
	// What is left reads no input, and holds for all rows or none.
	sides[0].Conds = append(sides[0].Conds, conds...)
	return sides
}

// take moves the elements that touch reach from one list to the other, and extends reach by their columns.
func take[E any](to, from []E, reach *scalar.ColSet, cols func(E) scalar.ColSet) (taken, left []E) {
	left = slices.DeleteFunc(from, func(e E) bool {
		touches := cols(e).Intersects(*reach)
		if touches {
			to, *reach = append(to, e), reach.Union(cols(e))
		}
		return touches
	})
	return to, left
}
