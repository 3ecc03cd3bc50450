package sqlgen

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// A plan has INTERSECT and EXCEPT as joins in which NULLs match, and with ALL on the number of each duplicate too.
// PostgreSQL can hash such a join only on arrays, and numbers rows only by sorting. Its own operators need neither.

// setOperation is a join that means the same as INTERSECT or EXCEPT of some columns.
type setOperation struct {
	keyword     string
	all         bool
	left, right *physical.Node
	// pairs has the right column for each of cols, which are the left ones.
	cols  scalar.ColSet
	pairs map[scalar.ColID]scalar.ColID
}

// worthSetOperation returns n as a set operation if that saves sorts, or the planning of a long chain of joins.
// A short one is left as it is, since a join may run in parallel and build on either side.
func (g *generator) worthSetOperation(n *physical.Node) (setOperation, bool) {
	const longChain = 3
	if !g.dialect.native {
		return setOperation{}, false
	}
	top, ok := asSetOperation(n)
	for below, length := top, 1; ok && !top.all && length < longChain; length++ {
		below, ok = asSetOperation(unsorted(below.left))
	}
	return top, ok
}

func asSetOperation(n *physical.Node) (s setOperation, ok bool) {
	j, _ := physical.JoinOf(n.Op)
	if j.Kind != logical.SemiJoin && j.Kind != logical.AntiJoin || j.Test != nil || len(n.Inputs) != 2 {
		return s, false
	}
	isNullSafe := func(cond *scalar.Expr) bool { return cond.Op() == scalar.OpNotDistinct }
	if _, applies := n.Op.(physical.Apply); applies || !slices.ContainsFunc(j.Conds, isNullSafe) {
		return s, false
	}
	s = setOperation{keyword: "INTERSECT", left: n.Inputs[0], right: n.Inputs[1], pairs: map[scalar.ColID]scalar.ColID{}}
	if j.Kind == logical.AntiJoin {
		s.keyword = "EXCEPT"
	}
	for _, cond := range j.Conds {
		if !s.pair(cond) {
			return s, false
		}
	}
	s.takeNumbers()
	return s, n.Cols.SubsetOf(s.cols) && (s.all || s.left.Props.Facts().IsKey(s.cols))
}

// pair adds the columns that cond compares, and reports whether a set operation would compare them alike.
func (s *setOperation) pair(cond *scalar.Expr) bool {
	key, ok := logical.EqualityBetween(cond, s.left.Cols, s.right.Cols)
	if !ok {
		return false
	}
	left, right := key.Left.Col(), key.Right.Col()
	if left == 0 || right == 0 || s.cols.Has(left) || key.Left.Type() != key.Right.Type() {
		return false
	}
	s.cols, s.pairs[left] = s.cols.With(left), right
	matchesNulls := key.NullSafe || s.left.Props.NotNull.Has(left) || s.right.Props.NotNull.Has(right)
	return matchesNulls && isPlainlyEqual(key.Left.Type())
}

// takeNumbers makes it an operation with ALL, if each side numbers its duplicates and the join compares the numbers.
func (s *setOperation) takeNumbers() {
	leftNumber, leftCols := duplicateNumber(s.left)
	rightNumber, rightCols := duplicateNumber(s.right)
	if leftNumber == 0 || rightNumber == 0 || s.pairs[leftNumber] != rightNumber {
		return
	}
	var paired scalar.ColSetBuilder
	for col := range leftCols.All() {
		if right, ok := s.pairs[col]; ok {
			paired.Add(right)
		}
	}
	if leftCols.Empty() || leftCols != s.cols.Without(leftNumber) || rightCols != paired.Set() {
		return
	}
	s.keyword, s.all, s.cols = s.keyword+" ALL", true, leftCols
	s.left, s.right = s.left.Inputs[0], s.right.Inputs[0]
}

// duplicateNumber returns the column by which n only numbers the rows that agree on some others, or zero.
func duplicateNumber(n *physical.Node) (number scalar.ColID, of scalar.ColSet) {
	w, ok := n.Op.(physical.Window)
	if !ok || len(w.Calls) != 1 || len(w.Order) > 0 || w.Calls[0].Func != scalar.Builtin("row_number") {
		return 0, of
	}
	return w.Calls[0].Col, w.Partition
}

func unsorted(n *physical.Node) *physical.Node {
	if _, sorts := n.Op.(physical.Sort); sorts {
		return n.Inputs[0]
	}
	return n
}

func (g *generator) setOperation(s setOperation) *block {
	cols := s.cols.Slice()
	return g.table(enclose(g.setChain(s, cols)), "set", cols, make([]term, len(cols)))
}

// setChain writes s, and the operations of the same kind on its left.
func (g *generator) setChain(s setOperation, cols []scalar.ColID) string {
	var left string
	if below, ok := asSetOperation(unsorted(s.left)); ok && below.keyword == s.keyword && below.cols == s.cols {
		left = g.setChain(below, cols)
	} else {
		left = g.setOperand(s.left, cols)
	}
	paired := scalar.Map(cols, func(col scalar.ColID) scalar.ColID { return s.pairs[col] })
	return left + newline + s.keyword + newline + g.setOperand(s.right, paired)
}

// setOperand names each type, as a bare literal would take that of the other side.
func (g *generator) setOperand(n *physical.Node, cols []scalar.ColID) string {
	b, row := g.arm(n, cols)
	for i, t := range row {
		if !t.varies {
			row[i] = t.as(g.typeName(g.typeOf(cols[i])))
		}
	}
	if b.limit != "" {
		return enclose(b.render(unnamed(row)))
	}
	return b.render(unnamed(row))
}
