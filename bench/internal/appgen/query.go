package appgen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Query is a generated query.
type Query struct {
	Kind, SQL string
	// Tables are those that it reads.
	Tables []*Table
}

// Query returns a seed's query of the given number, which depends on no other.
func (s *Schema) Query(seed uint64, number int) Query {
	r := random{rand.New(rand.NewPCG(seed, uint64(number)))}
	kind := pick(r, kinds...)
	for {
		if q, ok := s.write(r, pick(r, kind.forms...)); ok {
			q.Kind = kind.name
			return q
		}
	}
}

// write fills a form in. It fails if the schema seems to have no tables that fit.
func (s *Schema) write(r random, form string) (Query, bool) {
	const attempts = 50
	for range attempts {
		w := writer{random: r, scope: s.newScope(r)}
		sql := strings.Join(strings.Fields(w.expand(form)), " ")
		if !w.unfit {
			return Query{SQL: sql, Tables: w.tables}, true
		}
	}
	return Query{}, false
}

// writer fills forms in, for one scope. A form is SQL with these additions:
//
//	[a|b|]       one of the alternatives, at random
//	{c}          the table of the role c, with its alias
//	{c.ref}      its column for that reference; likewise {c.other}
//	{c:status}   a value of that column, from the same row each time
//	{c:status*}  a list of its values
//	{c.order}    a phrase, with c for its @; or a condition from conditions.go
//	{limit}      a phrase that is not about a role
//	{if probed}  nothing, where the scope is so; see holds
type writer struct {
	random
	scope
	tables []*Table
	// unfit says that the form needs something that the scope lacks.
	unfit bool
}

var (
	innermostChoice = regexp.MustCompile(`\[[^\[\]]*\]`)
	placeholder     = regexp.MustCompile(`\{[^{}]*\}`)
)

func (w *writer) expand(form string) string {
	for strings.Contains(form, "[") {
		form = innermostChoice.ReplaceAllStringFunc(form, func(choice string) string {
			return pick(w.random, strings.Split(choice[1:len(choice)-1], "|")...)
		})
	}
	return placeholder.ReplaceAllStringFunc(form, func(text string) string { return w.fill(text[1 : len(text)-1]) })
}

func (w *writer) fill(text string) string {
	if phrase, ok := phrases[text]; ok {
		return w.expand(phrase)
	}
	if condition, ok := strings.CutPrefix(text, "if "); ok {
		w.unfit = w.unfit || !w.holds(condition)
		return ""
	}
	r, ok := w.scope[text[:1]]
	switch {
	case !ok:
		return w.reject()
	case len(text) == 1:
		if !slices.Contains(w.tables, r.Table) {
			w.tables = append(w.tables, r.Table)
		}
		return r.Name + " " + r.alias
	case text[1] == ':':
		return w.constant(r, text[2:])
	}
	return w.property(r, text[2:])
}

func (w *writer) reject() string {
	w.unfit = true
	return ""
}

// holds keeps forms from tables on which they would take so long that no application would send them, or make no sense.
func (w *writer) holds(condition string) bool {
	c, p := w.scope["c"], w.scope["p"]
	switch condition {
	case "probed":
		return c.probed() && w.scope["s"].probed() && w.scope["l"].probed()
	case "sparse": // a parent has few enough children to compare each with each
		return c.Rows < 50*p.Rows
	case "small": // every parent can be listed
		return p.Rows <= small.most
	case "twice": // the child has two references to its parent
		return c.other != nil && c.other.target == p.Table
	}
	panic(fmt.Sprintf("there is no condition %q", condition))
}

func (w *writer) property(r role, name string) string {
	switch name {
	case "ref", "other":
		if r.find(name) == nil {
			return w.reject()
		}
		return r.alias + "." + r.find(name).name
	case "all":
		return strings.Join(r.columnNames(), ", ")
	case "narrow":
		return w.narrow(r)
	case "broad":
		return w.broad(r)
	case "few":
		return w.few(r)
	case "period":
		return w.period(r)
	case "order":
		return w.order(r)
	}
	phrase, ok := phrases["@."+name]
	if !ok {
		panic(fmt.Sprintf("there is no phrase %q", name))
	}
	return w.about(r, phrase)
}

// about expands a form in which @ stands for a role.
func (w *writer) about(r role, form string) string {
	return w.expand(strings.ReplaceAll(form, "@", r.alias))
}

func (r role) columnNames() (names []string) {
	for _, c := range r.columns {
		names = append(names, r.alias+"."+c.name)
	}
	return names
}
