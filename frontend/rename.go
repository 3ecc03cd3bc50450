package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

func (d *definer) rename(stmt *ast.RenameStmt) {
	d.skip("RENAME")
	d.settleForeignKeys()
	switch stmt.RenameType {
	case ast.ObjectType_OBJECT_SEQUENCE, ast.ObjectType_OBJECT_TRIGGER, ast.ObjectType_OBJECT_POLICY:
	case ast.ObjectType_OBJECT_TYPE:
		d.renameEnum(stmt.Object.GetList().Items, stmt.Newname)
	case ast.ObjectType_OBJECT_INDEX:
		for _, t := range d.Catalog.Tables() {
			if t.Schema == d.nameOf(stmt.Relation).Schema {
				d.renameConstraint(t, stmt.Relation.Relname, stmt.Newname)
			}
		}
	case ast.ObjectType_OBJECT_TABLE, ast.ObjectType_OBJECT_COLUMN, ast.ObjectType_OBJECT_TABCONSTRAINT:
		if !stmt.MissingOk || d.existing(d.nameOf(stmt.Relation)) != nil {
			d.renameInTable(d.draftOf(d.findTable(stmt.Relation)), stmt)
		}
	default:
		unsupported(d.here(), "this form of RENAME")
	}
}

func (d *definer) renameInTable(t *draft, stmt *ast.RenameStmt) {
	d.requireMigratable(t, "RENAME")
	if stmt.RenameType == ast.ObjectType_OBJECT_TABCONSTRAINT {
		d.renameConstraint(t.Table, stmt.Subname, stmt.Newname)
		return
	}
	was := t.FullName()
	d.breakViewsOf(was)
	if stmt.RenameType == ast.ObjectType_OBJECT_COLUMN {
		t.Columns[t.ordinal(stmt.Subname, d.here())].Name = stmt.Newname
		requireDistinct(fieldNames([]*item{{table: t.Table}}), d.here())
	} else {
		if t.Name = stmt.Newname; d.existing(t.FullName()) != nil {
			fail(d.here(), "relation %q already exists", t.FullName())
		}
		d.Catalog.Drop(was)
		delete(d.created, was)
		d.renameHeir(was, t.FullName())
	}
	d.put(t.Table)
	for name, owner := range d.indexes {
		if owner.table == was {
			owner.table = t.FullName()
			d.indexes[name] = owner
		}
	}
	d.redirectReferences(was, func(fk *catalog.ForeignKey) {
		fk.References, fk.Referenced = t.FullName(), slices.Clone(fk.Referenced)
		if at := slices.Index(fk.Referenced, stmt.Subname); at >= 0 {
			fk.Referenced[at] = stmt.Newname
		}
	})
}

// redirectReferences changes each foreign key that refers to a table.
func (d *definer) redirectReferences(target catalog.Name, change func(*catalog.ForeignKey)) {
	for _, old := range d.Catalog.Tables() {
		t := old.Clone()
		for _, list := range [][]catalog.ForeignKey{t.ForeignKeys, t.LooseForeignKeys} {
			for i := range list {
				if list[i].References == target {
					change(&list[i])
					d.put(t)
				}
			}
		}
	}
}

// breakViewsOf makes the views on a table fail when they are used, since their text has the old names.
func (d *definer) breakViewsOf(table catalog.Name) {
	for _, r := range d.Catalog.Relations() {
		if view, ok := r.(*catalog.View); ok && slices.Contains(view.Reads, table) {
			broken := *view
			failed := &failure{message: "it must be declared again after the RENAME in " + table.String()}
			broken.Definition = &viewBody{sql: view.Definition.String(), parse: func() parsedBody { return parsedBody{failed: failed} }}
			d.put(&broken)
		}
	}
}

// renameConstraint renames an index or a check of a table, if it has one.
func (d *definer) renameConstraint(old *catalog.Table, from, to string) {
	t := old.Clone()
	for _, list := range [][]*catalog.Index{t.Indexes, t.SpecialIndexes} {
		if at := slices.IndexFunc(list, isNamed(from)); at >= 0 {
			index := *list[at]
			index.Name, list[at] = to, &index
			d.put(t)
		}
	}
	if at := slices.IndexFunc(t.Checks, func(c catalog.Check) bool { return c.Name == from }); at >= 0 {
		t.Checks[at].Name = to
		d.put(t)
	}
	if slices.Contains(d.namedNotNull, from) {
		d.namedNotNull = append(d.namedNotNull, to)
	}
	if owner, ok := d.indexes[catalog.Name{Schema: t.Schema, Name: from}]; ok {
		delete(d.indexes, catalog.Name{Schema: t.Schema, Name: from})
		d.indexes[catalog.Name{Schema: t.Schema, Name: to}] = owner
	}
}

// renameEnum is how a migration drops a label: it makes another type, and then gives that the name.
func (d *definer) renameEnum(written []*ast.Node, newName string) {
	name, f := dottedName(written), d.findDomain(written)
	if f == nil || f.Result != scalar.Opaque(spell(name)) {
		unsupported(d.here(), "RENAME of a type other than an enum")
	}
	name.Name = newName
	from, to := f.Result, scalar.Opaque(spell(name))
	d.Catalog.DropFunction(f)
	d.Catalog.PutFunction(&catalog.Function{Func: &scalar.Func{Name: name.String(), Params: []scalar.Type{to}, Result: to}, Body: f.Body})
	renamed := map[scalar.Type]scalar.Type{from: to, scalar.ArrayOf(from): scalar.ArrayOf(to)}
	for _, old := range d.Catalog.Tables() {
		t := d.draftOf(old)
		for at, c := range t.Columns {
			if now, uses := renamed[c.Type]; uses {
				t.retype(at, now)
				d.put(t.Table)
			}
		}
	}
}
