package limit

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/region"
	"github.com/weir/weir/scalar"
)

// joinList is a tree of joins without its shape, so that it does not matter how they were written.
// Joins that a limit may pass are peeled off; the core is what remains.
type joinList struct {
	b *rules.Builder
	// top is the topmost join. Unlike those below, it need not be the first expression of its group.
	top *group.Expr
	// The region is filtered by the semi and anti joins, and then the keys are computed.
	region.Region
	semis []step
	keys  []logical.Item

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
	l := &joinList{b: b, top: top, keys: keys, onlyLookups: true}
	l.Inputs = make([]*group.Group, 0, 8)
	l.add(top)
	return l, !b.Unless(len(l.Inputs) <= maxInputs || b.Exhaustive, "too many joins")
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
	return join, region.Movable(join)
}

func (l *joinList) add(e *group.Expr) {
	join, ok := writtenJoin(e)
	_, correlated := e.Op.(logical.Apply)
	switch {
	case ok && !correlated && join.Kind == logical.InnerJoin:
		l.add(e.Inputs[0].Exprs[0])
		l.add(e.Inputs[1].Exprs[0])
		l.Conds = append(l.Conds, join.Conds...)
	case ok && !correlated && (join.Kind == logical.SemiJoin || join.Kind == logical.AntiJoin):
		l.add(e.Inputs[0].Exprs[0])
		l.semis = append(l.semis, step{e.Op, e.Inputs[1]})
	default:
		l.Inputs = append(l.Inputs, e.Group)
	}
}

// cols returns the columns of the core.
func (l *joinList) cols() scalar.ColSet {
	cols := l.Cols()
	for _, key := range l.keys {
		cols = cols.With(key.Col)
	}
	return cols
}

// core returns the group of what has not been peeled. The join enumerator will order it.
func (l *joinList) core() *group.Group {
	g := l.Build(l.b)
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
