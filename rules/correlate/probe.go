package correlate

import (
	"math"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// A probe is an input, restricted to the rows that match one outer row.

var aggregateByLookup = rules.Switch("AggregateByLookup").Doc("Let a probe compute one group of an aggregate")

// seekPrice returns the least that a probe of g can cost, which is to search an index that has one of cols.
// An index that gives a top-N or a maximum its order counts too. The price is +Inf if there is none.
func seekPrice(c *rules.Context, g *group.Group, cols scalar.ColSet) float64 {
	first, price := unshared(g), math.Inf(1)
	if !cols.Intersects(g.Props.Cols) {
		return price
	}
	switch op := first.Op.(type) {
	case logical.Scan:
		for col := range cols.Intersect(g.Props.Cols).All() {
			if c.Columns.Get(col).IsIndexed() {
				return c.CostModel.Constants().IndexLookups(1, g.Rows(), 1)
			}
		}
	case logical.Project:
		for _, item := range op.Items {
			if cols.Has(item.Col) {
				cols = cols.Union(item.Expr.Cols())
			}
		}
	case logical.Aggregate:
		// A probe would only undo what a rule has done: restricted it by the outer rows, or made it of a semi join.
		if first.Settled && (len(op.Calls) == 0 || isSubquery(first.Inputs[0])) {
			return price
		}
		cols = cols.Intersect(op.Keys)
		if len(op.Calls) == 1 && op.Calls[0].Func.IgnoresDuplicates && !cols.Empty() {
			cols = cols.Union(op.Calls[0].Reads())
		}
	case logical.Window:
		cols = cols.Intersect(op.Partition)
	case logical.PartitionLimit:
		cols = cols.Intersect(op.Partition)
		if len(op.Order) > 0 && !cols.Empty() {
			cols = cols.With(op.Order[0].Col)
		}
	case logical.UnionAll:
		cols = inArms(op, cols)
	case logical.Recursive:
		cols = inArms(op.Union, cols)
	case logical.Join, logical.Apply, logical.Filter, logical.Fence:
	default:
		return price
	}
	for _, input := range first.Inputs {
		price = min(price, seekPrice(c, input, cols))
	}
	return price
}

// unshared returns the first expression of g or, if that reads a shared CTE, one that has its own copy instead.
func unshared(g *group.Group) *group.Expr {
	if !g.Props.Producers.Empty() {
		shares := func(input *group.Group) bool { return !input.Props.Producers.Empty() }
		for _, e := range g.Exprs {
			if _, projects := e.Op.(logical.Project); projects && !slices.ContainsFunc(e.Inputs, shares) {
				return e
			}
		}
	}
	return g.Exprs[0]
}

func unsharedTree(g *group.Group) *logical.Node {
	e := unshared(g)
	inputs := make([]*logical.Node, len(e.Inputs))
	for i, input := range e.Inputs {
		inputs[i] = unsharedTree(input)
	}
	return logical.New(e.Op, inputs...)
}

// inArms returns the columns of a union's inputs that become cols.
func inArms(union logical.UnionAll, cols scalar.ColSet) scalar.ColSet {
	var sources []scalar.ColID
	for k, col := range union.Cols {
		for i := 0; i < len(union.From) && cols.Has(col); i++ {
			sources = append(sources, union.From[i][k])
		}
	}
	return scalar.Cols(sources...)
}

// probes remembers, for each input, those that have been made of it.
type probes map[*group.Group][]madeProbe

type madeProbe struct {
	join logical.Join
	// keys are set where the join stands for any that gives them a value.
	keys  scalar.ColSet
	apply logical.Apply
	// probe is nil if there is none.
	probe *group.Group
}

func remember(c *rules.Context, inner *group.Group, made madeProbe) {
	known := rules.State[probes](c)
	if *known == nil {
		*known = probes{}
	}
	(*known)[inner] = append((*known)[inner], made)
}

// probeByKeys returns the probe for some values of keys, of which no more is known while joins are ordered.
func probeByKeys(c *rules.Context, kind logical.JoinKind, inner *group.Group, keys scalar.ColSet) *group.Group {
	for _, made := range (*rules.State[probes](c))[inner] {
		if made.keys == keys && made.join.Kind == kind {
			return made.probe
		}
	}
	made := madeProbe{join: logical.Join{Kind: kind}, keys: keys}
	for key := range keys.All() {
		made.join.Conds = append(made.join.Conds, scalar.Eq(c.Columns.Ref(key), c.Columns.Ref(c.Columns.Like(key))))
	}
	made.apply, made.probe = newProbe(c, made.join, inner)
	remember(c, inner, made)
	return made.probe
}

// probeFor returns what is left of a join, and the probe that takes the place of its inner input, if there is one.
func probeFor(c *rules.Context, join logical.Join, inner *group.Group) (logical.Apply, *group.Group) {
	for _, made := range (*rules.State[probes](c))[inner] {
		if made.join.Equal(join) {
			return made.apply, made.probe
		}
	}
	apply, probe := newProbe(c, join, inner)
	remember(c, inner, madeProbe{join: join, apply: apply, probe: probe})
	return apply, probe
}

func newProbe(c *rules.Context, join logical.Join, inner *group.Group) (logical.Apply, *group.Group) {
	own := inner.Props.Cols
	sought, rest := splitConds(join.Conds, inner.Props)
	join.Conds = rest
	if inner.Props.Traits.Has(scalar.Volatile|scalar.SideEffects) ||
		len(sought) == 0 && (inner.Props.Outer.Empty() || !asksForOneRow(join, inner)) {
		return logical.Apply{}, nil
	}
	needed := own
	if !join.Kind.KeepsRight() {
		needed = join.Reads().Intersect(own)
	}
	tree := logical.New(logical.Filter{Conds: sought}, unsharedTree(inner))
	if normalize.HasCTE(tree) || !c.MayCopy(inner, 1) {
		return logical.Apply{}, nil
	}
	if asksForOneRow(join, inner) {
		tree = logical.New(logical.Limit{Count: logical.Rows(1)}, tree)
	}
	tree = normalize.Subtree(c, tree, needed)
	if !mayRunForEachRow(c, tree, scalar.ColsOf(sought...).Minus(own).Union(inner.Props.Outer)) {
		return logical.Apply{}, nil
	}
	return logical.Apply{Join: join}, c.AddTree(tree)
}

// asksForOneRow reports whether a join can tell only whether its inner input is empty.
func asksForOneRow(join logical.Join, inner *group.Group) bool {
	return !join.Kind.KeepsRight() && !join.Reads().Intersects(inner.Props.Cols) && join.Movable()
}

// splitConds returns the conditions that may go down into an input, and the rest. Below, they meet rows that the join
// never would, so only the outer side of a comparison may be able to fail.
func splitConds(conds []*scalar.Expr, inner *logical.Props) (sought, rest []*scalar.Expr) {
	own := inner.Cols
	for i, cond := range conds {
		failsBelow := func(side *scalar.Expr) bool {
			return side.Traits().Has(scalar.Fallible) &&
				(side.Cols().Intersects(own) || logical.Guarded(side, conds[:i], scalar.ColSet{}))
		}
		safe := !cond.Traits().Has(scalar.Fallible) ||
			cond.Op().IsComparison() && !slices.ContainsFunc(cond.Args(), failsBelow)
		if safe && cond.Cols().Intersects(own) && !cond.Traits().Has(scalar.Volatile) && !choosesAgain(cond, inner) {
			sought = append(sought, cond)
		} else {
			rest = append(rest, cond)
		}
	}
	return sought, rest
}

// choosesAgain reports whether two outer rows with different values could each choose among the same rows of an input,
// where the query has one choice for all. Under an equality they ask for different rows.
func choosesAgain(cond *scalar.Expr, inner *logical.Props) bool {
	outer := cond.Cols().Minus(inner.Cols)
	_, equates := logical.EqualityBetween(cond, outer, inner.Cols)
	return !equates && !outer.Empty() && inner.Outer.Empty() && !inner.Repeatable()
}

// mayRunForEachRow checks the parts of a probe. One that reads the outer row gives the same rows for the same values,
// as an Apply promises. Any other serves all outer rows, which must agree on its rows.
func mayRunForEachRow(c *rules.Context, n *logical.Node, outer scalar.ColSet) bool {
	// A recursion is entered only if it reads the outer row, and then so does its work table.
	inStep := logical.Contains[logical.WorkTable](n) && !logical.Contains[logical.Recursive](n)
	if !n.Props().Outer.Intersects(outer) && !inStep {
		return n.Props().Repeatable()
	}
	if _, groups := n.Op.(logical.Aggregate); groups {
		if !c.Enabled(aggregateByLookup) {
			return false
		}
		c.Fire(aggregateByLookup)
	}
	return !slices.ContainsFunc(n.Inputs, func(input *logical.Node) bool { return !mayRunForEachRow(c, input, outer) })
}
