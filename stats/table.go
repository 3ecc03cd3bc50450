package stats

import (
	"cmp"
	"errors"
	"fmt"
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
	// Verified is an engine's record of the data and the constraints that it has checked against each other.
	Verified string

	// sample and keys come from Collect or Analyze.
	sample *sample
	keys   []*joinKey
}

// Column is the distribution of one column's values. Fractions are of all the table's rows.
type Column struct {
	// Distinct counts the values other than NULL. Zero is unknown.
	Distinct     float64
	NullFraction float64
	// Frequent lists common values, in ascending order of value. That order is Value.Compare's, whatever the collation.
	Frequent []Frequency
	// Histogram holds ascending bounds with equally many of the other values between each two.
	// Two bounds are just the least and the greatest.
	Histogram []scalar.Value
	// Terms lists words of a text column with the fraction of rows that have each, in ascending order of word.
	Terms []Frequency
	// Correlation, from -1 to 1, is that of the values' order with the order in which the rows are stored.
	// A statistics file does not keep it.
	Correlation float64

	// kind is that of the column's type when it was collected.
	kind    scalar.Kind
	sampled *sampledColumn
	// related lists the columns whose value narrows down this one's.
	related []relatedColumn
	// ordered says that the values rise with those of the table's key, as a calendar's years do.
	ordered bool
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

// Check returns an error if the statistics were collected from other tables than these.
func (s *Set) Check(tables ...*catalog.Table) error {
	found := len(tables) == 0
	for _, table := range tables {
		t := s.Table(table)
		if t == nil {
			continue
		}
		found = true
		for _, name := range slices.Sorted(maps.Keys(t.Columns)) {
			i, kind := table.Ordinal(name), t.Columns[name].kind
			if i < 0 {
				return fmt.Errorf("%w: table %q has no column %q", ErrMismatch, table.FullName(), name)
			}
			if now := table.Columns[i].Type; kind != scalar.KindUnknown && !alike(kind, now.Kind) {
				return fmt.Errorf("%w: column %q of table %q was %s and is %s",
					ErrMismatch, name, table.FullName(), scalar.Type{Kind: kind}, now)
			}
		}
	}
	if !found {
		return fmt.Errorf("%w: they have no table %q", ErrMismatch, tables[0].FullName())
	}
	return nil
}

// ErrMismatch reports statistics that describe other tables than those at hand.
var ErrMismatch = errors.New("the statistics do not match the schema")

// alike reports whether statistics of a column of one kind serve for the other.
func alike(a, b scalar.Kind) bool {
	return a == b || scalar.Type{Kind: a}.IsNumeric() && scalar.Type{Kind: b}.IsNumeric()
}

// Names returns the tables that have statistics, in order.
func (s *Set) Names() []catalog.Name {
	return slices.SortedFunc(maps.Keys(s.tables), func(a, b catalog.Name) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
	})
}
