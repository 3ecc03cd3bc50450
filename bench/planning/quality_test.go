package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/stats"
)

// cout charges each join the rows that it yields, and nothing else.
type cout struct{ *cost.Profile }

func (cout) Cost(op physical.Operator, size *cost.Size) float64 {
	if _, joins := op.(physical.Joiner); joins {
		return size.Rows
	}
	return 0
}

// radixJoin is a join method from outside, with other prices than the hash join's.
type radixJoin struct{ logical.Join }

func (radixJoin) Name() string { return "RadixJoin" }

func (radixJoin) Cost(_ *cost.Profile, size *cost.Size) float64 {
	return 2.5*size.Inputs[0].Rows + 2.8*size.Inputs[1].Rows + 0.3*size.Rows
}

func withRadixJoin() []*rules.Rule {
	method := implement.Probing(implement.ByHash, func(j logical.Join) physical.Operator { return radixJoin{j} }, nil)
	others := slices.DeleteFunc(weir.DefaultRules(), func(r *rules.Rule) bool { return r.Name() == "HashJoin" })
	return append(others, rules.ImplementJoin("RadixJoin", method))
}

// rowCounts returns statistics with nothing but each table's rows, times a factor.
func rowCounts(all *stats.Set, factor float64) *stats.Set {
	counts := new(stats.Set)
	for _, name := range all.Names() {
		rows := all.Get(name).Rows
		if name.Name != "nation" && name.Name != "region" {
			rows *= factor
		}
		counts.Put(name, &stats.Table{Rows: rows})
	}
	return counts
}

func TestDefaultCostIsNearExhaustive(t *testing.T) {
	collected := func(s *suite) *stats.Set { return s.statistics }
	for _, c := range []struct {
		name, workload string
		statistics     func(*suite) *stats.Set
		options        weir.Options
	}{
		{"statistics", "tpch", collected, weir.Options{}},
		{"row counts", "tpch", func(s *suite) *stats.Set { return rowCounts(s.statistics, 1) }, weir.Options{}},
		{"row counts at scale 1", "tpch", func(s *suite) *stats.Set { return rowCounts(s.statistics, 10) }, weir.Options{}},
		{"statistics", "job", collected, weir.Options{}},
		{"C_out", "job", collected, weir.Options{CostModel: cout{cost.Default()}}},
		{"outside join", "job", collected, weir.Options{Rules: withRadixJoin()}},
	} {
		t.Run(c.workload+"/"+c.name, func(t *testing.T) {
			s := suiteOf(t, c.workload)
			t.Parallel()
			c.options.Estimator = stats.New(c.statistics(s))
			usual := s.costs(t, c.options)
			c.options.Exhaustive = true
			var ratios []float64
			for i, least := range s.costs(t, c.options) {
				ratios = append(ratios, usual[i]/least)
				if ratios[i] > 1.02 || ratios[i] < 0.98 {
					t.Logf("%s: %.3f", s.Queries[i].Name, ratios[i])
				}
			}
			mean := stat.GeometricMean(ratios, nil)
			t.Logf("geometric mean %.4f, worst %.3f", mean, slices.Max(ratios))
			assert.LessOrEqual(t, mean, 1.02)
			assert.LessOrEqual(t, slices.Max(ratios), 1.25)
		})
	}
}

// costs returns that of each query's plan.
func (s *suite) costs(t *testing.T, o weir.Options) (costs []float64) {
	optimizer, err := weir.New(o)
	require.NoError(t, err)
	for _, query := range s.Queries {
		q, err := frontend.Bind(s.catalog, query.SQL)
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), q)
		require.NoError(t, err, query.Name)
		costs = append(costs, plan.Root.Cost)
	}
	return costs
}
