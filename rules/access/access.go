// Package access holds the rules that read a table in several steps, each a short search of an index: from one value of
// a column to the next, once for each value of a list or arm of an OR, or first in the index and then in the table.
package access

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/rules/internal/seek"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's rules.
func Rules() []*rules.Rule {
	return []*rules.Rule{indexSkipScan, probeEachGroup, probeEachPartition, limitEachValue, limitEachArm, offsetInIndex}
}

// table is a group that is a table with indexes, or a filter of one that may be evaluated on any of its rows.
type table struct {
	seek.Search
	// group has the rows that pass, and all the others too.
	group, all *group.Group
}

func tableOf(g *group.Group) (t table, ok bool) {
	scan, conds, ok := implement.TableOf(g)
	if !ok || len(scan.Op.Table.Indexes)+len(scan.Op.Table.SpecialIndexes) == 0 ||
		g.Props.Traits.Has(scalar.Volatile|scalar.SideEffects) {
		return t, false
	}
	search := seek.Search{Scan: scan.Op, Own: scan.Group().Props.Cols, Conds: conds}
	return table{search, g, scan.Group()}, true
}

// paths returns those through the B-trees, or none if the engine searches no index.
func (t *table) paths(c *rules.Context) []seek.Path {
	if !c.Has("IndexScan") {
		return nil
	}
	t.Plain, t.UnorderedText = !c.Has("IndexRangeScan"), c.UnorderedText
	return t.Ordered()
}

// where returns the table's rows that pass conds, in place of its own conditions.
func (t *table) where(conds ...*scalar.Expr) *logical.Node {
	if len(conds) == 0 {
		return t.all.Tree()
	}
	return logical.New(logical.Filter{Conds: conds}, t.all.Tree())
}

// union returns the operator and the inputs of a UNION ALL of copies of some trees, which all have cols.
// An Apply among them is settled, or it would be made a join again.
func union(b *rules.Builder, cols, outer scalar.ColSet, arms ...*logical.Node) (logical.UnionAll, []*group.Group) {
	op, inputs := logical.UnionAll{Cols: cols.Slice()}, make([]*group.Group, len(arms))
	for i, arm := range arms {
		copier := logical.NewCopier(b.Columns, outer)
		arm = copier.Node(arm)
		if apply, ok := arm.Op.(logical.Apply); ok {
			inputs[i] = b.AddSettled(apply, b.AddTree(arm.Inputs[0]), b.AddTree(arm.Inputs[1]))
		} else {
			inputs[i] = b.AddTree(arm)
		}
		op.From = append(op.From, scalar.Map(op.Cols, copier.Col))
	}
	return op, inputs
}

// narrowed returns a scan, or a filter of one, that reads no more than its conditions and cols.
func narrowed(n *logical.Node, cols scalar.ColSet) *logical.Node {
	wide, isScan := n.Op.(logical.Scan)
	if !isScan {
		return logical.New(n.Op, narrowed(n.Inputs[0], cols.Union(n.Op.Reads())))
	}
	scan := logical.Scan{Table: wide.Table, Alias: wide.Alias}
	for i, col := range wide.Cols {
		if cols.Has(col) {
			scan.Cols, scan.Ordinals = append(scan.Cols, col), append(scan.Ordinals, wide.Ordinals[i])
		}
	}
	return logical.New(scan)
}
