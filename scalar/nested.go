package scalar

import "slices"

// IsNested reports whether t is the type of an array, or of a row with known fields.
func (t Type) IsNested() bool { return t.Kind == KindOpaque && (t.IsArray() || t.IsRow()) }

// Holds reports whether t passes a test or, if it is nested, any of the types in it does.
func (t Type) Holds(test func(Type) bool) bool {
	switch {
	case test(t):
		return true
	case t.IsArray():
		return t.Element().Holds(test)
	}
	return slices.ContainsFunc(t.Fields(), func(f Field) bool { return f.Type.Holds(test) })
}

func isOnCalendar(t Type) bool { return t.Kind >= KindDate && t.Kind <= KindInterval }

func isStyled(t Type) bool { return t.Kind.isStyled() }

// partType returns the type of the i-th element or field.
func (t Type) partType() func(i int) Type {
	if t.IsArray() {
		element := t.Element()
		return func(int) Type { return element }
	}
	fields := t.Fields()
	return func(i int) Type { return fields[i].Type }
}

// parts returns the elements of an array, or the fields of a row as a list.
func (s session) parts(v Value, t Type) (Array, error) {
	if t.IsArray() {
		return s.array(v, t)
	}
	fields, err := s.row(v, t)
	return List(fields...), err
}

// mapParts returns a nested value with f applied to each element or field that is not NULL.
func (s session) mapParts(v Value, t Type, f func(i int, part Value) (Value, error)) (Value, error) {
	parts, err := s.parts(v, t)
	for i := 0; err == nil && i < len(parts.Elements); i++ {
		if !parts.Elements[i].IsNull() {
			parts.Elements[i], err = f(i, parts.Elements[i])
		}
	}
	switch {
	case err != nil:
		return Null, err
	case t.IsArray():
		return parts.Value()
	}
	return RowValue(parts.Elements...)
}

// parseNested writes a nested value anew, in the default style, and holds its parts to their types' sizes.
// An array of the engine's own type stays as it is, since its elements may be separated otherwise.
func (s session) parseNested(v Value, t Type, truncate bool) (Value, error) {
	if element := t.Element(); element.Kind == KindOpaque && !element.IsRow() && element != uuid || t.IsEnginesList() {
		return v, nil
	}
	typeAt := t.partType()
	return s.mapParts(v, t, func(i int, part Value) (Value, error) { return constrainPart(part, typeAt(i), truncate) })
}

func constrainPart(v Value, t Type, truncate bool) (Value, error) {
	if t.IsBpchar() {
		return v, nil
	}
	v, err := constrain(v, t, truncate)
	return t.Pad(v), err
}

// castBetween is cast for a value whose type is known, which that of an array's or a row's parts must be.
func (s session) castBetween(v Value, from, to Type) (Value, error) {
	switch {
	case !from.IsNested():
		return s.cast(v, to)
	case !to.IsNested():
		return s.cast(s.Shown(v, from), to)
	case from.IsArray() != to.IsArray() || len(from.Fields()) != len(to.Fields()):
		return Null, castError(from, to)
	}
	fromAt, toAt := from.partType(), to.partType()
	return s.mapParts(v, from, func(i int, part Value) (Value, error) {
		part, err := s.castBetween(fromAt(i).Unpad(part), fromAt(i), toAt(i))
		return toAt(i).Pad(part), err
	})
}

// Shown returns a value of type t as a session with these settings writes it: a date, an interval, or an array or row
// that holds one becomes a text, and a char(n) gets its blanks.
func (s *Settings) Shown(v Value, t Type) Value {
	switch {
	case v.IsNull() || !t.Holds(isOnCalendar):
		return t.Pad(v)
	case !t.IsNested():
		return TextValue(s.Format(v))
	}
	if usual, err := Parse(v.s, t); err != nil || usual != v { // an engine has written it
		return v
	}
	typeAt := t.partType()
	shown, err := session{}.mapParts(v, t, func(i int, part Value) (Value, error) { return s.Shown(part, typeAt(i)), nil })
	if err != nil {
		return v
	}
	return shown
}

// compareNested is Compare for an array or a row. What is in an engine's own words is compared as a text.
func (t Type) compareNested(a, b Value) int {
	left, leftErr := session{}.parts(a, t)
	right, rightErr := session{}.parts(b, t)
	switch {
	case leftErr != nil || rightErr != nil:
		return a.Compare(b)
	case t.IsArray():
		return compareArrays(t.Element(), left, right)
	}
	for i, f := range t.Fields() {
		if order := f.Type.compareParts(left.Elements[i], right.Elements[i]); order != 0 {
			return order
		}
	}
	return 0
}

func (t Type) compareParts(a, b Value) int { return t.Compare(t.Unpad(a), t.Unpad(b)) }

func (t Type) hashNested(v Value) Hash {
	parts, err := session{}.parts(v, t)
	if err != nil {
		return v.Hash()
	}
	var h Hash
	typeAt := t.partType()
	for i, part := range parts.Elements {
		h = h.Add(uint64(typeAt(i).Hash(typeAt(i).Unpad(part))))
	}
	return h
}

// meansOneArray reports whether every session reads a text as the same array of dates, times or intervals.
func meansOneArray(text string, t Type) bool {
	element := t.Element()
	a, err := splitArray(text)
	return err == nil && isOnCalendar(element) && !slices.ContainsFunc(a.Elements, func(v Value) bool {
		return !v.IsNull() && !meansOneValue(v.s, element.Kind)
	})
}

// nestedCastIsStable is castIsStable where either type is nested.
func nestedCastIsStable(e *Expr, to Type) bool {
	switch from := e.typ; {
	case from.sameBase(to) && !to.IsRecord():
		return false
	case !from.IsNested():
		return to.Holds(isOnCalendar) && (e.op != OpConst || !meansOneArray(e.Value().s, to))
	default:
		return from.Holds(isStyled) || to.Holds(isOnCalendar)
	}
}
