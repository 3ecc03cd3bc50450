package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// Qualifying returns PostgreSQL's dialect for a database in which users have taken the names of some built-in
// functions, operators or types. It writes those with their schema, so that a rewritten call keeps its meaning.
func Qualifying(taken ...string) *Dialect {
	if len(taken) == 0 {
		return Postgres
	}
	d := *Postgres
	d.taken = slices.Clone(taken)
	return &d
}

// builtinName returns the name of a built-in function or type, with its schema if it needs one.
func (d *Dialect) builtinName(name string) string {
	if d.taken != nil && slices.Contains(d.taken, strings.ToLower(name)) {
		return "pg_catalog." + name
	}
	return name
}

// qualified does the same for the function or operator of a template. The operators of an opaque type are its own.
func (d *Dialect) qualified(template string, first scalar.Type) string {
	if d.taken == nil || first.Kind == scalar.KindOpaque {
		return template
	}
	if name, rest, isCall := strings.Cut(template, "("); isCall {
		return d.builtinName(name) + "(" + rest
	}
	words := strings.Split(strings.NewReplacer("ILIKE", "~~*", "LIKE", "~~").Replace(template), " ")
	i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(d.taken, word) })
	if i < 0 {
		return template
	}
	words[i] = "OPERATOR(pg_catalog." + words[i] + ")"
	return strings.Join(words, " ")
}

// takesEquality reports whether = may be a user's operator on values of type t. Then IN and IS DISTINCT FROM are too.
func (d *Dialect) takesEquality(t scalar.Type) bool {
	return t.Kind != scalar.KindOpaque && slices.Contains(d.taken, "=")
}
