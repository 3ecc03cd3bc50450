package fulltext

import (
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Guesses, as fractions of a table's rows.
const (
	// unknownTerm is for a query that is not known yet, or a column without term statistics.
	unknownTerm = 0.01
	// unlistedTerm is the most that a term is taken to have if the statistics leave it out.
	unlistedTerm = 0.001
	// adjacent is the share of the rows with two tokens that have them side by side.
	adjacent = 0.3
)

// Selectivity implements stats.FuncEstimator, taking terms as independent.
func (parse language) Selectivity(call *scalar.Expr, column func(scalar.ColID) *stats.Column) (float64, bool) {
	p, _ := asPredicate(call)
	q := parse.constant(p.query)
	if q == nil {
		return unknownTerm, true
	}
	return q.selectivity(func(field int) *stats.Column { return column(p.fields[field].Col()) }), true
}

func (q *query) selectivity(column func(field int) *stats.Column) float64 {
	var fractions []float64
	for _, part := range q.parts {
		fractions = append(fractions, part.selectivity(column))
	}
	for _, term := range q.terms {
		fractions = append(fractions, termFraction(term, column(q.field)))
	}
	switch {
	case q.form == pattern:
		return listedFraction(column(q.field), func(terms []stats.Frequency) []stats.Frequency {
			mismatches := func(f stats.Frequency) bool { return !q.pattern.MatchString(f.Value.Text()) }
			return slices.DeleteFunc(slices.Clone(terms), mismatches)
		})
	case q.form == negation:
		return 1 - fractions[0]
	case q.form == conjunction, q.form == allTokens && len(fractions) > 0:
		return product(fractions, func(f float64) float64 { return f })
	}
	return 1 - product(fractions, func(f float64) float64 { return 1 - f })
}

func termFraction(term Term, c *stats.Column) float64 {
	return product(term.Words(), func(word Term) float64 {
		return adjacent * listedFraction(c, word.among)
	}) / adjacent
}

// among returns the part of a sorted list that a term of one token stands for.
func (t Term) among(terms []stats.Frequency) []stats.Frequency {
	first, _ := slices.BinarySearchFunc(terms, t.Tokens[0], func(f stats.Frequency, token string) int {
		return strings.Compare(f.Value.Text(), token)
	})
	end := first
	for end < len(terms) && t.Count([]string{terms[end].Value.Text()}) > 0 {
		end++
	}
	return terms[first:end]
}

// listedFraction returns the fraction of rows with any of the terms that pick returns.
func listedFraction(c *stats.Column, pick func([]stats.Frequency) []stats.Frequency) float64 {
	if c == nil || len(c.Terms) == 0 {
		return unknownTerm
	}
	if picked := pick(c.Terms); len(picked) > 0 {
		return min(1-c.NullFraction, 1-product(picked, func(f stats.Frequency) float64 { return 1 - f.Fraction }))
	}
	// The list has the most common terms, so one that it lacks is rarer than any there.
	fraction := unlistedTerm
	for _, f := range c.Terms {
		fraction = min(fraction, f.Fraction/2)
	}
	return fraction
}

func product[E any](list []E, factor func(E) float64) float64 {
	result := 1.0
	for _, e := range list {
		result *= factor(e)
	}
	return result
}
