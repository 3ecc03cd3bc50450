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
	rules.Rewriter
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

	round                                  int32
	visits, subqueries, copied, recursions int
	// dangers counts the operators above whose conditions can fail, while pruning.
	dangers int
	// limits counts the limits above, and leftToCost the subqueries that this round has left correlated by choice.
	limits, leftToCost int
	// mustDecorrelate leaves none so.
	mustDecorrelate bool
	// asWritten is true during the first walk, while nested orders still mean what the query said.
	asWritten bool
	// pruning is true during the third walk, and prunes if that may drop columns.
	pruning, prunes bool
	// needsSimplify and needsPush ask for another round of those walks.
	needsSimplify, needsPush bool
	// These let the walks skip what the plan does not have.
	hasEffects, hasPadding, hasSubqueries, canFail bool
}

type colState struct {
	renamed scalar.ColID
	// usedIn is the last round in which pruning found a reader.
	usedIn int32
}

func normalizeQuery(c *rules.Context, q *logical.Query) error {
	z := newNormalizer(c, q.Root)
	z.asWritten = true
	z.run(q)
	if shorter := q.Root.Props().Reduce(q.Order); len(shorter) < len(q.Order) && c.Enabled(reduceOrder) {
		c.Fire(reduceOrder)
		q.Order = shorter
	}
	return nil
}

// Subtree normalizes a part of a plan that has been normalized before, such as a filter over a copy of a CTE's
// definition. The result has the needed columns, and may have others. Consumers whose With lies outside are not
// changed.
func Subtree(c *rules.Context, n *logical.Node, needed scalar.ColSet) *logical.Node {
	return newNormalizer(c, n).subtree(n, needed)
}

// HasCTE reports whether n reads or defines a shared CTE. If so, it may enter the memo only once: the CTE's readers are
// weighed together, against one definition.
func HasCTE(n *logical.Node) bool {
	return !n.Props().Producers.Empty() || logical.Contains[logical.With](n)
}

func (z *normalizer) subtree(n *logical.Node, needed scalar.ColSet) *logical.Node {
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
	z := &normalizer{outer: p.Outer, hasEffects: p.Traits.Has(scalar.SideEffects), needsPush: true}
	z.Context, z.Walker, z.canFail = c, z, p.Traits.Has(scalar.Fallible|scalar.HasSubquery)
	*rules.State[movedWork](c) = 0
	// A query with many CTEs is normalized many times, and has many columns.
	room := rules.State[[]colState](c)
	*room = slices.Grow((*room)[:0], c.Columns.Len()+16)[:c.Columns.Len()+16]
	z.cols = *room
	clear(z.cols)
	z.hasSubqueries, z.prunes = p.Traits.Has(scalar.HasSubquery), c.Enabled(pruneColumns)
	z.mapper = logical.Mapper{ColFunc: z.current, ExprFunc: z.expr}
	return z
}

func (z *normalizer) run(q *logical.Query) {
	for z.round = 1; z.round <= maxRounds; z.round++ {
		z.simplifyQuery(q)
		if z.needsPush && z.Enabled(pushFilter) {
			z.needsPush = false
			clear(z.ctes)
			q.Root = z.push(q.Root, nil, scalar.ColSet{})
		}
		if z.needsSimplify && z.round < maxRounds-2 {
			continue
		}
		z.pruneQuery(q)
		if !z.needsSimplify {
			return
		}
	}
}

// Again implements rules.Walker.
func (z *normalizer) Again() { z.needsSimplify, z.needsPush = true, true }

// rewrittenAbove applies the rewrites of a walk that goes down, before it enters n.
func (z *normalizer) rewrittenAbove(walk rules.Walk, n *logical.Node) *logical.Node {
	for {
		after := z.ApplyRewrite(&z.Rewriter, walk, n)
		if after == nil {
			return n
		}
		// With another shape, the operators around it may merge, or let conditions pass.
		if after.Op.Name() != n.Op.Name() || !slices.Equal(after.Inputs, n.Inputs) {
			z.Again()
		}
		n = after
	}
}

func (z *normalizer) col(id scalar.ColID) *colState {
	if int(id) >= len(z.cols) {
		z.cols = append(z.cols, make([]colState, int(id)+1-len(z.cols))...)
	}
	return &z.cols[id]
}

// poll ends the optimization if it has been cancelled.
func (z *normalizer) poll() {
	z.visits++
	if z.visits%64 == 0 && z.Err() != nil {
		panic(rules.Abort{Err: z.Err()})
	}
}

type movedWork int

// affords charges the moving of expressions to a budget that grows with the query. Without it, each expression in a
// deep stack of views would be moved, and rewritten ever longer, at each level.
func affords(c *rules.Context, work int) bool {
	const base, perColumn = 10_000, 16
	moved := rules.State[movedWork](c)
	*moved += movedWork(work)
	return int(*moved) <= base+perColumn*c.Columns.Len()
}

// effects reports whether skipping any of n's work could be noticed.
func (z *normalizer) effects(n *logical.Node) bool {
	return z.hasEffects && hasEffects(n)
}
