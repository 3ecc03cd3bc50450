package hint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/hint"
)

func ExampleParse() {
	hints, err := hint.Parse(`leading(C O) HashJoin(c o) Rows(c "Order" *10)`)
	fmt.Println(hints, err)
	// Output: [Leading(c o) HashJoin(c o) Rows(c "Order" *10)] <nil>
}

func TestTextAndValuesAgree(t *testing.T) {
	ab := []string{"a", "b"}
	for text, want := range map[string]hint.Hint{
		"Rows(a b #1e+06)":      hint.Rows{Tables: ab, Value: 1e6},
		"GroupRows(a b *0.5)":   hint.Rows{Of: hint.Grouped, Tables: ab, Change: hint.Times, Value: 0.5},
		"CTERows(a -3)":         hint.Rows{Of: hint.Defined, Tables: ab[:1], Change: hint.Minus, Value: 3},
		`Leading(a "B ""b"")")`: hint.Leading{"a", `B "b")`},
		"Leading((c (a b)))":    hint.Pair{Outer: hint.Table("c"), Inner: hint.Pair{Outer: hint.Table("a"), Inner: hint.Table("b")}},
		"NoNestLoop(a b)":       hint.Join{Method: hint.NestLoop, Tables: ab, Forbid: true},
		"IndexJoin(a b)":        hint.Join{Method: hint.IndexJoin, Tables: ab},
		"IndexScan(a)":          hint.Scan{Table: "a", Indexed: true},
		"CTE(a top-n)":          hint.CTE{Name: "a", Supply: hint.TopN},
	} {
		got, err := hint.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, []hint.Hint{want}, got)
		assert.Equal(t, text, want.String())
	}
}

func TestMalformedTextIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]hint.SyntaxError{
		"Leading(a b":                          {Offset: 11, Message: `expected ")", found the end`},
		"Leading((a b c))":                     {Offset: 13, Message: `expected ")", found "c"`},
		"Leading()":                            {Offset: 8, Message: `expected a name, found ")"`},
		`SeqScan("a)`:                          {Offset: 8, Message: "a quoted name does not end"},
		"Rows(a #many)":                        {Offset: 7, Message: `expected #, *, + or - with a number, found "#many"`},
		"SeqScan(a) Parallel(a 4)":             {Offset: 11, Message: `"Parallel" is not a hint`},
		"Leading" + strings.Repeat("(", 1<<20): {Offset: 1009, Message: "Leading is nested more than 1000 deep"},
	} {
		_, err := hint.Parse(text)
		assert.Equal(t, &want, err)
	}
}
