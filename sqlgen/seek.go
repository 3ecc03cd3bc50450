package sqlgen

import (
	"slices"

	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// PostgreSQL chooses how to read a table, so a seek is written as conditions in the forms that it can seek on.

func (g *generator) rangeScan(op physical.IndexRangeScan) *block {
	if len(op.Seeks) > 1 && spellsOut(op.Filter, op.Seeks) {
		return g.filter(g.scan(op.Scan), op.Filter)
	}
	// The seeks may be the guards of a condition that fails on some of the table's rows.
	own := scalar.Cols(op.Cols...)
	if slices.ContainsFunc(op.Filter, func(cond *scalar.Expr) bool { return failsOn(cond, own) }) {
		b := g.sought(op.Scan, op.Seeks, nil)
		b.limit = g.dialect.barrier
		return g.filter(g.nest(b), op.Filter)
	}
	b := g.sought(op.Scan, op.Seeks, op.Filter)
	b.nulls = g.nullsOf(b, op)
	return g.filter(b, op.Filter)
}

// nullsAhead is what an ORDER BY must begin with for PostgreSQL to see that an index has the order: it takes a column
// that equals a value for a constant, but not one that IS NULL.
type nullsAhead struct {
	// keys is the SQL of the sort keys, and next the one that follows them in the index.
	keys string
	next logical.SortKey
}

func (g *generator) nullsOf(b *block, op physical.IndexRangeScan) (ahead nullsAhead) {
	order := op.Order()
	if len(order) == 0 || !g.dialect.native {
		return ahead
	}
	for i, cond := range op.Seeks[0].Conds {
		if cond.Op() == scalar.OpIsNull {
			c := op.Seeks[0].Index.Columns[i]
			key := logical.SortKey{Desc: c.Desc != op.Reverse, NullsFirst: c.NullsFirst != op.Reverse}
			ahead.keys += g.expr(b, cond.Arg(0)).operand() + direction(key) + ", "
		} else if cond.Op() != scalar.OpEq {
			break
		}
	}
	ahead.next = order[0]
	return ahead
}

// orderBy writes the ORDER BY of b.
func (g *generator) orderBy(b *block, order logical.Ordering) string {
	keys := g.sortKeys(b, order, false)
	next := b.nulls.next
	if keys != "" && b.stage <= filtering && order[0].Col == next.Col && order[0].Desc == next.Desc {
		return b.nulls.keys + keys
	}
	return keys
}

// failsOn reports whether a part of cond that reads cols can fail.
func failsOn(cond *scalar.Expr, cols scalar.ColSet) bool {
	if op := cond.Op(); op.IsComparison() || op == scalar.OpAnd || op == scalar.OpOr {
		return slices.ContainsFunc(cond.Args(), func(arg *scalar.Expr) bool { return failsOn(arg, cols) })
	}
	return cond.Traits().Has(scalar.Fallible) && cond.Cols().Intersects(cols)
}

func (g *generator) rangeLookup(j physical.IndexRangeJoin, left *block) *block {
	written := slices.Concat(j.Filter, j.Conds)
	if spellsOut(written, j.Seeks) || g.dialect.fence == "" {
		return g.lookup(physical.IndexLookupJoin{Join: j.Join, Scan: j.Scan, Filter: j.Filter}, left)
	}
	return g.probe(j.Join, left, func() *block { return g.filter(g.sought(j.Scan, j.Seeks, written), j.Filter) })
}

// spellsOut reports whether conds have those of the seeks as they stand, in the arms of an OR if there are several.
// Otherwise these only follow from them, as a range does from a date, or would be written under a guard.
func spellsOut(conds []*scalar.Expr, seeks []physical.Seek) bool {
	has := func(conds []*scalar.Expr, seek physical.Seek) bool {
		return !slices.ContainsFunc(condsOf(seek), func(cond *scalar.Expr) bool {
			return cond.Op() == scalar.OpOr || cond.IsRisky() || !mentions(conds, cond)
		})
	}
	if len(seeks) == 1 {
		return has(conds, seeks[0])
	}
	hasArm := func(arm *scalar.Expr, seek physical.Seek) bool {
		return has(scalar.AppendConjuncts(slices.Clip(conds), arm), seek)
	}
	return slices.ContainsFunc(conds, func(or *scalar.Expr) bool {
		return or.Op() == scalar.OpOr && slices.EqualFunc(or.Args(), seeks, hasArm)
	})
}

// sought returns the rows of a table that any of the seeks finds, given that the written conditions will be tested too.
// It repeats nothing that PostgreSQL sees in those, which would count twice in its estimates.
func (g *generator) sought(scan logical.Scan, seeks []physical.Seek, written []*scalar.Expr) *block {
	b := g.scan(scan)
	if len(seeks) == 1 {
		b.where = g.seek(b, slices.DeleteFunc(condsOf(seeks[0]), func(cond *scalar.Expr) bool {
			return slices.ContainsFunc(written, func(e *scalar.Expr) bool { return shows(e, cond) })
		}))
		return b
	}
	arms := make([]term, len(seeks))
	for i, seek := range seeks {
		conds := g.seek(b, condsOf(seek))
		arms[i] = combine(conjunction(conds), connective, conds...)
	}
	b.where = []term{combine(joinTerms(arms, " OR ", term.bare), connective, arms...)}
	return b
}

// condsOf returns a seek's conditions in a new list, with those of a partial index first, which may guard the others.
func condsOf(seek physical.Seek) []*scalar.Expr {
	isSought := func(cond *scalar.Expr) bool { return slices.ContainsFunc(seek.Conds, cond.Equal) }
	return append(slices.DeleteFunc(slices.Clone(seek.Implying), isSought), seek.Conds...)
}

func (g *generator) seek(b *block, conds []*scalar.Expr) []term {
	return each(b, conds, func(b *block, cond *scalar.Expr) term {
		if t, isRow := g.rowComparison(b, cond, true); isRow {
			return t
		}
		return g.expr(b, cond)
	})
}

// shows reports whether PostgreSQL finds a seek's condition by itself in a written one, which implies it.
func shows(written, sought *scalar.Expr) bool {
	switch op := written.Op(); {
	case written.Traits().Has(scalar.Fallible):
		return false // it may be written under a guard
	case written.Equal(sought):
		return true
	case op == scalar.OpLike && sought.Op() == scalar.OpLike && sought.Arg(1).Op() == scalar.OpConst:
		have, _ := scalar.LikePrefix(written.Arg(1).Value().Text())
		want, rest := scalar.LikePrefix(sought.Arg(1).Value().Text())
		return written.Arg(0).Equal(sought.Arg(0)) && have == want && rest == "%"
	case op == scalar.OpOr && (sought.Op() == scalar.OpGe || sought.Op() == scalar.OpLe):
		_, row, _ := written.RowComparison()
		first := written.Arg(0)
		return row != nil && scalar.EqualLists(first.Args(), sought.Args()) &&
			(first.Op() == scalar.OpGt) == (sought.Op() == scalar.OpGe)
	}
	return false
}

// mentions reports whether cond is one of conds, perhaps with its sides swapped.
func mentions(conds []*scalar.Expr, cond *scalar.Expr) bool {
	return slices.ContainsFunc(conds, func(e *scalar.Expr) bool {
		return e.Equal(cond) || e.Op().IsComparison() && e.Op().Mirror() == cond.Op() &&
			e.Arg(0).Equal(cond.Arg(1)) && e.Arg(1).Equal(cond.Arg(0))
	})
}

// rowComparison writes an OR as the comparison of two rows that it is, since PostgreSQL seeks only on that.
// Indexed says that the sides are known to have the operators of a B-tree, by which alone rows are compared.
func (g *generator) rowComparison(b *block, e *scalar.Expr, indexed bool) (term, bool) {
	if !g.dialect.native {
		return term{}, false
	}
	op, left, right := e.RowComparison()
	// An index computes all the values ahead.
	unfit := func(side *scalar.Expr) bool {
		return !indexed && (side.IsRisky() && !side.Cols().Empty() ||
			side.Type().Kind == scalar.KindOpaque && side.Type() != uuid)
	}
	if left == nil || slices.ContainsFunc(left, unfit) || slices.ContainsFunc(right, unfit) {
		return term{}, false
	}
	var rows [2][]term
	for i := range left {
		sides := each(b, g.comparedBare(operandsOf(scalar.Compare(op, left[i], right[i]))), g.side)
		rows[0], rows[1] = append(rows[0], sides[0]), append(rows[1], sides[1])
	}
	row := func(fields []term) term {
		return combine("("+joinTerms(fields, ", ", term.bare)+")", computed, fields...)
	}
	return g.expand(g.dialect.qualified(comparisons[op], scalar.Int), row(rows[0]), row(rows[1])), true
}

var uuid = scalar.Opaque("uuid")

// comparedBare drops the cast of a date or timestamp column to the wider type of what it is compared with. PostgreSQL
// has operators for such pairs, and an index serves only those. A cast with a position was written, and stays: an index
// may miss the timestamps of an hour that the clocks skip.
func (g *generator) comparedBare(sides []*scalar.Expr) []*scalar.Expr {
	if !g.dialect.native {
		return sides
	}
	return scalar.Map(sides, func(side *scalar.Expr) *scalar.Expr {
		if side.Op() != scalar.OpCast || side.Arg(0).Col() == 0 || side.Pos() != 0 {
			return side
		}
		from, to := side.Arg(0).Type().Base(), side.Type()
		if to == scalar.TimestampTZ && from == scalar.Timestamp ||
			from == scalar.Date && (to == scalar.Timestamp || to == scalar.TimestampTZ) {
			return side.Arg(0)
		}
		return side
	})
}

// prunePartitions adds to a scan of a partitioned table the ranges that a filter of it implies.
func (g *generator) prunePartitions(b *block, input *physical.Node, conds []*scalar.Expr) {
	scan, ok := scanOf(input.Op)
	if _, skips := input.Op.(physical.IndexSkipScan); !ok || skips || len(input.Inputs) > 0 ||
		!scan.Table.HasChildren || !g.dialect.native {
		return
	}
	own := scalar.Cols(scan.Cols...)
	for i, cond := range conds {
		if !cond.Op().IsComparison() || cond.Traits().Has(scalar.Volatile) || cond.Arg(1).Cols().Intersects(own) ||
			logical.Guarded(cond.Arg(1), conds[:i], own) {
			continue
		}
		if r, ok := ranges.Of(cond.Op(), cond.Arg(0), cond.Arg(1)); ok && own.Has(r.Col.Col()) {
			b.where = append(b.where, g.exprs(b, r.Conds())...)
		}
	}
}
