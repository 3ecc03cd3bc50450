package logical

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Scan reads some columns of every row of a table. The table's row filter is a Filter above it.
type Scan struct {
	Table *catalog.Table
	Alias string
	// Cols[i] is the table's column at Ordinals[i].
	Cols     []scalar.ColID
	Ordinals []int
}

// Col returns the column that holds the table's column at ordinal, or zero if the scan does not read it.
func (s Scan) Col(ordinal int) scalar.ColID {
	if i := slices.Index(s.Ordinals, ordinal); i >= 0 {
		return s.Cols[i]
	}
	return 0
}

// colsAt returns the columns at the given ordinals, if the scan reads them all.
func (s Scan) colsAt(ordinals []int) (cols scalar.ColSet, ok bool) {
	for _, ordinal := range ordinals {
		col := s.Col(ordinal)
		if col == 0 {
			return scalar.ColSet{}, false
		}
		cols = cols.With(col)
	}
	return cols, true
}

// Name implements Operator.
func (Scan) Name() string { return "Scan" }

// Derive implements Operator.
func (s Scan) Derive(p *Props, _ []*Props) {
	p.defineAll(len(s.Cols), func(i int) (scalar.ColID, bool) {
		return s.Cols[i], s.Table.Columns[s.Ordinals[i]].NotNull
	})
}

// DeriveFacts implements FactDeriver.
func (s Scan) DeriveFacts(f *Facts, p *Props, _ []*Props) {
	for _, key := range s.Table.Keys {
		if cols, ok := s.colsAt(key.Columns); ok {
			f.addKey(cols, cols.Minus(p.NotNull))
		}
	}
}

// Reads implements Operator.
func (Scan) Reads() scalar.ColSet { return scalar.ColSet{} }

// Remap implements Operator.
func (s Scan) Remap(m Mapper) Operator {
	s.Cols = m.Cols(s.Cols)
	return s
}

// Hash implements Operator.
func (s Scan) Hash() scalar.Hash { return scalar.Hash(0).AddString(s.Alias).AddCols(s.Cols...) }

// Equal implements Operator.
func (s Scan) Equal(other Operator) bool {
	o, ok := other.(Scan)
	return ok && s.Table == o.Table && s.Alias == o.Alias && slices.Equal(s.Cols, o.Cols)
}

// Describe implements Describer.
func (s Scan) Describe(d *Description) { d.Add("", aliased(s.Table.FullName().String(), s.Alias)) }
