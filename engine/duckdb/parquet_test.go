//go:build cgo

package duckdb_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/scalar"
)

func openDir(t *testing.T, dir string) *duckdb.DB {
	db, err := duckdb.OpenDir(dir, nil)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// writeFiles writes the rows of each query into a file: as CSV if its name ends so, and otherwise as Parquet.
func writeFiles(t *testing.T, queries map[string]string) (dir string) {
	db, err := duckdb.OpenMemory()
	require.NoError(t, err)
	defer db.Close()
	dir = t.TempDir()
	for name, query := range queries {
		path, format := filepath.Join(dir, name), "parquet"
		if strings.HasSuffix(name, ".csv") {
			format = "csv"
		}
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		_, err := db.SQL().Exec("COPY (" + query + ") TO " + scalar.QuoteLiteral(path) + " (FORMAT " + format + ")")
		require.NoError(t, err)
	}
	return dir
}

func TestDeclaredModifiersApplyToParquet(t *testing.T) {
	dir := writeFiles(t, map[string]string{"t.parquet": `SELECT 'a ' AS c,
		unnest([TIMESTAMP '2024-03-01 10:00:00.5', 'infinity', NULL]) AS seen`})
	schema, err := frontend.Schema("CREATE TABLE t (c char(3), seen timestamp(0))")
	require.NoError(t, err)
	db, err := duckdb.OpenDir(dir, schema)
	require.NoError(t, err)
	defer db.Close()
	assert.Equal(t, "[[3 2024-03-01 10:00:01] [3 infinity] [3 NULL]]",
		throughWeir(t, db, "SELECT octet_length(c), seen FROM t WHERE c = 'a' ORDER BY seen"))
}

func TestADeclaredVarcharApplies(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"p.parquet": "SELECT unnest(['é ', 'éé  ', NULL]) AS v, 'é' AS c, 'abc' AS long",
		"c.csv":     "SELECT 'abc' AS v",
	})
	schema, err := frontend.Schema(`CREATE TABLE p (v varchar(2), c char(2), long varchar(2));
		CREATE TABLE c (v varchar(2))`)
	require.NoError(t, err)
	db, err := duckdb.OpenDir(dir, schema)
	require.NoError(t, err)
	defer db.Close()
	assert.Equal(t, "[[2 t] [2 f] [NULL NULL]]", throughWeir(t, db, "SELECT length(v), v = c FROM p ORDER BY v"))
	_, err = engine.Query(t.Context(), db, "SELECT long FROM p")
	require.ErrorContains(t, err, "column long is too long for type varchar(2): abc")
	_, err = db.Relation(catalog.Name{Name: "c"})
	require.ErrorContains(t, err, "column v is too long for type varchar(2): abc")
}

func TestAFolderOfParquetFilesIsOneTable(t *testing.T) {
	dir := filepath.Join(writeFiles(t, map[string]string{
		"env=prod/Parts.parquet/0.parquet":                               "SELECT 1 AS n",
		"env=prod/Parts.parquet/1":                                       "SELECT 2.5::DOUBLE AS n, 'x' AS added",
		"env=prod/Parts.parquet/_temporary/2.parquet":                    "SELECT 9 AS n",
		"env=prod/sales/year=2023/zip=01234/a.parquet":                   "SELECT 1 AS n",
		"env=prod/sales/year=__HIVE_DEFAULT_PARTITION__/zip=9/a.parquet": "SELECT 2 AS n",
		"env=prod/twin/old.parquet":                                      "SELECT 1 AS n",
		"env=prod/twin.csv":                                              "SELECT 2 AS n",
		"env=prod/logs/day=1/a.csv":                                      "SELECT 1 AS n",
		"env=prod/notes/a.csv":                                           "SELECT 1 AS n",
	}), "env=prod")
	db := openDir(t, dir)
	assert.Equal(t, []catalog.Name{{Name: "parts"}, {Name: "sales"}, {Name: "twin"}}, db.Names())
	assert.Len(t, db.Files(catalog.Name{Name: "sales"}), 2)
	const sales = "n integer, year bigint, zip text [[1 2023 01234] [2 NULL 9]]"
	for name, want := range map[string]string{
		"parts": "n double precision, added text [[1 NULL] [2.5 x]]", "sales": sales, "twin": "n bigint [[2]]",
	} {
		got, err := dump(t, db, name)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	got, err := dump(t, openDir(t, filepath.Join(dir, "sales")), "sales")
	require.NoError(t, err)
	assert.Equal(t, sales, got, "the table's own folder serves too")
}

func TestAFolderWhoseTypesWouldChangeAValueIsRefused(t *testing.T) {
	for value, other := range map[string]string{
		"9007199254740993": "1.5::DOUBLE", "16777217": "1.5::FLOAT", "1.5": "1::DECIMAL(38, 0)",
	} {
		dir := writeFiles(t, map[string]string{
			"t/a.parquet": "SELECT " + value + " AS n", "t/b.parquet": "SELECT " + other + " AS N",
		})
		_, err := dump(t, openDir(t, dir), "t")
		assert.ErrorContains(t, err, value+" would change")
	}
}

func TestAFolderThatMayHoldOtherRowsIsRefused(t *testing.T) {
	for other, cause := range map[string]string{
		"t/b.csv": "b.csv is not Parquet", "t/_delta_log/0.parquet": "obsolete", "t/k=1/b.parquet": "partition",
		"t/b.parquet.gzip": "Parquet under another name",
	} {
		dir := writeFiles(t, map[string]string{"t/a.parquet": "SELECT 1 AS n", other: "SELECT 2 AS n"})
		_, err := dump(t, openDir(t, dir), "t")
		assert.ErrorContains(t, err, cause)
	}
}
