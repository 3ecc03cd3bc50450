package rules

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Rules may copy so many operators in all, and so many more for each that the query has.
const baseCopies, copiesPerOperator = 1000, 4

// copyBudget has the number of operators that rules may still copy.
type copyBudget struct {
	left  int
	known bool
}

// MayCopy reports whether a rule may plan so many copies of g's tree, and if so charges the query for them. Rules meet
// the copies too, so without a bound nested subplans would be copied exponentially often.
func (c *Context) MayCopy(g *group.Group, copies int) bool {
	budget := State[copyBudget](c)
	if !budget.known {
		budget.left, budget.known = baseCopies, true
		logical.Walk(c.Query.Root, func(logical.Operator) { budget.left += copiesPerOperator }, func(*scalar.Expr) {})
	}
	size := copies * countOperators(g, budget.left/copies+1)
	if c.Unless(c.Exhaustive || size <= budget.left, "too much of the query has been copied already") {
		return false
	}
	budget.left -= size
	return true
}

// Copy returns a group with the rows of g in new columns, for a plan that reads them twice, and the Copier that maps
// the columns. The group is nil if two evaluations could differ, if g has a shared CTE, or if MayCopy refuses.
func (c *Context) Copy(g *group.Group) (*group.Group, *logical.Copier) {
	if c.Unless(g.Props.Repeatable() && g.Props.Producers.Empty(), "the input cannot be copied") || !c.MayCopy(g, 1) {
		return nil, nil
	}
	tree := g.Tree()
	if c.Unless(!logical.Contains[logical.With](tree), "the input defines a shared CTE") {
		return nil, nil
	}
	copier := logical.NewCopier(c.Columns, g.Props.Outer)
	return c.AddTree(copier.Node(tree)), copier
}

// countOperators returns the size of g's tree, or some number of at least enough if it is that large.
func countOperators(g *group.Group, enough int) int {
	count := 1
	for _, input := range g.Exprs[0].Inputs {
		if count < enough {
			count += countOperators(input, enough-count)
		}
	}
	return count
}
