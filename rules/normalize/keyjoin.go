package normalize

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) pruneJoin(n *logical.Node, op logical.Join, dups duplicates) *logical.Node {
	if rest := z.withoutJoin(n, op, dups); rest != nil {
		z.again()
		return z.prune(rest, dups)
	}
	if dups = dups.unless(scalar.TraitsOf(op.Conds...)); op.Kind != logical.InnerJoin && op.Kind != logical.SemiJoin {
		dups = counted
	}
	if semi := z.asSemiJoin(n, op, dups); semi != nil {
		return z.prune(semi, dups)
	}
	z.useAll(op.Conds)
	z.use(scalar.ColsOf(op.Test))
	rightDups := duplicates(!op.Kind.KeepsRight()).unless(scalar.TraitsOf(op.Conds...) | scalar.TraitsOf(op.Test))
	left, right := z.prune(n.Inputs[0], dups.forRead(n.Inputs[0])), z.prune(n.Inputs[1], rightDups || dups.forRead(n.Inputs[1]))
	if op.Kind == logical.SemiJoin && op.MatchesOnce(right.Props()) && z.Fire(semiToInnerJoin) {
		op.Kind = logical.InnerJoin
		// The table may turn out to be needless along a foreign key.
		_, bare := right.Op.(logical.Scan)
		z.untidy = z.untidy || bare
		return logical.New(op, left, right)
	}
	return withInputs(n, left, right)
}

// forRead tells only a read of a CTE that a join's duplicates are ignored. Another input would drop a DISTINCT that
// keeps the join small.
func (d duplicates) forRead(input *logical.Node) duplicates {
	_, isRead := input.Op.(logical.Consumer)
	return d && duplicates(isRead)
}

// asSemiJoin returns a semi join for a many-to-many join of two relations, one of which only multiplies rows that are
// not counted. A join of more relations is left to be ordered freely.
//
//	Distinct a.x (a ⋈ b)  →  Distinct a.x (a ⋉ b)
func (z *normalizer) asSemiJoin(n *logical.Node, op logical.Join, dups duplicates) *logical.Node {
	kept, unread := n.Inputs[0], n.Inputs[1]
	if dups == counted || op.Kind != logical.InnerJoin || isJoined(kept) || isJoined(unread) || z.effects(n) {
		return nil
	}
	if !z.live(unread.Props().Cols).Empty() {
		kept, unread = unread, kept
	}
	if !z.live(unread.Props().Cols).Empty() || op.MatchesOnce(unread.Props()) || op.MatchesOnce(kept.Props()) || !z.Fire(innerToSemiJoin) {
		return nil
	}
	op.Kind = logical.SemiJoin
	return logical.New(op, kept, unread)
}

// isJoined reports whether n is a join, but for filters and projections.
func isJoined(n *logical.Node) bool {
	switch n.Op.(type) {
	case logical.Filter, logical.Project:
		return isJoined(n.Inputs[0])
	case logical.Join:
		return true
	}
	return false
}

// withoutJoin returns what is left of a join that neither adds, drops nor repeats anything that is read, or else nil.
func (z *normalizer) withoutJoin(n *logical.Node, op logical.Join, dups duplicates) *logical.Node {
	left, right := n.Inputs[0], n.Inputs[1]
	if z.effects(n) {
		return nil
	}
	switch op.Kind {
	case logical.MarkJoin:
		if !z.keeps(op.Mark, 0) {
			return left
		}
	case logical.LeftJoin:
		if z.live(right.Props().Cols).Empty() && (dups == ignored || op.MatchesOnce(right.Props())) && z.Fire(removeLeftJoin) {
			return left
		}
	case logical.InnerJoin:
		if rest := z.withoutLookup(op, left, right); rest != nil {
			return rest
		}
		return z.withoutLookup(op, right, left)
	}
	return nil
}

// withoutLookup drops a table of side that other refers to by a foreign key, if only the key is read. The table is
// side itself, or a factor of a cross product there.
func (z *normalizer) withoutLookup(op logical.Join, other, side *logical.Node) *logical.Node {
	var keys []logical.Item
	rest, ok := withoutFactor(side, func(scan logical.Scan) bool {
		keys = z.foreignKeyTo(scan, op.Conds, other)
		return keys != nil && z.Fire(removeKeyJoin)
	})
	if !ok {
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
			if rest, ok = withoutFactor(n.Inputs[i], test); ok && rest == nil {
				return n.Inputs[1-i], true
			} else if ok {
				return logical.New(op, rest, n.Inputs[1-i]), true
			}
		}
	}
	return nil, false
}

// foreignKeyTo returns scan's key columns as copies of other's, if the conditions on scan are just the equalities of
// a foreign key that is not NULL in other, and no other column of scan is read.
func (z *normalizer) foreignKeyTo(scan logical.Scan, conds []*scalar.Expr, other *logical.Node) []logical.Item {
	if scan.Table.HidesRows() {
		return nil
	}
	keys := make([]logical.Item, 0, 4)
	for _, cond := range conds {
		at := slices.IndexFunc(scan.Cols, cond.Cols().Has)
		if at < 0 {
			continue
		}
		a, _, ok := cond.EquatedCols()
		if !ok {
			return nil
		}
		from := cond.Arg(0)
		if a == scan.Cols[at] {
			from = cond.Arg(1)
		}
		keys = append(keys, logical.Item{Col: scan.Cols[at], Expr: from})
	}
	for _, col := range scan.Cols {
		copies := func(key logical.Item) bool {
			return key.Col == col && key.Expr.Type() == z.Columns.Get(col).Type() && isExact(key.Expr.Type())
		}
		if z.isLive(col) && !slices.ContainsFunc(keys, copies) {
			return nil
		}
	}
	if len(keys) == 0 || !z.isForeignKey(keys, scan.Table) {
		return nil
	}
	if !(logical.Project{Items: keys}).Reads().SubsetOf(other.Props().NotNull) {
		return nil
	}
	return slices.Clone(keys)
}

// isForeignKey reports whether the items' expressions are, in one row of one table, a foreign key to their columns.
func (z *normalizer) isForeignKey(keys []logical.Item, to *catalog.Table) bool {
	first := z.Columns.Get(keys[0].Expr.Col())
	if first.Table == nil || first.Read == 0 {
		return false
	}
	return slices.ContainsFunc(first.Table.ForeignKeys, func(fk catalog.ForeignKey) bool {
		matches := fk.References == to.FullName() && len(fk.Columns) == len(keys)
		for i := 0; matches && i < len(fk.Columns); i++ {
			matches = slices.ContainsFunc(keys, func(key logical.Item) bool {
				from := z.Columns.Get(key.Expr.Col())
				return from.Read == first.Read && int(from.Ordinal) == fk.Columns[i] &&
					int(z.Columns.Get(key.Col).Ordinal) == to.Ordinal(fk.Referenced[i])
			})
		}
		return matches
	})
}
