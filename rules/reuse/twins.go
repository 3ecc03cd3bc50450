package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// A twin is an aggregate over a block, where it stands in the plan.
type twin struct {
	*logical.Node
	*share
	// path leads from the root down to it.
	path []*logical.Node
}

// A family is the twins whose blocks have one cover.
type family struct {
	cover *cover
	twins []twin
	// site is the node that has them all below it, at the top of its joins.
	site    *logical.Node
	fusions []*fusion
	weighed bool
}

// families are those of a query that have several twins.
type families []*family

// findTwins looks for them before the search, since they may stand anywhere in the plan.
var findTwins = rules.Pass("FindTwins", func(c *rules.Context, q *logical.Query) error {
	// Hints name the tables as they were written.
	if len(q.Hints) == 0 && c.Enabled(fuseAggregates) && c.Has("CTEProducer") {
		findFamilies(c, q.Root)
	}
	return nil
})

// findFamilies searches the part of a plan that is evaluated as one, and then the parts below it.
func findFamilies(c *rules.Context, root *logical.Node) {
	var room [8]*logical.Node
	aggregates := appendCandidates(c, room[:0], root)
	if len(aggregates) < 2 {
		return
	}
	byTables := map[scalar.Hash][]*logical.Node{}
	for _, n := range aggregates {
		byTables[hashTables(n)] = append(byTables[hashTables(n)], n)
	}
	found := rules.State[families](c)
	var paths map[*logical.Node][]*logical.Node
	for _, n := range aggregates {
		if alike := byTables[hashTables(n)]; len(alike) > 1 && alike[0] == n {
			if paths == nil {
				paths = map[*logical.Node][]*logical.Node{}
				notePaths(paths, root, nil)
			}
			*found = append(*found, sortIntoFamilies(c.Columns, alike, paths)...)
		}
	}
}

// endsScope reports whether an input is evaluated apart from n: for each row or round, or as the definition or in the
// reach of a CTE, which may enter the memo only once.
func endsScope(n *logical.Node, input int) bool {
	_, defines := n.Op.(logical.With)
	return defines || logical.RepeatsInput(n.Op, input)
}

func isCandidate(n *logical.Node) bool {
	agg, ok := n.Op.(logical.Aggregate)
	if !ok || !isBlock(n.Inputs[0]) {
		return false
	}
	isOrdered := func(c logical.Call) bool { return len(c.Order) > 0 }
	return n.Props().Outer.Empty() && !n.Props().Traits.Has(scalar.Volatile|scalar.SideEffects) &&
		!slices.ContainsFunc(agg.Calls, isOrdered)
}

func appendCandidates(c *rules.Context, found []*logical.Node, n *logical.Node) []*logical.Node {
	if isCandidate(n) {
		return append(found, n)
	}
	for i, input := range n.Inputs {
		if !endsScope(n, i) {
			found = appendCandidates(c, found, input)
		} else if _, isWith := n.Op.(logical.With); isWith {
			findFamilies(c, input)
		}
	}
	return found
}

// maxDepth bounds the paths that are kept, which takes quadratic memory.
const maxDepth = 256

func notePaths(paths map[*logical.Node][]*logical.Node, n *logical.Node, path []*logical.Node) {
	if _, ok := n.Op.(logical.Aggregate); ok {
		paths[n] = slices.Clone(path)
	}
	for i := 0; i < len(n.Inputs) && len(path) < maxDepth; i++ {
		if !endsScope(n, i) {
			notePaths(paths, n.Inputs[i], append(path, n))
		}
	}
}

// hashTables returns a hash of the names of the tables below n that cannot be lookups, in any order.
func hashTables(n *logical.Node) (sum scalar.Hash) {
	scans := appendScans(make([]logical.Scan, 0, 8), n)
	for _, scan := range scans {
		if !isReferred(scan, scans) {
			sum += scalar.Hash(0).AddString(scan.Table.Name)
		}
	}
	return sum
}

func appendScans(scans []logical.Scan, n *logical.Node) []logical.Scan {
	if scan, ok := n.Op.(logical.Scan); ok {
		return append(scans, scan)
	}
	for _, input := range n.Inputs {
		scans = appendScans(scans, input)
	}
	return scans
}

const (
	// maxCovers is how many different ways to join the same tables an aggregate is compared with.
	maxCovers = 8
	// maxTwins bounds a family, whose conditions and calls are compared in quadratic time.
	maxTwins = 128
)

func sortIntoFamilies(columns *logical.Columns, alike []*logical.Node, paths map[*logical.Node][]*logical.Node) families {
	// One with more lookups can cover one with fewer.
	size := func(n *logical.Node) int { return len(appendScans(make([]logical.Scan, 0, 8), n)) }
	alike = slices.SortedStableFunc(slices.Values(alike), func(a, b *logical.Node) int { return size(b) - size(a) })
	var found families
	for _, n := range alike {
		t := twin{Node: n, path: paths[n]}
		if t.path == nil || n.Props().Traits.Has(scalar.Fallible) && mayBeSkipped(t.path) {
			continue
		}
		rows := blockOf(n.Inputs[0])
		at := slices.IndexFunc(found, func(f *family) bool {
			if len(f.twins) == maxTwins {
				return false
			}
			t.share = f.cover.admit(rows)
			return t.share != nil
		})
		if at >= 0 {
			found[at].twins = append(found[at].twins, t)
		} else if len(found) < maxCovers {
			f := new(family)
			f.cover, t.share = newCover(columns, rows)
			f.twins, found = []twin{t}, append(found, f)
		}
	}
	found = slices.DeleteFunc(found, func(f *family) bool { return len(f.twins) == 1 })
	for _, f := range found {
		f.site = siteOf(f.twins)
	}
	return found
}

// mayBeSkipped reports whether the end of a path need not be evaluated, as a fusion would have it: under a condition
// that is decided before any row is read, or in a union that a limit may stop.
func mayBeSkipped(path []*logical.Node) bool {
	stops := false
	for _, n := range path {
		switch op := n.Op.(type) {
		case logical.Filter:
			if slices.ContainsFunc(op.Conds, func(cond *scalar.Expr) bool { return cond.Cols().Empty() }) {
				return true
			}
		case logical.Limit:
			stops = len(op.Order) == 0
		case logical.UnionAll:
			if stops {
				return true
			}
		}
	}
	return false
}

// siteOf returns the lowest node above all the twins that is sure to have a group in any order of the joins.
func siteOf(twins []twin) *logical.Node {
	common := twins[0].path
	for _, t := range twins {
		for len(common) > len(t.path) || common[len(common)-1] != t.path[len(common)-1] {
			common = common[:len(common)-1]
		}
	}
	isJoin := func(n *logical.Node) bool {
		_, ok := n.Op.(logical.Conditional)
		return ok
	}
	for len(common) > 1 && isJoin(common[len(common)-1]) && isJoin(common[len(common)-2]) {
		common = common[:len(common)-1]
	}
	return common[len(common)-1]
}
