package validate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

func bind(t *testing.T, sql string) *logical.Query {
	schema, err := frontend.Schema("CREATE TABLE t (a int, b int, s text); CREATE TABLE u (c int, d int)")
	require.NoError(t, err)
	q, err := frontend.Bind(schema, sql)
	require.NoError(t, err)
	require.NoError(t, validate.Query(q))
	return q
}

func TestMalformedTrees(t *testing.T) {
	q := bind(t, "SELECT * FROM t")
	scan, a, s, stray := q.Root, q.Output[0].Col, q.Output[2].Col, q.Columns.New("stray", scalar.Int)
	isNull := func(e *scalar.Expr) logical.Filter { return logical.Filter{Conds: []*scalar.Expr{scalar.IsNull(e)}} }
	none := logical.New(logical.Values{})
	cte := q.Columns.NewCTE("w", scan)
	consumer := logical.New(logical.Consumer{CTE: cte, Cols: []scalar.ColID{stray}, From: []scalar.ColID{a}})
	for message, root := range map[string]*logical.Node{
		"Filter: column stray":      logical.New(isNull(q.Columns.Ref(stray)), scan),
		"Project: column stray":     logical.New(logical.Project{Pass: scalar.Cols(stray)}, scan),
		"result column a":           none,
		"is defined twice":          logical.New(logical.UnionAll{From: [][]scalar.ColID{nil, nil}}, scan, scan),
		"of type text, not":         logical.New(isNull(scalar.Column(s, scalar.Int)), scan),
		"w is read outside its":     logical.New(logical.Join{}, scan, consumer),
		"Filter: column a@":         logical.New(logical.Join{}, scan, logical.New(isNull(q.Columns.Ref(a)), none)),
		"Consumer: column a@":       logical.New(logical.With{CTE: cte}, none, consumer),
		"local limit has an offset": logical.New(logical.Limit{Phase: logical.Local, Offset: logical.Rows(1)}, scan),
	} {
		q.Root = root
		assert.ErrorContains(t, validate.Query(q), message)
	}
}

func TestObserveNamesTheRuleAtFault(t *testing.T) {
	for message, rule := range map[string]*rules.Rule{
		"rule Narrow: Project stands for a group whose column": rules.Explore("Narrow", func(b *rules.Builder, m rules.Match[logical.Limit]) {
			b.Yield(logical.Project{}, m.Input(0))
		}),
		"rule Stray: under Limit, column stray": rules.Explore("Stray", func(b *rules.Builder, m rules.Match[logical.Limit]) {
			m.Op.Order = logical.Ordering{logical.Asc(b.Columns.New("stray", scalar.Int))}
			b.Yield(m.Op, m.Input(0))
		}),
		"rule Empty: result column": rules.Pass("Empty", func(_ *rules.Context, q *logical.Query) error {
			q.Root = logical.New(logical.Values{})
			return nil
		}),
	} {
		optimizer, err := weir.New(weir.Options{Rules: append(weir.DefaultRules(), rule), Observer: validate.Observe})
		require.NoError(t, err)
		_, err = optimizer.Optimize(t.Context(), bind(t, "SELECT a FROM t LIMIT 1"))
		assert.ErrorContains(t, err, message)
	}
}

func TestDamagedPlans(t *testing.T) {
	const shared = "WITH w AS MATERIALIZED (SELECT a, b FROM t) SELECT a FROM w UNION ALL SELECT b FROM w"
	// bypass also drops the requirement, so that only the operator's own need can tell.
	bypass := func(n *physical.Node) {
		*n = *n.Inputs[0]
		n.Required = physical.Required{}
	}
	for _, c := range []struct {
		sql, operator string
		damage        func(*physical.Node)
		message       string
	}{
		{"SELECT a FROM t ORDER BY b", "Sort", bypass, "not known to be sorted"},
		{"SELECT a FROM t", "Gather", bypass, "not known to be single"},
		{"SELECT count(DISTINCT b) FROM t GROUP BY a", "HashExchange", bypass, "not known to be"},
		{"SELECT rank() OVER (PARTITION BY a ORDER BY b) FROM t", "Sort", bypass, "not known to be sorted"},
		{"SELECT a, d FROM t FULL JOIN u ON a = c", "HashExchange", bypass, "may lie on different workers"},
		{"SELECT a FROM t WHERE b > 0", "TableScan", func(n *physical.Node) { n.Cols = scalar.ColSet{} }, "is not provided"},
		{"SELECT a FROM t", "TableScan", func(n *physical.Node) { n.Required.Order = logical.Ordering{logical.Asc(n.Cols.First())} }, "sorted"},
		{shared, "Sequence", func(n *physical.Node) { *n = *n.Inputs[1] }, "w has no producer"},
		{shared, "CTEProducer", changeProducer(func(p *physical.CTEProducer) { p.Variant++ }), "whose producer is variant"},
		{shared, "CTEProducer", changeProducer(func(p *physical.CTEProducer) { p.Cols = scalar.ColSet{} }), "does not store column"},
	} {
		optimizer, err := weir.New(weir.Options{Workers: 4})
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), bind(t, c.sql))
		require.NoError(t, err)
		require.NoError(t, validate.Plan(plan))
		for n := range plan.Root.All() {
			if n.Op.Name() == c.operator {
				c.damage(n)
				break
			}
		}
		assert.ErrorContains(t, validate.Plan(plan), c.message, c.sql)
	}
}

func changeProducer(change func(*physical.CTEProducer)) func(*physical.Node) {
	return func(n *physical.Node) {
		producer := n.Op.(physical.CTEProducer)
		change(&producer)
		n.Op = producer
	}
}
