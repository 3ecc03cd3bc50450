package stats_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func TestFilters(t *testing.T) {
	var w world
	r := w.fill(table("t", 1, "id", "ten", "skewed", "sparse"), 10000, func(i int) []int {
		return []int{i, i % 10, i * (i % 2), i%4*100 - 1}
	})
	id, ten, skewed, sparse := r.col["id"], r.col["ten"], r.col["skewed"], r.col["sparse"]
	for name, c := range map[string]struct {
		cond *scalar.Expr
		want float64
	}{
		"key":            {is(id, scalar.OpEq, 7), 1},
		"frequent":       {is(skewed, scalar.OpEq, 0), 5000},
		"rare":           {is(skewed, scalar.OpEq, 33), 1},
		"absent":         {is(ten, scalar.OpEq, 11), 1},
		"range":          {scalar.And(is(id, scalar.OpGe, 2000), is(id, scalar.OpLt, 2500)), 500},
		"mirrored":       {scalar.Compare(scalar.OpGt, number(100), id), 100},
		"contradiction":  {scalar.And(is(id, scalar.OpGt, 5000), is(id, scalar.OpLt, 100)), 1},
		"two columns":    {scalar.And(is(id, scalar.OpLt, 5000), is(ten, scalar.OpEq, 3)), 500},
		"null":           {scalar.IsNull(sparse), 2500},
		"not null":       {scalar.And(scalar.Not(scalar.IsNull(sparse)), is(sparse, scalar.OpEq, 99)), 2500},
		"unequal":        {is(sparse, scalar.OpNe, 99), 5000},
		"in":             {scalar.New(scalar.OpIn, scalar.Bool, ten, number(1), number(2), number(77)), 2000},
		"not in":         {scalar.Not(scalar.New(scalar.OpIn, scalar.Bool, sparse, number(99), number(199))), 2500},
		"or, one column": {scalar.Or(is(ten, scalar.OpLt, 3), is(ten, scalar.OpGt, 6)), 6000},
		"or":             {scalar.Or(is(ten, scalar.OpLt, 5), is(id, scalar.OpLt, 5000)), 7500},
		"expression":     {is(call(t, "*", ten, number(2)), scalar.OpGt, 13), 3000},
		"parameter":      {scalar.Eq(ten, scalar.Param(1, scalar.Int)), 1000},
	} {
		assert.InEpsilon(t, c.want, w.rows(where(r.Node, scalar.AppendConjuncts(nil, c.cond)...)), 0.08, name)
	}
	list := []*scalar.Expr{id}
	for i := range 2000 {
		list = append(list, number(3*i))
	}
	assert.InEpsilon(t, 2000, w.rows(where(r.Node, scalar.New(scalar.OpIn, scalar.Bool, list...))), 0.01)
	low := where(r.Node, is(id, scalar.OpLt, 1000))
	assert.InEpsilon(t, 1000, w.rows(where(low, is(id, scalar.OpLt, 1000))), 0.02, "a repeated condition counts once")
	assert.InEpsilon(t, 3, w.rows(groupBy(where(r.Node, is(ten, scalar.OpLt, 3)), ten)), 0.02)
}

func TestJoins(t *testing.T) {
	var w world
	customers := w.fill(table("customers", 1, "id", "region"), 900, func(i int) []int { return []int{i, i % 5} })
	orders := w.fill(table("orders", 1, "id", "customer", "day"), 6000, func(i int) []int {
		return []int{i, i % 600 * 3 / 2, 5000 + i%200}
	})
	days := w.fill(table("days", 1, "id", "year"), 10000, func(i int) []int { return []int{i, i / 100} })
	placed, on := scalar.Eq(customers.col["id"], orders.col["customer"]), scalar.Eq(days.col["id"], orders.col["day"])
	oneRegion := where(customers.Node, is(customers.col["region"], scalar.OpEq, 1))
	left := joinOf(logical.LeftJoin, customers.Node, orders.Node, placed)
	for name, c := range map[string]struct {
		plan *logical.Node
		want float64
	}{
		"foreign key":      {inner(customers.Node, orders.Node, placed), 6000},
		"filtered":         {inner(oneRegion, orders.Node, placed), 1200},
		"cross":            {inner(customers.Node, orders.Node), 900 * 6000},
		"left":             {left, 6300},
		"left, unmatched":  {where(left, scalar.IsNull(orders.col["id"])), 300},
		"full":             {joinOf(logical.FullJoin, orders.Node, customers.Node, placed), 6300},
		"semi":             {joinOf(logical.SemiJoin, customers.Node, orders.Node, placed), 600},
		"anti":             {joinOf(logical.AntiJoin, customers.Node, orders.Node, placed), 300},
		"whole calendar":   {inner(days.Node, orders.Node, on), 6000},
		"part of calendar": {inner(where(days.Node, is(days.col["year"], scalar.OpEq, 50)), orders.Node, on), 3000},
		"groups":           {groupBy(inner(oneRegion, orders.Node, placed), orders.col["customer"], customers.col["id"]), 120},
	} {
		assert.InEpsilon(t, c.want, w.rows(c.plan), 0.1, name)
	}
}

func TestCompoundKeyCountsAsOne(t *testing.T) {
	var w world
	offers := w.fill(table("offers", 2, "part", "supplier"), 2000, func(i int) []int { return []int{i / 4, i % 100} })
	sales := w.fill(table("sales", 0, "part", "supplier"), 8000, func(i int) []int { return []int{i % 2000 / 4, i % 100} })
	parts := w.fill(table("parts", 1, "id"), 500, func(i int) []int { return []int{i} })
	both := inner(offers.Node, sales.Node,
		scalar.Eq(offers.col["part"], sales.col["part"]), scalar.Eq(offers.col["supplier"], sales.col["supplier"]))
	assert.InEpsilon(t, 8000, w.rows(both), 0.01)
	assert.InEpsilon(t, 8000, w.rows(inner(both, parts.Node,
		scalar.Eq(parts.col["id"], sales.col["part"]), scalar.Eq(parts.col["id"], offers.col["part"]))), 0.01)
}

func TestRowCountsAloneUseKeys(t *testing.T) {
	var w world
	small, large := table("small", 1, "id"), table("large", 0, "ref")
	w.set.Put(small.FullName(), &stats.Table{Rows: 5000})
	w.set.Put(large.FullName(), &stats.Table{Rows: 1e6})
	s, l := w.scan(small), w.scan(large)
	assert.InEpsilon(t, 1e6, w.rows(inner(s.Node, l.Node, scalar.Eq(s.col["id"], l.col["ref"]))), 1e-6)
	assert.InDelta(t, 1000, derive(stats.New(nil).Begin(&w.columns), s.Node, map[*logical.Node]stats.Relation{}).Rows(), 0)
}

// calendarWorld has sales in two of a calendar's hundred years. Each receipt has one day, one customer and ten lines.
func calendarWorld() (w *world, days, sales read) {
	w = &world{}
	days = w.fill(table("days", 1, "id", "week", "year"), 35000, func(i int) []int { return []int{i, i / 7, i / 350} })
	sales = w.fill(table("sales", 0, "day", "receipt", "customer"), 35000, func(i int) []int {
		return []int{7000 + i/10%700, i / 10, i / 10 * 7 % 1009}
	})
	return w, days, sales
}

func TestCalendar(t *testing.T) {
	w, days, sales := calendarWorld()
	sold := scalar.Eq(days.col["id"], sales.col["day"])
	joined := inner(days.Node, sales.Node, sold)
	assert.InEpsilon(t, 100, w.rows(groupBy(joined, days.col["week"])), 0.1)
	assert.InEpsilon(t, 2, w.rows(groupBy(joined, days.col["year"])), 0.1)
	oneWeek := w.fill(table("chosen", 1, "week"), 1, func(int) []int { return []int{1010} })
	for _, kind := range []logical.JoinKind{logical.InnerJoin, logical.SemiJoin} {
		week := joinOf(kind, days.Node, oneWeek.Node, scalar.Eq(days.col["week"], oneWeek.col["week"]))
		assert.InEpsilon(t, 350, w.rows(inner(week, sales.Node, sold)), 0.1, kind)
	}
}

func TestRowsThatGoTogether(t *testing.T) {
	w, days, sales := calendarWorld()
	joined := inner(where(days.Node, is(days.col["week"], scalar.OpEq, 1010)), sales.Node, scalar.Eq(days.col["id"], sales.col["day"]))
	assert.InEpsilon(t, 35, w.rows(groupBy(joined, sales.col["receipt"], sales.col["customer"])), 0.1)
}

func TestImpliedDisjunctionCountsOnce(t *testing.T) {
	var w world
	row := func(i int) []int { return []int{i, i % 10, i / 10 % 10} }
	a, b := w.fill(table("a", 1, "id", "x", "y"), 1000, row), w.fill(table("b", 1, "id", "x", "y"), 1000, row)
	own := func(n int) []*scalar.Expr {
		return []*scalar.Expr{is(a.col["x"], scalar.OpEq, n), is(a.col["y"], scalar.OpEq, n)}
	}
	whole := scalar.Or(scalar.And(append(own(1), is(b.col["x"], scalar.OpEq, 1))...), scalar.And(append(own(2), is(b.col["x"], scalar.OpEq, 2))...))
	implied := where(a.Node, scalar.Or(scalar.And(own(1)...), scalar.And(own(2)...)))
	assert.InEpsilon(t, 2000, w.rows(inner(a.Node, b.Node, whole)), 0.01)
	assert.InEpsilon(t, 2000, w.rows(inner(implied, b.Node, whole)), 0.01)
}
