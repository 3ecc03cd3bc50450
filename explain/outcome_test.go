package explain_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/stats"
)

func assertNoMiss(t tester, a analysis) {
	for _, n := range a.nodes(t) {
		assert.Zero(t, n.Misestimate, "%s in\n%s\n%s", n.Op, a.sql, a.text())
	}
	assert.Zero(t, strings.Count(a.text()+a.html(t), "than estimated"))
}

func assertSharesSum(t tester, a analysis) {
	var sum float64
	for _, n := range a.nodes(t) {
		sum += n.Share
	}
	if a.Plan.Root.Cost > 0 {
		assert.InDelta(t, 1, sum, 1e-6, "%s\n%s", a.sql, a.text())
	}
}

func TestWhatIsNoBadEstimate(t *testing.T) {
	shop := loadShop(t)
	for _, c := range []struct {
		sql     string
		workers int
		note    string
	}{
		{firstOrders, 1, `TableScan orders \[stopped early]`},
		{firstOrders, 4, `TableScan orders \[stopped early]`},
		{salesJoin, 4, `Broadcast \[a copy for each of 4 workers]`},
		{salesJoin + " LIMIT 2000", 4, `stopped early`},
		{"SELECT * FROM orders ORDER BY total LIMIT 5", 4, `MergeGather by total \[stopped early]`},
		{"SELECT /*+ MergeJoin(o c) */ * FROM customers c JOIN orders o ON o.id = c.id", 1, `orders .*\[stopped`},
		{"SELECT id FROM customers UNION ALL SELECT id FROM orders LIMIT 5", 1, `TableScan orders \[never ran]`},
	} {
		a := shop.analyze(t, c.sql, weir.Options{Workers: c.workers})
		assert.Regexp(t, c.note, a.text())
		assertNoMiss(t, a)
	}
}

func TestAnInputThatRunsManyTimes(t *testing.T) {
	shop := loadShop(t)
	a := shop.analyze(t, lateral, weir.Options{})
	series := a.node(t, "Series")
	assert.InDelta(t, 0.5, series.Share, 0.01)
	assert.InDelta(t, 50, series.Runs, 5)
	assert.EqualValues(t, 49, series.ActualRuns)
	assert.InDelta(t, 1.0/40, series.Misestimate, 1e-9)
	assert.Regexp(t, `Series .* \[49 runs, 25 rows a run; 40× fewer rows than estimated]`, a.text())
	assert.Regexp(t, `Series .* \[costed for \d\d runs]`, explain.Text(a.Plan, explain.Options{Notes: true}))
	assert.NotContains(t, explain.Text(a.Plan, explain.Options{Measured: a.options.Measured}), "[")

	a = shop.analyze(t, strings.Replace(lateral, "< 50", "< 3", 1), weir.Options{})
	assert.Contains(t, a.text(), "2 runs, 1.5 rows a run")

	a = shop.analyze(t, recursion, weir.Options{})
	assert.Regexp(t, `WorkTableScan r \[100 runs, 1 row a run; 10× fewer rows than estimated]`, a.text())
	assert.Greater(t, a.node(t, "RecursiveUnion").Misestimate, 2.0)
}

func TestAStoppedInputCanStillProveItsEstimateLow(t *testing.T) {
	a := loadShop(t).analyze(t, "SELECT /*+ Rows(o #10) */ * FROM orders o LIMIT 500", weir.Options{})
	assert.Contains(t, a.text(), "[stopped early; at least 50× more rows than estimated]")
}

func TestACopiedReadOfAProducerIsNotCalledInlined(t *testing.T) {
	a := loadShop(t).analyze(t, `SELECT q.id FROM
		(WITH w AS MATERIALIZED (SELECT id FROM customers LIMIT 2) SELECT id FROM w UNION ALL SELECT id FROM w) q,
		LATERAL (SELECT id FROM customers c ORDER BY c.id + q.id LIMIT 2) s`, weir.Options{})
	assert.Contains(t, a.text(), "consumer 1 (w) needs all rows\n")
}

func TestActualRowsAlone(t *testing.T) {
	shop := loadShop(t)
	rowsOnly := func(sql string, workers int) analysis {
		a := shop.analyze(t, sql, weir.Options{Workers: workers})
		a.options.Actual = map[*physical.Node]int64{}
		for n, m := range a.options.Measured {
			a.options.Actual[n] = m.Rows
		}
		a.options.Measured = nil
		return a
	}
	assertNoMiss(t, rowsOnly(firstOrders, 1))
	assertNoMiss(t, rowsOnly(salesJoin, 4))
	assert.Regexp(t,
		`Apply cross \[41× fewer(?s:.*)Series .* \[costed for \d\d runs]`, rowsOnly(lateral, 1).text())
}

// evenQuery draws a query over evenTables whose every estimate follows from their statistics.
func evenQuery(t *rapid.T, depth, workers int) string {
	forms := []string{"SELECT id, k FROM parent", "SELECT id, k FROM child"}
	if depth > 0 {
		forms = []string{
			"SELECT id, k FROM (@) q LIMIT #",
			"SELECT id, k FROM (@) q ORDER BY id LIMIT #",
			"SELECT q.id, q.k FROM (@) q LEFT JOIN parent p ON p.id = q.k WHERE coalesce(p.k, 0) IS NOT NULL",
			"SELECT q.id, q.k FROM (@) q, generate_series(1, 3) n",
			"SELECT q.id, q.k FROM (@) q, LATERAL (SELECT n FROM generate_series(q.id, q.id + 999) n LIMIT 3) s",
			"SELECT id, k FROM (@) q WHERE EXISTS (SELECT FROM child)",
			"SELECT id, k FROM (@) q UNION ALL SELECT id, k FROM parent",
		}
	}
	// On several workers, a producer under a limit is sized for the most that they might keep between them.
	if depth > 0 && workers == 1 {
		forms = append(forms, "WITH w AS MATERIALIZED (@) SELECT id, k FROM w UNION ALL (SELECT id, k FROM w LIMIT #)")
	}
	sql := rapid.SampledFrom(forms).Draw(t, "form")
	sql = strings.Replace(sql, "#", fmt.Sprint(rapid.IntRange(1, 100).Draw(t, "limit")), 1)
	if depth == 0 {
		return sql
	}
	return strings.Replace(sql, "@", evenQuery(t, depth-1, workers), 1)
}

const evenTables = `
	CREATE TABLE parent (id integer PRIMARY KEY, k integer NOT NULL);
	CREATE TABLE child (id integer PRIMARY KEY, k integer NOT NULL REFERENCES parent);
	INSERT INTO parent SELECT n, n FROM generate_series(1, %[1]d) n;
	INSERT INTO child SELECT n, n %% %[1]d + 1 FROM generate_series(1, %[1]d * %[2]d) n`

func TestExactStatisticsGiveNoBadEstimate(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		db := load(t, fmt.Sprintf(evenTables, rapid.IntRange(8, 40).Draw(t, "parents"),
			rapid.IntRange(1, 5).Draw(t, "children of each")))
		depth, workers := rapid.IntRange(1, 3).Draw(t, "depth"), rapid.SampledFrom([]int{1, 2, 4}).Draw(t, "workers")
		a := db.analyze(t, evenQuery(t, depth, workers), weir.Options{Workers: workers})
		assertNoMiss(t, a)
		assertSharesSum(t, a)
	})
}

func TestSharesOfCostSumToTheWhole(t *testing.T) {
	for seed := range 8 {
		r := rand.New(rand.NewPCG(uint64(seed), 20))
		generated := querygen.NewDatabase(r, seed, querygen.Features{})
		var script []string
		for _, table := range generated.Tables {
			script = append(script, table.Statements()...)
		}
		db := load(t, strings.Join(script, ";"))
		for i := range 40 {
			sql := querygen.NewQuery(generated, r).SQL
			q, err := db.Exec(t.Context(), frontend.Split(sql)[0])
			require.NoError(t, err)
			s, err := explain.NewStudy(t.Context(), weir.Options{Estimator: stats.New(db), Workers: 1 + i%2*3}, q.Query)
			require.NoError(t, err)
			assertSharesSum(t, analysis{Study: s, sql: sql})
		}
	}
}
