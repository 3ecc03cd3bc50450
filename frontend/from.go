package frontend

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (b *binder) from(s *scope, list []*ast.Node) *logical.Node {
	if len(list) == 0 {
		return logical.New(logical.Values{Rows: [][]*scalar.Expr{nil}})
	}
	s.items = make([]*item, 0, max(len(list), 2))
	node := b.fromItem(s, list[0])
	for _, n := range list[1:] {
		b.descend()
		left, before := len(s.items), s.lookups
		right := b.fromItem(s, n)
		if s.usedSince(before, 0, left) {
			node = logical.New(logical.Apply{}, node, right)
		} else {
			node = logical.New(logical.Join{}, node, right)
		}
	}
	b.depth -= len(list) - 1
	return node
}

// usedSince reports whether one of a range of items was read after the given count of lookups.
func (s *scope) usedSince(lookups, from, to int) bool {
	return s.lookups > lookups && slices.ContainsFunc(s.items[from:to], func(it *item) bool {
		return it.usedAt > lookups
	})
}

func (b *binder) fromItem(s *scope, n *ast.Node) *logical.Node {
	if join := n.GetJoinExpr(); join != nil {
		return b.join(s, join)
	}
	node := b.singleItem(s, n)
	last(s.items).node = node
	return node
}

func (b *binder) singleItem(s *scope, n *ast.Node) *logical.Node {
	switch n := n.Node.(type) {
	case *ast.Node_RangeVar:
		return b.namedRelation(s, n.RangeVar)
	case *ast.Node_RangeSubselect:
		query := b.lockedWithin(s, b.selectOf(n.RangeSubselect.Subquery), n.RangeSubselect.Alias.GetAliasname())
		if !n.RangeSubselect.Lateral {
			s.visible = len(s.items)
		}
		r := b.query(s, query, logical.SubqueryBoundary)
		s.visible = 0
		b.addItem(s, &item{outputs: r.outputs, locks: r.locks}, n.RangeSubselect.Alias)
		return r.node
	case *ast.Node_RangeTableSample:
		return b.sample(s, n.RangeTableSample)
	case *ast.Node_RangeFunction:
		return b.tableFunction(s, n.RangeFunction)
	}
	unsupported(b.here(), construct(n.Node))
	return nil
}

func (b *binder) namedRelation(s *scope, v *ast.RangeVar) *logical.Node {
	pos, alias := b.pos(v.Location), v.Alias.GetAliasname()
	name := b.queried(catalog.Name{Schema: v.Schemaname, Name: v.Relname})
	b.grow(relationSize)
	it := &item{schema: name.Schema, name: name.Name}
	var node *logical.Node
	if c := s.findCTE(v); c != nil {
		node = b.readCTE(c, it, alias, pos)
	} else {
		node = b.readRelation(s, it, b.relationNamed(s, v, name), v)
	}
	node.Source.Pos = int32(pos)
	b.addItem(s, it, v.Alias)
	return node
}

// readRelation fills in the item for a table or a view.
func (b *binder) readRelation(s *scope, it *item, relation catalog.Relation, v *ast.RangeVar) *logical.Node {
	pos, alias := b.pos(v.Location), v.Alias.GetAliasname()
	lock, locked := s.lockOn(cmp.Or(alias, v.Relname))
	if view, ok := relation.(*catalog.View); ok && !locked {
		r := b.view(view, pos)
		it.outputs = r.outputs
		return r.node
	}
	t := b.asTable(relation, v)
	if t.Denied {
		b.deny(t, pos)
	}
	b.noteViews(t)
	if locked || b.systemColumns {
		t, it.showsSystem = t.WithSystemColumns(), b.systemColumns
	}
	it.table, it.reader = t, b.columns.ReadTable(t, alias)
	if locked {
		lock.Row = it.reader.Col(t.RowID())
		s.locked = append(s.locked, lock)
	}
	return it.reader.Node
}

func (b *binder) relationNamed(s *scope, v *ast.RangeVar, name catalog.Name) catalog.Relation {
	pos := b.pos(v.Location)
	if v.Catalogname != "" {
		unsupported(pos, "a database name before a schema")
	}
	relation, err := b.catalog.Relation(name)
	if errors.Is(err, catalog.ErrNotFound) {
		b.failOnRelation(name, s.cteNames(), pos)
	}
	check(pos, err)
	if b.checking {
		b.reads = append(b.reads, name)
	}
	return relation
}

// deny notes a read that the server would refuse. A plan may drop the read, and would drop the error with it.
func (b *binder) deny(t *catalog.Table, pos int) {
	if b.denied == nil {
		b.denied = &failure{pos: pos, message: "permission denied for table " + t.Name}
	}
}

func (b *binder) checkRights(f field, pos int) {
	if t := f.item.table; t != nil && t.Columns[f.at].Denied {
		b.deny(t, pos)
	}
}

func (b *binder) failOnRelation(name catalog.Name, known []string, pos int) {
	if lister, ok := b.catalog.(catalog.Lister); ok && !b.lenient {
		for _, other := range lister.Names() {
			if other.Name == name.Name {
				panic(&failure{pos, `relation "` + name.String() + `" does not exist`, other.String()})
			}
			known = append(known, other.String())
		}
	}
	failUnknown(pos, name.String(), known, "relation %q does not exist", name)
}

// addItem makes an item visible, under its alias if it has one.
func (b *binder) addItem(s *scope, it *item, alias *ast.Alias) {
	if alias != nil {
		it.schema, it.name = "", alias.Aliasname
		if alias.Colnames != nil {
			for i := len(it.outputs); i < it.width(); i++ {
				it.outputs = append(it.outputs, logical.Output{Name: it.table.Columns[i].Name})
			}
			it.outputs = b.renamed(it.name, it.outputs, stringsOf(alias.Colnames))
		}
	}
	b.searched(len(s.items))
	for _, other := range s.items {
		if other.name == it.name && other.schema == it.schema && it.name != "" {
			fail(b.here(), "table name %q is specified more than once", it.name)
		}
	}
	s.items = append(s.items, it)
}

// renamed returns outputs with new names for the leading ones.
func (b *binder) renamed(relation string, outputs []logical.Output, names []string) []logical.Output {
	if len(names) == 0 {
		return outputs
	}
	if len(names) > len(outputs) {
		fail(b.here(), "%q has %d columns, but %d are named", relation, len(outputs), len(names))
	}
	outputs = slices.Clone(outputs)
	for i, name := range names {
		outputs[i].Name = name
	}
	return outputs
}

// values binds VALUES, whose columns each take the common type of their rows.
func (b *binder) values(parent *scope, lists []*ast.Node) relation {
	s := &scope{parent: parent, clause: inValues}
	rows := b.rows(lists, func(n *ast.Node, _ int) *scalar.Expr { return b.expr(s, n) })
	names, types := make([]string, len(rows[0])), make([]scalar.Type, len(rows[0]))
	for k := range types {
		t, err := b.unifyColumn(rows, k)
		names[k], types[k] = "column"+strconv.Itoa(k+1), t
		if err != nil {
			fail(b.here(), "VALUES %v", err)
		}
	}
	return b.valuesOf(names, types, rows)
}

func (b *binder) unifyColumn(rows [][]*scalar.Expr, k int) (scalar.Type, error) {
	b.shareCollation(len(rows), func(i int) **scalar.Expr { return &rows[i][k] })
	defer b.checkCancelled()
	return logical.UnifyColumn(rows, k)
}

func (b *binder) rows(lists []*ast.Node, bind func(n *ast.Node, column int) *scalar.Expr) [][]*scalar.Expr {
	rows := make([][]*scalar.Expr, len(lists))
	for i, list := range lists {
		items := list.GetList().Items
		rows[i] = make([]*scalar.Expr, len(items))
		for k, n := range items {
			rows[i][k] = bind(n, k)
		}
		if len(items) != len(rows[0]) {
			fail(b.here(), "VALUES lists must all be the same length")
		}
	}
	return rows
}

func (b *binder) valuesOf(names []string, types []scalar.Type, rows [][]*scalar.Expr) relation {
	cols := b.newColumns(names, types)
	return relation{node: logical.New(logical.Values{Cols: cols, Rows: rows}), outputs: outputsOf(names, cols)}
}

func (b *binder) newColumns(names []string, types []scalar.Type) []scalar.ColID {
	cols := make([]scalar.ColID, len(types))
	for i, t := range types {
		cols[i] = b.columns.New(names[i], t)
	}
	return cols
}
