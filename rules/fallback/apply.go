package fallback

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// applyAsInner moves the work of any other kind of Apply into its subquery.
//
//	A Apply anti B on p  →  Filter n = 0 (A Apply Aggregate count(*) n (Limit 1 (Filter p (B))))
var applyAsInner = rules.Fallback("ApplyAsInner", func(b *rules.Builder, m rules.Match[logical.Apply]) {
	j := join{m.Op.Join, m.Input(0), m.Input(1)}
	if b.Engine.RunsJoin("Apply", j.Kind) {
		return
	}
	switch j.Kind {
	case logical.LeftJoin:
		oneRow := b.Add(logical.Values{Rows: [][]*scalar.Expr{nil}})
		b.Yield(logical.Apply{}, j.left, b.Add(j.Join, oneRow, j.right))
	case logical.SemiJoin:
		b.Yield(logical.Apply{}, j.left, firstRow(b, j.matches(b)))
	case logical.AntiJoin:
		rows, found := j.countedForEach(b)
		b.Yield(filter(scalar.Not(found)), rows)
	case logical.MarkJoin:
		rows, mark := j.countedForEach(b)
		b.Yield(j.defining(mark), rows)
	}
}).Doc("Run any Apply as an inner one, for an engine that lacks the others")

// matches returns the right rows that match the current left row.
func (j join) matches(b *rules.Builder) *group.Group {
	if len(j.Conds) == 0 {
		return j.right
	}
	return b.Add(filter(j.Conds...), j.right)
}

// countedForEach returns each left row once, and its mark, by an inner Apply.
func (j join) countedForEach(b *rules.Builder) (*group.Group, *scalar.Expr) {
	rows, test := j.matches(b), j.Test
	if test == nil {
		rows, test = firstRow(b, rows), scalar.True
	}
	counts, mark := anyOf(b, rows, scalar.ColSet{}, test)
	return b.Add(logical.Apply{}, j.left, counts), mark
}
