package logical

import (
	"fmt"

	"github.com/weir/weir/scalar"
)

// SetOp is a set operation, which Columns.Combine expresses in plain operators.
type SetOp uint8

// The set operations.
const (
	Union SetOp = iota
	Intersect
	Except
)

func (op SetOp) String() string { return [...]string{"UNION", "INTERSECT", "EXCEPT"}[op] }

// Arm is an input of a set operation. Each of its Values is a column of Node, or a literal whose type is still open.
type Arm struct {
	Node   *Node
	Values []*scalar.Expr
}

func (c *Columns) armOf(node *Node, outputs []Output) Arm {
	arm := Arm{Node: node}
	for _, out := range outputs {
		arm.Values = append(arm.Values, c.Ref(out.Col))
	}
	return arm
}

// Combine returns a set operation over two or more arms, and its columns. With all, duplicates count.
func (c *Columns) Combine(op SetOp, all bool, names []string, arms ...Arm) (*Node, []scalar.ColID, error) {
	types, err := commonTypes(op, arms)
	if err != nil {
		return nil, nil, err
	}
	nodes, from := make([]*Node, len(arms)), make([][]scalar.ColID, len(arms))
	for i, arm := range arms {
		nodes[i], from[i], err = c.Conform(arm, names, types, scalar.Coerce)
		if err != nil {
			return nil, nil, err
		}
	}
	if op != Union {
		node := nodes[0]
		for i := 1; i < len(nodes); i++ {
			node = c.matchRows(op, all, node, nodes[i], from[0], from[i])
		}
		if op == Except {
			node = New(Fence{}, node)
		}
		return node, from[0], nil
	}
	cols := make([]scalar.ColID, len(types))
	for k, t := range types {
		cols[k] = c.New(names[k], t)
	}
	node := New(UnionAll{Cols: cols, From: from}, nodes...)
	if !all {
		node = Distinct(node, scalar.Cols(cols...))
	}
	return node, cols, nil
}

func commonTypes(op SetOp, arms []Arm) ([]scalar.Type, error) {
	common, column := make([]scalar.Type, len(arms[0].Values)), make([]scalar.Type, len(arms))
	for _, arm := range arms {
		if len(arm.Values) != len(common) {
			return nil, fmt.Errorf("each %s query must have the same number of columns", op)
		}
	}
	for k := range common {
		for i, arm := range arms {
			column[i] = arm.Values[k].Type()
		}
		var err error
		common[k], err = scalar.CommonType(column...)
		if err != nil {
			return nil, fmt.Errorf("%s %w", op, err)
		}
	}
	return common, nil
}

// Conform returns the arm's values as columns of the given types, under a Project if any must be computed.
func (c *Columns) Conform(arm Arm, names []string, types []scalar.Type,
	convert func(*scalar.Expr, scalar.Type) (*scalar.Expr, error),
) (*Node, []scalar.ColID, error) {
	cols, pass := make([]scalar.ColID, len(types)), make([]scalar.ColID, 0, 16)
	var items []Item
	for k, value := range arm.Values {
		value, err := convert(value, types[k])
		if err != nil {
			return nil, nil, err
		}
		cols[k] = value.Col()
		if cols[k] != 0 {
			pass = append(pass, cols[k])
			continue
		}
		cols[k] = c.New(names[k], value.Type())
		items = append(items, Item{cols[k], value})
	}
	if items == nil {
		return arm.Node, cols, nil
	}
	return New(Project{scalar.Cols(pass...), items}, arm.Node), cols, nil
}

// Distinct returns one row of input for each value of cols.
func Distinct(input *Node, cols scalar.ColSet) *Node {
	if cols.Empty() {
		return New(Limit{Count: Rows(1)}, input) // an Aggregate without keys would make a row out of none
	}
	return New(Aggregate{Keys: cols}, input)
}

// matchRows keeps the left rows that are, or are not, on the right. Numbering duplicates makes them match one for one.
func (c *Columns) matchRows(op SetOp, all bool, left, right *Node, leftCols, rightCols []scalar.ColID) *Node {
	join := Join{Kind: SemiJoin}
	if op == Except {
		join.Kind = AntiJoin
	}
	for k, col := range leftCols {
		join.Conds = append(join.Conds, scalar.Compare(scalar.OpNotDistinct, c.Ref(col), c.Ref(rightCols[k])))
	}
	if !all {
		return Distinct(New(join, left, right), scalar.Cols(leftCols...))
	}
	left, leftNumber := c.numberDuplicates(left, leftCols)
	right, rightNumber := c.numberDuplicates(right, rightCols)
	join.Conds = append(join.Conds, scalar.Eq(leftNumber, rightNumber))
	return New(Project{Pass: scalar.Cols(leftCols...)}, New(join, left, right))
}

func (c *Columns) numberDuplicates(input *Node, cols []scalar.ColID) (*Node, *scalar.Expr) {
	call := WindowCall{Call{Col: c.New("duplicate", scalar.BigInt), Func: scalar.Builtin("row_number")}, DefaultFrame}
	return New(Window{Partition: scalar.Cols(cols...), Calls: []WindowCall{call}}, input), c.Ref(call.Col)
}

// UnifyColumn converts the k-th value of each row of a Values to their common type, and returns that.
func UnifyColumn(rows [][]*scalar.Expr, k int) (scalar.Type, error) {
	types := make([]scalar.Type, len(rows))
	for i, row := range rows {
		types[i] = row[k].Type()
	}
	common, err := scalar.CommonType(types...)
	for i := 0; err == nil && i < len(rows); i++ {
		rows[i][k], err = scalar.Coerce(rows[i][k], common)
	}
	return common, err
}
