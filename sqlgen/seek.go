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
	b := g.sought(op.Scan, g.withoutCursorBound(op))
	b.nulls = g.nullsOf(b, op)
	// The seeks may be the guards of a condition that fails on some of the table's rows.
	own := scalar.Cols(op.Cols...)
	if slices.ContainsFunc(op.Filter, func(cond *scalar.Expr) bool { return failsOn(cond, own) }) {
		b.limit = g.dialect.barrier
		b = g.nest(b)
	}
	return g.filter(b, op.Filter)
}

// withoutCursorBound leaves out the bound on a first column that follows from a comparison of rows. PostgreSQL finds
// that by itself, and would count it twice in its estimate.
func (g *generator) withoutCursorBound(op physical.IndexRangeScan) []physical.Seek {
	if len(op.Seeks) != 1 || !g.dialect.native {
		return op.Seeks
	}
	seek := op.Seeks[0]
	seek.Conds = slices.DeleteFunc(slices.Clone(seek.Conds), func(bound *scalar.Expr) bool {
		return slices.ContainsFunc(op.Filter, func(cond *scalar.Expr) bool {
			order, left, right := cond.RowComparison()
			inclusive := scalar.OpLe
			if order >= scalar.OpGt {
				inclusive = scalar.OpGe
			}
			return left != nil && bound.Equal(scalar.Compare(inclusive, left[0], right[0]))
		})
	})
	return []physical.Seek{seek}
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
	// A seek may have conditions that only follow from those, as a range does from a date, or that are written under a
	// guard. They need the probe.
	isNew := func(cond *scalar.Expr) bool {
		return cond.Op() == scalar.OpOr || cond.Traits().Has(scalar.Fallible) || !mentions(written, cond)
	}
	derives := slices.ContainsFunc(j.Seeks, func(s physical.Seek) bool { return slices.ContainsFunc(s.Conds, isNew) })
	if !derives || g.dialect.fence == "" {
		return g.lookup(physical.IndexLookupJoin{Join: j.Join, Scan: j.Scan, Filter: j.Filter}, left)
	}
	return g.probe(j.Join, left, func() *block { return g.filter(g.sought(j.Scan, j.Seeks), j.Filter) })
}

// sought returns the rows of a table that any of the seeks finds.
func (g *generator) sought(scan logical.Scan, seeks []physical.Seek) *block {
	b, arms := g.scan(scan), make([]term, len(seeks))
	for i, seek := range seeks {
		b.where = nil
		if seek.Index.Where != nil {
			b.where = []term{g.expr(g.storedRow(b, scan), seek.Index.Where)}
		}
		for _, cond := range seek.Conds {
			t, isRow := g.rowComparison(b, cond, true)
			if !isRow {
				t = g.expr(b, cond)
			}
			b.where = append(b.where, t)
		}
		arms[i] = combine(conjunction(b.where), connective, b.where...)
	}
	if len(seeks) > 1 {
		b.where = []term{combine(joinTerms(arms, " OR ", term.bare), connective, arms...)}
	}
	return b
}

// mentions reports whether cond, perhaps with its sides swapped, is one of conds or lies in their ANDs and ORs.
func mentions(conds []*scalar.Expr, cond *scalar.Expr) bool {
	return slices.ContainsFunc(conds, func(e *scalar.Expr) bool {
		switch op := e.Op(); {
		case e.Equal(cond):
			return true
		case op.IsComparison():
			return op.Mirror() == cond.Op() && e.Arg(0).Equal(cond.Arg(1)) && e.Arg(1).Equal(cond.Arg(0))
		}
		return (e.Op() == scalar.OpOr || e.Op() == scalar.OpAnd) && mentions(e.Args(), cond)
	})
}

// storedRow returns the row of b, which reads just the scan, as the expressions of an index see it.
func (g *generator) storedRow(b *block, scan logical.Scan) *block {
	alias := b.from[len(g.text(QuoteName(scan.Table.FullName()))+" AS "):]
	row := &block{cols: terms{}}
	for i, c := range scan.Table.Columns {
		row.cols[scalar.ColID(i+1)] = referTo(alias, g.quote(c.Name), scaleOf(c.Type))
	}
	return row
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
