package reference

import (
	"slices"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Writer is a Source whose tables a plan may change. It must give a table's rows in the same order until then.
type Writer interface {
	// Next advances the counter of a column that Counts, and returns it.
	Next(table *catalog.Table, ordinal int) int64
	// Write makes all the changes of a plan that has run to its end, or none. It returns the tables that have changed,
	// with those that foreign keys have carried the changes to.
	Write(changes []Changes) ([]*catalog.Table, error)
}

// Changes are what a plan does to one table. Rows have all of its columns.
type Changes struct {
	Table *catalog.Table
	// Replaced has a new row, or nil for none, by the position of the old one.
	Replaced map[int][]scalar.Value
	Inserted [][]scalar.Value
}

// draft holds the changes of a table back until the plan ends, so that no read sees them.
type draft struct {
	Changes
	writer Writer
	stored func() [][]scalar.Value
}

func (x *execution) draftOf(t *catalog.Table) *draft {
	if i := slices.IndexFunc(x.drafts, func(d *draft) bool { return d.Table.FullName() == t.FullName() }); i >= 0 {
		return x.drafts[i]
	}
	writer, ok := x.Source.(Writer)
	if !ok {
		failf("table %q is in a source that cannot be written to", t.FullName())
	}
	d := &draft{Changes: Changes{Table: t, Replaced: map[int][]scalar.Value{}}, writer: writer}
	d.stored = sync.OnceValue(func() [][]scalar.Value { return must(x.Source.Rows(x.ctx, t, AllOrdinals(t))) })
	x.drafts = append(x.drafts, d)
	return d
}

// AllOrdinals returns those of a table's columns.
func AllOrdinals(t *catalog.Table) []int {
	ordinals := make([]int, len(t.Columns))
	for i := range ordinals {
		ordinals[i] = i
	}
	return ordinals
}

// hasChanged takes a position, of which the inserted rows have those after the stored ones.
func (d *draft) hasChanged(at int) bool {
	_, replaced := d.Replaced[at]
	return replaced || at >= len(d.stored())
}

// current returns the row at a position as the plan has left it so far, or nil.
func (d *draft) current(at int) []scalar.Value {
	if row, replaced := d.Replaced[at]; replaced {
		return row
	}
	if at < len(d.stored()) {
		return d.stored()[at]
	}
	return d.Inserted[at-len(d.stored())]
}

func (x *execution) commit() {
	if x.drafts != nil {
		check(x.ctx.Err())
		must(x.drafts[0].writer.Write(mapped(x.drafts, func(d *draft) Changes { return d.Changes })))
	}
}
