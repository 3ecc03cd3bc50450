package logical

import (
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Change describes a statement that changes a table, as a [Builder] does a query. Wherever it takes values, the name
// of each term is that of its column:
//
//	Update("item", Col("stock").Minus(Lit(1)).As("stock")).Where(Col("id").Eq(Param(1))).Returning(Col("stock"))
type Change struct {
	verb         Verb
	table, alias string
	source       Builder
	on           []Term
	actions      []changeAction
	conflict     *changeAction
	arbiter      []string
}

type changeAction struct {
	match         Match
	verb          Verb
	values, conds []Term
}

// InsertInto adds the rows to a table. Its other columns take their defaults.
func (b Builder) InsertInto(table string) Change {
	return Change{verb: Inserts, table: table, source: b}
}

// Update gives values to the rows of a table.
func Update(table string, values ...Term) Change {
	return Change{verb: Updates, table: table, actions: []changeAction{{verb: Updates, values: values}}}
}

// DeleteFrom removes the rows of a table.
func DeleteFrom(table string) Change {
	return Change{verb: Deletes, table: table, actions: []changeAction{{verb: Deletes}}}
}

// MergeInto pairs the rows with those of a table, for the actions that [Change.When] adds.
func (b Builder) MergeInto(table string, on ...Term) Change {
	return Change{verb: Merges, table: table, source: b, on: on}
}

// As lets the table's columns be named "alias.column".
func (c Change) As(alias string) Change {
	c.alias = alias
	return c
}

// Using joins another relation to the table of an Update or a DeleteFrom.
func (c Change) Using(source Builder) Change {
	c.source = source
	return c
}

// Where changes only the rows for which every condition is TRUE.
func (c Change) Where(conds ...Term) Change {
	c.on = slices.Concat(c.on, conds)
	return c
}

// When adds an action to a merge, for the rows of a kind that satisfy conds and that no earlier action has taken.
func (c Change) When(match Match, verb Verb, values []Term, conds ...Term) Change {
	c.actions = append(slices.Clip(c.actions), changeAction{match, verb, values, conds})
	return c
}

// OnConflict makes an insertion update the row that has the same key, or without values skip its own. The values read
// that as "excluded.column".
func (c Change) OnConflict(key []string, values []Term, conds ...Term) Change {
	c.arbiter, c.conflict = key, &changeAction{verb: Updates, values: values, conds: conds}
	if len(values) == 0 {
		c.conflict.verb = Skips
	}
	return c
}

// Returning ends the statement. It yields a row, which may have no columns, for each row that it has changed.
func (c Change) Returning(terms ...Term) Builder {
	return Builder{func(env environment) *stage {
		t, opened := env.table(c.table).WithSystemColumns(), len(env.open)
		source := c.sourceStage(env)
		target := &readSource{table: t, alias: c.alias}
		s := &stage{environment: env, step: c.verb.String(), fields: slices.Concat(c.fieldsOf(target), source.fields)}
		op := Modify{Verb: c.verb, On: s.conditions(c.on)}
		for _, a := range c.actions {
			op.Actions = append(op.Actions, s.action(t, a))
		}
		if c.verb == Inserts {
			op.Actions, op.Order, source.fields = []Action{source.insertion(t)}, source.order, nil
			op.Conflict = c.conflictOf(s, target)
		}
		s.check(op.SetTarget(target.open(s.columns)))

		result := &readSource{table: t.Image(), alias: c.alias}
		s.fields = slices.Concat(c.fieldsOf(result), source.fields)
		project, fields := s.projection(terms)
		source.seal(opened, NoBoundary)
		op.Returns = []Returned{{Latest, result.open(s.columns).Scan()}}
		op.Pass = project.Reads().Union(project.Pass).Intersect(source.node.Props().Cols)
		s.node, s.fields = New(project, New(op, source.node)), fields
		return s
	}}
}

func (c Change) sourceStage(env environment) *stage {
	switch {
	case c.verb == Inserts && c.on != nil, c.verb != Merges && len(c.actions) > 1, c.verb != Inserts && c.conflict != nil:
		refuse("%s: it has a step that is for another kind of statement", c.verb)
	case c.source.run == nil:
		return Table(nil, nil).start(env)
	}
	return c.source.start(env)
}

func (c Change) fieldsOf(source *readSource) (fields []field) {
	qualifier := source.table.Name
	if source.alias != "" {
		qualifier = source.alias
	}
	for i, column := range source.table.Declared().Columns {
		fields = append(fields, field{qualifier: qualifier, name: column.Name, source: source, ordinal: i})
	}
	return fields
}

func (s *stage) ordinalIn(t *catalog.Table, name string, taken []int) int {
	at := t.Declared().Ordinal(name)
	if at < 0 || slices.Contains(taken, at) {
		s.refuse("table %s has no column %q, or it is given twice; name each value by As", t.Name, name)
	}
	return at
}

func (s *stage) action(t *catalog.Table, spec changeAction) Action {
	if spec.verb == Merges || spec.verb != Skips && (spec.verb == Inserts) != (spec.match == OnlyInSource) {
		s.refuse("a row that is %s cannot take the action %s", spec.match, spec.verb)
	}
	a := Action{Match: spec.match, Verb: spec.verb}
	if spec.conds != nil {
		a.When = scalar.And(s.conditions(spec.conds)...)
	}
	var ordinals []int
	var values []*scalar.Expr
	for _, value := range spec.values {
		at := s.ordinalIn(t, value.name, ordinals)
		e := s.must(scalar.Assign(s.expr(value), t.Columns[at].Type))
		ordinals, values = append(ordinals, at), append(values, e)
		if spec.verb == Updates {
			a.Set = append(a.Set, Assignment{[]int{at}, e})
		}
	}
	if spec.verb == Updates && a.Set == nil {
		s.refuse("it has no values")
	}
	if spec.verb == Inserts {
		a.Ordinals, a.Rows = ordinals, [][]*scalar.Expr{values}
	}
	return a
}

// insertion returns the action that adds each of the stage's rows to t.
func (s *stage) insertion(t *catalog.Table) Action {
	s.step = "InsertInto"
	spec := changeAction{match: OnlyInSource, verb: Inserts}
	for _, f := range s.fields {
		spec.values = append(spec.values, term(func(*stage) *scalar.Expr { return s.columns.Ref(s.col(f)) }).As(f.name))
	}
	return s.action(t, spec)
}

func (c Change) conflictOf(s *stage, target *readSource) *Conflict {
	if c.conflict == nil {
		return nil
	}
	t, excluded := target.table, &readSource{table: target.table.Image(), alias: "excluded"}
	s.fields = slices.Concat(c.fieldsOf(target), c.fieldsOf(excluded))
	conflict := &Conflict{Arbiters: t.UniqueIndexes(), Action: s.action(t, *c.conflict)}
	conflict.Excluded = excluded.open(s.columns).Scan()
	var keys []*scalar.Expr
	for _, name := range c.arbiter {
		at := s.ordinalIn(t, name, nil)
		keys = append(keys, scalar.Column(scalar.ColID(at+1), t.Columns[at].Type))
	}
	if keys != nil {
		conflict.Arbiters, conflict.SQL = t.Arbiters(keys, nil), "("+strings.Join(texts(c.arbiter, scalar.QuoteIdent), ", ")+")"
	} else if c.conflict.verb == Updates {
		s.refuse("OnConflict needs a key to update by")
	}
	return conflict
}

// Lock applies a limit, whose order is that of the last Sort, and locks the rows that it yields. The relation must begin
// with [ToLock].
func (b Builder) Lock(strength LockStrength, wait LockWait, limit Limit) Builder {
	return b.then("Lock", func(s *stage) {
		limit.Order = s.order
		op := Lock{Limit: limit, Prepared: true}
		for _, f := range s.fields {
			if f.source != nil && f.ordinal == 0 && f.source.table != nil && f.source.table != f.source.table.Declared() {
				row := f.source.open(s.columns).Col(f.source.table.RowID())
				op.Tables = append(op.Tables, Locked{f.qualifier, row, strength, wait})
			}
		}
		if op.Tables == nil {
			s.refuse("no column here comes straight from ToLock")
		}
		s.add(op)
		s.selected = true
	})
}

// ToLock is From for a table whose rows a later [Builder.Lock] takes.
func ToLock(name string) Builder {
	return Builder{func(env environment) *stage {
		source := &readSource{table: env.table(name).WithSystemColumns()}
		return &stage{environment: env, unread: source, fields: Change{}.fieldsOf(source)}
	}}
}
