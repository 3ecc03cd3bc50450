package frontend

import (
	"errors"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
)

// systemSchema holds what is built in.
const systemSchema = "pg_catalog"

// writtenName returns the name that a list of identifiers spells.
func writtenName(parts []*ast.Node) catalog.Name {
	name := catalog.Name{Name: stringOf(last(parts))}
	if len(parts) > 1 {
		name.Schema = stringOf(parts[len(parts)-2])
	}
	return name
}

// isUsualDefault reports whether a schema is the default one of PostgreSQL or of DuckDB.
func isUsualDefault(schema string) bool { return schema == "public" || schema == "main" }

func mayBeBuiltin(name catalog.Name) bool { return name.Schema == "" || name.Schema == systemSchema }

// dottedName returns the name under which a catalog holds what DDL declares: a type, function or collation.
func dottedName(parts []*ast.Node) catalog.Name {
	name := writtenName(parts)
	if isUsualDefault(name.Schema) || name.Schema == systemSchema {
		name.Schema = ""
	}
	return name
}

// nameOf returns the catalog's name for the relation that DDL defines or refers to.
func (d *definer) nameOf(v *ast.RangeVar) catalog.Name {
	return d.canonical(catalog.Name{Schema: v.Schemaname, Name: v.Relname}, nil)
}

// queried returns the catalog's name for a relation in a query.
func (b *binder) queried(written catalog.Name) catalog.Name {
	if written.Schema == "" {
		return written
	}
	return b.canonical(written, schemaKeeper(b.catalog))
}

// canonical gives a name the schema under which the catalog has its relation. If there is none, public and main stand
// for the default schema, unless that would find a relation of keeper.
func (b *binder) canonical(written catalog.Name, keeper catalog.Catalog) catalog.Name {
	if written.Schema == "" {
		return written
	}
	r, err := b.catalog.Relation(written)
	if err == nil {
		return catalog.Name{Schema: r.FullName().Schema, Name: written.Name}
	}
	if !isUsualDefault(written.Schema) || !errors.Is(err, catalog.ErrNotFound) {
		return written
	}
	bare := catalog.Name{Name: written.Name}
	if keeper != nil {
		if _, err := keeper.Relation(bare); err == nil {
			return written
		}
	}
	return bare
}

// schemaKeeper returns the source of a catalog if that is a catalog.SchemaKeeper, or else nil.
func schemaKeeper(cat catalog.Catalog) catalog.Catalog {
	if keeper, ok := sourceOf(cat).(catalog.SchemaKeeper); ok && keeper.KeepsSchemas() {
		return sourceOf(cat)
	}
	return nil
}
