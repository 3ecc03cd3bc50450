package reuse

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/imply"
	"github.com/weir/weir/scalar"
)

// A match is a request as a share of a view's definition. An expression of the query goes through two steps: it is
// restated on the columns of the cover, and then read from those of the view's table.
type match struct {
	*share
	contents
	query   *summary
	view    *logical.Reader
	prover  imply.Prover
	classes logical.Classes
	// inexact are the columns of a grouped view's table in which one value stands for others that are merely equal.
	inexact scalar.ColSet
	// reason is why the view cannot serve, once that is known.
	reason string
}

// from returns the request's rows as they come from a view, not yet normalized, or else why they cannot.
func (r *request) from(v *catalog.MaterializedView, c *rules.Context, columns *logical.Columns,
) (*logical.Node, string) {
	d := v.Definition.(*definition)
	if d.grouped && r.grouping == nil {
		return nil, "it has groups, and the query reads single rows"
	}
	m := &match{query: r.summary, prover: imply.Prover{UnorderedText: c.UnorderedText}}
	var rows *cover
	rows, m.contents = d.instance(columns)
	// A lookup without the columns that the query needs is left out, and the table joined again.
	m.share = rows.pair(r.block, func(i, place int) bool { return d.outline.reads[place].serves(&r.needs.reads[i]) })
	if m.misfit() != "" || !m.isPaired() {
		m.share = rows.pair(r.block, nil)
	}
	if reason := m.misfit(); reason != "" {
		return nil, reason
	}
	m.view, m.classes = columns.ReadTable(v.Table, ""), classesOf(rows.conds)
	if m.classes.Len() > 0 {
		m.contents = m.mapped(m.canonical)
	}
	tree := m.answer()
	if m.reason != "" {
		return nil, m.reason
	}
	return tree, ""
}

func (m *match) isPaired() bool {
	return slices.ContainsFunc(m.places, func(place int) bool { return place >= 0 })
}

// misfit returns why the view's joins are not the query's, or nothing.
func (m *match) misfit() string {
	for i, t := range m.tables {
		if m.places[i] >= 0 && t.Table.RowSecurity {
			return "row security may hide rows of " + t.Table.Name + " from the user"
		}
	}
	if t := m.surplus(); t != nil {
		return "its join to " + t.Table.Name + " may drop or repeat rows"
	}
	if !m.isPaired() || !m.joinsAlike() {
		return "it joins the tables in another way"
	}
	return ""
}

func (m *match) fail(reason string) {
	if m.reason == "" {
		m.reason = reason
	}
}

func (m *match) text(e *scalar.Expr) string {
	return scalar.Format(e, func(col scalar.ColID) string { return m.cover.columns.Get(col).Name })
}

func (m *match) answer() *logical.Node {
	conds := m.leftOver()
	if m.reason != "" {
		return nil
	}
	q, rows := m.query, m.rows(conds)
	switch {
	case q.grouping == nil:
		return q.over(rows, m.value)
	case !m.grouped:
		calls := make([]logical.Call, len(q.calls))
		for i, call := range q.calls {
			calls[i] = mapCall(call, m.value)
		}
		return m.regroup(rows, calls, nil)
	}
	return m.answerFromGroups(rows, conds)
}

// leftOver checks that the query's conditions imply the view's, and returns those that the view's do not imply.
func (m *match) leftOver() (conds []*scalar.Expr) {
	for _, cond := range m.equalities {
		if a, b, _ := cond.EquatedCols(); m.classes.Of(a) < 0 || m.classes.Of(a) != m.classes.Of(b) {
			conds = append(conds, m.canonical(cond))
		}
	}
	for _, cond := range m.own {
		conds = append(conds, m.canonical(cond))
	}
	return m.beyond(conds, m.filter)
}

// beyond checks that conds imply those that the view has applied, and returns the ones that are still to apply.
func (m *match) beyond(conds, applied []*scalar.Expr) []*scalar.Expr {
	for _, cond := range applied {
		if !m.follows(cond, conds) {
			m.fail("it has only the rows where " + m.text(cond))
		}
	}
	return slices.DeleteFunc(conds, func(cond *scalar.Expr) bool { return m.follows(cond, applied) })
}

func (m *match) follows(cond *scalar.Expr, from []*scalar.Expr) bool {
	return has(from, cond) || len(from) > 0 && m.prover.Implies(scalar.And(from...), cond)
}

// rows returns those of the view, joined to the tables that it lacks, and filtered.
func (m *match) rows(conds []*scalar.Expr) *logical.Node {
	joined := m.view.Node
	for i, t := range m.tables {
		if m.places[i] < 0 {
			joined = logical.New(logical.Join{Kind: t.kind, Conds: scalar.Map(t.on, m.value)}, joined, t.rows())
		}
	}
	return filter(joined, scalar.Map(conds, m.condition))
}

// condition reads a restated condition from the view.
func (m *match) condition(cond *scalar.Expr) *scalar.Expr {
	if cond.Traits().Has(scalar.Pinned) && cond.Cols().Intersects(m.cover.cols) {
		m.fail("only the table itself can test " + m.text(cond))
	}
	if m.read(cond) == nil {
		cond = m.byPeriod(cond)
	}
	return m.mustRead(cond)
}

// byPeriod returns a bound on a column as one on a period that the view has, if it falls between two of those:
//
//	day >= '2025-01-01'  →  extract(year FROM day) >= 2025
func (m *match) byPeriod(cond *scalar.Expr) *scalar.Expr {
	if !cond.Op().IsComparison() || cond.Arg(0).Col() == 0 || cond.Arg(1).Op() != scalar.OpConst {
		return cond
	}
	for _, period := range m.stored {
		if period == nil || !cond.Arg(0).Equal(ranges.Column(period)) {
			continue
		}
		atBound := period.Substitute(cond.Cols(), func(*scalar.Expr) *scalar.Expr { return cond.Arg(1) })
		v, err := scalar.Eval(atBound, nil)
		if err != nil || v.IsNull() {
			continue
		}
		coarse := scalar.Compare(cond.Op(), period, scalar.Const(v, period.Type()))
		if r, ok := ranges.Of(cond.Op(), period, coarse.Arg(1)); ok && r.Exact &&
			m.follows(cond, r.Conds()) && m.follows(scalar.And(r.Conds()...), []*scalar.Expr{cond}) {
			return coarse
		}
	}
	return cond
}

// restated returns an expression of the query on the cover's columns, one of each set that its joins make the same.
func (m *match) restated(e *scalar.Expr) *scalar.Expr { return m.canonical(m.restate(e)) }

func (m *match) canonical(e *scalar.Expr) *scalar.Expr {
	if m.classes.Len() == 0 || e.Traits().Has(scalar.Pinned) {
		return e
	}
	return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		for _, col := range m.classes.Members(m.classes.Of(ref.Col())) {
			if same := m.cover.columns.Ref(col); same.Type() == ref.Type() && inexact(m.cover.columns, col).Empty() {
				return same
			}
		}
		return ref
	})
}

// value reads an expression of the query from the view.
func (m *match) value(e *scalar.Expr) *scalar.Expr { return m.mustRead(m.restated(e)) }

func (m *match) mustRead(e *scalar.Expr) *scalar.Expr {
	if read := m.read(e); read != nil {
		return read
	}
	if _, lacks := m.lookUp(e); lacks != nil {
		m.fail("it lacks the column " + m.text(lacks))
	} else {
		m.fail("its groups have merged values that " + m.text(e) + " tells apart")
	}
	return e
}

// read returns a restated expression on the columns of the view's table, or nil.
func (m *match) read(e *scalar.Expr) *scalar.Expr {
	read, lacks := m.lookUp(e)
	if lacks != nil || read.Col() == 0 && logical.TellsApart(read, m.inexact) {
		return nil
	}
	return read
}

// lookUp puts the view's columns in place of the largest parts of e that they hold. It also returns a column of
// the cover that is left, if any is.
func (m *match) lookUp(e *scalar.Expr) (read, lacks *scalar.Expr) {
	if !e.Cols().Intersects(m.cover.cols) {
		return e, nil
	}
	if ordinal := slices.IndexFunc(m.stored, e.Equal); ordinal >= 0 {
		col := m.view.Col(ordinal)
		if m.grouped && e.Cols().Intersects(scalar.ColsOf(m.keys...)) {
			m.inexact = m.inexact.Union(inexact(m.cover.columns, col))
		}
		return m.cover.columns.Ref(col), nil
	}
	if e.Col() != 0 {
		return e, e
	}
	read = e.MapArgs(func(arg *scalar.Expr) *scalar.Expr {
		if lacks == nil {
			arg, lacks = m.lookUp(arg)
		}
		return arg
	})
	return read, lacks
}
