package limit

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// joinList is a tree of joins without its shape, so that it does not matter how they were written.
// Joins that a limit may pass are peeled off; the core is what remains.
type joinList struct {
	b *rules.Builder
	// top is the topmost join. Unlike those below, it need not be the first expression of its group.
	top *group.Expr
	// inputs are inner-joined on conds, then filtered by the semi and anti joins, and then the keys are computed.
	inputs []*group.Group
	conds  []*scalar.Expr
	semis  []step
	keys   []logical.Item

	// peeled are in the order of their removal, outermost first.
	peeled      []step
	onlyLookups bool
}

// step is a Join or an Apply, with its right input.
type step struct {
	op    logical.Operator
	right *group.Group
}

// maxInputs bounds the joins that are searched for lookups, which takes cubic time at worst.
const maxInputs = 128

// listJoins lists the joins from top down, if it is one.
func listJoins(b *rules.Builder, top *group.Expr, keys []logical.Item) (*joinList, bool) {
	if _, ok := writtenJoin(top); !ok {
		return nil, false
	}
	l := &joinList{b: b, top: top, keys: keys, onlyLookups: true, inputs: make([]*group.Group, 0, 8)}
	l.add(top)
	return l, !b.Unless(len(l.inputs) <= maxInputs || b.Exhaustive, "too many joins")
}

// writtenJoin returns the join of a Join or Apply that may be rearranged.
func writtenJoin(e *group.Expr) (join logical.Join, ok bool) {
	switch op := e.Op.(type) {
	case logical.Join:
		join = op
	case logical.Apply:
		if join = op.Join; e.Inputs[1].Props.Traits.Has(scalar.Volatile) {
			return join, false
		}
	default:
		return join, false
	}
	return join, !join.Ordered && !(scalar.TraitsOf(join.Conds...) | scalar.TraitsOf(join.Test)).Has(scalar.Volatile)
}

func (l *joinList) add(e *group.Expr) {
	join, ok := writtenJoin(e)
	_, correlated := e.Op.(logical.Apply)
	switch {
	case ok && !correlated && join.Kind == logical.InnerJoin:
		l.add(e.Inputs[0].Exprs[0])
		l.add(e.Inputs[1].Exprs[0])
		l.conds = append(l.conds, join.Conds...)
	case ok && !correlated && (join.Kind == logical.SemiJoin || join.Kind == logical.AntiJoin):
		l.add(e.Inputs[0].Exprs[0])
		l.semis = append(l.semis, step{e.Op, e.Inputs[1]})
	default:
		l.inputs = append(l.inputs, e.Group)
	}
}

// cols returns the columns of the core.
func (l *joinList) cols() scalar.ColSet {
	var cols scalar.ColSet
	for _, g := range l.inputs {
		cols = cols.Union(g.Props.Cols)
	}
	for _, key := range l.keys {
		cols = cols.With(key.Col)
	}
	return cols
}

// core returns the group of what has not been peeled. The join enumerator will order it.
func (l *joinList) core() *group.Group {
	g, pending := l.inputs[0], l.conds
	own := l.cols()
	take := func(cols scalar.ColSet) (ready []*scalar.Expr) {
		var later []*scalar.Expr
		for _, cond := range pending {
			if cond.Cols().Intersect(own).SubsetOf(cols) {
				ready = append(ready, cond)
			} else {
				later = append(later, cond)
			}
		}
		pending = later
		return ready
	}
	for _, next := range l.inputs[1:] {
		g = l.b.Add(logical.Join{Conds: take(g.Props.Cols.Union(next.Props.Cols))}, g, next)
	}
	if len(pending) > 0 {
		g = l.b.Add(logical.Filter{Conds: pending}, g)
	}
	for _, semi := range l.semis {
		g = l.b.Add(semi.op, g, semi.right)
	}
	if len(l.keys) > 0 {
		g = l.b.Add(logical.Project{Pass: g.Props.Cols, Items: l.keys}, g)
	}
	return g
}

// restore puts the peeled joins back on top of g.
func (l *joinList) restore(g *group.Group) *group.Group {
	for _, s := range slices.Backward(l.peeled) {
		g = l.b.Add(s.op, g, s.right)
	}
	return g
}

// sides splits the inputs into parts with no condition between them.
func (l *joinList) sides() []joinList {
	if len(l.semis) > 0 || len(l.keys) > 0 || len(l.inputs) < 2 {
		return nil
	}
	var sides []joinList
	inputs, conds := slices.Clone(l.inputs), slices.Clone(l.conds)
	for len(inputs) > 0 {
		side, reach := joinList{b: l.b}, inputs[0].Props.Cols
		side.inputs, inputs = inputs[:1:1], inputs[1:]
		for before := (scalar.ColSet{}); reach != before; {
			before = reach
			conds = slices.DeleteFunc(conds, func(cond *scalar.Expr) bool {
				touches := cond.Cols().Intersects(reach)
				if touches {
					side.conds, reach = append(side.conds, cond), reach.Union(cond.Cols())
				}
				return touches
			})
			inputs = slices.DeleteFunc(inputs, func(g *group.Group) bool {
				touches := g.Props.Cols.Intersects(reach)
				if touches {
					side.inputs, reach = append(side.inputs, g), reach.Union(g.Props.Cols)
				}
				return touches
			})
		}
		sides = append(sides, side)
	}
	// What is left reads no input, and holds for all rows or none.
	sides[0].conds = append(sides[0].conds, conds...)
	return sides
}
