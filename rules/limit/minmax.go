package limit

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// minMaxByIndex feeds min or max only the first value that is not NULL, which an index finds at once. The aggregate
// stays, to give NULL when there is none. Several calls each read their own copy of the table.
var minMaxByIndex = rules.Explore("MinMaxByIndex", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	scan, _, ok := implement.TableOf(agg.Input(0))
	if !ok || !agg.Op.Keys.Empty() || agg.Op.Phase != logical.Whole || agg.Expr.Settled || len(agg.Op.Calls) == 0 {
		return
	}
	other := func(call logical.Call) bool { return !isIndexedExtreme(b.Columns, scan.Op, call) }
	if b.Unless(!slices.ContainsFunc(agg.Op.Calls, other), "a call is not min or max of an indexed column") ||
		agg.Input(0).Props.Traits.Has(scalar.Volatile) {
		return
	}
	all := extreme(b, agg.Op.Calls[0], agg.Input(0))
	for _, call := range agg.Op.Calls[1:] {
		copier := logical.NewCopier(b.Columns, agg.Input(0).Props.Outer)
		table := b.AddTree(copier.Node(agg.Input(0).Tree()))
		call.Args = scalar.Map(call.Args, copier.Expr)
		all = b.AddSettled(logical.Join{}, all, extreme(b, call, table))
	}
	b.YieldGroup(all)
}).Doc("Answer min and max from the end of an index")

func isIndexedExtreme(columns *logical.Columns, scan logical.Scan, call logical.Call) bool {
	name := call.Func.Name
	if name != "min" && name != "max" || len(call.Args) != 1 || call.Filter != nil || len(call.Order) > 0 ||
		!slices.Contains(scan.Cols, call.Args[0].Col()) || !call.Func.Is(scalar.Builtin(name, call.Args[0].Type())) {
		return false
	}
	ordinal := int(columns.Get(call.Args[0].Col()).Ordinal)
	return slices.ContainsFunc(scan.Table.Indexes, func(index *catalog.Index) bool {
		return index.Method == catalog.BTree &&
			slices.ContainsFunc(index.Columns, func(c catalog.IndexColumn) bool { return c.Ordinal == ordinal })
	})
}

func extreme(b *rules.Builder, call logical.Call, table *group.Group) *group.Group {
	value := call.Args[0]
	if scan, conds, _ := implement.TableOf(table); !table.Props.NotNull.Has(value.Col()) {
		table = b.Add(logical.Filter{Conds: append(slices.Clip(conds), scalar.Not(scalar.IsNull(value)))}, scan.Group())
	}
	key := logical.Asc(value.Col())
	if call.Func.Name == "max" {
		key = key.Reverse()
	}
	first := cut(b, logical.Limit{Count: logical.Rows(1), Order: logical.Ordering{key}}, table)
	return b.AddSettled(logical.Aggregate{Calls: []logical.Call{call}}, first)
}
