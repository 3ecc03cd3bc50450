package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (b *binder) insert(c *change, stmt *ast.InsertStmt) {
	action, source := b.insertion(c.with, c.target.table, stmt)
	c.Actions, c.source, c.Order = []logical.Action{action}, source.node, source.order
	if stmt.OnConflictClause != nil {
		c.Conflict = b.onConflict(c, stmt.OnConflictClause)
	}
}

// insertion returns the action of an INSERT, and the rows for which it is carried out. Each item of a plain VALUES is
// converted for its own column, so that rows need no common type.
func (b *binder) insertion(with *scope, t *catalog.Table, stmt *ast.InsertStmt) (action logical.Action, source relation) {
	if query := stmt.SelectStmt.GetSelectStmt(); query != nil && (query.ValuesLists == nil || !isBare(query)) {
		source = b.query(with, query, logical.NoBoundary)
		values := b.arm(source).Values
		action = b.insertAction(t, stmt.Cols, len(values))
		for i, at := range action.Ordinals {
			values[i] = b.assigned(values[i], t.Columns[at])
		}
		action.Rows = [][]*scalar.Expr{values}
	} else {
		rows := make([][]*ast.Node, max(len(query.GetValuesLists()), 1))
		for i, list := range query.GetValuesLists() {
			rows[i] = list.GetList().Items
		}
		source = b.valuesOf(nil, nil, [][]*scalar.Expr{nil})
		action = b.insertedValues(&scope{parent: with, clause: inValues}, t, stmt.Cols, rows)
	}
	action.Overriding = overriding(stmt.Override)
	return action, source
}

func overriding(kind ast.OverridingKind) string {
	switch kind {
	case ast.OverridingKind_OVERRIDING_SYSTEM_VALUE:
		return "SYSTEM"
	case ast.OverridingKind_OVERRIDING_USER_VALUE:
		return "USER"
	}
	return ""
}

// insertAction returns one without rows, for so many values.
func (b *binder) insertAction(t *catalog.Table, cols []*ast.Node, given int) logical.Action {
	if slices.ContainsFunc(cols, func(n *ast.Node) bool { return n.GetResTarget().Indirection != nil }) {
		unsupported(b.here(), "an INSERT into a subscript or a field")
	}
	action := logical.Action{Match: logical.OnlyInSource, Verb: logical.Inserts, Ordinals: b.targetColumns(t, cols)}
	for i := 0; cols == nil && i < min(given, len(t.Declared().Columns)); i++ {
		action.Ordinals = append(action.Ordinals, i)
	}
	if given != len(action.Ordinals) {
		fail(b.here(), "INSERT has %d expressions for %d target columns", given, len(action.Ordinals))
	}
	return action
}

func (b *binder) insertedValues(s *scope, t *catalog.Table, cols []*ast.Node, rows [][]*ast.Node) logical.Action {
	if room := cmp.Or(len(cols), len(t.Declared().Columns)); len(rows[0]) > room {
		fail(b.pos(locationOf(rows[0][room])), "INSERT has more expressions than target columns")
	}
	action := b.insertAction(t, cols, len(rows[0]))
	for _, items := range rows {
		if len(items) != len(rows[0]) {
			fail(b.pos(locationOf(items[0])), "VALUES lists must all be the same length")
		}
		row := make([]*scalar.Expr, len(items))
		for k, n := range items {
			row[k] = b.columnValue(s, n, t.Columns[action.Ordinals[k]])
		}
		action.Rows = append(action.Rows, row)
	}
	return action
}

func (b *binder) onConflict(c *change, clause *ast.OnConflictClause) *logical.Conflict {
	t, pos, excluded := c.target.table, b.pos(clause.Location), b.imageItem(c, "excluded")
	conflict := &logical.Conflict{Arbiters: t.UniqueIndexes(), Action: logical.Action{Verb: logical.Skips}}
	if clause.Infer != nil {
		conflict.Arbiters, conflict.SQL = b.arbiters(c.target, clause.Infer), b.conflictTarget(clause.Infer)
	}
	if clause.Action == ast.OnConflictAction_ONCONFLICT_UPDATE {
		if clause.Infer == nil {
			fail(pos, "ON CONFLICT DO UPDATE needs the columns of a key, or the name of a constraint")
		}
		s := b.scopeOf(c, c.target, excluded)
		conflict.Action = logical.Action{Verb: logical.Updates, Set: b.assignments(s, t, clause.TargetList)}
		if clause.WhereClause != nil {
			conflict.Action.When = b.boolean(s, clause.WhereClause, "WHERE")
		}
	}
	conflict.Excluded = excluded.reader.Scan()
	return conflict
}

func (b *binder) arbiters(target *item, infer *ast.InferClause) []*catalog.Index {
	t := target.table
	if infer.Conname != "" {
		return slices.DeleteFunc(t.UniqueIndexes(), func(index *catalog.Index) bool { return index.Name != infer.Conname })
	}
	s := rowScope(&draft{Table: t})
	s.items[0].name = target.name
	var keys []*scalar.Expr
	for _, n := range infer.IndexElems {
		if part := n.GetIndexElem(); part.Expr != nil {
			keys = append(keys, b.expr(s, part.Expr))
		} else {
			keys = append(keys, b.resolve(s, reference{name: part.Name, pos: b.pos(infer.Location)}))
		}
	}
	if infer.WhereClause == nil {
		return t.Arbiters(keys, nil)
	}
	return t.Arbiters(keys, b.boolean(s, infer.WhereClause, "WHERE"))
}

// conflictTarget returns what follows ON CONFLICT as it is written, since the server matches its form with an index.
func (b *binder) conflictTarget(infer *ast.InferClause) string {
	text := b.deparse(&ast.Node{Node: &ast.Node_InsertStmt{InsertStmt: &ast.InsertStmt{
		Relation:         &ast.RangeVar{Relname: "t", Inh: true},
		OnConflictClause: &ast.OnConflictClause{Action: ast.OnConflictAction_ONCONFLICT_NOTHING, Infer: infer},
	}}})
	_, target, _ := strings.Cut(strings.TrimSuffix(text, " DO NOTHING"), "ON CONFLICT ")
	return target
}

// insertRows binds a plain INSERT as the query for its rows, with every column of the table in order.
func (d *definer) insertRows(stmt *ast.InsertStmt) {
	t, pos := d.findTable(stmt.Relation), d.pos(stmt.Relation.Location)
	if d.definitionOf(t) != nil {
		fail(pos, "cannot change materialized view %q", t.Name)
	}
	if stmt.OnConflictClause != nil || stmt.ReturningClause != nil {
		fail(pos, "an INSERT with ON CONFLICT or RETURNING is for Bind, not for a Loader")
	}
	with := d.with(nil, stmt.WithClause)
	action, source := d.insertion(with, t, stmt)
	names, types := make([]string, len(t.Columns)), make([]scalar.Type, len(t.Columns))
	for i, c := range t.Columns {
		names[i], types[i] = c.Name, c.Type
	}
	rows := make([][]*scalar.Expr, len(action.Rows))
	for i, given := range action.Rows {
		rows[i] = d.withDefaults(t, action.Ordinals, given)
	}
	arm := logical.Arm{Node: source.node, Values: rows[0]}
	if len(rows) > 1 {
		arm = d.arm(d.valuesOf(names, types, rows))
	}
	node, cols, err := d.columns.Conform(arm, names, types, function.Assign)
	check(pos, err)
	if stmt.WithClause != nil {
		node = with.ctes.anchor(node)
	}
	d.result = Result{Table: t, Query: &logical.Query{Root: node, Columns: d.columns, Output: outputsOf(names, cols)}}
}

func (d *definer) withDefaults(t *catalog.Table, ordinals []int, given []*scalar.Expr) []*scalar.Expr {
	row := make([]*scalar.Expr, len(t.Columns))
	for i, at := range ordinals {
		row[at] = given[i]
	}
	for i, c := range t.Columns {
		switch {
		case row[i] != nil:
		case c.Default == nil:
			row[i] = null(c.Type)
		case c.Default.Func() != nil && c.Default.Func().Name == engineDefaultName:
			fail(d.here(), "column %q needs a value: Weir cannot compute its default", c.Name)
		default:
			row[i] = c.Default
		}
	}
	return row
}
