//go:build cgo

package duckdb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/stats"
)

const shopScript = `CREATE TABLE item (id int PRIMARY KEY, kind int, price int);
	CREATE TABLE sale (id int PRIMARY KEY, item int NOT NULL, price int, note text);
	INSERT INTO item SELECT i, i % 3, nullif(i % 5, 2) FROM range(12) t (i);
	INSERT INTO sale SELECT i, i % 9, nullif(i % 4, 3), 'n' || i % 2 FROM range(60) t (i)`

// planShop plans for tables that are far larger than the test's.
func planShop(t *testing.T, db *duckdb.DB, sql string, options weir.Options) *physical.Plan {
	t.Helper()
	statistics := &stats.Set{}
	statistics.Put(catalog.Name{Name: "item"}, &stats.Table{Rows: 1e4, Columns: map[string]*stats.Column{
		"kind": {Distinct: 100},
	}})
	statistics.Put(catalog.Name{Name: "sale"}, &stats.Table{Rows: 1e7, Columns: map[string]*stats.Column{
		"item": {Distinct: 1e4}, "price": {Distinct: 100}, "note": {Distinct: 100},
	}})
	options.Estimator = stats.New(statistics)
	// These would leave DuckDB's own rules nothing to do.
	options.Disable = append(options.Disable, "SplitNotIn", "ExistsByExtremes", "FuseAggregates")
	db.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	q, err := frontend.Bind(db, sql)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	require.NoError(t, validate.Plan(plan))
	return plan
}

func textOf(plan *physical.Plan) string {
	return explain.Text(plan, explain.Options{HideRows: true, HideCosts: true, Width: 1000})
}

// rowsOf runs a plan on DuckDB and on the reference engine, which must agree.
func rowsOf(t *testing.T, db *duckdb.DB, plan *physical.Plan) string {
	t.Helper()
	rows, err := engine.Collect(engine.Execute(t.Context(), db, plan))
	require.NoError(t, err)
	store := reference.NewStore(db)
	for _, name := range []string{"item", "sale"} {
		table, err := db.Relation(catalog.Name{Name: name})
		require.NoError(t, err)
		all, err := engine.Query(t.Context(), db, "FROM "+name)
		require.NoError(t, err)
		require.NoError(t, store.Insert(table.(*catalog.Table), all))
	}
	result, err := (&reference.Engine{Source: store}).Run(t.Context(), plan)
	require.NoError(t, err)
	require.Equal(t, fmt.Sprint(result.Rows), fmt.Sprint(rows))
	return fmt.Sprint(rows)
}

func TestEachRuleShowsWhereItFiresAndKeepsTheRows(t *testing.T) {
	const twoKeys = "SELECT s.id FROM sale s JOIN item i ON item = i.id AND s.price = i.price"
	const unsold = "SELECT id FROM item i WHERE NOT EXISTS (SELECT FROM sale s WHERE "
	db := openScript(t, shopScript)
	for rule, c := range map[string]struct {
		label, shown, fires string
		declines            []string
	}{
		"HashOnOneKey": {"hash only", " item = i.id", twoKeys + " WHERE kind = 1 ORDER BY 1", []string{
			twoKeys,
			"SELECT note FROM sale JOIN item i ON item = i.id WHERE kind = 1",
		}},
		"AntiJoinAsOuter": {
			"as outer", " where s.price IS NULL",
			unsold + "s.price = i.price) ORDER BY 1",
			[]string{
				"SELECT id FROM item i WHERE price NOT IN (SELECT price FROM sale s)",
				unsold + "s.price IS NOT DISTINCT FROM i.price)",
				"SELECT id FROM sale i WHERE NOT EXISTS (SELECT FROM item s WHERE s.price = i.price)",
			},
		},
		"SkipCompression": {"disabled_optimizers", " += compressed_materialization", "SELECT 1", []string{
			"SELECT note, count(*) FROM sale GROUP BY note",
		}},
		"GroupInArray": {"perfect_ht_threshold", " = 15", "SELECT DISTINCT item FROM sale ORDER BY 1", []string{
			"SELECT price, count(*) FROM sale GROUP BY 1",
			"SELECT item, price, count(*) FROM sale GROUP BY 1, 2",
		}},
		"FetchLate": {"late_materialization_max_rows", " = 100", "SELECT * FROM sale ORDER BY id LIMIT 100", []string{
			"SELECT * FROM sale ORDER BY id LIMIT 10",
			"SELECT * FROM item ORDER BY id LIMIT 100",
		}},
	} {
		t.Run(rule, func(t *testing.T) {
			on := planShop(t, db, c.fires, weir.Options{})
			off := planShop(t, db, c.fires, weir.Options{Disable: []string{rule}})
			assert.Equal(t, rowsOf(t, db, off), rowsOf(t, db, on))
			assert.Contains(t, textOf(on), c.label+c.shown)
			assert.NotContains(t, textOf(off), c.label)
			for _, sql := range c.declines {
				assert.NotContains(t, textOf(planShop(t, db, sql, weir.Options{})), c.label, sql)
			}
		})
	}
}

func TestASharedSubplanComputesWhatEachReaderNeeds(t *testing.T) {
	const sql = `SELECT min(price) FROM sale WHERE item = 1 UNION ALL SELECT max(id) FROM sale s WHERE item = 1`
	plan := planShop(t, openScript(t, shopScript), sql, weir.Options{Disable: []string{"SkipCompression"}})
	assert.Equal(t, `
Sequence
├─ CTEProducer common1 variant full
│  └─ StreamAggregate compute min(price) AS min#1, max(id) AS max
│     └─ Filter item = 1
│        └─ TableScan sale
└─ UnionAll
   ├─ CTEConsumer common1
   └─ CTEConsumer common1
CTE common1
  consumer 1 (common1) needs all rows
  consumer 2 (common1) needs all rows
  producer full: all rows ← chosen
  producer inline
`, "\n"+textOf(plan))
	assert.Less(t, plan.Root.Cost, 0.6*plan.CTEs[0].Producers[1].Cost)
}

func TestSharingKeepsTheRows(t *testing.T) {
	const joined = "FROM sale s JOIN item i ON item = i.id WHERE kind = 1"
	const ranked = `SELECT sum(r * id) FROM (SELECT id, rank() OVER (ORDER BY price) r FROM sale WHERE item = 1) q`
	db := openScript(t, shopScript)
	for name, sql := range map[string]string{
		"other columns of a join": "SELECT note, sum(s.price) " + joined +
			" GROUP BY note HAVING sum(s.price) < (SELECT sum(i.price + s.id) " + joined + ") ORDER BY 1",
		"three readers": "SELECT (SELECT count(*) " + joined + "), (SELECT max(note) " + joined + "), " +
			"(SELECT count(*) + min(i.price) " + joined + ")",
		"no columns": "SELECT count(*) FROM sale a, sale b WHERE a.item = 1 AND b.item = 1",
		"both sides of a join": `SELECT a.id, b.note FROM sale a JOIN sale b ON a.price = b.id % 4
			WHERE a.item = 1 AND b.item = 1 ORDER BY 1, 2`,
		"a window": "SELECT (" + ranked + ") * (" + ranked + ")",
		"inside a CTE": `WITH c AS MATERIALIZED (SELECT id FROM sale WHERE item = 2)
			SELECT id FROM c UNION ALL SELECT price FROM sale WHERE item = 2 ORDER BY 1`,
	} {
		for _, workers := range []int{1, 4} {
			on := planShop(t, db, sql, weir.Options{Workers: workers})
			off := planShop(t, db, sql, weir.Options{Workers: workers, Disable: []string{"ShareSubplans"}})
			assert.Contains(t, textOf(on), "CTEProducer common1", name)
			assert.NotContains(t, textOf(off), "common", name)
			assert.Equal(t, rowsOf(t, db, off), rowsOf(t, db, on), name)
			assert.Less(t, on.Root.Cost, off.Root.Cost, name)
		}
	}
}

func TestSharingARepeatedSubplanSavesEachRun(t *testing.T) {
	const sql = `WITH RECURSIVE r (n) AS (SELECT count(*) FROM sale WHERE item = 1
		UNION ALL SELECT n + c FROM r, (SELECT count(*) c FROM sale WHERE item = 1) s WHERE n < 20) SELECT * FROM r`
	plan := planShop(t, openScript(t, shopScript), sql, weir.Options{})
	require.Contains(t, textOf(plan), "CTEProducer common1")
	assert.Less(t, plan.Root.Cost, 1.1*plan.Root.Inputs[0].Cost, "little is left but the producer")
}

func TestWhatIsNotShared(t *testing.T) {
	twice := func(sql string) string { return "(" + sql + ") UNION ALL (" + sql + ")" }
	db := openScript(t, shopScript)
	for name, sql := range map[string]string{
		"another constant": "SELECT id FROM sale WHERE item = 1 UNION ALL SELECT id FROM sale WHERE item = 2",
		"another column":   "SELECT id FROM sale WHERE item = 1 UNION ALL SELECT id FROM sale WHERE price = 1",
		"other keys":       "SELECT DISTINCT item FROM sale UNION ALL SELECT DISTINCT price FROM sale",
		"volatile":         twice("SELECT sum(random()) FROM sale"),
		"small":            twice("SELECT id FROM item WHERE kind = 1"),
		"not reduced":      twice("SELECT id FROM sale"),
		"cut short":        twice("SELECT id FROM sale WHERE item = 1 LIMIT 3"),
	} {
		assert.NotContains(t, textOf(planShop(t, db, sql, weir.Options{})), "common", name)
	}
	dear := *cost.DuckDB()
	dear.StoreRow = 1e6
	plan := planShop(t, db, twice("SELECT id FROM sale WHERE item = 1"), weir.Options{CostModel: &dear})
	assert.NotContains(t, textOf(plan), "common", "storing costs more")
}

func TestTuningTwiceAddsTheRulesOnce(t *testing.T) {
	var options weir.Options
	duckdb.Tune(&options)
	once := options.Rules
	duckdb.Tune(&options)
	assert.Equal(t, once, options.Rules)
}
