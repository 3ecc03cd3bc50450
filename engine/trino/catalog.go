package trino

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// Relation implements catalog.Catalog. A view is given as a table, because its text has Trino's meaning and not Weir's.
func (db *DB) Relation(name catalog.Name) (catalog.Relation, error) { return db.tables.Relation(name) }

// KeepsSchemas implements catalog.SchemaKeeper.
func (*DB) KeepsSchemas() bool { return true }

// Functions implements catalog.Catalog.
func (db *DB) Functions(name string) []*catalog.Function { return db.tables.Functions(name) }

// FoldsCase implements frontend.CaseFolder: Trino ignores the case of names.
func (*DB) FoldsCase() bool { return true }

// Table implements stats.Source, with what the table's connector knows.
func (db *DB) Table(t *catalog.Table) *stats.Table { return db.stats.Table(t) }

func (db *DB) query(sql string) ([][]scalar.Value, error) {
	return engine.Query(context.Background(), db, sql)
}

// Names implements catalog.Lister, for the relations of the URL's schema.
func (db *DB) Names() (names []catalog.Name) {
	rows, _ := db.query("SHOW TABLES")
	for _, row := range rows {
		names = append(names, catalog.Name{Name: row[0].Text()})
	}
	return names
}

func (db *DB) describe(name catalog.Name) (*catalog.Table, string, error) {
	t := &catalog.Table{Schema: strings.ToLower(name.Schema), Name: strings.ToLower(name.Name)}
	if t.Schema == db.config.Schema {
		t.Schema = ""
	}
	rows, err := db.query(fmt.Sprintf(`SELECT column_name, data_type FROM information_schema.columns
		WHERE table_schema = %s AND table_name = %s ORDER BY ordinal_position`,
		scalar.QuoteLiteral(cmp.Or(t.Schema, db.config.Schema)), scalar.QuoteLiteral(t.Name)))
	if len(rows) == 0 {
		return nil, "", err
	}
	// NOT NULL is left out: Trino checks it on its own writes only, and others write the same data.
	for _, row := range rows {
		t.Columns = append(t.Columns, catalog.Column{Name: row[0].Text(), Type: typeOf(row[1].Text())})
	}
	return t, "", nil
}

func (db *DB) readStatistics(t *catalog.Table) (*stats.Table, error) {
	const name, distinct, nulls, count, low, high = 0, 2, 3, 4, 5, 6
	rows, err := db.query("SHOW STATS FOR " + sqlgen.QuoteName(t.FullName()))
	if err != nil || len(rows) == 0 || rows[len(rows)-1][count].IsNull() {
		return nil, err
	}
	read := &stats.Table{Rows: rows[len(rows)-1][count].Float(), Columns: map[string]*stats.Column{}}
	for _, row := range rows {
		ordinal := t.Ordinal(row[name].Text())
		if ordinal < 0 || row[distinct].IsNull() {
			continue
		}
		c := &stats.Column{Distinct: row[distinct].Float(), NullFraction: row[nulls].Float()}
		for _, bound := range []scalar.Value{row[low], row[high]} {
			if v, err := scalar.Convert(bound, t.Columns[ordinal].Type.Base()); err == nil && !v.IsNull() {
				c.Histogram = append(c.Histogram, v)
			}
		}
		if len(c.Histogram) < 2 {
			c.Histogram = nil
		}
		read.Columns[row[name].Text()] = c
	}
	return read, nil
}
