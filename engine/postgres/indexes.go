package postgres

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/sqlgen"
)

type definedIndex struct {
	// Definition is the text of CREATE INDEX from USING on.
	Name, Definition string
}

// otherIndexesQuery lists the indexes that are more than a B-tree of columns, and for a partitioned table those that it
// lacks itself but all of its partitions have.
const otherIndexesQuery = `
WITH leaf AS (SELECT relid FROM pg_partition_tree($1::oid) WHERE isleaf AND relid <> $1::oid)
SELECT min(c.relname::text), d.tail
FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam,
LATERAL (SELECT substring(pg_get_indexdef(c.oid) FROM ' USING ' || m.amname || ' \(.*')) d (tail)
WHERE m.amname IN ('btree', 'hash') AND i.indisvalid
	AND (SELECT bool_and(pg_opclass_is_visible(class)) FROM unnest(i.indclass::oid[]) class)
	AND i.indrelid = ANY (ARRAY(SELECT relid::oid FROM leaf) || $1::oid)
	AND CASE WHEN i.indrelid = $1::oid THEN d.tail !~ '^ USING btree \(\w+(, \w+)*\)$'
		ELSE NOT c.relispartition END
GROUP BY d.tail HAVING bool_or(i.indrelid = $1::oid) OR count(DISTINCT i.indrelid) = (SELECT count(*) FROM leaf)
ORDER BY 1`

// readOtherIndexes adds to what readIndexes has found, by reading the server's definitions as DDL.
func (db *DB) readOtherIndexes(t *catalog.Table, oid uint32) error {
	found, err := collect[definedIndex](db, otherIndexesQuery, oid)
	for _, defined := range found {
		loader := db.scratchLoader(t.Columns)
		// An index that Weir cannot read is only one that its plans do not count on.
		if loader.Load("CREATE INDEX "+sqlgen.Quote(defined.Name)+" ON t"+defined.Definition) != nil {
			continue
		}
		read := loader.Catalog.Tables()[0]
		t.SpecialIndexes = append(t.SpecialIndexes, read.SpecialIndexes...)
		for _, index := range read.Indexes {
			at := slices.IndexFunc(t.Indexes, func(old *catalog.Index) bool { return old.Name == index.Name })
			if at >= 0 {
				t.Indexes[at].Include = index.Include
			} else {
				t.Indexes = append(t.Indexes, index)
			}
		}
	}
	return err
}

// withoutRelations has the server's types, functions and collations. It can be used while a table is being described.
type withoutRelations struct{ *DB }

func (withoutRelations) Relation(catalog.Name) (catalog.Relation, error) {
	return nil, catalog.ErrNotFound
}

func (withoutRelations) Names() []catalog.Name { return nil }
