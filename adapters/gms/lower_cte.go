package gms

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/physical"
)

// store holds the rows of a CTE during one run of its Sequence.
type store struct {
	cols  layout
	spool *spool
}

func (l *lowering) sequence(n *physical.Node) lowered {
	producer := n.Inputs[0].Op.(physical.CTEProducer)
	definition := l.node(n.Inputs[0].Inputs[0])
	stored, enclosing := &store{cols: definition.cols}, l.stores[producer.CTE.ID]
	l.stores[producer.CTE.ID] = stored
	body := l.node(n.Inputs[1])
	l.stores[producer.CTE.ID] = enclosing
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, inputs []sql.Node, _ sql.Row) (sql.RowIter, error) {
		stored.spool = &spool{ctx: ctx, builder: b, source: inputs[0]}
		return buildOwning(ctx, inputs[1], stored.spool)
	}
	return lowered{cols: body.cols, node: &step{
		name: "With " + producer.CTE.Name, schema: l.schema(body.cols), run: run,
		inputs: []sql.Node{definition.node, body.node},
	}}
}

func (l *lowering) consumer(op physical.CTEConsumer) lowered {
	stored := l.stores[op.CTE.ID]
	cols := make(layout, len(stored.cols))
	for i, col := range stored.cols {
		if at := slices.Index(op.From, col); at >= 0 {
			cols[i] = op.Cols[at]
		} else {
			cols[i] = l.columns.Like(col)
		}
	}
	run := func(*sql.Context, sql.NodeExecBuilder, []sql.Node, sql.Row) (sql.RowIter, error) {
		return &spoolReader{spool: stored.spool}, nil
	}
	return lowered{&step{name: "Read " + op.CTE.Name, schema: l.schema(cols), run: run}, cols}
}

func (l *lowering) recursiveUnion(op physical.RecursiveUnion, n *physical.Node) lowered {
	schema := l.schema(op.Union.Cols)
	work := plan.NewRecursiveTable(op.CTE.Name, schema)
	anchor := l.arranged(l.node(n.Inputs[0]), op.Union.From[0])
	l.work[op.CTE.ID] = work
	next := l.arranged(l.node(n.Inputs[1]), op.Union.From[1])
	union := plan.NewRecursiveCte(anchor, next, op.CTE.Name, nil, op.Distinct, nil, nil)
	return lowered{union.WithSchema(schema).WithWorking(work), op.Union.Cols}
}
