package sqlgen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

const shop = `CREATE TABLE item (id int PRIMARY KEY, kind int, price int);
	CREATE TABLE sale (id int PRIMARY KEY, item int NOT NULL REFERENCES item, price int, note text)`

func planShop(t *testing.T, tune func(*weir.Options), sql string) *physical.Plan {
	tables, err := frontend.Schema(shop)
	require.NoError(t, err)
	q, err := frontend.Bind(tables, sql)
	require.NoError(t, err)
	statistics := &stats.Set{}
	statistics.Put(catalog.Name{Name: "item"}, &stats.Table{Rows: 1e4, Columns: map[string]*stats.Column{"kind": {Distinct: 100}}})
	statistics.Put(catalog.Name{Name: "sale"}, &stats.Table{Rows: 1e7, Columns: map[string]*stats.Column{"item": {Distinct: 1e4}}})
	options := weir.Options{Estimator: stats.New(statistics)}
	tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	return plan
}

func TestSQLHoldsTheEngineToThePlan(t *testing.T) {
	tunes := map[*sqlgen.Dialect]func(*weir.Options){sqlgen.DuckDB: duckdb.Tune, sqlgen.Postgres: postgres.Tune, sqlgen.Trino: trino.Tune}
	const topSales = "SELECT kind FROM item JOIN sale ON item = item.id ORDER BY sale.price LIMIT 5"
	const shared = "WITH c AS MATERIALIZED (SELECT item FROM sale) SELECT count(*) FROM c a JOIN c b USING (item)"
	for name, c := range map[string]struct {
		dialect *sqlgen.Dialect
		sql     string
		pattern string
	}{
		"the smaller side is on the right": {sqlgen.DuckDB, "SELECT kind, note FROM item JOIN sale ON item = item.id", `FROM "sale" AS \w+ JOIN "item"`},
		"also if it is preserved":          {sqlgen.DuckDB, "SELECT kind, note FROM item LEFT JOIN sale ON item = item.id", `FROM "sale" AS \w+ RIGHT JOIN "item"`},
		"also in a semi join":              {sqlgen.DuckDB, "SELECT kind FROM item WHERE price IN (SELECT price FROM sale)", `"sale" AS \w+ JOIN BY \(TYPE right_semi\) "item"`},
		"a limit stays below its join":     {sqlgen.Trino, topSales, `\( SELECT [^()]* FROM "sale" [^()]* LIMIT 5 \)`},
		"an index lookup stays a loop":     {sqlgen.Postgres, topSales, `LIMIT 5 \) AS \w+ CROSS JOIN LATERAL \( SELECT [^()]* FROM "item" [^()]* OFFSET 0 \)`},
		"a producer is stored":             {sqlgen.Postgres, shared, `WITH c_\d+ \(\w+\) AS MATERIALIZED`},
		"NULLs are hashed":                 {sqlgen.Postgres, "SELECT price FROM sale INTERSECT SELECT price FROM item", `ARRAY\[.*\] = ARRAY\[`},
		"a repeated subplan is stored": {sqlgen.DuckDB, "SELECT min(price) FROM sale WHERE item = 1 UNION ALL SELECT max(id) FROM sale WHERE item = 1",
			`WITH fused\w+ \([^()]*\) AS MATERIALIZED \( SELECT min\S+, max`},
		"an anti join is written as an outer join": {sqlgen.DuckDB,
			"SELECT id FROM item i WHERE NOT EXISTS (SELECT FROM sale s WHERE s.price = i.price)",
			`"sale" AS \w+ RIGHT JOIN "item" .* WHERE s_\d+."price" IS NULL`},
		"a selective key is hashed alone": {sqlgen.DuckDB, "SELECT note FROM sale s JOIN item i ON item = i.id AND s.price = i.price WHERE kind = 1",
			`ON \w+."item" = \w+."id" AND coalesce\(`},
		"clauses share a SELECT": {sqlgen.Trino, "SELECT note, count(*) + 1 FROM sale WHERE price > 1 GROUP BY note HAVING count(*) > 2 ORDER BY 2 LIMIT 3",
			`; SELECT [^;]* FROM "sale" AS \w+ WHERE \S+ > 1 GROUP BY \S+ HAVING count\(\*\) > 2 ORDER BY .* LIMIT 3;$`},
	} {
		statement, err := sqlgen.Generate(planShop(t, tunes[c.dialect], c.sql), c.dialect)
		require.NoError(t, err, name)
		assert.Regexp(t, c.pattern, strings.Join(strings.Fields(statement.String()), " "), name)
	}
}

type foreign struct{ physical.Sequence }

func (foreign) Name() string { return "Teleport" }

func TestWhatCannotBeWrittenIsAnError(t *testing.T) {
	for sql, cause := range map[string]string{
		"SELECT initcap(note) FROM sale":                                     "the function initcap",
		"SELECT id FROM sale WHERE id = $1":                                  "the parameter $1 without a value",
		"SELECT id FROM sale WHERE note MATCH 'a'":                           "cannot be written as SQL for Trino",
		"WITH c AS (SELECT random() AS r) SELECT a.r, b.r FROM c a, c b":     `the shared CTE "c"`,
		"SELECT now() + price * INTERVAL '1 month 1 day' FROM sale LIMIT 10": "the interval 1 mon 1 day",
	} {
		_, err := sqlgen.Generate(planShop(t, trino.Tune, sql), sqlgen.Trino)
		require.ErrorIs(t, err, sqlgen.ErrUnsupported, sql)
		assert.ErrorContains(t, err, cause)
	}
	plan := planShop(t, duckdb.Tune, "SELECT id FROM sale WHERE note = $1")
	_, err := sqlgen.Generate(plan, sqlgen.DuckDB, scalar.TextValue("a\x00>"))
	require.ErrorContains(t, err, "a NUL character")
	plan.Root = &physical.Node{Op: foreign{}, Inputs: []*physical.Node{plan.Root}}
	_, err = sqlgen.Generate(plan, sqlgen.DuckDB)
	require.ErrorContains(t, err, "the operator Teleport")
}
