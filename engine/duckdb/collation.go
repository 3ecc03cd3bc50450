package duckdb

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// unnamedCollation is the type of a text whose collation has no name that Weir can find, as in a view.
func unnamedCollation() scalar.Type { return scalar.Opaque("VARCHAR") }

func isCollated(t scalar.Type) bool { return t.Collation() != nil || t == unnamedCollation() }

// readCollations marks the text columns that DuckDB does not compare by their bytes. Its catalog does not list
// collations, so each column is asked to compare texts that one would get wrong.
func (db *DB) readCollations(t *catalog.Table, definition string) error {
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
		if !rows[0][0].Bool() {
			t.Columns[i].Type = db.collatedType(c.Name, definition)
		}
	}
	return nil
}

// collatedType finds the collation of a column in its CREATE TABLE. Only DuckDB knows how that one compares.
func (db *DB) collatedType(column, definition string) scalar.Type {
	declaration := regexp.MustCompile(`(?:\(|, )(?:` + regexp.QuoteMeta(column) + `|` +
		regexp.QuoteMeta(sqlgen.Quote(column)) + `) VARCHAR COLLATE "?([\w.]+)`)
	found := declaration.FindAllStringSubmatch(definition, 2)
	if len(found) != 1 || !strings.HasPrefix(definition, "CREATE TABLE") {
		return unnamedCollation()
	}
	name := strings.ToLower(found[0][1])
	db.collations[name] = cmp.Or(db.collations[name], &scalar.Collation{Name: name})
	return scalar.Text.Collated(db.collations[name])
}
