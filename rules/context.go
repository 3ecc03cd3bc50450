package rules

import (
	"math"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Context is what every rule knows of the optimization that it is part of.
type Context struct {
	Host
	// Query is the query as the passes so far have left it.
	Query   *logical.Query
	Columns *logical.Columns
	// Memo is nil during the passes.
	Memo *memo.Memo

	// Workers is the number of partitions to plan for, at least 1.
	Workers int
	// Exhaustive lifts the budgets: a rule adds every alternative, however hopeless.
	Exhaustive bool
	// Thorough asks for even those operators that cannot win on cost: the search is exhaustive, or hints choose.
	Thorough bool
	// Observed says that an observer hears the reasons given to Decline, so that they are worth some work.
	Observed bool
	// UnorderedText says that the engine does not sort text by its bytes, and may have its own rules of case.
	UnorderedText bool
	// UnorderedHashJoins says that the engine's hash joins keep the order of neither input.
	UnorderedHashJoins bool
	// JoinFilters says that the engine has the operator JoinFilter, so that hash joins are priced with it.
	JoinFilters bool
	// Engine is nil if the engine can run every form of its operators. Its methods may be called all the same.
	Engine    *physical.Capabilities
	CostModel cost.Model
	// Enumerator orders joins; nil is the default one.
	Enumerator joinorder.Enumerator

	states []any
	size   cost.Size
}

// Host is what the search does for the rule that it is running.
type Host interface {
	// Enabled reports whether a rule is among the optimizer's, and switched on.
	Enabled(r *Rule) bool
	// Has reports whether an enabled rule offers the named physical operator.
	Has(operator string) bool
	// Fire tells an observer that a Switch has applied, and Decline why the running rule does nothing.
	Fire(r *Rule)
	Decline(reason string)

	// Err returns an error once the optimization is cancelled. It is cheap, and long loops should ask.
	Err() error
	// Spent reports whether the budget is used up. From then on nothing is explored, and the first plan found stands.
	Spent() bool
	// OnPlan has f called on the finished plan, to add what only a rule knows.
	OnPlan(f func(*physical.Plan))

	// Explore runs the exploration rules on those expressions of g that have not met them yet, new ones included.
	Explore(g *group.Group)
	// Cost returns the cost of the best plan for an input, or +Inf if it has none. An exploration rule and a
	// JoinMethod's Price have no row goal, and the full producer of each CTE in force.
	Cost(input Input) float64
	// PriceJoin returns the least price that an enabled JoinMethod asks, or the shape's Bound if none asks less.
	PriceJoin(shape *JoinShape) float64
	// Constrain tells the graph of a join of the inputs which of them the hints want joined together. It reports
	// whether the join methods' prices miss something: a hint on operators, or a rule for joins that is no JoinMethod.
	Constrain(graph *joinorder.Graph, inputs []*group.Group) (unpriced bool)

	// Rules use these through a Rewriter, a Builder and an Implementer.
	rewriteHost
	searchHost
}

type rewriteHost interface {
	ApplyRewrite(w *Rewriter, walk Walk, n *logical.Node) *logical.Node
	ApplyExprRewrite(w *Rewriter, e *scalar.Expr) *scalar.Expr
}

type searchHost interface {
	Intern(into *group.Group, op logical.Operator, inputs []*group.Group) *group.Expr
	InternTree(n *logical.Node) *group.Group
	Propose(op physical.Operator, inputs []Input)
}

// Unless is Decline if the condition fails, and returns whether it did:
//
//	if b.Unless(join.Op.Kind == logical.LeftJoin, "not a left join") {
//		return
//	}
func (c *Context) Unless(holds bool, reason string) bool {
	if !holds {
		c.Decline(reason)
	}
	return !holds
}

// Ranks reports whether the engine can compute a ranking by a window function.
func (c *Context) Ranks(r logical.Ranking) bool { return c.Has("Window") && c.Engine.Calls(r.String()) }

// AddTree returns the group of a whole tree, which must be normalized.
func (c *Context) AddTree(n *logical.Node) *group.Group { return c.InternTree(n) }

// Price returns the cost model's price of op alone, where it reads the inputs and yields out.
// That is +Inf if the engine cannot run it.
func (c *Context) Price(op physical.Operator, out cost.Flow, inputs ...cost.Flow) float64 {
	if c.Engine != nil && c.Engine.Lacks(op) != "" {
		return math.Inf(1)
	}
	size := &c.size
	size.Flow, size.Inputs = out, size.Inputs[:0]
	for _, input := range inputs { //nolint:staticcheck // for one or two, a loop is faster than a copy
		size.Inputs = append(size.Inputs, input)
	}
	return c.CostModel.Cost(op, size)
}

// State returns the optimization's one T, zero at first. It lets rules share work without global variables.
func State[T any](c *Context) *T {
	for _, state := range c.states {
		if own, ok := state.(*T); ok {
			return own
		}
	}
	own := new(T)
	c.states = append(c.states, own)
	return own
}
