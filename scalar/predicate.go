package scalar

import "slices"

// Compare returns a comparison of two expressions of one type.
func Compare(op Op, left, right *Expr) *Expr { return New(op, Bool, left, right) }

// Eq returns left = right.
func Eq(left, right *Expr) *Expr { return Compare(OpEq, left, right) }

// Not returns NOT e.
func Not(e *Expr) *Expr { return New(OpNot, Bool, e) }

// IsNull returns e IS NULL.
func IsNull(e *Expr) *Expr { return New(OpIsNull, Bool, e) }

// And returns the conjunction of conds: TRUE for none.
func And(conds ...*Expr) *Expr { return connect(OpAnd, True, conds) }

// Or returns the disjunction of conds: FALSE for none.
func Or(conds ...*Expr) *Expr { return connect(OpOr, False, conds) }

func connect(op Op, neutral *Expr, conds []*Expr) *Expr {
	switch len(conds) {
	case 0:
		return neutral
	case 1:
		return conds[0]
	}
	return New(op, Bool, conds...)
}

// AppendConjuncts appends the parts of e that are joined by AND.
func AppendConjuncts(conds []*Expr, e *Expr) []*Expr {
	if e.op != OpAnd {
		return append(conds, e)
	}
	for _, arg := range e.args {
		conds = AppendConjuncts(conds, arg)
	}
	return conds
}

// IsComparison reports whether op is one of = <> < <= > >=.
func (op Op) IsComparison() bool { return op >= OpEq && op <= OpGe }

// ComparisonNamed returns the comparison that has a symbol.
func ComparisonNamed(symbol string) (Op, bool) {
	at := slices.Index(opSymbols[OpEq:OpGe+1], symbol)
	return OpEq + Op(at), at >= 0
}

// IsRange reports whether op is one of < <= > >=.
func (op Op) IsRange() bool { return op >= OpLt && op <= OpGe }

// Mirror returns the comparison that holds with its operands swapped.
func (op Op) Mirror() Op {
	switch op {
	case OpLt:
		return OpGt
	case OpLe:
		return OpGe
	case OpGt:
		return OpLt
	case OpGe:
		return OpLe
	}
	return op
}

// EquatedCols returns a and b if e is a = b on two columns.
func (e *Expr) EquatedCols() (a, b ColID, ok bool) {
	if e.op != OpEq {
		return 0, 0, false
	}
	a, b = e.args[0].Col(), e.args[1].Col()
	return a, b, a != 0 && b != 0
}

// NullRejected returns columns that are not NULL in any row for which e is TRUE.
func (e *Expr) NullRejected() ColSet { return e.notNullWhen(true) }

// notNullWhen returns columns that are not NULL wherever the boolean e has the given value.
func (e *Expr) notNullWhen(truth bool) ColSet {
	switch e.op {
	case OpAnd, OpOr:
		everyArg := (e.op == OpAnd) == truth
		cols := e.args[0].notNullWhen(truth)
		for _, arg := range e.args[1:] {
			if everyArg {
				cols = cols.Union(arg.notNullWhen(truth))
			} else if !cols.Empty() {
				cols = cols.Intersect(arg.notNullWhen(truth))
			}
		}
		return cols
	case OpNot:
		return e.args[0].notNullWhen(!truth)
	case OpIsNull:
		if !truth {
			return e.args[0].StrictIn()
		}
	case OpCall:
		if truth && e.extra.fn.NeedsArguments {
			return e.args[0].StrictIn().Union(e.args[1].StrictIn())
		}
	case OpIsTrue, OpIsFalse:
		if truth {
			return e.args[0].notNullWhen(e.op == OpIsTrue)
		}
	}
	return e.StrictIn()
}

// StrictIn returns columns any one of which, when NULL, makes e NULL.
func (e *Expr) StrictIn() ColSet {
	switch {
	case e.op == OpColumn:
		return e.cols
	case e.op == OpIn:
		return e.args[0].StrictIn()
	case e.op.IsComparison(), e.op == OpNot, e.op == OpLike, e.op == OpCast, e.op == OpCall && e.extra.fn.Strict:
		var cols ColSet
		for _, arg := range e.args {
			cols = cols.Union(arg.StrictIn())
		}
		return cols
	}
	return ColSet{}
}

// NeverNull reports whether e has a value in every row where the given columns have one.
func (e *Expr) NeverNull(notNull ColSet) bool {
	switch e.op {
	case OpColumn:
		return notNull.Has(ColID(e.id))
	case OpConst:
		return !e.Value().IsNull()
	case OpIsNull, OpIsTrue, OpIsFalse, OpNotDistinct, OpExists:
		return true
	case OpParam, OpAny, OpSubquery:
		return false
	case OpCast:
		if e.typ.Kind == KindTime && e.args[0].typ.Kind.category() == KindTimestampTZ {
			return false // infinity has no time of day
		}
		if from := e.args[0].typ; from.Kind == KindOpaque && e.typ.Kind != KindText && !from.IsNested() {
			return false // the null of jsonb is no number
		}
	case OpCall:
		if f := e.extra.fn; f.Kind != ScalarFunc || !f.NeverNull {
			return false
		}
	}
	for i, arg := range e.args {
		isCondition := e.op == OpCase && i%2 == 0 && i < len(e.args)-1
		if never := arg.NeverNull(notNull); e.op == OpCoalesce && never {
			return true
		} else if e.op != OpCoalesce && !never && !isCondition {
			return false
		}
	}
	return e.op != OpCoalesce
}

// IsRisky reports whether e can fail on ordinary values, as a division or a cast can, and not just by overflow.
func (e *Expr) IsRisky() bool {
	switch {
	case !TraitsOf(e).Has(Fallible):
		return false
	case e.Op() == OpCall && e.Func().traitsOn(e.args).Has(Fallible):
		if infix := e.Func().Infix; infix != "+" && infix != "-" && infix != "*" {
			return true
		}
	case e.Op() == OpCast && castCanFail(e.args[0].typ, e.typ), !TraitsOf(e.Args()...).Has(Fallible):
		return true
	}
	return slices.ContainsFunc(e.Args(), (*Expr).IsRisky)
}
