package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// skipScan writes a recursion from each value to the next, since PostgreSQL does not skip for DISTINCT.
// No comparison finds NULL, so that takes a search of its own.
func (g *generator) skipScan(op physical.IndexSkipScan, n *physical.Node) *block {
	key, cols := g.plan.Columns.Ref(op.Key), n.Cols.With(op.Key)
	rows := func() *block { return g.filter(g.sought(op.Scan, []physical.Seek{op.Seek}, op.Filter), op.Filter) }
	if !g.dialect.native {
		return g.aggregate(rows(), logical.Aggregate{Keys: cols})
	}
	index := op.Seek.Index
	column := index.Columns[slices.IndexFunc(index.Columns, func(c catalog.IndexColumn) bool {
		return op.Col(c.Ordinal) == op.Key
	})]
	// Backward, the index has its NULLs at the other end too.
	order := logical.Ordering{{Col: op.Key, NullsFirst: column.NullsFirst != column.Desc}}
	scan := physical.IndexRangeScan{Scan: op.Scan, Seeks: []physical.Seek{op.Seek}, Reverse: column.Desc}
	var row []term
	first := func(b *block) string {
		b.nulls = g.nullsOf(b, scan)
		b, row = g.limit(b, logical.Limit{Count: logical.Rows(1), Order: order}), nil
		for col := range cols.All() {
			row = append(row, b.cols[col])
		}
		return enclose(b.render(unnamed(row)))
	}
	name, last := g.alias("skip"), g.alias("last")
	nullable, least := !n.Props.NotNull.Has(op.Key), rows()
	if nullable {
		least = g.filter(least, []*scalar.Expr{scalar.Not(scalar.IsNull(key))})
	}
	next, previous := rows(), referTo(last, g.columnName(op.Key), 0)
	next.where = append(next.where, g.expand(g.dialect.qualified("$1 > $2", key.Type()), g.expr(next, key), previous))
	var names []string
	for col := range cols.All() {
		names = append(names, g.columnName(col))
	}
	step := "SELECT found.*" + newline + "FROM " + name + " AS " + last + ", LATERAL " + first(next) + " AS found"
	query := "WITH RECURSIVE " + name + " (" + strings.Join(names, ", ") + ") AS " +
		enclose(first(least)+newline+"UNION ALL"+newline+step) + newline + "SELECT * FROM " + name
	if nullable {
		query += newline + "UNION ALL" + newline + first(g.filter(rows(), []*scalar.Expr{scalar.IsNull(key)}))
	}
	return g.table(enclose(query), "keys", cols.Slice(), row)
}
