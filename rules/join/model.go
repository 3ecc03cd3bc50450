package join

import (
	"math"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/stats"
)

// model prices a tree's joins as the search will, so that the two agree on the cheapest order.
type model struct {
	*tree
	profile *cost.Profile
	sizer   stats.JoinSizer
	hashing bool
	tables  []table // by relation
	indexed []indexedColumn
	plans   []planInfo // by ID
	// workers is zero while exchanges are left out of the price.
	workers float64
}

type planInfo struct {
	width float64
	// equated are the relations that share a class with one of the plan's.
	equated joinorder.Set
	// classes are those that the plan has a column of, and hashedBy those that place the rows of its best tree.
	classes, hashedBy classSet
}

func (m *model) prepare(c *rules.Context, t *tree) {
	m.tree, m.profile, m.sizer = t, c.CostModel.Constants(), c.Memo.Estimation().Joins(t.written)
	m.hashing, m.workers = c.Enabled(implement.HashJoin), 0
	m.tables, m.indexed, m.plans = m.tables[:0], m.indexed[:0], m.plans[:0]
	for _, input := range t.inputs {
		m.tables = append(m.tables, m.describe(c, input))
		m.plans = append(m.plans, planInfo{width: input.Width()})
	}
	for i := range t.classes {
		for r := range t.classes[i].relations.All() {
			info := &m.plans[r]
			info.equated, info.classes = info.equated.Union(t.classes[i].relations), info.classes|classSetOf(int32(i+1))
		}
	}
}

// Relation implements joinorder.Model. Only a table has a cost: other inputs cost the same in every order.
func (m *model) Relation(r int) (rows, price float64) { return m.inputs[r].Rows(), m.tables[r].read }

// Rows implements joinorder.Model.
func (m *model) Rows(j joinorder.Join) float64 {
	left, right := &m.plans[j.Left.ID], &m.plans[j.Right.ID]
	info := planInfo{width: left.width, equated: left.equated.Union(right.equated), classes: left.classes | right.classes}
	if j.Kind != joinorder.Semi && j.Kind != joinorder.Anti {
		info.width += right.width
	}
	for len(m.plans) <= j.Out.ID {
		m.plans = append(m.plans, planInfo{})
	}
	m.plans[j.Out.ID] = info

	rows := m.sizer.Rows(j.Out.Relations)
	for i := range m.filters {
		if f := &m.filters[i]; f.selectivity < 1 && f.needs.SubsetOf(j.Out.Relations) {
			rows = max(rows*f.selectivity, 1)
		}
	}
	return rows
}

// Cost implements joinorder.Model.
func (m *model) Cost(j joinorder.Join) float64 {
	// Every method pays for these rows, and for the inputs unless it looks one up.
	best, floor := j.Out.Cost, j.Out.Rows*m.profile.Emit
	if inputs := j.Left.Cost + j.Right.Cost; inputs+floor < best {
		price := inputs + m.pairing(j)
		if m.workers > 0 {
			price = m.withExchanges(j, price)
		}
		best = min(best, price)
	}
	if j.Right.IsRelation() && j.Kind != joinorder.Full && j.Left.Cost+floor < best {
		best = m.tryLookup(j, j.Left, j.Right, best)
	}
	if j.Left.IsRelation() && j.Kind == joinorder.Inner && j.Right.Cost+floor < best {
		best = m.tryLookup(j, j.Right, j.Left, best)
	}
	return best
}

func (m *model) tryLookup(j joinorder.Join, outer, table *joinorder.Plan, best float64) float64 {
	price := outer.Cost + m.lookup(j, outer, table.ID)
	if price >= best {
		return best
	}
	m.plans[j.Out.ID].hashedBy = m.plans[outer.ID].hashedBy
	return price
}

// loopRows is the largest input for which a nested loop may beat a hash table.
const loopRows = 4

// pairing prices the best join that reads both inputs, without them.
func (m *model) pairing(j joinorder.Join) float64 {
	left, right, rows := m.flow(j.Left), m.flow(j.Right), j.Out.Rows
	price, hashes := math.Inf(1), m.hashing && m.hashable(j)
	if hashes {
		if left.Rows < right.Rows {
			price = m.profile.HashJoin(right.Rows, left, rows)
		} else {
			price = m.profile.HashJoin(left.Rows, right, rows)
		}
	}
	if !hashes || left.Rows <= loopRows || right.Rows <= loopRows {
		price = min(price, m.profile.NestedLoopJoin(left.Rows, right, rows))
		if j.Kind == joinorder.Inner || j.Kind == joinorder.Full {
			price = min(price, m.profile.NestedLoopJoin(right.Rows, left, rows))
		}
	}
	return price
}

func (m *model) flow(p *joinorder.Plan) cost.Flow {
	return cost.Flow{Rows: p.Rows, Width: m.plans[p.ID].width}
}

// hashable reports whether some condition of j equates its two sides.
func (m *model) hashable(j joinorder.Join) bool {
	if j.Kind != joinorder.Inner {
		return m.ordered[j.Node].hashable
	}
	left, right := j.Left.Relations, j.Right.Relations
	if m.plans[j.Left.ID].equated.Intersects(right) {
		return true
	}
	for i := range m.filters {
		f := &m.filters[i]
		if a, b := f.sides[0], f.sides[1]; !a.Empty() && !b.Empty() &&
			(a.SubsetOf(left) && b.SubsetOf(right) || a.SubsetOf(right) && b.SubsetOf(left)) && j.Completes(f.needs) {
			return true
		}
	}
	return false
}
