package postgres

import (
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const (
	// schemaOfC is the schema of the relation c as Weir names it: empty if the search path finds c.
	schemaOfC = `CASE WHEN pg_table_is_visible(c.oid) THEN ''
		ELSE (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace) END`
	// cIsForeign says that another server has rows of c.
	cIsForeign = `(c.relkind = 'f' OR c.relkind = 'p' AND EXISTS (
		SELECT FROM pg_partition_tree(c.oid) JOIN pg_foreign_table ON ftrelid = relid))`
	// cIsTrusted says that the constraints of c hold for exactly the rows that a scan of it yields. They do not reach
	// the children of a table, and nothing enforces those of a foreign table.
	cIsTrusted = `NOT c.relrowsecurity AND NOT ` + cIsForeign + `
		AND (c.relkind = 'p' OR c.relkind IN ('r', 'm')
			AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))`
)

const relationQuery = `
SELECT c.oid, ` + schemaOfC + `, c.relname, c.relrowsecurity, c.relhassubclass,
	NOT has_table_privilege(c.oid, 'SELECT') AND NOT has_any_column_privilege(c.oid, 'SELECT'),
	` + cIsTrusted + `, c.relkind = 'v' AND c.relnamespace <> 'pg_catalog'::regnamespace
FROM pg_class c WHERE c.oid = to_regclass($1) AND c.relkind IN ('r', 'p', 'm', 'v', 'f')`

// viewQuery gives the text of a view, with a schema on each name that the search path would not find. A view reads its
// tables with its owner's rights and user mappings, so there is none unless the user's own give the same rows.
const viewQuery = `
SELECT CASE WHEN v.reloptions IS NULL AND has_table_privilege(v.oid, 'SELECT') AND NOT EXISTS (
	SELECT FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
	LEFT JOIN pg_class c ON d.refclassid = 'pg_class'::regclass AND c.oid = d.refobjid
	WHERE r.ev_class = v.oid AND (c.oid IS NULL OR c.relrowsecurity OR c.relhassubclass AND c.relkind = 'r'
		OR ` + cIsForeign + ` OR NOT has_schema_privilege(c.relnamespace, 'USAGE')
		OR NOT has_table_privilege(c.oid, 'SELECT') OR NOT has_table_privilege(v.relowner, c.oid, 'SELECT'))
) THEN pg_get_viewdef(v.oid) ELSE '' END
FROM pg_class v WHERE v.oid = $1`

type serverColumn struct {
	Name            string
	Type            uint32
	SizedType       string
	Collation       uint32
	NotNull, Denied bool
}

const columnsQuery = `
SELECT a.attname, a.atttypid, format_type(a.atttypid, a.atttypmod), a.attcollation,
	a.attnotnull AND NOT EXISTS (
		SELECT FROM pg_constraint WHERE conrelid = $1 AND contype = 'n' AND conkey = ARRAY[a.attnum]
			AND NOT convalidated),
	NOT has_column_privilege(a.attrelid, a.attnum, 'SELECT')
FROM pg_attribute a WHERE a.attrelid = $1 AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`

// each runs a query of the catalog, and calls visit after scanning each row into targets.
func (db *DB) each(query string, arg any, targets []any, visit func()) error {
	rows, _ := db.pool.Query(db.life, query, arg) // the rows carry its error
	_, err := pgx.ForEachRow(rows, targets, func() error {
		visit()
		return nil
	})
	return err
}

// Names implements catalog.Lister, for the relations on the search path.
func (db *DB) Names() (names []catalog.Name) {
	const query = `SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND pg_table_is_visible(oid)
		AND relnamespace <> $1::text::regnamespace ORDER BY 1`
	var name catalog.Name
	_ = db.each(query, systemSchema, []any{&name.Name}, func() { names = append(names, name) })
	return names
}

// KeepsSchemas implements catalog.SchemaKeeper.
func (*DB) KeepsSchemas() bool { return true }

func (db *DB) describe(name catalog.Name) (t *catalog.Table, view string, err error) {
	var oid uint32
	var trusted, isView bool
	t = &catalog.Table{}
	err = db.pool.QueryRow(db.life, relationQuery, sqlgen.QuoteName(name)).
		Scan(&oid, &t.Schema, &t.Name, &t.RowSecurity, &t.HasChildren, &t.Denied, &trusted, &isView)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, "", nil
	}
	if err != nil {
		return nil, "", err
	}
	columns, err := db.readColumns(t, oid, trusted)
	switch {
	case err != nil:
	case trusted:
		err = errors.Join(db.readIndexes(t, oid, columns), db.readOtherIndexes(t, oid), db.readForeignKeys(t, oid),
			db.readChecks(t, oid))
	case t.RowSecurity:
		err = errors.Join(db.readIndexes(t, oid, columns), db.readOtherIndexes(t, oid))
		t.Keys = nil
	case isView && !t.Denied:
		view, err = db.readView(t, oid)
	}
	if err == nil && t.HasChildren {
		err = db.readPartitions(t, oid)
	}
	return t, view, err
}

// readView returns the text of a view if it may be expanded. It also learns whether its owner may read its tables.
func (db *DB) readView(t *catalog.Table, oid uint32) (text string, err error) {
	_, err = db.pool.Exec(db.life, "EXPLAIN SELECT FROM "+sqlgen.QuoteName(t.FullName()))
	if hasCode(err, insufficientPrivilege) {
		t.Denied = true
		return "", nil
	}
	err = db.pool.QueryRow(db.life, viewQuery, oid).Scan(&text)
	return text, err
}

func (db *DB) readColumns(t *catalog.Table, oid uint32, trusted bool) ([]serverColumn, error) {
	columns, err := collect[serverColumn](db, columnsQuery, oid)
	types := make([]uint32, len(columns))
	for i, c := range columns {
		types[i] = c.Type
	}
	if err := errors.Join(err, db.loadTypes(types...)); err != nil {
		return nil, err
	}
	for _, c := range columns {
		typ, err := db.collatedType(c.Type, c.SizedType, c.Collation)
		if err != nil {
			return nil, err
		}
		t.Columns = append(t.Columns, catalog.Column{
			Name: c.Name, Type: typ, NotNull: c.NotNull && trusted, Denied: c.Denied,
		})
	}
	return columns, nil
}

// viewCatalog is what the text of a view is tried against.
type viewCatalog struct {
	*DB
	relations catalog.Catalog
}

func (v viewCatalog) Relation(name catalog.Name) (catalog.Relation, error) {
	return v.relations.Relation(name)
}

// isComputable reports whether Weir has all the functions of a view. Any other view is left to the server whole, so that
// the reference engine can read it.
func isComputable(q *logical.Query) bool {
	all := true
	logical.EachFunc(q.Root, func(f *scalar.Func) { all = all && (f.Syntax == "" || f.Eval != nil || f.Expand != nil) })
	return all
}
