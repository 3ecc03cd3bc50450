package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// over sets the inputs whose rows the next expressions are evaluated on. Either may be nil.
func (z *normalizer) over(left, right *logical.Node) { z.scope = [2]*logical.Node{left, right} }

// NeverNull implements rules.Walker.
func (z *normalizer) NeverNull(e *scalar.Expr) bool {
	var notNull scalar.ColSet
	for _, input := range z.scope {
		if input != nil && !e.Cols().Empty() {
			notNull = notNull.Union(input.Props().NotNull)
		}
	}
	return e.NeverNull(notNull)
}

// current returns the column that now holds the values of col.
func (z *normalizer) current(col scalar.ColID) scalar.ColID {
	for int(col) < len(z.cols) && z.cols[col].renamed != 0 {
		col = z.cols[col].renamed
	}
	return col
}

// expr returns a simpler expression with the value of e, over current columns and simplified subqueries.
func (z *normalizer) expr(e *scalar.Expr) *scalar.Expr {
	switch e.Op() {
	case scalar.OpConst, scalar.OpParam:
		return e
	case scalar.OpColumn:
		if col := z.current(e.Col()); col != e.Col() {
			return z.Columns.Ref(col)
		}
		return e
	case scalar.OpExists, scalar.OpAny, scalar.OpSubquery:
		return z.Fold(z.simplifySubquery(e))
	}
	z.poll()
	return z.Fold(e.MapArgs(z.expr))
}

// Fold implements rules.Walker.
func (z *normalizer) Fold(e *scalar.Expr) *scalar.Expr { return z.ApplyExprRewrite(&z.Rewriter, e) }

var foldConstants = rules.RewriteExpr("FoldConstants", func(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	if e.Traits().Has(scalar.SideEffects | scalar.Unbound) {
		return nil
	}
	if slices.ContainsFunc(e.Args(), isNull) && isStrict(e) {
		return null(e.Type())
	}
	if e.Traits()&^scalar.Fallible != 0 || !allConst(e.Args()) || w.UnorderedText && (ordersText(e) || readsCase(e)) {
		return nil
	}
	v, err := scalar.Eval(e, nil)
	if err != nil {
		return nil
	}
	return scalar.Const(v, e.Type())
}).Doc("Computes constant expressions, except those that fail.")

func allConst(list []*scalar.Expr) bool {
	return !slices.ContainsFunc(list, func(e *scalar.Expr) bool { return !isConst(e) })
}

func ordersText(e *scalar.Expr) bool {
	orders := e.Op().IsRange() || e.Op() == scalar.OpCall && (e.Func().Name == "greatest" || e.Func().Name == "least")
	return orders && e.Arg(0).Type().Kind == scalar.KindText
}

// readsCase reports whether e may change or ignore case in the engine's default locale. Even ASCII is not safe there:
// in Turkish, I is not the capital of i.
func readsCase(e *scalar.Expr) bool {
	names := []string{"lower", "upper", "initcap", "~~*", "!~~*", "~*", "!~*", "regexp_like", "regexp_replace"}
	return e.Op() == scalar.OpCall && slices.Contains(names, e.Func().Name) && e.Arg(0).Type().Collation() == nil
}

var simplifyExpression = rules.RewriteExpr("SimplifyExpression", simpler).
	Doc("Pushes NOT in, flattens AND and OR, and drops duplicates, dead branches and needless NULL tests.")

func simpler(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	if e.Op().IsComparison() {
		return simplerComparison(e)
	}
	switch e.Op() {
	case scalar.OpAnd, scalar.OpOr:
		if args := distinct(flatten(e.Op(), e.Args())); !slices.Equal(args, e.Args()) {
			return connect(e.Op(), args)
		}
	case scalar.OpNot:
		return negation(w, e.Arg(0))
	case scalar.OpNotDistinct:
		return simplerNotDistinct(w, e)
	case scalar.OpIsNull, scalar.OpIsTrue, scalar.OpIsFalse:
		return simplerTest(w, e)
	case scalar.OpIn:
		return simplerIn(e)
	case scalar.OpCase:
		return simplerCase(e)
	case scalar.OpCoalesce:
		return simplerCoalesce(w, e)
	case scalar.OpCast:
		if e.Type() == e.Arg(0).Type() {
			return e.Arg(0)
		}
	}
	return e
}

// negation returns NOT e without a NOT on top, or nil if there is no such form.
func negation(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	not := func(arg *scalar.Expr) *scalar.Expr { return w.Fold(scalar.Not(arg)) }
	switch op := e.Op(); {
	case op == scalar.OpNot:
		return e.Arg(0)
	case op.IsComparison():
		return scalar.Compare(opposite(op), e.Arg(0), e.Arg(1))
	case op == scalar.OpAnd:
		return scalar.Or(scalar.Map(e.Args(), not)...)
	case op == scalar.OpOr:
		return scalar.And(scalar.Map(e.Args(), not)...)
	}
	return nil
}

func opposite(op scalar.Op) scalar.Op {
	return [...]scalar.Op{
		scalar.OpEq: scalar.OpNe, scalar.OpNe: scalar.OpEq,
		scalar.OpLt: scalar.OpGe, scalar.OpGe: scalar.OpLt,
		scalar.OpGt: scalar.OpLe, scalar.OpLe: scalar.OpGt,
	}[op]
}

func simplerComparison(e *scalar.Expr) *scalar.Expr {
	left, right := e.Arg(0), e.Arg(1)
	switch {
	case left.Cols().Empty() && !isVolatile(left) && !right.Cols().Empty():
		return scalar.Compare(e.Op().Mirror(), right, left)
	case e.Op().IsRange() || left.Type().Kind != scalar.KindBool || !isConst(right) || isNull(right):
		return e
	case isTrue(right) == (e.Op() == scalar.OpEq):
		return left
	}
	return scalar.Not(left)
}

func simplerNotDistinct(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	switch left, right := e.Arg(0), e.Arg(1); {
	case isNull(right):
		return scalar.IsNull(left)
	case isNull(left):
		return scalar.IsNull(right)
	case w.NeverNull(left) && w.NeverNull(right):
		return scalar.Eq(left, right)
	}
	return e
}

func simplerTest(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	switch arg := e.Arg(0); {
	case arg.Traits().Has(scalar.SideEffects|scalar.Unbound) || !w.NeverNull(arg):
		return e
	case e.Op() == scalar.OpIsTrue:
		return arg
	case e.Op() == scalar.OpIsFalse:
		return scalar.Not(arg)
	case arg.IsRisky():
		return e
	}
	return scalar.False
}

func simplerIn(e *scalar.Expr) *scalar.Expr {
	// Duplicates in a longer list cost less than looking for them.
	const longest = 1000
	list := e.Args()[1:]
	if len(list) <= longest {
		list = distinct(list)
	}
	switch len(list) {
	case 1:
		return scalar.Eq(e.Arg(0), list[0])
	case len(e.Args()) - 1:
		return e
	}
	return e.WithArgs(slices.Concat(e.Args()[:1], list)...)
}

func simplerCase(e *scalar.Expr) *scalar.Expr {
	args := e.Args()
	kept, otherwise := make([]*scalar.Expr, 0, 8), args[len(args)-1]
	for ; len(args) > 1; args = args[2:] {
		if isTrue(args[0]) {
			otherwise = args[1]
			break
		}
		if !isConst(args[0]) {
			kept = append(kept, args[0], args[1])
		}
	}
	return withFewerArgs(e, append(kept, otherwise))
}

func simplerCoalesce(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	kept, last := make([]*scalar.Expr, 0, 8), len(e.Args())-1
	for i, arg := range e.Args() {
		if isNull(arg) && (i < last || len(kept) > 0) {
			continue
		}
		kept = append(kept, arg)
		if i < last && w.NeverNull(arg) {
			break
		}
	}
	return withFewerArgs(e, kept)
}

// withFewerArgs returns a CASE or COALESCE over the arguments that are left of it.
func withFewerArgs(e *scalar.Expr, args []*scalar.Expr) *scalar.Expr {
	switch {
	case len(args) == 1 && args[0].Type().Base() == e.Type().Base():
		return args[0]
	case len(args) == 1 || len(args) == len(e.Args()):
		return e
	}
	return e.WithArgs(args...)
}
