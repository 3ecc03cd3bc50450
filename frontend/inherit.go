package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// inherit records that a scan of the named table also yields the rows of t.
func (d *definer) inherit(t *draft, from *ast.RangeVar) {
	d.skip("inheritance outside a schema")
	parent := d.draftOf(d.findTable(from))
	if slices.Contains(d.withAncestors(parent.FullName()), t.FullName()) {
		fail(d.pos(from.Location), "table %q cannot inherit from itself", t.Name)
	}
	d.heirs[parent.FullName()] = append(d.heirs[parent.FullName()], t.FullName())
	parent.HasChildren = true
	d.commit(parent)
}

// hasHeirs reports whether other tables have inherited from one.
func (l *Loader) hasHeirs(name catalog.Name) bool {
	_, ok := l.heirs[name]
	return ok
}

// renameHeir keeps a table without children in its place among its ancestors.
func (l *Loader) renameHeir(was, now catalog.Name) {
	l.unenforced[now] = l.unenforced[was]
	delete(l.unenforced, was)
	for _, heirs := range l.heirs {
		if at := slices.Index(heirs, was); at >= 0 {
			heirs[at] = now
		}
	}
}

// dropHeir forgets the inheritance of a table that is dropped, whose name another may take.
func (l *Loader) dropHeir(name catalog.Name) {
	delete(l.unenforced, name)
	delete(l.heirs, name)
	for parent, heirs := range l.heirs {
		l.heirs[parent] = slices.DeleteFunc(heirs, func(heir catalog.Name) bool { return heir == name })
	}
}

// children returns the partitions and the heirs of a table.
func (l *Loader) children(t *catalog.Table) (children []*catalog.Table) {
	names := slices.Clone(l.heirs[t.FullName()])
	if t.Partitioning != nil {
		for _, part := range t.Partitioning.Partitions() {
			names = append(names, part.Name)
		}
	}
	for _, name := range names {
		if child, ok := l.existing(name).(*catalog.Table); ok {
			children = append(children, child)
		}
	}
	return children
}

// withAncestors returns a table's name, and those of the tables whose scans yield its rows too.
func (l *Loader) withAncestors(name catalog.Name) []catalog.Name {
	names := []catalog.Name{name}
	for i := 0; i < len(names); i++ {
		t, ok := l.existing(names[i]).(*catalog.Table)
		if ok && l.parentOf(t) != nil && !slices.Contains(names, t.PartitionOf) {
			names = append(names, t.PartitionOf)
		}
		for parent, heirs := range l.heirs {
			if slices.Contains(heirs, names[i]) && !slices.Contains(names, parent) {
				names = append(names, parent)
			}
		}
	}
	return names
}

// passDown repeats on the descendants of a table what an ALTER TABLE has done to its columns.
func (d *definer) passDown(parent *catalog.Table, cmds []*ast.Node) {
	for _, child := range d.children(parent) {
		t := d.draftOf(child)
		for _, n := range cmds {
			t.follow(parent, n.GetAlterTableCmd())
		}
		d.distrust(t.Table)
		d.put(t.Table)
		d.passDown(t.Table, cmds)
	}
}

// follow gives t the change that a command has made to a column of its parent.
func (t *draft) follow(parent *catalog.Table, cmd *ast.AlterTableCmd) {
	name := cmd.Name
	if cmd.Subtype == ast.AlterTableType_AT_AddColumn {
		name = cmd.Def.GetColumnDef().Colname
	}
	from := parent.Ordinal(name)
	if from < 0 || t.foreign {
		return
	}
	changed := parent.Columns[from]
	at, exists := t.lookup(name)
	if !exists {
		if changed.Generated != nil {
			changed.Generated = overColumnsOf(t.Table, parent, changed.Generated)
		}
		t.addColumn(changed)
		return
	}
	switch own := &t.Columns[at]; cmd.Subtype {
	case ast.AlterTableType_AT_SetNotNull, ast.AlterTableType_AT_DropNotNull:
		own.NotNull = changed.NotNull || slices.Contains(primaryKey(t.Table), at)
	case ast.AlterTableType_AT_ColumnDefault:
		own.Default, own.Counts = changed.Default, changed.Counts
	}
}

// overColumnsOf restates an expression of one table's row for another, which may have the columns in another order.
func overColumnsOf(to, from *catalog.Table, e *scalar.Expr) *scalar.Expr {
	return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		return scalar.Column(scalar.ColID(to.Ordinal(from.Columns[ref.Col()-1].Name)+1), ref.Type())
	})
}

// distrust drops the checks and the NOT NULL of a table that has rows on which nothing enforces them.
func (l *Loader) distrust(t *catalog.Table) {
	if !l.unenforced[t.FullName()] {
		return
	}
	t.Checks = nil
	for i := range t.Columns {
		t.Columns[i].NotNull = false
	}
}

// distrustAncestors is distrust for the tables whose scans yield the rows of a foreign table.
func (d *definer) distrustAncestors(name catalog.Name) {
	if !d.unenforced[name] {
		return
	}
	for _, above := range d.withAncestors(name)[1:] {
		if t, ok := d.existing(above).(*catalog.Table); ok && !d.isForeign(t) {
			d.unenforced[above] = true
			t = t.Clone()
			d.distrust(t)
			d.put(t)
		}
	}
}
