package seek

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// Union is a seek for each arm of an OR. Together they find every row that passes the search's conditions.
type Union struct {
	Seeks []physical.Seek
	// Answered has the number of the OR if that holds in every row that they find.
	Answered joinorder.Set
	// Fetched is the sum of their rows.
	Fetched float64
}

// These bound the work of planning a union, which reads all conditions for each arm and index.
const maxArms, maxConds = 1000, 64

// Union returns the union that finds the fewest rows, if every arm of some OR among Conds has a path.
func (s *Search) Union(c *rules.Context, table *group.Group) (best Union, ok bool) {
	if s.len() > maxConds {
		return best, false
	}
	for n, cond := range s.Conds {
		if cond.Op() != scalar.OpOr || len(cond.Args()) > maxArms || cond.Traits().Has(scalar.Volatile) {
			continue
		}
		if u, found := s.unionOf(c, table, n); found && (!ok || u.Fetched < best.Fetched) {
			best, ok = u, true
		}
	}
	return best, ok
}

func (s *Search) unionOf(c *rules.Context, table *group.Group, n int) (Union, bool) {
	or := s.Conds[n]
	// The values of all arms are computed ahead, where the OR stops at the first that is TRUE.
	if logical.Guarded(or, s.Conds[:n], s.Own) || slices.ContainsFunc(or.Args()[1:], (*scalar.Expr).IsRisky) ||
		!all(or.Args(), func(arm *scalar.Expr) bool { return s.indexesAny(arm.Cols(), false) }) {
		return Union{}, false
	}
	// The other conditions may narrow each arm, as a tenant's does that every index starts with.
	arm := *s
	arm.Filter = slices.DeleteFunc(slices.Concat(s.Conds[:n], s.Conds[n+1:], s.Filter), (*scalar.Expr).IsRisky)
	arm.Conds, arm.Joins = nil, false
	u := Union{Answered: joinorder.SetOf(n)}
	var paths []Path
	for _, cond := range or.Args() {
		arm.Conds = scalar.AppendConjuncts(arm.Conds[:0], cond)
		paths = arm.Paths(paths[:0])
		var best *Path
		var least float64
		for i := range paths {
			p := &paths[i]
			// A given column alone would serve any arm.
			if p.Used.Empty() || p.Used.First() >= len(arm.Conds) {
				continue
			}
			if rows := arm.Fetched(c, table, p); best == nil || rows < least {
				best, least = p, rows
			}
		}
		if best == nil {
			return Union{}, false
		}
		seek := arm.Seek(best, least)
		seek.Covering = false // rows are told apart by where they lie
		u.Seeks, u.Fetched = append(u.Seeks, seek), u.Fetched+least
		if Others(arm.Conds, best.Answered) != nil {
			u.Answered = joinorder.Set{}
		}
	}
	return u, true
}
