package logical

import (
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Modify changes a table, and yields a row for each row that it has changed.
//
// No part of a plan sees the plan's own changes. A Modify reads all of its input before it writes, and an engine hides
// what it writes from the reads that follow in the same plan. It runs to its end even if nothing reads its rows.
type Modify struct {
	Verb Verb
	// Target is the table, with its system columns. Expressions read the row that is to change by its Cols.
	Target Scan
	// On pairs the input's rows with the target's.
	On []*scalar.Expr
	// Row, unless zero, says that the input has paired them already. It is the target's catalog.Table.RowID, and NULL
	// where there is no such row. Source, unless zero, is NULL for a row of the target that has no partner.
	Row, Source scalar.ColID
	// Order is that in which to take the input's rows.
	Order Ordering
	// Actions has one, or for a MERGE any number, of which the first that fits is carried out. A second change of one
	// row is skipped, and for a MERGE is an error.
	Actions  []Action
	Conflict *Conflict

	// Its output has the input's columns in Pass, the Returns, and in Did, unless that is zero, the action's verb.
	Pass    scalar.ColSet
	Returns []Returned
	Did     scalar.ColID

	Subqueries []Subquery
}

// Verb is what a statement or an action does.
type Verb uint8

// The verbs. Merges is only for a statement, and Skips for an action.
const (
	Inserts Verb = iota
	Updates
	Deletes
	Merges
	Skips
)

func (v Verb) String() string {
	return [...]string{"INSERT", "UPDATE", "DELETE", "MERGE", "DO NOTHING"}[v]
}

// Match tells the rows of a MERGE apart.
type Match uint8

// The three kinds of row. Those of an INSERT are all OnlyInSource, and those of an UPDATE or DELETE Matched.
const (
	Matched Match = iota
	OnlyInSource
	OnlyInTarget
)

func (m Match) String() string {
	return [...]string{"MATCHED", "NOT MATCHED", "NOT MATCHED BY SOURCE"}[m]
}

// Action is a change of one row, or an insertion. The engine converts its values as scalar.Store does.
type Action struct {
	Match Match
	// When, unless nil, must be TRUE.
	When *scalar.Expr
	Verb Verb
	// Set is for Updates.
	Set []Assignment
	// Rows are for Inserts, with values for the columns at Ordinals. Any other column, and a nil, takes its default.
	Ordinals []int
	Rows     [][]*scalar.Expr
	// Overriding is SYSTEM or USER for an insertion with OVERRIDING SYSTEM VALUE or USER VALUE.
	Overriding string
}

// Assignment gives a column a value, or for nil its default. Several columns take the fields of a row.
type Assignment struct {
	Ordinals []int
	Value    *scalar.Expr
}

// Conflict says what becomes of a row whose insertion a unique index forbids.
type Conflict struct {
	// Arbiters are those indexes, as far as the catalog has them. SQL names them as it does after ON CONFLICT, and is
	// empty for all.
	Arbiters []*catalog.Index
	SQL      string
	// Action updates the row that is there, or Skips. It reads the other as Excluded.
	Action   Action
	Excluded Scan
}

// Returned has columns of each changed row. They are NULL if it does not exist at that time.
type Returned struct {
	Image Image
	Scan  Scan
}

// Image is a state of a changed row.
type Image uint8

// The images. Latest is After, and for a deleted row Before.
const (
	Latest Image = iota
	Before
	After
)

// Pairs reports whether the operator has to find the rows of its target itself.
func (m Modify) Pairs() bool { return m.Row == 0 && m.Verb != Inserts }

// Has reports whether any action is for a kind of row.
func (m Modify) Has(match Match) bool {
	return slices.ContainsFunc(m.Actions, func(a Action) bool { return a.Match == match })
}

// Hosted implements Host.
func (m Modify) Hosted() (subqueries []Subquery, own scalar.ColSet) {
	own = subqueryCols(m.Subqueries).Union(scalar.Cols(m.Target.Cols...))
	if m.Conflict != nil {
		own = own.Union(scalar.Cols(m.Conflict.Excluded.Cols...))
	}
	return m.Subqueries, own
}

// Name implements Operator.
func (Modify) Name() string { return "Modify" }

// Derive implements Operator.
func (m Modify) Derive(p *Props, _ []*Props) {
	_, own := m.Hosted()
	p.Cols, p.Outer = m.Pass, p.Outer.Minus(own)
	for _, r := range m.Returns {
		p.Cols = p.Cols.Union(scalar.Cols(r.Scan.Cols...))
	}
	if m.Did != 0 {
		p.Define(m.Did, true)
	}
	p.Traits |= scalar.Volatile | scalar.SideEffects | scalar.Fallible | scalar.TraitsOf(partsOf(m).exprs...)
}

// Reads implements Operator.
func (m Modify) Reads() scalar.ColSet {
	_, own := m.Hosted()
	cols := scalar.ColsOf(partsOf(m).exprs...).Minus(own).Union(m.Pass).Union(m.Order.Cols())
	for _, col := range [...]scalar.ColID{m.Row, m.Source} {
		if col != 0 {
			cols = cols.With(col)
		}
	}
	return cols
}

// Remap implements Operator.
func (m Modify) Remap(by Mapper) Operator {
	m.Target.Cols, m.On, m.Order = by.Cols(m.Target.Cols), by.Exprs(m.On), by.Order(m.Order)
	m.Row, m.Source, m.Pass, m.Did = by.Col(m.Row), by.Col(m.Source), by.Set(m.Pass), by.Col(m.Did)
	m.Actions = mapEach(m.Actions, func(a Action) Action { return a.remap(by) })
	if m.Conflict != nil {
		conflict := *m.Conflict
		conflict.Action, conflict.Excluded.Cols = conflict.Action.remap(by), by.Cols(conflict.Excluded.Cols)
		m.Conflict = &conflict
	}
	m.Returns = mapEach(m.Returns, func(r Returned) Returned {
		r.Scan.Cols = by.Cols(r.Scan.Cols)
		return r
	})
	m.Subqueries = mapEach(m.Subqueries, func(s Subquery) Subquery { return s.remap(by) })
	return m
}

func (a Action) remap(m Mapper) Action {
	a.When, a.Rows = m.Expr(a.When), mapEach(a.Rows, m.Exprs)
	a.Set = mapEach(a.Set, func(s Assignment) Assignment { return Assignment{s.Ordinals, m.Expr(s.Value)} })
	return a
}

// Hash implements Operator.
func (m Modify) Hash() scalar.Hash { return scalar.Hash(m.Row).AddCols(m.Target.Cols...) }

// Equal implements Operator. Each Modify has a copy of its table, by which it differs from all others.
func (m Modify) Equal(other Operator) bool {
	o, ok := other.(Modify)
	return ok && m.Target.Table == o.Target.Table && partsOf(m).equal(partsOf(o))
}

// Describe implements Describer.
func (m Modify) Describe(d *Description) {
	d.Add("", m.Verb.String()+" "+aliased(m.Target.Table.FullName().String(), m.Target.Alias))
	d.Conds("where", m.On)
	for _, a := range m.Actions {
		if m.Verb == Merges {
			d.Add("when", a.Match.String())
		}
		m.describeAction(d, a, m.Verb == Merges)
	}
	if m.Conflict != nil {
		d.Add("on", strings.TrimSpace("conflict "+m.Conflict.SQL))
		m.describeAction(d, m.Conflict.Action, true)
	}
	d.Order("by", m.Order)
	d.Add("subqueries", texts(m.Subqueries, func(s Subquery) string { return s.text(d) })...)
}

func (m Modify) describeAction(d *Description, a Action, withVerb bool) {
	const shownRows = 3
	value := func(e *scalar.Expr) string {
		if e == nil {
			return "DEFAULT"
		}
		return d.Expr(e)
	}
	names := func(ordinals []int) string {
		return strings.Join(texts(ordinals, func(at int) string { return m.Target.Table.Columns[at].Name }), ", ")
	}
	if a.When != nil {
		d.Add("if", d.Expr(a.When))
	}
	if withVerb {
		d.Add("then", a.Verb.String())
	}
	d.Add("set", texts(a.Set, func(s Assignment) string { return names(s.Ordinals) + " = " + value(s.Value) })...)
	d.Add("columns", names(a.Ordinals))
	rows := texts(a.Rows[:min(len(a.Rows), shownRows)], func(row []*scalar.Expr) string {
		return "(" + strings.Join(texts(row, value), ", ") + ")"
	})
	if len(a.Rows) > shownRows {
		rows = append(rows, "...")
	}
	d.Add("values", rows...)
}

// Writes reports whether the query changes any table.
func (q *Query) Writes() bool { return Writes(q.Root) }

// Writes reports whether n, or a node below it, is a Modify.
func Writes(n *Node) bool { return n.Props().Traits.Has(scalar.SideEffects) && Contains[Modify](n) }
