package normalize

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

var removeLeftJoin = rules.Rewrite("RemoveLeftJoin", rules.Prune,
	func(w *rules.Rewriter, join anyJoin, n *logical.Node) *logical.Node {
		op := joinOf(join)
		if op.Kind != logical.LeftJoin || isRead(w, n.Inputs[1]) || hasEffects(n) ||
			!w.IgnoresDuplicates && !op.MatchesOnce(n.Inputs[1].Props()) {
			return nil
		}
		return n.Inputs[0]
	}).Doc("Drops a left join to a key when its columns are unread.")

// anyJoin is a Join or an Apply.
type anyJoin interface {
	logical.Operator
	Movable() bool
}

func joinOf(op anyJoin) logical.Join {
	if apply, ok := op.(logical.Apply); ok {
		return apply.Join
	}
	join, _ := op.(logical.Join)
	return join
}

func isRead(w *rules.Rewriter, n *logical.Node) bool { return !w.Live(n.Props().Cols).Empty() }

// semiToInnerJoin leaves a DISTINCT on the right to be removed instead.
var semiToInnerJoin = rules.Rewrite("SemiToInnerJoin", rules.Prune,
	func(_ *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		if op.Kind != logical.SemiJoin || !op.MatchesOnce(n.Inputs[1].Props()) {
			return nil
		}
		if right, ok := n.Inputs[1].Op.(logical.Aggregate); ok && len(right.Calls) == 0 && !right.Keys.Empty() {
			return nil
		}
		op.Kind = logical.InnerJoin
		return logical.New(op, n.Inputs...)
	}).Doc("Makes an inner join of a semi join to a key.")

// innerToSemiJoin applies to a many-to-many join of two relations, one of which only multiplies rows that are not
// counted. A join of more relations is left to be ordered freely.
//
//	Distinct a.x (a ⋈ b)  →  Distinct a.x (a ⋉ b)
var innerToSemiJoin = rules.Rewrite("InnerToSemiJoin", rules.Prune,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		kept, unread := n.Inputs[0], n.Inputs[1]
		if !w.IgnoresDuplicates || op.Kind != logical.InnerJoin || !op.Movable() || isJoined(kept) || isJoined(unread) {
			return nil
		}
		if isRead(w, unread) {
			kept, unread = unread, kept
		}
		if isRead(w, unread) || op.MatchesOnce(unread.Props()) || op.MatchesOnce(kept.Props()) || hasEffects(n) {
			return nil
		}
		op.Kind = logical.SemiJoin
		return logical.New(op, kept, unread)
	}).Doc("Makes a semi join of a many-to-many join whose duplicates do not matter.")

// isJoined reports whether n is a join, but for filters and projections.
func isJoined(n *logical.Node) bool {
	for is[logical.Filter](n) || is[logical.Project](n) {
		n = n.Inputs[0]
	}
	return is[logical.Join](n)
}

var removeForeignKeyJoin = rules.Rewrite("RemoveForeignKeyJoin", rules.Prune,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		if op.Kind != logical.InnerJoin {
			return nil
		}
		if rest := withoutLookup(w, op, n.Inputs[0], n.Inputs[1]); rest != nil {
			return rest
		}
		return withoutLookup(w, op, n.Inputs[1], n.Inputs[0])
	}).Doc("Drops a join along a foreign key when only the key is read.")

// withoutLookup drops a table of side that other refers to by a foreign key, if only the key is read. The table is
// side itself, or a factor of a cross product there.
func withoutLookup(w *rules.Rewriter, op logical.Join, other, side *logical.Node) *logical.Node {
	var keys []logical.Item
	rest, ok := withoutFactor(side, func(scan logical.Scan) bool {
		keys = keysFrom(w, scan, op.Conds, other)
		return keys != nil
	})
	if !ok || hasEffects(other) || hasEffects(side) || !op.Movable() {
		return nil
	}
	dropped := define(keys).cols
	_, op.Conds = partition(op.Conds, func(cond *scalar.Expr) bool { return cond.Cols().Intersects(dropped) })
	if rest == nil {
		return extend(filter(other, op.Conds...), keys...)
	}
	return extend(logical.New(op, other, rest), keys...)
}

// withoutFactor takes the first scan that passes the test out of a cross product. The rest is nil if there is none.
func withoutFactor(n *logical.Node, test func(logical.Scan) bool) (rest *logical.Node, ok bool) {
	switch op := n.Op.(type) {
	case logical.Scan:
		return nil, test(op)
	case logical.Join:
		for i := 0; i < 2 && op.Kind == logical.InnerJoin && len(op.Conds) == 0; i++ {
			switch rest, ok := withoutFactor(n.Inputs[i], test); {
			case ok && rest == nil:
				return n.Inputs[1-i], true
			case ok:
				return logical.New(op, rest, n.Inputs[1-i]), true
			}
		}
	}
	return nil, false
}

// keysFrom returns scan's key columns as copies of other's, if the conditions on scan are just the equalities of a
// foreign key that is not NULL in other, and no other column of scan is read.
func keysFrom(w *rules.Rewriter, scan logical.Scan, conds []*scalar.Expr, other *logical.Node) (keys []logical.Item) {
	own := scalar.Cols(scan.Cols...)
	joined, live := scalar.ColsOf(conds...).Intersect(own), w.Live(own)
	if !live.SubsetOf(joined) {
		return nil
	}
	pairs := make([][2]scalar.ColID, 0, 4)
	for _, cond := range conds {
		if a, b, ok := cond.EquatedCols(); ok && own.Has(a) != own.Has(b) {
			pairs = append(pairs, [2]scalar.ColID{a, b})
		} else if cond.Cols().Intersects(own) {
			return nil
		}
	}
	classes := logical.ClassesOf(pairs)
	from, key := w.Columns.ForeignKey(scan, joined, &classes, other.Props().NotNull)
	if len(key) != len(pairs) {
		return nil
	}
	for i, col := range key {
		value := w.Columns.Ref(from[i])
		if live.Has(col) && (value.Type() != w.Columns.Get(col).Type() || !isExact(value.Type())) {
			return nil
		}
		keys = append(keys, logical.Item{Col: col, Expr: value})
	}
	return keys
}
