package weir_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

// eachQuery runs a subtest for each query of the workload, on one worker and on four.
func eachQuery(t *testing.T, test func(t *testing.T, name string, workers int)) {
	for name := range workload(t) {
		for _, workers := range []int{1, 4} {
			t.Run(fmt.Sprint(name, "/", workers), func(t *testing.T) { test(t, name, workers) })
		}
	}
}

func TestAnyBudgetGivesAValidPlan(t *testing.T) {
	queries := workload(t)
	eachQuery(t, func(t *testing.T, name string, workers int) {
		for budget, spent := 1, true; spent; budget += 1 + budget/8 {
			o := optimizer(t, weir.Options{Workers: workers, Budget: budget})
			validPlan(t, o, queries[name])
			result, err := o.Search(t.Context(), queries[name])
			require.NoError(t, err)
			spent = result.Counts.BudgetSpent
		}
	})
}

func TestCancellingAtAnyStepReturnsTheContextsError(t *testing.T) {
	for name, q := range workload(t) {
		var steps, last int
		cancel := func() {}
		o := optimizer(t, weir.Options{Observer: func(e rules.Event) {
			if e.Kind == rules.Fired {
				if steps++; steps == last {
					cancel()
				}
			}
		}})
		want := text(validPlan(t, o, q))
		for last = steps; last > 0; last-- {
			var ctx context.Context
			ctx, cancel = context.WithCancel(t.Context())
			steps = 0
			_, err := o.Optimize(ctx, q)
			cancel()
			require.Same(t, context.Canceled, err, "%s at step %d", name, last)
		}
		assert.Equal(t, want, text(validPlan(t, o, q)), "%s after the cancellations", name)
	}
}

func TestConcurrentCallsOnOneQueryGiveOnePlan(t *testing.T) {
	o := optimizer(t, weir.Options{Workers: 4})
	// The queries are fresh, so that the goroutines also race to derive their properties.
	shared, own := workload(t), workload(t)
	shared["joins"].Hints = []hint.Hint{hint.Leading{"item", "orders"}, hint.Rows{Tables: []string{"nation"}, Value: 3}}
	own["joins"].Hints = shared["joins"].Hints
	for name, q := range shared {
		want := validPlan(t, optimizer(t, weir.Options{Workers: 4}), own[name])
		var running sync.WaitGroup
		for range 8 {
			running.Go(func() {
				for range 5 {
					if plan, err := o.Optimize(t.Context(), q); assert.NoError(t, err) {
						assert.Equal(t, text(want), text(plan), name)
						assert.Equal(t, want.Root.Cost, plan.Root.Cost, name)
					}
				}
			})
		}
		running.Wait()
	}
}

func TestTheCheapestPlansAreSortedAndDistinct(t *testing.T) {
	const k = 20
	queries := workload(t)
	eachQuery(t, func(t *testing.T, name string, workers int) {
		o := optimizer(t, weir.Options{Workers: workers})
		result, err := o.Search(t.Context(), queries[name])
		require.NoError(t, err)
		plans := result.Cheapest(k)
		require.NotEmpty(t, plans)
		assert.LessOrEqual(t, len(plans), k)
		assert.InEpsilon(t, validPlan(t, o, queries[name]).Root.Cost, plans[0].Root.Cost, 1e-9, "pruning loses nothing")
		assert.True(t, slices.IsSortedFunc(plans, func(a, b *physical.Plan) int { return cmp.Compare(a.Root.Cost, b.Root.Cost) }))
		seen := map[string]bool{}
		for _, plan := range plans {
			require.NoError(t, validate.Plan(plan))
			require.False(t, seen[text(plan)], "twice:\n%s", text(plan))
			seen[text(plan)] = true
		}
		assert.Empty(t, result.Cheapest(0))
		if name == "joins" {
			assert.Greater(t, len(plans), 1)
		}
	})
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for want, o := range map[string]weir.Options{
		"-1 workers":                {Workers: -1},
		"budget -1":                 {Budget: -1},
		`did you mean "HashJoin"`:   {Disable: []string{"HashJion"}},
		`did you mean "TableScan"`:  {Operators: []string{"TabelScan"}},
		`two rules are named "Own"`: {Rules: []*rules.Rule{rules.Switch("Own"), rules.Switch("Own")}},
	} {
		_, err := weir.New(o)
		assert.ErrorContains(t, err, want)
	}
	_, err := optimizer(t, weir.Options{}).Optimize(t.Context(), nil)
	assert.ErrorContains(t, err, "no plan")
}

func TestAMalformedHintIsAnErrorThatNamesIt(t *testing.T) {
	two := []string{"orders", "item"}
	for want, h := range map[string]hint.Hint{
		"hint <nil>: a <nil> is no hint":                   nil,
		"give it by value":                                 &hint.Scan{Table: "item"},
		"hint Leading(): a join has at least two tables":   hint.Leading{},
		"hint Leading((item ?)): a side is <nil>":          hint.Pair{Outer: hint.Table("item")},
		"hint ?(orders item): there is no such method":     hint.Join{Method: 9, Tables: two},
		"hint ?(orders item ?0): there is no such subject": hint.Rows{Of: 9, Change: 9, Tables: two},
		"hint Rows(orders item #-1): -1 is not":            hint.Rows{Tables: two, Value: -1},
	} {
		q := build(t, chain())
		q.Hints = []hint.Hint{h}
		_, err := optimizer(t, weir.Options{}).Optimize(t.Context(), q)
		assert.ErrorAs(t, err, new(*hint.Error))
		assert.ErrorContains(t, err, want)
	}
}

func TestAHintThatTheBudgetCannotReachSaysSo(t *testing.T) {
	q := build(t, chain().Project(col("item.x").Plus(lit(1))))
	q.Hints = []hint.Hint{hint.Leading{"item", "orders"}}
	_, err := optimizer(t, weir.Options{Budget: 1, Workers: 4}).Optimize(t.Context(), q)
	assert.EqualError(t, err, "hint Leading(item orders): the budget was spent before a plan obeyed it")
}
