package gms

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/expression/function"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// An expression that Weir does not understand becomes a function whose Native is that expression. Its columns and
// subqueries are its holes: they are the call's arguments, from left to right, and lowering fills them in again.
//
//	concat(a, upper(b), '!')  →  f(a, b)  with  f.Native = concat(□, upper(□), '!')

func isHole(e sql.Expression) bool {
	switch e.(type) {
	case *expression.GetField, *plan.Subquery, *plan.ExistsSubquery, *plan.InSubquery, *standIn:
		return true
	}
	return false
}

// slot returns a hole for a value of a type.
func slot(t sql.Type) sql.Expression { return expression.NewGetField(0, t, "value", true) }

// standIn is a hole that has the type and the collation of an expression.
type standIn struct{ computed }

func (t *translator) slotFor(e sql.Expression) sql.Expression {
	if _, ok := e.(*expression.GetField); ok {
		return e
	}
	return &standIn{computed{name: "value", like: e, typ: e.Type(t.ctx)}}
}

// call returns a call of an expression that has one hole, cannot fail, and is NULL just if its argument is.
func call(e sql.Expression, result scalar.Type, arg *scalar.Expr) *scalar.Expr {
	f := &scalar.Func{Name: "as", Params: []scalar.Type{arg.Type()}, Result: result, Strict: true, Native: e}
	return scalar.Call(f, arg)
}

// relabel returns the same value under another type.
func (t *translator) relabel(e *scalar.Expr, to scalar.Type) *scalar.Expr {
	return call(slot(t.types.engine(to)), to, t.argument(e, to))
}

// argument prepares e for a function with the given result. Weir gives a text without a collation that of the call's
// arguments, which the engine's types do not, so those are hidden.
func (t *translator) argument(e *scalar.Expr, result scalar.Type) *scalar.Expr {
	if result != scalar.Text || e.Type().Collation() == nil {
		return e
	}
	return t.relabel(e, t.types.opaque(t.types.engine(e.Type())))
}

// taking completes a function by the types of its arguments.
func taking(f *scalar.Func, args []*scalar.Expr) *scalar.Func {
	f.Params = make([]scalar.Type, len(args))
	for i, arg := range args {
		f.Params[i] = arg.Type()
	}
	return f
}

// native returns the function that carries e, and its arguments.
func (t *translator) native(e sql.Expression, in *scope) (*scalar.Func, []*scalar.Expr) {
	f := &scalar.Func{Name: "mysql", Result: t.resultOf(e), Strict: true, Native: e}
	if named, ok := e.(sql.FunctionExpression); ok {
		f.Name = "mysql_" + named.FunctionName()
	}
	var args []*scalar.Expr
	var visit func(part sql.Expression, conditional bool)
	visit = func(part sql.Expression, conditional bool) {
		if isHole(part) {
			args = append(args, t.argument(t.value(part, in), f.Result))
			if conditional && mayFail(args[len(args)-1]) {
				refuse("a subquery that can fail, under a condition")
			}
			return
		}
		if part == nil {
			return
		}
		f.Traits |= traitsOf(part)
		f.Strict = f.Strict && isStrict(part)
		for i, child := range part.Children() {
			if _, misplaced := child.(sql.WindowAdaptableExpression); misplaced {
				refuse("an aggregate outside its query")
			}
			visit(child, conditional || i > 0 && isConditional(part))
		}
	}
	visit(e, false)
	return taking(f, args), args
}

func (t *translator) resultOf(e sql.Expression) scalar.Type {
	switch e.(type) {
	case expression.Comparer, *expression.Like, *expression.Between, *expression.IsTrue:
		return scalar.Bool
	}
	own := e.Type(t.ctx)
	if types.IsTuple(own) {
		refuse("a row as a value")
	}
	if own == types.Boolean {
		// Its values may be true and false, or any small number.
		return t.types.opaque(own)
	}
	return t.types.weir(own)
}

// mayFail reports whether a hole is a subquery that may raise an error. Weir computes a function's arguments first.
func mayFail(hole *scalar.Expr) bool {
	if !hole.Traits().Has(scalar.HasSubquery) {
		return false
	}
	if hole.Op() == scalar.OpSubquery && hole.Relation().(*logical.Node).Props().Facts().MaxRows > 1 {
		return true
	}
	return hole.Traits().Has(scalar.Fallible)
}

// isConditional reports whether e may leave an argument unevaluated.
func isConditional(e sql.Expression) bool {
	switch e.(type) {
	case *expression.Case, *expression.And, *expression.Or, *function.If, *function.IfNull, *function.Coalesce:
		return true
	}
	return false
}

// isStrict reports whether e is known to be NULL if an argument is.
func isStrict(e sql.Expression) bool {
	switch e.(type) {
	case *expression.Literal, *expression.Arithmetic, *expression.Div, *expression.UnaryMinus, *expression.Not,
		*expression.Equals, *expression.LessThan, *expression.LessThanOrEqual, *expression.GreaterThan,
		*expression.GreaterThanOrEqual:
		return true
	}
	return false
}

// traitsOf returns those of e without its arguments. Whatever is not known to be harmless may fail.
func traitsOf(e sql.Expression) scalar.Traits {
	switch e := e.(type) {
	case *expression.Literal, expression.Comparer, expression.Tuple, expression.ArithmeticOp, *expression.Alias,
		*expression.And, *expression.Or, *expression.Not, *expression.IsNull, *expression.IsTrue, *expression.Between,
		*expression.Case, *expression.Like, *expression.UnaryMinus, *expression.Interval, *expression.DistinctExpression,
		*function.If, *function.IfNull, *function.Coalesce, *function.Substring, *function.Extract, *function.Concat,
		*function.Upper, *function.Lower, sql.WindowAdaptableExpression:
		return scalar.Stable
	case *function.Now, *function.Database, function.User, function.ConnectionID, function.Version:
		return scalar.Stable
	case *expression.MatchAgainst, *expression.Star, *expression.BindVar, *expression.SetField:
		refuse("the expression %T", e)
	case sql.RowIterExpression:
		if e.ReturnsRowIter() {
			refuse("a function that returns rows")
		}
	case sql.FunctionExpression:
		if name := strings.ToLower(e.FunctionName()); name == "sleep" || name == "last_insert_id" ||
			strings.HasSuffix(name, "_lock") || strings.HasSuffix(name, "_locks") {
			refuse("a function with side effects")
		}
	}
	if varying, ok := e.(sql.NonDeterministicExpression); ok && varying.IsNonDeterministic() {
		return scalar.Volatile | scalar.Fallible
	}
	return scalar.Stable | scalar.Fallible
}
