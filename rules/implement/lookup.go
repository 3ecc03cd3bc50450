package implement

import (
	"cmp"
	"iter"
	"math"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// indexLookupJoin finds each row's matches through an index of the other input, if that is a table.
var indexLookupJoin = rules.ImplementJoin("IndexLookupJoin", lookingUp{}).Doc("Join by searching an index for each row")

type lookingUp struct{}

// lookups remembers, by group ID, the best lookup of a table for each set of keys that the enumerator has asked about.
type lookups [][]lookup

type lookup struct {
	kind logical.JoinKind
	keys scalar.ColSet
	// op is nil if no index serves.
	op physical.Operator
}

func (lookingUp) Price(c *rules.Context, s *rules.JoinShape) float64 {
	table := s.Right.Input
	if table == nil || s.Left.Cost >= s.Bound {
		return math.Inf(1)
	}
	known := rules.State[lookups](c)
	if table.ID >= len(*known) {
		*known = append(*known, make(lookups, len(c.Memo.Groups())+1-len(*known))...)
	}
	own := &(*known)[table.ID]
	at := 0
	for at < len(*own) && ((*own)[at].keys != s.Right.Keys || (*own)[at].kind != s.Kind) {
		at++
	}
	if at == len(*own) {
		*own = append(*own, lookup{s.Kind, s.Right.Keys, bestLookup(s.Kind, table, s.Right.Keys)})
	}
	if (*own)[at].op == nil {
		return math.Inf(1)
	}
	return s.Left.Cost + c.Price((*own)[at].op, s.Out, s.Left.Flow)
}

func bestLookup(kind logical.JoinKind, table *group.Group, keys scalar.ColSet) physical.Operator {
	var best physical.IndexLookupJoin
	for op := range lookupsOf(logical.Join{Kind: kind}, table, keys) {
		if best.Index == nil || op.Fetched < best.Fetched {
			best = op
		}
	}
	if best.Index == nil {
		return nil
	}
	return best
}

func (l lookingUp) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	l.offer(b, join.Op, join.Input(0), join.Input(1))
	if join.Op.Kind == logical.InnerJoin {
		l.offer(b, join.Op, join.Input(1), join.Input(0))
	}
}

func (lookingUp) offer(b *rules.Implementer, join logical.Join, outer, table *group.Group) {
	if scan, _, ok := TableOf(table); !ok || len(scan.Op.Table.Indexes) == 0 {
		return
	}
	required, ok := PassOn(b, outer)
	if !ok {
		return
	}
	own := table.Props.Cols
	for op := range lookupsOf(join, table, givenCols(join.Conds, own)) {
		for _, indexed := range op.Index.Columns {
			col := op.Scan.Col(indexed.Ordinal)
			value := cmp.Or(valueOf(col, join.Conds, own), valueOf(col, op.Filter, own))
			if value == nil {
				break
			}
			op.Keys = append(op.Keys, value)
		}
		b.Offer(op, rules.Stream(outer, required))
	}
}

// lookupsOf yields an operator, without its Keys, for each index of a table whose leading columns have a value, some
// from the given keys and the rest from the table's filter.
func lookupsOf(join logical.Join, table *group.Group, keys scalar.ColSet) iter.Seq[physical.IndexLookupJoin] {
	return func(yield func(physical.IndexLookupJoin) bool) {
		scan, filter, ok := TableOf(table)
		// A volatile filter would be evaluated again for each lookup.
		if !ok || join.Kind == logical.FullJoin || table.Props.Traits.Has(scalar.Volatile) {
			return
		}
		known, all := keys.Union(givenCols(filter, table.Props.Cols)), scan.Group()
		for _, index := range scan.Op.Table.Indexes {
			var prefix scalar.ColSet
			for _, indexed := range index.Columns {
				col := scan.Op.Col(indexed.Ordinal)
				if !known.Has(col) {
					break
				}
				prefix = prefix.With(col)
			}
			if index.Method != catalog.BTree || !prefix.Intersects(keys) {
				continue
			}
			op := physical.IndexLookupJoin{
				Join: join, Scan: scan.Op, Index: index, Filter: filter, TableRows: all.Rows(),
			}
			op.Fetched = all.Rows() / max(all.Estimate().Distinct(prefix), 1)
			if !join.Kind.KeepsRight() && join.Test == nil {
				op.Fetched = untilFirstMatch(op.Fetched, table.Rows()/max(all.Rows(), 1), len(join.Conds)-keys.Len())
			}
			if !yield(op) {
				return
			}
		}
	}
}

// untilFirstMatch returns how many of a key's rows are fetched until one passes the table's filter and the join's other
// conditions. Matches cluster, so a tenth of the rows that fail are taken to come first.
func untilFirstMatch(rows, selectivity float64, otherConds int) float64 {
	passing := selectivity / math.Pow(3, float64(max(otherConds, 0)))
	return min(rows, 1/max(passing, 1e-9)+rows*(1-passing)/10)
}

// givenCols returns the columns of a table that have a valueOf.
func givenCols(conds []*scalar.Expr, own scalar.ColSet) (given scalar.ColSet) {
	for col := range scalar.ColsOf(conds...).Intersect(own).All() {
		if valueOf(col, conds, own) != nil {
			given = given.With(col)
		}
	}
	return given
}

// valueOf returns what one of conds equates col with, if that can be computed before the table's own row is found.
func valueOf(col scalar.ColID, conds []*scalar.Expr, own scalar.ColSet) *scalar.Expr {
	for n, cond := range conds {
		for i := 0; i < 2 && col != 0 && cond.Op() == scalar.OpEq; i++ {
			other := cond.Args()[1-i : 2-i]
			if cond.Arg(i).Col() == col && fixed(other, own) && !logical.Guarded(other[0], conds[:n], own) {
				return other[0]
			}
		}
	}
	return nil
}
