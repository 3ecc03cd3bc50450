package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

var queries = flag.Int("queries", 80, "how many queries to generate")

// (A ⋈ B) ⋉ C  →  (A ⋉ C) ⋈ B, for a semi, anti or left join that reads nothing of B.
var exchange = rules.Explore2("Exchange", func(b *rules.Builder, upper, lower rules.Match[logical.Join]) {
	oneSided := slices.Contains([]logical.JoinKind{logical.SemiJoin, logical.AntiJoin, logical.LeftJoin}, upper.Op.Kind)
	if oneSided && upper.Op.Movable() && isInner(lower.Op) && !upper.Op.Reads().Intersects(lower.Input(1).Props.Cols) {
		b.Yield(lower.Op, b.Add(upper.Op, lower.Input(0), upper.Input(1)), lower.Input(1))
	}
})

// σ(A) ⋈ B  →  σ(A ⋈ B), which seldom pays.
var liftFilter = rules.Explore2("LiftFilter",
	func(b *rules.Builder, join rules.Match[logical.Join], filter rules.Match[logical.Filter]) {
		traits := scalar.TraitsOf(slices.Concat(join.Op.Conds, filter.Op.Conds)...)
		if isInner(join.Op) && traits == 0 {
			b.Yield(filter.Op, b.Add(join.Op, filter.Input(0), join.Input(1)))
		}
	})

var soundRules = map[string][]*rules.Rule{
	"commute":   {commute},
	"associate": {associate},
	"exchange":  {exchange},
	"lift":      {liftFilter},
	"all":       {commute, associate, exchange},
}

// randomJoins returns a query that joins up to seven tables of any size, and may group, sort and limit the rows.
func randomJoins(r *rand.Rand) (*logical.Query, *stats.Set) {
	cat, sizes := catalog.NewMemory(), new(stats.Set)
	column := func(table string) logical.Term { return logical.Col(table + []string{".id", ".a", ".b"}[r.IntN(3)]) }
	var visible []string
	anyColumn := func() logical.Term { return column(visible[r.IntN(len(visible))]) }
	var query logical.Builder
	for i := range 3 + r.IntN(5) {
		t := &catalog.Table{Name: fmt.Sprint("t", i), Keys: []catalog.Key{{Columns: []int{0}}}}
		for _, name := range []string{"id", "a", "b"} {
			t.Columns = append(t.Columns, catalog.Column{Name: name, Type: scalar.Int})
		}
		if r.IntN(2) == 0 {
			t.Indexes = []*catalog.Index{{Name: t.Name + "_index", Columns: []catalog.IndexColumn{{Ordinal: r.IntN(3)}}}}
		}
		cat.Put(t)
		sizes.Put(t.FullName(), &stats.Table{Rows: math.Round(10 * math.Pow(1e5, r.Float64()))})
		input := logical.From(t.Name)
		if r.IntN(3) == 0 {
			input = input.Filter(column(t.Name).Lt(logical.Lit(r.IntN(100))))
		}
		if i == 0 {
			query, visible = input, []string{t.Name}
			continue
		}
		conds := []logical.Term{column(t.Name).Eq(anyColumn())}
		if r.IntN(4) == 0 {
			conds = append(conds, column(t.Name).Eq(anyColumn()))
		}
		kind := logical.InnerJoin
		if r.IntN(3) == 0 {
			kind = []logical.JoinKind{logical.LeftJoin, logical.FullJoin, logical.SemiJoin, logical.AntiJoin}[r.IntN(4)]
		}
		query = query.Join(kind, input, conds...)
		if kind != logical.SemiJoin && kind != logical.AntiJoin {
			visible = append(visible, t.Name)
		}
	}
	key := anyColumn()
	if r.IntN(3) == 0 {
		query = query.GroupBy(key).Aggregate(logical.Fn("max", anyColumn()))
	}
	if r.IntN(3) == 0 {
		query = query.Sort(key)
	}
	if r.IntN(3) == 0 {
		query = query.Limit(10)
	}
	return must(query.Build(cat)), sizes
}

func TestASoundRuleNeverRaisesTheCost(t *testing.T) {
	for seed := range *queries {
		query, sizes := randomJoins(rand.New(rand.NewPCG(1, uint64(seed))))
		o := weir.Options{Estimator: stats.New(sizes), Workers: 1 + 3*(seed%2)}
		before, err := must(weir.New(o)).Optimize(t.Context(), query)
		require.NoError(t, err, "seed %d", seed)
		for name, added := range soundRules {
			o.Rules = append(weir.DefaultRules(), added...)
			after, err := must(weir.New(o)).Optimize(t.Context(), query)
			require.NoError(t, err, "seed %d with %s", seed, name)
			rise := after.Root.Cost / before.Root.Cost
			if rise > 1+1e-6 && !searched(t, o, query).Counts.BudgetSpent {
				t.Errorf("seed %d: with %s the cost rises %.4f times, from\n%sto\n%s", seed, name, rise,
					explain.Text(before, explain.Options{}), explain.Text(after, explain.Options{}))
			}
		}
	}
}

func TestSoundRulesKeepTheAnswers(t *testing.T) {
	added := []*rules.Rule{commute, associate, exchange, liftFilter}
	checker := crosscheck.Checker{Rules: append(weir.DefaultRules(), added...)}
	cases := crosscheck.Cases{Seed: 1, Rules: checker.Rules}
	for number := range *queries {
		failure := checker.Check(t.Context(), cases.At(t.Context(), number))
		require.True(t, failure == nil, "case %d: %v", number, failure)
	}
	for _, rule := range added {
		assert.Positive(t, checker.Fired[rule.Name()], rule.Name())
	}
}
