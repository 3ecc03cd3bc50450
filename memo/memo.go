// Package memo interns expressions into groups, so that equal subplans are explored and costed once.
//
// An expression belongs to the group that has it already, and a join to the group that joins the same inputs on the
// same conditions, however that is spelled. Groups are never merged. When a rule yields an expression that another
// group holds, both keep it: two equal groups left apart cost time, never correctness.
package memo

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/slab"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Memo holds the groups of one query. The zero value is ready for Reset.
type Memo struct {
	estimation stats.Estimation
	estimator  func(*group.Group) stats.Relation
	groups     []*group.Group
	// joined has, by position in groups, the number of inputs that the group's Shape stands for.
	joined    []int32
	referents map[*logical.Node]*group.Group
	// exprs has every expression by its hash, and joins the first of each join's group by its Shape.
	exprs, joins table

	groupSlab    slab.Slab[group.Group]
	exprSlab     slab.Slab[group.Expr]
	exprListSlab slab.Slab[*group.Expr]
	inputSlab    slab.Slab[*group.Group]
	estimateSlab slab.Slab[stats.Relation]
}

// Reset empties the memo for a new query, and reuses its memory: no group of the last query may be used again.
func (m *Memo) Reset(estimation stats.Estimation) {
	if m.estimator == nil {
		m.estimator, m.referents = m.estimate, map[*logical.Node]*group.Group{}
	}
	clear(m.groups)
	clear(m.referents)
	m.estimation, m.groups, m.joined = estimation, m.groups[:0], m.joined[:0]
	m.exprs.reset()
	m.joins.reset()
	m.groupSlab.Reset()
	m.exprSlab.Reset()
	m.exprListSlab.Reset()
	m.inputSlab.Reset()
	m.estimateSlab.Reset()
}

// Groups returns every group, in order of ID.
func (m *Memo) Groups() []*group.Group { return m.groups }

// Size returns the number of expressions.
func (m *Memo) Size() int { return m.exprs.size }

// Estimation returns what estimates the groups.
func (m *Memo) Estimation() stats.Estimation { return m.estimation }

// Insert interns a whole tree, and returns its root's group.
func (m *Memo) Insert(n *logical.Node) *group.Group {
	inputs := make([]*group.Group, 0, 4)
	for _, input := range n.Inputs {
		inputs = append(inputs, m.Insert(input))
	}
	e, _ := m.intern(nil, n.Op, inputs, n.Props())
	return e.Group
}

// Add interns an expression, in a new group unless some group holds it or the same joins already.
func (m *Memo) Add(op logical.Operator, inputs ...*group.Group) (e *group.Expr, isNew bool) {
	return m.intern(nil, op, inputs, nil)
}

// AddTo interns an expression in the group that it is equivalent to.
func (m *Memo) AddTo(g *group.Group, op logical.Operator, inputs ...*group.Group) (e *group.Expr, isNew bool) {
	return m.intern(g, op, inputs, nil)
}

func (m *Memo) intern(g *group.Group, op logical.Operator, inputs []*group.Group, props *logical.Props,
) (e *group.Expr, isNew bool) {
	op = inOrder(op)
	// The spellings of an inner join share a hash.
	var hash scalar.Hash
	if !isInnerJoin(op) {
		hash = op.Hash()
	}
	for _, input := range inputs {
		hash = hash.Add(uint64(input.ID))
	}
	hash = hash.Add(0)
	for old := range m.exprs.all(hash) {
		if slices.Equal(old.Inputs, inputs) && old.Op.Equal(op) && (g == old.Group || g == nil && !isNarrowed(old)) {
			return old, false
		}
	}
	e = m.exprSlab.New()
	e.Op, e.Inputs, e.Group = op, m.inputSlab.Clone(inputs), g
	joined := m.setShape(e)
	if g == nil && e.Shape != 0 && joined <= maxJoined {
		e.Group = m.sameJoins(e)
	}
	if e.Group == nil {
		m.newGroup(e, props, joined)
	} else if old := m.standIn(hash, e); old != nil {
		return old, false
	}
	e.Group.Exprs = append(e.Group.Exprs, e)
	m.exprs.add(hash, e)
	return e, true
}

// isNarrowed reports whether e has columns that its group lacks. That group is then no stand-in for e.
func isNarrowed(e *group.Expr) bool {
	return e != e.Group.Exprs[0] && !derive(e).Cols.SubsetOf(e.Group.Props.Cols)
}

func derive(e *group.Expr) *logical.Props {
	inputs := make([]*logical.Props, 0, 4)
	for _, input := range e.Inputs {
		inputs = append(inputs, input.Props)
	}
	return logical.Derive(e.Op, inputs...)
}

// inOrder puts an operator's conditions in the order of their evaluation, so that no rule can lose a guard.
func inOrder(op logical.Operator) logical.Operator {
	switch own := op.(type) {
	case logical.Filter:
		if conds := logical.InOrder(own.Conds); !scalar.Same(conds, own.Conds) {
			return logical.Filter{Conds: conds}
		}
	case logical.Join:
		if conds := logical.InOrder(own.Conds); !scalar.Same(conds, own.Conds) {
			own.Conds = conds
			return own
		}
	}
	return op
}

func (m *Memo) newGroup(first *group.Expr, props *logical.Props, joined int32) {
	if props == nil {
		props = derive(first)
	}
	g := m.groupSlab.New()
	m.groups, m.joined = append(m.groups, g), append(m.joined, joined)
	g.ID, g.Props, g.Estimator, g.Exprs = len(m.groups), props, m.estimator, m.exprListSlab.Make(3)[:0]
	first.Group = g
	if first.Shape != 0 {
		m.joins.add(first.Shape, first)
	}
}

func (m *Memo) estimate(g *group.Group) stats.Relation {
	first := g.Exprs[0]
	groups := first.Inputs
	if op, ok := first.Op.(logical.Referrer); ok {
		if m.referents[op.Referent()] == nil {
			m.referents[op.Referent()] = m.Insert(op.Referent())
		}
		groups = []*group.Group{m.referents[op.Referent()]}
	}
	inputs := m.estimateSlab.Make(len(groups))
	for i, input := range groups {
		inputs[i] = input.Estimate()
	}
	return m.estimation.Derive(first.Op, g.Props, inputs)
}
