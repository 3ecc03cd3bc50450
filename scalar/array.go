package scalar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unique"
)

// An array is of an opaque type whose name ends in brackets, and its Value is the text that PostgreSQL writes for it.
// So it passes unchanged through all that does not look inside.

const (
	arraySuffix = "[]"
	// maxDimensions is PostgreSQL's limit.
	maxDimensions = 6
)

// ArrayOf returns the type of an array of elements. That of an array of arrays is theirs.
func ArrayOf(element Type) Type {
	if element.IsArray() {
		return element
	}
	detail, name := element.details(), element.Unsized().String()
	if element.isVarchar() {
		name = varchar.String()
	}
	detail.name = name + arraySuffix
	if detail.collation.strength() < namedStrength {
		detail.collation = nil
	}
	t := Type{Kind: KindOpaque, detail: unique.Make(detail)}
	if element.Precision > 0 {
		t.Precision, t.Scale = element.Precision, element.Scale
	}
	return t
}

// IsArray reports whether t is the type of an array.
func (t Type) IsArray() bool {
	return t.Kind == KindOpaque && strings.HasSuffix(t.details().name, arraySuffix)
}

// IsEnginesList reports whether t is an array by the name that DuckDB gives it, in capitals. Its values are in DuckDB's
// words, which only that engine can take apart.
func (t Type) IsEnginesList() bool { return t.IsArray() && unicode.IsUpper(rune(t.details().name[0])) }

// Element returns the type of an array's elements, or Unknown if t is no array.
func (t Type) Element() Type {
	if !t.IsArray() {
		return Unknown
	}
	detail := t.details()
	detail.name = strings.TrimSuffix(detail.name, arraySuffix)
	element := baseTypeNamed(strings.ToLower(detail.name))
	if element == Unknown {
		return Type{Kind: KindOpaque, detail: unique.Make(detail)}
	}
	if t.Precision > 0 {
		element.Precision, element.Scale = t.Precision, t.Scale
	}
	return element.Collated(detail.collation)
}

// Array is an array taken apart.
type Array struct {
	// Dims is empty for an array without elements.
	Dims []Dim
	// Elements has the last dimension vary fastest. A char(n) keeps its blanks here.
	Elements []Value
}

// Dim is one dimension of an array: its first subscript, and how many it has.
type Dim struct {
	Lower, Length int
}

// List returns an array of one dimension, counted from 1.
func List(elements ...Value) Array {
	if len(elements) == 0 {
		return Array{}
	}
	return Array{[]Dim{{1, len(elements)}}, elements}
}

// IsList reports whether the array has at most one dimension, counted from 1.
func (a Array) IsList() bool { return len(a.Dims) == 0 || len(a.Dims) == 1 && a.Dims[0].Lower == 1 }

// Stack returns an array with one more dimension than the given ones, which must all be alike.
func Stack(arrays ...Array) (Array, error) {
	if len(arrays) == 0 {
		return Array{}, nil
	}
	var stacked Array
	for _, a := range arrays {
		if !slices.Equal(a.Dims, arrays[0].Dims) {
			return Array{}, errors.New("multidimensional arrays must have sub-arrays with matching dimensions")
		}
		stacked.Elements = append(stacked.Elements, a.Elements...)
	}
	if len(arrays[0].Dims) == maxDimensions {
		return Array{}, fmt.Errorf("an array has at most %d dimensions", maxDimensions)
	}
	if len(stacked.Elements) > 0 {
		stacked.Dims = append([]Dim{{1, len(arrays)}}, arrays[0].Dims...)
	}
	return stacked, nil
}

// Array takes apart a value of an array type. NULL has no elements.
func (t Type) Array(v Value) (Array, error) { return session{}.array(v, t) }

func (s session) array(v Value, t Type) (Array, error) {
	if v.IsNull() {
		return Array{}, nil
	}
	a, err := splitArray(v.s)
	element := t.Element()
	for i := 0; err == nil && i < len(a.Elements); i++ {
		if !a.Elements[i].IsNull() {
			a.Elements[i], err = s.parse(a.Elements[i].s, element.Base())
		}
	}
	return a, err
}

// Value puts the array together.
func (a Array) Value() (Value, error) {
	var text []byte
	if slices.ContainsFunc(a.Dims, func(d Dim) bool { return d.Lower != 1 }) {
		text = append([]byte(a.Bounds()), '=')
	}
	text = appendElements(text, a.Dims, a.Elements)
	return TextValue(string(text)), checkLength(int64(len(text)))
}

// Bounds returns the first and last subscript of each dimension, as in [1:3][0:1].
func (a Array) Bounds() string {
	var text strings.Builder
	for _, d := range a.Dims {
		text.WriteString("[" + strconv.Itoa(d.Lower) + ":" + strconv.Itoa(d.Lower+d.Length-1) + "]")
	}
	return text.String()
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func appendElements(text []byte, dims []Dim, elements []Value) []byte {
	text = append(text, '{')
	for i := 0; len(dims) > 0 && i < dims[0].Length; i++ {
		if i > 0 {
			text = append(text, ',')
		}
		if size := len(elements) / dims[0].Length; len(dims) > 1 {
			text = appendElements(text, dims[1:], elements[i*size:(i+1)*size])
			continue
		}
		word := elements[i].String()
		if !elements[i].IsNull() &&
			(word == "" || strings.EqualFold(word, "null") || strings.ContainsAny(word, `{},"\`+whitespace)) {
			word = `"` + elementEscaper.Replace(word) + `"`
		}
		text = append(text, word...)
	}
	return append(text, '}')
}

// compareArrays orders by the elements, and then by the dimensions.
func compareArrays(element Type, a, b Array) int {
	byLength := func(x, y Dim) int { return cmp.Compare(x.Length, y.Length) }
	byLower := func(x, y Dim) int { return cmp.Compare(x.Lower, y.Lower) }
	return cmp.Or(slices.CompareFunc(a.Elements, b.Elements, element.compareParts), cmp.Compare(len(a.Dims), len(b.Dims)),
		slices.CompareFunc(a.Dims, b.Dims, byLength), slices.CompareFunc(a.Dims, b.Dims, byLower))
}

// addArrayAgg adds array_agg, whose result is an array of its argument's type.
func (l library) addArrayAgg() {
	l.add(&Func{
		Name: "array_agg", Kind: AggregateFunc, Params: []Type{AnyType}, Result: ArrayOf(AnyType), NeverNull: true,
		specialize: func(f *Func, t Type) {
			f.Result, f.Accumulate = ArrayOf(t), func() Accumulator { return &collected{of: t} }
			if t.IsArray() {
				f.Traits = Fallible
			}
		},
	})
}

// collected holds the rows of an array_agg.
type collected struct {
	of     Type
	values []Value
}

func (c *collected) Add(args []Value) error {
	c.values = append(c.values, c.of.Pad(args[0]))
	return nil
}

func (c *collected) Result() (Value, error) {
	switch {
	case len(c.values) == 0:
		return Null, nil
	case !c.of.IsArray():
		return List(c.values...).Value()
	}
	arrays := make([]Array, len(c.values))
	for i, v := range c.values {
		var err error
		arrays[i], err = c.of.Array(v)
		if err != nil || len(arrays[i].Elements) == 0 {
			return Null, cmp.Or(err, errors.New("cannot accumulate null or empty arrays"))
		}
	}
	stacked, err := Stack(arrays...)
	if err != nil {
		return Null, err
	}
	return stacked.Value()
}
