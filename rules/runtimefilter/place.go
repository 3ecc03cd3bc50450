package runtimefilter

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/internal/prune"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// filter is a run-time filter on its way down, over the columns of the node that it has reached.
type filter struct {
	test physical.FilterTest
	// others are the tests for the other consumers of a CTE.
	others []physical.FilterTest
	// passing is the estimated share of rows that pass, and rowPrice the price of testing one.
	passing, rowPrice float64
	// narrowed, unless nil, estimates passing anew once the test has lost some of its columns.
	narrowed func(cols []scalar.ColID) float64
	// order is the first key of a top-N's filter, and values the most keys that a join's has.
	order  *logical.SortKey
	values float64
	depth  int
}

// step is what a filter does to one node.
type step struct {
	node *physical.Node
	// kept is the share of its rows that is left.
	kept float64
	// tests, unless nil, are applied here.
	tests []physical.FilterTest
	// prunes says that they also skip parts of the table, in descending order or not.
	prunes, descending bool
}

// maxDepth keeps the work on a long chain of joins linear.
const maxDepth = 48

// place puts a filter in n or below it, and reports whether that gains more than the price of making it.
func (p *placer) place(n *physical.Node, f filter, saved, price float64) bool {
	p.steps = p.steps[:0]
	if gain, _ := p.trace(n, f, saved); gain <= price {
		return false
	}
	for _, s := range p.steps {
		s.node.Rows = max(s.node.Rows*s.kept, min(s.node.Rows, 1))
		if s.tests == nil {
			continue
		}
		s.node.Filters = append(s.node.Filters, physical.RuntimeFilter{AnyOf: s.tests})
		switch op := s.node.Op.(type) {
		case physical.CTEConsumer:
			p.onConsumers = true
		case physical.TableScan:
			if s.prunes && s.node.Pruning == nil {
				s.node.Pruning = &physical.Pruning{Scan: op.Scan, UnorderedText: p.UnorderedText}
			}
			if s.descending {
				s.node.Pruning.Descending = true
			}
		}
	}
	return true
}

// trace appends the steps of the best placement in n or below it. Saved is the price of what the operators above do with
// all of n's rows. It returns what the placement gains, which is zero if there is none, and the share of rows it keeps.
func (p *placer) trace(n *physical.Node, f filter, saved float64) (gain, kept float64) {
	start := len(p.steps)
	gain, kept = p.traceBelow(n, f, saved)
	here := step{node: n, kept: f.passing}
	tested := rowsRead(n)
	own := saved * (1 - f.passing)
	if scan, ok := n.Op.(physical.TableScan); ok {
		var read float64
		read, here.prunes = p.partitionsRead(n, scan.Scan, f)
		here.descending = here.prunes && f.order != nil && f.order.Desc && scan.Table.Partitioning != nil
		own, tested = own+(1-read)*n.Cost*float64(p.Workers), tested*read
	}
	tests := append([]physical.FilterTest{f.test}, f.others...)
	if (physical.RuntimeFilter{AnyOf: tests}).IsConstantIn(n.Op) {
		own, tested = own+(1-f.passing)*n.Cost*float64(p.Workers), 0
	}
	own -= tested * f.rowPrice * float64(1+len(f.others))
	switch {
	case own > gain && !f.isIdle(n):
		here.tests = tests
		p.steps = append(p.steps[:start], here)
		return own, f.passing
	case gain > 0:
		p.steps = append(p.steps, step{node: n, kept: kept})
	}
	return gain, kept
}

// isIdle reports whether a top-N's filter would only repeat, on the rows of its input, the comparison that it makes itself.
// In a read, or a filter of one, it saves making the rows.
func (f filter) isIdle(n *physical.Node) bool {
	_, isFilter := n.Op.(physical.Filter)
	return f.order != nil && f.depth == 0 && len(n.Inputs) > 0 && !isFilter
}

// traceBelow is trace for the placements in n's inputs.
func (p *placer) traceBelow(n *physical.Node, f filter, saved float64) (gain, kept float64) {
	kept = 1
	if f.depth == maxDepth {
		return 0, kept
	}
	_, isUnion := n.Op.(physical.UnionAll)
	for i, input := range n.Inputs {
		lower, ok := f.into(n, i)
		switch {
		case !ok:
		case isUnion:
			share := min(input.Rows/max(n.Rows, 1), 1)
			more, left := p.trace(input, lower, saved*share)
			gain, kept = gain+more, max(kept-share*(1-left), 0)
		default:
			// Once one side of a join is filtered, the other has only its own work to save.
			more, left := p.trace(input, lower, saved*(kept-f.passing)/(1-f.passing)+p.workOn(n, i))
			gain, kept = gain+more, max(min(kept, left), f.passing)
		}
	}
	return gain, kept
}

// rowsRead returns how many rows of a node are expected to be read, over all workers.
func rowsRead(n *physical.Node) float64 {
	if n.RowGoal > 0 {
		return min(n.RowGoal, n.Rows)
	}
	return n.Rows
}

func (p *placer) flow(n *physical.Node) cost.Flow {
	flow := cost.Flow{Rows: rowsRead(n), Width: float64(n.Cols.Len())}
	if n.Required.Distribution.Kind == physical.Replicated {
		flow.Rows *= float64(p.Workers)
	}
	return flow
}

// workOn returns the part of an operator's price that goes with the rows of one input.
func (p *placer) workOn(n *physical.Node, i int) float64 {
	if _, ok := n.Op.(physical.Sequence); ok {
		return 0
	}
	inputs := make([]cost.Flow, 0, 2)
	for _, input := range n.Inputs {
		inputs = append(inputs, p.flow(input))
	}
	all := p.Price(n.Op, p.flow(n), inputs...)
	inputs[i].Rows = 0
	return max(all-p.Price(n.Op, cost.Flow{Width: p.flow(n).Width}, inputs...), 0)
}

var prunePartitions = rules.Switch("PrunePartitions")

// partitionsRead guesses the share of a scan that is still read under a filter, and reports whether any may be skipped.
func (p *placer) partitionsRead(n *physical.Node, scan logical.Scan, f filter) (share float64, prunes bool) {
	by, cols := scan.Table.Partitioning, scalar.Cols(f.test.Cols.Used()...)
	if by == nil && len(scan.Table.Checks) == 0 || f.others != nil || !p.Enabled(prunePartitions) {
		return 1, false
	}
	read := prune.Read{Table: scan.Table, Cols: scan.Cols, Ordinals: scan.Ordinals, UnorderedText: p.UnorderedText}
	if by == nil {
		return 1, read.Checked().Intersects(cols)
	}
	if n.Pruning != nil {
		read.Conds = n.Pruning.Conds
	}
	left := read.Estimate()
	one := 1 / max(left.Leaves, 1)
	switch {
	case !cols.Has(scan.Col(int(by.Key[0].Col()) - 1)), by.Method == catalog.ByHash && f.order != nil:
		return 1, f.order == nil && left.Cols.Intersects(cols)
	case f.order != nil:
		return min(one+f.passing, 1), true
	}
	// Keys that pass together tend to be neighbors, as the days of a month are, but a hash scatters them.
	if by.Method == catalog.ByHash {
		return min(f.values*one, 1), true
	}
	return min(f.values*one, one+f.passing, 1), true
}

// into returns the filter for an input of n, if filtering that drops no other rows of n than the filter itself would.
func (f filter) into(n *physical.Node, i int) (lower filter, ok bool) {
	if f.order != nil && !streams(n.Op, i) {
		return f, false
	}
	lower = f
	lower.depth++
	lower.test, ok = restated(f.test, n, i)
	if !ok {
		return f, false
	}
	lower.others = slices.Clone(f.others)
	for k := 0; ok && k < len(f.others); k++ {
		lower.others[k], ok = restated(f.others[k], n, i)
	}
	if !lostColumn(f.test, lower.test) && slices.EqualFunc(f.others, lower.others, keptColumns) {
		return lower, ok
	}
	if f.narrowed == nil {
		return f, false
	}
	lower.passing = max(f.narrowed(lower.test.Cols), f.passing)
	return lower, lower.passing < 1
}

func keptColumns(upper, lower physical.FilterTest) bool { return !lostColumn(upper, lower) }

func lostColumn(upper, lower physical.FilterTest) bool {
	return !slices.EqualFunc(upper.Cols, lower.Cols, func(a, b scalar.ColID) bool { return (a == 0) == (b == 0) })
}

// restated returns a test over the columns of an input, and whether any of them is left.
func restated(test physical.FilterTest, n *physical.Node, i int) (physical.FilterTest, bool) {
	test.Cols = scalar.Map(test.Cols, func(col scalar.ColID) scalar.ColID {
		if col == 0 {
			return 0
		}
		return origin(n, i, col)
	})
	return test, slices.Max(test.Cols) != 0
}
