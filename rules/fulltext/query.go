package fulltext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// form is what a query asks of a text, or how it combines other queries.
type form uint8

const (
	anyToken form = iota
	allTokens
	phrase
	phrasePrefix
	pattern
	conjunction
	disjunction
	negation
)

// query is the parsed text of a MATCH or SEARCH.
type query struct {
	form form
	// field is the place of the searched text among those of the predicate.
	field   int
	terms   []Term
	pattern *regexp.Regexp
	parts   []*query
}

// Term is a token, or a phrase of several.
type Term struct {
	Tokens []string
	// Prefix says that the last token stands for any that begins with it.
	Prefix bool
}

// Count returns how often the term occurs in a list of tokens.
func (t Term) Count(tokens []string) int {
	count, last := 0, len(t.Tokens)-1
	for ; len(tokens) > last; tokens = tokens[1:] {
		ends := tokens[last] == t.Tokens[last] || t.Prefix && strings.HasPrefix(tokens[last], t.Tokens[last])
		if ends && slices.Equal(tokens[:last], t.Tokens[:last]) {
			count++
		}
	}
	return count
}

// Words returns a term for each token.
func (t Term) Words() []Term {
	words := make([]Term, len(t.Tokens))
	for i := range words {
		words[i] = Term{t.Tokens[i : i+1], t.Prefix && i == len(words)-1}
	}
	return words
}

// String returns the term as SEARCH spells it, without quotes. It differs between terms that differ.
func (t Term) String() string {
	if t.Prefix {
		return strings.Join(t.Tokens, " ") + "*"
	}
	return strings.Join(t.Tokens, " ")
}

func parseTerms(f form, field int, text string) *query {
	q, whole := &query{form: f, field: field}, Term{scalar.Tokens(text), f == phrasePrefix}
	if f == anyToken || f == allTokens {
		whole.Tokens = slices.Compact(slices.Sorted(slices.Values(whole.Tokens)))
		q.terms = whole.Words()
	} else if len(whole.Tokens) > 0 {
		q.terms = []Term{whole}
	}
	return q
}

// maxPattern is the most bytes in the pattern of a MATCH_REGEXP.
const maxPattern = 10_000

func parsePattern(text string) (*query, error) {
	if len(text) > maxPattern {
		return nil, fmt.Errorf("the pattern of MATCH_REGEXP is longer than the limit of %d bytes", maxPattern)
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("MATCH_REGEXP: %w", err)
	}
	return &query{form: pattern, pattern: compiled}, nil
}

// truth is ordered so that AND is the least of its parts, and OR the greatest.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

// text is a searched value with its tokens.
type text struct {
	null   bool
	tokens []string
}

func (q *query) holds(fields []text) truth {
	switch q.form {
	case negation:
		return -q.parts[0].holds(fields)
	case conjunction:
		all := yes
		for _, part := range q.parts {
			all = min(all, part.holds(fields))
		}
		return all
	case disjunction:
		some := no
		for _, part := range q.parts {
			some = max(some, part.holds(fields))
		}
		return some
	}
	switch field := fields[q.field]; {
	case field.null:
		return unknown
	case q.matches(field.tokens):
		return yes
	}
	return no
}

func (q *query) matches(tokens []string) bool {
	switch q.form {
	case pattern:
		return slices.ContainsFunc(tokens, q.pattern.MatchString)
	case allTokens:
		return len(q.terms) > 0 && !slices.ContainsFunc(q.terms, func(t Term) bool { return t.Count(tokens) == 0 })
	}
	return slices.ContainsFunc(q.terms, func(t Term) bool { return t.Count(tokens) > 0 })
}

// leaves visits the queries on one text each, and tells whether an odd number of NOTs stands above.
func (q *query) leaves(negated bool, visit func(leaf *query, negated bool)) {
	if q.parts == nil {
		visit(q, negated)
	}
	for _, part := range q.parts {
		part.leaves(negated != (q.form == negation), visit)
	}
}
