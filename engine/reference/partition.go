package reference

import (
	"slices"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// prunedScan reads only the partitions that a node's pruning and its run-time filters leave.
func (s *scope) prunedScan(n *physical.Node, worker int) Rows {
	return func(yield func(*Row) bool) {
		pruning, env := n.Pruning, s.row(nil, nil)
		state := s.physical[n]
		t := s.loaded(state, pruning.Scan, scalar.ColSet{}, nil)
		if state.byPartition == nil {
			state.byPartition = s.divide(t, pruning.Scan.Table)
		}
		// The rows that lie in no known partition come first, and are always read.
		left := append([]*catalog.Partition{nil}, pruning.Partitions(env, s.filterConds(n)...)...)
		for len(left) > 0 {
			rows := state.byPartition[left[0]]
			left = left[1:]
			for row := range s.read(t, rows, worker) {
				if !yield(row) {
					return
				}
			}
			if len(rows) > 0 && s.hasBound(n) {
				left = among(left, pruning.Partitions(env, s.filterConds(n)...))
			}
		}
	}
}

// among returns those of some partitions that another list has too.
func among(parts, others []*catalog.Partition) []*catalog.Partition {
	has := make(map[*catalog.Partition]bool, len(others))
	for _, part := range others {
		has[part] = true
	}
	return slices.DeleteFunc(parts, func(part *catalog.Partition) bool { return !has[part] })
}

// hasBound reports whether a top-N filters a node, which may therefore admit ever fewer rows.
func (s *scope) hasBound(n *physical.Node) bool {
	return slices.ContainsFunc(n.Filters, func(f physical.RuntimeFilter) bool {
		_, ok := s.publication(f.AnyOf[0]).(*topBound)
		return ok
	})
}

// filterConds returns conditions that hold for the rows which a node's run-time filters admit now.
func (s *scope) filterConds(n *physical.Node) (conds []*scalar.Expr) {
	for _, f := range n.Filters {
		conds = append(conds, scalar.Or(mapped(f.AnyOf, func(test physical.FilterTest) *scalar.Expr {
			return scalar.And(s.publication(test).conds(s.columns, test.Cols)...)
		})...))
	}
	return conds
}

// readKeysOf has the columns read that place a row among a table's partitions, but for those that are denied.
func (t *table) readKeysOf(of *catalog.Table) {
	cols := scalar.ColsOf(of.Partitioning.Key...)
	for part := range of.Partitioning.All() {
		if part.Partitioning != nil {
			cols = cols.Union(scalar.ColsOf(part.Partitioning.Key...))
		}
	}
	for col := range cols.All() {
		if !of.Columns[col-1].Denied {
			t.position(int(col) - 1)
		}
	}
}

// divide returns the rows of each undivided partition.
func (s *scope) divide(t *table, of *catalog.Table) map[*catalog.Partition][]placedRow {
	byPartition := map[*catalog.Partition][]placedRow{}
	whole := scalar.TableRow{Values: make([]scalar.Value, len(of.Columns)), In: s.settings}
	var known scalar.ColSet
	for _, ordinal := range t.ordinals {
		known = known.With(scalar.ColID(ordinal + 1))
	}
	for _, row := range t.rows {
		for i, ordinal := range t.ordinals {
			whole.Values[ordinal] = row.values[i]
		}
		leaf := leafOf(of.Partitioning, whole, known)
		byPartition[leaf] = append(byPartition[leaf], row)
	}
	return byPartition
}

// leafOf returns the undivided partition of a row that has the known columns, or nil if there is no telling.
func leafOf(p *catalog.Partitioning, row scalar.Env, known scalar.ColSet) *catalog.Partition {
	key, err := p.KeyOf(row)
	if err != nil || !scalar.ColsOf(p.Key...).SubsetOf(known) {
		return nil
	}
	part := p.Find(key)
	if part == nil || part.Partitioning == nil {
		return part
	}
	return leafOf(part.Partitioning, row, known)
}

// byPartition returns the rows of an input, from all workers, for each partition of its table in turn. The last list has
// those that lie in none.
func (s *scope) byPartition(input partitions, key physical.PartitionKey) func() [][]*Row {
	return sync.OnceValue(func() [][]*Row {
		found := map[*catalog.Partition][]*Row{}
		for row := range concat(s.workers, input) {
			part := key.Table.Partitioning.Find(row.pick(key.Cols))
			found[part] = append(found[part], row)
		}
		all := append(key.Table.Partitioning.Partitions(), nil)
		return mapped(all, func(part *catalog.Partition) []*Row { return found[part] })
	})
}

// eachPartition deals the partitions of a table to the workers, and has those run an operator on each.
func (s *scope) eachPartition(key physical.PartitionKey, run func(i int) Rows) partitions {
	count := len(key.Table.Partitioning.Partitions()) + 1
	return func(worker int) Rows {
		return concat((count-worker+s.workers-1)/s.workers, func(turn int) Rows { return run(turn*s.workers + worker) })
	}
}

func (s *scope) partitionwiseJoin(n *physical.Node, op physical.PartitionwiseJoin) partitions {
	left, right := s.byPartition(s.open(n.Inputs[0]), op.Left), s.byPartition(s.open(n.Inputs[1]), op.Right)
	return s.eachPartition(op.Left, func(i int) Rows {
		stored := deferred(func() Rows { return slices.Values(right()[i]) })
		return s.joinerOf(op.Join, n).hash(slices.Values(left()[i]), stored)
	})
}

func (s *scope) partitionwiseAggregate(n *physical.Node, op physical.PartitionwiseAggregate) partitions {
	input := s.byPartition(s.open(n.Inputs[0]), op.By)
	return s.eachPartition(op.By, func(i int) Rows { return s.hashAggregate(slices.Values(input()[i]), op.Aggregate) })
}
