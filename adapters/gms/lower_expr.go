package gms

import (
	"slices"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// outerRow is the left row for which an Apply is running its right input.
type outerRow struct {
	cols layout
	row  sql.Row
}

func (l *lowering) column(col scalar.ColID, row layout) sql.Expression {
	c := l.columns.Get(col)
	t := l.types.engine(c.Type())
	if at := slices.Index(row, col); at >= 0 {
		return expression.NewGetFieldWithTable(at, 0, t, "", c.Qualifier, c.Name, true).WithId(0)
	}
	for _, outer := range slices.Backward(l.outer) {
		if at := slices.Index(outer.cols, col); at >= 0 {
			read := func(*sql.Context, []sql.Expression, sql.Row) (any, error) { return outer.row[at], nil }
			return &computed{name: "outer." + c.Name, typ: t, eval: read}
		}
	}
	refuse("a plan that reads a missing column")
	return nil
}

func (l *lowering) columnsIn(cols, row layout) []sql.Expression {
	exprs := make([]sql.Expression, len(cols))
	for i, col := range cols {
		exprs[i] = l.column(col, row)
	}
	return exprs
}

func (l *lowering) exprs(list []*scalar.Expr, row layout) []sql.Expression {
	exprs := make([]sql.Expression, len(list))
	for i, e := range list {
		exprs[i] = l.expr(e, row)
	}
	return exprs
}

// all returns the conjunction of an operator's conditions.
func (l *lowering) all(conds []*scalar.Expr, row layout) sql.Expression {
	if len(conds) == 0 {
		return expression.NewTrue()
	}
	exprs := l.exprs(logical.InOrder(conds), row)
	if len(exprs) == 1 {
		return exprs[0]
	}
	// The engine's AND goes on after a NULL, but a condition must guard the next.
	return &computed{name: "all", typ: types.Boolean, args: exprs, eval: evalAll}
}

func evalAll(ctx *sql.Context, conds []sql.Expression, row sql.Row) (any, error) {
	for _, cond := range conds {
		if v, err := cond.Eval(ctx, row); v != true || err != nil {
			return false, err
		}
	}
	return true, nil
}

// expr returns an expression whose type is the widest that e's stands for.
func (l *lowering) expr(e *scalar.Expr, row layout) sql.Expression {
	if e.Op() == scalar.OpColumn {
		return l.column(e.Col(), row)
	}
	t := l.types.engine(e.Type())
	if e.Op() == scalar.OpConst {
		return l.literal(e, t)
	}
	if f := e.Func(); f != nil && f.Native != nil {
		return typed(l.fill(f, e.Args(), row), t)
	}
	args := l.exprs(e.Args(), row)
	switch e.Op() {
	case scalar.OpAnd:
		return expression.JoinAnd(args...)
	case scalar.OpOr:
		return expression.JoinOr(args...)
	case scalar.OpNot:
		return expression.NewNot(args[0])
	case scalar.OpEq, scalar.OpNe, scalar.OpLt, scalar.OpLe, scalar.OpGt, scalar.OpGe, scalar.OpNotDistinct:
		return engineComparison(e.Op(), args[0], args[1])
	case scalar.OpIsNull:
		return expression.NewIsNull(args[0])
	case scalar.OpIsTrue:
		return expression.NewIsTrue(args[0])
	case scalar.OpIsFalse:
		return expression.NewIsFalse(args[0])
	case scalar.OpIn:
		return l.in(e, args)
	case scalar.OpLike:
		return expression.NewLike(args[0], args[1], nil)
	case scalar.OpCast:
		return converted(args[0], t)
	case scalar.OpCase:
		// The engine's CASE and COALESCE would convert the results.
		return &computed{name: "case", typ: t, args: args, eval: evalCase}
	case scalar.OpCoalesce:
		return &computed{name: "coalesce", typ: t, args: args, eval: evalCoalesce}
	case scalar.OpCall:
		if e.Func().Name == "single_row" {
			return &computed{name: "single_row", typ: t, args: args, eval: evalSingleRow}
		}
		refuse("a plan with the function %s", e.Func().Name)
	}
	refuse("a plan with a subquery or a parameter")
	return nil
}

func (l *lowering) literal(e *scalar.Expr, t sql.Type) sql.Expression {
	v := engineValue(e.Value(), e.Type())
	if e.Type() == unsigned {
		v, _, _ = t.Convert(l.ctx, v) // translation has checked its range
	}
	return expression.NewLiteral(v, t)
}

func engineComparison(op scalar.Op, left, right sql.Expression) sql.Expression {
	switch op {
	case scalar.OpNe:
		return expression.NewNot(expression.NewEquals(left, right))
	case scalar.OpNotDistinct:
		return expression.NewNullSafeEquals(left, right)
	case scalar.OpLt:
		return expression.NewLessThan(left, right)
	case scalar.OpLe:
		return expression.NewLessThanOrEqual(left, right)
	case scalar.OpGt:
		return expression.NewGreaterThan(left, right)
	case scalar.OpGe:
		return expression.NewGreaterThanOrEqual(left, right)
	}
	return expression.NewEquals(left, right)
}

func (l *lowering) in(e *scalar.Expr, args []sql.Expression) sql.Expression {
	varies := func(item *scalar.Expr) bool { return item.Op() != scalar.OpConst }
	if !slices.ContainsFunc(e.Args()[1:], varies) {
		if hashed, err := expression.NewHashInTuple(l.ctx, args[0], expression.Tuple(args[1:])); err == nil {
			return hashed
		}
	}
	tests := make([]sql.Expression, len(args)-1)
	for i, item := range args[1:] {
		tests[i] = expression.NewEquals(args[0], item)
	}
	return expression.JoinOr(tests...)
}

func evalCase(ctx *sql.Context, args []sql.Expression, row sql.Row) (any, error) {
	for ; len(args) > 1; args = args[2:] {
		holds, err := args[0].Eval(ctx, row)
		if err != nil {
			return nil, err
		}
		if holds == true {
			return args[1].Eval(ctx, row)
		}
	}
	return args[0].Eval(ctx, row)
}

func evalCoalesce(ctx *sql.Context, args []sql.Expression, row sql.Row) (v any, err error) {
	for i := 0; i < len(args) && v == nil && err == nil; i++ {
		v, err = args[i].Eval(ctx, row)
	}
	return v, err
}

func evalSingleRow(ctx *sql.Context, args []sql.Expression, row sql.Row) (any, error) {
	rows, err := args[0].Eval(ctx, row)
	if err != nil {
		return nil, err
	}
	if n, _ := rows.(int64); n > 1 {
		return nil, sql.ErrExpectedSingleRow.New()
	}
	return args[1].Eval(ctx, row)
}

// fill returns the expression that a function carries, with the arguments in its holes.
func (l *lowering) fill(f *scalar.Func, args []*scalar.Expr, row layout) sql.Expression {
	var fill func(e sql.Expression) sql.Expression
	fill = func(e sql.Expression) sql.Expression {
		if isHole(e) {
			arg := args[0]
			args = args[1:]
			return l.inHole(e, arg, row)
		}
		if e == nil {
			return nil
		}
		left, children := len(args), slices.Clone(e.Children())
		for i, child := range children {
			children[i] = fill(child)
		}
		if len(args) == left {
			return e
		}
		filled, err := e.WithChildren(l.ctx, children...)
		if err != nil {
			refuse("the expression %T", e)
		}
		return filled
	}
	filled := fill(f.Native.(sql.Expression))
	if f.Result == scalar.Bool {
		return l.truth(filled)
	}
	return filled
}

// truth makes sure that a condition yields a Go bool.
func (l *lowering) truth(cond sql.Expression) sql.Expression {
	return mapped(cond, types.Boolean, func(ctx *sql.Context, v any) (any, error) { return sql.ConvertToBool(ctx, v) })
}

// inHole returns an argument with the type and the collation of the hole that it fills.
func (l *lowering) inHole(hole sql.Expression, arg *scalar.Expr, row layout) sql.Expression {
	if ref, ok := hole.(*expression.GetField); ok {
		if at := slices.Index(row, arg.Col()); at >= 0 {
			return ref.WithIndex(at)
		}
	}
	t := hole.Type(l.ctx)
	filled := typed(l.expr(arg, row), t)
	if arg.Op() == scalar.OpConst && types.IsInteger(t) && arg.Type() != scalar.Bool {
		filled = converted(filled, t)
	}
	filled.like = hole
	return filled
}

// hashKey returns a key whose equal values are also written alike, since the engine hashes their text.
func (l *lowering) hashKey(key *scalar.Expr, row layout) sql.Expression {
	e := l.expr(key, row)
	if key.Type().Collation() != nil {
		// It ignores the collation of a key that is one of several.
		collation := e.Type(l.ctx).(sql.StringType).Collation()
		return mapped(e, types.Uint64, func(ctx *sql.Context, v any) (any, error) {
			text, _, err := types.ConvertToCollatedString(ctx, v, e.Type(ctx))
			if err != nil {
				return nil, err
			}
			return collation.HashToUint(text)
		})
	}
	if t := key.Type(); t != scalar.Decimal && t != scalar.Double {
		return e
	}
	return mapped(e, e.Type(l.ctx), func(_ *sql.Context, v any) (any, error) {
		if d, ok := v.(*apd.Decimal); ok {
			v, _ = new(apd.Decimal).Reduce(d)
		}
		return v, nil
	})
}
