package normalize

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// removeSelfJoin drops the second read of a table that is joined to the first on a key: it finds the same row, so the
// first can read its columns too.
//
//	t AS a ⋈ Filter f (t AS b) on a.id = b.id  →  Filter f AND a.id = a.id (t)
var removeSelfJoin = rules.Rewrite("RemoveSelfJoin", rules.Prune,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		if op.Kind != logical.InnerJoin && op.Kind != logical.LeftJoin || !equatesSameColumn(w.Columns, op) {
			return nil
		}
		merged := withoutSecondRead(w, op, n.Inputs[0], n.Inputs[1])
		if merged == nil && op.Kind == logical.InnerJoin {
			merged = withoutSecondRead(w, op, n.Inputs[1], n.Inputs[0])
		}
		return merged
	}).Doc("Reads a table once where it is joined to itself on a key.")

func equatesSameColumn(columns *logical.Columns, op logical.Join) bool {
	return slices.ContainsFunc(op.Conds, func(cond *scalar.Expr) bool {
		a, b, ok := cond.EquatedCols()
		return ok && isSameColumn(columns, a, b)
	})
}

// isSameColumn reports whether two columns, which may be zero, come from one column of one table.
func isSameColumn(columns *logical.Columns, a, b scalar.ColID) bool {
	return a != 0 && b != 0 && columns.Get(a).Table != nil && columns.Get(a).Table == columns.Get(b).Table &&
		columns.Get(a).Ordinal == columns.Get(b).Ordinal
}

func withoutSecondRead(w *rules.Rewriter, op logical.Join, rest, second *logical.Node) *logical.Node {
	var own []*scalar.Expr
	if op, ok := second.Op.(logical.Filter); ok {
		own, second = op.Conds, second.Inputs[0]
	}
	again, ok := second.Op.(logical.Scan)
	// Conditions that can fail would lose the order in which they guard each other.
	if !ok || hasEffects(rest) ||
		(scalar.TraitsOf(own...) | scalar.TraitsOf(op.Conds...)).Has(scalar.Volatile|scalar.Fallible) {
		return nil
	}
	var shared []logical.Item
	var others []*scalar.Expr
	widened := mapJoinedScans(rest, func(first logical.Scan) (logical.Scan, bool) {
		key, unused := keyBetween(first, again, op.Conds)
		others = concat(own, unused)
		if key == nil || op.Kind == logical.LeftJoin && (len(others) > 0 || isNullable(first.Table, key)) {
			return first, false
		}
		for i := 0; i < len(key) && op.Kind == logical.InnerJoin; i++ {
			others = append(others, scalar.Not(scalar.IsNull(w.Columns.Ref(first.Col(key[i])))))
		}
		first, shared = readAlso(w.Columns, first, again)
		return first, true
	})
	if widened == nil {
		return nil
	}
	return filter(extend(widened, shared...), others...)
}

// keyBetween returns a key of the table on which conds equate two reads of it, and the other conditions.
func keyBetween(first, again logical.Scan, conds []*scalar.Expr) (key []int, others []*scalar.Expr) {
	for i := 0; i < len(first.Table.Keys) && first.Table == again.Table; i++ {
		key, others = first.Table.Keys[i].Columns, conds
		for _, ordinal := range key {
			pair := scalar.Cols(first.Col(ordinal), again.Col(ordinal))
			var equalities []*scalar.Expr
			equalities, others = partition(others, func(cond *scalar.Expr) bool {
				_, _, ok := cond.EquatedCols()
				return ok && cond.Cols() == pair
			})
			if len(equalities) == 0 {
				key = nil
			}
		}
		if key != nil {
			return key, others
		}
	}
	return nil, nil
}

func isNullable(table *catalog.Table, ordinals []int) bool {
	return slices.ContainsFunc(ordinals, func(ordinal int) bool { return !table.Columns[ordinal].NotNull })
}

// readAlso gives a scan the columns of another read. Those that it has already become items.
func readAlso(columns *logical.Columns, first, again logical.Scan) (_ logical.Scan, shared []logical.Item) {
	first.Cols, first.Ordinals = slices.Clone(first.Cols), slices.Clone(first.Ordinals)
	for i, col := range again.Cols {
		if same := first.Col(again.Ordinals[i]); same != 0 {
			shared = append(shared, logical.Item{Col: col, Expr: columns.Ref(same)})
		} else {
			first.Cols, first.Ordinals = append(first.Cols, col), append(first.Ordinals, again.Ordinals[i])
		}
	}
	return first, shared
}

// mapJoinedScans returns n with the first scan changed that f accepts, of those whose columns its joins and filters
// pass on, or nil.
func mapJoinedScans(n *logical.Node, f func(logical.Scan) (logical.Scan, bool)) *logical.Node {
	inputs := n.Inputs
	switch op := n.Op.(type) {
	case logical.Scan:
		if changed, ok := f(op); ok {
			return logical.New(changed)
		}
	case logical.Join:
		if !op.Kind.KeepsRight() {
			inputs = inputs[:1]
		}
	case logical.Filter:
	default:
		return nil
	}
	for i, input := range inputs {
		if changed := mapJoinedScans(input, f); changed != nil {
			inputs = slices.Clone(n.Inputs)
			inputs[i] = changed
			return logical.New(n.Op, inputs...)
		}
	}
	return nil
}
