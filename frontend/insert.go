package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// insert binds the query for the rows of an INSERT, with every column of the table in order.
func (d *definer) insert(stmt *ast.InsertStmt) {
	t, pos := d.findTable(stmt.Relation), d.pos(stmt.Relation.Location)
	if d.definitionOf(t) != nil {
		fail(pos, "cannot change materialized view %q", t.Name)
	}
	if stmt.OnConflictClause != nil || stmt.ReturningClause != nil {
		unsupported(pos, "ON CONFLICT or RETURNING")
	}
	targets, with := d.insertTargets(t, stmt.Cols), d.with(nil, stmt.WithClause)
	r := d.insertSource(with, stmt.SelectStmt.GetSelectStmt(), t, targets)
	if given := len(r.outputs); given > len(targets) || given < len(targets) && stmt.Cols != nil {
		fail(pos, "INSERT has %d expressions for %d target columns", given, len(targets))
	}
	row := logical.Arm{Node: r.node, Values: make([]*scalar.Expr, len(t.Columns))}
	for i, value := range d.arm(r).Values {
		row.Values[targets[i]] = value
	}
	names, types := make([]string, len(t.Columns)), make([]scalar.Type, len(t.Columns))
	for i, c := range t.Columns {
		names[i], types[i] = c.Name, c.Type
		if row.Values[i] == nil {
			row.Values[i] = d.columnDefault(c)
		}
	}
	node, cols, err := d.columns.Conform(row, names, types, function.Assign)
	check(pos, err)
	if stmt.WithClause != nil {
		node = with.ctes.anchor(node)
	}
	d.result = Result{Table: t, Query: &logical.Query{Root: node, Columns: d.columns, Output: outputsOf(names, cols)}}
}

func (d *definer) insertTargets(t *catalog.Table, cols []*ast.Node) []int {
	if cols == nil {
		all := make([]int, len(t.Columns))
		for i := range all {
			all[i] = i
		}
		return all
	}
	names := make([]string, len(cols))
	for i, n := range cols {
		names[i] = n.GetResTarget().Name
		if n.GetResTarget().Indirection != nil {
			unsupported(d.here(), "a subscript or field selection")
		}
	}
	return d.draftOf(t).ordinalsOf(names, d.pos(cols[0].GetResTarget().Location))
}

// insertSource converts each item of a plain VALUES for its own column, so that rows need no common type.
func (d *definer) insertSource(with *scope, stmt *ast.SelectStmt, t *catalog.Table, targets []int) relation {
	if stmt == nil {
		return d.valuesOf(nil, nil, [][]*scalar.Expr{nil})
	}
	if stmt.ValuesLists == nil || !isBare(stmt) {
		return d.query(with, stmt, logical.NoBoundary)
	}
	s := &scope{parent: with, clause: inValues}
	rows := d.rows(stmt.ValuesLists, func(n *ast.Node, k int) *scalar.Expr {
		if k >= len(targets) {
			fail(d.pos(locationOf(n)), "INSERT has more expressions than target columns")
		}
		if n.GetSetToDefault() != nil {
			return d.columnDefault(t.Columns[targets[k]])
		}
		return d.must(function.Assign(d.expr(s, n), t.Columns[targets[k]].Type))
	})
	var names []string
	var types []scalar.Type
	for _, at := range targets[:len(rows[0])] {
		names, types = append(names, t.Columns[at].Name), append(types, t.Columns[at].Type)
	}
	return d.valuesOf(names, types, rows)
}

func (d *definer) columnDefault(c catalog.Column) *scalar.Expr {
	if c.Default == nil {
		return null(c.Type)
	}
	if f := c.Default.Func(); f != nil && f.Name == engineDefaultName {
		fail(d.here(), "column %q needs a value: Weir cannot compute its default", c.Name)
	}
	return c.Default
}
