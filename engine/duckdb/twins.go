package duckdb

import (
	"cmp"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// DuckDB's joins filter the scans below them, but not through a CTE. The cost model does not know of those filters, so
// only a subplan that is large and reduces its rows is weighed for sharing.
const (
	minScanned       = 100_000
	minScannedPerRow = 4
)

// outline is equal for subplans that may be the same.
type outline struct {
	nodes int
	// scanned counts the rows that it reads from tables.
	scanned float64
	shape   scalar.Hash
	// opaque says that it has an operator that merge cannot compare.
	opaque bool
}

// place is what the operators above a subplan mean for computing it beforehand.
type place struct {
	// cutShort says that a limit may stop reading it early, and perRow that it is evaluated for each of some rows, of
	// which there may be none.
	cutShort, perRow bool
}

type survey struct {
	workers int
	// outlines has the keys of alike, in the plan's order.
	outlines []outline
	alike    map[outline][]*physical.Node
}

// findTwins returns the sets of subplans that may be the same and could be shared, the largest first.
func findTwins(plan *physical.Plan) [][]*physical.Node {
	s := survey{workers: plan.Workers, alike: map[outline][]*physical.Node{}}
	s.visit(plan.Root, place{})
	slices.SortStableFunc(s.outlines, func(a, b outline) int { return cmp.Compare(b.nodes, a.nodes) })
	var twins [][]*physical.Node
	for _, o := range s.outlines {
		if len(s.alike[o]) > 1 {
			twins = append(twins, s.alike[o])
		}
	}
	return twins
}

func (s *survey) visit(n *physical.Node, at place) outline {
	o := outline{nodes: 1, shape: scalar.Hash(0).AddString(n.Op.Name()), opaque: !isComparable(n.Op)}
	o.opaque = o.opaque || n.Publishes != 0 || n.Filters != nil // each twin has its own run-time filters
	below, repeatsSecond := at, false
	switch op := n.Op.(type) {
	case physical.TableScan:
		o.scanned, o.shape = n.Rows, o.shape.AddString(op.Table.Name)
	case physical.Filter:
		o.shape = addShapes(o.shape, op.Conds)
	case physical.Limit:
		below.cutShort = at.cutShort || len(op.Order) == 0
	case physical.Apply, physical.RecursiveUnion, logical.Host:
		repeatsSecond = true
	}
	for i, input := range n.Inputs {
		below.perRow = at.perRow || repeatsSecond && i > 0
		part := s.visit(input, below)
		o.nodes, o.scanned = o.nodes+part.nodes, o.scanned+part.scanned
		o.shape, o.opaque = o.shape.Add(uint64(part.shape)), o.opaque || part.opaque
	}
	if !o.opaque && o.scanned >= max(minScanned, minScannedPerRow*n.Rows) && s.canStore(n, at) {
		if s.alike[o] == nil {
			s.outlines = append(s.outlines, o)
		}
		s.alike[o] = append(s.alike[o], n)
	}
	return o
}

// canStore reports whether n may be computed before the rest of the plan, and read back in any order.
func (s *survey) canStore(n *physical.Node, at place) bool {
	if at.cutShort || at.perRow && n.Props.Traits.Has(scalar.Fallible) || !n.Props.Outer.Empty() {
		return false
	}
	anywhere := s.workers == 1 || n.Required.Distribution.Kind == physical.Anywhere
	return anywhere && len(n.Required.Order) == 0 && n.Required.Property == nil
}

// addShapes hashes expressions without their columns, which differ between twins.
func addShapes(h scalar.Hash, exprs []*scalar.Expr) scalar.Hash {
	for _, e := range exprs {
		if e.Cols().Empty() {
			h = h.AddExprs(e)
		} else {
			h = addShapes(h.Add(uint64(e.Op())), e.Args())
		}
	}
	return h
}
