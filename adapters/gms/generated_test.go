package gms_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/adapters/gms"
)

var generatedQueries = flag.Int("queries", 1500, "how many queries to generate")

// generator writes queries over three like tables.
type generator struct {
	*rand.Rand
	aliases int
}

// samples has the columns that can be compared with each other, and some of their values.
var samples = []struct{ columns, values []string }{
	{[]string{"id", "n", "m", "u", "d"}, []string{"0", "1", "2", "3", "5", "-1", "1.5", "300"}},
	{[]string{"s"}, []string{"'a'", "'A'", "'ab'", "''", "'b'"}},
	{[]string{"day"}, []string{"'2024-01-01'", "'2024-01-02'", "'2024-01-01 12:00:00'", "'2023-12-31'"}},
}

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *generator) tables() (script []string) {
	for _, name := range []string{"a", "b", "c"} {
		script = append(script, "CREATE TABLE "+name+" (id int PRIMARY KEY, n tinyint, m bigint NOT NULL, u int unsigned, "+
			"d decimal(4,1), s varchar(4), day date, KEY (n), KEY (s, m), KEY (d), KEY (day), KEY (u))")
		for id := range g.IntN(9) {
			script = append(script, fmt.Sprintf("INSERT INTO %s VALUES (%d, %s, %s, %s, %s, %s, %s)", name, id,
				g.pick("NULL", "-1", "1", "2", "3"), g.pick("0", "1", "2", "300"), g.pick("NULL", "0", "1", "5"),
				g.pick("NULL", "1", "1.5", "2"), g.pick("NULL", "'a'", "'A'", "'ab'", "''"),
				g.pick("NULL", "'2024-01-01'", "'2024-01-02'")))
		}
	}
	return script
}

// table returns a source of rows with the columns of a table, and its alias.
func (g *generator) table(depth int) (text, alias string) {
	g.aliases++
	alias, text = fmt.Sprint("t", g.aliases), g.pick("a", "b", "c", "common")
	if depth > 0 && g.IntN(5) == 0 {
		inner, name := g.table(depth - 1)
		text = fmt.Sprintf("(SELECT * FROM %s WHERE %s%s)", inner, g.condition([]string{name}, depth-1),
			g.pick("", " ORDER BY n DESC, id LIMIT 3", " ORDER BY id LIMIT 2 OFFSET 1"))
	}
	return text + " " + alias, alias
}

func (g *generator) condition(aliases []string, depth int) string {
	sample := samples[max(g.IntN(6)-3, 0)]
	column := func(from ...string) string { return g.pick(from...) + "." + g.pick(sample.columns...) }
	left, op := column(aliases[len(aliases)-1]), g.pick("=", "=", "=", "<", ">=", "<=>", "<>")
	switch choice := g.IntN(7 + 6*min(depth, 1)); choice {
	case 0, 1, 2:
		return left + " " + op + " " + column(aliases[:max(len(aliases)-1, 1)]...)
	case 3, 4:
		return left + " " + op + " " + g.pick(sample.values...)
	case 5:
		return left + g.pick(" IS NULL", " IS NOT NULL")
	case 6:
		return "coalesce(" + left + ", " + column(aliases...) + ") " + op + " " + column(aliases...)
	case 7, 8, 9:
		return "(" + g.condition(aliases, depth-1) + g.pick(" AND ", " OR ") + g.condition(aliases, depth-1) + ")"
	default:
		table, alias := g.table(depth - 1)
		rest := " FROM " + table + " WHERE " + g.condition(append(slices.Clip(aliases), alias), depth-1) + ")"
		listed := column(alias)
		if strings.HasSuffix(left, ".d") {
			listed = alias + ".d" // as written, the engine would round a decimal that it seeks among integers
		}
		return []string{
			g.pick("", "NOT ") + "EXISTS (SELECT 1",
			left + g.pick("", " NOT") + " IN (SELECT " + listed,
			left + " " + op + " (SELECT " + g.pick("min", "max") + "(" + column(alias) + ")",
		}[choice-10] + rest
	}
}

func (g *generator) query() string {
	from, first := g.table(1)
	aliases := []string{first}
	for range g.IntN(3) {
		table, alias := g.table(1)
		aliases = append(aliases, alias)
		from += g.pick(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ") + table + " ON " + g.condition(aliases, g.IntN(2))
	}
	from = " FROM " + from + " WHERE " + g.condition(aliases, 2)
	x, y := g.pick(aliases...), g.pick(aliases...)
	return "WITH common AS (SELECT * FROM a WHERE m < 300) SELECT " + g.pick(
		x+".id, "+y+".s"+from,
		"DISTINCT "+x+".n, "+y+".d"+from,
		x+".n, "+y+".day"+from+" ORDER BY 1 DESC, 2 LIMIT 3",
		x+".s, count(*), count(DISTINCT "+y+".n), sum("+y+".d), min("+y+".day)"+from+" GROUP BY 1",
		"count("+x+".n), max("+y+".u), avg("+x+".m)"+from,
		x+".id, (SELECT count(*) FROM b z WHERE z.n = "+y+".m)"+from,
		x+".n, rank() OVER (PARTITION BY "+y+".s ORDER BY "+x+".n)"+from,
		x+".n"+from+g.pick(" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT ")+"SELECT n FROM c",
	)
}

// asWritten takes from an engine the rules that optimize. They are wrong on one of these queries in a few hundred.
func asWritten(e *sqle.Engine) *sqle.Engine {
	optimizing := []string{
		"optimizeJoins", "unnestInSubqueries", "unnestExistsSubqueries", "hoistOutOfScopeFilters", "pushFilters",
		"pushdownSubqueryAliasFilters", "applyIndexesFromOuterScope", "replaceIdxSort", "replaceAgg", "replaceCrossJoins",
	}
	for _, batch := range e.Analyzer.Batches {
		batch.Rules = slices.DeleteFunc(slices.Clone(batch.Rules), func(r analyzer.Rule) bool {
			return slices.Contains(optimizing, r.Id.String())
		})
	}
	return e
}

func TestGeneratedQueriesAgree(t *testing.T) {
	const perDatabase = 50
	compared := 0
	for seed := range *generatedQueries / perDatabase {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		options := gms.Options{}
		if seed%2 == 0 {
			options.CostModel = freeIndexes()
		}
		db := open(t, options, g.tables()...)
		oracle := asWritten(db.own)
		for range perDatabase {
			query, planned := g.query(), db.planner.Counts().Planned
			got, err := run(newContext(t.Context(), db.provider), db.weir, query)
			if db.planner.Counts().Planned == planned {
				continue
			}
			require.NoError(t, err, "seed %d: %s", seed, query)
			if want, err := run(newContext(t.Context(), db.provider), oracle, query); err == nil {
				compared++
				assert.ElementsMatch(t, want, got, "seed %d: %s", seed, query)
			}
		}
		for reason := range db.planner.Counts().Left {
			assert.NotRegexp(t, "^a plan |^a fault", reason)
		}
	}
	t.Logf("compared %d", compared)
	assert.Greater(t, compared, *generatedQueries*9/10)
}
