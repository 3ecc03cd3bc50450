package crosscheck

import (
	"fmt"
	"slices"

	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// inspector knows the types of a query's columns, by which their values are compared.
type inspector struct {
	columns *logical.Columns
	// filtered says that run-time filters may leave a relation fewer rows than it must have.
	filtered bool
}

// checkProps tests what has been derived of a relation on its rows, which have the given columns.
func (in inspector) checkProps(operator string, p *logical.Props, cols scalar.ColSet, rows []*reference.Row) error {
	if err := in.contradiction(p, cols, rows); err != nil {
		return fmt.Errorf("the rows of %s contradict its properties: %w", operator, err)
	}
	return nil
}

func (in inspector) contradiction(p *logical.Props, cols scalar.ColSet, rows []*reference.Row) error {
	facts := p.Facts()
	if n := uint64(len(rows)); n < facts.MinRows && !in.filtered || n > facts.MaxRows {
		return fmt.Errorf("%d rows are not between %d and %d", n, facts.MinRows, facts.MaxRows)
	}
	if len(rows) == 0 {
		return nil
	}
	determinants := []scalar.ColSet{{}, cols}
	if key, ok := facts.Key(); ok && key.SubsetOf(cols) {
		determinants = append(determinants, key)
	}
	for col := range cols.All() {
		determinants = append(determinants, scalar.Cols(col))
		twin := facts.Equal(col).Intersect(cols).First()
		for _, r := range rows {
			if p.NotNull.Has(col) && r.Column(col).IsNull() {
				return fmt.Errorf("column @%d is NULL", col)
			}
			if in.columns.Get(col).Type().Compare(r.Column(col), r.Column(twin)) != 0 {
				return fmt.Errorf("columns @%d and @%d differ", col, twin)
			}
		}
	}
	for _, from := range determinants {
		to := facts.Closure(from).Intersect(cols).Minus(from)
		if err := in.determines(from, to, facts.IsKey(from), rows); err != nil {
			return err
		}
	}
	return nil
}

func (in inspector) determines(from, to scalar.ColSet, isKey bool, rows []*reference.Row) error {
	if len(rows) < 2 || to.Empty() && !isKey {
		return nil
	}
	byFrom, byTo := in.comparing(from), in.comparing(to)
	rows = slices.SortedFunc(slices.Values(rows), byFrom)
	for i, r := range rows[1:] {
		switch {
		case byFrom(rows[i], r) != 0:
		case isKey:
			return fmt.Errorf("columns %v are no key", from.Slice())
		case byTo(rows[i], r) != 0:
			return fmt.Errorf("columns %v do not determine %v", from.Slice(), to.Slice())
		}
	}
	return nil
}

func (in inspector) comparing(set scalar.ColSet) func(a, b *reference.Row) int {
	cols := set.Slice()
	return func(a, b *reference.Row) int {
		for _, col := range cols {
			if order := in.columns.Get(col).Type().Compare(a.Column(col), b.Column(col)); order != 0 {
				return order
			}
		}
		return 0
	}
}
