package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A cover is a block with columns of its own, whose rows can serve others that join the same tables in the same way.
// Each of those is a share of it: the rows that pass the conditions that are left over.
type cover struct {
	block
	columns *logical.Columns
	// reads has the ID of each table's read.
	reads []logical.ID
}

// A share is a block, restated on the columns of a cover.
type share struct {
	*block
	cover *cover
	// places has the position among the cover's tables of each of the block's.
	places []int
	// own are its conditions that the cover does not apply.
	own []*scalar.Expr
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
	c.conds, s.own = s.conditions()
	return c, s
}

// admit returns b as a share of the cover, or nil if it has other tables or joins them otherwise.
// Several reads of one table are paired in the order in which they were written.
func (c *cover) admit(b *block) *share {
	s := &share{block: b, cover: c}
	for _, t := range b.tables {
		place := 0
		for place < len(c.tables) &&
			(c.tables[place].Table != t.Table || c.tables[place].kind != t.kind || slices.Contains(s.places, place)) {
			place++
		}
		s.places = append(s.places, place)
	}
	if len(b.tables) != len(c.tables) || slices.Contains(s.places, len(c.tables)) {
		return nil
	}
	for i, t := range b.tables {
		if !sameConds(scalar.Map(t.on, s.restate), c.tables[s.places[i]].on) {
			return nil
		}
	}
	var equalities []*scalar.Expr
	equalities, s.own = s.conditions()
	if !implies(equalities, c.conds) || !implies(c.conds, equalities) {
		return nil
	}
	return s
}

// conditions restates the block's, and sets apart the equalities that join its tables.
func (s *share) conditions() (equalities, others []*scalar.Expr) {
	columns := s.cover.columns
	for _, cond := range scalar.Map(s.conds, s.restate) {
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
			if at := slices.Index(t.Cols, ref.Col()); at >= 0 {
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
	}
	return c.columns.Ref(t.Col(ordinal))
}

// implies reports whether some equalities of columns make those of others equal too.
func implies(equalities, others []*scalar.Expr) bool {
	pairs := make([][2]scalar.ColID, len(equalities))
	for i, cond := range equalities {
		pairs[i][0], pairs[i][1], _ = cond.EquatedCols()
	}
	classes := logical.ClassesOf(pairs)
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
