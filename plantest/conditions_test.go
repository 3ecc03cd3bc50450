package plantest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// These conditions of rules have no golden case, since only a plan or a catalog that is made in Go can break them.

const pairedTables = `
	CREATE TABLE a (id int PRIMARY KEY, k int, s text, day date, v numeric(6,2));
	CREATE TABLE b (id int PRIMARY KEY, k int, v numeric(6,2));
	CREATE INDEX ON a (s);
	CREATE INDEX ON b (k)`

func catalogOf(t *testing.T, ddl string) *catalog.Memory {
	cat, err := frontend.Schema(ddl)
	require.NoError(t, err)
	return cat
}

func boundTo(t *testing.T, cat *catalog.Memory, sql string) *logical.Query {
	q, err := frontend.Bind(cat, sql)
	require.NoError(t, err)
	return q
}

// ruleFires reports whether a rule fires in an exhaustive search.
func ruleFires(t *testing.T, rule string, q *logical.Query) (fired bool) {
	observe := func(e rules.Event) { fired = fired || e.Kind == rules.Fired && e.Rule.Name() == rule }
	optimizer, err := weir.New(weir.Options{Exhaustive: true, Validate: true, Observer: observe})
	require.NoError(t, err)
	_, err = optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	return fired
}

// mapOperators returns q with f applied to each operator. It does not enter subqueries.
func mapOperators(q *logical.Query, f func(logical.Operator) logical.Operator) *logical.Query {
	var walk func(n *logical.Node) *logical.Node
	walk = func(n *logical.Node) *logical.Node { return logical.New(f(n.Op), scalar.Map(n.Inputs, walk)...) }
	changed := *q
	changed.Root = walk(q.Root)
	return &changed
}

// namesake returns, if f has the given name, a function of the user's with that name and the same promises.
func namesake(f *scalar.Func, name string) *scalar.Func {
	if f.Name != name {
		return f
	}
	return &scalar.Func{
		Name: f.Name, Kind: f.Kind, Params: f.Params, Variadic: f.Variadic, Result: f.Result, Traits: f.Traits,
		CannotFail: f.CannotFail, Strict: f.Strict, NeverNull: f.NeverNull, Accumulate: f.Accumulate,
		IgnoresDuplicates: f.IgnoresDuplicates, IgnoresOrder: f.IgnoresOrder, Splitter: f.Splitter,
	}
}

func withNamesake(q *logical.Query, name string) *logical.Query {
	var expr func(e *scalar.Expr) *scalar.Expr
	expr = func(e *scalar.Expr) *scalar.Expr {
		e = e.MapArgs(expr)
		if e.Op() != scalar.OpCall {
			return e
		}
		return scalar.Call(namesake(e.Func(), name), e.Args()...)
	}
	return mapOperators(q, func(op logical.Operator) logical.Operator {
		op = op.Remap(logical.Mapper{ExprFunc: expr})
		if agg, ok := op.(logical.Aggregate); ok {
			for i, call := range agg.Calls {
				agg.Calls[i].Func = namesake(call.Func, name)
			}
		}
		return op
	})
}

func TestAFunctionIsNotKnownByItsNameAlone(t *testing.T) {
	cat := catalogOf(t, pairedTables)
	for _, c := range []struct{ rule, name, sql string }{
		{"DropCountArgument", "count", "SELECT count(id) FROM a"},
		{"BoundCount", "least", "SELECT least(count(*), 3::bigint) FROM b"},
		{"MinMaxByIndex", "min", "SELECT min(k) FROM b"},
		{"IndexRangeScan", "starts_with", "SELECT id FROM a WHERE starts_with(s, 'x')"},
		{"MonthToRange", "extract", "SELECT id FROM a WHERE extract(year FROM day) = 2025 AND extract(month FROM day) = 3"},
		{"NeighbourAsWindow", "+", "SELECT p.k, q.k FROM b p JOIN b q ON q.id = p.id + 1"},
		{"GroupAsWindow", "max", "SELECT id, m FROM b JOIN (SELECT k, max(v) AS m FROM b GROUP BY k) g USING (k)"},
		{"AggregateEachSide", "sum", "SELECT sum(a.v * b.v) FROM a, b GROUP BY a.k, b.k"},
		{"AggregateEachSide", "*", "SELECT sum(a.v * b.v) FROM a, b GROUP BY a.k, b.k"},
		{"AggregateBelowJoin", "sum", "SELECT sum(CASE WHEN a.id > 0 THEN b.v ELSE 0 END) FROM a JOIN b USING (k)"},
	} {
		q := boundTo(t, cat, c.sql)
		assert.True(t, ruleFires(t, c.rule, q), c.sql)
		assert.False(t, ruleFires(t, c.rule, withNamesake(q, c.name)), "%s, with another %s", c.sql, c.name)
	}
}

func TestAVolatileConditionOfASemiJoinIsTestedOnEachPair(t *testing.T) {
	cat := catalogOf(t, pairedTables)
	asSemiJoin := func(sql, bound string) *logical.Query {
		return mapOperators(boundTo(t, cat, sql+bound), func(op logical.Operator) logical.Operator {
			if join, ok := op.(logical.Join); ok {
				join.Kind = logical.SemiJoin
				return join
			}
			return op
		})
	}
	for rule, sql := range map[string]string{
		"RemoveDistinct":   "SELECT a.id FROM a JOIN (SELECT DISTINCT k FROM b) d ON d.k < a.k * ",
		"ExistsByExtremes": "SELECT a.id FROM a JOIN b ON b.k < a.k * ",
		"JoinThenDistinct": "SELECT a.id FROM a JOIN b ON b.k < a.k * ",
	} {
		assert.True(t, ruleFires(t, rule, asSemiJoin(sql, "pi()")), rule)
		assert.False(t, ruleFires(t, rule, asSemiJoin(sql, "random()")), rule)
	}
}

func TestAViewAnswersOnlyFromWhatItsTableKeepsAndShows(t *testing.T) {
	const sql = "SELECT price, code FROM sale"
	answers := func(columns string, change func(*catalog.Table)) bool {
		cat := catalogOf(t, "CREATE TABLE sale (price numeric(6,2), code char(3)); CREATE TABLE view ("+columns+")")
		table := cat.Tables()[1]
		change(table)
		view, err := weir.NewMaterializedView(table, boundTo(t, cat, sql))
		require.NoError(t, err)
		cat.PutMaterialized(view)
		return ruleFires(t, "AnswerFromView", boundTo(t, cat, sql))
	}
	const same = "price numeric(6,2), code char(3)"
	unchanged := func(*catalog.Table) {}
	assert.True(t, answers(same, unchanged))
	assert.True(t, answers("price numeric, code char(3)", unchanged))
	assert.False(t, answers("price numeric(6,1), code char(3)", unchanged), "it has rounded the prices")
	assert.False(t, answers("price numeric(6,2), code bpchar", unchanged), "it need not pad the codes")
	assert.False(t, answers(same, func(view *catalog.Table) { view.Denied = true }))
	assert.False(t, answers(same, func(view *catalog.Table) { view.Columns[0].Denied = true }))
	assert.False(t, answers(same, func(view *catalog.Table) { view.RowSecurity = true }))
}
