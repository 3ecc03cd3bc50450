package implement

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// PassOn restates the requirement on an input whose order and distribution the operator keeps.
func PassOn(b *rules.Implementer, input *group.Group) (physical.Required, bool) {
	order, ok := passOrder(b, input)
	if !ok {
		return anything, false
	}
	spread, ok := passDistribution(b, input.Props.Cols)
	return physical.Required{Order: order, Distribution: spread}, ok
}

func passOrder(b *rules.Implementer, input *group.Group) (logical.Ordering, bool) {
	if len(b.Order) == 0 {
		return nil, true
	}
	order := b.Group.Props.OrderOn(b.Order, input.Props.Cols)
	return order, len(order) == len(b.Order)
}

// passDistribution restates the required distribution on cols. Only an exchange replicates: each copy of any other
// operator might yield different rows.
func passDistribution(b *rules.Implementer, cols scalar.ColSet) (physical.Distribution, bool) {
	spread := b.Distribution
	if len(spread.Cols) == 0 {
		return spread, spread.Kind != physical.Replicated
	}
	equalCol := func(col scalar.ColID) scalar.ColID { return b.Group.Props.EqualIn(col, cols) }
	spread.Cols = scalar.Map(spread.Cols, equalCol)
	if !slices.Contains(spread.Cols, 0) {
		return spread, true
	}
	// Rows that are clustered by some columns are clustered by more.
	spread.Cols = slices.DeleteFunc(spread.Cols, func(col scalar.ColID) bool { return col == 0 })
	return spread, spread.Kind == physical.Clustered && len(spread.Cols) > 0
}

// clusteredBy returns the distribution to require of an input whose rows must meet when they agree on keys, such that
// the output is spread as required.
func clusteredBy(b *rules.Implementer, keys scalar.ColSet) (physical.Distribution, bool) {
	switch {
	case b.Workers == 1:
		return physical.Distribution{}, true
	case keys.Empty():
		return single, single.Satisfies(b.Distribution, b.Group.Props)
	case b.Distribution.Kind == physical.Anywhere:
		return physical.Distribution{Kind: physical.Clustered, Cols: keys.Slice()}, true
	}
	return passDistribution(b, keys)
}

// mayBeSorted guesses whether some plan yields col in order without a sort. It keeps hopeless orders from being costed.
func mayBeSorted(c *rules.Context, id scalar.ColID) bool {
	return c.Exhaustive || c.Has("IndexScan") && LeadsIndex(c.Columns.Get(id))
}

// LeadsIndex reports whether a column comes from the first column of a B-tree index.
func LeadsIndex(col *logical.Column) bool {
	return col.Table != nil && slices.ContainsFunc(col.Table.Indexes, func(index *catalog.Index) bool {
		return index.Method == catalog.BTree && index.Columns[0].Ordinal == int(col.Ordinal)
	})
}

// sortOn returns an order by cols that begins with as much of wanted as lies in them, and else with a column that an
// index may supply.
func sortOn(c *rules.Context, cols scalar.ColSet, wanted logical.Ordering) logical.Ordering {
	order := make(logical.Ordering, 0, cols.Len())
	for _, key := range wanted {
		if !cols.Has(key.Col) {
			break
		}
		order, cols = append(order, key), cols.Without(key.Col)
	}
	if lead := sortedAmong(c, cols); len(order) == 0 && lead != 0 {
		order, cols = append(order, logical.Asc(lead)), cols.Without(lead)
	}
	for col := range cols.All() {
		order = append(order, logical.Asc(col))
	}
	return order
}

func sortedAmong(c *rules.Context, cols scalar.ColSet) scalar.ColID {
	for col := range cols.All() {
		if mayBeSorted(c, col) {
			return col
		}
	}
	return 0
}
