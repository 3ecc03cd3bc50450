package joinorder_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/joinorder"
)

// A jobQuery is a query of the Join Order Benchmark with its true cardinalities.
type jobQuery struct {
	name    string
	graph   *joinorder.Graph
	model   joinorder.Cout
	optimum float64
}

func readJOB(t testing.TB) (queries []jobQuery) {
	dir := os.Getenv("WEIR_WORKLOADS")
	if dir == "" {
		t.Skip("WEIR_WORKLOADS is not set")
	}
	optima, err := os.ReadFile(filepath.Join(dir, "job", "optimal-cout.tsv"))
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(optima)), "\n")[1:] {
		var q jobQuery
		_, err := fmt.Sscan(line, &q.name, new(int), &q.optimum)
		require.NoError(t, err)
		q.graph, q.model = readCardinalities(t, filepath.Join(dir, "job", "true-cardinalities", "job_"+q.name+".csv"))
		queries = append(queries, q)
	}
	require.Len(t, queries, 113)
	return queries
}

func readCardinalities(t testing.TB, path string) (*joinorder.Graph, joinorder.Cout) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	in := bytes.NewReader(text)
	scan := func(values ...any) {
		_, err := fmt.Fscan(in, values...)
		require.NoError(t, err)
	}
	var relations, edges, subsets int
	scan(&relations, &edges, &subsets)
	for range relations {
		scan(new(string))
	}
	g, root := crossProduct(relations)
	for range edges {
		var a, b int
		scan(&a, &b)
		g.Filter(root, joinorder.SetOf(a, b))
	}
	sizes := make([]float64, 1<<relations)
	for range subsets {
		var word uint64
		scan(&word)
		scan(&sizes[word])
	}
	return g, func(s joinorder.Set) float64 {
		word, _ := s.Word()
		return sizes[word]
	}
}

func TestJOB(t *testing.T) {
	queries := readJOB(t)
	costs := func(e joinorder.Enumerator) (geomean, worst float64) {
		search := joinorder.Search{Enumerator: e}
		for _, q := range queries {
			plan, err := search.Run(q.graph, q.model)
			require.NoError(t, err, q.name)
			require.GreaterOrEqual(t, plan.Cost, q.optimum, q.name)
			ratio := max(plan.Cost, 1) / max(q.optimum, 1)
			geomean, worst = geomean+math.Log(ratio), max(worst, ratio)
		}
		return math.Exp(geomean / float64(len(queries))), worst
	}
	_, worst := costs(joinorder.Exhaustive())
	assert.InDelta(t, 1, worst, 0, "without a budget, every plan is optimal")

	geomean, worst := costs(joinorder.Adaptive{})
	t.Logf("default budget: %.4f of the optimum in geometric mean, %.3f at worst", geomean, worst)
	assert.Less(t, geomean, 1.02)

	geomean, worst = costs(joinorder.Adaptive{Pairs: 1})
	t.Logf("heuristics alone: %.4f of the optimum in geometric mean, %.3f at worst", geomean, worst)
	assert.Less(t, geomean, 1.1)
}

func BenchmarkJOB(b *testing.B) {
	for _, q := range readJOB(b) {
		if !strings.HasSuffix(q.name, "a") {
			continue
		}
		b.Run(q.name, func(b *testing.B) { benchmark(b, q.graph, q.model) })
	}
}
