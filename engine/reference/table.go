package reference

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// table is what one scan has read of a table, placed on workers.
type table struct {
	// cols name the leading values of each row. Those after them only place or index it.
	cols     []scalar.ColID
	ordinals []int
	rows     []placedRow
	// indexes are those that the scan searches.
	indexes map[*catalog.Index]*index
}

type placedRow struct {
	values []scalar.Value
	worker int
}

// workerOf places a hash, alike for tables and exchanges.
func (x *execution) workerOf(h scalar.Hash) int { return int(h.Add(0) >> 32 % scalar.Hash(x.workers)) }

// load reads the wanted columns of a scan, and builds the indexes.
func (x *execution) load(scan logical.Scan, wanted scalar.ColSet, indexes []*catalog.Index) *table {
	if x.Source == nil {
		failf("there is no data for table %s", scan.Table.FullName())
	}
	t := &table{indexes: map[*catalog.Index]*index{}}
	for i, col := range scan.Cols {
		if wanted.Has(col) {
			t.cols, t.ordinals = append(t.cols, col), append(t.ordinals, scan.Ordinals[i])
		}
	}
	var placing []int
	if x.workers > 1 {
		placing = mapped(scan.Table.DistributedBy, t.position)
	}
	if scan.Table.Partitioning != nil {
		t.readKeysOf(scan.Table)
	}
	for _, def := range indexes {
		t.readColumnsOf(def)
	}
	rows := x.rowsOf(scan.Table, t.ordinals)
	t.rows = make([]placedRow, len(rows))
	placingTypes := typesAt(scan.Table, scan.Table.DistributedBy)
	for i, values := range rows {
		t.rows[i] = (placedRow{values, i % x.workers})
		if len(placing) > 0 {
			t.rows[i].worker = x.workerOf(placingTypes.hash(valuesAt(values, placing)))
		}
	}
	for _, def := range indexes {
		if t.indexes[def] == nil {
			t.indexes[def] = (&scope{execution: x}).buildIndex(t, scan.Table, def)
		}
	}
	return t
}

// rowsOf returns some columns of a table, which may be system columns.
func (x *execution) rowsOf(t *catalog.Table, ordinals []int) [][]scalar.Value {
	if t == t.Declared() {
		return must(x.Source.Rows(x.ctx, t, ordinals))
	}
	whole := must(x.Source.Rows(x.ctx, t.Declared(), AllOrdinals(t.Declared())))
	rows := make([][]scalar.Value, len(whole))
	for at, values := range whole {
		rows[at] = imageOf(t, ordinals, values, at)
	}
	return rows
}

// imageOf returns some columns of the row at a position of its table.
func imageOf(t *catalog.Table, ordinals []int, values []scalar.Value, at int) []scalar.Value {
	return mapped(ordinals, func(ordinal int) scalar.Value {
		if ordinal > t.RowID() {
			failf("the reference engine has no system column %s", t.Columns[ordinal].Name)
		}
		if ordinal == t.RowID() {
			return scalar.IntValue(int64(at))
		}
		return values[ordinal]
	})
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
func (s *scope) loaded(state *nodeState, scan logical.Scan, reads scalar.ColSet, indexes []*catalog.Index) *table {
	if state.table == nil {
		state.table = s.load(scan, reads.Union(scalar.Cols(state.cols...)), indexes)
	}
	return state.table
}

func (s *scope) tableScan(state *nodeState, scan logical.Scan, worker int) Rows {
	return deferred(func() Rows {
		t := s.loaded(state, scan, scalar.ColSet{}, nil)
		return s.read(t, t.rows, worker)
	})
}
