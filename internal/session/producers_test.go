package session_test

import (
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/stats"
)

func TestProducersComputeOnlyTheRowsThatAreRead(t *testing.T) {
	const dir = "../../testdata/cases/producers/"
	setup, err := os.ReadFile(dir + "setup.sql")
	require.NoError(t, err)
	s := session.New(session.Options{})
	_, err = exec(t, s, string(setup))
	require.NoError(t, err)

	file, err := os.Open(dir + "expected.tsv")
	require.NoError(t, err)
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	cases, err := reader.ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(cases), 1)

	for _, c := range cases[1:] {
		t.Run(c[0], func(t *testing.T) {
			needed, err := strconv.ParseInt(c[1], 10, 64)
			require.NoError(t, err)
			for _, workers := range []int{1, 4} {
				produced, returned := produce(t, s, c[3], workers)
				assert.Equal(t, c[2], strconv.Itoa(returned))
				assert.GreaterOrEqual(t, produced, needed)
				assert.LessOrEqual(t, produced, needed*int64(workers))
			}
		})
	}
}

// produce runs a query, and returns the rows of its producers and of its result.
func produce(t *testing.T, s *session.Session, sql string, workers int) (produced int64, returned int) {
	q, err := exec(t, s, sql)
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{Workers: workers, Estimator: stats.New(s)})
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q.Query)
	require.NoError(t, err)
	result, err := s.Run(t.Context(), plan)
	require.NoError(t, err)
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.CTEProducer); ok {
			produced += result.Actual[n]
		}
	}
	return produced, len(result.Rows)
}
