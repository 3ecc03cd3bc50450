package stats

import (
	"slices"

	"github.com/weir/weir/scalar"
)

type filter struct {
	relation
	conds []*scalar.Expr
	input *relation

	restrictions []restriction
	// passing holds the rows of the table's sample that pass, once they have been looked for.
	passing bitmap
	spreads []*spread
}

// restrict sets the restrictions, and returns the selectivity of conds if columns are independent.
func (f *filter) restrict(conds []*scalar.Expr) float64 {
	var selectivity float64
	f.restrictions, selectivity = f.est.restrict(make([]restriction, 0, min(len(f.conds), 4)), conds, f.input)
	for i := range f.restrictions {
		selectivity *= f.restrictions[i].fraction
	}
	return selectivity
}

func (f *filter) estimateRows() float64 {
	var selectivity float64
	if s, ok := f.input.model.(*scan); ok && s.sample() != nil {
		selectivity = f.bySample(s)
	} else {
		selectivity = f.restrict(f.conds)
	}
	rows := clamp(f.input.Rows()*selectivity, min(1, f.input.Rows()), f.input.Rows())
	if rows > 1 && f.mayFixKey() {
		rows = min(rows, float64(f.props.Facts().MaxRows))
	}
	return rows
}

// mayFixKey reports whether several columns are equated, which may make up a key although none is one alone.
func (f *filter) mayFixKey() bool {
	equalities := 0
	for _, cond := range f.conds {
		if cond.Op() == scalar.OpEq {
			equalities++
		}
	}
	_, stored := f.input.model.(*scan)
	return equalities > 1 || equalities == 1 && !stored
}

func (f *filter) restrictionOf(id scalar.ColID) *restriction {
	f.Rows()
	if i := slices.IndexFunc(f.restrictions, func(r restriction) bool { return r.col == id }); i >= 0 {
		return &f.restrictions[i]
	}
	return nil
}

func (f *filter) estimateColumn(id scalar.ColID) column {
	c, rows := *f.input.column(id), f.input.Rows()
	if r := f.restrictionOf(id); r != nil {
		r.apply(&c)
		rows *= r.fraction
	}
	// A range of one ordered column is a range of the others. A key keeps its domain, for the sake of foreign keys.
	for i := range f.restrictions {
		if r := &f.restrictions[i]; r.col != id && c.isOrdered() && !c.isKey() && f.input.column(r.col).isOrdered() {
			c.narrow(r.fraction)
			rows *= r.fraction
		}
	}
	c.distinct = survivors(c.distinct, rows, f.Rows()/rows)
	return c
}

func (f *filter) estimateGroups(cols scalar.ColSet) float64 {
	count, rows := f.input.Distinct(cols), f.input.Rows()
	for id := range cols.All() {
		if r := f.restrictionOf(id); r != nil {
			count, rows = count*r.share, rows*r.fraction
		}
	}
	if f.input.Distinct(cols) == f.input.Rows() {
		count = rows
	}
	return min(survivors(count, rows, f.Rows()/rows), f.independentGroups(cols))
}
