package sqlgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// The table that a statement changes is written as its target, with its conditions on that, so that the engine deals
// with concurrent changes as it would have. The engine joins it to the rest as it sees fit.

// wholeChange returns the Modify of n if RETURNING can express all that n does above it.
func wholeChange(n *physical.Node) (change *physical.Node, returning []logical.Item) {
	if project, ok := n.Op.(physical.Project); ok {
		n, returning = n.Inputs[0], project.Items
	}
	if _, ok := n.Op.(physical.Modify); !ok {
		return nil, nil
	}
	return n, returning
}

// whole is node for a statement or the definition of a CTE, which may be a change.
func (g *generator) whole(n *physical.Node) *block {
	if _, ok := n.Op.(physical.Sequence); ok && g.holdsRows && g.repeated == 0 && n.Inputs[1].Writes() {
		definition := g.produced(n.Inputs[0])
		g.hoisted = append(g.hoisted, definition)
		return g.whole(n.Inputs[1])
	}
	change, returning := wholeChange(n)
	if change == nil {
		return g.node(n)
	}
	b := g.modify(change)
	for _, it := range returning {
		b.cols[it.Col] = g.expr(b, it.Expr)
	}
	b.needed = n.Cols
	return b
}

// changeInCTE returns a block that reads what a change returns.
func (g *generator) changeInCTE(n *physical.Node) *block {
	b, name := g.modify(n), g.alias("changed")
	b.needed = n.Cols
	list := g.selectList(b)
	if list == nil {
		list = []item{{term{sql: "1", form: computed}, "one"}}
	}
	g.hoisted = append(g.hoisted, name+" AS "+enclose(b.render(list)))
	return g.named(name, name, b)
}

// modify returns a block whose select list becomes RETURNING.
func (g *generator) modify(n *physical.Node) *block {
	op := n.Op.(physical.Modify).Modify
	switch {
	case !g.dialect.changesRows:
		g.unsupported("%s", op.Verb)
	case !g.dialect.native && !g.isLast(n):
		g.unsupported("%s before a read, which would see its changes,", op.Verb)
	case op.Row != 0:
		g.unsupported("%s by a plan that was not made with the engine's Tune", op.Verb)
	}
	if g.err != nil {
		return &block{cols: terms{}}
	}
	alias := g.alias(cmp.Or(op.Target.Alias, op.Target.Table.Name))
	if op.Conflict != nil { // its SQL may have the name
		alias = g.quote(cmp.Or(op.Target.Alias, op.Target.Table.Name))
	}
	target := g.scanAs(op.Target, alias)
	b := g.changeSource(op, n.Inputs[0])
	maps.Copy(b.cols, target.cols)
	if op.Conflict != nil {
		maps.Copy(b.cols, g.scanAs(op.Conflict.Excluded, "excluded").cols)
	}
	g.host(b, op.Subqueries, n.Inputs[1:])
	result := &block{stage: sealed, change: g.changeText(op, target.from, b), cols: b.cols}
	if op.Verb == logical.Inserts && !g.dialect.native { // DuckDB forgets the alias
		alias = g.quote(op.Target.Table.Name)
	}
	for _, r := range op.Returns {
		if len(r.Scan.Cols) > 0 && r.Image != logical.Latest && !g.dialect.native {
			g.unsupported("the old or new row in RETURNING")
		}
		maps.Copy(result.cols, g.scanAs(r.Scan, [...]string{alias, "old", "new"}[r.Image]).cols)
	}
	result.cols[op.Did] = term{sql: "merge_action()", form: computed, varies: true}
	return result
}

// isLast reports whether a Modify is the statement itself, and no CTE of it.
func (g *generator) isLast(n *physical.Node) bool {
	top := g.plan.Root
	for len(top.Inputs) == 2 && top.Inputs[1].Writes() {
		top = top.Inputs[1]
	}
	change, _ := wholeChange(top)
	return change == n
}

// changeSource returns the rows that are inserted, or are paired with the target. It has no FROM if there are none.
func (g *generator) changeSource(op logical.Modify, n *physical.Node) *block {
	if values, ok := n.Op.(physical.Values); ok && len(values.Rows) == 1 && len(values.Cols) == 0 && op.Verb != logical.Merges {
		return &block{cols: terms{}, isImplied: true}
	}
	b := g.node(n)
	switch {
	case op.Verb == logical.Merges:
		return g.closed(b)
	case op.Verb != logical.Inserts:
		return g.joinable(b)
	}
	last := limiting
	if scalar.TraitsOf(op.Actions[0].Rows[0]...).Has(scalar.Fallible | scalar.Volatile) {
		last = windowing
	}
	return g.ordered(g.scoped(g.upTo(last, b), op.Actions[0].Rows[0]...), op.Order)
}

func (g *generator) changeText(op logical.Modify, target string, b *block) string {
	pairing := func(keyword string) string {
		return clause(keyword, b.from) + clause("WHERE ", conjunction(slices.Concat(b.where, g.engineConditions(b, op.On))))
	}
	switch op.Verb {
	case logical.Updates:
		return "UPDATE " + target + newline + g.setClause(op, op.Actions[0], b) + pairing("FROM ")
	case logical.Deletes:
		return "DELETE FROM " + target + pairing("USING ")
	case logical.Inserts:
		return "INSERT INTO " + target + g.inserted(op, op.Actions[0], b, !b.isImplied) + g.onConflict(op, b)
	}
	text := "MERGE INTO " + target + clause("USING ", b.from) + clause("ON ", cmp.Or(conjunction(g.engineConditions(b, op.On)), "TRUE"))
	for i, a := range op.Actions {
		if !g.dialect.native {
			a = guardedAction(a, op.Actions[:i])
		}
		text += newline + "WHEN " + a.Match.String()
		if a.When != nil {
			text += " AND " + g.expr(b, a.When).condition()
		}
		text += " THEN " + a.Verb.String()
		switch a.Verb {
		case logical.Updates:
			text += " " + g.setClause(op, a, b)
		case logical.Inserts:
			text += g.inserted(op, a, b, false)
		}
	}
	return text
}

// engineConditions writes the conditions by which the engine finds the rows to change or lock. PostgreSQL gets them
// without guards, as the statement had them: a guard would hide one from an index, and repeat a subquery.
func (g *generator) engineConditions(b *block, conds []*scalar.Expr) []term {
	if g.dialect.native {
		return g.exprs(b, conds)
	}
	return g.conditions(b, conds)
}

// guardedAction keeps the values of a MERGE from failing on rows that take another action, as they may on DuckDB.
func guardedAction(a logical.Action, earlier []logical.Action) logical.Action {
	guard := func(e *scalar.Expr) *scalar.Expr {
		if e == nil || !e.Traits().Has(scalar.Fallible) {
			return e
		}
		null := scalar.Const(scalar.Null, e.Type())
		var arms []*scalar.Expr
		for _, other := range earlier {
			if other.Match == a.Match {
				arms = append(arms, other.When, null)
			}
		}
		return scalar.New(scalar.OpCase, e.Type(), append(arms, cmp.Or(a.When, scalar.True), e, null)...)
	}
	a.Set = slices.Clone(a.Set)
	for i := range a.Set {
		a.Set[i].Value = guard(a.Set[i].Value)
	}
	if len(a.Rows) > 0 {
		a.Rows = [][]*scalar.Expr{scalar.Map(a.Rows[0], guard)}
	}
	return a
}

func clause(keyword, text string) string {
	if text == "" {
		return ""
	}
	return newline + keyword + text
}

func (g *generator) targetNames(op logical.Modify, ordinals []int) string {
	names := make([]string, len(ordinals))
	for i, at := range ordinals {
		names[i] = g.quote(op.Target.Table.Columns[at].Name)
	}
	return strings.Join(names, ", ")
}

// value writes one for a column, which may be nil.
func (g *generator) value(b *block, e *scalar.Expr) term {
	if e == nil {
		return term{sql: "DEFAULT"}
	}
	return g.expr(b, e)
}

func (g *generator) setClause(op logical.Modify, a logical.Action, b *block) string {
	var list []string
	for _, set := range a.Set {
		names := g.targetNames(op, set.Ordinals)
		if set.Value != nil && function.Is(set.Value, function.SetPartName) {
			list = append(list, names+g.expr(b, set.Value).sql)
			continue
		}
		if len(set.Ordinals) == 1 {
			list = append(list, names+" = "+g.value(b, set.Value).operand())
			continue
		}
		query := g.spread[set.Value.Col()]
		if query == "" || !g.dialect.native {
			g.unsupported("setting several columns to one row")
		}
		list = append(list, "("+names+") = "+query)
	}
	return "SET " + strings.Join(list, ", ")
}

func (g *generator) inserted(op logical.Modify, a logical.Action, b *block, selects bool) string {
	var text string
	if len(a.Ordinals) > 0 {
		text = " (" + g.targetNames(op, a.Ordinals) + ")"
	}
	if a.Overriding != "" {
		text += " OVERRIDING " + a.Overriding + " VALUE"
	}
	switch {
	case selects && len(a.Ordinals) == 0:
		return g.unsupported("an INSERT of a query without columns").sql
	case selects:
		return text + newline + b.render(unnamed(g.exprs(b, a.Rows[0])))
	case len(a.Ordinals) == 0:
		return text + " DEFAULT VALUES"
	}
	rows := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		rows[i] = "(" + joinTerms(each(b, row, g.value), ", ", term.bare) + ")"
	}
	return text + newline + "VALUES " + strings.Join(rows, ", ")
}

func (g *generator) onConflict(op logical.Modify, b *block) string {
	if op.Conflict == nil {
		return ""
	}
	a, text := op.Conflict.Action, newline+strings.TrimSpace("ON CONFLICT "+g.text(op.Conflict.SQL))
	if a.Verb == logical.Skips {
		return text + " DO NOTHING"
	}
	text += " DO UPDATE " + g.setClause(op, a, b)
	if a.When != nil {
		text += clause("WHERE ", g.expr(b, a.When).sql)
	}
	return text
}

// host gives b a term for each subquery of a logical.Host.
func (g *generator) host(b *block, subqueries []logical.Subquery, inputs []*physical.Node) {
	for i, sub := range subqueries {
		t := term{form: infix, varies: true, volatile: inputs[i].Props.Traits.Has(scalar.Volatile)}
		g.within(b, func() *block {
			rows := g.node(inputs[i])
			switch sub.Op {
			case scalar.OpExists:
				t.sql = "EXISTS " + enclose(rows.render(nil))
			case scalar.OpAny:
				t.sql = g.anyRow(b, g.upTo(windowing, rows), sub.Expr, inputs[i].Cols)
			default:
				value := g.onlyRow(rows, sub, inputs[i].Props.Facts().MaxRows > 1)
				t.sql, t.form, t.scale = value.sql, value.form, value.scale
			}
			return rows
		})
		b.cols[sub.Col] = t
	}
}

func (g *generator) onlyRow(rows *block, sub logical.Subquery, mayHaveSeveral bool) term {
	if mayHaveSeveral && g.dialect.hasLists {
		// DuckDB would fail on several rows even where the subquery is not reached.
		rows = g.upTo(filtering, rows)
		value := g.expr(rows, sub.Expr)
		list := term{sql: enclose(rows.render([]item{{term: g.expand("list($1)", value)}})), form: computed}
		return g.let(strings.NewReplacer("$1", "len($1)", "$2", "$1[1]").Replace(singleRowByCast), []term{list}, 0).
			scaled(value.scale)
	}
	if sub.Expr.Col() == 0 {
		rows = g.scoped(g.upTo(windowing, rows), sub.Expr)
	}
	if function.Is(sub.Expr, function.RowName) && g.dialect.native {
		g.spread[sub.Col] = enclose(rows.render(unnamed(g.exprs(rows, sub.Expr.Args()))))
	}
	value := g.expr(rows, sub.Expr)
	return term{sql: enclose(rows.render([]item{{term: value}})), form: computed, scale: value.scale}
}

// anyRow writes whether a test holds for any of some rows, as IN or ANY if it can, since engines make a join of those.
func (g *generator) anyRow(outer, rows *block, test *scalar.Expr, cols scalar.ColSet) string {
	var sought, found []term
	conds := scalar.AppendConjuncts(nil, test)
	for _, cond := range conds {
		if cond.Op() != scalar.OpEq || len(conds) > 1 && !g.dialect.native || g.dialect.takesEquality(cond.Arg(0).Type()) {
			break
		}
		left, right := cond.Arg(0), cond.Arg(1)
		if left.Cols().Intersects(cols) {
			left, right = right, left
		}
		if !left.Cols().Intersects(cols) {
			sought, found = append(sought, g.comparand(outer, left)), append(found, g.comparand(rows, right))
		}
	}
	if len(sought) < len(conds) {
		return "TRUE IN " + enclose(rows.render([]item{{term: g.expr(rows, test)}}))
	}
	return "(" + joinTerms(sought, ", ", term.bare) + ") IN " + enclose(rows.render(unnamed(found)))
}
