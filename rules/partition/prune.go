// Package partition holds the rules that use what the catalog knows of where rows lie: partitions and checks.
//
// A plan reads a partitioned table through that table, with all its conditions. So rights and row security are the
// parent's, and a partition that the catalog has not seen yet is still read.
package partition

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/prune"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's rules.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		excludeByCheck, prunePartitions, partitionScan, pruneArms, markPruning, partitionwiseJoin, partitionwiseAggregate,
	}
}

func readOf(c *rules.Context, scan logical.Scan, conds []*scalar.Expr) prune.Read {
	if scalar.TraitsOf(conds...).Has(scalar.SideEffects) {
		conds = nil
	}
	return prune.Read{
		Table: scan.Table, Cols: scan.Cols, Ordinals: scan.Ordinals, Conds: conds, UnorderedText: c.UnorderedText,
	}
}

// prunePartitions gives the rows of the partitions that a filter leaves a group, and so a cost, of their own.
//
//	Filter(day = 5, Scan)  →  Filter(day = 5, Scan of one partition)
var prunePartitions = rules.Explore("PrunePartitions", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	scan, ok := rules.First[logical.Scan](filter.Input(0))
	if !ok || scan.Op.Table.Partitioning == nil {
		return
	}
	share := shareLeft(b.Context, scan.Op, filter.Op.Conds)
	if share == 1 {
		b.Decline("every partition may have such rows")
		return
	}
	// Partitions differ in size, but those that are left have all the rows that pass.
	rows := max(share*scan.Group().Rows(), filter.Group().Rows())
	b.Yield(filter.Op, b.AddSized(rows, pruned{scan.Op, filter.Op}, scan.Group()))
}).Doc("Read only the partitions that a filter leaves, by constants and by parameters")

// shareLeft returns the part of a table's partitions that is expected to be read.
func shareLeft(c *rules.Context, scan logical.Scan, conds []*scalar.Expr) float64 {
	all := scan.Table.Partitioning.Leaves()
	if all == 0 || len(conds) == 0 {
		return 1
	}
	return min(readOf(c, scan, conds).Estimate().Leaves/float64(all), 1)
}

// pruned has the rows of the partitions that a filter leaves. Its input, the plain scan, is never run.
type pruned struct {
	scan logical.Scan
	by   logical.Filter
}

func (pruned) Name() string { return "PrunedScan" }

func (pruned) Derive(p *logical.Props, inputs []*logical.Props) { p.Pass(inputs[0]) }

func (pruned) DeriveFacts(f *logical.Facts, _ *logical.Props, inputs []*logical.Props) {
	f.Inherit(inputs[0].Facts())
}

func (pruned) Reads() scalar.ColSet { return scalar.ColSet{} }

func (p pruned) Remap(m logical.Mapper) logical.Operator {
	return pruned{p.scan.Remap(m).(logical.Scan), p.by.Remap(m).(logical.Filter)}
}

func (p pruned) Hash() scalar.Hash { return p.by.Hash() }

func (p pruned) Equal(other logical.Operator) bool {
	o, ok := other.(pruned)
	return ok && p.scan.Equal(o.scan) && p.by.Equal(o.by)
}

var partitionScan = rules.Implement("PartitionScan", func(b *rules.Implementer, m rules.Match[pruned]) {
	if b.Accepts(nil, implement.Placement(b.Context, m.Op.scan)) {
		b.Offer(physical.TableScan{Scan: m.Op.scan})
	}
}).Offers("TableScan").Doc("Read some partitions of a table")

var pruneArms = rules.Switch("PruneUnionArms").
	Doc("Skip an arm of a union once a parameter contradicts its constants or its table's checks")

// markPruning tells each scan of the finished plan by which conditions it may skip rows.
var markPruning = rules.Pass("MarkPruning", func(c *rules.Context, _ *logical.Query) error {
	c.OnPlan(func(plan *physical.Plan) { mark(c, plan.Root, nil, false) })
	return nil
})

// mark is given the conditions of a filter that stands right above n.
func mark(c *rules.Context, n *physical.Node, above []*scalar.Expr, inUnion bool) {
	switch op := n.Op.(type) {
	case physical.Filter:
		mark(c, n.Inputs[0], op.Conds, inUnion)
		return
	case physical.TableScan:
		markScan(c, n, op.Scan, inUnion, above)
	case physical.IndexScan:
		markScan(c, n, op.Scan, inUnion, op.Seek, above)
	case physical.IndexRangeScan:
		if len(op.Seeks) == 1 {
			markScan(c, n, op.Scan, inUnion, op.Seeks[0].Conds, op.Filter, above)
		}
	case physical.UnionAll:
		inUnion = true
	}
	for _, input := range n.Inputs {
		mark(c, input, nil, inUnion)
	}
}

func markScan(c *rules.Context, n *physical.Node, scan logical.Scan, inUnion bool, conds ...[]*scalar.Expr) {
	all := scan.Table.Partitioning
	if all == nil && !inUnion {
		return
	}
	read := readOf(c, scan, slices.Concat(conds...))
	var keyCols scalar.ColSet
	if all != nil && len(read.Conds) > 0 && c.Enabled(prunePartitions) {
		left := read.Estimate()
		if left.Leaves < float64(all.Leaves()) || slices.ContainsFunc(read.Conds, read.IsLate) {
			keyCols = left.Cols
		}
	}
	var useful []*scalar.Expr
	for _, cond := range read.Conds {
		switch {
		case cond.Traits().Has(scalar.Volatile):
		case cond.Cols().Intersects(keyCols):
			useful = append(useful, cond)
		case inUnion && read.MayExclude(cond) && c.Enabled(pruneArms):
			c.Fire(pruneArms)
			useful = append(useful, cond)
		}
	}
	if useful != nil {
		n.Pruning = &physical.Pruning{Scan: scan, Conds: useful, UnorderedText: c.UnorderedText}
	}
}

// tableIn returns the partitioned table that g reads, under any filter, with how many partitions are left of it.
func tableIn(c *rules.Context, g *group.Group) (key physical.PartitionKey, left float64, ok bool) {
	scan, conds, ok := implement.TableOf(g)
	if !ok {
		return key, 0, false
	}
	t := scan.Op.Table
	// A table that is spread by a hash has some of each partition on each worker.
	if t.Partitioning == nil || !t.Partitioning.KnowsBounds() || c.Workers > 1 && len(t.DistributedBy) > 0 {
		return key, 0, false
	}
	key.Table = t
	for _, e := range t.Partitioning.Key {
		key.Cols = append(key.Cols, scan.Op.Col(int(e.Col())-1))
	}
	left = shareLeft(c, scan.Op, conds) * float64(len(t.Partitioning.Partitions()))
	return key, left, !slices.Contains(key.Cols, 0)
}
