package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// generator makes queries that nothing was tuned to: a random walk along keys picks a row in each table, and the filters
// are made to hold for those rows.
type generator struct {
	ctx    context.Context
	data   *dataSet
	random *rand.Rand
}

// link is a way to join a table to another: From[i] of the one equals To[i] of the other.
type link struct {
	table    *catalog.Table
	from, to []int
}

type walked struct {
	table *catalog.Table
	row   []scalar.Value
}

func (d *dataSet) generate(ctx context.Context, n int) ([]query, error) {
	g := generator{ctx, d, rand.New(rand.NewPCG(1, 1))}
	queries := make([]query, n)
	for i := range queries {
		var err error
		if queries[i], err = g.query(1 + i%5); err != nil {
			return nil, err
		}
		queries[i].name = fmt.Sprint("generated", i)
	}
	return queries, nil
}

func pick[E any](random *rand.Rand, list []E) E { return list[random.IntN(len(list))] }

// row returns one of the rows that satisfy conds, or nil.
func (g generator) row(table *catalog.Table, conds ...string) ([]scalar.Value, error) {
	rows, err := engine.Query(g.ctx, g.data.db, fmt.Sprintf("FROM %s t WHERE %s ORDER BY hash(hash(t) // %d) LIMIT 1",
		sqlgen.QuoteName(table.FullName()), strings.Join(append(conds, "true"), " AND "), 1+g.random.IntN(1000)))
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

func (g generator) query(tables int) (query, error) {
	first := pick(g.random, g.data.catalog.Tables())
	row, err := g.row(first)
	walk, conds := []walked{{first, row}}, []string(nil)
	for tries := 0; len(walk) < tables && tries < 20 && err == nil; tries++ {
		at := g.random.IntN(len(walk))
		links := g.links(walk[at].table)
		if len(links) == 0 {
			continue
		}
		l := pick(g.random, links)
		if slices.ContainsFunc(walk, func(w walked) bool { return w.table == l.table }) {
			continue
		}
		var sought, equalities []string
		for i, ordinal := range l.from {
			column := sqlgen.Quote(l.table.Columns[l.to[i]].Name)
			sought = append(sought, column+" = "+literal(walk[at].row[ordinal]))
			equalities = append(equalities, fmt.Sprintf("t%d.%s = t%d.%s", at, sqlgen.Quote(walk[at].table.Columns[ordinal].Name), len(walk), column))
		}
		if row, err = g.row(l.table, sought...); row != nil {
			walk, conds = append(walk, walked{l.table, row}), append(conds, equalities...)
		}
	}
	var from []string
	for i, w := range walk {
		from = append(from, fmt.Sprintf("%s t%d", sqlgen.QuoteName(w.table.FullName()), i))
	}
	for n := 1 + g.random.IntN(4); n > 0 && err == nil; n-- {
		var cond string
		at := g.random.IntN(len(walk))
		cond, err = g.filter(at, walk[at])
		conds = append(conds, cond)
	}
	return query{sql: "SELECT count(*) FROM " + strings.Join(from, ", ") + " WHERE " + strings.Join(conds, " AND "), tables: len(walk)}, err
}

// links lists the joins along a foreign key, and between two that refer to the same table.
// The latter also come with the other columns of the table's key that the partner has too.
func (g generator) links(table *catalog.Table) []link {
	var links []link
	for _, other := range g.data.catalog.Tables() {
		for _, key := range table.ForeignKeys {
			if key.References == other.FullName() {
				links = append(links, link{other, key.Columns, ordinals(other, key.Referenced)})
			}
		}
		for _, theirs := range other.ForeignKeys {
			if theirs.References == table.FullName() {
				links = append(links, link{other, ordinals(table, theirs.Referenced), theirs.Columns})
			}
			for _, ours := range table.ForeignKeys {
				if ours.References == theirs.References {
					plain := link{other, ours.Columns, theirs.Columns}
					links = append(links, plain, widen(table, plain))
				}
			}
		}
	}
	return links
}

func widen(table *catalog.Table, l link) link {
	for _, key := range table.Keys {
		for _, ordinal := range key.Columns {
			if to := l.table.Ordinal(table.Columns[ordinal].Name); to >= 0 && len(key.Columns) > 1 && len(l.from) == 1 && l.from[0] != ordinal {
				return link{l.table, []int{l.from[0], ordinal}, []int{l.to[0], to}}
			}
		}
	}
	return l
}

func ordinals(table *catalog.Table, names []string) []int {
	list := make([]int, len(names))
	for i, name := range names {
		list[i] = table.Ordinal(name)
	}
	return list
}

func literal(v scalar.Value) string {
	if v.IsNull() {
		return "NULL"
	}
	return scalar.QuoteLiteral(v.String())
}

// filter returns a condition that holds for the walked row. A second row supplies other constants.
func (g generator) filter(alias int, w walked) (string, error) {
	other, err := g.row(w.table)
	if err != nil {
		return "", err
	}
	cond := g.comparison(alias, w, other)
	if g.random.IntN(6) == 0 {
		cond = "(" + cond + " OR " + g.comparison(alias, walked{w.table, other}, w.row) + ")"
	}
	return cond, nil
}

func (g generator) comparison(alias int, w walked, other []scalar.Value) string {
	i := g.random.IntN(len(w.row))
	column, v, o := fmt.Sprintf("t%d.%s", alias, sqlgen.Quote(w.table.Columns[i].Name)), w.row[i], other[i]
	letters := []rune(v.Text())
	switch form := g.random.IntN(5); {
	case v.IsNull():
		return column + " IS NULL"
	case form == 0 || o.IsNull():
		return column + " = " + literal(v)
	case form == 1 || len(letters) > 0 && len(letters) <= 3:
		return fmt.Sprintf("%s IN (%s, %s)", column, literal(v), literal(o))
	case len(letters) > 0 && form == 2:
		return column + " LIKE " + scalar.QuoteLiteral("%"+string(letters[1:3])+"%")
	case len(letters) > 0:
		return column + " LIKE " + scalar.QuoteLiteral(string(letters[:form-2])+"%")
	case form == 2 && v.Compare(o) < 0:
		return fmt.Sprintf("%s BETWEEN %s AND %s", column, literal(v), literal(o))
	case form == 2:
		return fmt.Sprintf("%s BETWEEN %s AND %s", column, literal(o), literal(v))
	case form == 3:
		return column + " <= " + literal(v)
	}
	return column + " >= " + literal(v)
}
