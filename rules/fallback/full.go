package fallback

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// fullJoinAsUnion reads each input twice, as a CTE, so it works before the memo. No rule makes a full join later.
//
//	A ⟗ B  →  (A ⟕ B) ∪ (B ▷ A)
var fullJoinAsUnion = rules.Switch("FullJoinAsUnion").
	Doc("Runs a full join as the union of a left and an anti join, for an engine that lacks it.")

func splitFullJoins(c *rules.Context, q *logical.Query) error {
	if !c.Engine.Restricts(logical.FullJoin) || !c.Enabled(fullJoinAsUnion) {
		return nil
	}
	var split func(n *logical.Node) *logical.Node
	split = func(n *logical.Node) *logical.Node {
		n = n.MapInputs(split)
		join, ok := n.Op.(logical.Join)
		if !ok || join.Kind != logical.FullJoin || !join.Movable() || runsFull(c, join, n) {
			return n
		}
		c.Fire(fullJoinAsUnion)
		return asUnion(c.Columns, join, n)
	}
	if root := split(q.Root); root != q.Root {
		q.Root = normalize.Subtree(c, root, q.Needs())
	}
	return nil
}

func runsFull(c *rules.Context, join logical.Join, n *logical.Node) bool {
	operator := "NestedLoopJoin"
	keyed, _ := c.Engine.Hashes(join, n.Inputs[0].Props().Cols, n.Inputs[1].Props().Cols)
	if keyed && c.Has("HashJoin") {
		operator = "HashJoin"
	}
	return c.Has(operator) && c.Engine.RunsJoin(operator, logical.FullJoin)
}

func asUnion(columns *logical.Columns, join logical.Join, n *logical.Node) *logical.Node {
	// The union defines the join's columns, so the inputs need others.
	inside := logical.NewCopier(columns, n.Props().Outer)
	var ctes [2]*logical.CTE
	for i, input := range n.Inputs {
		ctes[i] = columns.NewCTE([]string{"left_rows", "right_rows"}[i], inside.Node(input))
	}
	read := func(i int, arm *logical.Copier) *logical.Node {
		cols := n.Inputs[i].Props().Cols.Slice()
		return logical.New(logical.Consumer{
			CTE: ctes[i], Read: columns.NewRead(), Cols: scalar.Map(cols, arm.Col), From: scalar.Map(cols, inside.Col),
		})
	}
	kept, unmatched := logical.NewCopier(columns, n.Props().Outer), logical.NewCopier(columns, n.Props().Outer)
	left := logical.Join{Kind: logical.LeftJoin, Conds: scalar.Map(join.Conds, kept.Expr)}
	anti := logical.Join{Kind: logical.AntiJoin, Conds: scalar.Map(join.Conds, unmatched.Expr)}

	cols := n.Props().Cols.Slice()
	paddedCols := slices.Clone(cols)
	var padding logical.Project
	for i, col := range cols {
		if n.Inputs[1].Props().Cols.Has(col) {
			paddedCols[i] = unmatched.Col(col)
			padding.Pass = padding.Pass.With(paddedCols[i])
			continue
		}
		paddedCols[i] = columns.Like(col)
		padding.Items = append(padding.Items, logical.Item{Col: paddedCols[i], Expr: null(columns.Get(col).Type())})
	}
	union := logical.New(logical.UnionAll{Cols: cols, From: [][]scalar.ColID{scalar.Map(cols, kept.Col), paddedCols}},
		logical.New(left, read(0, kept), read(1, kept)),
		logical.New(padding, logical.New(anti, read(1, unmatched), read(0, unmatched))))
	for _, cte := range ctes {
		union = logical.New(logical.With{CTE: cte}, cte.Definition, union)
	}
	return union
}
