package stats

import (
	"cmp"
	"slices"

	"github.com/weir/weir/scalar"
)

// step is the conditions on one column, or one condition on several, and their selectivity by the histograms.
type step struct {
	col         scalar.ColID
	cond        *scalar.Expr
	selectivity float64
	// rough says that the histograms are no more than a first guess.
	rough bool
}

// bySample estimates a filter of a table. Histograms say how selective each column's conditions are. The sample says
// how they overlap, and what the conditions keep that histograms cannot judge.
func (f *filter) bySample(s *scan) float64 {
	simple, hard := make([]*scalar.Expr, 0, 8), make([]*scalar.Expr, 0, 4)
	for _, cond := range f.conds {
		if s.ranges(cond) > maxRanges && !isList(cond) && s.evaluable(cond) {
			hard = append(hard, cond)
		} else {
			simple = append(simple, cond)
		}
	}
	independent := f.restrict(simple)
	if len(hard) == 0 && scalar.ColsOf(simple...).Len() < 2 &&
		(len(f.restrictions) == 0 || !f.restrictions[0].rough()) {
		return independent
	}
	f.passing = s.sample().all(make([]uint64, len(s.sample().weights)))
	correction, left := f.overlap(s, simple)
	selectivity := min(1, independent*correction)
	// Conditions that share a column are evaluated together, since one mostly leaves the passing rows as they were.
	if len(hard) > 1 && hard[0].Cols().Len() > 1 && hard[0].Cols().Intersects(hard[1].Cols()) {
		hard = append(hard[:0], scalar.And(hard...))
	}
	for _, cond := range hard {
		fraction := f.evaluate(s, cond, left)
		selectivity, left = selectivity*fraction, s.sample().tally(f.passing)
	}
	return selectivity
}

// isList reports whether cond is an IN or a NOT IN on a column, which frequent values judge better than a few rows.
func isList(cond *scalar.Expr) bool {
	if cond.Op() == scalar.OpNot {
		cond = cond.Arg(0)
	}
	return cond.Op() == scalar.OpIn && columnOf(cond.Arg(0)) != 0
}

// overlap applies conds to the passing rows, the most selective first. It returns by what factor independence is off.
func (f *filter) overlap(s *scan, conds []*scalar.Expr) (correction float64, left tally) {
	steps := make([]step, 0, 8)
	for i := range f.restrictions {
		r := &f.restrictions[i]
		tooManyRanges := func(cond *scalar.Expr) bool { return readsOnly(cond, r.col) && s.ranges(cond) > maxRanges }
		if !slices.ContainsFunc(conds, tooManyRanges) {
			steps = append(steps, step{col: r.col, selectivity: r.fraction, rough: r.rough()})
		}
	}
	for _, cond := range conds {
		if cond.Cols().Len() > 1 && s.ranges(cond) <= maxRanges {
			steps = append(steps, step{cond: cond, selectivity: f.est.selectivity(cond, f.input), rough: true})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.selectivity, b.selectivity) })
	correction, left = 1, tally{s.sample().rows, s.sample().total}
	for i, step := range steps {
		for _, cond := range conds {
			if cond == step.cond || readsOnly(cond, step.col) {
				s.keep(f.passing, cond, true)
			}
		}
		passed := s.sample().tally(f.passing)
		if (i > 0 || step.rough) && step.selectivity > 0 {
			change := blend(step.selectivity, left, passed) / step.selectivity
			correction *= change
			if i == 0 && step.cond == nil {
				f.restrictionFor(step.col).scale(change)
			}
		}
		left = passed
	}
	return correction, left
}

func readsOnly(cond *scalar.Expr, id scalar.ColID) bool {
	return cond.Cols().Has(id) && cond.Cols().Len() == 1
}

// blend moves an expected fraction towards what a sample shows, as far as chance does not explain the difference.
func blend(expected float64, tried, passed tally) float64 {
	if tried.rows == 0 {
		return expected
	}
	// The nearer that the sample comes to being the whole table, the less is left to chance.
	n := float64(tried.rows)
	unseen := max(0.01, 1-n/tried.weight)
	if passed.rows == 0 {
		return expected / (1 + 2*n*expected/unseen)
	}
	seen := passed.weight / tried.weight
	gap, variance := seen-expected, max(seen, expected)*(1-min(seen, expected))/n*unseen
	if gap == 0 {
		return seen
	}
	return expected + gap*gap*gap/(gap*gap+variance)
}

// evaluate returns the fraction of the passing rows for which cond holds.
func (f *filter) evaluate(s *scan, cond *scalar.Expr, left tally) float64 {
	row, sample := s.newSampleRow(cond), s.sample()
	tried, passed := row.try(f.passing, left)
	var fraction float64
	if passed.rows < 3 && tried.rows < maxEvaluations/2 && left.rows < sample.rows {
		all := sample.all(f.est.scratch.get(len(f.passing)))
		fraction = blend(observed(row.try(all, tally{sample.rows, sample.total})), tried, passed)
		f.est.scratch.put(all)
	} else {
		fraction = observed(tried, passed)
	}
	if id := cond.Cols().First(); readsOnly(cond, id) {
		r := f.restrictionFor(id)
		r.scale(fraction)
		r.evaluated, r.rejectsNull = cmp.Or(r.evaluated, 1)*fraction, r.rejectsNull || cond.NullRejected().Has(id)
	}
	return fraction
}

func (f *filter) restrictionFor(id scalar.ColID) (r *restriction) {
	f.restrictions, r = findRestriction(f.restrictions, id)
	return r
}

// observed returns the fraction of rows that passed, or a little if none did.
func observed(tried, passed tally) float64 {
	if passed.rows == 0 {
		return 1 / (3*float64(tried.rows) + 1)
	}
	return passed.weight / tried.weight
}

// passingRows returns the rows of the sample that pass, as far as that can be told quickly.
func (f *filter) passingRows(s *scan) bitmap {
	f.Rows()
	if f.passing == nil {
		f.passing = s.sample().all(make([]uint64, len(s.sample().weights)))
		for _, cond := range f.conds {
			if s.ranges(cond) <= maxRanges {
				s.keep(f.passing, cond, true)
			}
		}
	}
	return f.passing
}
