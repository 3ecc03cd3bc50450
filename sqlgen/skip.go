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
	first := func(test func(b *block) term) string {
		b := rows()
		b.where, b.nulls = append(b.where, test(b)), g.nullsOf(b, scan)
		b, row = g.limit(b, logical.Limit{Count: logical.Rows(1), Order: order}), nil
		for col := range cols.All() {
			row = append(row, b.cols[col])
		}
		return enclose(b.render(unnamed(row)))
	}
	name, last := g.alias("skip"), g.alias("last")
	least := first(func(b *block) term { return g.expr(b, scalar.Not(scalar.IsNull(key))) })
	next := first(func(b *block) term {
		previous := referTo(last, g.columnName(op.Key), 0)
		return g.expand(g.dialect.qualified("$1 > $2", key.Type()), g.expr(b, key), previous)
	})
	var names []string
	for col := range cols.All() {
		names = append(names, g.columnName(col))
	}
	step := "SELECT following.*" + newline + "FROM " + name + " AS " + last + ", LATERAL " + next + " AS following"
	query := "WITH RECURSIVE " + name + " (" + strings.Join(names, ", ") + ") AS " +
		enclose(least+newline+"UNION ALL"+newline+step) + newline + "SELECT * FROM " + name
	if !n.Props.NotNull.Has(op.Key) {
		query += newline + "UNION ALL" + newline + first(func(b *block) term { return g.expr(b, scalar.IsNull(key)) })
	}
	return g.table(enclose(query), "keys", cols.Slice(), row)
}
