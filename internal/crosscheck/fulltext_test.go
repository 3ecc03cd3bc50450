package crosscheck

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/stats"
)

func TestFullTextPushDownChangesNoRowOrScore(t *testing.T) {
	const queriesEach = 10
	optimizers, ran := pushDownOptimizers(t), map[string]int{}
	for number := range (*queries + 4*queriesEach - 1) / (4 * queriesEach) {
		r := rand.New(rand.NewPCG(*seed, uint64(number)))
		l, db := randomLibrary(r), session.New(session.Options{})
		for _, statement := range frontend.Split(l.script) {
			_, err := db.Exec(t.Context(), statement)
			require.NoError(t, err)
		}
		for range queriesEach {
			sql, want := l.randomQuery(r)
			q, err := db.Exec(t.Context(), frontend.Split(sql)[0])
			require.NoError(t, err, sql)
			for _, optimizer := range optimizers {
				result, err := optimizer.Search(t.Context(), q.Query)
				require.NoError(t, err, sql)
				for _, plan := range []*physical.Plan{result.Plan, result.RandomPlan(r)} {
					if !yields(t, db, plan, want) {
						t.Fatalf("%s%s\n%s", l.script, sql, explain.Text(plan, explain.Options{}))
					}
					for n := range plan.Root.All() {
						ran[n.Op.Name()]++
					}
				}
			}
		}
	}
	for _, name := range []string{"FullTextTopNScan", "FullTextScan", "ScoredTableScan"} {
		t.Log(name, "ran", ran[name], "times")
		assert.Positive(t, ran[name], name)
	}
}

// pushDownOptimizers plan a large table with the top-N and the filter in the scan, the filter alone, and neither.
func pushDownOptimizers(t *testing.T) (optimizers []*weir.Optimizer) {
	var large stats.Set
	large.Put(catalog.Name{Name: "docs"}, &stats.Table{Rows: 1e6})
	for _, workers := range []int{1, 4} {
		for _, off := range [][]string{nil, {"FullTextTopNScan"}, {"FullTextTopNScan", "FullTextScan"}} {
			optimizer, err := weir.New(weir.Options{Workers: workers, Disable: off, Estimator: stats.New(&large),
				Observer: validate.Observe})
			require.NoError(t, err)
			optimizers = append(optimizers, optimizer)
		}
	}
	return optimizers
}

func yields(t *testing.T, db *session.Session, plan *physical.Plan, want []hit) bool {
	if !assert.NoError(t, validate.Plan(plan)) {
		return false
	}
	got, err := db.Run(t.Context(), plan)
	ok := assert.NoError(t, err) && assert.Len(t, got.Rows, len(want))
	for i := 0; ok && i < len(want); i++ {
		ok = assert.EqualValues(t, want[i].id, got.Rows[i][0].Int()) &&
			assert.InDelta(t, want[i].score, got.Rows[i][1].Float(), 1e-6)
	}
	return ok
}
