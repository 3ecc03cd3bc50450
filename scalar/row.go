package scalar

import (
	"fmt"
	"slices"
	"strings"
	"unique"
)

// A row is of an opaque type that knows its fields. Like that of an array, its Value is PostgreSQL's text for it.

// Record is the type of a row whose fields are not known. A row type that has no name of its own has this one.
var Record = Opaque("record")

// Field is a part of a row.
type Field struct {
	Name string
	Type Type
}

// fieldList is a list that can be interned.
type fieldList struct {
	first Field
	rest  unique.Handle[fieldList]
}

// WithFields returns the opaque type t as the type of rows. Use it on Record for a row that no table or type names.
func (t Type) WithFields(fields ...Field) Type {
	detail := t.details()
	detail.fields = unique.Handle[fieldList]{}
	for _, f := range slices.Backward(fields) {
		detail.fields = unique.Make(fieldList{f, detail.fields})
	}
	t.detail = unique.Make(detail)
	return t
}

// IsRow reports whether t is the type of a row with known fields.
func (t Type) IsRow() bool { return t.details().fields != unique.Handle[fieldList]{} && !t.IsArray() }

// IsRecord reports whether t is the type of a row that no table or type names.
func (t Type) IsRecord() bool { return t.sameBase(Record) }

// Fields returns those of a row type, or nil.
func (t Type) Fields() (fields []Field) {
	if !t.IsRow() {
		return nil
	}
	for list := t.details().fields; list != (unique.Handle[fieldList]{}); list = list.Value().rest {
		fields = append(fields, list.Value().first)
	}
	return fields
}

// Row takes apart a value of a row type. The fields of NULL are all NULL, and a char(n) keeps its blanks.
func (t Type) Row(v Value) ([]Value, error) { return session{}.row(v, t) }

func (s session) row(v Value, t Type) (values []Value, err error) {
	fields := t.Fields()
	if v.IsNull() {
		return make([]Value, len(fields)), nil
	}
	values, ok := splitRow(v.s)
	if !ok || len(values) != len(fields) {
		return nil, fmt.Errorf("malformed record literal for type %s: %.100q", t, v.s)
	}
	for i := 0; err == nil && i < len(values); i++ {
		if !values[i].IsNull() {
			values[i], err = s.parse(values[i].s, fields[i].Type.Base())
		}
	}
	return values, err
}

// splitRow reads the text of a row, and leaves its fields as texts.
func splitRow(text string) (values []Value, ok bool) {
	text, ok = strings.CutPrefix(strings.Trim(text, whitespace), "(")
	var word []byte
	quoted, start := false, 0
	for i := 0; ok && i < len(text); i++ {
		switch c := text[i]; {
		case i+1 < len(text) && (c == '\\' || quoted && c == '"' && text[i+1] == '"'):
			i++
			word = append(word, text[i])
		case c == '"':
			quoted = !quoted
		case quoted || c != ',' && c != ')':
			word = append(word, c)
		default:
			v := TextValue(string(word))
			if i == start {
				v = Null
			}
			values, word, start = append(values, v), nil, i+1
			if c == ')' {
				return values, start == len(text)
			}
		}
	}
	return nil, false
}

var fieldEscaper = strings.NewReplacer(`\`, `\\`, `"`, `""`)

// RowValue puts a row together.
func RowValue(fields ...Value) (Value, error) {
	words := make([]string, len(fields))
	for i, v := range fields {
		switch word := v.String(); {
		case v.IsNull():
		case word == "" || strings.ContainsAny(word, `(),"\`+whitespace):
			words[i] = `"` + fieldEscaper.Replace(word) + `"`
		default:
			words[i] = word
		}
	}
	text := "(" + strings.Join(words, ",") + ")"
	return TextValue(text), checkLength(int64(len(text)))
}
