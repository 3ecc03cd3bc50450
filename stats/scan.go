package stats

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

type scan struct {
	relation
	op logical.Scan
	// table is nil where there are no statistics.
	table *Table
}

func (e *estimation) newScan(op logical.Scan, p *logical.Props) *relation {
	s := &scan{op: op}
	if e.source != nil {
		s.table = e.source.Table(op.Table.Declared())
	}
	return attach(e, p, s)
}

// estimateRows never says zero, since statistics may be stale.
func (s *scan) estimateRows() float64 {
	if s.table == nil {
		return defaultRows
	}
	return clamp(s.table.Rows, 1, maxRows)
}

func (s *scan) ordinal(id scalar.ColID) int { return s.op.Ordinals[slices.Index(s.op.Cols, id)] }

func (s *scan) estimateColumn(id scalar.ColID) column {
	ordinal := s.ordinal(id)
	declared := &s.op.Table.Columns[ordinal]
	c := unknownColumn(s.Rows())
	if s.table != nil {
		c.values = s.table.Columns[declared.Name]
	}
	if c.values != nil {
		c.nulls = clamp(c.values.NullFraction, 0, 1)
	}
	switch {
	case s.isKey([]int{ordinal}):
		c.distinct, c.guessed = s.Rows()*(1-c.nulls), false
	case c.values != nil && c.values.Distinct > 0:
		c.distinct, c.guessed = c.values.Distinct, false
	case declared.Type.Kind == scalar.KindBool:
		c.distinct, c.guessed = 2, false
	case s.namesOwner(ordinal):
		c.distinct = max(c.distinct, s.Rows()/partsPerOwner)
	}
	if !c.guessed {
		c.domain = c.distinct
	}
	c.scan, c.ordinal = s, ordinal
	return c
}

// partsPerOwner is the guess for the rows that belong to one of another table, as its lines do to an order.
const partsPerOwner = 10

// namesOwner reports whether a column is a foreign key with which a key of the table starts.
func (s *scan) namesOwner(ordinal int) bool {
	refers := func(key catalog.ForeignKey) bool { return len(key.Columns) == 1 && key.Columns[0] == ordinal }
	starts := func(key catalog.Key) bool { return len(key.Columns) > 1 && key.Columns[0] == ordinal }
	return slices.ContainsFunc(s.op.Table.Keys, starts) && slices.ContainsFunc(s.op.Table.ForeignKeys, refers)
}

// isKey reports whether the columns at the given ordinals include a declared key.
func (s *scan) isKey(ordinals []int) bool {
	return slices.ContainsFunc(s.op.Table.Keys, func(key catalog.Key) bool { return subset(key.Columns, ordinals) })
}

func subset[E comparable](some, all []E) bool {
	for _, e := range some {
		if !slices.Contains(all, e) {
			return false
		}
	}
	return true
}

func (s *scan) estimateGroups(cols scalar.ColSet) float64 {
	ordinals := make([]int, 0, 8)
	for id := range cols.All() {
		ordinals = append(ordinals, s.ordinal(id))
	}
	if s.isKey(ordinals) {
		return s.Rows()
	}
	if key := s.joinKey(ordinals); key != nil {
		return key.distinct
	}
	return s.relatedGroups(cols)
}

// relatedGroups multiplies the columns' numbers of values, each cut down to what a column with more leaves of it.
func (s *scan) relatedGroups(cols scalar.ColSet) float64 {
	count := 1.0
	for id := range cols.All() {
		c := s.column(id)
		values := c.groups(s.Rows())
		for otherID := range cols.All() {
			if c.values == nil || len(c.values.related) == 0 {
				break
			}
			if other := s.column(otherID); other.distinct > c.distinct || other.distinct == c.distinct && otherID < id {
				values = min(values, c.values.valuesPer(other.values))
			}
		}
		count *= values
	}
	return count
}

// joinKey returns the statistics of the join key on the given columns, in any order, or nil.
func (s *scan) joinKey(ordinals []int) *joinKey {
	if s.table == nil {
		return nil
	}
	for _, key := range s.table.keys {
		if len(key.columns) == len(ordinals) && !slices.ContainsFunc(ordinals, func(ordinal int) bool {
			return !slices.Contains(key.columns, s.op.Table.Columns[ordinal].Name)
		}) {
			return key
		}
	}
	return nil
}

// sample returns the table's sample, or nil.
func (s *scan) sample() *sample {
	if s.table == nil {
		return nil
	}
	return s.table.sample
}

// sampled returns a column of the sample, or nil.
func (s *scan) sampled(id scalar.ColID) *sampledColumn {
	if c := s.column(id); c != nil && c.values != nil {
		return c.values.sampled
	}
	return nil
}
