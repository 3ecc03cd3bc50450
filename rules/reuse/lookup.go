package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A lookup is a join that gives each row exactly one partner: an inner join along a foreign key that is not NULL, or a
// left join to a key. A cover may have lookups that a share lacks, since they neither drop nor repeat its rows.

// surplus returns a table of the cover that the share lacks and that is no lookup, or nil.
func (s *share) surplus() *table {
	c := s.cover
	var left []int
	for place := range c.tables {
		if !slices.Contains(s.places, place) {
			left = append(left, place)
		}
	}
	if left == nil {
		return nil
	}
	// In a chain of lookups the last one goes first.
	classes, present := classesOf(c.conds), c.cols
	for len(left) > 0 {
		at := slices.IndexFunc(left, func(place int) bool { return s.isLookup(c.tables[place], &classes, present) })
		if at < 0 {
			return &c.tables[left[0]]
		}
		present = present.Minus(scalar.Cols(c.tables[left[at]].Cols...))
		left = slices.Delete(left, at, at+1)
	}
	return nil
}

// isLookup reports whether t is one for the other tables that have the present columns.
func (s *share) isLookup(t table, classes *logical.Classes, present scalar.ColSet) bool {
	var joined scalar.ColSet
	for _, col := range t.Cols {
		if scalar.Cols(classes.Members(classes.Of(col))...).Intersect(present).Len() > 1 {
			joined = joined.With(col)
		}
	}
	if t.kind != logical.InnerJoin {
		return t.kind == logical.LeftJoin && joined.Empty() &&
			logical.Join{Conds: t.on}.MatchesOnce(logical.Derive(t.Scan))
	}
	_, key := s.cover.columns.ForeignKey(t.Scan, joined, classes, s.notNull().Intersect(present).Minus(joined))
	return key != nil
}

// lookups returns the equalities of the cover's joins that the share lacks.
func (s *share) lookups() []*scalar.Expr {
	return slices.DeleteFunc(slices.Clone(s.cover.conds), func(cond *scalar.Expr) bool {
		return implies(s.equalities, []*scalar.Expr{cond})
	})
}

// notNull returns the columns of the cover's inner tables that have a value in every row that the share keeps.
func (s *share) notNull() (cols scalar.ColSet) {
	var rejected scalar.ColSet
	for _, cond := range slices.Concat(s.equalities, s.own) {
		rejected = rejected.Union(cond.NullRejected())
	}
	for _, t := range s.cover.tables {
		for i, col := range t.Cols {
			if t.kind == logical.InnerJoin && (t.Table.Columns[t.Ordinals[i]].NotNull || rejected.Has(col)) {
				cols = cols.With(col)
			}
		}
	}
	return cols
}

// isReferred reports whether another of the tables has a foreign key to t, without which an inner join is no lookup.
func isReferred(t logical.Scan, tables []logical.Scan) bool {
	return slices.ContainsFunc(tables, func(other logical.Scan) bool {
		for _, key := range other.Table.ForeignKeys {
			if key.References == t.Table.FullName() && !other.Equal(t) {
				return true
			}
		}
		return false
	})
}
