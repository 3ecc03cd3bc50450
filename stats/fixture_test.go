package stats_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// world builds tables and plans over them, and estimates the plans.
type world struct {
	set     stats.Set
	columns logical.Columns
	funcs   []stats.FuncEstimator
}

// table declares integer columns. The first keyColumns of them are its key.
func table(name string, keyColumns int, columns ...string) *catalog.Table {
	t := &catalog.Table{Name: name}
	var key []int
	for i, column := range columns {
		t.Columns = append(t.Columns, catalog.Column{Name: column, Type: scalar.Int})
		if i < keyColumns {
			key, t.Columns[i].NotNull = append(key, i), true
		}
	}
	if key != nil {
		t.Keys = []catalog.Key{{Columns: key, Primary: true}}
	}
	return t
}

// generate makes n rows of integers, in which a negative one stands for NULL.
func generate(n int, row func(i int) []int) [][]scalar.Value {
	rows := make([][]scalar.Value, n)
	for i := range rows {
		for _, x := range row(i) {
			v := scalar.IntValue(int64(x))
			if x < 0 {
				v = scalar.Null
			}
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

// read is a scan, with its columns by name.
type read struct {
	*logical.Node
	col map[string]*scalar.Expr
}

func (w *world) scan(t *catalog.Table) read {
	op, col := logical.Scan{Table: t}, map[string]*scalar.Expr{}
	for i, c := range t.Columns {
		id := w.columns.New(c.Name, c.Type)
		op.Cols, op.Ordinals, col[c.Name] = append(op.Cols, id), append(op.Ordinals, i), w.columns.Ref(id)
	}
	return read{logical.New(op), col}
}

// fill collects the statistics of generated rows, and scans the table.
func (w *world) fill(t *catalog.Table, n int, row func(i int) []int) read {
	w.set.Put(t.FullName(), stats.Collect(t, generate(n, row)))
	return w.scan(t)
}

func (w *world) begin() stats.Estimation { return stats.New(&w.set, w.funcs...).Begin(&w.columns) }

func (w *world) rows(n *logical.Node) float64 {
	return derive(w.begin(), n, map[*logical.Node]stats.Relation{}).Rows()
}

func derive(e stats.Estimation, n *logical.Node, known map[*logical.Node]stats.Relation) stats.Relation {
	if known[n] == nil {
		var inputs []stats.Relation
		for _, input := range n.Inputs {
			inputs = append(inputs, derive(e, input, known))
		}
		if consumer, ok := n.Op.(logical.Consumer); ok {
			inputs = append(inputs, derive(e, consumer.CTE.Definition, known))
		}
		known[n] = e.Derive(n.Op, n.Props(), inputs)
	}
	return known[n]
}

func number(n int) *scalar.Expr { return scalar.Const(scalar.IntValue(int64(n)), scalar.Int) }

func is(e *scalar.Expr, op scalar.Op, n int) *scalar.Expr { return scalar.Compare(op, e, number(n)) }

func where(n *logical.Node, conds ...*scalar.Expr) *logical.Node {
	return logical.New(logical.Filter{Conds: conds}, n)
}

func joinOf(kind logical.JoinKind, left, right *logical.Node, conds ...*scalar.Expr) *logical.Node {
	return logical.New(logical.Join{Kind: kind, Conds: conds}, left, right)
}

func inner(left, right *logical.Node, conds ...*scalar.Expr) *logical.Node {
	return joinOf(logical.InnerJoin, left, right, conds...)
}

func groupBy(n *logical.Node, keys ...*scalar.Expr) *logical.Node {
	return logical.New(logical.Aggregate{Keys: scalar.ColsOf(keys...)}, n)
}

func call(t *testing.T, name string, args ...*scalar.Expr) *scalar.Expr {
	e, err := scalar.Apply(name, args)
	require.NoError(t, err)
	return e
}
