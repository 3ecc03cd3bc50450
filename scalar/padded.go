package scalar

import (
	"slices"
	"strings"
)

// A char(n) value is held without its trailing blanks, so that it compares, hashes and sorts as a plain text,
// and converts to one unchanged. The blanks are put back for the few operations that see them.

// bpchar is char with no length.
var bpchar = Type{Kind: KindText, Padded: true}

// varchar has no length. It differs from text only in how it compares with a char(n).
var varchar = Type{Kind: KindText, Scale: 1}

func (t Type) isBpchar() bool { return t.Padded && t.Precision == 0 }

func (t Type) isVarchar() bool {
	return t.Kind == KindText && !t.Padded && (t.Precision > 0 || t.Scale != 0)
}

// Pad returns v as it is shown in a result of type t: a char(n) gets its trailing blanks.
func (t Type) Pad(v Value) Value {
	if t.Padded && !v.IsNull() {
		v.s += strings.Repeat(" ", max(int(t.Precision)-int(runeCount(v.s)), 0))
	}
	return v
}

// withBlanks returns a char(n) as a text of n characters, and anything else as it is. So is a char whose length is
// not known, of which only PostgreSQL has the blanks.
func withBlanks(e *Expr) *Expr {
	switch {
	case !e.typ.Padded:
		return e
	case e.typ.Precision > 0:
		return Call(Builtin("rpad", Text, Int), e, Literal(IntValue(int64(e.typ.Precision))))
	case e.op == OpConst:
		return Const(e.Value(), e.typ.Base())
	case e.op == OpCast && e.args[0].typ.Kind == KindText && e.args[0].typ.detail == e.typ.detail:
		return withBlanks(e.args[0])
	case e.op == OpCase, e.op == OpCoalesce:
		// Each arm has its own length.
		arms := Map(e.args, withBlanks)
		if !slices.ContainsFunc(arms, func(arm *Expr) bool { return arm.typ.Padded }) {
			return New(e.op, e.typ.Base(), arms...)
		}
	}
	return e
}

// showBlanks pads the arguments of a call that PostgreSQL passes without converting them to text.
func showBlanks(name string, args []*Expr) []*Expr {
	switch name {
	case "concat", "array_agg":
		return Map(args, withBlanks)
	case "concat_ws":
		return append(args[:1:1], Map(args[1:], withBlanks)...)
	case "octet_length", "~~", "!~~", "~~*", "!~~*", "~", "!~", "~*", "!~*":
		if args[0].typ.Padded {
			return append([]*Expr{withBlanks(args[0])}, args[1:]...)
		}
	}
	return args
}

// ignoresBlanks reports whether a LIKE pattern is a constant that matches a text just when it matches it padded.
func ignoresBlanks(pattern *Expr) bool {
	if pattern.op != OpConst {
		return false
	}
	text := pattern.Value().s
	stem := strings.TrimRight(text, "%")
	return stem != text && strings.TrimRight(stem, ` _\`) == stem
}

// asPlainText looks through a cast from varchar to text, which changes no value but would hide a column's keys.
func asPlainText(e *Expr) *Expr {
	if e.op == OpCast && !e.explicit && e.args[0].typ.isVarchar() && e.args[0].typ.Base() == e.typ {
		return e.args[0]
	}
	return e
}
