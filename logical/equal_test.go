package logical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// assertTellsApart checks that op differs from its copy under each change. The memo keeps one of two equal operators,
// and normalization keeps the old one.
func assertTellsApart[T logical.Operator](t *testing.T, op T, changes ...func(*T)) {
	t.Helper()
	same := op
	assert.True(t, op.Equal(same), op.Name())
	for i, change := range changes {
		other := op
		change(&other)
		assert.False(t, op.Equal(other), "%s, change %d", op.Name(), i)
	}
}

func colList(cols ...scalar.ColID) []scalar.ColID { return cols }
func argList(col scalar.ColID) []*scalar.Expr     { return []*scalar.Expr{intCol(col)} }
func orderBy(col scalar.ColID) logical.Ordering   { return logical.Ordering{logical.Asc(col)} }

func TestReadsDifferInEachField(t *testing.T) {
	scan := keyedScan(1).Op.(logical.Scan)
	assertTellsApart(t, scan,
		func(o *logical.Scan) { o.Table = &catalog.Table{Name: "u"} },
		func(o *logical.Scan) { o.Alias = "other" },
		func(o *logical.Scan) { o.Cols = colList(4, 5, 6) })
	assertTellsApart(t, logical.Sample{Scan: scan, Method: "system", Args: argList(7)},
		func(o *logical.Sample) { o.Scan.Alias = "other" },
		func(o *logical.Sample) { o.Method = "bernoulli" },
		func(o *logical.Sample) { o.Args = argList(8) },
		func(o *logical.Sample) { o.Seed = intCol(8) })
	assertTellsApart(t, logical.Values{Cols: colList(1), Rows: [][]*scalar.Expr{argList(7)}},
		func(o *logical.Values) { o.Cols = colList(2) },
		func(o *logical.Values) { o.Rows = [][]*scalar.Expr{argList(8)} })
	assertTellsApart(t, logical.Series{Col: 1, Start: intCol(7), Stop: intCol(7), Step: intCol(7)},
		func(o *logical.Series) { o.Col = 2 },
		func(o *logical.Series) { o.Start = intCol(8) },
		func(o *logical.Series) { o.Stop = intCol(8) },
		func(o *logical.Series) { o.Step = intCol(8) })

	calling := func(name string, arg, col scalar.ColID) []logical.SetCall {
		return []logical.SetCall{{Func: scalar.Builtin(name, scalar.Int), Args: argList(arg), Cols: colList(col)}}
	}
	assertTellsApart(t, logical.TableFunction{Calls: calling("abs", 7, 1)},
		func(o *logical.TableFunction) { o.Ordinality = 2 },
		func(o *logical.TableFunction) { o.Calls = calling("-", 7, 1) },
		func(o *logical.TableFunction) { o.Calls = calling("abs", 8, 1) },
		func(o *logical.TableFunction) { o.Calls = calling("abs", 7, 2) })
}

func TestCTEsDifferInEachField(t *testing.T) {
	cte, other := &logical.CTE{ID: 1}, &logical.CTE{ID: 2}
	assertTellsApart(t, logical.With{CTE: cte}, func(o *logical.With) { o.CTE = other })
	assertTellsApart(t, logical.Consumer{CTE: cte},
		func(o *logical.Consumer) { o.CTE = other },
		func(o *logical.Consumer) { o.Read = 1 },
		func(o *logical.Consumer) { o.Variant = 1 },
		func(o *logical.Consumer) { o.Cols = colList(1) })
	assertTellsApart(t, logical.Recursive{CTE: cte},
		func(o *logical.Recursive) { o.CTE = other },
		func(o *logical.Recursive) { o.Distinct = true },
		func(o *logical.Recursive) { o.Union.Cols = colList(1) })
	assertTellsApart(t, logical.WorkTable{CTE: cte},
		func(o *logical.WorkTable) { o.CTE = other },
		func(o *logical.WorkTable) { o.Cols = colList(1) })
}

func TestJoinsUnionsAndProjectsDifferInEachField(t *testing.T) {
	assertTellsApart(t, logical.Join{},
		func(o *logical.Join) { o.Kind = logical.LeftJoin },
		func(o *logical.Join) { o.Mark = 1 },
		func(o *logical.Join) { o.Test = scalar.True },
		func(o *logical.Join) { o.Conds = argList(1) })
	assertTellsApart(t, logical.Apply{}, func(o *logical.Apply) { o.Kind = logical.LeftJoin })
	assertTellsApart(t, logical.UnionAll{},
		func(o *logical.UnionAll) { o.Cols = colList(1) },
		func(o *logical.UnionAll) { o.From = [][]scalar.ColID{{1}} })
	assertTellsApart(t, logical.Project{Items: []logical.Item{{Col: 2, Expr: intCol(1)}}},
		func(o *logical.Project) { o.Pass = scalar.Cols(1) },
		func(o *logical.Project) { o.Items = []logical.Item{{Col: 3, Expr: intCol(1)}} },
		func(o *logical.Project) { o.Items = []logical.Item{{Col: 2, Expr: intCol(4)}} })
}

func TestLimitsDifferInEachField(t *testing.T) {
	assertTellsApart(t, logical.Limit{},
		func(o *logical.Limit) { o.Count = logical.Rows(0) },
		func(o *logical.Limit) { o.Offset = logical.Rows(1) },
		func(o *logical.Limit) { o.Order = orderBy(1) },
		func(o *logical.Limit) { o.Ties = true },
		func(o *logical.Limit) { o.Phase = logical.Local })
	assertTellsApart(t, logical.Sort{}, func(o *logical.Sort) { o.Order = orderBy(1) })
	assertTellsApart(t, logical.PartitionLimit{},
		func(o *logical.PartitionLimit) { o.Partition = scalar.Cols(1) },
		func(o *logical.PartitionLimit) { o.Order = orderBy(1) },
		func(o *logical.PartitionLimit) { o.Count = 1 },
		func(o *logical.PartitionLimit) { o.Ranking = logical.Rank })
}

func TestChangesDifferInEachField(t *testing.T) {
	assertTellsApart(t, logical.Lock{},
		func(o *logical.Lock) { o.Tables = []logical.Locked{{Wait: logical.NoWait}} },
		func(o *logical.Lock) { o.Limit.Count = logical.Rows(1) },
		func(o *logical.Lock) { o.Prepared = true },
		func(o *logical.Lock) { o.Where = argList(1) })
	assertTellsApart(t, logical.Modify{Row: 1},
		func(o *logical.Modify) { o.Target.Table = &catalog.Table{} },
		func(o *logical.Modify) { o.Row = 2 },
		func(o *logical.Modify) { o.On = argList(1) })
}

func TestAggregatesDifferInEachField(t *testing.T) {
	sum := logical.Call{Col: 2, Func: scalar.Builtin("sum", scalar.Int), Args: argList(1)}
	changed := func(change func(*logical.Call)) func(*logical.Aggregate) {
		other := sum
		change(&other)
		return func(o *logical.Aggregate) { o.Calls = []logical.Call{other} }
	}
	assertTellsApart(t, logical.Aggregate{Calls: []logical.Call{sum}},
		func(o *logical.Aggregate) { o.Keys = scalar.Cols(1) },
		func(o *logical.Aggregate) { o.Phase = logical.Local },
		changed(func(c *logical.Call) { c.Col = 3 }),
		changed(func(c *logical.Call) { c.Func = scalar.Builtin("max", scalar.Int) }),
		changed(func(c *logical.Call) { c.Args = argList(3) }),
		changed(func(c *logical.Call) { c.Distinct = true }),
		changed(func(c *logical.Call) { c.Filter = scalar.False }),
		changed(func(c *logical.Call) { c.Order = orderBy(1) }),
		changed(func(c *logical.Call) { c.Enough = 1 }))
	assertTellsApart(t, logical.GroupingSets{},
		func(o *logical.GroupingSets) { o.Keys = colList(1) },
		func(o *logical.GroupingSets) { o.Cols = colList(1) },
		func(o *logical.GroupingSets) { o.Sets = []scalar.ColSet{{}} },
		func(o *logical.GroupingSets) { o.SetCol = 1 },
		func(o *logical.GroupingSets) { o.Calls = []logical.Call{sum} })
}

func TestWindowsDifferInEachField(t *testing.T) {
	count := logical.WindowCall{Call: logical.Call{Col: 2, Func: scalar.Builtin("count")}}
	changed := func(change func(*logical.WindowCall)) func(*logical.Window) {
		other := count
		change(&other)
		return func(o *logical.Window) { o.Calls = []logical.WindowCall{other} }
	}
	assertTellsApart(t, logical.Window{Calls: []logical.WindowCall{count}},
		func(o *logical.Window) { o.Partition = scalar.Cols(1) },
		func(o *logical.Window) { o.Order = orderBy(1) },
		changed(func(c *logical.WindowCall) { c.Col = 3 }),
		changed(func(c *logical.WindowCall) { c.Frame.Unit = logical.RowsFrame }),
		changed(func(c *logical.WindowCall) { c.Frame.Exclude = logical.ExcludeTies }),
		changed(func(c *logical.WindowCall) { c.Frame.Start.Kind = logical.CurrentRow }),
		changed(func(c *logical.WindowCall) { c.Frame.End.Kind = logical.CurrentRow }),
		changed(func(c *logical.WindowCall) { c.Frame.Start.Offset = intCol(1) }),
		changed(func(c *logical.WindowCall) { c.Frame.End.Offset = intCol(1) }))
}
