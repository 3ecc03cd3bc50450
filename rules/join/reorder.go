package join

import (
	"slices"
	"sync"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// exhaustive keeps even an exhaustive search within a computer's memory. The Join Order Benchmark's largest query has
// a quarter as many joins.
var exhaustive = joinorder.Adaptive{Subgraphs: 1_000_000, Pairs: 1_000_000}

// maxUnpriced is the most joins that are all entered where the cheapest order by the methods' prices may not be the
// best.
const maxUnpriced = 2000

const reorderName = "ReorderJoins"

// reorderJoins replaces a tree of joins as it was written by its cheapest order. With several workers, it adds the
// order that suits the tables' placement.
func reorderJoins(planners *sync.Pool) *rules.Rule {
	return rules.Explore(reorderName, func(b *rules.Builder, join rules.Match[logical.Join]) {
		switch e := join.Expr; {
		case e.Settled || e.Rule == pipelineName:
		case !movable(join.Op):
			b.Decline("a mark join or a volatile condition stays where it is")
		case isOrdered(e):
			// What a rule has yielded to this very group is an alternative, and anything else only a spelling.
			e.Superseded = e.From == nil || e.From.Group != e.Group
		case !isJoin(join.Input(0)) && !isJoin(join.Input(1)):
			b.Decline("two inputs have only one order")
		default:
			p := planners.Get().(*planner)
			p.prepare(b, e)
			p.reorder(e)
			planners.Put(p)
		}
	}).Doc("Choose the order of a tree of joins")
}

// isOrdered reports whether the cheapest order of e's joins is in its group already.
func isOrdered(e *group.Expr) bool {
	return e.Shape != 0 && slices.ContainsFunc(e.Group.Exprs, func(other *group.Expr) bool {
		return other.Settled && other.Shape == e.Shape
	})
}

func (p *planner) reorder(written *group.Expr) {
	b, enumerator := p.b, p.b.Enumerator
	if enumerator == nil && b.Exhaustive {
		enumerator = exhaustive
	}
	unpriced, hinted := b.Constrain(&p.graph, p.region.Inputs), len(b.Query.Hints) > 0
	best := p.run(enumerator, hinted)
	if best == nil {
		b.Decline("no order obeys the hints")
		return
	}
	b.Supersede()
	if b.Exhaustive || unpriced {
		if all := len(p.search.Joins()); all > 0 && (b.Exhaustive || all <= maxUnpriced) {
			p.enterAll(written.Group)
			return
		}
	}
	p.enter(best, written.Group, settle)
	if written.Settled {
		b.Fire(rules.Switch(reorderName)) // the written order is the cheapest, so nothing new was yielded
	}
	if b.Workers > 1 {
		p.model.distribute()
		p.enter(p.run(enumerator, false), written.Group, settle)
	}
}
