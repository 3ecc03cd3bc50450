package search

import (
	"math"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/slab"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// requirements interns the requirements of one search.
type requirements struct {
	none   group.Requirement
	byHash map[scalar.Hash]*interned
	slab   slab.Slab[interned]
}

type interned struct {
	group.Requirement
	next *interned
}

func (rs *requirements) reset() {
	if rs.byHash == nil || len(rs.byHash) > 256 {
		rs.byHash = map[scalar.Hash]*interned{}
	}
	clear(rs.byHash)
	rs.slab.Reset()
}

func (rs *requirements) intern(r *group.Requirement) *group.Requirement {
	if asksNothing(&r.Required) && r.RowGoal == 0 && r.Producers.Empty() {
		return &rs.none
	}
	hash := r.Order.Hash().Add(uint64(r.Distribution.Kind)).AddCols(r.Distribution.Cols...).
		Add(math.Float64bits(r.RowGoal)).Add(uint64(r.Producers.Hash()))
	first := rs.byHash[hash]
	for old := first; old != nil; old = old.next {
		if old.RowGoal == r.RowGoal && old.Producers == r.Producers && old.Equal(r.Required) {
			return &old.Requirement
		}
	}
	fresh := rs.slab.New()
	fresh.Requirement, fresh.next = *r, first
	rs.byHash[hash] = fresh
	return &fresh.Requirement
}

func asksNothing(r *physical.Required) bool {
	return len(r.Order) == 0 && r.Distribution.Kind == physical.Anywhere && r.Property == nil
}

// require returns the interned requirement, without the parts that make no difference to g.
func (s *search) require(g *group.Group, required *physical.Required, goal float64, producers logical.ProducerSet,
) *group.Requirement {
	if asksNothing(required) && goal == 0 && producers.Empty() {
		return &s.requirements.none
	}
	r := group.Requirement{Required: *required, Producers: producers.Intersect(g.Props.Producers)}
	r.Order = g.Props.Reduce(r.Order)
	if s.context.Workers == 1 {
		r.Distribution = physical.Distribution{}
	}
	if goal > 0 && goal < g.Rows() {
		r.RowGoal = goal
	}
	return s.requirements.intern(&r)
}
