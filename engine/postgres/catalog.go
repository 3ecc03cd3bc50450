package postgres

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const (
	// schemaOfC is the schema of the relation c as Weir names it: empty if the search path finds c.
	schemaOfC = `CASE WHEN pg_table_is_visible(c.oid) THEN '' ELSE (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace) END`
	// cIsTrusted says that the constraints of c hold for exactly the rows that a scan of it yields. They do not reach
	// the children of a table, and nothing enforces those of a foreign table.
	cIsTrusted = `NOT c.relrowsecurity AND (c.relkind = 'p' OR c.relkind IN ('r', 'm') AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))`
)

// A view reads its tables with its owner's rights, so it is expanded only if the user's own give the same rows.
const relationQuery = `
SELECT c.oid, ` + schemaOfC + `, c.relname, c.relrowsecurity, c.relhassubclass, ` + cIsTrusted + `,
	CASE WHEN c.relkind = 'v' AND c.reloptions IS NULL AND has_table_privilege(c.oid, 'SELECT') AND NOT EXISTS (
		SELECT FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
		LEFT JOIN pg_class t ON d.refclassid = 'pg_class'::regclass AND t.oid = d.refobjid
		WHERE r.ev_class = c.oid AND (t.oid IS NULL OR t.relrowsecurity OR t.relhassubclass AND t.relkind = 'r'
			OR NOT has_table_privilege(t.oid, 'SELECT') OR NOT has_schema_privilege(t.relnamespace, 'USAGE'))
	) THEN pg_get_viewdef(c.oid) ELSE '' END
FROM pg_class c WHERE c.oid = to_regclass($1) AND c.relkind IN ('r', 'p', 'm', 'v', 'f')`

const columnsQuery = `
SELECT a.attname,
	CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(a.atttypid, a.atttypmod) END,
	coalesce(l.collisdeterministic, true),
	a.attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = $1 AND contype = 'n' AND conkey = ARRAY[a.attnum] AND NOT convalidated)
FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_collation l ON l.oid = a.attcollation
WHERE a.attrelid = $1 AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`

// indexesQuery gives no name to a key column that is an expression, or is not compared as the column itself is.
const indexesQuery = `
SELECT c.relname, i.indisunique AND i.indimmediate, i.indisprimary,
	array_agg(CASE WHEN o.opcdefault AND i.indcollation[k] = a.attcollation THEN a.attname::text ELSE '' END ORDER BY k),
	array_agg(i.indoption[k] ORDER BY k)
FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
CROSS JOIN generate_series(0, i.indnkeyatts - 1) k JOIN pg_opclass o ON o.oid = i.indclass[k]
LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[k]
WHERE i.indrelid = $1 AND m.amname = 'btree' AND i.indisvalid AND i.indpred IS NULL
GROUP BY 1, 2, 3 ORDER BY 3 DESC, 1`

// foreignKeysQuery reads through JSON the columns that older servers lack. A key to a partitioned table has a child
// constraint for each partition, which does not hold by itself.
const foreignKeysQuery = `
SELECT ` + schemaOfC + `, c.relname,
	ARRAY(SELECT attname::text FROM unnest(f.conkey) WITH ORDINALITY u (n, at) JOIN pg_attribute ON attrelid = f.conrelid AND attnum = n ORDER BY at),
	ARRAY(SELECT attname::text FROM unnest(f.confkey) WITH ORDINALITY u (n, at) JOIN pg_attribute ON attrelid = f.confrelid AND attnum = n ORDER BY at)
FROM pg_constraint f JOIN pg_class c ON c.oid = f.confrelid
WHERE f.conrelid = $1 AND f.contype = 'f' AND f.convalidated AND NOT f.condeferrable AND f.conparentid = 0
	AND NOT to_jsonb(f) @> '{"conenforced": false}' AND NOT to_jsonb(f) @> '{"conperiod": true}'
	AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = f.oid AND tgenabled NOT IN ('O', 'A')) AND ` + cIsTrusted + `
ORDER BY f.conname`

// each runs a query of the catalog, and calls visit after scanning each row into targets.
func (db *DB) each(query string, arg any, targets []any, visit func()) error {
	rows, _ := db.pool.Query(context.Background(), query, arg) // the rows carry its error
	_, err := pgx.ForEachRow(rows, targets, func() error {
		visit()
		return nil
	})
	return err
}

// Names implements catalog.Lister, for the relations on the search path.
func (db *DB) Names() (names []catalog.Name) {
	var name catalog.Name
	_ = db.each(`SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND pg_table_is_visible(oid)
		AND relnamespace <> $1::text::regnamespace ORDER BY 1`, "pg_catalog", []any{&name.Name}, func() { names = append(names, name) })
	return names
}

func (db *DB) describe(name catalog.Name) (t *catalog.Table, view string, err error) {
	var oid uint32
	var trusted bool
	t = &catalog.Table{}
	err = db.pool.QueryRow(context.Background(), relationQuery, sqlgen.QuoteName(name)).Scan(&oid, &t.Schema, &t.Name, &t.RowSecurity, &t.HasChildren, &trusted, &view)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, "", nil
	}
	if err == nil {
		err = db.readColumns(t, oid, trusted)
	}
	if err == nil && trusted {
		err = errors.Join(db.readIndexes(t, oid), db.readForeignKeys(t, oid))
	}
	return t, view, err
}

func (db *DB) readColumns(t *catalog.Table, oid uint32, trusted bool) error {
	var name, typeName string
	var deterministic, notNull bool
	return db.each(columnsQuery, oid, []any{&name, &typeName, &deterministic, &notNull}, func() {
		c := catalog.Column{Name: name, Type: source.TypeNamed(typeName), NotNull: notNull && trusted}
		if !deterministic { // texts that differ may be equal
			c.Type = scalar.Opaque(typeName)
		}
		t.Columns = append(t.Columns, c)
	})
}

func ordinalsOf(t *catalog.Table, names []string) []int {
	ordinals := make([]int, len(names))
	for i, name := range names {
		ordinals[i] = t.Ordinal(name)
	}
	return ordinals
}

func (db *DB) readIndexes(t *catalog.Table, oid uint32) error {
	const descending, nullsFirst = 1, 2
	var name string
	var unique, primary bool
	var columns []string
	var options []int16
	return db.each(indexesQuery, oid, []any{&name, &unique, &primary, &columns, &options}, func() {
		index, ordinals := &catalog.Index{Name: name}, ordinalsOf(t, columns)
		for i, ordinal := range ordinals {
			if ordinal < 0 {
				break
			}
			index.Columns = append(index.Columns, catalog.IndexColumn{Ordinal: ordinal, Desc: options[i]&descending != 0, NullsFirst: options[i]&nullsFirst != 0})
		}
		if len(index.Columns) > 0 {
			t.Indexes = append(t.Indexes, index)
		}
		if unique && !slices.Contains(ordinals, -1) {
			t.Keys = append(t.Keys, catalog.Key{Columns: ordinals, Primary: primary})
		}
	})
}

func (db *DB) readForeignKeys(t *catalog.Table, oid uint32) error {
	var key catalog.ForeignKey
	var columns []string
	return db.each(foreignKeysQuery, oid, []any{&key.References.Schema, &key.References.Name, &columns, &key.Referenced}, func() {
		key.Columns = ordinalsOf(t, columns)
		t.ForeignKeys, key.Referenced = append(t.ForeignKeys, key), nil
	})
}
