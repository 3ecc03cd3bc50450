package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// change is an INSERT, UPDATE, DELETE or MERGE that is being bound.
type change struct {
	logical.Modify
	// with is the scope of its WITH clause.
	with   *scope
	target *item
	// source yields the rows of the items in from.
	source *logical.Node
	from   *scope
}

// changeStatement is what the trees of those statements have in common.
type changeStatement interface {
	GetRelation() *ast.RangeVar
	GetWithClause() *ast.WithClause
	GetReturningClause() *ast.ReturningClause
}

// changeOf returns nil for any other statement.
func changeOf(n *ast.Node) (changeStatement, logical.Verb) {
	switch v := n.Node.(type) {
	case *ast.Node_InsertStmt:
		return v.InsertStmt, logical.Inserts
	case *ast.Node_UpdateStmt:
		return v.UpdateStmt, logical.Updates
	case *ast.Node_DeleteStmt:
		return v.DeleteStmt, logical.Deletes
	case *ast.Node_MergeStmt:
		return v.MergeStmt, logical.Merges
	}
	return nil, 0
}

// statement binds a query or a change.
func (b *binder) statement(parent *scope, n *ast.Node, boundary logical.Boundary) relation {
	stmt, verb := changeOf(n)
	if stmt == nil {
		return b.query(parent, b.selectOf(n), boundary)
	}
	b.descend()
	b.grow(relationSize)
	pos := b.pos(stmt.GetRelation().Location)
	c := &change{Modify: logical.Modify{Verb: verb}, with: b.with(parent, stmt.GetWithClause())}
	c.target, c.from = b.targetItem(stmt.GetRelation()), &scope{parent: c.with}
	switch stmt := stmt.(type) {
	case *ast.InsertStmt:
		b.insert(c, stmt)
	case *ast.UpdateStmt:
		s := b.pair(c, stmt.FromClause, stmt.WhereClause)
		b.settingParams = true
		c.Actions = []logical.Action{{Verb: verb, Set: b.assignments(s, c.target.table, stmt.TargetList)}}
		b.settingParams = false
	case *ast.DeleteStmt:
		b.pair(c, stmt.UsingClause, stmt.WhereClause)
		c.Actions = []logical.Action{{Verb: verb}}
	case *ast.MergeStmt:
		b.merge(c, stmt)
	}
	check(pos, c.SetTarget(c.target.reader))
	r := b.returning(c, stmt.GetReturningClause())
	if stmt.GetWithClause() != nil {
		r.node = c.with.ctes.anchor(r.node)
	}
	r.node.Source.Boundary, r.node.Source.Pos = boundary, int32(pos)
	b.depth--
	return r
}

func (b *binder) targetItem(v *ast.RangeVar) *item {
	name := b.queried(catalog.Name{Schema: v.Schemaname, Name: v.Relname})
	t := b.asTable(b.relationNamed(nil, v, name), v).WithSystemColumns()
	it := &item{schema: name.Schema, name: name.Name, table: t, showsSystem: b.systemColumns}
	if v.Alias != nil {
		it.schema, it.name = "", v.Alias.Aliasname
	}
	it.reader = b.columns.ReadTable(t, v.Alias.GetAliasname())
	return it
}

// asTable returns a relation whose rows are changed or locked. That is left to the engine for a view, of which it
// gives just the columns.
func (b *binder) asTable(r catalog.Relation, v *ast.RangeVar) *catalog.Table {
	pos := b.pos(v.Location)
	if t, ok := r.(*catalog.Table); ok {
		if !v.Inh && t.HasChildren {
			unsupported(pos, "ONLY on a table with partitions or children")
		}
		return t
	}
	t := &catalog.Table{Schema: r.FullName().Schema, Name: r.FullName().Name, Virtual: true}
	for _, out := range b.view(r.(*catalog.View), pos).outputs {
		t.Columns = append(t.Columns, catalog.Column{Name: out.Name, Type: b.columns.Get(out.Col).Type()})
	}
	return t
}

// pair binds the relations that are joined to the target, and the condition. It returns the scope that has them all.
func (b *binder) pair(c *change, from []*ast.Node, cond *ast.Node) *scope {
	c.source = b.from(c.from, from)
	s := b.scopeOf(c, append([]*item{c.target}, c.from.items...)...)
	if cond.GetCurrentOfExpr() != nil {
		unsupported(b.here(), "WHERE CURRENT OF")
	}
	if cond != nil {
		c.On = b.conjuncts(s, cond, nil)
	}
	return s
}

func (b *binder) scopeOf(c *change, items ...*item) *scope {
	s := &scope{parent: c.with, clause: inChange}
	for _, it := range items {
		b.addItem(s, it, nil)
	}
	return s
}

// assignments binds a SET clause.
func (b *binder) assignments(s *scope, t *catalog.Table, list []*ast.Node) (set []logical.Assignment) {
	ordinals := b.targetColumns(t, list)
	for i, n := range list {
		value, at := n.GetResTarget().Val, ordinals[i]
		several := value.GetMultiAssignRef()
		row := several.GetSource().GetRowExpr()
		switch {
		case several == nil:
		case row != nil && len(row.Args) == int(several.Ncolumns):
			value = row.Args[several.Colno-1]
		case several.Source.GetSubLink().GetSubLinkType() != ast.SubLinkType_EXPR_SUBLINK:
			fail(b.here(), "%d columns must be set to as many values, or to a subquery", several.Ncolumns)
		case n.GetResTarget().Indirection != nil:
			unsupported(b.here(), "setting a subscript or a field from a subquery of several columns")
		case several.Colno == 1:
			set = append(set, b.assignedRow(s, t, ordinals[i:i+int(several.Ncolumns)], several.Source.GetSubLink()))
			continue
		default:
			continue
		}
		assignment := logical.Assignment{Ordinals: []int{at}}
		if steps := n.GetResTarget().Indirection; steps != nil {
			assignment.Value = b.partValue(s, value, t.Columns[at], steps)
		} else {
			assignment.Value = b.columnValue(s, value, t.Columns[at])
		}
		set = append(set, assignment)
	}
	return set
}

func (b *binder) assignedRow(s *scope, t *catalog.Table, ordinals []int, link *ast.SubLink) logical.Assignment {
	r := b.nested(s, link, true)
	if len(r.outputs) != len(ordinals) {
		fail(b.pos(link.Location), "the subquery has %d columns, but %d are set", len(r.outputs), len(ordinals))
	}
	values := b.arm(r).Values
	for i, at := range ordinals {
		values[i] = b.assigned(values[i], t.Columns[at])
	}
	if len(values) > 1 {
		values[0] = function.NewRecord(slices.Clone(values)...)
	}
	return logical.Assignment{Ordinals: ordinals, Value: scalar.Subquery(r.node, values[0])}
}

// targetColumns returns the ordinals of those that a list names.
func (b *binder) targetColumns(t *catalog.Table, list []*ast.Node) []int {
	var names []string
	ordinals := make([]int, len(list))
	items := []*item{{table: t}}
	for i, n := range list {
		target := n.GetResTarget()
		pos := b.pos(target.Location)
		f := b.findField(items, target.Name, true, pos)
		if f.item == nil {
			failUnknown(pos, target.Name, fieldNames(items), "column %q of table %q does not exist", target.Name, t.Name)
		}
		ordinals[i] = f.at
		if target.Indirection == nil {
			names = append(names, f.name())
		}
	}
	requireDistinct(names, b.here())
	return ordinals
}

// columnValue returns nil for DEFAULT.
func (b *binder) columnValue(s *scope, n *ast.Node, c catalog.Column) *scalar.Expr {
	if n.GetSetToDefault() != nil {
		return nil
	}
	return b.assigned(b.expr(s, n), c)
}

// assigned converts a value for a column. A server may have casts for its own types that Weir does not know.
func (b *binder) assigned(e *scalar.Expr, c catalog.Column) *scalar.Expr {
	converted, err := function.Assign(e, keepingCollation(c.Type, e.Type()))
	switch {
	case err == nil:
		b.noteParams(converted, paramDepth)
		return converted
	case isTyped(e) && b.resolver != nil && (!function.Knows(c.Type) || !function.Knows(e.Type())):
		return e
	}
	fail(b.here(), "column %q: %v", c.Name, err)
	return nil
}

func (b *binder) merge(c *change, stmt *ast.MergeStmt) {
	both := b.pair(c, []*ast.Node{stmt.SourceRelation}, stmt.JoinCondition)
	for _, n := range stmt.MergeWhenClauses {
		when := n.GetMergeWhenClause()
		s, action := both, logical.Action{Verb: logical.Skips}
		switch when.MatchKind {
		case ast.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_TARGET:
			s, action.Match = b.scopeOf(c, c.from.items...), logical.OnlyInSource
		case ast.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_SOURCE:
			s, action.Match = b.scopeOf(c, c.target), logical.OnlyInTarget
		}
		if slices.ContainsFunc(c.Actions, func(a logical.Action) bool { return a.Match == action.Match && a.When == nil }) {
			fail(b.here(), "a WHEN clause is unreachable after one without a condition")
		}
		switch t := c.target.table; when.CommandType {
		case ast.CmdType_CMD_UPDATE:
			action.Verb, action.Set = logical.Updates, b.assignments(s, t, when.TargetList)
		case ast.CmdType_CMD_DELETE:
			action.Verb = logical.Deletes
		case ast.CmdType_CMD_INSERT:
			action = b.insertedValues(s, t, when.TargetList, [][]*ast.Node{when.Values})
			action.Overriding = overriding(when.Override)
		}
		if when.Condition != nil {
			action.When = b.boolean(s, when.Condition, "WHEN")
		}
		c.Actions = append(c.Actions, action)
	}
}
