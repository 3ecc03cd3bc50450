//go:build cgo

package duckdb_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

func openScript(t *testing.T, script string) *duckdb.DB {
	path := filepath.Join(t.TempDir(), "it's.duckdb")
	writer, err := sql.Open("duckdb", path)
	require.NoError(t, err)
	_, err = writer.Exec(script)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	db, err := duckdb.OpenFile(path)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// dump returns a table's columns and rows as text.
func dump(t *testing.T, db *duckdb.DB, name string) (string, error) {
	relation, err := db.Relation(catalog.Name{Name: name})
	if err != nil {
		return "", err
	}
	table := relation.(*catalog.Table)
	var ordinals []int
	var columns []string
	for i, c := range table.Columns {
		ordinals, columns = append(ordinals, i), append(columns, c.Name+" "+c.Type.String())
	}
	rows, err := engine.Collect(engine.ReadTable(t.Context(), db, table, ordinals))
	return strings.Join(columns, ", ") + " " + fmt.Sprint(rows), err
}

func TestCatalogOfFile(t *testing.T) {
	db := openScript(t, `CREATE TABLE Parent (id INT PRIMARY KEY, loose TEXT COLLATE nocase UNIQUE, exact TEXT UNIQUE);
		CREATE TABLE child (p INT NOT NULL REFERENCES Parent (id));
		INSERT INTO Parent VALUES (1, 'a', 'b');
		CREATE VIEW halves AS SELECT id / 2 AS half, loose FROM Parent`)
	parent, err := db.Relation(catalog.Name{Name: "parent"})
	require.NoError(t, err)
	assert.Equal(t, []catalog.Key{{Columns: []int{0}, Primary: true}, {Columns: []int{2}}}, parent.(*catalog.Table).Keys)
	again, err := db.Relation(catalog.Name{Schema: "main", Name: "PARENT"})
	require.NoError(t, err)
	assert.Same(t, parent, again)

	child, err := db.Relation(catalog.Name{Name: "child"})
	require.NoError(t, err)
	assert.True(t, child.(*catalog.Table).Columns[0].NotNull)
	assert.Equal(t, []catalog.ForeignKey{{Columns: []int{0}, References: parent.FullName(), Referenced: []string{"id"}}}, child.(*catalog.Table).ForeignKeys)

	text, err := dump(t, db, "halves")
	require.NoError(t, err)
	assert.Equal(t, "half double precision, loose text [[0.5 a]]", text)

	_, err = db.Relation(catalog.Name{Name: "missing"})
	require.ErrorIs(t, err, catalog.ErrNotFound)
	_, err = engine.Query(t.Context(), db, "DELETE FROM child")
	require.ErrorContains(t, err, "read-only")
}

func TestSettingsEndWithTheStatement(t *testing.T) {
	db := openScript(t, "SELECT 1")
	const show = "SELECT current_setting('disabled_optimizers')"
	pin := []sqlgen.Setting{{Name: "disabled_optimizers", Value: "join_order"}}
	rows, err := engine.Collect(db.Run(t.Context(), sqlgen.Statement{Settings: pin, Query: show}))
	require.NoError(t, err)
	assert.Equal(t, "[[join_order]]", fmt.Sprint(rows))

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = engine.Collect(db.Run(ctx, sqlgen.Statement{Settings: pin, Query: "SELECT sum(hash(i)) FROM range(1000000000000) r(i)"}))
	require.ErrorIs(t, err, context.DeadlineExceeded)

	rows, err = engine.Query(t.Context(), db, show)
	require.NoError(t, err)
	assert.Equal(t, "[[]]", fmt.Sprint(rows))
}

func TestLoadKeepsValues(t *testing.T) {
	db := openScript(t, "SELECT 1")
	table := &catalog.Table{Name: "t"}
	var row []scalar.Value
	for i, cell := range [][2]string{{"bool", "t"}, {"int", "-7"}, {"numeric", "123456789012345678901.25"}, {"real", "1.5"}, {"text", `a'\`},
		{"date", "1969-12-31"}, {"time", "01:02:03.5"}, {"timestamp", "2024-02-29 01:02:03"}, {"timestamptz", "2024-02-29 01:02:03+02"}, {"interval", "1 year 2 mons 3 days"}} {
		typ, _ := scalar.TypeNamed(cell[0])
		v, err := scalar.Parse(cell[1], typ)
		require.NoError(t, err)
		table.Columns, row = append(table.Columns, catalog.Column{Name: fmt.Sprint("c", i), Type: typ}), append(row, v)
	}
	want := [][]scalar.Value{row, make([]scalar.Value, len(row))}
	require.NoError(t, db.Load(t.Context(), table, want))
	got, err := engine.Query(t.Context(), db, "FROM t")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
