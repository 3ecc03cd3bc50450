package physical

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Sequential is a scan that reads no index, as a SeqScan hint asks. Any other obeys an IndexScan hint.
type Sequential interface {
	Sequential()
}

// TableScan reads a worker's partition of a table, in no order. It asks nothing of the table's source.
type TableScan struct{ logical.Scan }

// Name implements Operator.
func (TableScan) Name() string { return "TableScan" }

// Sequential implements Sequential.
func (TableScan) Sequential() {}

// IndexScan reads the rows of a worker's partition that satisfy Seek, in the index's order or its reverse.
type IndexScan struct {
	logical.Scan
	Index *catalog.Index
	// Seek has equalities on leading index columns, then at most an IN list or a range on the next. Each condition has
	// the column as its first argument, or is that column IS NOT NULL.
	Seek    []*scalar.Expr
	Reverse bool
	// TableRows is the estimated size of the table.
	TableRows float64
	// Clustered is the estimated share of its rows that are stored beside the one before.
	Clustered float64
}

// Name implements Operator.
func (IndexScan) Name() string { return "IndexScan" }

// Reads implements Operator.
func (s IndexScan) Reads() scalar.ColSet { return scalar.ColsOf(s.Seek...) }

// Order returns the order of the output, as far as the scan has its columns.
func (s IndexScan) Order() logical.Ordering {
	order := make(logical.Ordering, 0, len(s.Index.Columns))
	for _, c := range s.Index.Columns {
		key := logical.SortKey{Col: s.Col(c.Ordinal), Desc: c.Desc != s.Reverse, NullsFirst: c.NullsFirst != s.Reverse}
		if key.Col == 0 {
			break
		}
		order = append(order, key)
	}
	return order
}

// Describe implements logical.Describer.
func (s IndexScan) Describe(d *logical.Description) {
	s.Scan.Describe(d)
	d.Add("using", s.Index.Name)
	if s.Reverse {
		d.Add("direction", "backward")
	}
	d.Conds("seek", s.Seek)
}

// Values yields its rows on the first worker.
type Values struct{ logical.Values }

// TableFunction yields its rows on the first worker.
type TableFunction struct{ logical.TableFunction }

// Series yields its rows on the first worker.
type Series struct{ logical.Series }
