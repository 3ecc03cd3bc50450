package logical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	l "github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func shop() *catalog.Memory {
	return catalog.NewMemory(
		&catalog.Table{Name: "customers", Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "name", Type: scalar.Text}}},
		&catalog.Table{Name: "orders", Columns: []catalog.Column{
			{Name: "id", Type: scalar.Int}, {Name: "customer", Type: scalar.Int}, {Name: "total", Type: scalar.Decimal}, {Name: "day", Type: scalar.Date},
		}},
	)
}

func TestBuilderRefuses(t *testing.T) {
	orders, customers := l.From("orders"), l.From("customers")
	for want, b := range map[string]l.Builder{
		`From: relation "ordres" does not exist; did you mean "orders"?`: l.From("ordres").Limit(1),
		`Filter: column "totl" does not exist; did you mean "total"?`:    orders.Filter(l.Col("totl").IsNull()),
		`Join: column "id" is ambiguous`:                                 orders.Join(l.InnerJoin, customers, l.Col("id").Eq(l.Lit(1))),
		`Project: column "name" does not exist`:                          orders.Join(l.SemiJoin, customers).Project(l.Col("name")),
		`Filter: operator does not exist: date = integer`:                orders.Filter(l.Col("day").Eq(l.Lit(1))),
		`Filter: expected type boolean, not numeric`:                     orders.Filter(l.Col("total")),
		`Project: sum must be a call of Aggregate or Window`:             orders.Project(l.Fn("sum", l.Col("total"))),
		`Project: Distinct, Where and OrderBy are for`:                   orders.Project(l.Col("id").Distinct()),
		`Aggregate: abs is not an aggregate function`:                    orders.Aggregate(l.Fn("abs", l.Col("total"))),
		`Sort: column "total" does not exist`:                            orders.Aggregate(l.Fn("count")).Sort(l.Col("total")),
		`each UNION query must have the same number of columns`:          orders.Union(customers),
		`Limit: a count or offset must not be negative`:                  orders.Limit(-1),
		`Limit: ties need a Sort`:                                        orders.LimitBy(l.Limit{Count: l.Rows(1), Ties: true}),
		`Table: row 1 has 0 values for 1 columns`:                        l.Table([]string{"a"}, nil),
		`the subquery must have one column, not 2`:                       orders.Project(l.ValueOf(customers)),
		`Aggregate: a set names position 1, but there are 1 keys`:        orders.GroupBy(l.Col("id")).Sets([]int{1}).Aggregate(),
		`Recur: the step must read its input once`:                       orders.Recur(func(r l.Builder) l.Builder { return r.UnionAll(r) }),
		`Recur: the step does not read its input`:                        orders.Recur(func(l.Builder) l.Builder { return orders }),
		`Recur: the recursive term has 1 columns`:                        orders.Recur(func(r l.Builder) l.Builder { return r.Project(l.Col("id")) }),
		`a Builder must begin with From`:                                 {},
		`Custom: an operator does not provide column "id"`:               orders.Then(func(*l.Site) l.Operator { return l.Aggregate{} }),
	} {
		_, err := b.Build(shop())
		assert.ErrorContains(t, err, want)
	}
}

func TestBuilderReadsOnlyNamedColumns(t *testing.T) {
	query, err := l.From("orders").As("o").Sort(l.Col("total").Times(l.Lit(2))).Project(l.Col("o.day")).Build(shop())
	require.NoError(t, err)
	scan := query.Root.Inputs[0].Inputs[0].Op.(l.Scan)
	assert.Equal(t, "o", scan.Alias)
	assert.Equal(t, []int{2, 3}, scan.Ordinals)
	assert.Equal(t, query.Needs(), query.Root.Props().Cols)
}

func TestBuilderGivesEachUseItsOwnColumns(t *testing.T) {
	ids := l.From("orders").Project(l.Col("id"))
	query, err := ids.As("a").Join(l.InnerJoin, ids.As("b")).Build(shop())
	require.NoError(t, err)
	assert.Equal(t, 2, query.Needs().Len())
}
