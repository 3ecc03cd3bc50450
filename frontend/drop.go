package frontend

import (
	"maps"
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

func (d *definer) drop(stmt *ast.DropStmt) {
	switch stmt.RemoveType {
	case ast.ObjectType_OBJECT_TABLE, ast.ObjectType_OBJECT_MATVIEW, ast.ObjectType_OBJECT_VIEW:
		d.dropRelations(stmt)
	case ast.ObjectType_OBJECT_INDEX:
		d.dropIndexes(stmt)
	case ast.ObjectType_OBJECT_FUNCTION:
		d.dropFunctions(stmt)
	default:
		d.skip("this form of DROP")
	}
}

func (d *definer) dropRelations(stmt *ast.DropStmt) {
	var names []catalog.Name
	for _, n := range stmt.Objects {
		name := d.canonical(writtenName(n.GetList().Items), nil)
		r := d.existing(name)
		switch _, isView := r.(*catalog.View); {
		case r == nil && stmt.MissingOk, d.isForeign(r):
			continue
		case r != nil && !d.created[name] && d.Base != nil:
			fail(d.here(), "cannot drop %q, which belongs to the database", name)
		case r == nil:
			d.failOnRelation(name, nil, d.here())
		case isView && stmt.RemoveType == ast.ObjectType_OBJECT_TABLE:
			fail(d.here(), "%q is a view; use DROP VIEW", name)
		case !isView && stmt.RemoveType == ast.ObjectType_OBJECT_VIEW:
			fail(d.here(), "%q is a table; use DROP TABLE", name)
		}
		names = append(names, name)
	}
	if names == nil {
		return
	}
	names = d.withPartitions(names)
	views := d.dependents(names)
	referring := d.withoutReferences(names)
	if stmt.Behavior != ast.DropBehavior_DROP_CASCADE {
		if views != nil {
			fail(d.here(), "cannot drop %q, because view %q depends on it", names[0], views[0])
		}
		if referring != nil {
			fail(d.here(), "cannot drop %q, because a foreign key of %q refers to it", names[0], referring[0].Name)
		}
	}
	d.dropPartitions(names)
	for _, t := range d.withoutReferences(names) {
		d.Catalog.Put(t)
	}
	for _, name := range append(names, views...) {
		if _, isTable := d.existing(name).(*catalog.Table); isTable {
			d.result.Dropped = append(d.result.Dropped, name)
			maps.DeleteFunc(d.indexes, func(_ catalog.Name, owner indexOwner) bool { return owner.table == name })
		}
		d.Catalog.Drop(name)
		delete(d.created, name)
		d.dropHeir(name)
		delete(d.materialized, name)
	}
}

// dependents returns the other views that read any of the named relations, directly or not.
func (l *Loader) dependents(names []catalog.Name) []catalog.Name {
	readers, seen := map[catalog.Name][]catalog.Name{}, map[catalog.Name]bool{}
	for _, r := range l.Catalog.Relations() {
		if view := l.definitionOf(r); view != nil {
			for _, read := range view.Reads {
				readers[read] = append(readers[read], view.FullName())
			}
		}
	}
	for _, name := range names {
		seen[name] = true
	}
	var found []catalog.Name
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		for _, reader := range readers[queue[0]] {
			if !seen[reader] {
				seen[reader], found, queue = true, append(found, reader), append(queue, reader)
			}
		}
	}
	return found
}

// withoutReferences returns the other tables that refer to the named ones, less those foreign keys.
func (l *Loader) withoutReferences(names []catalog.Name) []*catalog.Table {
	refers := func(fk catalog.ForeignKey) bool { return slices.Contains(names, fk.References) }
	var changed []*catalog.Table
	for _, t := range l.Catalog.Tables() {
		if slices.ContainsFunc(t.ForeignKeys, refers) && !slices.Contains(names, t.FullName()) {
			t = t.Clone()
			t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, refers)
			changed = append(changed, t)
		}
	}
	return changed
}

func (d *definer) dropIndexes(stmt *ast.DropStmt) {
	var names []catalog.Name
	for _, n := range stmt.Objects {
		name := dottedName(n.GetList().Items)
		owner, exists := d.indexes[name]
		switch {
		case !exists && !stmt.MissingOk:
			fail(d.here(), "index %q does not exist, or belongs to a constraint", name)
		case owner.key != nil &&
			slices.ContainsFunc(d.Catalog.Tables(), func(t *catalog.Table) bool { return d.refersTo(t, owner) }):
			fail(d.here(), "cannot drop index %q, because a foreign key depends on it", name)
		case exists && !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	for _, name := range names {
		owner := d.indexes[name]
		t := d.draftOf(d.existing(owner.table).(*catalog.Table))
		t.Indexes = slices.DeleteFunc(t.Indexes, isNamed(name.Name))
		t.SpecialIndexes = slices.DeleteFunc(t.SpecialIndexes, isNamed(name.Name))
		t.Keys = slices.DeleteFunc(t.Keys, func(k catalog.Key) bool {
			return !k.Primary && slices.Equal(k.Columns, owner.key)
		})
		d.commit(t)
		delete(d.indexes, name)
	}
}

func (d *definer) refersTo(t *catalog.Table, owner indexOwner) bool {
	target := d.existing(owner.table).(*catalog.Table)
	return slices.ContainsFunc(t.ForeignKeys, func(fk catalog.ForeignKey) bool {
		return fk.References == owner.table && len(fk.Referenced) == len(owner.key) &&
			!slices.ContainsFunc(fk.Referenced, func(name string) bool {
				return !slices.Contains(owner.key, target.Ordinal(name))
			})
	})
}

func (d *definer) dropFunctions(stmt *ast.DropStmt) {
	var dropped []*catalog.Function
	for _, n := range stmt.Objects {
		object := n.GetObjectWithArgs()
		var params []scalar.Type
		for _, arg := range object.Objargs {
			params = append(params, d.signatureType(arg.GetTypeName()))
		}
		name := declaredName(object.Objname, params)
		if object.ArgsUnspecified && len(d.Catalog.Functions(name)) == 0 &&
			d.Catalog.Functions(hiddenName(name)) != nil {
			name = hiddenName(name)
		}
		f, overloads := d.findFunction(name, params), d.Catalog.Functions(name)
		if object.ArgsUnspecified && len(overloads) > 0 {
			f = overloads[0]
		}
		if f == nil && !stmt.MissingOk {
			fail(d.here(), "function %q does not exist with those argument types", name)
		}
		for _, other := range overloads {
			// The overloads that defaults give share their list of names.
			if f != nil && (other == f || f.ParamNames != nil && scalar.Same(other.ParamNames, f.ParamNames)) {
				dropped = append(dropped, other)
			} else if object.ArgsUnspecified {
				fail(d.here(), "function name %q is not unique; give its argument types", name)
			}
		}
	}
	for _, f := range dropped {
		d.Catalog.DropFunction(f)
	}
}
