package weir_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/search"
	"github.com/weir/weir/stats"
)

// With these alone an engine can run the workload. The exchanges matter only with several workers.
var (
	needed   = []string{"TableScan", "Filter", "Project", "UnionAll", "Window", "Sort", "Limit", "NestedLoopJoin", "StreamAggregate", "Gather"}
	optional = []string{
		"IndexScan", "HashJoin", "MergeJoin", "IndexLookupJoin", "Apply", "HashAggregate", "TopN", "TopNAggregate", "PartitionTopN",
		"PartialSort", "MergeGather", "HashExchange", "Broadcast", "Sequence CTEProducer CTEConsumer",
	}
)

func TestPlansUseOnlyTheEnginesOperators(t *testing.T) {
	subsets := [][]string{nil, optional}
	for i := range optional {
		subsets = append(subsets, optional[i:i+1], slices.Delete(slices.Clone(optional), i, i+1))
	}
	queries := workload(t)
	eachQuery(t, func(t *testing.T, name string, workers int) {
		for _, subset := range subsets {
			has := slices.Concat(needed, strings.Fields(strings.Join(subset, " ")))
			plan, err := optimizer(t, weir.Options{Workers: workers, Operators: has}).Optimize(t.Context(), queries[name])
			require.NoError(t, err, subset)
			require.NoError(t, validate.Plan(plan), subset)
			require.Subset(t, has, operatorsOf(plan))
		}
	})
}

func TestNoPlanNamesTheOperatorAndTheRequirement(t *testing.T) {
	for _, c := range []struct {
		query   logical.Builder
		options weir.Options
		want    search.NoPlanError
	}{
		{from("orders").Sort(col("x").Desc()), weir.Options{Disable: []string{"Sort"}},
			search.NoPlanError{Operator: "Scan orders", Requirement: "order x DESC"}},
		{from("orders"), weir.Options{Workers: 4, Disable: []string{"Gather"}},
			search.NoPlanError{Operator: "Scan orders", Requirement: "distribution single"}},
		{child(from("nation"), logical.FullJoin, "nation", "customer").Sort(col("nation.x")).Limit(3),
			weir.Options{Workers: 4, Disable: []string{"HashJoin", "NestedLoopJoin"}},
			search.NoPlanError{Operator: "Join full on parent = id"}},
		{from("once").With("once", from("nation"), logical.Materialized), weir.Options{Disable: []string{"CTEProducer"}},
			search.NoPlanError{Operator: "Produce once variant full"}},
		{from("once").With("once", from("nation"), logical.Materialized), weir.Options{Disable: []string{"TableScan"}},
			search.NoPlanError{Operator: "Scan nation"}},
		{from("orders").Then(func(*logical.Site) logical.Operator { return sample{} }).Sort(col("x")), weir.Options{},
			search.NoPlanError{Operator: "Sample"}},
	} {
		_, err := optimizer(t, c.options).Optimize(t.Context(), build(t, c.query))
		assert.Equal(t, &c.want, err)
	}
}

// sample is an operator that no built-in rule knows.
type sample struct{ seed uint64 }

func (sample) Name() string                                     { return "Sample" }
func (sample) Derive(p *logical.Props, inputs []*logical.Props) { p.Pass(inputs[0]) }
func (sample) Reads() scalar.ColSet                             { return scalar.ColSet{} }
func (s sample) Remap(logical.Mapper) logical.Operator          { return s }
func (s sample) Hash() scalar.Hash                              { return scalar.Hash(s.seed) }
func (s sample) Equal(other logical.Operator) bool              { return other == logical.Operator(s) }
func (sample) EstimateRows(inputs []stats.Relation) float64     { return inputs[0].Rows() / 100 }
func (sample) Cost(*cost.Profile, *cost.Size) float64           { return 1e6 }

func withSample(more ...*rules.Rule) weir.Options {
	implement := rules.Implement("Sample", func(b *rules.Implementer, m rules.Match[sample]) {
		if len(b.Order) == 0 && b.Distribution.Kind == physical.Anywhere {
			b.Offer(m.Op, rules.Stream(m.Input(0), physical.Required{}))
		}
	})
	return weir.Options{Rules: append(append(weir.DefaultRules(), implement), more...)}
}

func sampled(t *testing.T) *logical.Query {
	return build(t, from("orders").Then(func(*logical.Site) logical.Operator { return sample{} }).Filter(col("id").Eq(lit(1))))
}

func TestAnOwnOperatorIsEstimatedCostedAndLeftInPlace(t *testing.T) {
	plan := validPlan(t, optimizer(t, withSample()), sampled(t))
	require.Equal(t, []string{"Filter", "Sample", "TableScan"}, operatorsOf(plan))
	own := plan.Root.Inputs[0]
	assert.Equal(t, 400.0, own.Rows)
	assert.InEpsilon(t, 1e6, own.Cost-own.Inputs[0].Cost, 1e-9)
}

func TestAFaultyRuleIsNamed(t *testing.T) {
	for _, c := range []struct {
		rule *rules.Rule
		want string
	}{
		{rules.Explore("Widens", func(b *rules.Builder, m rules.Match[sample]) {
			b.Yield(sample{m.Op.seed + 1}, m.Input(0))
		}), rules.ErrLoops.Error()},
		{rules.Explore("Deepens", func(b *rules.Builder, m rules.Match[sample]) {
			b.Yield(m.Op, b.Add(sample{m.Op.seed + 1}, m.Input(0)))
		}), rules.ErrLoops.Error()},
		{rules.Explore("Doubles", func(b *rules.Builder, m rules.Match[sample]) {
			b.Yield(sample{2*m.Op.seed + 1}, m.Input(0))
			b.Yield(sample{2*m.Op.seed + 2}, m.Input(0))
		}), rules.ErrLoops.Error()},
		{rules.Enforce("Insists", func(b *rules.Implementer) {
			next, _ := b.Property.(attempt)
			b.Offer(sample{}, rules.Drain(b.Group, physical.Required{Property: next + 1}))
		}).TakesProperty(), rules.ErrLoops.Error()},
		{rules.Explore("Explores", func(_ *rules.Builder, m rules.Match[sample]) { m.Input(1) }), "index out of range"},
		{rules.Implement("Implements", func(*rules.Implementer, rules.Match[logical.Scan]) { panic("oops") }), "panic: oops"},
		{rules.Pass("Passes", func(*rules.Context, *logical.Query) error { panic("oops") }), "panic: oops"},
	} {
		q := sampled(t)
		q.Order = logical.Ordering{logical.Asc(q.Output[2].Col)}
		_, err := optimizer(t, withSample(c.rule)).Search(t.Context(), q)
		var faulty *rules.Error
		if assert.ErrorAs(t, err, &faulty, c.rule.Name()) {
			assert.Equal(t, c.rule.Name(), faulty.Rule)
			assert.ErrorContains(t, err, c.want)
		}
	}
}

type attempt int

func (attempt) String() string { return "attempt" }

// dearHashing is a cost model that changes one price.
type dearHashing struct{ *cost.Profile }

func (m dearHashing) Cost(op physical.Operator, size *cost.Size) float64 {
	if _, hashes := op.(physical.HashJoin); hashes {
		return 1e12
	}
	return m.Profile.Cost(op, size)
}

func TestAnOwnCostModelChoosesThePlan(t *testing.T) {
	q := build(t, from("orders").Join(logical.InnerJoin, from("item"), col("orders.x").Eq(col("item.x"))))
	assert.Contains(t, operatorsOf(validPlan(t, optimizer(t, weir.Options{}), q)), "HashJoin")
	assert.Contains(t, operatorsOf(validPlan(t, optimizer(t, weir.Options{CostModel: dearHashing{cost.Default()}}), q)), "MergeJoin")
}

// constant is an estimator that gives every relation the same size.
type constant float64

func (c constant) Begin(*logical.Columns) stats.Estimation { return c }
func (c constant) Rows() float64                           { return float64(c) }
func (c constant) Distinct(scalar.ColSet) float64          { return float64(c) }
func (c constant) Joins(stats.JoinTree) stats.JoinSizer    { return constantJoins(c) }
func (c constant) Derive(logical.Operator, *logical.Props, []stats.Relation) stats.Relation {
	return c
}

type constantJoins float64

func (c constantJoins) Rows(joinorder.Set) float64 { return float64(c) }

func TestAnOwnEstimatorSizesEveryOperator(t *testing.T) {
	for n := range validPlan(t, optimizer(t, weir.Options{Estimator: constant(42)}), build(t, chain())).Root.All() {
		assert.Equal(t, 42.0, n.Rows, n.Op.Name())
	}
}

func TestAbsurdEstimatesStillGiveValidPlans(t *testing.T) {
	queries := workload(t)
	eachQuery(t, func(t *testing.T, name string, workers int) {
		for _, rows := range []float64{0, 0.001, 1e300, math.Inf(1)} {
			plan, err := optimizer(t, weir.Options{Workers: workers, Estimator: constant(rows)}).Optimize(t.Context(), queries[name])
			require.NoError(t, err, rows)
			require.NoError(t, validate.Plan(plan), rows)
		}
	})
}

func TestAnImpossibleEstimateIsBlamedOnTheEstimator(t *testing.T) {
	for _, rows := range []float64{math.NaN(), -1} {
		_, err := optimizer(t, weir.Options{Estimator: constant(rows)}).Optimize(t.Context(), build(t, chain()))
		assert.ErrorContains(t, err, "the estimator or the cost model is at fault")
	}
}

// rare estimates the calls of one function.
type rare struct{ f *scalar.Func }

func (r rare) Selectivity(call *scalar.Expr, _ func(scalar.ColID) *stats.Column) (float64, bool) {
	return 0.007, r.f.Is(call.Func())
}

func TestOwnTypesAndFunctionsAreCheckedAndEstimated(t *testing.T) {
	shape := scalar.Opaque("shape")
	overlaps := &scalar.Func{Name: "overlaps", Params: []scalar.Type{shape, shape}, Result: scalar.Bool}
	lakes := &catalog.Table{Name: "lakes", Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "shore", Type: shape}}}
	cat, sizes := catalog.NewMemory(lakes), &stats.Set{}
	cat.PutFunction(&catalog.Function{Func: overlaps})
	sizes.Put(lakes.FullName(), &stats.Table{Rows: 1e6})

	_, err := from("lakes").Filter(logical.Fn("overlaps", col("id"), col("shore"))).Build(cat)
	require.ErrorContains(t, err, "overlaps(integer, shape)")
	q, err := from("lakes").Filter(logical.Fn("overlaps", col("shore"), logical.Lit("circle 3"))).Build(cat)
	require.NoError(t, err)
	assert.InEpsilon(t, 7000, validPlan(t, optimizer(t, weir.Options{Estimator: stats.New(sizes, rare{overlaps})}), q).Root.Rows, 1e-9)
}

// lastFirst is an enumerator that joins the relations from the last to the first.
type lastFirst struct{}

func (lastFirst) Enumerate(s *joinorder.Search) *joinorder.Plan {
	plan := s.Relation(s.Len() - 1)
	for r := s.Len() - 2; r >= 0; r-- {
		j, ok := s.Pair(plan, s.Relation(r))
		if !ok {
			return nil
		}
		s.Offer(j)
		plan = j.Out
	}
	return plan
}

func TestAnOwnEnumeratorOrdersTheJoins(t *testing.T) {
	q, hinted := build(t, chain()), build(t, chain())
	hinted.Hints = []hint.Hint{hint.Leading{"item", "orders", "customer", "nation"}}
	usual := optimizer(t, weir.Options{})
	got := validPlan(t, optimizer(t, weir.Options{Enumerator: lastFirst{}}), q)
	assert.Equal(t, text(validPlan(t, usual, hinted)), text(got))
	assert.Greater(t, got.Root.Cost, validPlan(t, usual, q).Root.Cost)
}
