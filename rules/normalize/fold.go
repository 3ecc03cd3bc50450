package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// over sets the inputs whose rows the next expressions are evaluated on. Either may be nil.
func (z *normalizer) over(left, right *logical.Node) { z.scope = [2]*logical.Node{left, right} }

func (z *normalizer) neverNull(e *scalar.Expr) bool {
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
		return z.simplifySubquery(e)
	}
	z.poll()
	return z.fold(e.MapArgs(z.expr))
}

// fold simplifies the top of an expression whose arguments are simplified.
func (z *normalizer) fold(e *scalar.Expr) *scalar.Expr {
	if v, ok := z.constant(e); ok && z.Fire(foldConstants) {
		return scalar.Const(v, e.Type())
	}
	if op := e.Op(); op == scalar.OpAnd || op == scalar.OpOr {
		return z.foldConnective(e)
	}
	if simpler := z.simpler(e); simpler != e && z.Fire(simplifyExpression) {
		return simpler
	}
	return e
}

func (z *normalizer) constant(e *scalar.Expr) (scalar.Value, bool) {
	if e.Traits().Has(scalar.SideEffects | scalar.Unbound) {
		return scalar.Null, false
	}
	if slices.ContainsFunc(e.Args(), isNull) && isStrict(e) {
		return scalar.Null, true
	}
	if e.Traits()&^scalar.Fallible != 0 || !allConst(e.Args()) || z.UnorderedText && ordersText(e) {
		return scalar.Null, false
	}
	v, err := scalar.Eval(e, nil)
	return v, err == nil
}

func allConst(list []*scalar.Expr) bool {
	return !slices.ContainsFunc(list, func(e *scalar.Expr) bool { return !isConst(e) })
}

func isRange(op scalar.Op) bool { return op >= scalar.OpLt && op <= scalar.OpGe }

func ordersText(e *scalar.Expr) bool {
	orders := isRange(e.Op()) || e.Op() == scalar.OpCall && (e.Func().Name == "greatest" || e.Func().Name == "least")
	return orders && e.Arg(0).Type().Kind == scalar.KindText
}

func (z *normalizer) simpler(e *scalar.Expr) *scalar.Expr {
	if e.Op().IsComparison() {
		return z.simplerComparison(e)
	}
	switch e.Op() {
	case scalar.OpNot:
		if negated := z.negation(e.Arg(0)); negated != nil {
			return negated
		}
	case scalar.OpNotDistinct:
		return z.simplerNotDistinct(e)
	case scalar.OpIsNull, scalar.OpIsTrue, scalar.OpIsFalse:
		return z.simplerTest(e)
	case scalar.OpIn:
		return z.simplerIn(e)
	case scalar.OpCase:
		return simplerCase(e)
	case scalar.OpCoalesce:
		return z.simplerCoalesce(e)
	case scalar.OpCast:
		if e.Type() == e.Arg(0).Type() {
			return e.Arg(0)
		}
	}
	return e
}

// negation returns NOT e without a NOT on top, or nil if there is no such form.
func (z *normalizer) negation(e *scalar.Expr) *scalar.Expr {
	switch op := e.Op(); {
	case op == scalar.OpNot:
		return e.Arg(0)
	case op.IsComparison():
		return scalar.Compare(opposite(op), e.Arg(0), e.Arg(1))
	case op == scalar.OpAnd:
		return z.fold(scalar.Or(scalar.Map(e.Args(), z.not)...))
	case op == scalar.OpOr:
		return z.fold(scalar.And(scalar.Map(e.Args(), z.not)...))
	}
	return nil
}

func (z *normalizer) not(e *scalar.Expr) *scalar.Expr { return z.fold(scalar.Not(e)) }

func opposite(op scalar.Op) scalar.Op {
	return [...]scalar.Op{
		scalar.OpEq: scalar.OpNe, scalar.OpNe: scalar.OpEq,
		scalar.OpLt: scalar.OpGe, scalar.OpGe: scalar.OpLt,
		scalar.OpGt: scalar.OpLe, scalar.OpLe: scalar.OpGt,
	}[op]
}

func (z *normalizer) simplerComparison(e *scalar.Expr) *scalar.Expr {
	left, right := e.Arg(0), e.Arg(1)
	switch {
	case left.Cols().Empty() && !isVolatile(left) && !right.Cols().Empty():
		return z.simplerComparison(scalar.Compare(e.Op().Mirror(), right, left))
	case isRange(e.Op()) || left.Type().Kind != scalar.KindBool || !isConst(right) || isNull(right):
		return e
	case isTrue(right) == (e.Op() == scalar.OpEq):
		return left
	}
	return z.not(left)
}

func (z *normalizer) simplerNotDistinct(e *scalar.Expr) *scalar.Expr {
	switch left, right := e.Arg(0), e.Arg(1); {
	case isNull(right):
		return z.fold(scalar.IsNull(left))
	case isNull(left):
		return z.fold(scalar.IsNull(right))
	case z.neverNull(left) && z.neverNull(right):
		return z.fold(scalar.Eq(left, right))
	}
	return e
}

func (z *normalizer) simplerTest(e *scalar.Expr) *scalar.Expr {
	switch arg := e.Arg(0); {
	case arg.Traits().Has(scalar.SideEffects|scalar.Unbound) || !z.neverNull(arg):
		return e
	case e.Op() == scalar.OpIsTrue:
		return arg
	case e.Op() == scalar.OpIsFalse:
		return z.not(arg)
	case arg.IsRisky():
		return e
	}
	return scalar.False
}

func (z *normalizer) simplerIn(e *scalar.Expr) *scalar.Expr {
	// Duplicates in a longer list cost less than looking for them.
	const longest = 1000
	list := e.Args()[1:]
	if len(list) <= longest {
		list = distinct(list)
	}
	switch len(list) {
	case 1:
		return z.fold(scalar.Eq(e.Arg(0), list[0]))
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

func (z *normalizer) simplerCoalesce(e *scalar.Expr) *scalar.Expr {
	kept, last := make([]*scalar.Expr, 0, 8), len(e.Args())-1
	for i, arg := range e.Args() {
		if isNull(arg) && (i < last || len(kept) > 0) {
			continue
		}
		if kept = append(kept, arg); i < last && z.neverNull(arg) {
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
