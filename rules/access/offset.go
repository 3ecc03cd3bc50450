package access

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/seek"
	"github.com/weir/weir/scalar"
)

// offsetInIndex finds a deep page in an index that has the order and a key, and fetches only the rows of the page.
//
//	Limit offset n (t)  →  Limit offset n (t' with few columns) ⋈ t on the key
var offsetInIndex = rules.Explore("OffsetInIndex", func(b *rules.Builder, limit rules.Match[logical.Limit]) {
	op := limit.Op
	if !op.Offset.IsSet() || !op.Count.IsSet() || len(op.Order) == 0 || op.Phase != logical.Whole ||
		limit.Expr.Settled {
		return
	}
	t, ok := tableOf(limit.Input(0))
	rows := limit.Input(0).Rows
	if !ok || !b.Has("IndexLookupJoin") {
		return
	}
	// Rows often lie in the index's order, though few sources say so. Skipping a hundred then costs about a lookup.
	offset, known := op.Offset.Const()
	if b.Unless(b.Thorough || !known || float64(offset) > 100*op.Count.Guess(rows()), "the page is not deep") {
		return
	}
	key := t.keyBeside(b.Context, op.Order)
	if b.Unless(key != nil, "no index has the order, the conditions and a key, and lacks another column") {
		return
	}
	scan, keyCols := withColumns(b.Columns, t.Scan, key)
	narrow := logical.New(scan)
	if len(t.Conds) > 0 {
		narrow = logical.New(logical.Filter{Conds: t.Conds}, narrow)
	}
	copier := logical.NewCopier(b.Columns, limit.Group().Props.Outer)
	narrow = copier.Node(logical.New(op, narrowed(narrow, keyCols.Union(op.Order.Cols()))))
	page := b.AddSettled(narrow.Op, b.AddTree(narrow.Inputs[0]))
	var join logical.Join
	for col := range keyCols.All() {
		ref := b.Columns.Ref(col)
		join.Conds = append(join.Conds, scalar.Eq(ref, copier.Expr(ref)))
	}
	b.YieldSettled(join, page, b.Add(scan))
}).Doc("Skip the offset of a deep page in an index, and fetch only the page's rows")

// keyBeside returns a key without NULLs that an index has together with an order, if that index cannot give whole rows.
func (t *table) keyBeside(c *rules.Context, order logical.Ordering) []int {
	for _, p := range t.paths(c) {
		lacks := func(ordinal int) bool { return !p.Index.Stores(ordinal) }
		needed, serves := order.Cols().Union(scalar.ColsOf(seek.Others(t.Conds, p.Answered)...)), true
		for i, col := range t.Scan.Cols {
			serves = serves && (!needed.Has(col) || !lacks(t.Scan.Ordinals[i]))
		}
		if !serves || t.Seek(&p, 0).Covering {
			continue
		}
		unfit := func(ordinal int) bool {
			column := &t.Scan.Table.Columns[ordinal]
			return lacks(ordinal) || !column.NotNull || column.Denied
		}
		for _, key := range t.Scan.Table.Keys {
			if !slices.ContainsFunc(key.Columns, unfit) {
				return key.Columns
			}
		}
	}
	return nil
}

// withColumns returns a scan that reads the columns at some ordinals too, and those columns.
func withColumns(columns *logical.Columns, scan logical.Scan, ordinals []int) (_ logical.Scan, cols scalar.ColSet) {
	for _, ordinal := range ordinals {
		if scan.Col(ordinal) == 0 {
			col, declared := *columns.Get(scan.Cols[0]), scan.Table.Columns[ordinal]
			col.Name, col.Ordinal = declared.Name, int32(ordinal)
			scan.Cols = append(slices.Clip(scan.Cols), columns.Add(col, declared.Type))
			scan.Ordinals = append(slices.Clip(scan.Ordinals), ordinal)
		}
		cols = cols.With(scan.Col(ordinal))
	}
	return scan, cols
}
