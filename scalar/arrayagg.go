package scalar

import "strings"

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
