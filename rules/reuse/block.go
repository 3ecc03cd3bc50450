package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A block is some tables under joins, filters and a projection, taken apart so that two can be compared however they
// were written.
type block struct {
	tables []table
	// conds are those of the inner joins and filters.
	conds []*scalar.Expr
	// items are computed from the tables' columns.
	items []logical.Item
}

// A table of a block is inner-joined, or else the right side of a join on its own conditions.
type table struct {
	logical.Scan
	kind logical.JoinKind
	on   []*scalar.Expr
	// input is the table as it was written. If that is more than a filtered scan, Scan has no Table.
	input *logical.Node
}

// rows returns the table without the conditions that are in on.
func (t table) rows() *logical.Node {
	if t.Table == nil {
		return t.input
	}
	return logical.New(t.Scan)
}

// maxTables bounds the blocks that are compared, which takes quadratic time.
const maxTables = 32

// isBlock reports whether n has nothing but scans, filters and movable joins, under a projection at most.
func isBlock(n *logical.Node) bool {
	if _, projects := n.Op.(logical.Project); projects {
		n = n.Inputs[0]
	}
	count := countTables(n)
	return count > 0 && count <= maxTables
}

// countTables returns zero if n is no part of a block.
func countTables(n *logical.Node) int {
	switch op := n.Op.(type) {
	case logical.Scan:
		return 1
	case logical.Filter:
		return countTables(n.Inputs[0])
	case logical.Join:
		left, right := countTables(n.Inputs[0]), countTables(n.Inputs[1])
		if left > 0 && right > 0 && (op.Kind == logical.InnerJoin ||
			right == 1 && op.Kind != logical.FullJoin && op.Kind != logical.MarkJoin) {
			return left + right
		}
	}
	return 0
}

// blockOf takes a node apart. Unless it isBlock, some of its tables are other relations.
func blockOf(n *logical.Node) *block {
	b := new(block)
	if project, ok := n.Op.(logical.Project); ok {
		b.items, n = project.Items, n.Inputs[0]
	}
	var r logical.Region[*logical.Node]
	r.Flatten(logical.Filter{}, []*logical.Node{n}, openBlock)
	for i, input := range r.Inputs {
		t := table{input: input}
		if edge := r.Edge(i); edge != nil {
			t.kind, t.on = edge.Op.Kind, edge.Op.Conds
		}
		if countTables(input) == 1 {
			for ; len(input.Inputs) > 0; input = input.Inputs[0] {
				t.on = slices.Concat(input.Op.(logical.Filter).Conds, t.on)
			}
			t.Scan = input.Op.(logical.Scan)
		}
		b.tables = append(b.tables, t)
	}
	for _, step := range r.Steps {
		if step.Op.Kind == logical.InnerJoin {
			b.conds = append(b.conds, step.Op.Conds...)
		}
	}
	return b
}

func openBlock(n *logical.Node, optional bool) (logical.Operator, []*logical.Node, *logical.Props) {
	_, opens := n.Op.(logical.Filter)
	if join, ok := n.Op.(logical.Join); ok {
		opens = join.Kind != logical.FullJoin && join.Kind != logical.MarkJoin
	}
	if optional || !opens {
		return nil, nil, n.Props()
	}
	return n.Op, n.Inputs, nil
}

// inlined returns e without the block's items.
func (b *block) inlined(e *scalar.Expr) *scalar.Expr {
	return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		if i := slices.IndexFunc(b.items, func(item logical.Item) bool { return item.Col == ref.Col() }); i >= 0 {
			return b.items[i].Expr
		}
		return ref
	})
}

// tree returns the block's tables, joined and filtered. It must be normalized.
func (b *block) tree() *logical.Node {
	var joined *logical.Node
	for _, t := range b.tables {
		if joined == nil {
			joined = logical.New(t.Scan)
		} else {
			joined = logical.New(logical.Join{Kind: t.kind, Conds: t.on}, joined, logical.New(t.Scan))
		}
	}
	return filter(joined, b.conds)
}

func filter(n *logical.Node, conds []*scalar.Expr) *logical.Node {
	if len(conds) == 0 {
		return n
	}
	return logical.New(logical.Filter{Conds: conds}, n)
}

func extend(n *logical.Node, items []logical.Item) *logical.Node {
	if len(items) == 0 {
		return n
	}
	return logical.New(logical.Project{Pass: n.Props().Cols, Items: items}, n)
}
