package reference

import (
	"cmp"
	"slices"

	"github.com/emirpasic/gods/trees/redblacktree"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// table is what one scan has read of a table, placed on workers.
type table struct {
	// cols name the leading values of each row. Those after them only place or index it.
	cols     []scalar.ColID
	ordinals []int
	rows     []placedRow
	// index maps the values of an index's columns to a *[]placedRow.
	index      *redblacktree.Tree
	indexTypes keyTypes
}

type placedRow struct {
	values []scalar.Value
	worker int
}

// workerOf places a hash, alike for tables and exchanges.
func (x *execution) workerOf(h scalar.Hash) int { return int(h.Add(0) >> 32 % scalar.Hash(x.workers)) }

// load reads the wanted columns of a scan, and builds the index if there is one.
func (x *execution) load(scan logical.Scan, wanted scalar.ColSet, index *catalog.Index) *table {
	if x.Source == nil {
		failf("there is no data for table %s", scan.Table.FullName())
	}
	t := &table{}
	for i, col := range scan.Cols {
		if wanted.Has(col) {
			t.cols, t.ordinals = append(t.cols, col), append(t.ordinals, scan.Ordinals[i])
		}
	}
	var placing, indexed []int
	if x.workers > 1 {
		placing = mapped(scan.Table.DistributedBy, t.position)
	}
	if index != nil {
		indexed = mapped(index.Columns, func(c catalog.IndexColumn) int { return t.position(c.Ordinal) })
		t.indexTypes = typesAt(scan.Table, mapped(index.Columns, func(c catalog.IndexColumn) int { return c.Ordinal }))
	}
	rows := must(x.Source.Rows(x.ctx, scan.Table, t.ordinals))
	t.rows = make([]placedRow, len(rows))
	placingTypes := typesAt(scan.Table, scan.Table.DistributedBy)
	for i, values := range rows {
		t.rows[i] = (placedRow{values, i % x.workers})
		if len(placing) > 0 {
			t.rows[i].worker = x.workerOf(placingTypes.hash(valuesAt(values, placing)))
		}
	}
	if index != nil {
		t.buildIndex(index, indexed)
	}
	return t
}

// position returns where the rows hold a column of the table, which is read from now on if it was not.
func (t *table) position(ordinal int) int {
	if !slices.Contains(t.ordinals, ordinal) {
		t.ordinals = append(t.ordinals, ordinal)
	}
	return slices.Index(t.ordinals, ordinal)
}

func valuesAt(row []scalar.Value, positions []int) []scalar.Value {
	return mapped(positions, func(i int) scalar.Value { return row[i] })
}

func (t *table) buildIndex(index *catalog.Index, positions []int) {
	// A prefix sorts before the keys that it starts.
	t.index = redblacktree.NewWith(func(x, y any) int {
		a, b := x.([]scalar.Value), y.([]scalar.Value)
		for i, c := range index.Columns[:min(len(a), len(b))] {
			key := logical.SortKey{Desc: c.Desc, NullsFirst: c.NullsFirst}
			if order := compareKeys(key, t.indexTypes[i], a[i], b[i]); order != 0 {
				return order
			}
		}
		return cmp.Compare(len(a), len(b))
	})
	for _, row := range t.rows {
		key := valuesAt(row.values, positions)
		if rows, ok := t.index.Get(key); ok {
			list := rows.(*[]placedRow)
			*list = append(*list, row)
		} else {
			t.index.Put(key, &[]placedRow{row})
		}
	}
}

// seek returns the rows whose index key starts with prefix, in the index's order.
func (t *table) seek(prefix []scalar.Value) []placedRow {
	node, ok := t.index.Ceiling(prefix)
	if !ok {
		return nil
	}
	var rows []placedRow
	for it := t.index.IteratorAt(node); ok && t.indexTypes.same(prefix, it.Key().([]scalar.Value)); ok = it.Next() {
		rows = append(rows, *it.Value().(*[]placedRow)...)
	}
	return rows
}

// everyWorker stands for a worker where a read is not confined to one partition.
const everyWorker = -1

func (s *scope) read(t *table, rows []placedRow, worker int) Rows {
	return func(yield func(*Row) bool) {
		for _, row := range rows {
			if (worker == everyWorker || row.worker == worker) && !yield(s.row(t.cols, row.values[:len(t.cols)])) {
				return
			}
		}
	}
}

// loaded returns a node's table, which is read once however often the node is evaluated.
func (s *scope) loaded(state *nodeState, scan logical.Scan, reads scalar.ColSet, index *catalog.Index) *table {
	if state.table == nil {
		state.table = s.load(scan, reads.Union(scalar.Cols(state.cols...)), index)
	}
	return state.table
}

func (s *scope) tableScan(state *nodeState, scan logical.Scan, worker int) Rows {
	return deferred(func() Rows {
		t := s.loaded(state, scan, scalar.ColSet{}, nil)
		return s.read(t, t.rows, worker)
	})
}

func (s *scope) indexScan(state *nodeState, op physical.IndexScan, worker int) Rows {
	return deferred(func() Rows {
		var prefix []scalar.Value
		for _, c := range op.Index.Columns {
			i := slices.IndexFunc(op.Seek, func(cond *scalar.Expr) bool {
				return cond.Op() == scalar.OpEq && cond.Arg(0).Col() == op.Col(c.Ordinal)
			})
			if i < 0 {
				break
			}
			prefix = append(prefix, s.eval(op.Seek[i].Arg(1)))
		}
		t := s.loaded(state, op.Scan, op.Reads(), op.Index)
		rows := t.seek(prefix)
		if op.Reverse {
			slices.Reverse(rows)
		}
		return filter(s.read(t, rows, worker), op.Seek)
	})
}

func (s *scope) lookupJoin(state *nodeState, op physical.IndexLookupJoin, left Rows) Rows {
	return joiner{Join: op.Join, scope: s, rightCols: op.Scan.Cols}.join(left, func(row *Row) Rows {
		t := state.table
		if t == nil {
			t = s.loaded(state, op.Scan, op.Reads(), op.Index)
		}
		return filter(s.read(t, t.seek(row.evalAll(op.Keys)), everyWorker), op.Filter)
	})
}
