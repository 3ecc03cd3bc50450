package duckdb

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// unnamedCollation is the type of a text whose collation has no name that Weir can find.
func unnamedCollation() scalar.Type { return scalar.Opaque("VARCHAR") }

func isCollated(t scalar.Type) bool { return t.Collation() != nil || t == unnamedCollation() }

// readCollations marks the text columns that DuckDB does not compare by their bytes. Its catalog does not list
// collations, so each column is asked to compare texts that one would get wrong.
func (db *DB) readCollations(t *catalog.Table) error {
	for i, c := range t.Columns {
		if c.Type.Kind != scalar.KindText {
			continue
		}
		rows, err := db.query(fmt.Sprintf(`SELECT v > 'Z' AND v > 'f' AND v <> 'É' AND v <> 'e' || chr(769)
			FROM ((SELECT %s AS v FROM %s LIMIT 0) UNION ALL SELECT 'é')`,
			sqlgen.Quote(c.Name), sqlgen.QuoteName(t.FullName())))
		if err != nil {
			return err
		}
		if rows[0][0].Bool() {
			continue
		}
		if t.Columns[i].Type, err = db.collatedType(t, c.Name); err != nil {
			return err
		}
	}
	return nil
}

var declaredCollation = regexp.MustCompile(`VARCHAR COLLATE "?([\w.]+)`)

// collatedType finds the collation of a column in the definition of an empty copy, as that of a view does not show it.
// Only DuckDB knows how that one compares.
func (db *DB) collatedType(t *catalog.Table, column string) (scalar.Type, error) {
	const copied = `memory.main."$collation"`
	err := db.exec(fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT %s AS v FROM %s LIMIT 0",
		copied, sqlgen.Quote(column), sqlgen.QuoteName(t.FullName())))
	if err != nil {
		return scalar.Unknown, err
	}
	rows, err := db.query("SELECT sql FROM duckdb_tables() WHERE database_name = 'memory' AND table_name = '$collation'")
	if err := errors.Join(err, db.exec("DROP TABLE "+copied)); err != nil {
		return scalar.Unknown, err
	}
	found := declaredCollation.FindStringSubmatch(rows[0][0].Text())
	if found == nil {
		return unnamedCollation(), nil
	}
	name := strings.ToLower(found[1])
	db.collations[name] = cmp.Or(db.collations[name], &scalar.Collation{Name: name})
	return scalar.Text.Collated(db.collations[name]), nil
}
