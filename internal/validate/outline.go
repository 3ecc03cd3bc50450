package validate

import (
	"errors"
	"fmt"

	"github.com/weir/weir/logical"
)

// Outline is the part of Query that costs next to nothing, and so precedes every optimization: each operator has its
// inputs, and they have the columns that it reads. Where that fails, the error is the one that Query gives.
// It does not look into subqueries, nor at types.
func Outline(q *logical.Query) error {
	if err := outline(q.Columns, q.Root, false); err != nil {
		return err
	}
	if p := q.Root.Props(); p.Outer.Empty() && p.Producers.Empty() && q.Needs().SubsetOf(p.Cols) {
		return nil
	}
	return Query(q)
}

func outline(columns *logical.Columns, n *logical.Node, inRecursion bool) (err error) {
	if n == nil || n.Op == nil {
		return errors.New("a node is nil, or has no operator")
	}
	_, recurs := n.Op.(logical.Recursive)
	inputs := make([]*logical.Props, 0, 4)
	for i, input := range n.Inputs {
		if err := outline(columns, input, inRecursion || recurs && i == 1); err != nil {
			return err
		}
		inputs = append(inputs, input.Props())
	}
	// An operator with a part missing, such as an expression or a function, panics when it is first looked at.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%T is incomplete: %v", n.Op, value)
		}
	}()
	if op, ok := n.Op.(logical.WorkTable); ok && !inRecursion {
		return fmt.Errorf("WorkTable: %s is read outside its recursive step", op.CTE.Name)
	}
	if err := operator(columns, n.Op, inputs); err != nil {
		return fmt.Errorf("%s: %w", n.Op.Name(), err)
	}
	defined := n.Props().Cols
	for _, input := range inputs {
		defined = defined.Minus(input.Cols)
	}
	for col := range defined.All() {
		if err := declared(columns, col); err != nil {
			return fmt.Errorf("%s: %w", n.Op.Name(), err)
		}
	}
	return nil
}

// arity returns how many inputs an operator has, or -1 for any number.
func arity(op logical.Operator) int {
	switch op := op.(type) {
	case logical.Scan, logical.Values, logical.Series, logical.TableFunction, logical.Consumer, logical.WorkTable,
		logical.Sample:
		return 0
	case logical.Filter, logical.Project, logical.Aggregate, logical.GroupingSets, logical.Window, logical.Limit,
		logical.PartitionLimit, logical.Sort, logical.Fence:
		return 1
	case logical.Join, logical.Apply, logical.With, logical.Recursive:
		return 2
	case logical.UnionAll:
		return len(op.From)
	case logical.Host:
		subqueries, _ := op.Hosted()
		return 1 + len(subqueries)
	}
	return -1
}

// scanned checks that a scan's columns are those of its table.
func scanned(columns *logical.Columns, op logical.Scan) error {
	if op.Table == nil || len(op.Cols) != len(op.Ordinals) {
		return errors.New("it needs a table, and an ordinal for each column")
	}
	for i, col := range op.Cols {
		if col < 1 || int(col) > columns.Len() || op.Ordinals[i] < 0 || op.Ordinals[i] >= len(op.Table.Columns) {
			return fmt.Errorf("column %s is not one of %s", name(columns, col), op.Table.Name)
		}
	}
	return nil
}
