package validate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func provided(columns *logical.Columns, wanted, have scalar.ColSet) error {
	if col := wanted.Minus(have).First(); col != 0 {
		return fmt.Errorf("column %s is not provided", name(columns, col))
	}
	return nil
}

func declared(columns *logical.Columns, col scalar.ColID) error {
	if col < 1 || int(col) > columns.Len() {
		return fmt.Errorf("column @%d is not declared", col)
	}
	return nil
}

func name(columns *logical.Columns, col scalar.ColID) string {
	if col < 1 || int(col) > columns.Len() {
		return fmt.Sprintf("@%d", col)
	}
	return fmt.Sprintf("%s@%d", columns.Get(col).Name, col)
}

// operator checks what a logical operator asks of its own inputs. Whatever else it reads is an outer column.
func operator(columns *logical.Columns, op logical.Operator, inputs []*logical.Props) error {
	if want := arity(op); want >= 0 && want != len(inputs) {
		return fmt.Errorf("it takes %d inputs, and has %d", want, len(inputs))
	}
	var err error
	switch op := op.(type) {
	case logical.Scan:
		err = scanned(columns, op)
	case logical.Filter:
		err = conditions(op.Conds)
	case logical.Project:
		err = provided(columns, op.Pass, inputs[0].Cols)
	case logical.Aggregate:
		err = provided(columns, op.Keys, inputs[0].Cols)
	case logical.Join:
		err = errors.Join(joined(columns, op, inputs), uncorrelated(columns, inputs[1], inputs[0]))
	case logical.Apply:
		err = joined(columns, op.Join, inputs)
	case logical.UnionAll:
		err = united(columns, op, inputs)
	case logical.Recursive:
		err = united(columns, op.Union, inputs)
	case logical.Limit:
		if op.Phase == logical.Local && op.Offset.IsSet() {
			err = errors.New("a local limit has an offset")
		}
	case logical.Values:
		if slices.ContainsFunc(op.Rows, func(row []*scalar.Expr) bool { return len(row) != len(op.Cols) }) {
			err = errors.New("each row needs one value for each column")
		}
	case logical.With:
		if op.CTE == nil {
			err = errors.New("it has no CTE")
		}
	case logical.Consumer:
		err = consumed(columns, op)
	default:
		if t := reflect.TypeOf(op); t.Kind() == reflect.Pointer && t.Elem().PkgPath() == logicalPackage {
			err = fmt.Errorf("a %s is no operator: give it by value", t)
		}
	}
	return err
}

var logicalPackage = reflect.TypeFor[logical.Scan]().PkgPath()

func consumed(columns *logical.Columns, op logical.Consumer) error {
	if op.CTE == nil || op.CTE.Definition == nil {
		return errors.New("it needs a CTE with a definition")
	}
	if len(op.Cols) != len(op.From) {
		return fmt.Errorf("%d columns are taken from %d", len(op.Cols), len(op.From))
	}
	return provided(columns, scalar.Cols(op.From...), op.CTE.Definition.Props().Cols)
}

// typedOperator is operator, with the types of its columns.
func typedOperator(columns *logical.Columns, op logical.Operator, inputs []*logical.Props) error {
	if err := operator(columns, op, inputs); err != nil {
		return err
	}
	return types(columns, op)
}

func joined(columns *logical.Columns, op logical.Join, inputs []*logical.Props) error {
	if op.Kind > logical.MarkJoin {
		return fmt.Errorf("there is no kind %d", op.Kind)
	}
	if col := inputs[0].Cols.Intersect(inputs[1].Cols).First(); col != 0 {
		return fmt.Errorf("both inputs have column %s", name(columns, col))
	}
	if marks := op.Kind == logical.MarkJoin; marks != (op.Mark != 0) || !marks && op.Test != nil {
		return errors.New("a mark and a test belong to a mark join")
	}
	return cmp.Or(conditions(op.Conds), uncorrelated(columns, inputs[0], inputs[1]))
}

func uncorrelated(columns *logical.Columns, reader, other *logical.Props) error {
	if col := reader.Outer.Intersect(other.Cols).First(); col != 0 {
		return fmt.Errorf("one input reads column %s of the other", name(columns, col))
	}
	return nil
}

func united(columns *logical.Columns, op logical.UnionAll, inputs []*logical.Props) error {
	for i, from := range op.From {
		if err := provided(columns, scalar.Cols(from...), inputs[i].Cols); err != nil {
			return err
		}
		if err := alike(columns, op.Cols, from); err != nil {
			return err
		}
	}
	return nil
}

// types checks that each column is defined and read with the type that it was declared with.
func types(columns *logical.Columns, op logical.Operator) error {
	var errs []error
	defines := func(col scalar.ColID, t scalar.Type) { errs = append(errs, hasType(columns, col, t)) }
	switch op := op.(type) {
	case logical.Project:
		for _, item := range op.Items {
			defines(item.Col, item.Expr.Type())
		}
	case logical.Values:
		for _, row := range op.Rows {
			for i, col := range op.Cols {
				defines(col, row[i].Type())
			}
		}
	case logical.Aggregate:
		for _, call := range op.Calls {
			defines(call.Col, call.Func.Result)
		}
	case logical.Window:
		for _, call := range op.Calls {
			defines(call.Col, call.Func.Result)
		}
	case logical.Consumer:
		errs = append(errs, alike(columns, op.Cols, op.From))
	}
	for _, e := range expressions(op) {
		walk(e, func(e *scalar.Expr) {
			if e.Col() != 0 {
				errs = append(errs, hasType(columns, e.Col(), e.Type()))
			}
		})
	}
	return errors.Join(errs...)
}

func conditions(conds []*scalar.Expr) error {
	if i := slices.IndexFunc(conds, func(e *scalar.Expr) bool { return e == nil || e.Type().Kind != scalar.KindBool }); i >= 0 {
		if conds[i] == nil {
			return errors.New("a condition is nil")
		}
		return fmt.Errorf("condition %s is of type %s", conds[i], conds[i].Type())
	}
	return nil
}

func alike(columns *logical.Columns, cols, from []scalar.ColID) error {
	if len(cols) != len(from) {
		return fmt.Errorf("%d columns are taken from %d", len(cols), len(from))
	}
	for i, col := range cols {
		if err := hasType(columns, col, columns.Get(from[i]).Type()); err != nil {
			return err
		}
	}
	return nil
}

func hasType(columns *logical.Columns, col scalar.ColID, t scalar.Type) error {
	if err := declared(columns, col); err != nil {
		return err
	}
	if own := columns.Get(col).Type(); own.Kind != t.Kind {
		return fmt.Errorf("column %s is of type %s, not %s", name(columns, col), own, t)
	}
	return nil
}

func expressions(op logical.Operator) (all []*scalar.Expr) {
	op.Remap(logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
		all = append(all, e)
		return e
	}})
	return all
}

func walk(e *scalar.Expr, visit func(*scalar.Expr)) {
	visit(e)
	for _, arg := range e.Args() {
		walk(arg, visit)
	}
}
