package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A cover is a block with columns of its own, whose rows can serve others that join the same tables in the same way.
// Each of those is a share of it: the rows that pass the conditions that are left over. A share may lack its lookups.
type cover struct {
	block
	columns *logical.Columns
	// reads has the ID of each table's read.
	reads []logical.ID
	// cols are all its columns.
	cols scalar.ColSet
}

// A share is a block, restated on the columns of a cover.
type share struct {
	*block
	cover *cover
	// places has the position among the cover's tables of each of the block's, or -1.
	places []int
	// equalities are those of its joins, and own its other conditions, which the cover does not apply.
	equalities, own []*scalar.Expr
}

// newCover returns a cover with the joins of b, and no condition but their equalities.
func newCover(columns *logical.Columns, b *block) (*cover, *share) {
	c := &cover{columns: columns}
	s := &share{block: b, cover: c}
	for i, t := range b.tables {
		c.tables = append(c.tables, table{Scan: logical.Scan{Table: t.Table, Alias: t.Alias}, kind: t.kind})
		c.reads, s.places = append(c.reads, columns.NewRead()), append(s.places, i)
	}
	for i, t := range b.tables {
		c.tables[i].on = scalar.Map(t.on, s.restate)
	}
	s.equalities, s.own = equalitiesIn(columns, scalar.Map(s.conds, s.restate))
	c.conds = s.equalities
	return c, s
}

// admit returns b as a share of the cover, or nil if it has other tables or joins them otherwise.
func (c *cover) admit(b *block) *share {
	s := c.pair(b, nil)
	if slices.Contains(s.places, -1) || s.surplus() != nil || !s.joinsAlike() || !implies(c.conds, s.equalities) {
		return nil
	}
	return s
}

// pair restates b on the cover. Each of its tables takes the first free place of the same table and kind of join that
// fits it, if that is not nil.
func (c *cover) pair(b *block, fits func(table, place int) bool) *share {
	s := &share{block: b, cover: c, places: make([]int, 0, len(b.tables))}
	for i, t := range b.tables {
		found := -1
		for place := 0; place < len(c.tables) && found < 0 && t.Table != nil; place++ {
			if own := c.tables[place]; own.Table.FullName() == t.Table.FullName() && own.kind == t.kind &&
				!slices.Contains(s.places, place) && (fits == nil || fits(i, place)) {
				found = place
			}
		}
		s.places = append(s.places, found)
	}
	s.equalities, s.own = equalitiesIn(c.columns, scalar.Map(s.conds, s.restate))
	return s
}

// joinsAlike reports whether the share joins the tables that both have on at least the cover's equalities, and on just
// its conditions where a join is not inner.
func (s *share) joinsAlike() bool {
	var paired scalar.ColSet
	for i, place := range s.places {
		if place < 0 {
			continue
		}
		if !sameConds(scalar.Map(s.tables[i].on, s.restate), s.cover.tables[place].on) {
			return false
		}
		paired = paired.Union(scalar.Cols(s.cover.tables[place].Cols...))
	}
	wanted, own := classesOf(s.cover.conds), classesOf(s.equalities)
	for class := range wanted.Len() {
		cols := scalar.Cols(wanted.Members(class)...).Intersect(paired)
		if cols.Len() > 1 && !cols.SubsetOf(scalar.Cols(own.Members(own.Of(cols.First()))...)) {
			return false
		}
	}
	return true
}

// equalitiesIn sets apart the conditions that equate the columns of two tables.
func equalitiesIn(columns *logical.Columns, conds []*scalar.Expr) (equalities, others []*scalar.Expr) {
	for _, cond := range conds {
		if a, b, ok := cond.EquatedCols(); ok && columns.Get(a).Read != columns.Get(b).Read {
			equalities = append(equalities, cond)
		} else {
			others = append(others, cond)
		}
	}
	return equalities, others
}

// restate returns an expression over the block's columns and items as one over the cover's columns.
func (s *share) restate(e *scalar.Expr) *scalar.Expr {
	e = s.inlined(e)
	return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		for i, t := range s.tables {
			if at := slices.Index(t.Cols, ref.Col()); at >= 0 && s.places[i] >= 0 {
				return s.cover.column(s.places[i], t.Ordinals[at], ref.Col())
			}
		}
		return ref
	})
}

// column returns a column of one of the cover's tables, which from now on reads it. It is like the given one.
func (c *cover) column(place, ordinal int, like scalar.ColID) *scalar.Expr {
	t := &c.tables[place]
	if t.Col(ordinal) == 0 {
		col := *c.columns.Get(like)
		col.Read = c.reads[place]
		t.Cols, t.Ordinals = append(t.Cols, c.columns.Add(col, col.Type())), append(t.Ordinals, ordinal)
		c.cols = c.cols.With(t.Col(ordinal))
	}
	return c.columns.Ref(t.Col(ordinal))
}

func classesOf(equalities []*scalar.Expr) logical.Classes {
	pairs := make([][2]scalar.ColID, len(equalities))
	for i, cond := range equalities {
		pairs[i][0], pairs[i][1], _ = cond.EquatedCols()
	}
	return logical.ClassesOf(pairs)
}

// implies reports whether some equalities of columns make those of others equal too.
func implies(equalities, others []*scalar.Expr) bool {
	classes := classesOf(equalities)
	return !slices.ContainsFunc(others, func(cond *scalar.Expr) bool {
		a, b, _ := cond.EquatedCols()
		return classes.Of(a) < 0 || classes.Of(a) != classes.Of(b)
	})
}

func sameConds(a, b []*scalar.Expr) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(cond *scalar.Expr) bool { return !has(b, cond) }) &&
		!slices.ContainsFunc(b, func(cond *scalar.Expr) bool { return !has(a, cond) })
}

// has reports whether conds has a condition, perhaps with its sides swapped.
func has(conds []*scalar.Expr, cond *scalar.Expr) bool {
	return slices.ContainsFunc(conds, func(other *scalar.Expr) bool {
		return other.Equal(cond) || cond.Op().IsComparison() && other.Op() == cond.Op().Mirror() &&
			other.Arg(0).Equal(cond.Arg(1)) && other.Arg(1).Equal(cond.Arg(0))
	})
}

// narrowed returns the cover with the conditions that all the shares have, and what is left of each share's.
// One that can fail is always left, so that it stays behind its guards.
func (c *cover) narrowed(shares []*share) (rows block, left [][]*scalar.Expr) {
	isCommon := func(cond *scalar.Expr) bool {
		return !cond.Traits().Has(scalar.Fallible) &&
			!slices.ContainsFunc(shares, func(s *share) bool { return !has(s.own, cond) })
	}
	rows.conds = slices.Clone(c.conds)
	for i, s := range shares {
		var own []*scalar.Expr
		for _, cond := range s.own {
			if !isCommon(cond) {
				own = append(own, cond)
			} else if i == 0 {
				rows.conds = append(rows.conds, cond)
			}
		}
		left = append(left, logical.InOrder(own))
	}
	return rows, left
}

// anyOf returns a condition on one table that holds in the rows of every share, given what is left of theirs, or nil.
func anyOf(t table, left [][]*scalar.Expr) *scalar.Expr {
	var arms []*scalar.Expr
	for _, own := range left {
		onTable := slices.DeleteFunc(slices.Clone(own), func(cond *scalar.Expr) bool {
			return !cond.Cols().SubsetOf(scalar.Cols(t.Cols...)) || cond.Traits().Has(scalar.Fallible)
		})
		if len(onTable) == 0 {
			return nil
		}
		if arm := scalar.And(onTable...); !has(arms, arm) {
			arms = append(arms, arm)
		}
	}
	return scalar.Or(arms...)
}
