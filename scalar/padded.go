package scalar

import "strings"

// A char(n) value is held without its trailing blanks, so that it compares, hashes and sorts as a plain text,
// and converts to one unchanged. The blanks are put back for the few operations that see them.

// bpchar is char with no length.
var bpchar = Type{Kind: KindText, Padded: true}

// Pad returns v as it is shown in a result of type t: a char(n) gets its trailing blanks.
func (t Type) Pad(v Value) Value {
	if t.Padded && !v.IsNull() {
		v.s += strings.Repeat(" ", max(int(t.Precision)-int(runeCount(v.s)), 0))
	}
	return v
}

// withBlanks returns a char(n) as a text of n characters, and anything else as it is.
func withBlanks(e *Expr) *Expr {
	if !e.typ.Padded || e.typ.Precision == 0 {
		return e
	}
	return Call(Builtin("rpad", Text, Int), e, Literal(IntValue(int64(e.typ.Precision))))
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

// comparesAsChar reports whether a value of type t loses its trailing blanks when it is compared with one of type other.
// A text keeps them.
func comparesAsChar(t, other Type) bool {
	return other.Padded && !t.Padded && t.Kind == KindText && t.Precision > 0
}
