package crosscheck

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// moody is a source whose answer to each part of a request is arbitrary, but always the same.
type moody scalar.Hash

func (m moody) Offer(r catalog.Request) catalog.Answer {
	draw := func(h scalar.Hash) catalog.Support { return min(catalog.Support(h.Add(0)>>32%4), catalog.Guaranteed) }
	seed := scalar.Hash(m).Add(uint64(len(r.Order)))
	answer := catalog.Answer{Columns: m%2 == 0, Sorted: m%3 > 0, Limit: draw(seed)}
	for _, filter := range r.Filters {
		answer.Filters = append(answer.Filters, draw(seed.AddExprs(filter)))
	}
	return answer
}

// SourceName puts the tables in one source or in two.
func (m moody) SourceName() string { return fmt.Sprint("source ", m/3%2) }

func (m moody) OfferQuery(root *logical.Node, _ *logical.Columns) logical.QueryAnswer {
	return logical.QueryAnswer{Accepted: root.Op.Hash().Add(uint64(m))>>32%4 > 0}
}

func TestSourcesChangeNoAnswer(t *testing.T) {
	cases, checker := casesInMemory(weir.DefaultRules()), Checker{Rules: weir.DefaultRules()}
	for number := range *queries / 5 {
		one := cases.At(t.Context(), number)
		for i, table := range one.DB.Tables {
			table.Source = moody(number + i)
		}
		if f := checker.Check(t.Context(), one); f != nil {
			t.Fatalf("case %d, %s: %v\n%s\n%s", number, f.Stage, f.Err, one.Query.SQL, f.Plan)
		}
	}
	assert.Positive(t, checker.Fired["FilterToSource"])
	assert.Positive(t, checker.Fired["LimitToSource"])
	assert.Positive(t, checker.Fired["JoinToSource"])
	assert.Positive(t, checker.Fired["AggregateToSource"])
}

func TestHintsAreObeyedOrRefusedAndChangeNoAnswer(t *testing.T) {
	cases, obeyed := casesInMemory(weir.DefaultRules()), 0
	for number := range *queries / 5 {
		r := &run{Checker: &Checker{Rules: cases.Rules}, Case: cases.At(t.Context(), number)}
		if r.askOracle(t.Context()) != nil {
			continue
		}
		r.engine.MaxRows = planRows
		for _, h := range someHints(rand.New(rand.NewPCG(*seed, uint64(number))), r.query) {
			r.query.Hints = append(r.query.Hints, h)
			_, plans, err := r.plan(t.Context(), r.Trials[number%2*2])
			if _, refused := errors.AsType[*hint.Error](err); refused {
				r.query.Hints = r.query.Hints[:len(r.query.Hints)-1]
				continue
			}
			about := hinted{r, r.Trials[number%2*2]}
			require.NoError(t, err, "%s", about)
			for _, plan := range plans {
				require.NoError(t, validate.Plan(plan), "%s", about)
				require.NoError(t, r.execute(t.Context(), plan), "%s", about)
				for _, want := range promises(h, tablesOf(plan.Root)) {
					require.Contains(t, strings.Join(joinsOf(plan.Root), " "), want, "%s", about)
					obeyed++
				}
			}
		}
	}
	assert.Greater(t, obeyed, *queries/100)
}

// hinted prints a run as a sqllogictest file.
type hinted struct {
	*run
	trial Trial
}

func (h hinted) String() string {
	query := *h.Query
	query.SQL = "/*+ " + strings.Trim(fmt.Sprint(h.query.Hints), "[]") + " */ " + query.SQL
	f := h.failure("a hinted plan", errors.New("see above"))
	f.Query, f.Trials = &query, []Trial{h.trial}
	return f.String()
}

// promises returns the text that a hint on joins requires among joinsOf. It promises nothing of tables that are all
// gone from the plan, as they are where a producer's filter turns out to be false.
func promises(h hint.Hint, read []string) (texts []string) {
	promise := func(tables []string, text string) {
		if slices.ContainsFunc(tables, func(name string) bool { return slices.Contains(read, name) }) {
			texts = append(texts, text)
		}
	}
	switch h := h.(type) {
	case hint.Join:
		promise(h.Tables, h.String())
	case hint.Leading:
		for n := 2; n <= len(h); n++ {
			promise(h[:n], "("+strings.Join(slices.Sorted(slices.Values(h[:n])), " ")+")")
		}
	}
	return texts
}

func someHints(r *rand.Rand, q *logical.Query) (hints []hint.Hint) {
	var tables []string
	logical.Walk(q.Root, func(op logical.Operator) {
		switch op := op.(type) {
		case logical.Scan:
			tables = append(tables, nameOf(op))
		case logical.With:
			supplies := []hint.Supply{hint.Shared, hint.Full, hint.Limit, hint.TopN, hint.Filter, hint.Inline}
			hints = append(hints, hint.CTE{Name: op.CTE.Name, Supply: supplies[r.IntN(len(supplies))]},
				hint.Rows{Of: hint.Defined, Tables: []string{op.CTE.Name}, Value: 1e6 * r.Float64()})
		}
	}, func(*scalar.Expr) {})
	some := func(n int) []string {
		r.Shuffle(len(tables), func(i, j int) { tables[i], tables[j] = tables[j], tables[i] })
		return slices.Clone(tables[:min(n, len(tables))])
	}
	return append(hints,
		hint.Rows{Tables: some(1), Value: 1e4 * r.Float64()},
		hint.Rows{Of: hint.Subject(r.IntN(2)), Tables: some(1 + r.IntN(3)), Change: hint.Times,
			Value: 100 * r.Float64()},
		hint.Join{Method: hint.Method(r.IntN(4)), Tables: slices.Sorted(slices.Values(some(2)))},
		hint.Leading(some(3)))
}

func nameOf(scan logical.Scan) string { return cmp.Or(scan.Alias, scan.Table.Name) }

// tablesOf returns the names of the tables that a plan reads, sorted.
func tablesOf(root *physical.Node) (names []string) {
	for n := range root.All() {
		switch op := n.Op.(type) {
		case physical.TableScan:
			names = append(names, nameOf(op.Scan))
		case physical.IndexScan:
			names = append(names, nameOf(op.Scan))
		case physical.IndexRangeScan:
			names = append(names, nameOf(op.Scan))
		case physical.IndexSkipScan:
			names = append(names, nameOf(op.Scan))
		case physical.IndexRangeJoin:
			names = append(names, nameOf(op.Scan))
		case physical.IndexLookupJoin:
			names = append(names, nameOf(op.Scan))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// joinsOf returns the hints on methods that a plan obeys.
func joinsOf(root *physical.Node) (hints []string) {
	methods := map[string][]hint.Method{
		"HashJoin": {hint.HashJoin}, "MergeJoin": {hint.MergeJoin}, "NestedLoopJoin": {hint.NestLoop},
		"Apply": {hint.NestLoop}, "IndexLookupJoin": {hint.NestLoop, hint.IndexJoin},
		"IndexRangeJoin": {hint.NestLoop, hint.IndexJoin}, "IndexUnionJoin": {hint.NestLoop, hint.IndexJoin},
	}
	for n := range root.All() {
		for _, method := range methods[n.Op.Name()] {
			hints = append(hints, hint.Join{Method: method, Tables: tablesOf(n)}.String())
		}
	}
	return hints
}

// A plan that one enumerator finds, written down as hints, is found again by each of the others.
func TestAPlanCanBeReplayedFromHints(t *testing.T) {
	job := workload.Require(t, "job")
	cat, err := frontend.Schema(job.Schema)
	require.NoError(t, err)
	for i, query := range job.Queries {
		q, err := frontend.Bind(cat, query.SQL)
		require.NoError(t, err)
		joins := func(enumerator string) []string {
			e, err := joinorder.Named(enumerator)
			require.NoError(t, err)
			optimizer, err := weir.New(weir.Options{Enumerator: e, Disable: []string{"AggregateBelowJoin"}})
			require.NoError(t, err)
			plan, err := optimizer.Optimize(t.Context(), q)
			require.NoError(t, err, query.Name)
			return slices.Sorted(slices.Values(joinsOf(plan.Root)))
		}
		want := joins("greedy")
		q.Hints, err = hint.Parse(strings.Join(want, " "))
		require.NoError(t, err)
		assert.Equal(t, want, joins([]string{"adaptive", "linearized", "exact"}[i%3]), query.Name)
	}
}
