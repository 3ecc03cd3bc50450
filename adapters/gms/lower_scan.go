package gms

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (l *lowering) table(of *catalog.Table) *table {
	return l.tables[slices.IndexFunc(l.tables, func(t *table) bool { return &t.Table == of })]
}

func (l *lowering) scan(op logical.Scan) lowered {
	from := l.table(op.Table)
	if stored, ok := from.node.(*plan.ResolvedTable); ok {
		if projected, ok := stored.Table.(sql.ProjectedTable); ok && len(op.Cols) < len(from.Columns) {
			return l.narrowScan(op, stored, projected)
		}
	}
	cols := make(layout, len(from.Columns))
	for i := range cols {
		if cols[i] = op.Col(i); cols[i] == 0 {
			cols[i] = l.columns.New(from.Columns[i].Name, from.Columns[i].Type)
		}
	}
	return lowered{from.node, cols}
}

func (l *lowering) narrowScan(op logical.Scan, stored *plan.ResolvedTable, table sql.ProjectedTable) lowered {
	schema := stored.Schema(l.ctx)
	names := make([]string, len(op.Ordinals))
	for i, ordinal := range op.Ordinals {
		names[i] = schema[ordinal].Name
	}
	narrow, err := table.WithProjections(l.ctx, names)
	if err != nil {
		refuse("a table that cannot leave out columns")
	}
	changed := *stored
	changed.Table = narrow
	return lowered{&changed, op.Cols}
}

func (l *lowering) indexScan(op physical.IndexScan) lowered {
	scan, index := l.scan(op.Scan), l.table(op.Table).indexes[op.Index]
	bounds := make([]bound, len(op.Seek))
	for i, cond := range op.Seek {
		if cond.Op() == scalar.OpNot {
			cond = cond.Arg(0)
		}
		at := slices.IndexFunc(op.Index.Columns, func(c catalog.IndexColumn) bool {
			return op.Col(c.Ordinal) == cond.Arg(0).Col()
		})
		bounds[i] = l.bound(cond.Op(), index, at, cond.Args()[1:])
	}
	// A store may find more rows than it is asked for.
	return l.filter(l.search(scan, index, bounds, op.Reverse), op.Seek)
}

// search makes the engine's lookup when it starts, since a bound may read an outer row.
func (l *lowering) search(scan lowered, index sql.Index, bounds []bound, reverse bool) lowered {
	stored := scan.node.(*plan.ResolvedTable)
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, _ []sql.Node, _ sql.Row) (sql.RowIter, error) {
		lookup, err := makeLookup(ctx, index, bounds, reverse)
		if err != nil || lookup.IsEmptyRange {
			return sql.RowsToRowIter(), err
		}
		access, err := plan.NewStaticIndexedAccessForTableNode(ctx, stored, lookup)
		if err != nil {
			return nil, err
		}
		return b.Build(ctx, access, nil)
	}
	name := "IndexScan " + index.ID()
	if reverse {
		name += " in reverse"
	}
	scan.node = &step{name: name, schema: l.schema(scan.cols), inputs: []sql.Node{stored}, run: run}
	return scan
}

// bound is a condition on one column of an index. Its op is OpIsNull for IS NOT NULL.
type bound struct {
	op     scalar.Op
	column string
	stored sql.Type
	values []sql.Expression
}

func (l *lowering) bound(op scalar.Op, index sql.Index, at int, values []*scalar.Expr) bound {
	column := strings.ToLower(index.Expressions()[at])
	return bound{op, column, index.ColumnExpressionTypes(l.ctx)[at].Type, l.exprs(values, nil)}
}

// widened returns a test that loses no row once the engine has converted the keys to the column's type. That rounds
// a key that is too fine, and fails for one that is too long.
func (b bound) widened(ctx *sql.Context, keys []any) scalar.Op {
	op := b.op
	for _, key := range keys {
		held, _, err := b.stored.Convert(ctx, key)
		if err != nil {
			return scalar.OpIsNull
		}
		if order, err := b.values[0].Type(ctx).Compare(ctx, held, key); order == 0 && err == nil {
			continue
		}
		switch op {
		case scalar.OpLt:
			op = scalar.OpLe
		case scalar.OpGt:
			op = scalar.OpGe
		}
	}
	return op
}

func makeLookup(ctx *sql.Context, index sql.Index, bounds []bound, reverse bool) (sql.IndexLookup, error) {
	builder := sql.NewMySQLIndexBuilder(ctx, index)
	for _, b := range bounds {
		if b.op == scalar.OpIsNull {
			builder.IsNotNull(ctx, b.column)
			continue
		}
		var keys []any
		for _, e := range b.values {
			key, err := e.Eval(ctx, nil)
			if err != nil {
				return sql.IndexLookup{}, err
			}
			if key != nil {
				keys = append(keys, key)
			}
		}
		if len(keys) == 0 {
			return sql.IndexLookup{IsEmptyRange: true}, nil
		}
		switch t := b.values[0].Type(ctx); b.widened(ctx, keys) {
		case scalar.OpIsNull:
			builder.IsNotNull(ctx, b.column)
		case scalar.OpLt:
			builder.LessThan(ctx, b.column, t, keys[0])
		case scalar.OpLe:
			builder.LessOrEqual(ctx, b.column, t, keys[0])
		case scalar.OpGt:
			builder.GreaterThan(ctx, b.column, t, keys[0])
		case scalar.OpGe:
			builder.GreaterOrEqual(ctx, b.column, t, keys[0])
		default:
			builder.Equals(ctx, b.column, t, keys...)
		}
	}
	lookup, err := builder.Build(ctx)
	if err != nil {
		return lookup, err
	}
	// This also sorts them.
	ranges, err := sql.RemoveOverlappingRanges(ctx, lookup.Ranges.(sql.MySQLRangeCollection)...)
	return sql.NewIndexLookup(index, ranges, false, len(ranges) == 0, false, reverse), err
}
