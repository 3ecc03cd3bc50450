package weir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

var col, lit, from = logical.Col, logical.Lit[int], logical.From

// shop has four tables, each with an indexed key and a reference to the one before.
func shop() (*catalog.Memory, stats.Estimator) {
	cat, sizes, rows := catalog.NewMemory(), &stats.Set{}, 25.0
	for _, name := range []string{"nation", "customer", "orders", "item"} {
		t := &catalog.Table{
			Name: name, Keys: []catalog.Key{{Columns: []int{0}}},
			Columns: []catalog.Column{{Name: "id", Type: scalar.Int, NotNull: true}, {Name: "parent", Type: scalar.Int}, {Name: "x", Type: scalar.Int}},
			Indexes: []*catalog.Index{{Name: name + "_id", Columns: []catalog.IndexColumn{{Ordinal: 0}}}},
		}
		cat.Put(t)
		sizes.Put(t.FullName(), &stats.Table{Rows: rows})
		rows *= 40
	}
	return cat, stats.New(sizes)
}

func child(b logical.Builder, kind logical.JoinKind, parent, table string) logical.Builder {
	return b.Join(kind, from(table), col(table+".parent").Eq(col(parent+".id")))
}

func chain() logical.Builder {
	customers := child(from("nation").Filter(col("x").Eq(lit(1))), logical.InnerJoin, "nation", "customer")
	return child(child(customers, logical.InnerJoin, "customer", "orders"), logical.InnerJoin, "orders", "item")
}

// workload reaches most operators and rules.
func workload(t testing.TB) map[string]*logical.Query {
	totals := from("orders").GroupBy(col("parent")).Aggregate(logical.Fn("sum", col("x")).As("total"))
	best := func(n int64) logical.Builder { return from("totals").Sort(col("total").Desc()).Limit(n) }
	builders := map[string]logical.Builder{
		"joins":     chain(),
		"top-n":     chain().Sort(col("item.id")).Page(10, 5),
		"aggregate": chain().GroupBy(col("customer.x")).Aggregate(logical.Fn("sum", col("item.x")).As("s")).Sort(col("s")).Limit(3),
		"outer":     child(child(from("customer"), logical.LeftJoin, "customer", "orders"), logical.AntiJoin, "orders", "item").Limit(7),
		"full":      child(from("nation"), logical.FullJoin, "nation", "customer").Sort(col("nation.x")),
		"seek":      from("item").Filter(col("id").Lt(lit(9)), col("x").Gt(lit(2))),
		"max":       from("item").Aggregate(logical.Fn("max", col("id"))),
		"not in":    from("customer").Filter(logical.Not(col("x").InQuery(from("orders").Project(col("x"))))),
		"cte":       best(3).UnionAll(best(5)).With("totals", totals, logical.ByCost),
		"cte join": from("totals").As("a").Join(logical.InnerJoin, from("totals").As("b"), col("a.parent").Eq(col("b.total"))).
			With("totals", child(from("customer"), logical.InnerJoin, "customer", "orders").
				GroupBy(col("orders.parent")).Aggregate(logical.Fn("max", col("customer.x")).As("total")), logical.ByCost),
		"rank": from("orders").Window(logical.Over{Partition: []logical.Term{col("parent")}, Order: []logical.Term{col("x")}},
			logical.Fn("rank").As("r")).Filter(col("r").Le(lit(2))),
		"distinct": from("orders").Project(col("x")).Union(from("item").Project(col("x"))).Sort(col("x")).Limit(4),
	}
	queries := map[string]*logical.Query{}
	for name, b := range builders {
		queries[name] = build(t, b)
	}
	return queries
}

func build(t testing.TB, b logical.Builder) *logical.Query {
	cat, _ := shop()
	q, err := b.Build(cat)
	require.NoError(t, err)
	return q
}

// optimizer has the shop's statistics, unless o has an estimator.
func optimizer(t testing.TB, o weir.Options) *weir.Optimizer {
	if o.Estimator == nil {
		_, o.Estimator = shop()
	}
	made, err := weir.New(o)
	require.NoError(t, err)
	return made
}

func validPlan(t *testing.T, o *weir.Optimizer, q *logical.Query) *physical.Plan {
	t.Helper()
	plan, err := o.Optimize(t.Context(), q)
	require.NoError(t, err)
	require.NoError(t, validate.Plan(plan))
	return plan
}

// text tells two plans apart.
func text(plan *physical.Plan) string {
	var out strings.Builder
	for n := range plan.Root.All() {
		d := logical.Description{ColName: func(id scalar.ColID) string { return fmt.Sprint(plan.Columns.Get(id).Name, id) }}
		if op, ok := n.Op.(logical.Describer); ok {
			op.Describe(&d)
		}
		fmt.Fprintln(&out, n.Op.Name(), d.String(), len(n.Inputs))
	}
	return out.String()
}

func operatorsOf(plan *physical.Plan) (names []string) {
	for n := range plan.Root.All() {
		names = append(names, n.Op.Name())
	}
	return names
}
