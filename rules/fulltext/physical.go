package fulltext

import (
	"slices"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// ScoredTableScan reads and scores every row of a worker's partition, in no order.
type ScoredTableScan struct{ Scan }

// Name implements physical.Operator.
func (ScoredTableScan) Name() string { return "ScoredTableScan" }

// Sequential implements physical.Sequential.
func (ScoredTableScan) Sequential() {}

// Cost implements cost.Coster.
func (s ScoredTableScan) Cost(p *cost.Profile, size *cost.Size) float64 {
	return p.Cost(physical.TableScan{}, size) + size.Rows*s.scoring(p)
}

// scoring prices the score of one row.
func (s Scan) scoring(p *cost.Profile) float64 { return float64(len(s.By)) * p.Expression }

// IndexScan finds the rows of a worker's partition that satisfy Match through inverted indexes.
// It scores them unless Score is zero.
type IndexScan struct {
	Scan
	// Match holds predicates on indexed columns, and their combinations by AND, OR and NOT.
	Match []*scalar.Expr
	// Minimum holds the lower bound on the score, if there is one.
	Minimum []*scalar.Expr
	// Best, if it has a count, is a top-N whose first key is the score. The scan then yields that top-N, in its order.
	Best logical.Limit

	// These estimate the rows of the table, those that match, and those that pass the minimum too.
	tableRows, matching, passing float64
}

// Name implements physical.Operator.
func (s IndexScan) Name() string {
	if s.Best.Count.IsSet() {
		return "FullTextTopNScan"
	}
	return "FullTextScan"
}

// Reads implements physical.Operator.
func (s IndexScan) Reads() scalar.ColSet {
	return scalar.ColsOf(slices.Concat(s.By, s.Match, s.Minimum)...).Union(s.Best.Reads())
}

// Cost implements cost.Coster.
// Matching and scoring need only the index, so a row is fetched only if it is yielded.
func (s IndexScan) Cost(p *cost.Profile, size *cost.Size) float64 {
	table, matching, passing := s.tableRows, s.matching, s.passing
	price := p.IndexLookups(float64(len(s.Match)), table, 0) + size.Rows*(p.IndexRow+size.Width*p.ScanColumn)
	if s.Best.Count.IsSet() {
		price += p.TopN(cost.Flow{Rows: passing, Width: 1}, s.Best.Need().Guess(passing))
	} else if size.Rows < passing {
		matching *= size.Rows / passing
	}
	return price + matching*(float64(len(s.Match)+len(s.Minimum))*p.Expression+s.scoring(p))
}

// Describe implements logical.Describer.
func (s IndexScan) Describe(d *logical.Description) {
	s.Scan.Scan.Describe(d)
	d.Conds("match", s.Match)
	if scalar.EqualLists(s.By, s.Match) {
		d.Cols("with", []scalar.ColID{s.Score})
	} else {
		d.Add("scoring", d.Exprs(s.By)...)
	}
	d.Conds("minimum", s.Minimum)
	if s.Best.Count.IsSet() {
		first := len(d.Details)
		s.Best.Describe(d)
		d.Details[first].Label = "best"
	}
}
