package sqlgen

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// term is an expression as SQL.
type term struct {
	sql  string
	form form
	// varies is set if the value may differ between rows. ORDER BY would take a term without it for a position.
	varies, volatile, aggregated bool
	scale                        scale
	// folded is the length of the terms that its references stand for, which PostgreSQL puts in their place.
	folded int
	// local, if set, is the timestamp that this instant was made from, in the session's zone.
	local *term
	// integer, if set, is the integer that this decimal was cast from, which a double holds as it is.
	integer *term
	// fraction, if set, is the same decimal in whole numbers.
	fraction *fraction
}

// form is what a term looks like from outside.
type form uint8

const (
	reference form = iota
	computed
	// infix needs parentheses to be an operand, and connective even to be a conjunct.
	infix
	connective
)

func referTo(alias, name string, s scale) term {
	return term{sql: alias + "." + name, varies: true, scale: s}
}

// combine returns a term that is made of parts.
func combine(sql string, f form, parts ...term) term {
	t := term{sql: sql, form: f}
	for _, part := range parts {
		t.varies, t.volatile, t.aggregated = t.varies || part.varies, t.volatile || part.volatile, t.aggregated || part.aggregated
		t.folded = min(t.folded+part.folded, math.MaxInt32/2) // it may double with each subquery
	}
	return t
}

func (t term) bare() string { return t.sql }

func (t term) operand() string { return t.within(infix) }

func (t term) condition() string { return t.within(connective) }

func (t term) within(enclosed form) string {
	if t.form >= enclosed {
		return "(" + t.sql + ")"
	}
	return t.sql
}

func (t term) scaled(s scale) term {
	t.scale = s
	return t
}

func (t term) withoutFraction() term {
	t.fraction = nil
	return t
}

func (t term) as(typeName string) term {
	return combine("CAST("+t.sql+" AS "+typeName+")", computed, t)
}

func joinTerms(list []term, separator string, text func(term) string) string {
	parts := make([]string, len(list))
	for i, t := range list {
		parts[i] = text(t)
	}
	return strings.Join(parts, separator)
}

// expand fills a template, in which $1 to $9 are the arguments, $* is all of them, and $$ is a dollar sign.
func (g *generator) expand(template string, args ...term) term {
	var b strings.Builder
	var used [10]bool
	for rest := template; ; {
		before, after, found := strings.Cut(rest, "$")
		b.WriteString(before)
		if !found {
			break
		}
		rest = after[1:]
		n, err := strconv.Atoi(after[:1])
		switch {
		case after[0] == '*':
			b.WriteString(joinTerms(args, ", ", term.bare))
		case after[0] == '$':
			b.WriteString("$")
		case err != nil:
			b.WriteString("$" + after[:1])
		case n > len(args):
			return g.unsupported("the template %s, on %d arguments,", template, len(args))
		case used[n] && args[n-1].volatile && g.dialect.let != "":
			return g.let(template, args, n-1)
		case used[n] && (args[n-1].volatile || len(args[n-1].sql) > maxRepeated):
			return g.unsupported("a volatile or very long argument in %s", template)
		default:
			used[n] = true
			if wholeArgument(before, rest) {
				b.WriteString(args[n-1].sql)
			} else {
				b.WriteString(args[n-1].operand())
			}
		}
	}
	if isAtom(template) {
		return combine(b.String(), computed, args...)
	}
	return combine(b.String(), infix, args...)
}

// let is expand for a template that repeats the i-th argument, which must be evaluated only once.
func (g *generator) let(template string, args []term, i int) term {
	variable := term{sql: g.alias("x"), varies: true}
	body := g.expand(template, slices.Replace(slices.Clone(args), i, i+1, variable)...)
	return g.expand(g.dialect.let, args[i], variable, body)
}

// maxRepeated stops nested calls that each repeat an argument from growing without bound.
const maxRepeated = 1 << 16

func wholeArgument(before, after string) bool {
	return (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ", ")) &&
		(strings.HasPrefix(after, ")") || strings.HasPrefix(after, ",") || strings.HasPrefix(after, " AS "))
}

// isAtom reports whether a template is one call, with no operator outside its parentheses.
func isAtom(template string) bool {
	depth := 0
	for _, c := range template {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && (c == ' ' || c == '$'):
			return false
		}
	}
	return true
}
