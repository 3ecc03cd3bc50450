package session_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/stats"
)

const salesByTown = `SELECT town, sum(units) FROM sale JOIN shop ON shop.id = shop_id WHERE day >= 50 GROUP BY town`

// withViews returns an optimizer and salesByTown, in a database with n views of its tables. The first three serve it.
func withViews(t testing.TB, n int) (*weir.Optimizer, *session.Query) {
	serving := []string{
		"SELECT shop_id, day, sum(units) FROM sale GROUP BY 1, 2",
		"SELECT town, day, sum(units) FROM sale JOIN shop ON shop.id = shop_id WHERE day > 10 GROUP BY 1, 2",
		"SELECT shop_id, day, units FROM sale WHERE day >= 40",
	}
	others := []string{
		"SELECT shop_id, day, sum(units) FROM sale WHERE buyer = ? GROUP BY 1, 2",
		"SELECT shop_id, day, units FROM sale WHERE day BETWEEN ? AND ? + 5",
		"SELECT shop_id, day, sum(units * ?) FROM sale GROUP BY 1, 2",
		"SELECT town, buyer % ?, sum(units) FROM sale JOIN shop ON shop.id = shop_id GROUP BY 1, 2",
		"SELECT town, day, units FROM sale JOIN shop ON shop.id = shop_id WHERE town LIKE 'town?%'",
	}
	script := `CREATE TABLE shop (id int PRIMARY KEY, town text NOT NULL);
		CREATE TABLE sale (shop_id int NOT NULL REFERENCES shop, day int, units int, buyer int);
		INSERT INTO shop SELECT g, 'town' || g % 3 FROM generate_series(1, 10) g;
		INSERT INTO sale SELECT 1 + g % 10, g % 59, g % 7, g % 101 FROM generate_series(1, 1000) g;`
	for i := range n {
		definition := strings.ReplaceAll(others[i%len(others)], "?", fmt.Sprint(i))
		if i < len(serving) {
			definition = serving[i]
		}
		script += fmt.Sprintf("CREATE MATERIALIZED VIEW v%d (a, b, c) AS %s;", i, definition)
	}
	db := session.New(session.Options{})
	optimizer, err := weir.New(weir.Options{Estimator: stats.New(db)})
	require.NoError(t, err)
	var q *session.Query
	for _, statement := range frontend.Split(script + salesByTown) {
		q, err = db.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	return optimizer, q
}

func BenchmarkViews(b *testing.B) {
	for _, n := range []int{0, 1, 3, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			optimizer, q := withViews(b, n)
			b.ReportAllocs()
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				if _, err := optimizer.Optimize(b.Context(), q.Query); err != nil {
					b.Fatal(err)
				}
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Nanoseconds()), "median-ns/op")
		})
	}
}

func TestViewsThatCannotServeAllocateNothing(t *testing.T) {
	allocations := func(views int) float64 {
		optimizer, q := withViews(t, views)
		return testing.AllocsPerRun(20, func() { _, _ = optimizer.Optimize(t.Context(), q.Query) })
	}
	// The race detector empties pools at random.
	assert.InDelta(t, allocations(3), allocations(500), 100)
}

func TestOptimizationsShareViews(t *testing.T) {
	optimizer, q := withViews(t, 20)
	plans := make([]string, 4)
	var running sync.WaitGroup
	for i := range plans {
		running.Go(func() {
			if plan, err := optimizer.Optimize(t.Context(), q.Query); assert.NoError(t, err) {
				plans[i] = explain.Text(plan, explain.Options{})
			}
		})
	}
	running.Wait()
	assert.Contains(t, plans[0], "TableScan v1")
	assert.Equal(t, []string{plans[0], plans[0], plans[0], plans[0]}, plans)
}
