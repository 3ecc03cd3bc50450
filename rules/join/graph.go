package join

import (
	"errors"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// A planner orders one tree of joins. Its memory is used again for the next.
type planner struct {
	b *rules.Builder
	// region also takes apart the sides that joins pad or hide. Relation i of the graph is its i-th input.
	region group.Region
	graph  joinorder.Graph
	// steps has the position among the region's steps of each node of the graph that is a join.
	steps  []int
	model  model
	search joinorder.Search
	// filtered has the groups that a step's filter stands for.
	filtered []*group.Group
}

var kinds = [...]joinorder.Kind{
	logical.InnerJoin: joinorder.Inner, logical.LeftJoin: joinorder.Left, logical.FullJoin: joinorder.Full,
	logical.SemiJoin: joinorder.Semi, logical.AntiJoin: joinorder.Anti,
}

func movable(join logical.Join) bool { return join.Kind != logical.MarkJoin && join.Movable() }

// isJoin reports whether a tree goes on into g: a movable join, perhaps under filters and bare projections.
func isJoin(g *group.Group) bool {
	switch first := g.Exprs[0]; op := first.Op.(type) {
	case logical.Join:
		return movable(op)
	case logical.Filter:
		return !scalar.TraitsOf(op.Conds...).Has(scalar.Volatile) && isJoin(first.Inputs[0])
	case logical.Project:
		return len(op.Items) == 0 && isJoin(first.Inputs[0])
	}
	return false
}

func (p *planner) open(g *group.Group, _ bool) (logical.Operator, []*group.Group, *logical.Props) {
	if !isJoin(g) {
		return nil, nil, g.Props
	}
	if _, ok := g.Exprs[0].Op.(logical.Filter); ok {
		p.filtered = append(p.filtered, g)
	}
	return g.Exprs[0].Op, g.Exprs[0].Inputs, nil
}

// prepare takes apart the joins from top down.
func (p *planner) prepare(b *rules.Builder, top *group.Expr) {
	p.b, p.filtered, p.steps = b, p.filtered[:0], p.steps[:0]
	p.region.Flatten(top.Op, top.Inputs, p.open)
	p.region.Relate()
	p.graph.Reset()
	for range p.region.Inputs {
		p.graph.Relation()
		p.steps = append(p.steps, 0)
	}
	// tops has the node of each subtree so far, at its first input.
	tops := make([]joinorder.Node, 0, 32)
	for i := range p.region.Inputs {
		tops = append(tops, joinorder.Node(i))
	}
	conds, equated := p.region.Conds, joinorder.Set{}
	for i := range p.region.Steps {
		step := &p.region.Steps[i]
		top := &tops[step.Left.First()]
		if !step.Right.Empty() {
			right := tops[step.Right.First()]
			if step.Op.Kind == logical.FullJoin {
				equated = p.equate(*top, equated)
			}
			if step.Op.Kind != logical.InnerJoin {
				equated = p.equate(right, equated)
			}
			*top, p.steps = p.addJoin(step.Op, *top, right), append(p.steps, i)
		}
		for ; len(conds) > 0 && conds[0].Step == i; conds = conds[1:] {
			conds[0].Needs = p.graph.Filter(*top, conds[0].Needs)
		}
	}
	p.equate(tops[0], equated)
	p.model.prepare(p)
	p.search.Interrupt = b.Err
}

func (p *planner) addJoin(op logical.Join, left, right joinorder.Node) joinorder.Node {
	if op.Kind == logical.InnerJoin {
		return p.graph.Inner(left, right)
	}
	return p.graph.Join(kinds[op.Kind], left, right, joinorder.Condition{
		Relations: p.region.Owners(op.Reads()), RejectsNulls: p.region.Owners(logical.NullRejected(op.Conds)),
	})
}

// equate gives the graph the classes within n that are not done yet, before a join pads or hides n. It adds them to
// done.
func (p *planner) equate(n joinorder.Node, done joinorder.Set) joinorder.Set {
	for class := range p.region.Classes.Len() {
		if inputs := p.region.Equated(class); !done.Has(class) && inputs.SubsetOf(p.graph.Relations(n)) {
			p.graph.Equate(n, inputs)
			done = done.With(class)
		}
	}
	return done
}

// written returns the operator of a join that is not inner.
func (p *planner) written(j joinorder.Join) logical.Join { return p.region.Steps[p.steps[j.Node]].Op }

// run returns the cheapest order that an enumerator finds, or nil if it finds none and may fail.
func (p *planner) run(enumerator joinorder.Enumerator, mayFail bool) *joinorder.Plan {
	p.search.Enumerator = enumerator
	best, err := p.search.Run(&p.graph, &p.model)
	if err != nil && (!mayFail || !errors.Is(err, joinorder.ErrIncomplete)) {
		panic(rules.Abort{Err: err})
	}
	return best
}
