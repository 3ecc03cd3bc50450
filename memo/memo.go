// Package memo interns expressions into groups, so that equal subplans are explored and costed once.
//
// Groups are never merged. When a rule yields an expression that another group holds already, both keep it: two equal
// groups left apart cost time, never correctness, while merging groups that have been costed is where memos break.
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
	estimation  stats.Estimation
	groups      []*group.Group
	definitions map[logical.ID]*group.Group

	// table is open-addressed, and at most half full.
	table []slot
	size  int

	groupSlab slab.Slab[group.Group]
	exprSlab  slab.Slab[group.Expr]
	inputSlab slab.Slab[*group.Group]
}

type slot struct {
	hash scalar.Hash
	expr *group.Expr
}

const smallTable = 128

// Reset empties the memo for a new query, and reuses its memory: no group of the last query may be used again.
func (m *Memo) Reset(estimation stats.Estimation) {
	clear(m.groups)
	clear(m.definitions)
	if len(m.table) != smallTable {
		m.table = make([]slot, smallTable)
	}
	clear(m.table)
	m.estimation, m.groups, m.size = estimation, m.groups[:0], 0
	m.groupSlab.Reset()
	m.exprSlab.Reset()
	m.inputSlab.Reset()
}

// Groups returns every group, in order of ID.
func (m *Memo) Groups() []*group.Group { return m.groups }

// Size returns the number of expressions.
func (m *Memo) Size() int { return m.size }

// Estimation returns what estimates the groups.
func (m *Memo) Estimation() stats.Estimation { return m.estimation }

// Definition returns the group of a CTE's definition.
func (m *Memo) Definition(cte *logical.CTE) *group.Group { return m.definitions[cte.ID] }

// Define sets the group of a CTE's definition, before any of its consumers is added. Insert does so itself.
func (m *Memo) Define(cte *logical.CTE, definition *group.Group) {
	if m.definitions == nil {
		m.definitions = map[logical.ID]*group.Group{}
	}
	m.definitions[cte.ID] = definition
}

// Insert interns a whole tree, and returns its root's group.
func (m *Memo) Insert(n *logical.Node) *group.Group {
	inputs := make([]*group.Group, 0, 4)
	for i, input := range n.Inputs {
		inputs = append(inputs, m.Insert(input))
		if with, ok := n.Op.(logical.With); ok && i == 0 {
			m.Define(with.CTE, inputs[0])
		}
	}
	e, _ := m.intern(nil, n.Op, inputs, n.Props())
	return e.Group
}

// Add interns an expression, in a new group unless some group holds it already.
func (m *Memo) Add(op logical.Operator, inputs ...*group.Group) (e *group.Expr, isNew bool) {
	return m.intern(nil, op, inputs, nil)
}

// AddTo interns an expression in the group that it is equivalent to.
func (m *Memo) AddTo(g *group.Group, op logical.Operator, inputs ...*group.Group) (e *group.Expr, isNew bool) {
	return m.intern(g, op, inputs, nil)
}

func (m *Memo) intern(g *group.Group, op logical.Operator, inputs []*group.Group, props *logical.Props) (*group.Expr, bool) {
	hash := op.Hash()
	for _, input := range inputs {
		hash = hash.Add(uint64(input.ID))
	}
	hash = hash.Add(0)
	at := m.start(hash)
	for ; m.table[at].expr != nil; at = m.next(at) {
		e := m.table[at].expr
		if m.table[at].hash == hash && (g == nil || g == e.Group) && slices.Equal(e.Inputs, inputs) && e.Op.Equal(op) {
			return e, false
		}
	}
	e := m.exprSlab.New()
	e.Op, e.Inputs, e.Group = op, m.inputSlab.Clone(inputs), g
	if g != nil {
		g.Exprs = append(g.Exprs, e)
	} else {
		m.newGroup(e, props)
	}
	m.table[at] = slot{hash, e}
	if m.size++; 2*m.size > len(m.table) {
		m.grow()
	}
	return e, true
}

func (m *Memo) newGroup(first *group.Expr, props *logical.Props) {
	if props == nil {
		inputs := make([]*logical.Props, 0, 4)
		for _, input := range first.Inputs {
			inputs = append(inputs, input.Props)
		}
		props = logical.Derive(first.Op, inputs...)
	}
	var source *group.Group
	if read, ok := first.Op.(logical.Consumer); ok {
		source = m.Definition(read.CTE)
	}
	g := m.groupSlab.New()
	m.groups = append(m.groups, g)
	g.Init(len(m.groups), first, props, m.estimation, source)
}

func (m *Memo) start(hash scalar.Hash) int { return int(hash & scalar.Hash(len(m.table)-1)) }

func (m *Memo) next(at int) int { return (at + 1) & (len(m.table) - 1) }

// grow moves each run of slots from its start, so that of equal expressions the oldest is still found first.
func (m *Memo) grow() {
	old := m.table
	m.table = make([]slot, 4*len(old))
	gap := slices.IndexFunc(old, func(s slot) bool { return s.expr == nil })
	for i := range old {
		if s := old[(gap+i)%len(old)]; s.expr != nil {
			at := m.start(s.hash)
			for m.table[at].expr != nil {
				at = m.next(at)
			}
			m.table[at] = s
		}
	}
}

// Tree returns the plan made of the first expression of g and of each group below it.
func Tree(g *group.Group) *logical.Node {
	first := g.Exprs[0]
	inputs := make([]*logical.Node, 0, 4)
	for _, input := range first.Inputs {
		inputs = append(inputs, Tree(input))
	}
	return logical.New(first.Op, inputs...)
}
