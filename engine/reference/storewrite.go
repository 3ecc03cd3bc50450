package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

type counterName struct {
	table  catalog.Name
	column string
}

// Next implements Writer. As in PostgreSQL, a statement that fails has still used its numbers.
func (s *Store) Next(t *catalog.Table, ordinal int) int64 {
	name := counterName{s.root(t).FullName(), t.Columns[ordinal].Name}
	s.counters[name]++
	return s.counters[name]
}

// root returns the table that holds the rows of t: itself, or the topmost of which it is a partition.
func (s *Store) root(t *catalog.Table) *catalog.Table {
	if parent := s.lookup(t.PartitionOf); parent != nil {
		return s.root(parent)
	}
	return t
}

// Write implements Writer. It checks the constraints once all is done.
func (s *Store) Write(changes []Changes) (changed []*catalog.Table, err error) {
	for i, c := range changes {
		sharesRows := func(other Changes) bool { return s.root(other.Table).FullName() == s.root(c.Table).FullName() }
		if slices.ContainsFunc(changes[:i], sharesRows) {
			return nil, fmt.Errorf("one statement cannot change the partitions of %q under two names", s.root(c.Table).Name)
		}
		if err := checkIsTable(c.Table); err != nil {
			return nil, err
		}
	}
	if len(changes) == 1 && len(changes[0].Replaced) == 0 {
		return []*catalog.Table{changes[0].Table}, s.Insert(changes[0].Table, changes[0].Inserted)
	}
	// A storedTable that is replaced stays as it was.
	w := &writing{Store: s, before: map[catalog.Name]*storedTable{}}
	defer func() {
		if err = cmp.Or(failureOf(recover()), err); err != nil {
			w.undo()
		}
	}()
	for _, c := range changes {
		w.apply(c)
	}
	for i := 0; i < len(w.losses); i++ {
		w.carry(w.losses[i])
	}
	for _, t := range slices.Concat(w.changed, w.referring) {
		check(s.Verify(s.root(t)))
	}
	return w.changed, nil
}

// writing is the state of one Write.
type writing struct {
	*Store
	before map[catalog.Name]*storedTable
	// referring has the tables with a foreign key to rows that have changed.
	changed, referring []*catalog.Table
	losses             []loss
}

// loss has rows of a table that are gone, and for each the row that has taken its place, or nil.
type loss struct {
	table    *catalog.Table
	old, now [][]scalar.Value
}

func (w *writing) undo() {
	for name, stored := range w.before {
		w.tables[name] = stored
	}
}

func (w *writing) apply(c Changes) {
	t, root := c.Table, w.root(c.Table).FullName()
	if w.before[root] == nil {
		w.before[root] = w.table(root)
	}
	var rows [][]scalar.Value
	lost := loss{table: t}
	for at, old := range must(w.stored(t)).rows {
		now, replaced := c.Replaced[at]
		if !replaced {
			rows = append(rows, old)
			continue
		}
		lost.old, lost.now = append(lost.old, old), append(lost.now, now)
		if now != nil {
			rows = append(rows, now)
		}
	}
	rows = append(rows, c.Inserted...)
	if parent := w.lookup(t.PartitionOf); parent != nil {
		must(w.forParent(t, parent, rows))
	}
	check(w.keepOnly(t, rows))
	w.changed = withTable(w.changed, t)
	if lost.old != nil {
		w.losses = append(w.losses, lost)
	}
}

func withTable(list []*catalog.Table, t *catalog.Table) []*catalog.Table {
	if slices.Contains(list, t) {
		return list
	}
	return append(list, t)
}

// carry takes the actions of the foreign keys that refer to lost rows.
func (w *writing) carry(lost loss) {
	for _, child := range w.filledTables() {
		for _, key := range slices.Concat(child.ForeignKeys, child.LooseForeignKeys) {
			if parent := w.lookup(key.References); parent != nil && w.root(parent).FullName() == w.root(lost.table).FullName() {
				w.referring = withTable(w.referring, child)
				w.follow(child, key, lost)
			}
		}
	}
}

// filledTables returns those that have rows, in the order of their names.
func (w *writing) filledTables() (tables []*catalog.Table) {
	for name, stored := range w.tables {
		if t := w.lookup(name); t != nil && len(stored.rows) > 0 {
			tables = append(tables, t)
		}
	}
	slices.SortFunc(tables, func(a, b *catalog.Table) int { return cmp.Compare(a.FullName().String(), b.FullName().String()) })
	return tables
}

func (w *writing) follow(child *catalog.Table, key catalog.ForeignKey, lost loss) {
	ordinals := mapped(key.Referenced, lost.table.Ordinal)
	gone := groups[[]scalar.Value]{types: typesAt(lost.table, ordinals)}
	for i, old := range lost.old {
		was, now := valuesAt(old, ordinals), lost.now[i]
		if now != nil {
			now = valuesAt(now, ordinals)
		}
		if !hasNull(was) && (now == nil || !gone.types.same(was, now)) {
			e, _ := gone.at(was)
			e.value = now
		}
	}
	changes := Changes{Table: child, Replaced: map[int][]scalar.Value{}}
	for at, row := range must(w.stored(child)).rows {
		e := gone.find(valuesAt(row, key.Columns))
		if e == nil {
			continue
		}
		action := key.OnUpdate
		if e.value == nil {
			action = key.OnDelete
		}
		if action != catalog.NoAction {
			changes.Replaced[at] = w.followed(child, key, action, row, e.value)
		}
	}
	if len(changes.Replaced) > 0 {
		w.apply(changes)
	}
}

// followed returns what an action makes of a row whose key now has other values, or none.
func (w *writing) followed(
	t *catalog.Table, key catalog.ForeignKey, action catalog.KeyAction, row, now []scalar.Value,
) []scalar.Value {
	if action == catalog.Restrict {
		failf("a row of relation %q refers to %s, whose foreign key restricts this change", t.Name, key.References)
	}
	if action == catalog.Cascade && now == nil {
		return nil
	}
	row = slices.Clone(row)
	for i, ordinal := range key.Columns {
		v := scalar.Null
		switch def := t.Columns[ordinal].Default; {
		case action == catalog.Cascade:
			v = now[i]
		case now == nil && key.Cleared != nil && !slices.Contains(key.Cleared, ordinal):
			continue
		case action == catalog.SetDefault && def != nil:
			v = must(scalar.Eval(def, scalar.TableRow{In: w.Settings}))
		}
		row[ordinal] = must(storable(t, ordinal, v))
	}
	check(generate(t, row, w.Settings))
	return row
}
