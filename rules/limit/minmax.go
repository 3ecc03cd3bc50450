package limit

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// minMaxByIndex feeds min or max only the first value that is not NULL, which an index finds at once. The aggregate
// stays, to give NULL when there is none. Several calls each read their own copy of a table; one may read joins too.
var minMaxByIndex = rules.Explore("MinMaxByIndex", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	_, _, isTable := implement.TableOf(agg.Input(0))
	isAlone := len(agg.Op.Calls) == 1 && agg.Op.Keys.Empty() && !agg.Expr.Settled
	if !isTable && !isAlone || agg.Op.Phase != logical.Whole || len(agg.Op.Calls) == 0 {
		return
	}
	other := func(call logical.Call) bool { return !isIndexedExtreme(b.Columns, agg.Input(0), call) }
	if b.Unless(!slices.ContainsFunc(agg.Op.Calls, other), "a call is not min or max of an indexed column") ||
		agg.Input(0).Props.Traits.Has(scalar.Volatile|scalar.SideEffects) ||
		b.Unless(hasOneGroup(agg), "there are several groups") {
		return
	}
	all, others := groupOf(b, agg)
	for _, call := range others {
		copier := logical.NewCopier(b.Columns, agg.Input(0).Props.Outer)
		table := b.AddTree(copier.Node(agg.Input(0).Tree()))
		if call.Args = scalar.Map(call.Args, copier.Expr); call.Filter != nil {
			call.Filter = copier.Expr(call.Filter)
		}
		all = b.AddSettled(logical.Join{}, all, b.AddSettled(unfiltered(scalar.ColSet{}, call), extreme(b, call, table)))
	}
	b.YieldGroup(all)
}).Doc("Answer min and max from the end of an index")

// isExtreme reports whether a call is min or max of a column.
func isExtreme(call logical.Call) bool {
	name := call.Func.Name
	return (name == "min" || name == "max") && len(call.Args) == 1 && call.Args[0].Col() != 0 && len(call.Order) == 0 &&
		!call.Traits().Has(scalar.Volatile|scalar.Fallible) && call.Func.Is(scalar.Builtin(name, call.Args[0].Type()))
}

func isIndexedExtreme(columns *logical.Columns, table *group.Group, call logical.Call) bool {
	return isExtreme(call) && table.Props.Cols.Has(call.Args[0].Col()) && columns.Get(call.Args[0].Col()).IsIndexed()
}

// unfiltered returns the aggregate of one call, over rows that have passed its FILTER.
func unfiltered(keys scalar.ColSet, call logical.Call) logical.Aggregate {
	call.Filter = nil
	return logical.Aggregate{Keys: keys, Calls: []logical.Call{call}}
}

// groupOf returns the aggregate's one row with its keys and perhaps its first call, and the calls that remain.
// A group whose values are all NULL still has its row, which then takes a search of its own.
func groupOf(b *rules.Builder, agg rules.Match[logical.Aggregate]) (row *group.Group, others []logical.Call) {
	op, table, call := agg.Op, agg.Input(0), agg.Op.Calls[0]
	if op.Keys.Empty() || call.Filter == nil && table.Props.NotNull.Has(call.Args[0].Col()) {
		return b.AddSettled(unfiltered(op.Keys, call), extreme(b, call, table)), op.Calls[1:]
	}
	return cut(b, logical.Limit{Count: logical.Rows(1)}, b.Add(logical.Project{Pass: op.Keys}, table)), op.Calls
}

// extreme returns the row of a table that has the call's result.
func extreme(b *rules.Builder, call logical.Call, table *group.Group) *group.Group {
	rows, order := candidates(b, call, table)
	return cut(b, logical.Limit{Count: logical.Rows(1), Order: order}, rows)
}

// candidates returns the rows that a min or max takes into account, and the order that has its result first.
func candidates(b *rules.Builder, call logical.Call, table *group.Group) (*group.Group, logical.Ordering) {
	value := call.Args[0]
	var conds []*scalar.Expr
	if call.Filter != nil {
		conds = scalar.AppendConjuncts(conds, call.Filter)
	}
	if !table.Props.NotNull.Has(value.Col()) {
		conds = append(conds, scalar.Not(scalar.IsNull(value)))
	}
	if len(conds) > 0 {
		if scan, own, ok := implement.TableOf(table); ok {
			conds, table = slices.Concat(own, conds), scan.Group()
		}
		table = b.Add(logical.Filter{Conds: conds}, table)
	}
	key := logical.Asc(value.Col())
	if call.Func.Name == "max" {
		key = key.Reverse()
	}
	return table, logical.Ordering{key}
}
