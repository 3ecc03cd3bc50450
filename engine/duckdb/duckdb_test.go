//go:build cgo

package duckdb_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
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
	assert.Equal(t, "half double precision, loose VARCHAR [[0.5 a]]", text)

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

func readCSV(t *testing.T, text string, declared ...catalog.Column) (string, error) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Sales.csv"), []byte(text), 0o600))
	db, err := duckdb.OpenDir(dir, catalog.NewMemory(&catalog.Table{Name: "sales", Columns: declared}))
	require.NoError(t, err)
	defer db.Close()
	return dump(t, db, "sales")
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean":           "id,day,amount\n1,2024-01-13,1200.50\n2,2024-02-01,\n",
		"windows":         "\ufeffID,Day, Amount\r\n1,2024-01-13,1200.50\r\n2,2024-02-01,\r\n",
		"european":        "id;day;amount\n1;13.01.2024;1.200,50\n2;01.02.2024;\n",
		"american":        "id,day,amount\n1,1/13/2024,\"1,200.50\"\n2,2/1/2024,N/A\n",
		"title":           "Sales of 2024\n\nid,day,amount\n1,13 Jan 2024,1200.50\n\n2,1 Feb 2024,\n",
		"padded title":    "Sales,,,\n,,,\nid,day,amount,\n1,\"January 13, 2024\",1200.50,\n2,\"February 1, 2024\",,\n,,,\n",
		"tabs and spaces": "id\tday\tamount\n 1\t2024/01/13\t1200.50 \n2\t2024/02/01\t\n",
	} {
		got, err := readCSV(t, text)
		require.NoError(t, err, name)
		assert.Equal(t, "id bigint, day date, amount numeric(18,2) [[1 2024-01-13 1200.50] [2 2024-02-01 NULL]]", got, name)
	}
}

func TestCSVTextStaysText(t *testing.T) {
	got, err := readCSV(t, "house, name\n1, Ann\n2, \n3, Bo\n12A, Cy\n")
	require.NoError(t, err)
	assert.Equal(t, "house text, name text [[1 Ann] [2 NULL] [3 Bo] [12A Cy]]", got)
}

func TestCSVThatCannotBeTrusted(t *testing.T) {
	for text, cause := range map[string]string{
		"id,day\n1,01/02/2024\n":               `"01/02/2024", may be 2024-02-01 or 2024-01-02`,
		"id,day\n1,13/02/2024\n2,02/13/2024\n": `row 2 after the header, "02/13/2024"`,
		"id,day\n1,13/02/24\n":                 "write dates as 2024-12-31",
		"id;n\n1;1.234\n":                      "may be 1.234 or 1234",
		"a,b\nx,y\nz,w,q\n1,2,3\n":             "has more cells than the header's 2",
		"a,b,c\n1,2,3\n4,5\n":                  "has fewer cells",
		"a,b\n1,2\na,b\n":                      "repeats the header",
		"a,b\n1,2\n2,2\n3,2\nTotal,6\n":        `"Total", is not a numeric`,
		"1,2\n3,4\n":                           "needs a header row",
		"a,A\n1,2\n":                           "two columns",
		"a,b\n1,caf\xe9\n":                     "UTF-8",
		"":                                     "empty",
	} {
		_, err := readCSV(t, text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestDeclaredTypesApply(t *testing.T) {
	const text = "zip,n\n01234,7\n10001,2.5\n"
	got, err := readCSV(t, text, catalog.Column{Name: "zip", Type: scalar.Int}, catalog.Column{Name: "n", Type: scalar.Text})
	require.NoError(t, err)
	assert.Equal(t, "zip integer, n text [[1234 7] [10001 2.5]]", got)
	_, err = readCSV(t, text, catalog.Column{Name: "n", Type: scalar.Int})
	require.ErrorContains(t, err, `"2.5", is not a whole number`)
	_, err = readCSV(t, text, catalog.Column{Name: "city", Type: scalar.Text})
	require.ErrorContains(t, err, `declares a column "city"`)
}
