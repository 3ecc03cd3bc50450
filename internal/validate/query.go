package validate

import (
	"errors"
	"fmt"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Query checks a logical plan: every column is defined once, provided where it is read and of one type, and every read
// of a CTE stands under its definition.
func Query(q *logical.Query) error {
	t := &tree{
		columns: q.Columns, defined: make([]bool, q.Columns.Len()+1), subqueries: map[*logical.Node]bool{},
		definitions: map[logical.ID]*logical.Node{}, recursions: map[logical.ID]logical.Recursive{},
	}
	if err := t.node(q.Root, scalar.ColSet{}); err != nil {
		return err
	}
	if err := provided(q.Columns, q.Needs(), q.Root.Props().Cols); err != nil {
		return fmt.Errorf("result %w", err)
	}
	return nil
}

type tree struct {
	columns *logical.Columns
	defined []bool
	// subqueries have been checked. One may be written twice, as the operand of BETWEEN is.
	subqueries map[*logical.Node]bool
	// definitions and recursions are those that enclose the current node.
	definitions map[logical.ID]*logical.Node
	recursions  map[logical.ID]logical.Recursive
}

func (t *tree) node(n *logical.Node, outer scalar.ColSet) error {
	var below scalar.ColSet
	inputs := make([]*logical.Props, len(n.Inputs))
	for i, input := range n.Inputs {
		if err := t.input(n, i, outer); err != nil {
			return err
		}
		inputs[i] = input.Props()
		below = below.Union(inputs[i].Cols)
	}
	visible := below.Union(outer).Union(ownCols(n.Op))
	err := errors.Join(
		provided(t.columns, n.Op.Reads(), visible), typedOperator(t.columns, n.Op, inputs), t.stored(n.Op),
		t.define(n.Props().Cols.Minus(below)), t.subqueriesOf(n.Op, visible),
	)
	if err != nil {
		return fmt.Errorf("%s: %w", n.Op.Name(), err)
	}
	return nil
}

// input checks the i-th input of n, with what n brings into its reach.
func (t *tree) input(n *logical.Node, i int, outer scalar.ColSet) error {
	if _, hosts := n.Op.(logical.Host); hosts && i > 0 {
		outer = outer.Union(n.Inputs[0].Props().Cols).Union(ownCols(n.Op))
	}
	if i == 1 {
		switch op := n.Op.(type) {
		case logical.Apply:
			outer = outer.Union(n.Inputs[0].Props().Cols)
		case logical.With:
			t.definitions[op.CTE.ID] = n.Inputs[0]
			defer delete(t.definitions, op.CTE.ID)
		case logical.Recursive:
			t.recursions[op.CTE.ID] = op
			defer delete(t.recursions, op.CTE.ID)
		}
	}
	return t.node(n.Inputs[i], outer)
}

// ownCols returns the columns that an operator provides to its own subqueries.
func ownCols(op physical.Operator) (own scalar.ColSet) {
	if host, ok := op.(logical.Host); ok {
		_, own = host.Hosted()
	}
	return own
}

func (t *tree) stored(op logical.Operator) error {
	switch op := op.(type) {
	case logical.Consumer:
		definition, ok := t.definitions[op.CTE.ID]
		if !ok {
			return fmt.Errorf("%s is read outside its With", op.CTE.Name)
		}
		return provided(t.columns, scalar.Cols(op.From...), definition.Props().Cols)
	case logical.WorkTable:
		recursion, ok := t.recursions[op.CTE.ID]
		if !ok {
			return fmt.Errorf("%s is read outside its recursive step", op.CTE.Name)
		}
		return alike(t.columns, op.Cols, recursion.Union.Cols)
	}
	return nil
}

func (t *tree) define(cols scalar.ColSet) error {
	for col := range cols.All() {
		if err := declared(t.columns, col); err != nil {
			return err
		}
		if t.defined[col] {
			return fmt.Errorf("column %s is defined twice", name(t.columns, col))
		}
		t.defined[col] = true
	}
	return nil
}

func (t *tree) subqueriesOf(op logical.Operator, visible scalar.ColSet) error {
	var errs []error
	for _, e := range expressions(op) {
		errs = append(errs, t.subqueriesIn(e, visible))
	}
	return errors.Join(errs...)
}

func (t *tree) subqueriesIn(e *scalar.Expr, visible scalar.ColSet) error {
	if !e.Traits().Has(scalar.HasSubquery) {
		return nil
	}
	var errs []error
	if op := e.Op(); op == scalar.OpExists || op == scalar.OpAny || op == scalar.OpSubquery {
		n, ok := e.Relation().(*logical.Node)
		if !ok {
			return fmt.Errorf("a subquery is a %T", e.Relation())
		}
		if !t.subqueries[n] {
			t.subqueries[n] = true
			errs = append(errs, t.node(n, visible))
		}
		visible = visible.Union(n.Props().Cols)
	}
	for _, arg := range e.Args() {
		errs = append(errs, t.subqueriesIn(arg, visible))
	}
	return errors.Join(errs...)
}
