package frontend_test

import (
	"os"
	"testing"

	"github.com/sqlc-dev/oliphant"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/internal/workload"
)

var workloads = []string{"tpch", "job", "tpcds", "limits"}

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestWorkloadsBind(t *testing.T) {
	for _, name := range workloads {
		w := workload.Require(t, name)
		cat, err := frontend.Schema(w.Schema)
		require.NoError(t, err)
		for _, q := range w.Queries {
			if query, err := frontend.Bind(cat, q.SQL); assert.NoError(t, err, q.Name) {
				assert.NoError(t, validate.Query(query), q.Name)
			}
		}
	}
}

// BenchmarkBind times the mean query of each workload: from text to plan, and in the parser alone.
func BenchmarkBind(b *testing.B) {
	for _, name := range workloads {
		w := workload.Require(b, name)
		cat, err := frontend.Schema(w.Schema)
		require.NoError(b, err)
		measure := func(step string, run func(sql string) error) {
			b.Run(name+"/"+step, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if err := run(w.Queries[i%len(w.Queries)].SQL); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("parser", func(sql string) error { _, err := oliphant.Parse(sql); return err })
		measure("all", func(sql string) error { _, err := frontend.Bind(cat, sql); return err })
	}
}
