package fulltext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tree writes a query with its structure in plain sight.
func (q *query) tree() string {
	var parts []string
	for _, part := range q.parts {
		parts = append(parts, part.tree())
	}
	for _, term := range q.terms {
		parts = append(parts, fmt.Sprint(q.field, ":", term))
	}
	names := [...]string{"any", "all", "phrase", "prefix", "pattern", "and", "or", "not"}
	return names[q.form] + "(" + strings.Join(parts, ", ") + ")"
}

func TestSearchStrings(t *testing.T) {
	for text, want := range map[string]string{
		`a:x OR b:y AND NOT a:z`:      "or(any(0:x), and(any(1:y), not(any(0:z))))",
		`not(A:X or a:y*)and b:"P q"`: "and(not(or(any(0:x), prefix(0:y*))), phrase(1:p q))",
		` a : ALL (y x y) OR a:any `:  "or(all(0:x, 0:y), any(0:any))",
		`not:and AND or:e-mail`:       "and(any(0:and), any(1:e, 1:mail))",
		`t."A b":é OR "A b":""`:       "or(any(0:é), phrase())",
	} {
		q, _, err := parseSearch(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, q.tree(), text)
	}
}

func TestMalformedSearchStrings(t *testing.T) {
	var manyFields string
	for i := range maxFields {
		manyFields += fmt.Sprintf("f%d:x OR ", i)
	}
	for marked, want := range map[string]string{
		`‸`:                 "expected field:term",
		`‸apple`:            "expected field:term",
		`a:é AND ‸`:         "expected field:term",
		`a:x ‸b:y`:          "expected AND, OR or the end",
		`a:x‸)`:             "expected AND, OR or the end",
		`(a:x ‸a:y)`:        "expected AND, OR or )",
		`NOT ‸(a:x`:         "the closing ) is missing",
		`a:ANY‸(x y`:        "the closing ) is missing",
		`a:‸"x y`:           `the closing " is missing`,
		`a:‸`:               "expected a term",
		`a:‸*`:              "expected a term",
		`a: ‸b:x`:           "expected a term",
		`a:x‸*y`:            "a * may only end a term",
		manyFields + "‸g:x": "more fields than the limit",
		strings.Repeat("(", maxNesting+1) + "‸" + strings.Repeat("(", 1e6):       "nest deeper than the limit",
		strings.Repeat("NOT ", maxNesting+1) + "‸" + strings.Repeat("NOT ", 1e6): "nest deeper than the limit",
	} {
		before, after, _ := strings.Cut(marked, "‸")
		_, _, err := parseSearch(before + after)
		var syntax *SyntaxError
		require.ErrorAs(t, err, &syntax, before)
		assert.Contains(t, syntax.Message, want, before)
		assert.Equal(t, [2]int{len(before), len([]rune(before)) + 1}, [2]int{syntax.Offset, syntax.Character}, before)
	}
	_, _, err := parseSearch(strings.Repeat("(", maxNesting) + "a:x" + strings.Repeat(")", maxNesting))
	require.NoError(t, err)
}

// FuzzSearch checks that a string is either refused at a place within it, or means the opposite of its negation.
func FuzzSearch(f *testing.F) {
	f.Add(`title:a AND NOT (content:"b c" OR content:d*)`, "b c d")
	f.Add(`t."é":ANY(x y) or a:ALL(`, "x")
	f.Fuzz(func(t *testing.T, search, document string) {
		q, fields, err := parseSearch(search)
		if err != nil {
			var syntax *SyntaxError
			require.ErrorAs(t, err, &syntax)
			require.LessOrEqual(t, syntax.Offset, len(search))
			return
		}
		opposite, _, err := parseSearch("NOT (" + search + ")")
		if err != nil {
			require.ErrorContains(t, err, "nest deeper")
			return
		}
		texts := make([]text, len(fields))
		for i := range texts {
			texts[i] = text{null: i == 1, tokens: strings.Fields(document)}
		}
		require.Equal(t, -q.holds(texts), opposite.holds(texts))
	})
}
