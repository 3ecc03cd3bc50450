package physical

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Seek is a search of any B-tree or hash index, special ones included. It finds the rows of the index that satisfy
// Conds.
type Seek struct {
	Index *catalog.Index
	// Conds has one of =, IN, = ANY (array) and IS NULL for each of the leading index columns, in order. A range of the
	// next may follow: IS NOT NULL, LIKE 'prefix%', or a lower bound, an upper one or both. Each condition has the index's
	// column or expression as its first argument, and values that are fixed for the search as the others. A bound may
	// also be a scalar.Expr.RowComparison whose left row has that column and the next, which all run in one direction.
	Conds []*scalar.Expr
	// Implying are the query's conditions from which a partial index's follows. An engine has no need to test them.
	Implying []*scalar.Expr
	// Fetched is the estimated number of rows that it finds, and Clustered the share that lie beside the one before.
	Fetched, Clustered float64
	// Covering says that the index alone gives all that is read of them.
	Covering bool
}

func seeksRead(seeks []Seek) (cols scalar.ColSet) {
	for i := range seeks {
		cols = cols.Union(scalar.ColsOf(seeks[i].Conds...))
	}
	return cols
}

func describeSeeks(d *logical.Description, seeks []Seek) {
	for i, s := range seeks {
		label := "using"
		if i > 0 {
			label = "or using"
		}
		d.Add(label, s.Index.Name)
		d.Conds("seek", s.Conds)
	}
}

// IndexRangeScan reads the rows of a worker's partition that a seek finds and that pass Filter, in the order of a
// B-tree or its reverse. With several seeks it is called IndexUnionScan: it yields once each row that any of them
// finds, in no order. Rows that are alike in every column are still different rows.
type IndexRangeScan struct {
	logical.Scan
	Seeks   []Seek
	Filter  []*scalar.Expr
	Reverse bool
	// TableRows is the estimated size of the table, and Passing the number of rows that the whole scan yields.
	TableRows, Passing float64
}

// Name implements Operator.
func (s IndexRangeScan) Name() string {
	if len(s.Seeks) > 1 {
		return "IndexUnionScan"
	}
	return "IndexRangeScan"
}

// Reads implements Operator.
func (s IndexRangeScan) Reads() scalar.ColSet {
	return seeksRead(s.Seeks).Union(scalar.ColsOf(s.Filter...))
}

// Order returns the order of the output, as far as the scan has its columns. It leaves out those that have one value.
func (s IndexRangeScan) Order() logical.Ordering {
	seek := &s.Seeks[0]
	if len(s.Seeks) > 1 || seek.Index.Method != catalog.BTree {
		return nil
	}
	order := make(logical.Ordering, 0, len(seek.Index.Columns))
	for i, c := range seek.Index.Columns {
		if i < len(seek.Conds) && (seek.Conds[i].Op() == scalar.OpEq || seek.Conds[i].Op() == scalar.OpIsNull) {
			continue
		}
		key := logical.SortKey{Col: s.Col(c.Ordinal), Desc: c.Desc != s.Reverse, NullsFirst: c.NullsFirst != s.Reverse}
		if key.Col == 0 || c.Pattern {
			break
		}
		order = append(order, key)
	}
	return order
}

// Describe implements logical.Describer.
func (s IndexRangeScan) Describe(d *logical.Description) {
	s.Scan.Describe(d)
	describeSeeks(d, s.Seeks)
	if s.Reverse {
		d.Add("direction", "backward")
	}
	d.Conds("where", s.Filter)
}

// IndexRangeJoin is an IndexLookupJoin that finds each left row's matches by a Seek, whose values may read that row.
// With several seeks it is called IndexUnionJoin, and tries once each row that any of them finds.
type IndexRangeJoin struct {
	logical.Join
	Scan logical.Scan
	// Seeks follow from Conds and Filter, which are tested on the rows that they find.
	Seeks []Seek
	// Filter holds the conditions on the table alone.
	Filter []*scalar.Expr
	// TableRows is the estimated size of the table.
	TableRows float64
	// Partitions, unless zero, estimates how many partitions' indexes each lookup searches.
	Partitions float64
}

// Name implements Operator.
func (j IndexRangeJoin) Name() string {
	if len(j.Seeks) > 1 {
		return "IndexUnionJoin"
	}
	return "IndexRangeJoin"
}

// Method implements Joiner.
func (IndexRangeJoin) Method() hint.Method { return hint.IndexJoin }

// Reads implements Operator.
func (j IndexRangeJoin) Reads() scalar.ColSet {
	return j.Join.Reads().Union(scalar.ColsOf(j.Filter...))
}

// Describe implements logical.Describer.
func (j IndexRangeJoin) Describe(d *logical.Description) {
	j.Scan.Describe(d)
	describeSeeks(d, j.Seeks)
	kind := len(d.Details)
	j.Join.Describe(d)
	d.Details[kind].Label = "as"
	d.Conds("where", j.Filter)
}

// IndexSkipScan yields a row for each value of Key, NULL included, among those that a seek of a B-tree finds and that
// pass Filter. After each it searches the index for the next value. It yields on the first worker, in no order.
type IndexSkipScan struct {
	logical.Scan
	Seek Seek
	// Key is the first column of the index that Seek leaves more than one value.
	Key    scalar.ColID
	Filter []*scalar.Expr
	// TableRows is the estimated size of the table, and Passing the number of rows that pass Seek and Filter.
	TableRows, Passing float64
}

// Name implements Operator.
func (IndexSkipScan) Name() string { return "IndexSkipScan" }

// Reads implements Operator.
func (s IndexSkipScan) Reads() scalar.ColSet {
	return scalar.ColsOf(s.Seek.Conds...).Union(scalar.ColsOf(s.Filter...)).With(s.Key)
}

// Describe implements logical.Describer.
func (s IndexSkipScan) Describe(d *logical.Description) {
	s.Scan.Describe(d)
	describeSeeks(d, []Seek{s.Seek})
	d.Add("each", d.ColName(s.Key))
	d.Conds("where", s.Filter)
}
