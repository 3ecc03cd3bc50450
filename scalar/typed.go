package scalar

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

// Literal returns v as a constant of its natural type: an integer is an Int where it fits,
// and a text or NULL is Unknown, as a quoted literal is, until its context decides.
func Literal(v Value) *Expr {
	switch kind := v.Kind(); {
	case kind == KindText:
		return Const(v, Unknown)
	case kind == KindBigInt && v.n == int64(int32(v.n)):
		return Const(v, Int)
	default:
		return Const(v, Type{Kind: kind})
	}
}

// Number returns the constant that a numeric literal spells: an integer where it is one and fits, or else a decimal.
func Number(text string) (*Expr, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Literal(IntValue(n)), nil
	}
	v, err := Parse(text, Decimal)
	if err != nil {
		return nil, err
	}
	return Const(v, Decimal), nil
}

// Comparison is Compare with types checked and converted; op may also be OpNotDistinct.
// Where it can, it converts a constant and not what the constant is compared with.
func Comparison(op Op, left, right *Expr) (*Expr, error) {
	switch a, b := left.typ, right.typ; {
	case a.Kind == KindText && CanCoerce(b, Text), b.Kind == KindText && a == Unknown:
		// A varchar loses its trailing blanks beside a char(n). A text keeps them.
		padded := a.Padded && (b != b.Base() || b == Unknown) || b.Padded && (a != a.Base() || a == Unknown)
		sides := [...]*Expr{left, right}
		if err := compareTexts(sides[:], padded); err != nil {
			return nil, err
		}
		return Compare(op, sides[0], sides[1]), nil
	case comparesBare(a, b):
		return Compare(op, left, right), nil
	}
	if c := narrowed(right, left.typ); c != nil {
		return Compare(op, left, c), nil
	}
	if c := narrowed(left, right.typ); c != nil {
		return Compare(op, c, right), nil
	}
	t, err := CommonType(left.typ, right.typ)
	if err != nil {
		return nil, fmt.Errorf("operator does not exist: %s %s %s", left.typ, opSymbols[op], right.typ)
	}
	if t == Real && left.typ != Unknown && right.typ != Unknown {
		t = Double
	}
	if left, err = Coerce(left, t); err != nil {
		return nil, err
	}
	if right, err = Coerce(right, t); err != nil {
		return nil, err
	}
	return Compare(op, left, right), nil
}

// compareTexts converts the operands of a comparison, in place, to one collation, and all to char or none.
func compareTexts(args []*Expr, padded bool) error {
	collation, err := CommonCollation(args...)
	to := Type{Kind: KindText, Padded: padded}.Collated(collation)
	for i := 0; err == nil && i < len(args); i++ {
		if args[i].typ.Unsized() != to {
			args[i], err = Cast(args[i], to)
		}
		if err == nil {
			args[i] = asPlainText(args[i])
		}
	}
	return cmp.Or(err, to.CheckComparable())
}

// comparesBare reports whether values of two types are represented alike.
func comparesBare(a, b Type) bool {
	return a != Unknown && a.Base() == b.Base() || a.IsRow() && b.IsRow() && a.sameBase(b) || a.IsInteger() && b.IsInteger()
}

// narrowed returns the constant expression e as a constant of a narrower type that holds it exactly, or nil.
func narrowed(e *Expr, to Type) *Expr {
	widensExactly := to.IsInteger() && e.typ.Kind == KindDecimal ||
		to.Kind == KindDate && e.typ.Kind == KindTimestamp
	if !widensExactly || !e.cols.Empty() || e.traits&^Fallible != 0 {
		return nil
	}
	wide, err := Eval(e, nil)
	if err != nil {
		return nil
	}
	if v, err := Convert(wide, to); err == nil && v.Compare(wide) == 0 {
		return Const(v, to)
	}
	return nil
}

// In returns e IN (list), with types checked and converted.
func In(e *Expr, list ...*Expr) (*Expr, error) {
	switch len(list) {
	case 0:
		return False, nil
	case 1:
		return Comparison(OpEq, e, list[0])
	}
	args := append(make([]*Expr, 0, len(list)+1), e)
	for _, item := range list {
		if c := narrowed(item, e.typ); c != nil {
			item = c
		}
		args = append(args, item)
	}
	t, err := commonType(len(args), func(i int) Type { return args[i].typ })
	if t.Kind == KindText {
		err = compareTexts(args, t.Padded)
	}
	for i := 0; err == nil && t.Kind != KindText && i < len(args); i++ {
		if !comparesBare(args[i].typ, t) {
			args[i], err = Coerce(args[i], t)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("IN: %w", err)
	}
	return New(OpIn, Bool, args...), nil
}

// Like returns text LIKE pattern, with types checked.
func Like(text, pattern *Expr) (*Expr, error) {
	left, leftErr := passAs(text, Text)
	right, rightErr := passAs(pattern, Text)
	if leftErr != nil || rightErr != nil {
		return nil, fmt.Errorf("operator does not exist: %s LIKE %s", text.typ, pattern.typ)
	}
	if left.typ.Padded && !ignoresBlanks(right) {
		left = withBlanks(left)
	}
	sides := [...]*Expr{asPlainText(left), right}
	if _, err := collateAll(sides[:]); err != nil {
		return nil, err
	}
	return New(OpLike, Bool, sides[0], sides[1]), sides[0].typ.CheckComparable()
}

// Case returns CASE over condition, result, ..., with types checked and converted.
// An odd last argument is the result for ELSE, which is otherwise NULL.
func Case(args ...*Expr) (*Expr, error) {
	if len(args) < 2 {
		return nil, errors.New("CASE needs a condition and a result")
	}
	args = append(make([]*Expr, 0, len(args)+1), args...)
	if len(args)%2 == 0 {
		args = append(args, Const(Null, Unknown))
	}
	last := len(args) - 1
	t, err := commonType(last/2+1, func(i int) Type { return args[min(2*i+1, last)].typ })
	if err == nil {
		t, err = explicitly(t, args)
	}
	for i := 0; err == nil && i <= last; i++ {
		if i%2 == 0 && i < last {
			args[i], err = Coerce(args[i], Bool)
		} else {
			args[i], err = Coerce(args[i], t)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("CASE: %w", err)
	}
	return New(OpCase, t, args...), nil
}

// Coalesce returns COALESCE(args), with types checked and converted.
func Coalesce(args ...*Expr) (*Expr, error) {
	if len(args) == 0 {
		return nil, errors.New("COALESCE needs an argument")
	}
	t, err := commonType(len(args), func(i int) Type { return args[i].typ })
	if err == nil {
		t, err = explicitly(t, args)
	}
	if err == nil {
		args, err = convertEach(args, func(int) Type { return t }, Coerce)
	}
	if err != nil {
		return nil, fmt.Errorf("COALESCE: %w", err)
	}
	return New(OpCoalesce, t, args...), nil
}

// explicitly returns t, the common type of args, under the collation that any COLLATE among them gives.
func explicitly(t Type, args []*Expr) (Type, error) {
	if t.Kind != KindText {
		return t, nil
	}
	collation, err := CommonCollation(args...)
	return t.Collated(collation), err
}

// convertEach returns args itself when nothing needs converting.
func convertEach(args []*Expr, typeAt func(int) Type, convert func(*Expr, Type) (*Expr, error)) ([]*Expr, error) {
	var err error
	i := -1
	args = Map(args, func(arg *Expr) *Expr {
		i++
		if err == nil {
			arg, err = convert(arg, typeAt(i))
		}
		return arg
	})
	return args, err
}
