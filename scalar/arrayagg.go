package scalar

import (
	"regexp"
	"strings"
)

// addArrayAgg adds array_agg, whose result is opaque: the text that PostgreSQL writes for the array.
func (l library) addArrayAgg() {
	for kind := KindBool; kind < KindOpaque; kind++ {
		t := Type{Kind: kind}
		l.add(&Func{Name: "array_agg", Kind: AggregateFunc, Params: []Type{t}, Result: Opaque(t.String() + "[]"), NeverNull: true,
			Accumulate: func() Accumulator { return new(arrayText) }})
	}
}

type arrayText struct{ elements joined }

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (a *arrayText) Add(args []Value) error {
	text := args[0].String()
	if !args[0].IsNull() && (text == "" || strings.EqualFold(text, "null") || strings.ContainsAny(text, `{},"\`+whitespace)) {
		text = `"` + elementEscaper.Replace(text) + `"`
	}
	return a.elements.append(text, ",")
}

func (a *arrayText) Result() (Value, error) {
	if !a.elements.started {
		return Null, nil
	}
	return TextValue("{" + a.elements.text.String() + "}"), nil
}

// elementsOf returns the elements of v if t is an array of a built-in type, and v has one dimension.
func (t Type) elementsOf(v Value) (elements []Value, ok bool) {
	name, isArray := strings.CutSuffix(t.details().name, "[]")
	if !isArray || !strings.HasPrefix(v.s, "{") || strings.HasPrefix(v.s, "{{") {
		return nil, false
	}
	elementType, ok := TypeNamed(name)
	for _, text := range arrayElement.FindAllString(v.s, -1) {
		if strings.EqualFold(text, "null") {
			elements = append(elements, Null)
			continue
		}
		if text[0] == '"' {
			text = escapedCharacter.ReplaceAllString(text[1:len(text)-1], "$1")
		}
		element, err := Parse(text, elementType)
		elements, ok = append(elements, element), ok && err == nil
	}
	return elements, ok
}

var (
	arrayElement     = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|[^{},"\s](?:[^{},"]*[^{},"\s])?`)
	escapedCharacter = regexp.MustCompile(`(?s)\\(.)`)
)
