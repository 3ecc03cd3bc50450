package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Twins makes materialized views and queries that differ little: all take their joins, conditions, keys and calls from
// the same few. Every query has one right answer.
type Twins struct {
	r    *rand.Rand
	root string
	// joins each add a table, which is called x, y or z. The root is called t.
	joins              []string
	conds, keys, calls []string
}

var (
	twinConds = []string{
		"@.a > 0", "@.a > 1", "@.a >= 1", "@.a = 2", "@.a IN (1, 2)", "@.a < 3", "@.a IS NULL", "@.a IS NOT NULL",
		"@.a = 9", "@.b <> 0", "@.b = 1", "@.a = @.b", "(@.a = 2 OR @.b = 1)", "@.d > 1", "@.d = 1.5", "@.s > 'a'",
		"@.s LIKE 'a%'", "@.id < 8", "@.id < 4", "@.u > 2", "@.a <> 0 AND 6 / @.a > 2", "t.a <= @.b", "t.b = @.b",
	}
	twinKeys  = []string{"@.a", "@.a", "@.b", "@.s", "@.d", "@.id", "@.u", "@.a % 2", "coalesce(@.b, 7)", "@.a IS NULL"}
	twinCalls = []string{
		"count(*)", "count(@.a)", "sum(@.a)", "avg(@.a)", "min(@.a)", "max(@.s)", "sum(@.d)", "avg(@.d)", "count(@.d)",
		"sum(@.b)", "count(DISTINCT @.a)", "sum(DISTINCT @.b)", "sum(@.a * t.b)", "count(*) FILTER (WHERE @.a > 1)",
		"sum(@.d) FILTER (WHERE @.b = 1)", "sum(6 / @.a) FILTER (WHERE @.a <> 0)", "bool_or(@.a > 1)",
		"coalesce(sum(@.a), 0) + 1", "count(@.id)",
	}
)

// NewTwins picks the parts for one database.
func NewTwins(db *Database, r *rand.Rand) *Twins {
	root := db.Tables[1+r.IntN(len(db.Tables)-1)]
	w := &Twins{r: r, root: root.Name}
	from, table := "t", root.Table
	for _, alias := range []string{"x", "y", "z"} {
		target, on := db.Tables[r.IntN(len(db.Tables))].Table, w.one("t.a = @.a", "t.u = @.id", "t.a = @.u AND @.b > 0")
		if keys := table.ForeignKeys; len(keys) > 0 && r.IntN(4) > 0 {
			key := keys[r.IntN(len(keys))]
			var equalities []string
			for i, name := range key.Referenced {
				column := from + "." + table.Columns[key.Columns[i]].Name
				equalities, w.keys = append(equalities, column+" = @."+name), append(w.keys, column)
			}
			target, on = db.table(key.References), strings.Join(equalities, " AND ")
		}
		join := w.one("JOIN", "JOIN", "JOIN", "LEFT JOIN") + " " + target.Name + " @ ON " + on
		w.joins = append(w.joins, strings.ReplaceAll(join, "@", alias))
		if from, table = "t", root.Table; r.IntN(3) == 0 {
			from, table = alias, target
		}
	}
	w.conds, w.calls = w.some(twinConds, 5), append(w.some(twinCalls, 4), "count(*)", "sum(t.a)", "count(t.a)")
	w.keys = append(append(w.keys, w.some(twinKeys, 3)...), "t.a")
	return w
}

func (w *Twins) one(list ...string) string { return list[w.r.IntN(len(list))] }

// some returns n of the templates, each for one of the tables.
func (w *Twins) some(templates []string, n int) (parts []string) {
	for range n {
		parts = append(parts, strings.ReplaceAll(w.one(templates...), "@", w.one("t", "t", "t", "t", "x", "x", "y")))
	}
	return parts
}

// View returns the definition of a view, which has more columns and fewer conditions than a query.
func (w *Twins) View() string { return w.statement(15, 85) }

// Query returns a query.
func (w *Twins) Query() string {
	if w.r.IntN(8) == 0 {
		return w.View()
	}
	sql := w.statement(35, 25)
	switch w.r.IntN(10) {
	case 0:
		return "SELECT * FROM (" + sql + ") q WHERE c0 IS NOT NULL"
	case 1:
		return "SELECT count(*) FROM (" + sql + " LIMIT 3) q"
	case 2, 3:
		return "SELECT * FROM (" + sql + ") p, (" + w.statement(15, 25) + ") q"
	}
	return sql
}

// statement has each condition, and each key and call, with a chance in percent.
func (w *Twins) statement(conds, columns int) string {
	from, absent := w.root+" t", []string(nil)
	present := func(part string) bool {
		return !slices.ContainsFunc(absent, func(alias string) bool { return strings.Contains(part, alias+".") })
	}
	for i, join := range w.joins {
		if present(join) && w.r.IntN(2+i) == 0 {
			from += " " + join
		} else {
			absent = append(absent, "xyz"[i:i+1])
		}
	}
	take := func(parts []string, percent int) []string {
		return slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
			return !present(part) || w.r.IntN(100) >= percent
		})
	}
	where, keys, rest := take(w.conds, conds), take(w.keys, columns), ""
	if w.r.IntN(200) < conds {
		where = append(where, w.one("", "NOT ")+"EXISTS (SELECT FROM t0 e WHERE e.a = t.a"+w.one(")", " GROUP BY e.b)"))
	}
	outputs := keys
	if w.r.IntN(3) > 0 {
		outputs = slices.Concat(keys, take(w.calls, columns), []string{w.one("count(*)", "count(*)", "sum(t.a)")})
		if len(keys) > 0 {
			rest = " GROUP BY " + fmt.Sprintf(w.one("%s", "%s", "%s", "%s", "%s", "%s", "ROLLUP (%s)"), list(keys))
		}
		rest += when(w.r.IntN(8) == 0, w.one(" HAVING count(*) > 1", " HAVING count(*) > 2", " HAVING sum(t.a) > 0"))
	} else if outputs = append(outputs, "t.a"); columns > 50 {
		outputs = append(outputs, take([]string{"t.b", "t.d", "t.s", "t.id", "t.u", "x.a", "x.b", "x.d"}, columns)...)
	}
	named := make([]string, len(outputs))
	for i, output := range outputs {
		named[i] = fmt.Sprintf("%s AS c%d", output, i)
	}
	return "SELECT " + when(w.r.IntN(12) == 0, "DISTINCT ") + list(named) + " FROM " + from +
		when(len(where) > 0, " WHERE "+strings.Join(where, " AND ")) + rest
}

// Views returns the definitions of materialized views that serve parts of many a query on the database.
func (db *Database) Views() (definitions []string) {
	for i := 0; i < len(db.Tables) && db.features.Views; i++ {
		t := db.Tables[i]
		definitions = append(definitions,
			"SELECT * FROM "+t.Name,
			"SELECT id, a, b FROM "+t.Name,
			"SELECT a, b, s, count(*), sum(d), count(d), min(id), max(id), sum(u) FROM "+t.Name+" GROUP BY a, b, s")
		for _, key := range t.ForeignKeys {
			definitions = append(definitions, fmt.Sprintf("SELECT * FROM %s t JOIN %s x ON (%s) = (x.%s)",
				t.Name, key.References, "t."+strings.ReplaceAll(t.names(key.Columns), ", ", ", t."),
				strings.Join(key.Referenced, ", x.")))
		}
	}
	return definitions
}
