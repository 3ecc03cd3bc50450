package steer

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

func (g *Guide) readsOf(of *group.Group) joinorder.Set {
	reads, ok := g.groups[of.ID]
	if ok {
		return reads
	}
	first := of.Exprs[0]
	inputs := first.Inputs
	if _, anchor := first.Op.(logical.With); anchor {
		inputs = inputs[1:]
	}
	if name := nameOf(first.Op); name != "" {
		reads = g.set(name)
	}
	for _, input := range inputs {
		reads = reads.Union(g.readsOf(input))
	}
	g.groups[of.ID] = reads
	return reads
}

// Allows reports whether op may implement e, with first as its first input if it has any.
func (g *Guide) Allows(op physical.Operator, e *group.Expr, first *group.Group) bool {
	if e == nil {
		return true
	}
	if first == nil {
		return g.allowsScan(op, g.readsOf(e.Group))
	}
	switch e.Op.(type) {
	case logical.Join, logical.Apply:
	default:
		return true
	}
	outer, inner := e.Inputs[0], e.Inputs[1]
	if hash, ok := op.(physical.HashJoin); first != outer || ok && hash.BuildLeft {
		outer, inner = inner, outer
	}
	if uses(op, hint.IndexJoin) && !g.allowsScan(op, g.readsOf(inner)) {
		return false
	}
	return g.allowsJoin(op, g.readsOf(outer), g.readsOf(inner))
}

func (g *Guide) allowsScan(op physical.Operator, reads joinorder.Set) bool {
	h, hinted := g.scans[reads]
	_, sequential := op.(physical.Sequential)
	return !hinted || h.Indexed != sequential
}

func (g *Guide) allowsJoin(op physical.Operator, outer, inner joinorder.Set) bool {
	if outer.Empty() || inner.Empty() {
		return true
	}
	both := outer.Union(inner)
	return !slices.ContainsFunc(g.clusters, func(c cluster) bool {
		if c.reads == both {
			return c.directed && c.left != outer
		}
		// The joins below may have seen one of its reads only as a CTE that a rule has made.
		isSplit := c.reads.SubsetOf(both) && !c.reads.SubsetOf(outer) && !c.reads.SubsetOf(inner)
		return isSplit || crosses(c.reads, both)
	}) && !slices.ContainsFunc(g.methods, func(m method) bool {
		return m.reads == both && uses(op, m.Method) == m.Forbid
	})
}

// uses reports whether op joins by a method. As in PostgreSQL, a lookup is a nested loop too.
func uses(op physical.Operator, m hint.Method) bool {
	join, ok := op.(physical.Joiner)
	return ok && (join.Method() == m || join.Method() == hint.IndexJoin && m == hint.NestLoop)
}

// Constrain tells the graph of a join tree, whose relations are the inputs, which of them must be joined together.
func (g *Guide) Constrain(graph *joinorder.Graph, inputs []*group.Group) {
	reads := make([]joinorder.Set, len(inputs))
	for i, input := range inputs {
		reads[i] = g.readsOf(input)
	}
	for _, c := range g.clusters {
		all, _ := cover(reads, c.reads)
		if all.Len() < 2 {
			continue
		}
		graph.Together(all)
		if left, _ := cover(reads, c.left); !left.Empty() && left != all {
			graph.Cross(left.First(), all.Minus(left).First())
		}
	}
}

// PicksOperators reports whether hints rule out operators that the join enumerator counts on.
func (g *Guide) PicksOperators() bool { return len(g.methods)+len(g.scans) > 0 }

// Obstacle says what keeps a query that has a plan without a hint from having one with it.
func Obstacle(h hint.Hint) string {
	switch h := h.(type) {
	case hint.Leading, hint.Pair:
		return "no plan obeys it: an outer, semi or anti join forbids that order or those sides, " +
			"or another hint or a disabled rule does"
	case hint.Scan:
		return "no enabled rule reads the table that way, with the other hints obeyed"
	case hint.Join:
		if h.Forbid {
			return "no other method can make that join"
		}
		needs := [...]string{
			hint.HashJoin: "an equality", hint.MergeJoin: "an equality of columns",
			hint.NestLoop: "a condition or a Leading hint", hint.IndexJoin: "an index on the inner table's join column",
		}
		return "no plan obeys it: the method needs " + needs[h.Method] +
			", its rule on, and an order that outer joins and the other hints allow"
	}
	return "no plan obeys it"
}
