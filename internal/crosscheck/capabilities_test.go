package crosscheck

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/fallback"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/search"
)

// someOf returns a list that is not nil: all that must be there, and each of the others with the given odds.
func someOf[T comparable](r *rand.Rand, odds float64, all []T, must ...T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool {
		return !slices.Contains(must, one) && r.Float64() >= odds
	})
}

// restrict gives a trial an engine that has the least that the manual asks for, and some of the rest.
func restrict(r *rand.Rand, trial *Trial) {
	odds := []float64{0, 0.3, 0.7}[r.IntN(3)]
	kinds := []logical.JoinKind{
		logical.InnerJoin, logical.LeftJoin, logical.FullJoin, logical.SemiJoin, logical.AntiJoin, logical.MarkJoin,
	}
	trial.Disable = nil
	trial.Capabilities = physical.Capabilities{
		Joins: map[string][]logical.JoinKind{
			"NestedLoopJoin": someOf(r, odds, kinds, logical.InnerJoin, logical.LeftJoin),
			"Apply":          someOf(r, odds, kinds, logical.InnerJoin),
		},
		Forms:     someOf(r, odds, physical.Forms()),
		Functions: someOf(r, odds, physical.AddedFunctions(), "count", "max"),
	}
	for _, operator := range []string{"HashJoin", "MergeJoin", "IndexLookupJoin", "IndexRangeJoin", "IndexUnionJoin"} {
		trial.Capabilities.Joins[operator] = someOf(r, 0.3+odds/2, kinds)
	}
	if r.IntN(2) == 0 {
		return
	}
	optional := []string{"PartitionTopN", "TopN", "TopNAggregate", "HashAggregate", "HashJoin", "IndexScan"}
	lacking := someOf(r, 1-odds, optional)
	for _, rule := range weir.DefaultRules() {
		trial.Operators = append(trial.Operators, rule.Operators()...)
	}
	trial.Operators = slices.DeleteFunc(trial.Operators, func(name string) bool { return slices.Contains(lacking, name) })
}

// requireRunnable checks a plan against the capabilities, with no help from the search.
func requireRunnable(t *testing.T, plan *physical.Plan, c *physical.Capabilities, called map[string]bool) {
	for n := range plan.Root.All() {
		require.Empty(t, c.Lacks(n.Op), n.Op.Name())
		physical.EachFunc(n.Op, func(f *scalar.Func) { require.True(t, c.Calls(f.Name) || called[f.Name], f.Name) })
		if join, ok := n.Op.(physical.HashJoin); ok {
			keys, _ := physical.HashKeys(join.Join, n.Inputs[0].Cols, n.Inputs[1].Cols)
			plain := slices.ContainsFunc(keys, func(key logical.Equality) bool { return !key.NullSafe })
			require.True(t, plain || len(keys) > 0 && c.Has(physical.NullSafeHash) || c.Has(physical.NullAwareHash))
		}
	}
}

func functionsOf(q *logical.Query) map[string]bool {
	called := map[string]bool{}
	logical.EachFunc(q.Root, func(f *scalar.Func) { called[f.Name] = true })
	return called
}

// needsMore reports whether a query itself asks for what has no fallback on the engine: a ranking, or the FILTER of an
// aggregate that sees NULLs.
func needsMore(q *logical.Query, lacks string) (needs bool) {
	ranks := slices.Contains([]string{"the function rank", "the function row_number", "the function limit_need"}, lacks)
	filters := lacks == string(physical.AggregateFilter)
	seesNulls := func(c logical.Call) bool { return c.Filter != nil && !c.Func.Strict }
	logical.Walk(q.Root, func(op logical.Operator) {
		switch op := op.(type) {
		case logical.Limit:
			needs = needs || op.Ties && (ranks || lacks == string(physical.LimitTies))
			// A subquery whose rows are open to choice cannot be run for each row, so those must be numbered.
			needs = needs || lacks == "the function row_number"
		case logical.PartitionLimit:
			needs = needs || ranks
		case logical.Join:
			needs = needs || ranks && op.Kind == logical.FullJoin && scalar.TraitsOf(op.Conds...).Has(scalar.HasSubquery)
		case logical.Aggregate:
			needs = needs || filters && slices.ContainsFunc(op.Calls, seesNulls)
		case logical.GroupingSets:
			needs = needs || filters && slices.ContainsFunc(op.Calls, seesNulls)
		}
	}, func(*scalar.Expr) {})
	return needs
}

func TestCapabilitiesAreObeyedAndChangeNoAnswer(t *testing.T) {
	cases, checker := casesInMemory(weir.DefaultRules()), Checker{Rules: weir.DefaultRules()}
	unplanned, failed := 0, int64(0)
	for number := *first; number < *first+*queries/5; number++ {
		r := &run{Checker: &checker, Case: cases.At(t.Context(), number)}
		if r.askOracle(t.Context()) != nil {
			continue
		}
		r.engine.MaxRows = planRows
		random := rand.New(rand.NewPCG(*seed, uint64(number)))
		for _, trial := range []Trial{r.Trials[number%2], r.Trials[3-number%2]} {
			restrict(random, &trial)
			_, plans, err := r.plan(t.Context(), trial)
			if noPlan, ok := errors.AsType[*search.NoPlanError](err); ok && needsMore(r.query, noPlan.Lacks) {
				unplanned++
				continue
			}
			if f := r.try(t.Context(), trial); f != nil {
				f.Trials = []Trial{trial}
				t.Errorf("case %d:\n%s", number, f)
				failed++
				require.Less(t, failed, *failures)
				continue
			}
			for _, plan := range plans {
				requireRunnable(t, plan, &trial.Capabilities, functionsOf(r.query))
			}
		}
	}
	t.Logf("%d plans; %d trials had none, since the query needed what the engine lacked", checker.Plans, unplanned)
	for _, rule := range fallback.Rules() {
		assert.True(t, rule.IsPass() || checker.Fired[rule.Name()] > 0, "%s never fired", rule.Name())
	}
}

func TestRulesAddOnlyTheListedFunctions(t *testing.T) {
	cases, added := casesInMemory(weir.DefaultRules()), map[string]bool{}
	for number := *first; number < *first+*queries/10; number++ {
		r := &run{Checker: &Checker{Rules: cases.Rules}, Case: cases.At(t.Context(), number)}
		if r.askOracle(t.Context()) != nil {
			continue
		}
		_, plans, err := r.plan(t.Context(), r.Trials[number%2*2])
		require.NoError(t, err)
		called := functionsOf(r.query)
		for _, plan := range plans {
			for n := range plan.Root.All() {
				physical.EachFunc(n.Op, func(f *scalar.Func) { added[f.Name] = added[f.Name] || !called[f.Name] })
			}
		}
	}
	maps.DeleteFunc(added, func(_ string, isAdded bool) bool { return !isAdded })
	assert.NotEmpty(t, added)
	assert.Subset(t, physical.AddedFunctions(), slices.Collect(maps.Keys(added)))
}
