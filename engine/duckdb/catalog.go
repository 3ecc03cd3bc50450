package duckdb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const defaultSchema = "main"

// Relation implements catalog.Catalog. Names match whatever their letter case.
// A view whose text may mean something else in Weir is given as a table without keys.
func (db *DB) Relation(name catalog.Name) (catalog.Relation, error) { return db.tables.Relation(name) }

// Functions implements catalog.Catalog.
func (db *DB) Functions(name string) []*catalog.Function { return db.tables.Functions(name) }

// Names implements catalog.Lister.
func (db *DB) Names() []catalog.Name {
	rows, _ := db.query(`SELECT table_schema, table_name FROM information_schema.tables
		WHERE table_catalog <> 'temp' ORDER BY ALL`)
	var names []catalog.Name
	if db.folder != nil {
		names = db.folder.names()
	}
	for _, row := range rows {
		if name := nameOf(row[0].Text(), row[1].Text()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func nameOf(schema, name string) catalog.Name {
	if schema == defaultSchema {
		schema = ""
	}
	return catalog.Name{Schema: schema, Name: name}
}

// named returns the condition that picks a relation from one of DuckDB's catalog functions.
func named(name catalog.Name) string {
	return fmt.Sprintf(
		"database_name IN ('source', 'memory') AND lower(schema_name) = lower(%s) AND lower(table_name) = lower(%s)",
		scalar.QuoteLiteral(cmp.Or(name.Schema, defaultSchema)), scalar.QuoteLiteral(name.Name))
}

func (db *DB) describe(name catalog.Name) (*catalog.Table, string, error) {
	if db.folder != nil && cmp.Or(name.Schema, defaultSchema) == defaultSchema {
		if err := db.folder.load(db, name.Name); err != nil {
			return nil, "", err
		}
	}
	found, err := db.query(`SELECT schema_name, table_name, sql FROM (
		SELECT database_name, schema_name, table_name, sql FROM duckdb_tables() UNION ALL
		SELECT database_name, schema_name, view_name, sql FROM duckdb_views()) WHERE ` + named(name))
	if err != nil || len(found) == 0 {
		return nil, "", err
	}
	name = nameOf(found[0][0].Text(), found[0][1].Text())
	t := &catalog.Table{Schema: name.Schema, Name: name.Name}
	if t.Columns, err = db.columnsOf(sqlgen.QuoteName(name)); err != nil {
		return nil, "", err
	}
	if strings.Contains(found[0][2].Text(), " COLLATE ") ||
		strings.HasPrefix(found[0][2].Text(), "CREATE VIEW") && db.folder.parquetOf(t) == nil {
		if err := db.readCollations(t); err != nil {
			return nil, "", err
		}
	}
	db.folder.markTexts(t)
	view, err := db.portableView(name, found[0][2].Text())
	if err != nil {
		return nil, "", err
	}
	db.readPartitions(t)
	return t, view, db.readConstraints(t)
}

// columnsOf returns the columns of anything that may follow FROM.
func (db *DB) columnsOf(from string) ([]catalog.Column, error) {
	rows, err := db.query("DESCRIBE SELECT * FROM " + from)
	columns := make([]catalog.Column, len(rows))
	for i, row := range rows {
		columns[i] = catalog.Column{Name: row[0].Text(), Type: typeOf(row[1].Text())}
	}
	return columns, err
}

// readConstraints adds the table's constraints, all of which DuckDB enforces.
func (db *DB) readConstraints(t *catalog.Table) error {
	rows, err := db.query(`SELECT constraint_type, array_to_string(constraint_column_names, chr(0)), referenced_table,
		array_to_string(referenced_column_names, chr(0))
		FROM duckdb_constraints() WHERE ` + named(t.FullName()) + " ORDER BY constraint_index")
	for _, row := range rows {
		var ordinals []int
		for name := range strings.SplitSeq(row[1].Text(), "\x00") {
			ordinals = append(ordinals, source.Ordinal(t, name))
		}
		switch kind := row[0].Text(); {
		case slices.Contains(ordinals, -1):
		case kind == "NOT NULL":
			t.Columns[ordinals[0]].NotNull = true
		case slices.ContainsFunc(ordinals, func(i int) bool { return isCollated(t.Columns[i].Type) }):
			// The index behind a key ignores the collation that joins and groups use.
		case kind == "PRIMARY KEY", kind == "UNIQUE":
			t.Keys = append(t.Keys, catalog.Key{Columns: ordinals, Primary: kind == "PRIMARY KEY"})
		case kind == "FOREIGN KEY":
			t.ForeignKeys = append(t.ForeignKeys, catalog.ForeignKey{Columns: ordinals,
				References: catalog.Name{Schema: t.Schema, Name: row[2].Text()},
				Referenced: strings.Split(row[3].Text(), "\x00")})
		}
	}
	return err
}

// typeOf returns the type that holds every value of the one that DuckDB names so.
func typeOf(name string) scalar.Type {
	switch name {
	case "TINYINT", "UTINYINT":
		return scalar.SmallInt
	case "USMALLINT":
		return scalar.Int
	case "UINTEGER":
		return scalar.BigInt
	case "UBIGINT", "HUGEINT":
		return scalar.Type{Kind: scalar.KindDecimal, Precision: maxPrecision}
	case "FLOAT":
		return scalar.Real
	case "TIMESTAMP_S", "TIMESTAMP_MS":
		return scalar.Timestamp
	}
	return source.TypeNamed(name)
}

const (
	// maxPrecision is the most digits that a decimal has in DuckDB.
	maxPrecision = 38
	// defaultScale is for floating-point data in a column that is declared as a bare numeric.
	defaultScale = 10
)

// storageType returns the type of a column as DuckDB spells it. Scale serves a decimal that states none.
func storageType(t scalar.Type, scale int) string {
	switch {
	case sqlgen.DuckDB.Nests(t):
		return sqlgen.NestedType(t, func(part scalar.Type) string {
			if part.Kind == scalar.KindOpaque {
				return part.String()
			}
			return storageType(part, scale)
		})
	case t.Kind == scalar.KindDecimal && (t.Precision == 0 || t.Precision > maxPrecision):
		return fmt.Sprintf("DECIMAL(%d,%d)", maxPrecision, min(scale, maxPrecision))
	case t.Kind == scalar.KindUnknown, t.Kind == scalar.KindOpaque, t.Kind == scalar.KindText:
		return "VARCHAR"
	case t.RoundsSeconds():
		t = t.Base()
	}
	return t.String()
}
