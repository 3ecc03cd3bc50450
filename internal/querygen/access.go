package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// addOtherIndexes adds a long index, and some that are partial, hashed, covering or on an expression.
func (t *Table) addOtherIndexes(r *rand.Rand) {
	ref := t.ref
	one, s := scalar.Const(scalar.IntValue(1), scalar.Int), t.Ordinal("s")
	for i := range r.IntN(4) {
		index := &catalog.Index{Name: fmt.Sprint(t.Name, "_other", i)}
		desc := r.IntN(4) == 0
		for _, ordinal := range r.Perm(len(t.Columns))[:1+r.IntN(3)] {
			desc = desc != (r.IntN(8) == 0)
			column := catalog.IndexColumn{Ordinal: ordinal, Desc: desc, NullsFirst: desc != (r.IntN(6) == 0)}
			index.Columns = append(index.Columns, column)
		}
		list := &t.SpecialIndexes
		switch r.IntN(8) {
		case 0, 1:
			index.Where = []*scalar.Expr{
				scalar.Compare(scalar.OpGt, ref(aColumn), one), scalar.IsNull(ref(uColumn)),
				scalar.Not(scalar.IsNull(ref(index.Columns[0].Ordinal))),
				scalar.Or(scalar.Eq(ref(aColumn), one), scalar.IsNull(ref(s))),
			}[r.IntN(4)]
		case 2:
			lower := scalar.Call(scalar.Builtin("lower", scalar.Text), ref(s))
			index.Columns[0].Ordinal, index.Columns[0].Expr = -1, lower
		case 3:
			index.Columns[0].Ordinal, index.Columns[0].Pattern = s, true
		case 4:
			list, index.Method = &t.Indexes, catalog.Hash
			index.Columns = []catalog.IndexColumn{{Ordinal: index.Columns[0].Ordinal}}
		default:
			list, index.Include = &t.Indexes, []int{idColumn, aColumn}
		}
		*list = append(*list, index)
	}
}

// createIndex returns the SQL that makes an index of the table.
func (t Table) createIndex(index *catalog.Index) string {
	name := func(c scalar.ColID) string { return t.Columns[c-1].Name }
	keys := mapped(index.Columns, func(c catalog.IndexColumn) string {
		return storedText(c, name) + when(c.Pattern, " text_pattern_ops") + direction(c.Desc, c.NullsFirst)
	})
	sql := fmt.Sprintf("CREATE INDEX %s ON %s%s (%s)", index.Name, t.Name,
		when(index.Method == catalog.Hash, " USING hash"), list(keys))
	sql += when(index.Include != nil, " INCLUDE ("+t.names(index.Include)+")")
	if index.Where != nil {
		sql += " WHERE " + scalar.Format(index.Where, name)
	}
	return sql
}

func storedText(c catalog.IndexColumn, name func(scalar.ColID) string) string {
	if c.Expr != nil {
		return scalar.Format(c.Expr, name)
	}
	return name(scalar.ColID(c.Ordinal + 1))
}

// sought reads a table in a way that one of its indexes serves, or nearly does.
func (g *generator) sought(e env, want []kind) relation {
	defer g.enter("sought")()
	t := pick(g, g.db.Tables...)
	from, indexes := g.read(t.Table), slices.Concat(t.Indexes, t.SpecialIndexes)
	if len(indexes) == 0 {
		return g.selection(e, want)
	}
	own, values := from.cols, scope{env: env{depth: 3}, local: e.outer}
	form, keyword := g.weighted(3, 6, 2, 2, 2, 4), " WHERE "
	if form == 5 {
		outer := g.table()
		from, values.local = combine(outer, pick(g, "JOIN", "LEFT JOIN"), from, "TRUE"), outer.cols
		keyword = " AND "
	}
	index := pick(g, indexes...)
	conds, rest := g.seeking(own, index, values)
	if g.chance(30) && len(conds) > 0 {
		others, _ := g.seeking(own, pick(g, index, pick(g, indexes...)), values)
		if len(others) == 0 || g.chance(25) {
			others = append(others, g.point(pick(g, own...), values))
		}
		conds = []string{"(" + strings.Join(conds, " AND ") + " OR " + strings.Join(others, " AND ") + ")"}
	}
	b := block{scope: scope{env: env{depth: 3}, local: from.cols}, key: from.key}
	if g.chance(20) {
		conds = append(conds, g.predicate(b.scope))
	}
	b.sql = from.sql + when(len(conds) > 0, keyword+strings.Join(conds, " AND "))
	rest = append(uncomputed(rest), pick(g, own...))
	switch keys := rest[:1+g.below(min(len(rest), 2))]; form {
	case 1:
		items := slices.Concat(rest[:1], g.someColumns(own, 2))
		page := g.limited(g.finish(b, items), []sortKey{{0, g.direction()}})
		return g.decided(e, g.reshaped(page, want, 0, 0), want)
	case 2, 3:
		grouped := block{sql: b.sql + " GROUP BY " + list(textsOf(keys)), key: keys}
		grouped.scope = scope{env: env{depth: 3}, local: keys}
		if measured := rest[min(len(keys), len(rest)-1)]; form == 3 {
			extreme := term{sql: g.extreme(measured.kind, measured.sql), kind: measured.kind}
			grouped.local, grouped.favored = append([]term{extreme}, keys...), only(extreme.kind == integer, 1)
		}
		return g.finish(grouped, g.items(grouped.scope, want))
	case 4:
		on := list(textsOf(keys))
		r := g.selectFrom(g.items(b.scope, want), b.sql+" ORDER BY "+on+", "+g.totalOrder(b))
		r.sql, r.sealed = "SELECT DISTINCT ON ("+on+")"+strings.TrimPrefix(r.sql, "SELECT"), true
		return r
	}
	return g.finish(b, g.items(b.scope, want))
}

// seeking returns conditions that pick ranges of an index, and the columns of it that they leave open.
func (g *generator) seeking(own []term, index *catalog.Index, values scope) (conds []string, rest []term) {
	defer g.enter("seeking")()
	name := func(c scalar.ColID) string { return own[c-1].sql }
	rest = mapped(index.Columns, func(c catalog.IndexColumn) term {
		if c.Expr != nil {
			return term{sql: storedText(c, name), kind: text, computed: true}
		}
		return own[c.Ordinal]
	})
	if index.Where != nil {
		a := own[aColumn].sql
		conds = append(conds, pick(g, "("+scalar.Format(index.Where, name)+")", a+" >= 2", a+" >= 1", a+" IN (1, 2)"))
	}
	for len(rest) > 0 && g.chance(30+only(len(rest) > 1, 35)) {
		conds, rest = append(conds, g.point(rest[0], values)), rest[1:]
	}
	for i := 0; len(rest) > 0 && i < 2 && g.chance(50); i++ {
		conds = append(conds, g.bound(rest, values))
	}
	return conds, rest
}

// value is a constant, or a column of another row.
func (g *generator) value(k kind, values scope) string {
	if others := ofKind(values.local, k); len(others) > 0 && g.chance(70) {
		return pick(g, others...).sql
	}
	return g.constant(k)
}

func (g *generator) point(key term, values scope) string {
	switch g.weighted(3, 4, 1, only(key.kind == integer, 1)) {
	case 3:
		return key.sql + " = ANY (" + g.array(g.value(integer, values)) + ")"
	case 1:
		return fmt.Sprintf("%s IN (%s, %s, %s)", key.sql,
			g.value(key.kind, values), g.value(key.kind, values), g.constant(key.kind))
	case 2:
		return key.sql + " IS NULL"
	}
	return key.sql + " = " + g.value(key.kind, values)
}

// array returns one of integers that ends in a value, and whose elements the binder does not list.
func (g *generator) array(last string) string {
	return fmt.Sprintf("array_append(CAST(%s AS bigint[]), CAST(%s AS bigint))", pick(g, "'{1,2,1}'", "'{NULL,0}'", "NULL"), last)
}

// bound confines the first of some keys to a range, or all of them by a comparison of rows.
func (g *generator) bound(keys []term, values scope) string {
	key, op := keys[0], pick(g, " > ", " <= ", " < ", " >= ")
	isMoment := key.kind >= date && key.kind <= instant
	switch g.weighted(2, only(len(keys) > 1, 3), only(key.kind == text, 4), only(isMoment, 8)) {
	case 1:
		row := mapped(keys, func(key term) string { return g.value(key.kind, values) })
		return "(" + list(textsOf(keys)) + ")" + op + "(" + list(row) + ")"
	case 2:
		return key.sql + " LIKE " + pick(g, "'a%'", "'a_'", "'B%'", "'ab%'", "'a%b'")
	case 3:
		return g.ofPeriod(key, pick(g, " = ", op), values)
	}
	return key.sql + op + g.value(key.kind, values)
}

// deepPage skips some rows in the order of a table's key, if it has one.
func (g *generator) deepPage(_ env, want []kind) relation {
	from := g.table()
	if from.key != nil {
		offset := pick(g, "1", "2", "5")
		if g.chance(50) { // a parameter counts as deep
			offset = g.param(scalar.IntValue(2), "2")
		}
		page := " ORDER BY " + list(textsOf(from.key)) + " LIMIT " + pick(g, "1", "3") + " OFFSET " + offset
		from = g.derived(g.selectFrom(from.cols, from.sql+where(g.perhaps(15, over(from.cols))...)+page))
	}
	return g.showing(from.sql, want, nil, from.cols)
}

// inMonth selects a year and a month of a date or timestamp, if the table has one.
func (g *generator) inMonth(_ env, want []kind) relation {
	from := g.table()
	conds := g.perhaps(30, over(from.cols))
	if moments := slices.Concat(ofKind(from.cols, date), ofKind(from.cols, timestamp)); len(moments) > 0 {
		conds = append(conds, "extract(year FROM "+pick(g, moments...).sql+") = 2024",
			"extract(month FROM "+pick(g, moments...).sql+") = "+pick(g, "1", "2", "3", "12"))
	}
	return g.showing(from.sql+where(conds...), want, nil, from.cols)
}

// ofPeriod compares the day, month or year of a date or timestamp.
func (g *generator) ofPeriod(key term, op string, values scope) string {
	switch g.weighted(3, 3, 1, 2) {
	case 1:
		// The start of a date's period is an instant.
		k, unit := key.kind, pick(g, "'day', ", "'month', ", "'hour', ", "'week', ")
		if k == date {
			return "date_trunc(" + unit + "CAST(" + key.sql + " AS timestamp))" + op + g.constant(timestamp)
		}
		value := g.value(k, values)
		return "date_trunc(" + unit + key.sql + ")" + op + pick(g, "date_trunc("+unit+value+")", value)
	case 2:
		return "extract(year FROM " + key.sql + ")" + op + pick(g, "2024", "2023")
	case 3:
		return key.sql + op + g.value(g.partner(key.kind), values)
	}
	return "CAST(" + key.sql + " AS date)" + op + g.value(date, values)
}
