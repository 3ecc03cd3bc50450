package correlate

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// limitEachMatch serves a top-N over a one-to-many join. A row that is not among the first N of those that match its
// outer row cannot be among the first N of all, and an index can stop there.
//
//	Limit by r.at (f ⋈ r on r.k = f.k)  →  Limit by r.at (f Apply Limit by r.at (Filter r.k = f.k (r)))
var limitEachMatch = rules.Explore("LimitEachMatch", func(b *rules.Builder, limit rules.Match[logical.Limit]) {
	joins := limit.Input(0).Exprs[0]
	if len(limit.Op.Order) == 0 || limit.Op.Phase != logical.Whole || limit.Expr.Settled || !joins.Joins() {
		return
	}
	sorted := b.Columns.Get(limit.Op.Order[0].Col)
	pushed, bounded := limit.Op.PushDown()
	if !sorted.IsIndexed() || !canProbe(b.Context) || b.Unless(bounded, "the limit needs every row") {
		return
	}
	r := joins.Region()
	many := r.Owner(limit.Op.Order[0].Col)
	if many < 0 || b.Unless(joinsLast(r, many), "the table with the first sort key cannot be joined last") {
		return
	}
	rest := r.All().Minus(joinorder.SetOf(many))
	if matches := firstMatches(b, pushed, r, many, rest); matches != nil {
		outer := b.Join(r, rest)
		applied := b.AddSettled(logical.Apply{}, outer, matches)
		b.YieldSettled(limit.Op, applied)
	}
}).Doc("Take only the first N matches of each row, for a top-N over a join")

// joinsLast reports whether an input is inner-joined, and the others can be joined without it.
func joinsLast(r *group.Region, input int) bool {
	hasBase := false
	for other := range r.Inputs {
		if r.Needs(other).Has(input) {
			return false
		}
		hasBase = hasBase || other != input && r.Edge(other) == nil
	}
	return hasBase && r.Edge(input) == nil
}

// firstMatches returns the first rows of a table that match a row of the other inputs, or nil if no index finds them.
func firstMatches(b *rules.Builder, pushed logical.Limit, r *group.Region, input int, rest joinorder.Set) *group.Group {
	table := r.Inputs[input]
	scan, filter, isTable := implement.TableOf(table)
	own, self := table.Props.Cols, joinorder.SetOf(input)
	conds := append(r.Between(b.Columns, joinorder.Set{}, self), r.Between(b.Columns, rest, self)...)
	sought, others := splitConds(conds, table.Props)
	keys := scalar.ColsOf(sought...).Intersect(own)
	if !isTable || len(others) > 0 || table.Props.Traits.Has(scalar.Volatile) ||
		b.Unless(isInOrderFor(b.Columns, scan.Op, keys, pushed.Order[0].Col), "no index has the matches in order") {
		return nil
	}
	matches := b.Add(logical.Filter{Conds: slices.Concat(sought, filter)}, scan.Group())
	// The keys of the other inputs are the same in all matches.
	pushed.Order = matches.Props.Reduce(pushed.Order)
	if b.Unless(len(pushed.Order) > 0 && pushed.Count.Guess(matches.Rows()) < matches.Rows(), "a row has few matches") {
		return nil
	}
	return b.AddSettled(pushed, matches)
}

// isInOrderFor reports whether an index has one of keys, and the sorted column after it.
func isInOrderFor(columns *logical.Columns, scan logical.Scan, keys scalar.ColSet, sorted scalar.ColID) bool {
	for _, index := range slices.Concat(scan.Table.Indexes, scan.Table.SpecialIndexes) {
		keyed := false
		for _, indexed := range index.Columns {
			if keyed && indexed.Ordinal == int(columns.Get(sorted).Ordinal) {
				return true
			}
			keyed = keyed || keys.Has(scan.Col(indexed.Ordinal))
		}
	}
	return false
}
