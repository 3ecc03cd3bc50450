package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// ForeignKey finds the foreign key that classes follow to a table. It must lead to just the joined columns of the
// table, from columns in notNull, so that each row finds exactly one. from[i] refers to key[i]; both are nil if there
// is none.
func (c *Columns) ForeignKey(table Scan, joined scalar.ColSet, classes *Classes, notNull scalar.ColSet,
) (from, key []scalar.ColID) {
	if table.Table.HidesRows() {
		return nil, nil
	}
	for _, col := range classes.Members(classes.Of(joined.First())) {
		origin := c.Get(col)
		if origin.Table == nil || origin.Read == 0 || !notNull.Has(col) {
			continue
		}
		for _, fk := range origin.Table.ForeignKeys {
			if fk.References != table.Table.FullName() || len(fk.Columns) != joined.Len() {
				continue
			}
			from, key = from[:0], key[:0]
			for i, name := range fk.Referenced {
				target := table.Col(table.Table.Ordinal(name))
				equal := classes.Members(classes.Of(target))
				at := slices.IndexFunc(equal, func(col scalar.ColID) bool {
					other := c.Get(col)
					return other.Read == origin.Read && int(other.Ordinal) == fk.Columns[i] && notNull.Has(col)
				})
				if at >= 0 {
					from, key = append(from, equal[at]), append(key, target)
				}
			}
			if scalar.Cols(key...) == joined {
				return from, key
			}
		}
	}
	return nil, nil
}
