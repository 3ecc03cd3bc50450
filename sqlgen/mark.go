package sqlgen

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// noteMarks lets a mark join share the SELECT of the one below it, unless a join of the chain reads that one's mark.
// With a SELECT for each, every mark would be listed again in all those above it.
func (g *generator) noteMarks(n *physical.Node) {
	if _, ok := markOf(n); !ok {
		return
	}
	below, ok := markOf(n.Inputs[0])
	if !ok {
		return
	}
	reads := g.openMarks[n].Union(n.Op.Reads())
	for _, right := range n.Inputs[1:] {
		reads = reads.Union(right.Props.Outer)
	}
	if reads.Has(below) {
		return
	}
	if g.openMarks == nil {
		g.openMarks = map[*physical.Node]scalar.ColSet{}
	}
	g.openMarks[n.Inputs[0]] = reads
}

// markOf returns the column that n adds, if it is a mark join.
func markOf(n *physical.Node) (scalar.ColID, bool) {
	j, ok := physical.JoinOf(n.Op)
	return j.Mark, ok && j.Kind == logical.MarkJoin
}
