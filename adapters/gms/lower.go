package gms

import (
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// lowering turns a physical plan into the engine's nodes. Like the engine's own, they serve one execution at a time.
type lowering struct {
	ctx     *sql.Context
	columns *logical.Columns
	types   typeMap
	tables  []*table
	// outer has the left rows of the enclosing Apply operators.
	outer []*outerRow
	// stores and work have what the enclosing producers and recursions hold, by CTE.
	stores map[logical.ID]*store
	work   map[logical.ID]*plan.RecursiveTable
}

// layout has the column at each position of a row.
type layout []scalar.ColID

// lowered is a node and the layout of its rows.
type lowered struct {
	node sql.Node
	cols layout
}

func lowerPlan(t *translator, p *physical.Plan, schema sql.Schema) sql.Node {
	l := &lowering{
		ctx: t.ctx, columns: p.Columns, types: t.types, tables: t.tables,
		stores: map[logical.ID]*store{}, work: map[logical.ID]*plan.RecursiveTable{},
	}
	root := l.node(p.Root)
	outputs := make([]sql.Expression, len(p.Output))
	for i, out := range p.Output {
		outputs[i] = l.column(out.Col, root.cols)
		// Weir may yield an equal column or constant, of another width.
		if declared := schema[i].Type; types.IsSigned(declared) && l.isStored(out.Col) {
			outputs[i] = converted(outputs[i], declared)
		}
	}
	name := fmt.Sprintf("Weir (rows=%.0f cost=%.0f)", p.Root.Rows, p.Root.Cost)
	result := plan.NewProject(l.ctx, outputs, root.node)
	return &step{name: name, schema: schema, inputs: []sql.Node{result}, run: runInput}
}

func (l *lowering) isStored(col scalar.ColID) bool {
	from := l.columns.Get(col).Table
	return from != nil && l.table(from).enforced
}

// runInput runs a step's first input, which does not see a join's left row.
func runInput(ctx *sql.Context, b sql.NodeExecBuilder, inputs []sql.Node, _ sql.Row) (sql.RowIter, error) {
	return b.Build(ctx, inputs[0], nil)
}

func (l *lowering) node(n *physical.Node) lowered {
	switch op := n.Op.(type) {
	case physical.TableScan:
		return l.scan(op.Scan)
	case physical.IndexScan:
		return l.indexScan(op)
	case physical.Values:
		return l.values(op)
	case physical.Filter:
		return l.filter(l.node(n.Inputs[0]), op.Conds)
	case physical.Project:
		return l.project(op, n)
	case physical.Sort:
		in := l.node(n.Inputs[0])
		return lowered{plan.NewSort(l.sortConditions(op.Order, in.cols, n.Props), in.node), in.cols}
	case physical.Limit:
		return l.limit(op.Limit, l.node(n.Inputs[0]))
	case physical.TopN:
		return l.topN(op, n.Inputs[0])
	case physical.UnionAll:
		return l.unionAll(op, n.Inputs)
	case physical.HashAggregate:
		return l.aggregate(op.Aggregate, l.node(n.Inputs[0]))
	case physical.StreamAggregate:
		// The engine yields groups in the order of their first rows.
		return l.aggregate(op.Aggregate, l.node(n.Inputs[0]))
	case physical.Window:
		return l.window(op, n.Inputs[0])
	case physical.NestedLoopJoin:
		return l.nestedLoopJoin(op, n)
	case physical.HashJoin:
		return l.hashJoin(op, n)
	case physical.IndexLookupJoin:
		return l.lookupJoin(op, n)
	case physical.Apply:
		return l.apply(op, n)
	case physical.Sequence:
		return l.sequence(n)
	case physical.CTEConsumer:
		return l.consumer(op)
	case physical.RecursiveUnion:
		return l.recursiveUnion(op, n)
	case physical.WorkTableScan:
		return lowered{l.work[op.CTE.ID], op.Cols}
	}
	refuse("a plan with the operator %s", n.Op.Name())
	return lowered{}
}

func (l *lowering) schema(cols layout) sql.Schema {
	schema, described := make(sql.Schema, len(cols)), make([]sql.Column, len(cols))
	for i, col := range cols {
		c := l.columns.Get(col)
		described[i] = sql.Column{Name: c.Name, Source: c.Qualifier, Type: l.types.engine(c.Type()), Nullable: true}
		schema[i] = &described[i]
	}
	return schema
}

func (l *lowering) values(op physical.Values) lowered {
	rows := make([][]sql.Expression, len(op.Rows))
	for i, row := range op.Rows {
		rows[i] = l.exprs(row, nil)
	}
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, _ []sql.Node, _ sql.Row) (sql.RowIter, error) {
		return b.Build(ctx, plan.NewValues(rows), nil)
	}
	name := fmt.Sprintf("Values (rows=%d)", len(rows))
	return lowered{&step{name: name, schema: l.schema(op.Cols), exprs: slices.Concat(rows...), run: run}, op.Cols}
}

func (l *lowering) filter(in lowered, conds []*scalar.Expr) lowered {
	if len(conds) == 0 {
		return in
	}
	return lowered{plan.NewFilter(l.ctx, l.all(conds, in.cols), in.node), in.cols}
}

func (l *lowering) project(op physical.Project, n *physical.Node) lowered {
	in := l.node(n.Inputs[0])
	if len(op.Items) == 0 {
		return in // columns that nothing reads cost less than copying the others
	}
	cols := layout(op.Pass.Intersect(n.Cols).Slice())
	exprs := l.columnsIn(cols, in.cols)
	for _, item := range op.Items {
		cols, exprs = append(cols, item.Col), append(exprs, l.expr(item.Expr, in.cols))
	}
	return lowered{plan.NewProject(l.ctx, exprs, in.node), cols}
}

// arranged returns a node whose rows have just the given columns.
func (l *lowering) arranged(in lowered, cols layout) sql.Node {
	if slices.Equal(in.cols, cols) {
		return in.node
	}
	return plan.NewProject(l.ctx, l.columnsIn(cols, in.cols), in.node)
}

func (l *lowering) sortConditions(order logical.Ordering, row layout, p *logical.Props) sql.SortConditions {
	var conditions sql.SortConditions
	for _, key := range order {
		c := sql.SortCondition{Expr: l.column(key.Col, row), Order: sql.Ascending}
		if key.Desc {
			c.Order = sql.Descending
		}
		if key.NullsFirst == key.Desc && !p.NotNull.Has(key.Col) {
			// The plan wants NULL to be the greatest value.
			conditions = append(conditions, sql.SortCondition{Expr: expression.NewIsNull(c.Expr), Order: c.Order})
		}
		conditions = append(conditions, c)
	}
	return conditions
}

func number(c logical.Count) sql.Expression {
	n, ok := c.Const()
	if !ok {
		refuse("a plan with a computed limit")
	}
	return expression.NewLiteral(n, types.Int64)
}

func (l *lowering) limit(op logical.Limit, in lowered) lowered {
	if op.Offset.IsSet() {
		in.node = plan.NewOffset(number(op.Offset), in.node)
	}
	if op.Count.IsSet() {
		in.node = plan.NewLimit(number(op.Count), in.node)
	}
	return in
}

func (l *lowering) topN(op physical.TopN, input *physical.Node) lowered {
	in := l.node(input)
	conditions := l.sortConditions(op.Order, in.cols, input.Props)
	if !op.Need().IsSet() {
		return l.limit(op.Limit, lowered{plan.NewSort(conditions, in.node), in.cols})
	}
	in.node = plan.NewTopN(conditions, number(op.Need()), in.node)
	return l.limit(logical.Limit{Offset: op.Offset}, in)
}

func (l *lowering) unionAll(op physical.UnionAll, inputs []*physical.Node) lowered {
	arms := make([]sql.Node, len(inputs))
	for i, input := range inputs {
		arms[i] = l.arranged(l.node(input), op.From[i])
	}
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, arms []sql.Node, _ sql.Row) (sql.RowIter, error) {
		union := arms[len(arms)-1]
		for _, arm := range slices.Backward(arms[:len(arms)-1]) {
			union = plan.NewSetOp(plan.UnionType, arm, union, false, nil, nil, nil)
		}
		return b.Build(ctx, union, nil)
	}
	return lowered{&step{name: "UnionAll", schema: l.schema(op.Cols), inputs: arms, run: run}, op.Cols}
}
