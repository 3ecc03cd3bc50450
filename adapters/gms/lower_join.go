package gms

import (
	"errors"
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// The engine has one join: for each left row it starts the right input, and tests each row of that. The methods differ
// in what that input is.

var joinTypes = map[logical.JoinKind]plan.JoinType{
	logical.InnerJoin: plan.JoinTypeInner,
	logical.LeftJoin:  plan.JoinTypeLeftOuter,
	logical.SemiJoin:  plan.JoinTypeSemi,
	logical.AntiJoin:  plan.JoinTypeAntiIncludeNulls,
}

// candidates starts on the right rows that may match a left one.
type candidates func(ctx *sql.Context, left sql.Row) (sql.RowIter, error)

// method prepares one run of a join. The rows of the right input are in a spool, if it wants them.
type method func(right *spool) candidates

func (l *lowering) join(name string, op logical.Join, left, right lowered, start method) lowered {
	both := slices.Concat(left.cols, right.cols)
	cond := l.all(op.Conds, both)
	var gate sql.Expression
	if gates := physical.Gates(op, scalar.Cols(right.cols...)); len(gates) > 0 {
		gate = l.all(gates, left.cols)
	}
	cols, rightSchema := left.cols, l.schema(right.cols)
	if op.Kind.KeepsRight() {
		cols = both
	}
	// Nothing outlives a run, since the next may be for another outer row.
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, inputs []sql.Node, _ sql.Row) (sql.RowIter, error) {
		stored := &spool{ctx: ctx, builder: b, source: inputs[1]}
		find := start(stored)
		forLeftRow := func(ctx *sql.Context, _ sql.NodeExecBuilder, _ []sql.Node, row sql.Row) (sql.RowIter, error) {
			if gate != nil {
				if open, err := gate.Eval(ctx, row); open != true || err != nil {
					return sql.RowsToRowIter(), err
				}
			}
			return find(ctx, row)
		}
		matches := &step{name: name, schema: rightSchema, run: forLeftRow}
		return buildOwning(ctx, plan.NewJoin(ctx, inputs[0], matches, joinTypes[op.Kind], cond), stored)
	}
	return lowered{cols: cols, node: &step{
		name: name + " " + op.Kind.String(), schema: l.schema(cols), run: run,
		inputs: []sql.Node{left.node, right.node}, exprs: []sql.Expression{cond},
	}}
}

func (l *lowering) nestedLoopJoin(op physical.NestedLoopJoin, n *physical.Node) lowered {
	return l.join(op.Name(), op.Join, l.node(n.Inputs[0]), l.node(n.Inputs[1]), func(right *spool) candidates {
		return func(*sql.Context, sql.Row) (sql.RowIter, error) { return &spoolReader{spool: right}, nil }
	})
}

func (l *lowering) hashJoin(op physical.HashJoin, n *physical.Node) lowered {
	left, right := l.node(n.Inputs[0]), l.node(n.Inputs[1])
	keys, _ := physical.HashKeys(op.Join, n.Inputs[0].Cols, n.Inputs[1].Cols)
	var leftKey, rightKey expression.Tuple
	for _, key := range keys {
		leftKey = append(leftKey, l.hashKey(key.Left, left.cols))
		rightKey = append(rightKey, l.hashKey(key.Right, right.cols))
	}
	return l.join(op.Name(), op.Join, left, right, func(right *spool) candidates {
		var table *plan.HashLookup
		return func(ctx *sql.Context, row sql.Row) (sql.RowIter, error) {
			if table == nil {
				table = plan.NewHashLookup(ctx, right.source, onlyOrAll(rightKey), onlyOrAll(leftKey), plan.JoinTypeInner)
				if err := drain(ctx, right.builder, table); err != nil {
					return nil, err
				}
			}
			return right.builder.Build(ctx, table, row)
		}
	})
}

func onlyOrAll(keys expression.Tuple) sql.Expression {
	if len(keys) == 1 {
		return keys[0]
	}
	return keys
}

// drain reads a node to its end, which is when the engine's hash table is filled.
func drain(ctx *sql.Context, b sql.NodeExecBuilder, n sql.Node) error {
	iter, err := b.Build(ctx, n, nil)
	if err != nil {
		return err
	}
	for err == nil {
		_, err = iter.Next(ctx)
	}
	if closing := iter.Close(ctx); errors.Is(err, io.EOF) {
		return closing
	}
	return err
}

func (l *lowering) apply(op physical.Apply, n *physical.Node) lowered {
	left := l.node(n.Inputs[0])
	outer := &outerRow{cols: left.cols}
	l.outer = append(l.outer, outer)
	right := l.node(n.Inputs[1])
	l.outer = l.outer[:len(l.outer)-1]
	return l.join(op.Name(), op.Join, left, right, outer.rerun)
}

func (l *lowering) lookupJoin(op physical.IndexLookupJoin, n *physical.Node) lowered {
	left, right := l.node(n.Inputs[0]), l.scan(op.Scan)
	index := l.table(op.Scan.Table).indexes[op.Index]
	outer := &outerRow{cols: left.cols}
	l.outer = append(l.outer, outer)
	bounds := make([]bound, len(op.Keys))
	for i := range op.Keys {
		bounds[i] = l.bound(scalar.OpEq, index, i, op.Keys[i:i+1])
	}
	right = l.filter(l.search(right, index, bounds, false), op.Filter)
	l.outer = l.outer[:len(l.outer)-1]
	return l.join(op.Name(), op.Join, left, right, outer.rerun)
}

// rerun is the method that runs the right input anew for each left row.
func (o *outerRow) rerun(right *spool) candidates {
	return func(ctx *sql.Context, row sql.Row) (sql.RowIter, error) {
		o.row = row
		return right.builder.Build(ctx, right.source, nil)
	}
}
