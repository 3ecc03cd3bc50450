//go:build cgo

package measure_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/measure"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

const script = `CREATE TABLE item (id int PRIMARY KEY, kind int);
	CREATE TABLE sale (id int PRIMARY KEY, item int NOT NULL, price int);
	INSERT INTO item SELECT i, i % 3 FROM generate_series(1, 12) t (i);
	INSERT INTO sale SELECT i, i % 9, nullif(i % 7, 3) FROM generate_series(1, 600) t (i)`

func TestOnDuckDB(t *testing.T) {
	db, err := duckdb.OpenMemory()
	require.NoError(t, err)
	defer db.Close()
	_, err = db.SQL().Exec(script)
	require.NoError(t, err)
	check(t, db, `DuckDB ran the plan in [\d.]+ ms(?s:.*)\n +514 +[\d.]+ +TABLE_SCAN memory.main.sale`)
}

func TestOnPostgres(t *testing.T) {
	url := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.FillPostgres(t.Context(), url, script))
	db, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	defer db.Close()
	check(t, db, `Seq Scan on sale .*actual time=[\d.]+ rows=514(?s:.*)Execution Time`)
}

func planFor(t *testing.T, db engine.Database, sql string, o weir.Options) *physical.Plan {
	t.Helper()
	db.Tune(&o)
	optimizer, err := weir.New(o)
	require.NoError(t, err)
	q, err := frontend.Bind(db, sql)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	return plan
}

// tables is a database as a source for the reference engine.
type tables struct{ engine.Database }

func (db tables) Rows(ctx context.Context, t *catalog.Table, ordinals []int) ([][]scalar.Value, error) {
	return engine.Collect(engine.ReadTable(ctx, db, t, ordinals))
}

func check(t *testing.T, db engine.Database, report string) {
	shown := func(sql string, params ...scalar.Value) string {
		plan := planFor(t, db, sql, weir.Options{})
		result, err := measure.Plan(t.Context(), db, plan, params...)
		require.NoError(t, err)
		return explain.Text(plan, explain.Options{
			HideRows: true, HideCosts: true, Measured: result.Nodes, Report: result.Report,
		})
	}
	t.Run("every count is the reference engine's", func(t *testing.T) { checkCounts(t, db) })
	t.Run("the engine's report", func(t *testing.T) {
		assert.Regexp(t, report, shown("SELECT * FROM sale WHERE price > $1", scalar.IntValue(-1)))
	})
	t.Run("what has no sure count has none", func(t *testing.T) {
		assert.Regexp(t, `\n +5  Limit 5\n +└─ TableScan sale`, shown("SELECT * FROM sale LIMIT 5"))
		assert.Regexp(t, `\n +Filter random.*\n +600  └─ TableScan`, shown("SELECT * FROM sale WHERE random() < 0.5"))
		assert.Regexp(t, `\n +└─ Series`,
			shown("SELECT * FROM item LEFT JOIN LATERAL generate_series(1, id) ON kind = 1"))
		assert.Regexp(t, `\n +9  RecursiveUnion(?s:.*)\n +└─ WorkTableScan`,
			shown("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) SELECT * FROM r"))
	})
	t.Run("a part without end is given up", func(t *testing.T) {
		text := shown("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT 1 - n FROM r) SELECT * FROM r LIMIT 500")
		assert.Regexp(t, `\n +500  Limit 500\n +└─ RecursiveUnion(?s:.*)RecursiveUnion: it was given up after`, text)
	})
	t.Run("errors", func(t *testing.T) {
		_, err := measure.Plan(t.Context(), db, planFor(t, db, "SELECT 1 / (id - 5) FROM item", weir.Options{}))
		assert.ErrorContains(t, err, "by zero")
		_, err = measure.Plan(t.Context(), db, planFor(t, db, "SELECT * FROM item", weir.Options{Workers: 2}))
		assert.ErrorContains(t, err, "one worker")
	})
}

func checkCounts(t *testing.T, db engine.Database) {
	for _, sql := range []string{
		"SELECT kind, count(*) FROM sale s JOIN item i ON item = i.id WHERE kind < 2 GROUP BY kind ORDER BY 2",
		"SELECT count(*) FROM sale WHERE price IS NULL",
		"SELECT id FROM item WHERE id NOT IN (SELECT item FROM sale) UNION ALL SELECT max(id) FROM sale",
		"SELECT *, rank() OVER (ORDER BY price) FROM sale s LEFT JOIN item i ON item = i.id AND kind = 1",
		"WITH c AS MATERIALIZED (SELECT * FROM sale WHERE price = 1), " +
			"d AS MATERIALIZED (SELECT DISTINCT item FROM c) " +
			"SELECT * FROM c JOIN d USING (item) JOIN item ON item.id = c.item",
		"SELECT * FROM item, generate_series(1, id) a (a), generate_series(a, id) b (b) WHERE (a + b) % 2 = 0",
		"SELECT * FROM item, LATERAL (SELECT * FROM generate_series(1, id) a (a), generate_series(1, a) b) s",
		"SELECT * FROM item i, LATERAL (SELECT price FROM sale WHERE id > i.id * 50 ORDER BY id LIMIT 2) s",
	} {
		plan := planFor(t, db, sql, weir.Options{})
		got, err := measure.Plan(t.Context(), db, plan)
		require.NoError(t, err, sql)
		want, err := (&reference.Engine{Source: tables{db}}).Run(t.Context(), plan)
		require.NoError(t, err, sql)
		for n, m := range want.Measured {
			if m.Runs > 0 && !m.Stopped && n.RowGoal == 0 {
				assert.Equal(t, m, got.Nodes[n], "%s in\n%s", n.Op.Name(), explain.Text(plan, explain.Options{}))
			}
		}
	}
}
