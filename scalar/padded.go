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

// IsBpchar reports whether t is a char of no one length. Pad cannot put its blanks back, so only PostgreSQL shows it.
func (t Type) IsBpchar() bool { return t.Padded && t.Precision == 0 }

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

// Unpad undoes Pad.
func (t Type) Unpad(v Value) Value {
	if t.Padded {
		v.s = strings.TrimRight(v.s, " ")
	}
	return v
}

// WithBlanks returns a char(n) as a text of n characters, and anything else as it is. It returns nil for a char whose
// length the expression does not show, such as a column of a UNION of several lengths.
func WithBlanks(e *Expr) *Expr {
	switch {
	case !e.typ.Padded:
		return e
	case e.typ.Precision > 0:
		return Call(Builtin("rpad", Text, Int), e, Literal(IntValue(int64(e.typ.Precision))))
	case e.op == OpConst:
		return Const(e.Value(), e.typ.Base())
	case e.op == OpCast && e.args[0].typ.Kind == KindText && e.args[0].typ.detail == e.typ.detail:
		return WithBlanks(e.args[0])
	case e.op == OpCase, e.op == OpCoalesce:
		if arms := Map(e.args, WithBlanks); !slices.Contains(arms, nil) {
			return New(e.op, e.typ.Base(), arms...)
		}
	}
	return nil
}

// blanksOfChar gives a char of any length with its blanks. Only PostgreSQL has kept those, so other engines refuse it.
var blanksOfChar = func() *Func {
	f := &Func{Name: "blanks_of_char", Params: []Type{bpchar}, Result: Text, Strict: true, NeverNull: true}
	f.prepare()
	return f
}()

func withBlanks(e *Expr) *Expr {
	if shown := WithBlanks(e); shown != nil {
		return shown
	}
	return Call(blanksOfChar, e)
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
