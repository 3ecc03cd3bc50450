package join

import (
	"errors"
	"sync"

	"github.com/weir/weir/internal/steer"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// reorderJoins replaces a tree of joins as it was written by its cheapest order. It adds the order that suits the
// tables' placement when there are several workers, and one that can stop early under a limit.
var reorderJoins = rules.Explore("ReorderJoins", reorderer(new(sync.Pool))).Doc("Choose the order of a tree of joins")

// exhaustive keeps even an exhaustive search within a computer's memory. The Join Order Benchmark's largest query has
// a quarter as many joins.
var exhaustive = joinorder.Adaptive{Subgraphs: 1_000_000, Pairs: 1_000_000}

// hintedJoins is the most joins that are all entered when hints pick operators, since the cheapest order may not suit those.
const hintedJoins = 500

// A planner orders one tree. Its memory is used again for the next.
type planner struct {
	tree   tree
	model  model
	search joinorder.Search
}

func reorderer(idle *sync.Pool) func(*rules.Builder, rules.Match[logical.Join]) {
	return func(b *rules.Builder, join rules.Match[logical.Join]) {
		if join.Op.Ordered ||
			b.Unless(movable(join.Op), "a mark join or a volatile condition stays where it is") ||
			b.Unless(isJoin(join.Input(0)) || isJoin(join.Input(1)), "two inputs have only one order") {
			return
		}
		p, ok := idle.Get().(*planner)
		if !ok {
			p = new(planner)
		}
		p.reorder(b, join)
		idle.Put(p)
	}
}

func (p *planner) reorder(b *rules.Builder, join rules.Match[logical.Join]) {
	p.tree.flatten(b.Columns, join)
	p.model.prepare(b.Context, &p.tree)
	p.search.Enumerator, p.search.Interrupt = b.Enumerator, b.Err
	if b.Enumerator == nil && b.Exhaustive {
		p.search.Enumerator = exhaustive
	}
	enterAll := 0
	if len(b.Query.Hints) > 0 {
		guide := rules.State[steer.Guide](b.Context)
		if guide.Constrain(&p.tree.graph, p.tree.inputs); guide.PicksOperators() {
			enterAll = hintedJoins
		}
	}
	out := entry{b, &p.tree}
	best := p.run(b)
	if b.Unless(best != nil, "no order obeys the hints") {
		return
	}
	if all := p.search.Joins(); len(all) > 0 && (b.Exhaustive || len(all) <= enterAll) {
		out.yieldAll(all)
	} else {
		out.yield(best)
		p.yieldPipelines(out, best)
		if b.Workers > 1 {
			p.model.distribute(b.Context)
			out.yield(p.run(b))
		}
	}
	b.Supersede()
}

// run returns nil if hints leave no order.
func (p *planner) run(b *rules.Builder) *joinorder.Plan {
	best, err := p.search.Run(&p.tree.graph, &p.model)
	if err != nil && (len(b.Query.Hints) == 0 || !errors.Is(err, joinorder.ErrIncomplete)) {
		panic(rules.Abort{Err: err})
	}
	return best
}
