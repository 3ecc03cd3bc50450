package scalar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/scalar"
)

func TestFormat(t *testing.T) {
	n, s, day := scalar.Column(1, scalar.Int), scalar.Column(2, scalar.Text), scalar.Column(3, scalar.Date)
	names := []string{1: "n", 2: "s", 3: "day"}
	positive := scalar.Compare(scalar.OpGt, n, integer(0))
	match := &scalar.Func{Name: "match", Infix: "MATCH", Result: scalar.Bool}
	for want, e := range map[string]*scalar.Expr{
		"n - n - (n - n)":                     call("-", call("-", n, n), call("-", n, n)),
		"(n + 1) * -2":                        call("*", call("+", n, integer(1)), integer(-2)),
		"-(-1)":                               call("-", integer(-1)),
		"(n > 0 OR FALSE) AND NOT n > 0":      scalar.And(scalar.Or(positive, scalar.False), scalar.Not(positive)),
		"(n > 0) = (n IS NOT NULL)":           scalar.Eq(positive, scalar.Not(scalar.IsNull(n))),
		"n IS DISTINCT FROM $1":               scalar.Not(must(scalar.Comparison(scalar.OpNotDistinct, n, scalar.Param(1, scalar.Unknown)))),
		"n NOT IN (1, NULL)":                  scalar.Not(must(scalar.In(n, integer(1), constant("NULL")))),
		"s || 'it''s' NOT LIKE s":             scalar.Not(must(scalar.Like(call("||", s, constant("it's")), s))),
		"s ILIKE 'a%'":                        call("~~*", s, constant("a%")),
		"s MATCH 'x'":                         scalar.Call(match, s, constant("x")),
		"CASE WHEN n > 0 THEN n END":          must(scalar.Case(positive, n)),
		"extract(year FROM day)":              call("extract", constant("year"), day),
		`"extract"('a)', day)`:                call("extract", constant("a)"), day),
		"CURRENT_DATE + INTERVAL '1 mon'":     call("+", call("current_date"), constant("1 month::interval")),
		"count(*)":                            call("count"),
		`"My ""f"""('NaN'::double precision)`: scalar.Call(&scalar.Func{Name: `My "f"`}, constant("nan::float8")),
	} {
		assert.Equal(t, want, scalar.Format(e, func(c scalar.ColID) string { return names[c] }))
	}
}

func TestQuoteIdent(t *testing.T) {
	for name, want := range map[string]string{"l_tax2": "l_tax2", "order": `"order"`, "Name": `"Name"`, "2b": `"2b"`, "": `""`} {
		assert.Equal(t, want, scalar.QuoteIdent(name))
	}
}
