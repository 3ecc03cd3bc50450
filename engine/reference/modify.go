package reference

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// modifier carries out one Modify, on a draft of its table.
type modifier struct {
	logical.Modify
	*scope
	draft *draft
	// arbiters find the rows of the draft, by position, that an insertion conflicts with.
	arbiters []*uniqueKey
	changed  []*Row
}

// pairing is an input row, with the position of the target's row that it goes with.
type pairing struct {
	row   *Row
	at    int
	match logical.Match
}

func (s *scope) modify(op logical.Modify, input Rows) Rows {
	return deferred(func() Rows {
		m := &modifier{Modify: op, scope: s, draft: s.draftOf(op.Target.Table.Declared())}
		for _, p := range m.pairings(input) {
			fits := func(a logical.Action) bool { return a.Match == p.match && holds(p.row, a.When) }
			if i := slices.IndexFunc(op.Actions, fits); i >= 0 {
				m.carryOut(op.Actions[i], p)
			}
		}
		return slices.Values(m.changed)
	})
}

func holds(row *Row, cond *scalar.Expr) bool { return cond == nil || row.eval(cond).Bool() }

func (m *modifier) pairings(input Rows) (all []pairing) {
	if m.Pairs() {
		return m.pairUp(slices.Collect(input))
	}
	for row := range input {
		p := pairing{row: row, match: logical.OnlyInSource}
		if m.Row != 0 && !row.Column(m.Row).IsNull() {
			p.at, p.match = int(row.Column(m.Row).Int()), logical.Matched
		}
		if m.Source != 0 && row.Column(m.Source).IsNull() {
			p.match = logical.OnlyInTarget
		}
		all = append(all, p)
	}
	return all
}

func (m *modifier) pairUp(source []*Row) (all []pairing) {
	targets := m.draft.stored()
	matched := make([]bool, len(targets))
	for _, row := range source {
		before := len(all)
		for at, values := range targets {
			m.tick()
			if both := withImage(row, m.Target, values, at); both.satisfies(m.On) {
				all, matched[at] = append(all, pairing{both, at, logical.Matched}), true
			}
		}
		if len(all) == before {
			all = append(all, pairing{row: row, match: logical.OnlyInSource})
		}
	}
	noSource := m.row(m.Pass.Slice(), make([]scalar.Value, m.Pass.Len()))
	for at, values := range targets {
		if !matched[at] && m.Has(logical.OnlyInTarget) {
			all = append(all, pairing{withImage(noSource, m.Target, values, at), at, logical.OnlyInTarget})
		}
	}
	return all
}

// withImage returns row with the columns that a scan has of a table's row, or with NULLs if that is nil.
func withImage(row *Row, scan logical.Scan, values []scalar.Value, at int) *Row {
	if values == nil {
		return row.With(scan.Cols, make([]scalar.Value, len(scan.Cols)))
	}
	return row.With(scan.Cols, imageOf(scan.Table, scan.Ordinals, values, at))
}

func (m *modifier) carryOut(a logical.Action, p pairing) {
	switch {
	case a.Verb == logical.Skips:
	case a.Verb == logical.Inserts:
		for _, values := range a.Rows {
			m.insert(a, values, p.row)
		}
	case m.draft.hasChanged(p.at) && m.Verb == logical.Merges:
		failf("MERGE command cannot affect row a second time")
	case m.draft.hasChanged(p.at):
	case a.Verb == logical.Deletes:
		m.replace(a, p.row, p.at, nil)
	default:
		m.replace(a, p.row, p.at, m.updated(a, p.row, m.draft.stored()[p.at]))
	}
}

func (m *modifier) replace(a logical.Action, row *Row, at int, values []scalar.Value) {
	m.draft.Replaced[at] = values
	m.yield(a, row, at, m.draft.stored()[at], values)
}

func (m *modifier) updated(a logical.Action, row *Row, old []scalar.Value) []scalar.Value {
	t, values := m.draft.Table, slices.Clone(old)
	for _, set := range a.Set {
		if len(set.Ordinals) == 1 {
			values[set.Ordinals[0]] = m.valueFor(set.Ordinals[0], row, set.Value)
			continue
		}
		for i, field := range must(set.Value.Type().Row(row.eval(set.Value))) {
			values[set.Ordinals[i]] = must(storable(t, set.Ordinals[i], field))
		}
	}
	check(generate(t, values, m.settings))
	return values
}

// valueFor computes a column's new value, which without an expression is its default.
func (m *modifier) valueFor(ordinal int, row *Row, e *scalar.Expr) scalar.Value {
	t := m.draft.Table
	c, v := t.Columns[ordinal], scalar.Null
	switch {
	case e != nil:
		v = row.eval(e)
	case c.Counts:
		v = scalar.IntValue(m.draft.writer.Next(t, ordinal))
	case c.Default != nil && c.Generated == nil:
		var err error
		v, err = scalar.Eval(c.Default, row)
		if err != nil {
			failf("column %q needs a value, as its default cannot be computed: %w", c.Name, err)
		}
	}
	return must(storable(t, ordinal, v))
}

func (m *modifier) insert(a logical.Action, given []*scalar.Expr, row *Row) {
	m.tick()
	t := m.draft.Table
	exprs := make([]*scalar.Expr, len(t.Columns))
	for i, ordinal := range a.Ordinals {
		if a.Overriding != "USER" || !t.Columns[ordinal].Counts {
			exprs[ordinal] = given[i]
		}
	}
	values := make([]scalar.Value, len(exprs))
	for ordinal, e := range exprs {
		values[ordinal] = m.valueFor(ordinal, row, e)
	}
	check(generate(t, values, m.settings))
	if m.Conflict != nil && m.resolve(values, row) {
		return
	}
	m.draft.Inserted = append(m.draft.Inserted, values)
	m.yield(a, row, -len(m.draft.Inserted), nil, values)
}

// resolve deals with a row that conflicts with another, and reports whether it does.
func (m *modifier) resolve(proposed []scalar.Value, row *Row) bool {
	check(checkRow(m.draft.Table, proposed, m.settings))
	at, found := m.rival(proposed)
	a := m.Conflict.Action
	switch {
	case !found:
		m.index(len(m.draft.stored())+len(m.draft.Inserted), proposed)
	case a.Verb == logical.Skips:
	case m.draft.hasChanged(at):
		failf("ON CONFLICT DO UPDATE command cannot affect row a second time")
	default:
		old := m.draft.stored()[at]
		row = withImage(withImage(row, m.Target, old, at), m.Conflict.Excluded, proposed, at)
		if holds(row, a.When) {
			values := m.updated(a, row, old)
			m.replace(a, row, at, values)
			m.index(at, values)
		}
	}
	return found
}

// rival returns the position of a row in the draft that has one of the keys of a new one.
func (m *modifier) rival(proposed []scalar.Value) (at int, found bool) {
	if m.arbiters == nil {
		m.buildArbiters()
	}
	for _, key := range m.arbiters {
		at, found = key.find(proposed)
		// The row may have lost that key since.
		if found && key.agree(m.draft.current(at), proposed) {
			return at, true
		}
	}
	return 0, false
}

func (m *modifier) buildArbiters() {
	if len(m.Conflict.Arbiters) == 0 && m.Conflict.SQL != "" {
		failf("there is no unique constraint that matches ON CONFLICT %s", m.Conflict.SQL)
	}
	m.arbiters = mapped(m.Conflict.Arbiters, func(index *catalog.Index) *uniqueKey {
		return newUniqueKey(m.draft.Table, index, m.settings)
	})
	for at := range len(m.draft.stored()) + len(m.draft.Inserted) {
		m.index(at, m.draft.current(at))
	}
}

func (m *modifier) index(at int, values []scalar.Value) {
	for _, key := range m.arbiters {
		key.put(values, at)
	}
}

func (m *modifier) yield(a logical.Action, row *Row, at int, before, after []scalar.Value) {
	images := [...][]scalar.Value{logical.Latest: after, logical.Before: before, logical.After: after}
	if after == nil {
		images[logical.Latest] = before
	}
	for _, r := range m.Returns {
		row = withImage(row, r.Scan, images[r.Image], at)
	}
	m.changed = append(m.changed, row.With([]scalar.ColID{m.Did}, []scalar.Value{scalar.TextValue(a.Verb.String())}))
}
