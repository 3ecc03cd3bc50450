package stats

import (
	"cmp"
	"maps"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Source supplies statistics. It must be safe for concurrent use, and not change what it has returned.
type Source interface {
	// Table returns what is known of t, or nil. It is called for each read of t in each query.
	Table(t *catalog.Table) *Table
}

// Table is the statistics of one table. Only Rows is required.
type Table struct {
	Rows float64
	// Columns holds those that anything is known of, by name.
	Columns map[string]*Column
}

// Column is the distribution of one column's values. Fractions are of all the table's rows.
type Column struct {
	// Distinct counts the values other than NULL. Zero is unknown.
	Distinct     float64
	NullFraction float64
	// Frequent lists common values, in ascending order of value.
	Frequent []Frequency
	// Histogram holds ascending bounds with equally many of the other values between each two.
	// Two bounds are just the least and the greatest.
	Histogram []scalar.Value
	// Terms lists words of a text column with the fraction of rows that have each, in ascending order of word.
	Terms []Frequency
}

// Frequency is a value and the fraction of rows that have it.
type Frequency struct {
	Value    scalar.Value
	Fraction float64
}

// Set is a Source held in memory. The zero value is empty. It may be read concurrently while nothing changes it.
type Set struct {
	tables map[catalog.Name]*Table
}

// Put sets the statistics of a table, and sorts the lists of its columns. Nil removes them.
func (s *Set) Put(name catalog.Name, t *Table) {
	if t == nil {
		delete(s.tables, name)
		return
	}
	byValue := func(a, b Frequency) int { return a.Value.Compare(b.Value) }
	for _, c := range t.Columns {
		slices.SortFunc(c.Frequent, byValue)
		slices.SortFunc(c.Terms, byValue)
		slices.SortFunc(c.Histogram, scalar.Value.Compare)
	}
	if s.tables == nil {
		s.tables = map[catalog.Name]*Table{}
	}
	s.tables[name] = t
}

// Get returns the statistics of a table, or nil.
func (s *Set) Get(name catalog.Name) *Table {
	if s == nil {
		return nil
	}
	return s.tables[name]
}

// Table implements Source.
func (s *Set) Table(t *catalog.Table) *Table { return s.Get(t.FullName()) }

// Names returns the tables that have statistics, in order.
func (s *Set) Names() []catalog.Name {
	return slices.SortedFunc(maps.Keys(s.tables), func(a, b catalog.Name) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
	})
}
