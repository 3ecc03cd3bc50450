package scalar

import (
	"fmt"
	"strings"
)

// castContext says how explicitly a conversion must be asked for.
type castContext uint8

const (
	implicitCast castContext = iota
	assignmentCast
	explicitCast
	noCast
)

func castContextOf(from, to Kind) castContext {
	switch {
	case from == KindOpaque && to == KindOpaque:
		return explicitCast
	case from == to, from == KindUnknown, from == KindTime && to == KindInterval:
		return implicitCast
	case from.category() == to.category():
		if from < to {
			return implicitCast
		}
		return assignmentCast
	case to == KindText, to == KindTime && (from == KindTimestamp || from == KindTimestampTZ || from == KindInterval):
		return assignmentCast
	case from == KindText, from == KindOpaque, to == KindOpaque,
		from == KindBool && to == KindInt, from == KindInt && to == KindBool:
		return explicitCast
	}
	return noCast
}

// castContextBetween is castContextOf for types. Arrays convert as their elements do, and a record to a row type as
// its fields do.
func castContextBetween(from, to Type) castContext {
	switch {
	case from.Kind != KindOpaque || to.Kind != KindOpaque:
	case from.sameBase(to), to == Record && from.IsRow():
		return implicitCast
	case from.IsArray() && to.IsArray():
		return castContextBetween(from.Element(), to.Element())
	case from.IsRecord() && to.IsRow():
		if from.IsRow() && len(from.Fields()) != len(to.Fields()) {
			return noCast
		}
		return implicitCast
	}
	return castContextOf(from.Kind, to.Kind)
}

func castError(from, to Type) error { return fmt.Errorf("cannot cast type %s to %s", from, to) }

// castCanFail reports whether some value of one type has no counterpart in the other.
func castCanFail(from, to Type) bool {
	switch {
	case from.Collated(nil) == to.Collated(nil), to.Kind == KindText:
		return false
	case from.IsArray() && to.IsArray():
		return castCanFail(from.Element(), to.Element())
	case from.Kind == KindUnknown, from.Kind == KindText, from.Kind == KindOpaque, to.Kind == KindOpaque:
		return true
	case !from.IsNumeric() || !to.IsNumeric():
		return from.Kind == KindInterval && to.Kind == KindTime // an infinite one
	case from.Kind >= KindReal:
		return to.Kind != KindDouble
	case to == Decimal:
		return false
	case from.IsInteger() && to.Kind != KindDecimal:
		return to.Kind < from.Kind
	case from == Decimal, to.IsInteger(): // any decimal may be NaN
		return true
	}
	digits := from.wholeDigits()
	switch to.Kind {
	case KindReal:
		return digits > 38 || from.Scale > 37
	case KindDouble:
		return digits > 308 || from.Scale > 307
	}
	if to.Scale < from.Scale {
		digits++ // rounding may carry
	}
	return digits > to.wholeDigits()
}

// wholeDigits returns how many digits an integer or a constrained decimal may have before the point.
func (t Type) wholeDigits() int {
	if t.IsInteger() {
		return [...]int{5, 10, 19}[t.Kind-KindSmallInt]
	}
	return int(t.Precision) - int(t.Scale)
}

// CanCoerce reports whether Coerce takes an expression of one type to the other.
func CanCoerce(from, to Type) bool {
	return to.Kind == kindAny || from.sameBase(to) || castContextBetween(from, to) == implicitCast
}

// sameBase reports whether two types differ at most in their size, padding and collation.
func (t Type) sameBase(o Type) bool {
	return t.Kind == o.Kind && (t.Kind != KindOpaque || t.details().name == o.details().name)
}

// Coerce converts e as SQL does unasked. Quoted literals, NULLs and parameters of unknown type take the type,
// and constants convert at once. The precision and scale of to are not applied, but its collation is.
func Coerce(e *Expr, to Type) (*Expr, error) {
	to = to.Unsized()
	switch {
	case e.typ.Unsized() == to, to.Kind == kindAny:
		return e, nil
	case to == Record && e.typ.IsRow():
		return e, nil
	case e.typ.keepsNanos() && to == Timestamp: // rounding might carry it into the next day
		return e, nil
	case !CanCoerce(e.typ, to):
		return nil, fmt.Errorf("expected type %s, not %s", to, e.typ)
	case e.typ.Kind == KindText && e.typ.Padded == to.Padded:
		to = e.typ.Collated(to.Collation())
	case to.Padded && e.op == OpConst && strings.HasSuffix(e.Value().s, " "):
		// As a constant it would lose blanks that a result may show.
		return New(OpCast, to, Const(e.Value(), to.Base())), nil
	}
	return Cast(e, to)
}

// passAs is Coerce for the argument of a function. One that takes a text takes a char(n) as it is, and a parameter
// without a collation takes any.
func passAs(e *Expr, param Type) (*Expr, error) {
	if e.typ.sameBase(param) && (e.typ.Padded || !param.Padded) &&
		(param.Collation() == nil || e.typ.detail == param.detail) {
		return e, nil
	}
	return Coerce(e, param)
}

// Assign converts e for a column of type to, as INSERT does. The length of a text that is not
// a constant is left for Store to check, since a cast would cut it short.
func Assign(e *Expr, to Type) (*Expr, error) {
	switch {
	case e.typ == to:
		return e, nil
	case castContextBetween(e.typ, to) > assignmentCast:
		return nil, fmt.Errorf("a column of type %s cannot take an expression of type %s", to, e.typ)
	case e.op == OpConst && !castIsStable(e, to) && !e.typ.IsNested():
		v, err := Store(e.Value(), to)
		if err != nil {
			return nil, err
		}
		return Const(v, to), nil
	case to.Kind == KindText, to.Element().Kind == KindText:
		to = to.Unsized()
	}
	return Cast(e, to)
}

// Cast returns CAST(e AS to). A constant converts at once; if it cannot, only a quoted literal is an error
// already, as the cast may sit in a branch that is never taken.
func Cast(e *Expr, to Type) (*Expr, error) {
	switch {
	case e.typ == to:
		return e, nil
	case castContextBetween(e.typ, to) == noCast:
		return nil, castError(e.typ, to)
	case e.op == OpParam && e.typ == Unknown:
		return Cast(Param(e.Param(), to.Base().Collated(nil)).At(e.Pos()), to)
	case e.op == OpConst && castIsStable(e, to):
		return deferredCast(e, to), nil
	case e.op == OpConst && (e.typ == Unknown || e.typ.Kind != KindOpaque && to.Kind != KindOpaque):
		v, err := Convert(e.Value(), to)
		if err == nil {
			c := Const(v, to)
			c.explicit = e.explicit && to.Kind == KindText
			return c, nil
		}
		if e.typ == Unknown {
			return nil, err
		}
	}
	return New(OpCast, to, e), nil
}

// CommonType returns the type to which UNION, CASE or VALUES bring the given ones: text if all are unknown.
// It keeps a precision and scale only if all have the same, and has the strongest of their collations.
func CommonType(types ...Type) (Type, error) {
	return commonType(len(types), func(i int) Type { return types[i] })
}

func commonType(n int, typeAt func(int) Type) (Type, error) {
	var common Type
	var collation *Collation
	alike := true
	for i := range n {
		t := typeAt(i)
		collation, t = stronger(collation, t.Collation()), t.Collated(nil)
		alike = alike && (i == 0 || t == common)
		switch {
		case common.Kind == KindText && t.Kind == KindText: // the first says whether they are padded
		case common.keepsNanos() && t.Kind == KindTimestamp:
		case common.IsNested() && CanCoerce(t, common) && CanCoerce(common, t):
		case CanCoerce(common, t):
			common = t
		case !CanCoerce(t, common):
			return Unknown, fmt.Errorf("types %s and %s cannot be matched", common, t)
		}
	}
	switch {
	case common == Unknown:
		return Text, nil
	case alike:
	case common.isVarchar():
		common = varchar
	default:
		common = common.Unsized()
	}
	return common.Collated(collation), nil
}
