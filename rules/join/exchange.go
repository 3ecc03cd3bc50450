package join

import (
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
)

// A classSet has a bit for each of a tree's first 64 classes. Placement by later ones goes unnoticed.
type classSet uint64

// classSetOf returns the set of one class, counted from 1, or the empty set for zero.
func classSetOf(class int32) classSet { return 1 << uint32(class-1) }

// distribute makes the model charge for exchanges, so that it prefers to join first what already lies together.
func (m *model) distribute(c *rules.Context) {
	m.workers = float64(c.Workers)
	for r, input := range m.inputs {
		scan, _, ok := implement.TableOf(input)
		if !ok {
			continue
		}
		var hashedBy classSet
		for _, id := range implement.Placement(c, scan.Op).Cols {
			class := classSetOf(m.cols[id].class)
			if hashedBy |= class; class == 0 {
				hashedBy = 0
				break
			}
		}
		m.plans[r].hashedBy = hashedBy
	}
}

// withExchanges adds to price the cheapest way to bring j's matching rows together, and notes where the result lies
// if that makes j the best so far.
func (m *model) withExchanges(j joinorder.Join, price float64) float64 {
	left, right := &m.plans[j.Left.ID], &m.plans[j.Right.ID]
	keys := left.classes & right.classes
	moveLeft, moveRight := m.exchange(j.Left, 1), m.exchange(j.Right, 1)
	least, hashedBy := moveLeft+moveRight, keys
	consider := func(possible bool, moving float64, result classSet) {
		if possible && moving < least {
			least, hashedBy = moving, result
		}
	}
	placed := func(p *planInfo) bool { return p.hashedBy != 0 && p.hashedBy&^keys == 0 }
	consider(placed(left) && left.hashedBy == right.hashedBy, 0, left.hashedBy)
	consider(placed(left), moveRight, left.hashedBy)
	consider(placed(right), moveLeft, right.hashedBy)
	consider(j.Kind != joinorder.Full, m.broadcast(j.Right), left.hashedBy)
	consider(j.Kind == joinorder.Inner, m.broadcast(j.Left), right.hashedBy)
	if price += least; price < j.Out.Cost {
		m.plans[j.Out.ID].hashedBy = hashedBy
	}
	return price
}

func (m *model) exchange(p *joinorder.Plan, copies float64) float64 {
	return m.profile.ExchangeStart + copies*p.Rows*(m.profile.ExchangeRow+m.plans[p.ID].width*m.profile.CopyColumn)
}

// broadcast includes the hash tables that the other workers build.
func (m *model) broadcast(p *joinorder.Plan) float64 {
	return m.exchange(p, m.workers) + (m.workers-1)*m.profile.HashTable(m.flow(p), 0)
}
