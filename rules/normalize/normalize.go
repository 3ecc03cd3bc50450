package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// maxRounds bounds how often the walks repeat. The plan is correct after any of them.
const maxRounds = 5

// normalizer is the state of one normalization.
type normalizer struct {
	*rules.Context
	// cols holds what the walks note of each column. Unlike a ColSet, it changes in constant time.
	cols []colState
	ctes map[logical.ID]*cteState
	// sources are the outer inputs that decorrelation has shared.
	sources map[*logical.CTE]*shared
	// mapper renames columns and simplifies expressions.
	mapper logical.Mapper
	// scope holds the inputs of the operator whose expressions are being simplified.
	scope [2]*logical.Node
	// outer are the columns of enclosing rows.
	outer scalar.ColSet

	round                                         int32
	visits, subqueries, copied, moved, recursions int
	// asWritten is true during the first walk, while nested orders still mean what the query said.
	asWritten bool
	// untidy and unpushed ask for another simplify and another push.
	untidy, unpushed bool
	// These let the walks skip what the plan does not have.
	hasEffects, hasPadding, hasSubqueries bool
}

type colState struct {
	renamed scalar.ColID
	// leaf is the input of the current join tree that provides the column.
	leaf int32
	// class leads to the representative of the columns that are equal to this one.
	class scalar.ColID
	// usedIn is the last round in which pruning found a reader.
	usedIn int32
}

func normalizeQuery(c *rules.Context, q *logical.Query) error {
	z := newNormalizer(c, q.Root)
	z.asWritten = true
	z.run(q)
	if len(q.Order) > 0 {
		q.Order = z.reduced(q.Order, q.Root)
	}
	return nil
}

// Subtree normalizes a part of a plan that has been normalized before, such as a filter over a copy of a CTE's
// definition. The result has the needed columns, and may have others. Consumers whose With lies outside are not changed.
func Subtree(c *rules.Context, n *logical.Node, needed scalar.ColSet) *logical.Node {
	z := newNormalizer(c, n)
	q := logical.Query{Root: n}
	for col := range needed.All() {
		q.Output = append(q.Output, logical.Output{Col: col})
	}
	z.run(&q)
	var items []logical.Item
	for i, col := range needed.Slice() {
		if now := q.Output[i].Col; now != col {
			items = append(items, logical.Item{Col: col, Expr: z.Columns.Ref(now)})
		}
	}
	return extend(q.Root, items...)
}

func newNormalizer(c *rules.Context, root *logical.Node) *normalizer {
	p := root.Props()
	z := &normalizer{Context: c, outer: p.Outer, hasEffects: p.Traits.Has(scalar.SideEffects), unpushed: true}
	// A query with many CTEs is normalized many times, and has many columns.
	room := rules.State[[]colState](c)
	*room = slices.Grow((*room)[:0], c.Columns.Len()+16)[:c.Columns.Len()+16]
	z.cols = *room
	clear(z.cols)
	z.hasSubqueries = p.Traits.Has(scalar.HasSubquery)
	z.mapper = logical.Mapper{ColFunc: z.current, ExprFunc: z.expr}
	return z
}

func (z *normalizer) run(q *logical.Query) {
	for z.round = 1; z.round <= maxRounds; z.round++ {
		z.simplifyQuery(q)
		if z.unpushed && z.Enabled(pushFilter) {
			z.unpushed = false
			clear(z.ctes)
			q.Root = z.push(q.Root, nil, scalar.ColSet{})
		}
		if z.untidy && z.round < maxRounds-2 {
			continue
		}
		if z.pruneQuery(q); !z.untidy {
			return
		}
	}
}

// again asks for another round, after a rewrite that may let others apply.
func (z *normalizer) again() { z.untidy, z.unpushed = true, true }

func (z *normalizer) col(id scalar.ColID) *colState {
	if int(id) >= len(z.cols) {
		z.cols = append(z.cols, make([]colState, int(id)+1-len(z.cols))...)
	}
	return &z.cols[id]
}

// poll ends the optimization if it has been cancelled.
func (z *normalizer) poll() {
	if z.visits++; z.visits%64 == 0 {
		z.Spend(0)
	}
}

// affords charges the moving of expressions to a budget that grows with the query. Without it, each expression in a
// deep stack of views would be moved, and rewritten ever longer, at each level.
func (z *normalizer) affords(work int) bool {
	const base, perColumn = 10_000, 16
	z.moved += work
	return z.moved <= base+perColumn*z.Columns.Len()
}

// effects reports whether skipping any of n's work could be noticed.
func (z *normalizer) effects(n *logical.Node) bool {
	return z.hasEffects && n.Props().Traits.Has(scalar.SideEffects)
}
