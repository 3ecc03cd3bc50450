package fulltext

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's rules. They must come before any other pass.
func Rules() []*rules.Rule {
	return []*rules.Rule{rules.Pass("BindScore", bindScores), splitFilter, scoreEveryRow, scanIndex, topNInScan}
}

// scoreEveryRow needs no index.
var scoreEveryRow = rules.Implement("ScoredTableScan", func(b *rules.Implementer, scan rules.Match[Scan]) {
	if b.Accepts(nil, implement.Placement(b.Context, scan.Op.Scan)) {
		b.Offer(ScoredTableScan{scan.Op})
	}
}).Doc("Read a whole table, and score every row")

// splitFilter sets apart the conditions that inverted indexes can answer, so that they get a plan of their own.
//
//	Filter(a MATCH 'x' AND f(b), Scan)  →  Filter(f(b), Filter(a MATCH 'x', Scan))
var splitFilter = rules.Explore("SplitFullTextFilter", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	if scan, rest, ok := throughIndex(filter); ok && len(rest) > 0 && b.Enabled(scanIndex) {
		searched := b.Add(logical.Filter{Conds: slices.Concat(scan.Match, scan.Minimum)}, filter.Input(0))
		b.Yield(logical.Filter{Conds: rest}, searched)
	}
}).Doc("Set apart the conditions that an inverted index can answer")

// scanIndex answers a whole filter from inverted indexes, the minimum score included.
var scanIndex = rules.Implement("FullTextScan", func(b *rules.Implementer, filter rules.Match[logical.Filter]) {
	if scan, rest, ok := throughIndex(filter); ok && len(rest) == 0 {
		offer(b, scan, filter)
	}
}).Doc("Find the rows that match through an inverted index")

// topNInScan lets the scan keep only its best rows. A predicate that followed might drop some of those, and miss the
// next best.
var topNInScan = rules.Implement("FullTextTopNScan", func(b *rules.Implementer, limit rules.Match[logical.Limit]) {
	filter, ok := rules.First[logical.Filter](limit.Input(0))
	if !ok || len(limit.Op.Order) == 0 || !limit.Op.Count.IsSet() {
		return
	}
	scan, rest, ok := throughIndex(filter)
	if !ok || b.Unless(limit.Op.Order[0].Col == scan.Score, "the first sort key is not the score") ||
		b.Unless(len(rest) == 0 && !scan.Table.HidesRows(), "another predicate follows the scan") ||
		b.Unless(b.Workers == 1 || limit.Op.Phase == logical.Local, "a scan sees one worker's rows only") {
		return
	}
	scan.Best = limit.Op
	offer(b, scan, filter)
}).Doc("Keep only the best-scoring rows inside a full-text scan")

func offer(b *rules.Implementer, scan IndexScan, filter rules.Match[logical.Filter]) {
	if !b.Accepts(scan.Best.Order, implement.Placement(b.Context, scan.Scan.Scan)) {
		return
	}
	table := filter.Input(0)
	scan.tableRows, scan.matching, scan.passing = table.Rows(), filter.Group().Rows(), filter.Group().Rows()
	if len(scan.Minimum) > 0 {
		scan.matching = implement.FilteredRows(b.Context, table, scan.Match)
	}
	b.Offer(scan)
}

// throughIndex returns the scan that answers as much of a filter as inverted indexes can, and the conditions left over.
func throughIndex(filter rules.Match[logical.Filter]) (scan IndexScan, rest []*scalar.Expr, ok bool) {
	if !filter.Group().Props.Traits.Has(scalar.Pinned) {
		return scan, nil, false
	}
	scan.Scan, ok = scanOf(filter.Input(0))
	if !ok {
		return scan, nil, false
	}
	own := filter.Input(0).Props.Cols
	isScore := func(e *scalar.Expr) bool { return scan.Score != 0 && uncast(e).Col() == scan.Score }
	for _, cond := range filter.Op.Conds {
		switch {
		case scan.answers(cond, own):
			scan.Match = append(scan.Match, cond)
		case scan.Minimum == nil && isMinimum(cond, isScore, own):
			scan.Minimum = append(scan.Minimum, cond)
		default:
			rest = append(rest, cond)
		}
	}
	return scan, rest, len(scan.Match) > 0
}

func scanOf(g *group.Group) (Scan, bool) {
	if plain, ok := rules.First[logical.Scan](g); ok {
		return Scan{Scan: plain.Op}, true
	}
	scored, ok := rules.First[Scan](g)
	return scored.Op, ok
}

// answers reports whether the table's inverted indexes can decide a condition alone.
func (s Scan) answers(cond *scalar.Expr, own scalar.ColSet) bool {
	if op := cond.Op(); op == scalar.OpAnd || op == scalar.OpOr || op == scalar.OpNot {
		return !slices.ContainsFunc(cond.Args(), func(arg *scalar.Expr) bool { return !s.answers(arg, own) })
	}
	p, ok := asPredicate(cond)
	return ok && p.searches(own) && !slices.ContainsFunc(p.fields, func(field *scalar.Expr) bool {
		i := slices.Index(s.Cols, field.Col())
		return i < 0 || !s.Table.HasInvertedIndex(s.Ordinals[i])
	})
}

// isMinimum reports whether cond puts the score above a bound that is the same for all rows with the given columns.
func isMinimum(cond *scalar.Expr, isScore func(*scalar.Expr) bool, own scalar.ColSet) bool {
	switch cond.Op() {
	case scalar.OpGt, scalar.OpGe:
		return isScore(cond.Arg(0)) && fixed(cond.Arg(1), own)
	case scalar.OpLt, scalar.OpLe:
		return isScore(cond.Arg(1)) && fixed(cond.Arg(0), own)
	}
	return false
}

// uncast strips casts to floating-point types, which leave a score as it is.
func uncast(e *scalar.Expr) *scalar.Expr {
	for e.Op() == scalar.OpCast && (e.Type() == scalar.Real || e.Type() == scalar.Double) {
		e = e.Arg(0)
	}
	return e
}
