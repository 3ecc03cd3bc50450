package function

import (
	"strings"

	"github.com/weir/weir/scalar"
)

// family is a kind of polymorphic type. All the parameters of one family agree on the type of an element.
type family uint8

const (
	noFamily family = iota
	// sameElement is that of anyelement, anyarray and their like, which convert nothing.
	sameElement
	// commonElement is that of anycompatible and its like, which convert to a common type.
	commonElement
	// unrelated is that of "any".
	unrelated
)

// shapeOf returns the family of a type, and how it relates to the family's element: by a word such as array or range.
func shapeOf(t scalar.Type) (family, string) {
	if t.Kind != scalar.KindOpaque {
		return noFamily, ""
	}
	name := t.String()
	if name == nameOfAnyParameter {
		return unrelated, ""
	}
	shape, isPolymorphic := strings.CutPrefix(name, "any")
	shape, isCompatible := strings.CutPrefix(shape, "compatible")
	switch shape {
	case "", "element", "nonarray", "array", "enum", "range", "multirange":
	default:
		return noFamily, ""
	}
	switch {
	case !isPolymorphic:
		return noFamily, ""
	case isCompatible:
		return commonElement, shape
	}
	return sameElement, shape
}

func familyOf(t scalar.Type) family {
	f, _ := shapeOf(t)
	return f
}

// IsPolymorphic reports whether t is a type such as anyarray, which stands for others in a signature.
func IsPolymorphic(t scalar.Type) bool { return familyOf(t) != noFamily }

// bindings holds, for each family, what the arguments of a call have shown of its element and its range.
type bindings [unrelated + 1]struct{ element, someRange scalar.Type }

// bind notes an argument of a polymorphic parameter, and reports whether it agrees with those before.
func (b *bindings) bind(param, arg scalar.Type) bool {
	f, shape := shapeOf(param)
	if arg == scalar.Unknown || f == unrelated {
		return true
	}
	element, info := arg, infoOf(arg)
	switch shape {
	case "nonarray":
		if arg.IsArray() {
			return false
		}
	case "enum":
		if info.category != unlistedCategory {
			return false
		}
	case "array":
		element = arg.Element()
	case "range", "multirange":
		if nameOf(arg) != nameOf(info.ofShape(shape)) {
			return false
		}
		element, b[f].someRange = info.subtype, arg
	}
	return element != scalar.Unknown && b.meet(f, element)
}

func (info *typeInfo) ofShape(shape string) scalar.Type {
	if shape == "range" {
		return info.rangeType
	}
	return info.multirange
}

func (b *bindings) meet(f family, element scalar.Type) bool {
	before := b[f].element
	switch {
	case before == scalar.Unknown:
		b[f].element = element
		return true
	case f == sameElement:
		return nameOf(before) == nameOf(element) || before.Kind == scalar.KindText && element.Kind == scalar.KindText
	}
	common, err := scalar.CommonType(before, element)
	b[f].element = common
	return err == nil
}

// concrete returns the type that a parameter or result stands for, or Unknown if no argument tells.
func (b *bindings) concrete(t scalar.Type) scalar.Type {
	f, shape := shapeOf(t)
	element := b[f].element
	if element == scalar.Unknown && f == commonElement {
		element = scalar.Text
	}
	switch {
	case f == noFamily:
		return t
	case element == scalar.Unknown:
		return element
	case shape == "array" && element.IsArray():
		return scalar.Unknown
	case shape == "array":
		return scalar.ArrayOf(element)
	case shape == "range", shape == "multirange":
		return infoOf(b[f].someRange).ofShape(shape)
	}
	return element
}
