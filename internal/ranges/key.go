package ranges

import "github.com/weir/weir/scalar"

// Key is an expression of a row, whose values conditions may confine. Each set that it returns may have too many.
type Key struct {
	Expr *scalar.Expr
	// Row has the columns that differ from row to row.
	Row scalar.ColSet
	// Env, unless nil, has the parameters and the other columns. Without it only constants have a value.
	Env scalar.Env
	// UnorderedText says that the engine does not sort text by its bytes.
	UnorderedText bool
}

// Passing returns the values for which all the conditions may be TRUE.
func (k Key) Passing(conds []*scalar.Expr) Set { return k.all(conds, outcome{truth: true}) }

// Checked returns the values that a CHECK admits, which are those that may leave it TRUE or NULL.
func (k Key) Checked(cond *scalar.Expr) Set { return k.where(cond, outcome{truth: true, orNull: true}) }

// outcome is what a condition is asked to be.
type outcome struct{ truth, orNull bool }

func (k Key) where(cond *scalar.Expr, want outcome) Set {
	if v, known := k.valueOf(cond); known {
		if v.IsNull() && want.orNull || !v.IsNull() && v.Bool() == want.truth {
			return everything
		}
		return Set{}
	}
	switch op := cond.Op(); {
	case op == scalar.OpNot:
		return k.where(cond.Arg(0), outcome{!want.truth, want.orNull})
	case op == scalar.OpAnd && want.truth, op == scalar.OpOr && !want.truth:
		return k.all(cond.Args(), want)
	case op == scalar.OpAnd, op == scalar.OpOr:
		return k.any(cond.Args(), want)
	case op == scalar.OpIsNull && k.is(cond.Arg(0)) && want.truth:
		return Set{Null: true}
	case op == scalar.OpIsNull && k.is(cond.Arg(0)):
		return Set{Spans: anyValue}
	case k.is(cond):
		return Set{[]Span{point(scalar.BoolValue(want.truth))}, want.orNull}
	case op.IsComparison() && !cond.Arg(0).Cols().Intersects(k.Row):
		return k.compared(op.Mirror(), cond.Arg(1), cond.Args()[:1], want)
	case op.IsComparison():
		return k.compared(op, cond.Arg(0), cond.Args()[1:], want)
	case op == scalar.OpIn:
		return k.compared(scalar.OpEq, cond.Arg(0), cond.Args()[1:], want)
	}
	return everything
}

func (k Key) all(conds []*scalar.Expr, want outcome) Set {
	set := everything
	for _, cond := range conds {
		set = set.Intersect(k.where(cond, want), k.Expr.Type())
	}
	return set
}

func (k Key) any(conds []*scalar.Expr, want outcome) (set Set) {
	for _, cond := range conds {
		one := k.where(cond, want)
		set.Spans, set.Null = append(set.Spans, one.Spans...), set.Null || one.Null
	}
	set.Spans = merged(set.Spans, k.Expr.Type())
	return set
}

// compared is where for the OR of "operand op value" over some values.
func (k Key) compared(op scalar.Op, operand *scalar.Expr, values []*scalar.Expr, want outcome) Set {
	if !k.is(operand) {
		return k.through(op, operand, values, want)
	}
	t := k.Expr.Type()
	if !k.Compares(op) {
		return Set{anyValue, want.orNull}
	}
	var spans []Span
	hasNull := false
	for _, value := range values {
		v, known := k.valueOf(value)
		switch {
		case !known || value.Type().Kind != t.Kind && (!t.IsInteger() || !value.Type().IsInteger()):
			return Set{anyValue, want.orNull}
		case v.IsNull():
			hasNull = true
		default:
			spans = appendSpans(spans, op, v)
		}
	}
	// Beside a NULL, the outcome is NULL wherever it is not TRUE.
	switch spans = merged(spans, t); {
	case hasNull && want.truth && want.orNull:
		return everything
	case hasNull && !want.truth && !want.orNull:
		return Set{}
	case !want.truth:
		spans = gaps(spans)
	}
	return Set{spans, want.orNull}
}

// through is compared for an operand that may be a function of the key.
func (k Key) through(op scalar.Op, operand *scalar.Expr, values []*scalar.Expr, want outcome) Set {
	if col := Column(operand); col == nil || !k.is(col) || want != (outcome{truth: true}) {
		return everything
	}
	var conds []*scalar.Expr
	for _, value := range values {
		if _, known := k.valueOf(value); !known {
			return everything
		}
		r, ok := Of(op, operand, value)
		if !ok {
			return everything
		}
		conds = append(conds, scalar.And(r.Conds()...))
	}
	return k.any(conds, want)
}

func appendSpans(spans []Span, op scalar.Op, v scalar.Value) []Span {
	at := point(v)
	switch op {
	case scalar.OpEq:
		return append(spans, at)
	case scalar.OpNe:
		return append(spans, Span{first, at.From}, Span{at.To, last})
	case scalar.OpLt:
		return append(spans, Span{first, at.From})
	case scalar.OpLe:
		return append(spans, Span{first, at.To})
	case scalar.OpGt:
		return append(spans, Span{at.To, last})
	}
	return append(spans, Span{at.From, last})
}

// Compares reports whether a comparison of the key means here what it does in the engine.
func (k Key) Compares(op scalar.Op) bool {
	t := k.Expr.Type()
	if op == scalar.OpEq || op == scalar.OpNe {
		return t.Kind != scalar.KindOpaque && t.KnowsEquality()
	}
	return t.Kind != scalar.KindOpaque && t.KnowsOrder() && (t.Kind != scalar.KindText || !k.UnorderedText)
}

func (k Key) is(e *scalar.Expr) bool {
	e, key := Bare(e), Bare(k.Expr)
	return key.Col() != 0 && e.Col() == key.Col() || e.Equal(key)
}

// valueOf computes an expression that is the same for all rows. One that fails has no value: it may have a guard.
func (k Key) valueOf(e *scalar.Expr) (v scalar.Value, known bool) {
	harmless := scalar.Fallible
	if k.Env != nil {
		harmless |= scalar.Stable
	}
	if e.Cols().Intersects(k.Row) || e.Traits()&^harmless != 0 || k.Env == nil && !e.Cols().Empty() {
		return scalar.Null, false
	}
	v, err := scalar.Eval(e, k.Env)
	return v, err == nil
}

// Bare drops the casts of a text that change nothing, as that of a varchar to text does.
func Bare(e *scalar.Expr) *scalar.Expr {
	for e.Op() == scalar.OpCast && e.Type().Kind == scalar.KindText && e.Type().Precision == 0 {
		from := e.Arg(0).Type()
		if from.Unsized() != e.Type().Unsized() || from.Padded {
			break
		}
		e = e.Arg(0)
	}
	return e
}
