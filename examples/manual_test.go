package examples_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/stats"
)

// The Go in the README and the docs is cut from these tests, unless another test or an example has it.

const (
	ddl = `CREATE TABLE customers (id integer, name text);
		CREATE TABLE orders (customer integer, placed date, total numeric)`
	sql = "SELECT name, total FROM orders JOIN customers ON id = customer"
)

func bind(t *testing.T) *logical.Query {
	cat, err := frontend.Schema(ddl)
	require.NoError(t, err)
	query, err := frontend.Bind(cat, sql)
	require.NoError(t, err)
	return query
}

func planWith(t *testing.T, options weir.Options) *physical.Plan {
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), bind(t))
	require.NoError(t, err)
	return plan
}

func TestFromSQL(t *testing.T) {
	ctx, statistics := t.Context(), &stats.Set{}
	cat, err := frontend.Schema(ddl)
	require.NoError(t, err)
	query, err := frontend.Bind(cat, sql)
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{Estimator: stats.New(statistics)})
	require.NoError(t, err)
	plan, err := optimizer.Optimize(ctx, query)
	require.NoError(t, err)
	assert.Equal(t, "HashJoin", plan.Root.Op.Name())
}

func TestBinding(t *testing.T) {
	cat, err := frontend.Schema(ddl)
	require.NoError(t, err)
	query, err := frontend.Bind(cat, "SELECT customer, sum(total) FROM orders GROUP BY 1")
	require.NoError(t, err)
	assert.Len(t, query.Output, 2)
}

func TestFromTheBuilder(t *testing.T) {
	ctx, myStatistics := t.Context(), &stats.Set{}
	myCatalog, err := frontend.Schema(ddl)
	require.NoError(t, err)
	query, err := logical.From("orders").
		Filter(logical.Col("total").Gt(logical.Lit(100))).
		Sort(logical.Col("placed").Desc()).Limit(10).
		Build(myCatalog)
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{Estimator: stats.New(myStatistics)})
	require.NoError(t, err)
	plan, err := optimizer.Optimize(ctx, query)
	require.NoError(t, err)
	assert.Equal(t, "TopN", plan.Root.Op.Name())
}

func TestStudy(t *testing.T) {
	ctx, query, w := t.Context(), bind(t), &strings.Builder{}
	study, err := explain.NewStudy(ctx, weir.Options{}, query)
	require.NoError(t, err)
	text := explain.Text(study.Plan, explain.Options{Notes: true})
	memo := explain.Memo(study.Result, explain.Options{})
	diffs, err := study.Rewrites(ctx)
	require.NoError(t, err)
	why, err := study.Why("MergeJoin", explain.Options{})
	require.NoError(t, err)
	err = study.HTML(w, sql, explain.Options{})
	require.NoError(t, err)
	for _, shown := range []string{text, memo, diffs, why, w.String()} {
		assert.Contains(t, shown, "Join")
	}
}

func TestOnAServer(t *testing.T) {
	ctx, url := t.Context(), testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.FillPostgres(ctx, url,
		ddl+"; INSERT INTO customers VALUES (1, 'Ada'); INSERT INTO orders VALUES (1, NULL, 5)"))
	db, err := postgres.Open(ctx, url)
	require.NoError(t, err)
	defer db.Close()
	options := weir.Options{Estimator: stats.New(db)}
	db.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	query, err := frontend.Bind(db, sql)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(ctx, query)
	require.NoError(t, err)
	var names []string
	for row, err := range engine.Execute(ctx, db, plan) {
		require.NoError(t, err)
		names = append(names, row[0].String())
	}
	assert.Equal(t, []string{"Ada"}, names)
}

type radixJoin struct{ logical.Join }

func (radixJoin) Name() string        { return "RadixJoin" }
func (radixJoin) Method() hint.Method { return hint.HashJoin }

func (radixJoin) Cost(_ *cost.Profile, size *cost.Size) float64 {
	return 2.5*size.Inputs[0].Rows + 2.8*size.Inputs[1].Rows + 0.3*size.Rows
}

var radixRule = rules.ImplementJoin("RadixJoin",
	implement.Probing(implement.ByHash, func(j logical.Join) physical.Operator { return radixJoin{j} }, nil))

func TestANewJoinMethod(t *testing.T) {
	plan := planWith(t, weir.Options{Rules: append(weir.DefaultRules(), radixRule), Disable: []string{"HashJoin"}})
	assert.IsType(t, radixJoin{}, plan.Root.Op)
}

type cout struct{ *cost.Profile }

func (cout) Cost(op physical.Operator, size *cost.Size) float64 {
	if _, joins := op.(physical.Joiner); joins {
		return size.Rows
	}
	return 0
}

func TestACostModel(t *testing.T) {
	root := planWith(t, weir.Options{CostModel: cout{cost.Default()}}).Root
	assert.InDelta(t, root.Rows, root.Cost, 1e-6)
}

func TestMaterializedView(t *testing.T) {
	cat, err := frontend.Schema("CREATE TABLE sale (day date); CREATE TABLE daily (day date, n bigint)")
	require.NoError(t, err)
	daily, sale := cat.Tables()[0], cat.Tables()[1]
	definition, err := frontend.Bind(cat, "SELECT day, count(*) FROM sale GROUP BY day")
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{})
	require.NoError(t, err)
	planned := func() string {
		query, err := logical.From("sale").Project(logical.Col("day")).Distinct().Build(cat)
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), query)
		require.NoError(t, err)
		return explain.Text(plan, explain.Options{})
	}

	view, err := weir.NewMaterializedView(daily, definition)
	require.NoError(t, err)
	cat.PutMaterialized(view)
	assert.Contains(t, planned(), "TableScan daily")
	cat.Changed(sale.FullName())
	assert.Contains(t, planned(), "TableScan sale")
}

func TestChanges(t *testing.T) {
	cat, err := frontend.Schema("CREATE TABLE item (id int, stock int)")
	require.NoError(t, err)
	query, err := frontend.Bind(cat, "UPDATE item SET stock = stock - 1 WHERE id = $1 RETURNING stock")
	require.NoError(t, err)
	assert.True(t, query.Writes())
	query, err = logical.Update("item", logical.Col("stock").Minus(logical.Lit(1)).As("stock")).
		Where(logical.Col("id").Eq(logical.Param(1))).Returning(logical.Col("stock")).Build(cat)
	require.NoError(t, err)
	assert.True(t, query.Writes())
}
