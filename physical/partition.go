package physical

import (
	"fmt"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/prune"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Pruning says which parts of its table a scan need not read. The plan tests Conds on each row anyway, so an engine may
// ignore it.
type Pruning struct {
	Scan logical.Scan
	// Conds hold for every row that is wanted. They may have parameters and outer columns.
	Conds []*scalar.Expr
	// Descending asks for the ranges from the highest down. A top-N above then soon has a bound that skips the rest.
	Descending bool
	// UnorderedText is the option with which the plan was made.
	UnorderedText bool
}

func (p *Pruning) read(env scalar.Env, more []*scalar.Expr) prune.Read {
	return prune.Read{
		Table: p.Scan.Table, Cols: p.Scan.Cols, Ordinals: p.Scan.Ordinals,
		Conds: slices.Concat(p.Conds, more), Env: env, UnorderedText: p.UnorderedText,
	}.WithLists()
}

// SkipsTable reports whether no row of the table can be wanted, by its checks or by a condition on no column of it.
// Env has the parameters and the outer columns, and more may say what a run-time filter admits.
func (p *Pruning) SkipsTable(env scalar.Env, more ...*scalar.Expr) bool {
	read := p.read(env, more)
	return read.IsExcluded() || read.IsFalse()
}

// Partitions returns the undivided partitions of a partitioned table that may have a wanted row, in the order in which
// to read them. Its arguments are those of SkipsTable. With a nil env only constants prune.
func (p *Pruning) Partitions(env scalar.Env, more ...*scalar.Expr) []*catalog.Partition {
	leaves := p.read(env, more).Leaves()
	if p.Descending {
		slices.Reverse(leaves)
	}
	return leaves
}

// Describe implements logical.Describer.
func (p *Pruning) Describe(d *logical.Description) {
	const maxNamed = 3
	read := p.read(nil, nil)
	late := slices.DeleteFunc(slices.Clone(p.Conds), func(cond *scalar.Expr) bool { return !read.IsLate(cond) })
	if all := p.Scan.Table.Partitioning; all != nil {
		leaves := read.Leaves()
		text := fmt.Sprintf("%d of %d", len(leaves), all.Leaves())
		if n := len(leaves); n > 0 && n <= maxNamed && n < all.Leaves() {
			text += " (" + namesOf(leaves) + ")"
		}
		if p.Descending {
			text += " descending"
		}
		d.Add("partitions", text)
		if all.Method == catalog.ByHash && all.Hash == nil {
			late = p.Conds // only the engine knows where a constant lies
		}
	}
	d.Conds("pruned by", late)
}

func namesOf(parts []*catalog.Partition) string {
	names := parts[0].Name.String()
	for _, part := range parts[1:] {
		names += ", " + part.Name.String()
	}
	return names
}

// PartitionKey names the columns of an input that hold the key by which its table is partitioned.
type PartitionKey struct {
	Table *catalog.Table
	Cols  []scalar.ColID
}

// PartitionwiseJoin hash-joins each partition of one table with the one of another that has the same bound. Its inputs
// are reads of those tables. One worker reads and joins the whole of a pair, so no row is exchanged. It keeps no order.
type PartitionwiseJoin struct {
	logical.Join
	Left, Right PartitionKey
	// Partitions is the estimated number of pairs that have rows.
	Partitions float64
}

// Name implements Operator.
func (PartitionwiseJoin) Name() string { return "PartitionwiseJoin" }

// Method implements Joiner.
func (PartitionwiseJoin) Method() hint.Method { return hint.HashJoin }

// IsSound reports whether the join equates the two keys, column by column, and their partitions have the same bounds.
func (j PartitionwiseJoin) IsSound() bool {
	equated := func(left, right scalar.ColID) bool {
		return slices.ContainsFunc(j.Conds, func(cond *scalar.Expr) bool {
			a, b, ok := cond.EquatedCols()
			return ok && scalar.Cols(a, b) == scalar.Cols(left, right)
		})
	}
	return slices.EqualFunc(j.Left.Cols, j.Right.Cols, equated) &&
		j.Left.Table.Partitioning.Aligned(j.Right.Table.Partitioning)
}

// PartitionwiseAggregate groups each partition of a table by itself, on one worker. Its input is a read of that table,
// and its keys include that of the partitions.
type PartitionwiseAggregate struct {
	logical.Aggregate
	By PartitionKey
	// Partitions is the estimated number of those that have rows.
	Partitions float64
}

// Name implements Operator.
func (PartitionwiseAggregate) Name() string { return "PartitionwiseAggregate" }
