package calibrate

import (
	"fmt"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// All the probe tables have these columns. Each but id is spread evenly, in no order, over a number of values:
// small, medium and large refer to the tables of those names, and a to d have a thousand values. There are also texts of four values.
var columnNames = []string{"id", "small", "medium", "large", "a", "b", "c", "d"}

const textValues = 4

var textNames = []string{"s", "t", "u", "v"}

type table struct {
	name string
	rows int
}

// tablesFor sizes the tables so that a probe takes a fraction of a second.
func tablesFor(dialect *sqlgen.Dialect) []table {
	facts := 1 << 22
	switch dialect.String() {
	case sqlgen.Postgres.String():
		facts = 1 << 18
	case sqlgen.Trino.String():
		facts = 1 << 21
	}
	return []table{{"weir_small", 1 << 9}, {"weir_medium", 1 << 15}, {"weir_large", facts / 4}, {"weir_fact", facts}}
}

// distinct returns the number of values that each column ranges over.
func (t table) distinct(all []table) []int {
	return []int{t.rows, all[0].rows, all[1].rows, all[2].rows, 1000, 1000, 1000, 1000}
}

// Setup returns the commands that make the tables which the probes read. Their names start with weir_.
func Setup(dialect *sqlgen.Dialect) (commands []string) {
	all := tablesFor(dialect)
	for _, t := range all {
		list := []string{"CAST(i AS INTEGER) AS id"}
		for k, values := range t.distinct(all)[1:] {
			list = append(list, scattered(len(list), values)+" AS "+columnNames[k+1])
		}
		for _, name := range textNames {
			list = append(list, "'a name, number ' || CAST("+scattered(len(list), textValues)+" AS VARCHAR) AS "+name)
		}
		numbers := fmt.Sprintf("generate_series(CAST(0 AS BIGINT), %d) AS s (i)", t.rows-1)
		if dialect.String() == sqlgen.Trino.String() { // whose sequences are short
			numbers = fmt.Sprintf("(SELECT high + low AS i FROM UNNEST(sequence(0, %d, 512)) AS h (high), UNNEST(sequence(0, 511)) AS l (low))", t.rows-1)
		}
		commands = append(commands, "CREATE TABLE "+t.name+" AS SELECT "+strings.Join(list, ", ")+" FROM "+numbers)
		if dialect.String() == sqlgen.Postgres.String() {
			commands = append(commands, "CREATE INDEX ON "+t.name+" (id)", "CREATE INDEX ON "+t.name+" (large)", "VACUUM ANALYZE "+t.name)
		}
	}
	return commands
}

// scattered returns SQL for one of some values in the row numbered i. A square modulo a prime differs for each seed.
func scattered(seed, values int) string {
	return fmt.Sprintf("CAST((i * 389 + %d) * (i * 389 + %[1]d) %% 2147483647 %% %d AS INTEGER)", 100_003*seed, values)
}

// describe returns the tables with exact statistics. They have no keys, so that no rewrite saves a probe its work.
func describe(all []table) (*catalog.Memory, *stats.Set) {
	tables, statistics := catalog.NewMemory(), &stats.Set{}
	for _, t := range all {
		described := &catalog.Table{Name: t.name}
		known := &stats.Table{Rows: float64(t.rows), Columns: map[string]*stats.Column{}}
		for i, values := range t.distinct(all) {
			described.Columns = append(described.Columns, catalog.Column{Name: columnNames[i], Type: scalar.Int})
			known.Columns[columnNames[i]] = &stats.Column{
				Distinct: float64(min(values, t.rows)), Histogram: []scalar.Value{scalar.IntValue(0), scalar.IntValue(int64(values - 1))},
			}
		}
		for _, name := range textNames {
			described.Columns = append(described.Columns, catalog.Column{Name: name, Type: scalar.Text})
			known.Columns[name] = &stats.Column{Distinct: textValues}
		}
		for _, name := range []string{"id", "large"} {
			described.Indexes = append(described.Indexes, &catalog.Index{Name: name, Columns: []catalog.IndexColumn{{Ordinal: described.Ordinal(name)}}})
		}
		tables.Put(described)
		statistics.Put(described.FullName(), known)
	}
	return tables, statistics
}

// probe is a query that spends its time in one or two operators.
type probe struct {
	name, sql string
	// indexed probes are planned with indexes and without hashing. They are only for an engine that has indexes.
	indexed bool
}

func probes() []probe {
	const shared = "WITH c AS MATERIALIZED (SELECT a, b, c, d FROM weir_large) "
	all := []probe{
		{name: "start", sql: "SELECT sum(a) FROM weir_small"},
		{name: "scan", sql: "SELECT sum(a) FROM weir_fact"},
		{name: "scan, wide", sql: "SELECT sum(a), sum(b), sum(c), sum(d), sum(small), sum(medium) FROM weir_fact"},
		{name: "scan, filter", sql: "SELECT sum(a) FROM weir_fact WHERE a < 10"},
		{name: "scan, wide filter", sql: "SELECT sum(a), sum(b), sum(c), sum(d) FROM weir_fact WHERE a < 100"},
		{name: "expressions", sql: "SELECT sum(a), sum(a * a), max(a * 3), min(a * 5), max(a * 7), min(a * 11) FROM weir_fact"},
		{name: "filtered calls", sql: "SELECT sum(a) FILTER (WHERE b < 200), sum(a) FILTER (WHERE b > 700), " +
			"sum(a) FILTER (WHERE c < 200), sum(a) FILTER (WHERE c > 700) FROM weir_fact"},
		{name: "group, 2 texts", sql: "SELECT s, t, sum(a) FROM weir_fact GROUP BY s, t"},
		{name: "group, 4 texts", sql: "SELECT s, t, u, v, sum(a) FROM weir_fact GROUP BY s, t, u, v"},
		{name: "top-n", sql: "SELECT medium, a FROM weir_fact ORDER BY medium, a LIMIT 10"},
		{name: "sort", sql: "SELECT sum(n * b) FROM (SELECT b, rank() OVER (ORDER BY medium, a) AS n FROM weir_large) q"},
		{name: "sort, medium", sql: "SELECT sum(n * b) FROM (SELECT b, rank() OVER (ORDER BY medium, a) AS n FROM weir_medium) q"},
		{name: "loop", sql: "SELECT count(*) FROM weir_small x JOIN weir_medium y ON x.a * y.a < x.b AND y.c < 100"},
		{name: "CTE, 2 reads", sql: shared + "SELECT sum(a), sum(b) FROM c UNION ALL SELECT sum(c), sum(d) FROM c"},
		{name: "CTE, 6 reads", sql: shared + "SELECT sum(a), sum(b) FROM c UNION ALL SELECT sum(c), sum(d) FROM c UNION ALL SELECT sum(a), sum(c) FROM c " +
			"UNION ALL SELECT sum(b), sum(d) FROM c UNION ALL SELECT sum(a), sum(d) FROM c UNION ALL SELECT sum(b), sum(c) FROM c"},
		{"index range", "SELECT sum(a) FROM weir_fact WHERE large < 5000", true},
		{"lookup of one", "SELECT sum(f.a) FROM weir_medium m JOIN weir_large f ON f.id = m.large", true},
		{"lookup of few", "SELECT sum(f.a) FROM weir_medium m JOIN weir_fact f ON f.large = m.id", true},
		{"lookup, small table", "SELECT sum(f.a) FROM weir_medium m JOIN weir_small f ON f.id = m.small", true},
	}
	for _, size := range []string{"small", "medium", "large"} {
		join := fmt.Sprintf(" FROM weir_fact f JOIN weir_%s t ON f.%[1]s = t.id", size)
		all = append(all,
			probe{name: "join, " + size, sql: "SELECT sum(f.a + t.a)" + join},
			probe{name: "join, wide " + size, sql: "SELECT sum(f.a + t.a + t.b + t.c + t.d + t.small)" + join},
			probe{name: "join, a tenth of " + size, sql: "SELECT sum(f.a + t.a)" + join + " WHERE t.b < 100"},
			probe{name: "join, a hundredth of " + size, sql: "SELECT sum(f.a + t.a)" + join + " WHERE t.b < 10"},
			// The factor keeps an engine from indexing an array by the key, which few real groupings allow.
			probe{name: "group, " + size, sql: fmt.Sprintf("SELECT max(s + k) FROM (SELECT %s * 1021 AS k, sum(a) AS s FROM weir_fact GROUP BY 1) q", size)})
	}
	return append(all,
		probe{name: "join, equal sizes", sql: "SELECT sum(x.a + y.a) FROM weir_large x JOIN weir_large y ON x.large = y.id"},
		probe{name: "group, unique", sql: "SELECT max(s + k) FROM (SELECT id * 1021 AS k, sum(a) AS s FROM weir_large GROUP BY 1) q"})
}
