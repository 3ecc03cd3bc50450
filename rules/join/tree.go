package join

import (
	"math"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// A tree is a written tree of joins, taken apart. Relation i of its graph is inputs[i].
type tree struct {
	graph   joinorder.Graph
	written stats.JoinTree
	inputs  []*group.Group
	// ordered holds the joins that are not inner, at their nodes.
	ordered []orderedJoin
	filters []filter
	classes []class
	// equalities lists those of the classes; open indexes the ones whose scope is still being read.
	equalities []equality
	open       []int32

	columns *logical.Columns
	cols    []column        // by ID
	owned   []scalar.ColID  // the entries of cols that are in use
	pair    [2]*group.Group // room for the inputs of the expression being entered
}

// A column is what a tree knows of one column of its inputs.
type column struct {
	owner, class int32 // both count from 1
	parent       scalar.ColID
	// sources are the relations that some equality takes the column's value from.
	sources joinorder.Set
}

type orderedJoin struct {
	op       logical.Join
	hashable bool
}

// A filter is a condition of an inner join that belongs to no class, or one of a Filter between joins.
type filter struct {
	cond  *scalar.Expr
	needs joinorder.Set
	// sides are the relations on each side of an equality, and empty for any other condition.
	sides [2]joinorder.Set
	// selectivity is 1 for a join's condition, which the estimator's sizer accounts for.
	selectivity float64
}

var kinds = [...]joinorder.Kind{
	logical.InnerJoin: joinorder.Inner, logical.LeftJoin: joinorder.Left, logical.FullJoin: joinorder.Full,
	logical.SemiJoin: joinorder.Semi, logical.AntiJoin: joinorder.Anti,
}

func movable(join logical.Join) bool {
	return !join.Ordered && join.Kind != logical.MarkJoin && !volatile(join.Conds)
}

func volatile(conds []*scalar.Expr) bool { return scalar.TraitsOf(conds...).Has(scalar.Volatile) }

// isJoin reports whether a tree goes on into g: a movable join, perhaps under filters and projections that compute nothing.
func isJoin(g *group.Group) bool {
	switch first := g.Exprs[0]; op := first.Op.(type) {
	case logical.Join:
		return movable(op)
	case logical.Filter:
		return !volatile(op.Conds) && isJoin(first.Inputs[0])
	case logical.Project:
		return len(op.Items) == 0 && isJoin(first.Inputs[0])
	}
	return false
}

func (t *tree) flatten(columns *logical.Columns, top rules.Match[logical.Join]) {
	for _, id := range t.owned {
		t.cols[id] = column{}
	}
	if missing := columns.Len() + 1 - len(t.cols); missing > 0 {
		t.cols = append(t.cols, make([]column, missing)...)
	}
	t.graph.Reset()
	t.columns, t.owned, t.inputs, t.ordered = columns, t.owned[:0], t.inputs[:0], t.ordered[:0]
	t.filters, t.classes, t.equalities = t.filters[:0], t.classes[:0], t.equalities[:0]
	// The estimator may keep the list of joins.
	t.written = stats.JoinTree{Inputs: t.written.Inputs[:0], Joins: make([]stats.TreeJoin, 0, 8)}
	t.closeScope(t.addJoin(top), 0)
}

func (t *tree) add(g *group.Group) joinorder.Node {
	if !isJoin(g) {
		return t.addInput(g)
	}
	if join, ok := rules.First[logical.Join](g); ok {
		return t.addJoin(join)
	}
	below := g.Exprs[0].Inputs[0]
	n := t.add(below)
	if filter, ok := rules.First[logical.Filter](g); ok {
		each := math.Pow(min(g.Rows()/max(below.Rows(), 1), 1), 1/float64(len(filter.Op.Conds)))
		for _, cond := range filter.Op.Conds {
			t.addFilter(n, cond, each)
		}
	}
	return n
}

func (t *tree) addInput(g *group.Group) joinorder.Node {
	t.inputs = append(t.inputs, g)
	t.written.Inputs = append(t.written.Inputs, stats.JoinInput{Relation: g.Estimate(), Props: g.Props})
	for id := range g.Props.Cols.All() {
		t.cols[id], t.owned = column{owner: int32(len(t.inputs)), parent: id}, append(t.owned, id)
	}
	return t.graph.Relation()
}

func (t *tree) addJoin(join rules.Match[logical.Join]) joinorder.Node {
	op := join.Op
	left := t.addSide(join.Input(0), op.Kind == logical.FullJoin)
	right := t.addSide(join.Input(1), op.Kind != logical.InnerJoin)
	t.written.Joins = append(t.written.Joins, stats.TreeJoin{Op: op, Left: t.graph.Relations(left), Right: t.graph.Relations(right)})
	if op.Kind != logical.InnerJoin {
		return t.addOrdered(join, left, right)
	}
	n := t.graph.Inner(left, right)
	for _, cond := range op.Conds {
		if !t.addEquality(n, cond) {
			t.addFilter(n, cond, 1)
		}
	}
	return n
}

// addSide adds an input of a join. One that is padded or hidden is a scope of its own: its equalities do not hold above.
func (t *tree) addSide(g *group.Group, optional bool) joinorder.Node {
	start := len(t.open)
	n := t.add(g)
	if optional {
		t.closeScope(n, start)
	}
	return n
}

func (t *tree) addOrdered(join rules.Match[logical.Join], left, right joinorder.Node) joinorder.Node {
	op, leftCols, rightCols := join.Op, join.Input(0).Props.Cols, join.Input(1).Props.Cols
	n := t.graph.Join(kinds[op.Kind], left, right, joinorder.Condition{
		Relations: t.owners(op.Reads()), RejectsNulls: t.owners(logical.NullRejected(op.Conds)),
	})
	_, hashable := physical.NullAwareKey(op, leftCols, rightCols)
	for _, cond := range op.Conds {
		_, isKey := logical.EqualityBetween(cond, leftCols, rightCols)
		hashable = hashable || isKey
		t.addSources(cond)
	}
	op.Ordered = true
	t.ordered = append(t.ordered, make([]orderedJoin, int(n)+1-len(t.ordered))...)
	t.ordered[n] = orderedJoin{op, hashable}
	return n
}

func (t *tree) addFilter(n joinorder.Node, cond *scalar.Expr, selectivity float64) {
	f := filter{cond: cond, needs: t.graph.Filter(n, t.owners(cond.Cols())), selectivity: selectivity}
	if op := cond.Op(); op == scalar.OpEq || op == scalar.OpNotDistinct {
		f.sides = [2]joinorder.Set{t.owners(cond.Arg(0).Cols()), t.owners(cond.Arg(1).Cols())}
	}
	t.filters = append(t.filters, f)
	t.addSources(cond)
}

func (t *tree) addSources(cond *scalar.Expr) {
	if cond.Op() != scalar.OpEq {
		return
	}
	for i, arg := range cond.Args() {
		if c := &t.cols[arg.Col()]; c.owner != 0 {
			c.sources = c.sources.Union(t.owners(cond.Arg(1 - i).Cols()))
		}
	}
}

// owner returns the relation that has a column, or -1 for one of an enclosing row.
func (t *tree) owner(id scalar.ColID) int { return int(t.cols[id].owner) - 1 }

func (t *tree) owners(cols scalar.ColSet) (relations joinorder.Set) {
	for id := range cols.All() {
		if r := t.owner(id); r >= 0 {
			relations = relations.With(r)
		}
	}
	return relations
}
