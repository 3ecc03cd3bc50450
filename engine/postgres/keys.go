package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// serverIndex has an element in each list for each of its key columns. An expression has no name.
type serverIndex struct {
	Name            string
	Unique, Primary bool
	Columns         []string
	Options         []int16
	Collations      []uint32
	// Classes holds the type whose default operator class it is, or zero for another class, and for one off the
	// search path, whose operators are not those that a query gets.
	Classes []uint32
}

const indexesQuery = `
SELECT c.relname, i.indisunique AND i.indimmediate, i.indisprimary,
	array_agg(coalesce(a.attname::text, '') ORDER BY k), array_agg(i.indoption[k] ORDER BY k),
	array_agg(i.indcollation[k] ORDER BY k),
	array_agg(CASE WHEN o.opcdefault AND pg_opclass_is_visible(o.oid) THEN o.opcintype ELSE 0 END ORDER BY k)
FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
CROSS JOIN generate_series(0, i.indnkeyatts - 1) k JOIN pg_opclass o ON o.oid = i.indclass[k]
LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[k]
WHERE i.indrelid = $1 AND m.amname = 'btree' AND i.indisvalid AND i.indpred IS NULL
GROUP BY 1, 2, 3 ORDER BY 3 DESC, 1`

func ordinalsOf(t *catalog.Table, names []string) []int {
	ordinals := make([]int, len(names))
	for i, name := range names {
		ordinals[i] = t.Ordinal(name)
	}
	return ordinals
}

// readIndexes takes an index up to the first column that it does not compare as the column itself is compared.
func (db *DB) readIndexes(t *catalog.Table, oid uint32, columns []serverColumn) error {
	const descending, nullsFirst = 1, 2
	indexes, err := collect[serverIndex](db, indexesQuery, oid)
	for _, found := range indexes {
		index, ordinals, unique := &catalog.Index{Name: found.Name}, ordinalsOf(t, found.Columns), found.Unique
		for i, at := range ordinals {
			if at < 0 {
				unique = false
				break
			}
			own := found.Collations[i] == columns[at].Collation && db.isOwnClass(found.Classes[i], columns[at].Type)
			if own && len(index.Columns) == i {
				option := found.Options[i]
				index.Columns = append(index.Columns,
					catalog.IndexColumn{Ordinal: at, Desc: option&descending != 0, NullsFirst: option&nullsFirst != 0})
			}
			// Values that differ under any equality are not the same, but may yet be equal under the column's.
			unique = unique && (own || t.Columns[at].Type.EqualMeansSame())
		}
		if len(index.Columns) > 0 {
			t.Indexes = append(t.Indexes, index)
		}
		if unique {
			t.Keys = append(t.Keys, catalog.Key{Columns: ordinals, Primary: found.Primary})
		}
	}
	return err
}

// isOwnClass reports whether the default operator class of one type is that by which a column of another is compared.
func (db *DB) isOwnClass(class, column uint32) bool {
	t, _ := db.baseOf(column, "")
	switch {
	case t.HasDefaultClass:
		return class == t.OID
	case t.OID == pgtype.VarcharOID:
		return class == pgtype.TextOID
	}
	return class != 0
}

type serverForeignKey struct {
	Target              uint32
	Schema, Name        string
	Columns, Referenced []string
}

// foreignKeysQuery reads through JSON the columns that older servers lack. A key from or to a partitioned table has a
// child constraint for each partition, which does not hold by itself, and has triggers of its own.
const foreignKeysQuery = `
SELECT c.oid, ` + schemaOfC + `, c.relname,
	ARRAY(SELECT attname::text FROM unnest(f.conkey) WITH ORDINALITY u (n, at)
		JOIN pg_attribute ON attrelid = f.conrelid AND attnum = n ORDER BY at),
	ARRAY(SELECT attname::text FROM unnest(f.confkey) WITH ORDINALITY u (n, at)
		JOIN pg_attribute ON attrelid = f.confrelid AND attnum = n ORDER BY at)
FROM pg_constraint f JOIN pg_class c ON c.oid = f.confrelid
WHERE f.conrelid = $1 AND f.contype = 'f' AND f.convalidated AND NOT f.condeferrable AND f.conparentid = 0
	AND NOT to_jsonb(f) @> '{"conenforced": false}' AND NOT to_jsonb(f) @> '{"conperiod": true}'
	AND (SELECT bool_and(pg_operator_is_visible(o)) FROM unnest(f.conpfeqop) o) AND ` + cIsTrusted + `
	AND NOT EXISTS (
		WITH RECURSIVE family (oid) AS (
			SELECT f.oid UNION ALL SELECT child.oid FROM pg_constraint child
				JOIN family ON child.conparentid = family.oid)
		SELECT FROM pg_trigger JOIN family ON tgconstraint = family.oid WHERE tgenabled NOT IN ('O', 'A'))
ORDER BY f.conname`

func (db *DB) readForeignKeys(t *catalog.Table, oid uint32) error {
	keys, err := collect[serverForeignKey](db, foreignKeysQuery, oid)
	if err != nil {
		return err
	}
	for _, found := range keys {
		key := catalog.ForeignKey{
			Columns: ordinalsOf(t, found.Columns), Referenced: found.Referenced,
			References: catalog.Name{Schema: found.Schema, Name: found.Name},
		}
		holds, err := db.holdsInJoins(t, key, found.Target)
		if err != nil {
			return err
		}
		if holds {
			t.ForeignKeys = append(t.ForeignKeys, key)
		}
	}
	return nil
}

// holdsInJoins reports whether a foreign key is enforced under the equality by which its columns are joined.
func (db *DB) holdsInJoins(t *catalog.Table, key catalog.ForeignKey, targetOID uint32) (bool, error) {
	hasEqualities := func(at int) bool {
		kind := t.Columns[at].Type.Kind
		return kind == scalar.KindText || kind == scalar.KindOpaque
	}
	if !slices.ContainsFunc(key.Columns, hasEqualities) {
		return true, nil
	}
	target := &catalog.Table{}
	columns, err := db.readColumns(target, targetOID, true)
	if err == nil {
		err = db.readIndexes(target, targetOID, columns)
	}
	if err != nil {
		return false, err
	}
	referenced := ordinalsOf(target, key.Referenced)
	for i, at := range referenced {
		if at < 0 || !t.Columns[key.Columns[i]].Type.SharesEquality(target.Columns[at].Type) {
			return false, nil
		}
	}
	slices.Sort(referenced)
	return slices.ContainsFunc(target.Keys, func(k catalog.Key) bool {
		return slices.Equal(slices.Sorted(slices.Values(k.Columns)), referenced)
	}), nil
}
