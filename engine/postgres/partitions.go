package postgres

import (
	"strconv"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/sqlgen"
)

// plainConstants has a query write constants so that they read back as the same values, whatever the session's styles.
const plainConstants = `set_config('DateStyle', 'ISO', true) AS dates,
	set_config('IntervalStyle', 'postgres', true) AS intervals, set_config('extra_float_digits', '3', true) AS floats,
	set_config('standard_conforming_strings', 'on', true) AS strings`

// scratchLoader returns a loader to whose table t, which has the given columns, the server's definitions can be added.
func (db *DB) scratchLoader(columns []catalog.Column) *frontend.Loader {
	loader := &frontend.Loader{Catalog: catalog.NewMemory(), Base: withoutRelations{db}}
	loader.Catalog.Put(&catalog.Table{Name: "t", Columns: columns})
	return loader
}

type serverCheck struct{ Name, Cond string }

// checksQuery leaves out the checks that are NOT VALID, as those that are not enforced also are.
const checksQuery = `
	SELECT conname, pg_get_expr(conbin, conrelid) FROM pg_constraint, ` + plainConstants + `
	WHERE conrelid = $1 AND contype = 'c' AND convalidated ORDER BY conname`

func (db *DB) readChecks(t *catalog.Table, oid uint32) error {
	checks, err := collect[serverCheck](db, checksQuery, oid)
	for _, check := range checks {
		loader := db.scratchLoader(t.Columns)
		// A check that Weir cannot read is only one that its plans do not count on.
		if loader.Load("ALTER TABLE t ADD CONSTRAINT "+sqlgen.Quote(check.Name)+" CHECK ("+check.Cond+")") == nil {
			t.Checks = append(t.Checks, loader.Catalog.Tables()[0].Checks...)
		}
	}
	return err
}

// serverPartition is a member of a partition tree. Key is empty unless it is divided.
type serverPartition struct {
	OID, Parent  uint32
	Schema, Name string
	Bound, Key   string
}

// partitionsQuery lists the table first, and each partition after its parent.
const partitionsQuery = `
	SELECT c.oid, coalesce(p.parentrelid::oid, 0), ` + schemaOfC + `, c.relname,
		coalesce(pg_get_expr(c.relpartbound, c.oid), ''), coalesce(pg_get_partkeydef(c.oid), '')
	FROM pg_partition_tree($1::oid) p JOIN pg_class c ON c.oid = p.relid, ` + plainConstants + `
	ORDER BY p.level, c.oid`

// readPartitions reads the server's definitions as DDL. The table stays in one piece if Weir cannot read them all.
func (db *DB) readPartitions(t *catalog.Table, oid uint32) error {
	tree, err := collect[serverPartition](db, partitionsQuery, oid)
	if err != nil || len(tree) == 0 || tree[0].Key == "" {
		return err
	}
	loader := db.scratchLoader(t.Columns)
	scratchName := func(oid uint32) string { return "p" + strconv.FormatUint(uint64(oid), 10) }
	names := map[catalog.Name]catalog.Name{}
	for i, member := range tree {
		name := scratchName(member.OID)
		names[catalog.Name{Name: name}] = catalog.Name{Schema: member.Schema, Name: member.Name}
		ddl := "CREATE TABLE " + name + " PARTITION OF " + scratchName(member.Parent) + " " + member.Bound
		if i == 0 {
			ddl = "CREATE TABLE " + name + " (LIKE t)"
		}
		if member.Key != "" {
			ddl += " PARTITION BY " + member.Key
		}
		if loader.Load(ddl) != nil {
			return nil //nolint:nilerr // plans are right without the partitions
		}
	}
	root, err := loader.Catalog.Relation(catalog.Name{Name: scratchName(oid)})
	if err != nil {
		return err
	}
	t.Partitioning = root.(*catalog.Table).Partitioning
	if t.Partitioning == nil {
		return nil
	}
	for part := range t.Partitioning.All() {
		part.Name = names[part.Name] // nothing else has them yet
	}
	return nil
}
