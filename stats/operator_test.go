package stats_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func TestOperators(t *testing.T) {
	var w world
	sales := table("sales", 1, "id", "shop", "amount")
	r := w.fill(sales, 10000, func(i int) []int { return []int{i, i % 50, i * 7 % 101} })
	other, shop := w.scan(sales), r.col["shop"]
	fresh := func() *scalar.Expr { return w.columns.Ref(w.columns.New("c", scalar.BigInt)) }
	count, either, rank, band := fresh(), fresh(), fresh(), fresh()
	counted := logical.New(logical.Aggregate{Keys: shop.Cols(), Calls: []logical.Call{{Col: count.Col(), Func: scalar.Builtin("count")}}}, r.Node)
	union := logical.New(logical.UnionAll{Cols: []scalar.ColID{either.Col()}, From: [][]scalar.ColID{{shop.Col()}, {other.col["shop"].Col()}}}, r.Node, other.Node)
	ranked := logical.New(logical.Window{Partition: shop.Cols(), Calls: []logical.WindowCall{{Call: logical.Call{Col: rank.Col(), Func: scalar.Builtin("rank")}}}}, r.Node)
	banded := logical.New(logical.Project{Items: []logical.Item{{Col: band.Col(), Expr: call(t, "/", r.col["id"], number(2500))}}}, r.Node)
	rollup := logical.GroupingSets{Keys: []scalar.ColID{shop.Col()}, Cols: []scalar.ColID{fresh().Col()}, Sets: []scalar.ColSet{shop.Cols(), {}}, SetCol: fresh().Col()}
	for name, c := range map[string]struct {
		plan *logical.Node
		want float64
	}{
		"groups":          {counted, 50},
		"one group":       {groupBy(r.Node), 1},
		"having":          {where(counted, is(count, scalar.OpGt, 200)), 25},
		"rollup":          {logical.New(rollup, r.Node), 51},
		"computed groups": {groupBy(banded, band), 4},
		"union all":       {union, 20000},
		"union":           {groupBy(union, either), 50},
		"filtered union":  {where(union, is(either, scalar.OpLt, 5)), 2000},
		"rank":            {where(ranked, is(rank, scalar.OpLe, 20)), 1000},
		"per partition":   {logical.New(logical.PartitionLimit{Partition: shop.Cols(), Count: 3}, r.Node), 150},
		"limit":           {logical.New(logical.Limit{Count: logical.Rows(70)}, r.Node), 70},
		"offset":          {logical.New(logical.Limit{Count: logical.Rows(70), Offset: logical.Rows(9990)}, r.Node), 10},
		"series":          {logical.New(logical.Series{Col: fresh().Col(), Start: number(1), Stop: number(90), Step: number(3)}), 30},
	} {
		assert.InEpsilon(t, c.want, w.rows(c.plan), 0.05, name)
	}
	assert.Zero(t, w.rows(logical.New(logical.Values{})))
}

// Each CTE reads the one before it twice, so that an estimate which is not remembered takes 2^40 steps.
func TestNestedConsumers(t *testing.T) {
	var w world
	r := w.fill(table("t", 1, "id"), 500, func(i int) []int { return []int{i} })
	plan, id := r.Node, r.col["id"]
	for range 40 {
		cte := w.columns.NewCTE("c", plan)
		var reads [2]*logical.Node
		var cols [2]*scalar.Expr
		for i := range reads {
			cols[i] = w.columns.Ref(w.columns.New("id", scalar.Int))
			reads[i] = logical.New(logical.Consumer{CTE: cte, Cols: []scalar.ColID{cols[i].Col()}, From: []scalar.ColID{id.Col()}})
		}
		plan, id = inner(reads[0], reads[1], scalar.Eq(cols[0], cols[1])), cols[0]
	}
	assert.InEpsilon(t, 500, w.rows(groupBy(plan, id)), 0.01)
}

// opaque is an outside operator, and tenth one that estimates itself.
type (
	opaque struct{ logical.Sort }
	tenth  struct{ logical.Sort }
)

func (tenth) EstimateRows(inputs []stats.Relation) float64 { return inputs[0].Rows() / 10 }

// byTerms estimates has(column, word) from the column's terms.
type byTerms struct{}

func (byTerms) Selectivity(call *scalar.Expr, column func(scalar.ColID) *stats.Column) (float64, bool) {
	return column(call.Arg(0).Col()).Terms[0].Fraction, call.Func().Name == "has"
}

func TestExtensions(t *testing.T) {
	w := world{funcs: []stats.FuncEstimator{byTerms{}}}
	docs := table("docs", 0, "body")
	r := w.fill(docs, 2000, func(i int) []int { return []int{i} })
	w.set.Table(docs).Columns["body"].Terms = []stats.Frequency{{Value: scalar.TextValue("weir"), Fraction: 0.03}}
	assert.InDelta(t, 2000, w.rows(logical.New(opaque{}, r.Node)), 0)
	assert.InDelta(t, 200, w.rows(logical.New(tenth{}, r.Node)), 0)
	has := &scalar.Func{Name: "has", Result: scalar.Bool}
	assert.InDelta(t, 60, w.rows(where(r.Node, scalar.Call(has, r.col["body"]))), 1e-6)
	has.Eval = func([]scalar.Value) (scalar.Value, error) { return scalar.BoolValue(true), nil }
	assert.InDelta(t, 60, w.rows(where(r.Node, scalar.Call(has, r.col["body"]))), 1e-6, "it comes before the sample")
}
