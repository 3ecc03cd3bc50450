package logical

import (
	"strings"

	"github.com/weir/weir/scalar"
)

// Describer is an operator, logical or physical, that has more to show than its name.
type Describer interface {
	Describe(d *Description)
}

// Description collects an operator's details as text. Its methods leave out what is empty.
type Description struct {
	// ColName names a column.
	ColName func(scalar.ColID) string
	Details []Detail
}

// Detail is one part of a description. The first may have no label: a table's name, a filter's condition.
type Detail struct {
	Label, Text string
}

// Add adds a detail whose text is a list.
func (d *Description) Add(label string, items ...string) {
	if text := strings.Join(items, ", "); text != "" {
		d.Details = append(d.Details, Detail{label, text})
	}
}

// Expr returns an expression as SQL.
func (d *Description) Expr(e *scalar.Expr) string { return scalar.Format(e, d.ColName) }

// Exprs returns each expression as SQL.
func (d *Description) Exprs(exprs []*scalar.Expr) []string { return texts(exprs, d.Expr) }

// Conds adds a conjunction.
func (d *Description) Conds(label string, conds []*scalar.Expr) {
	if len(conds) > 0 {
		d.Add(label, d.Expr(scalar.And(conds...)))
	}
}

// Cols adds a list of columns.
func (d *Description) Cols(label string, cols []scalar.ColID) {
	d.Add(label, texts(cols, d.ColName)...)
}

// Order adds an ordering.
func (d *Description) Order(label string, o Ordering) { d.Add(label, texts(o, d.sortKey)...) }

func (d *Description) sortKey(k SortKey) string {
	text := d.ColName(k.Col)
	if k.Desc {
		text += " DESC"
	}
	switch {
	case k.NullsFirst && !k.Desc:
		text += " NULLS FIRST"
	case k.Desc && !k.NullsFirst:
		text += " NULLS LAST"
	}
	return text
}

// String returns the details on one line.
func (d *Description) String() string {
	return strings.Join(texts(d.Details, func(detail Detail) string {
		return strings.TrimPrefix(detail.Label+" "+detail.Text, " ")
	}), " ")
}

func aliased(name, alias string) string {
	if alias == "" || alias == name {
		return name
	}
	return name + " AS " + alias
}

func texts[E any](list []E, text func(E) string) []string {
	out := make([]string, len(list))
	for i, e := range list {
		out[i] = text(e)
	}
	return out
}
