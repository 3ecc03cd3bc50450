package join

import (
	"math"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/implement"
)

// A classSet has a bit for each of a tree's first 64 classes. Placement by later ones goes unnoticed.
type classSet uint64

// classSetOf returns the set of one class, or the empty set for -1.
func classSetOf(class int) classSet { return 1 << uint(class) }

// distribute makes the model charge for exchanges, so that it prefers to join first what already lies together.
func (m *model) distribute() {
	m.distributed = true
	for r, input := range m.region.Inputs {
		scan, _, ok := implement.TableOf(input)
		if !ok {
			continue
		}
		for _, col := range implement.Placement(m.b.Context, scan.Op).Cols {
			class := classSetOf(m.region.Classes.Of(col))
			if class == 0 {
				m.plans[r].hashedBy = 0
				break
			}
			m.plans[r].hashedBy |= class
		}
	}
}

var (
	repartition = physical.Operator(physical.Exchange{To: physical.Distribution{Kind: physical.Hashed}})
	broadcast   = physical.Operator(physical.Exchange{To: physical.Distribution{Kind: physical.Replicated}})
)

// withExchanges prices the shape with each way to bring matching rows together, and notes where the best result lies.
// The exchanges count as part of the right side's cost, so that a method which does not read that side pays for none.
func (m *model) withExchanges(j *joinorder.Join) float64 {
	s, left, right := &m.shape, &m.plans[j.Left.ID], &m.plans[j.Right.ID]
	try := func(possible bool, exchanges float64, result classSet) {
		s.Right.Cost = j.Right.Cost + exchanges
		if before := s.Bound; possible && m.price(s) < before {
			m.plans[j.Out.ID].hashedBy = result
		}
	}
	keys := left.classes & right.classes
	placed := func(p *planInfo) bool { return p.hashedBy != 0 && p.hashedBy&^keys == 0 }
	moveLeft := m.b.Price(repartition, s.Left.Flow, s.Left.Flow)
	moveRight := m.b.Price(repartition, s.Right.Flow, s.Right.Flow)
	try(s.Right.Input != nil, math.Inf(1), left.hashedBy)
	try(placed(left) && left.hashedBy == right.hashedBy, 0, left.hashedBy)
	try(placed(left), moveRight, left.hashedBy)
	s.Repartition = moveLeft
	try(placed(right), moveLeft, right.hashedBy)
	try(!placed(left) && !placed(right), moveLeft+moveRight, keys)
	s.Repartition = 0
	once := s.Right.Flow
	s.Right.Rows *= float64(m.b.Workers)
	try(j.Kind != joinorder.Full, m.b.Price(broadcast, s.Right.Flow, once), left.hashedBy)
	return s.Bound
}
