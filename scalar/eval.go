package scalar

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Env gives an expression the values of its columns and parameters.
type Env interface {
	Column(id ColID) Value
	// Param returns $n, counted from 1.
	Param(n int) (Value, error)
}

// SubqueryEnv is an Env that can run relations.
type SubqueryEnv interface {
	Env
	// Subquery evaluates an OpExists, OpAny or OpSubquery.
	Subquery(e *Expr) (Value, error)
}

// ClockEnv is an Env that fixes now() for one execution. In any other, each call reads the system's clock.
type ClockEnv interface {
	Env
	Now() time.Time
}

var errNoEnv = errors.New("the expression is not a constant")

// Eval computes e. With a nil env it computes constant expressions only.
// AND, OR, IN, CASE and COALESCE go from left to right and stop once the result is known.
func Eval(e *Expr, env Env) (Value, error) {
	switch e.op {
	case OpConst:
		return e.extra.value, nil
	case OpColumn:
		if env == nil {
			return Null, errNoEnv
		}
		return env.Column(ColID(e.id)), nil
	case OpParam:
		if env == nil {
			return Null, errNoEnv
		}
		return evalParam(e, env)
	case OpAnd, OpOr:
		return evalConnective(e, env)
	case OpEq, OpNe, OpLt, OpLe, OpGt, OpGe, OpNotDistinct, OpLike:
		return evalBinary(e, env)
	case OpIn:
		return evalIn(e, env)
	case OpCase:
		return evalCase(e.args, env)
	case OpCoalesce:
		return evalCoalesce(e.args, env)
	case OpCall:
		return evalCall(e, env)
	case OpExists, OpAny, OpSubquery:
		if runner, ok := env.(SubqueryEnv); ok {
			return runner.Subquery(e)
		}
		return Null, errors.New("a subquery cannot be evaluated here")
	}
	return evalUnary(e, env)
}

// evalParam reads a date or time that is given as text, which leaves its meaning to the session.
func evalParam(e *Expr, env Env) (Value, error) {
	v, err := env.Param(int(e.id))
	if err != nil || v.Kind() != KindText || !e.typ.Holds(isOnCalendar) {
		return v, err
	}
	return sessionOf(env).cast(v, e.typ)
}

func evalUnary(e *Expr, env Env) (Value, error) {
	v, err := Eval(e.args[0], env)
	switch {
	case err != nil:
		return Null, err
	case e.op == OpIsNull:
		return BoolValue(v.IsNull()), nil
	case e.op == OpIsTrue, e.op == OpIsFalse:
		return BoolValue(v == BoolValue(e.op == OpIsTrue)), nil
	case v.IsNull():
		return Null, nil
	case e.op == OpNot:
		return BoolValue(!v.Bool()), nil
	}
	if err := errors.Join(checkOpaque(e.typ, env), checkOpaque(e.args[0].typ, env)); err != nil {
		return Null, err
	}
	if from := e.args[0].typ; changesOpaquely(v, from, e.typ) {
		return Null, fmt.Errorf("a cast from %s to %s is left to the engine", from, e.typ)
	}
	return sessionOf(env).castBetween(v, e.args[0].typ, e.typ)
}

// changesOpaquely reports whether a cast may give a value whose text is not that of its argument.
func changesOpaquely(v Value, from, to Type) bool {
	if to.Kind != KindOpaque || strings.EqualFold(from.String(), to.String()) {
		return false
	}
	if from.IsArray() && to.IsArray() {
		return changesOpaquely(v, from.Element(), to.Element())
	}
	if from.IsRow() && to.IsRow() {
		return false
	}
	const longestName = 63
	switch name := to.String(); name {
	case `"char"`, `"bit"`:
		return true
	case "name":
		return len(v.s) > longestName
	default:
		return from.Kind == KindOpaque || strings.HasSuffix(name, ")")
	}
}

// checkOpaque keeps constants of an opaque type from being folded: only their engine knows which
// spellings are one value.
func checkOpaque(t Type, env Env) error {
	if t.Kind == KindOpaque && env == nil {
		return fmt.Errorf("values of type %s are left to the engine", t)
	}
	return nil
}

func evalConnective(e *Expr, env Env) (Value, error) {
	decisive, result := BoolValue(e.op == OpOr), BoolValue(e.op != OpOr)
	for _, arg := range e.args {
		switch v, err := Eval(arg, env); {
		case err != nil || v == decisive:
			return v, err
		case v.IsNull():
			result = Null
		}
	}
	return result, nil
}

func evalBinary(e *Expr, env Env) (Value, error) {
	a, err := Eval(e.args[0], env)
	if err != nil {
		return Null, err
	}
	b, err := Eval(e.args[1], env)
	switch {
	case err != nil:
		return Null, err
	case a.IsNull() || b.IsNull():
		if e.op == OpNotDistinct {
			return BoolValue(a == b), nil
		}
		return Null, nil
	}
	t := e.args[0].typ
	if err := checkComparison(e.op, t, env); err != nil {
		return Null, err
	}
	if e.op == OpLike {
		return like(a.s, b.s)
	}
	return BoolValue(e.op.Holds(t.Compare(a, b))), nil
}

// Holds reports whether the comparison op is true of two values that Value.Compare puts in the given order.
func (op Op) Holds(order int) bool {
	switch op {
	case OpNe:
		return order != 0
	case OpLt:
		return order < 0
	case OpLe:
		return order <= 0
	case OpGt:
		return order > 0
	case OpGe:
		return order >= 0
	}
	return order == 0
}

// shortList is the most arguments of an IN that are searched one by one.
const shortList = 9

// memberSet is a long IN list, sorted when it is first evaluated.
type memberSet struct {
	once   sync.Once
	sorted []Value
	others []*Expr // NULLs, and what is not a constant
}

func (m *memberSet) fill(list []*Expr, t Type) {
	for _, item := range list {
		if item.op == OpConst && !item.Value().IsNull() {
			m.sorted = append(m.sorted, item.Value())
		} else {
			m.others = append(m.others, item)
		}
	}
	slices.SortFunc(m.sorted, t.Compare)
}

func evalIn(e *Expr, env Env) (Value, error) {
	sought, err := Eval(e.args[0], env)
	if err != nil || sought.IsNull() {
		return Null, err
	}
	t := e.args[0].typ
	if err := checkComparison(OpEq, t, env); err != nil {
		return Null, err
	}
	list := e.args[1:]
	if e.extra != nil {
		m := e.extra.members
		m.once.Do(func() { m.fill(list, t) })
		if _, found := slices.BinarySearchFunc(m.sorted, sought, t.Compare); found {
			return BoolValue(true), nil
		}
		list = m.others
	}
	result := BoolValue(false)
	for _, item := range list {
		switch v, err := Eval(item, env); {
		case err != nil:
			return Null, err
		case v.IsNull():
			result = Null
		case t.Compare(v, sought) == 0:
			return BoolValue(true), nil
		}
	}
	return result, nil
}

func evalCase(args []*Expr, env Env) (Value, error) {
	for ; len(args) > 1; args = args[2:] {
		if cond, err := Eval(args[0], env); err != nil {
			return Null, err
		} else if cond.Bool() {
			return Eval(args[1], env)
		}
	}
	return Eval(args[0], env)
}

func evalCoalesce(args []*Expr, env Env) (Value, error) {
	for _, arg := range args {
		if v, err := Eval(arg, env); err != nil || !v.IsNull() {
			return v, err
		}
	}
	return Null, nil
}

// argumentLists spares each call an allocation: a slice passed to a function value cannot stay on the stack.
var argumentLists = sync.Pool{New: func() any { return new([4]Value) }}

func evalCall(e *Expr, env Env) (Value, error) {
	f, eval := e.extra.fn, e.extra.eval
	if eval == nil {
		eval = f.Eval
	}
	if eval == nil && isEstimate(env) {
		eval = f.Estimate
	}
	if eval == nil || f.Traits.Has(Unbound) {
		return Null, fmt.Errorf("function %s cannot be evaluated here", f.Name)
	}
	room := argumentLists.Get().(*[4]Value)
	defer argumentLists.Put(room)
	args, anyNull := room[:0], false
	for _, arg := range e.args {
		v, err := Eval(arg, env)
		if err == nil {
			err = checkOpaque(arg.typ, env)
		}
		if err != nil {
			return Null, err
		}
		args, anyNull = append(args, v), anyNull || v.IsNull()
	}
	if anyNull && f.Strict {
		return Null, nil
	}
	if f.inSession != nil {
		return f.inSession(sessionOf(env), args)
	}
	if f.depends != onNothing && e.args[0].typ.Collation() != nil {
		return evalCollated(f, e.args[0].typ, eval, args, env)
	}
	return eval(args)
}
