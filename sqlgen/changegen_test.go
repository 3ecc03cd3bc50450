package sqlgen_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weir/weir/internal/testserver"
)

var generatedChanges = flag.Int("changes", 100, "how many statements TestGeneratedChanges tries")

// changeMaker writes UPDATEs and DELETEs on tables t0 to t2, each with an id and indexed columns a and b.
type changeMaker struct {
	*rand.Rand
	aliases int
}

func (m *changeMaker) pick(options ...string) string { return options[m.IntN(len(options))] }

func (m *changeMaker) setup() string {
	var text strings.Builder
	for table, size := range []int{60, 25, 6} {
		fmt.Fprintf(&text, "CREATE TABLE t%d (id int PRIMARY KEY, a int, b int); CREATE INDEX ON t%[1]d (a); "+
			"CREATE INDEX ON t%[1]d (b, a); INSERT INTO t%[1]d VALUES (0, NULL, NULL)", table)
		for id := 1; id < size; id++ {
			fmt.Fprintf(&text, ", (%d, %d, %s)", id, m.IntN(size), m.pick("NULL", "0", "1", "2", "3", "4"))
		}
		text.WriteString(";\n")
	}
	return text.String()
}

// table returns an item of FROM and its alias.
func (m *changeMaker) table() (item, alias string) {
	m.aliases++
	alias = fmt.Sprint("r", m.aliases)
	return m.pick("t0 ", "t1 ", "t2 ") + alias, alias
}

func (m *changeMaker) column(aliases ...string) string {
	return m.pick(aliases...) + m.pick(".id", ".a", ".b")
}

// subquery returns a FROM and WHERE that may read the outer rows, and a column of it.
func (m *changeMaker) subquery(depth int, outer []string) (rest, column string) {
	item, alias := m.table()
	cond := m.column(alias) + m.pick(" = ", " = ", " < ") + m.column(outer...)
	if m.IntN(3) == 0 {
		cond = m.condition(depth-1, alias)
	}
	return " FROM " + item + " WHERE " + cond + m.pick("", " AND "+m.condition(depth-1, alias)), m.column(alias)
}

func (m *changeMaker) value(depth int, aliases ...string) string {
	if depth <= 0 || m.IntN(2) == 0 {
		column := m.column(aliases...)
		return m.pick(column, column+" + 1", "12 / nullif("+column+", 0)", "coalesce("+column+", 7)", "3", "NULL::int")
	}
	rest, column := m.subquery(depth, aliases)
	return m.pick("(SELECT "+m.pick("min", "count", "sum")+"("+column+")"+rest+")",
		"(SELECT "+column+rest+" ORDER BY 1 DESC LIMIT 1)")
}

func (m *changeMaker) condition(depth int, aliases ...string) string {
	column := m.column(aliases...)
	switch kind := m.IntN(7); {
	case depth <= 0 || kind < 2:
		return column + m.pick(" = 2", " > 20", " >= 1", " BETWEEN 2 AND 5", " IN (1, 4, 9)", " IS NULL", " = ANY ('{0,3}')")
	case kind == 2:
		return "(" + m.condition(depth-1, aliases...) + m.pick(" AND ", " OR ") + m.condition(depth-1, aliases...) + ")"
	case kind == 3:
		return column + m.pick(" = ", " < ") + m.value(depth, aliases...)
	}
	rest, found := m.subquery(depth, aliases)
	test := m.pick("EXISTS", "NOT EXISTS", column+" IN", column+" NOT IN", column+" > ALL")
	return test + " (SELECT " + found + rest + m.pick("", "", " ORDER BY 1 LIMIT 3") + ")"
}

// statement joins another table only by its key, so that no row has two values to take.
func (m *changeMaker) statement() string {
	target, alias := m.table()
	aliases, other, where := []string{alias}, "", ""
	if m.IntN(3) == 0 {
		item, second := m.table()
		aliases, other, where = append(aliases, second), item, second+".id = "+m.column(alias)+" AND "
	}
	where = " WHERE " + where + m.condition(2, aliases...) + m.pick("", " RETURNING "+m.value(1, aliases...))
	with := func(keyword string) string {
		if other == "" {
			return ""
		}
		return keyword + other
	}
	if m.IntN(3) == 0 {
		return "DELETE FROM " + target + with(" USING ") + where
	}
	set := m.pick("a = "+alias+".a + 5", "id = "+alias+".id + 100", "a = "+m.value(2, aliases...)) +
		m.pick("", ", b = "+m.value(2, aliases...))
	return "UPDATE " + target + " SET " + set + with(" FROM ") + where
}

func TestGeneratedChanges(t *testing.T) {
	m := &changeMaker{Rand: rand.New(rand.NewPCG(1, 2))}
	b := newChangeBench(t, testserver.Require(t, testserver.Postgres), m.setup())
	for range *generatedChanges {
		b.check(t, m.statement(), nil)
	}
}
