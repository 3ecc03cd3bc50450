package join

import (
	"math"
	"slices"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// model sizes a tree's joins by the estimator and prices them by the join methods, as the search will.
type model struct {
	*planner
	sizer stats.JoinSizer
	// selectivities has that of each of the region's conditions, or 1 where the sizer accounts for it.
	selectivities []float64
	sources       [][]source // by relation
	links         [][]link   // by relation
	plans         []planInfo // by ID
	// hashable says for each step whether a condition equates its sides.
	hashable []bool
	// distributed says that exchanges are part of the price.
	distributed bool

	shape rules.JoinShape
	sides [2]rules.JoinSide
}

// A source is a column that a condition equates with a value of other relations: of any one of them, for a class.
type source struct {
	col  scalar.ColID
	from joinorder.Set
	any  bool
}

// A link is any other condition between a table with indexes and other relations, by which it may be looked up.
type link struct {
	cond *scalar.Expr
	from joinorder.Set
}

type planInfo struct {
	width float64
	// equated are the relations that share a class with one of the plan's.
	equated joinorder.Set
	// classes are those that the plan has a column of, and hashedBy those that place the rows of its best tree.
	classes, hashedBy classSet
}

func (m *model) prepare(p *planner) {
	r := &p.region
	// The estimator may keep the lists.
	tree := stats.JoinTree{
		Inputs: make([]stats.JoinInput, len(r.Inputs)),
		Joins:  make([]stats.TreeJoin, 0, len(r.Steps)),
	}
	m.planner, m.distributed, m.plans, m.hashable = p, false, m.plans[:0], m.hashable[:0]
	m.sources = slices.Grow(m.sources[:0], len(r.Inputs))[:len(r.Inputs)]
	m.links = slices.Grow(m.links[:0], len(r.Inputs))[:len(r.Inputs)]
	for i, input := range r.Inputs {
		m.links[i] = m.links[i][:0]
		tree.Inputs[i] = stats.JoinInput{Relation: input.Estimate(), Props: input.Props}
		m.plans, m.sources[i] = append(m.plans, planInfo{width: input.Flow().Width}), m.sources[i][:0]
	}
	for class := range r.Classes.Len() {
		for _, col := range r.Classes.Members(class) {
			i := r.Owner(col)
			m.plans[i].equated = m.plans[i].equated.Union(r.Equated(class))
			m.plans[i].classes |= classSetOf(class)
			m.sources[i] = append(m.sources[i], source{col, r.Equated(class), true})
		}
	}
	for _, step := range r.Steps {
		m.hashable = append(m.hashable, step.Op.Kind != logical.InnerJoin && m.isHashable(step))
		if !step.Right.Empty() {
			tree.Joins = append(tree.Joins, step)
		}
		m.addSources(step.Op.Conds)
	}
	m.sizer = p.b.Memo.Estimation().Joins(tree)
	m.selectivities = m.selectivities[:0]
	for _, cond := range r.Conds {
		m.selectivities = append(m.selectivities, m.selectivity(cond))
	}
}

func (m *model) isHashable(step logical.Step) bool {
	r, reads := &m.region, step.Op.Reads()
	keyed, nullAware := m.b.Engine.Hashes(step.Op, r.Among(step.Left, reads), r.Among(step.Right, reads))
	return keyed || nullAware
}

// addSources adds those of the equalities that belong to no class.
func (m *model) addSources(conds []*scalar.Expr) {
	for n, cond := range conds {
		a, b, ok := cond.EquatedCols()
		if ok && m.region.Classes.Of(a) >= 0 && m.region.Classes.Of(a) == m.region.Classes.Of(b) {
			continue
		}
		if !ok {
			m.addLinks(cond, conds[:n])
		}
		for i := 0; i < 2 && cond.Op() == scalar.OpEq; i++ {
			col, value := cond.Arg(i).Col(), cond.Arg(1-i)
			own := m.region.Owner(col)
			if own >= 0 && !logical.Guarded(value, conds[:n], m.region.Inputs[own].Props.Cols) {
				m.sources[own] = append(m.sources[own], source{col, m.region.Owners(value.Cols()), false})
			}
		}
	}
}

func (m *model) addLinks(cond *scalar.Expr, earlier []*scalar.Expr) {
	owners := m.region.Owners(cond.Cols())
	for own := range owners.All() {
		scan, _, ok := implement.TableOf(m.region.Inputs[own])
		if ok && owners.Len() > 1 && len(scan.Op.Table.Indexes)+len(scan.Op.Table.SpecialIndexes) > 0 &&
			!logical.Guarded(cond, earlier, scan.Group().Props.Cols) {
			m.links[own] = append(m.links[own], link{cond, owners.Minus(joinorder.SetOf(own))})
		}
	}
}

// selectivity shares that of a filter between joins among its conditions.
func (m *model) selectivity(cond logical.Cond) float64 {
	conds := m.region.Steps[cond.Step].Op.Conds
	for _, g := range m.filtered {
		if filter := g.Exprs[0]; scalar.Same(filter.Op.(logical.Filter).Conds, conds) {
			return math.Pow(min(g.Rows()/max(filter.Inputs[0].Rows(), 1), 1), 1/float64(len(conds)))
		}
	}
	return 1
}

// Relation implements joinorder.Model. An input's cost counts since a lookup saves it; that of a CTE's reader is the
// same in every order. Like the prices of joins, it is for the work of all workers together.
func (m *model) Relation(r int) (rows, price float64) {
	input := m.region.Inputs[r]
	if input.Props.Producers.Empty() {
		price = m.b.Cost(rules.Drain(input, physical.Required{})) * float64(m.b.Workers)
	}
	return input.Rows(), price
}

// Rows implements joinorder.Model.
func (m *model) Rows(j joinorder.Join) float64 {
	for len(m.plans) <= j.Out.ID {
		m.plans = append(m.plans, planInfo{})
	}
	left, right, out := &m.plans[j.Left.ID], &m.plans[j.Right.ID], &m.plans[j.Out.ID]
	*out = planInfo{
		width:   left.width,
		equated: left.equated.Union(right.equated),
		classes: left.classes | right.classes,
	}
	if j.Kind != joinorder.Semi && j.Kind != joinorder.Anti {
		out.width += right.width
	}
	rows := m.sizer.Rows(j.Out.Relations)
	for i, selectivity := range m.selectivities {
		if selectivity < 1 && m.region.Conds[i].Needs.SubsetOf(j.Out.Relations) {
			rows = max(rows*selectivity, 1)
		}
	}
	return rows
}

// Cost implements joinorder.Model.
func (m *model) Cost(j joinorder.Join) float64 {
	best := m.directed(&j, j.Out.Cost)
	if j.Kind == joinorder.Inner || j.Kind == joinorder.Full {
		j.Left, j.Right = j.Right, j.Left
		best = m.directed(&j, best)
	}
	return best
}

// directed prices j with its sides as they stand, if that can be under bound. Every method reads the left side, and
// the right one too unless that is an input which it can look up.
func (m *model) directed(j *joinorder.Join, bound float64) float64 {
	if j.Left.Cost >= bound || j.Left.Cost+j.Right.Cost >= bound && !j.Right.IsRelation() {
		return bound
	}
	m.setShape(j, bound)
	if m.distributed {
		return m.withExchanges(j)
	}
	return m.price(&m.shape)
}

// price is PriceJoin, or what a left join costs where one may stand in for a kind that the engine lacks.
func (p *planner) price(shape *rules.JoinShape) float64 {
	price, kind := p.b.PriceJoin(shape), shape.Kind
	if !kind.KeepsRight() && p.b.Engine.Restricts(kind) {
		shape.Kind = logical.LeftJoin
		price = p.b.PriceJoin(shape)
		shape.Kind = kind
	}
	return price
}

func (m *model) setShape(j *joinorder.Join, bound float64) {
	s, left, right := &m.shape, &m.sides[0], &m.sides[1]
	s.Kind, s.Left, s.Right, s.Out, s.Bound = logical.InnerJoin, left, right, m.flow(j.Out), bound
	left.Flow, left.Cost = m.flow(j.Left), j.Left.Cost
	right.Flow, right.Cost, right.Input, right.Keys = m.flow(j.Right), j.Right.Cost, nil, scalar.ColSet{}
	right.Conds = right.Conds[:0]
	if j.Kind == joinorder.Inner {
		s.Equality = m.plans[j.Left.ID].equated.Intersects(j.Right.Relations) || m.hasEquality(j)
	} else {
		s.Kind, s.Equality = m.written(*j).Kind, m.hashable[m.steps[j.Node]]
	}
	if !j.Right.IsRelation() {
		return
	}
	right.Input = m.region.Inputs[j.Right.ID]
	for i := range m.sources[j.Right.ID] {
		src := &m.sources[j.Right.ID][i]
		if src.from.Intersects(j.Left.Relations) && (src.any || src.from.SubsetOf(j.Left.Relations)) {
			right.Keys = right.Keys.With(src.col)
		}
	}
	for _, l := range m.links[j.Right.ID] {
		if l.from.SubsetOf(j.Left.Relations) {
			right.Conds = append(right.Conds, l.cond)
		}
	}
}

func (m *model) flow(p *joinorder.Plan) cost.Flow {
	return cost.Flow{Rows: p.Rows, Width: m.plans[p.ID].width}
}

// hasEquality reports whether a condition of an inner join that belongs to no class equates its two sides.
func (m *model) hasEquality(j *joinorder.Join) bool {
	return slices.ContainsFunc(m.region.Conds, func(c logical.Cond) bool {
		if !j.Completes(c.Needs) {
			return false
		}
		r, reads := &m.region, c.Expr.Cols()
		key, ok := logical.EqualityBetween(c.Expr, r.Among(j.Left.Relations, reads), r.Among(j.Right.Relations, reads))
		return ok && (!key.NullSafe || m.b.Engine.Has(physical.NullSafeHash))
	})
}
