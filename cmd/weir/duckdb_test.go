//go:build cgo

package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	petSchema = "CREATE TABLE owners (id integer PRIMARY KEY, name text); " +
		"CREATE TABLE pets (id integer PRIMARY KEY, owner integer REFERENCES owners)"
	petQuery  = "SELECT name, count(*) AS n FROM owners o JOIN pets p ON p.owner = o.id GROUP BY name ORDER BY name"
	petAnswer = "name,n\nAda,2\n\"Bo, Jr.\",1\n"
)

// petFolder returns the SOURCE flags for a folder of two tables, and of a third that cannot be read.
func petFolder(t *testing.T) (dir string, flags []string) {
	dir = t.TempDir()
	write(t, dir, "owners.csv", "id,name\n1,Ada\n2,\"Bo, Jr.\"\n")
	write(t, dir, "Pets.csv", "ID,owner\n1,1\n2,1\n3,2\n")
	write(t, dir, "broken.parquet", "not Parquet")
	return dir, []string{"--data", dir, "--schema", write(t, t.TempDir(), "schema.sql", petSchema)}
}

func TestAFolderIsReadOnlyAsFarAsAQueryNeeds(t *testing.T) {
	_, source := petFolder(t)
	for _, engine := range []string{"duckdb", "reference"} {
		assert.Equal(t, petAnswer,
			succeed(t, append(source, "run", "--engine", engine, "--format", "csv", "-c", petQuery)...))
	}
	plan := reports(t, append(source, "--analyze", "-c", "SELECT DISTINCT id FROM pets")...)[0].Plan
	assert.Equal(t, "TableScan", plan.Op, "the declared key makes DISTINCT needless")
	assert.EqualValues(t, 3, plan.Rows)
	assert.EqualValues(t, 3, *plan.Actual)
	assert.Contains(t, fail(t, 1, append(source, "run", "-c", "SELECT * FROM broken")...), "broken.parquet")
}

func TestMemoryBesideAFolder(t *testing.T) {
	_, source := petFolder(t)
	const script = "CREATE TABLE picked AS SELECT max(id) AS id FROM owners; " +
		"SELECT name FROM owners JOIN picked USING (id)"
	assert.Equal(t, "name\n\"Bo, Jr.\"\n", succeed(t, append(source, "run", "--format", "csv", "-c", script)...))
	assert.Contains(t, fail(t, 1, append(source, "run", "-c", "INSERT INTO owners VALUES (3, 'Cy')")...),
		"never writes")
	absent := write(t, t.TempDir(), "more.sql", "CREATE TABLE vets (id integer)")
	assert.Contains(t, fail(t, 1, append(source, "run", "--schema", absent, "-c", "SELECT * FROM vets")...),
		"not in the data")
}

func TestAnalyze(t *testing.T) {
	dir, source := petFolder(t)
	require.NoError(t, os.Remove(filepath.Join(dir, "broken.parquet")))
	stats := filepath.Join(t.TempDir(), "pets.stats")
	assert.Contains(t, succeed(t, append(source, "analyze", "-o", stats)...), "2 tables")
	assert.EqualValues(t, 2,
		reports(t, append(source[2:], "--stats", stats, "-c", "SELECT * FROM owners")...)[0].Plan.Rows)
	assert.Contains(t, fail(t, 1, "explain", "--stats", stats, "-c", pair+"SELECT * FROM a"), `no table "a"`)

	write(t, dir, "owners.csv", "id,name\n1,Ada\n2,Bo\n2,Cy\n")
	for _, args := range [][]string{
		{"analyze", "-o", stats}, {"run", "-c", petQuery}, {"run", "--stats", stats, "-c", petQuery},
	} {
		assert.Contains(t, fail(t, 1, append(args, source...)...), "occurs more than once")
	}
}

func TestDatabaseFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pets.duckdb")
	db, err := sql.Open("duckdb", path)
	require.NoError(t, err)
	_, err = db.Exec(petSchema + "; INSERT INTO owners VALUES (1, 'Ada'), (2, 'Bo, Jr.'); " +
		"INSERT INTO pets VALUES (1, 1), (2, 1), (3, 2)")
	require.NoError(t, err)
	require.NoError(t, db.Close())
	before, err := os.ReadFile(path)
	require.NoError(t, err)

	assert.Equal(t, petAnswer, succeed(t, "run", "--db", path, "--format", "csv", "-c", petQuery))
	assert.Contains(t, fail(t, 2, "analyze", "--db", path, "-o", path), "overwrite")
	script := succeed(t, "sql", "--db", path, "--param", "2", "-c",
		"SELECT name FROM owners WHERE id = $1")
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, before, after)

	db, err = sql.Open("duckdb", path)
	require.NoError(t, err)
	defer db.Close()
	var name string
	require.NoError(t, db.QueryRow(script).Scan(&name))
	assert.Equal(t, "Bo, Jr.", name)
	assert.True(t, strings.HasSuffix(script, ";\n"))
}

func TestTablesInMemoryRunOnDuckDBIfAsked(t *testing.T) {
	const script = pair + "INSERT INTO a VALUES (7); SELECT x / 2 AS h FROM a; " +
		"INSERT INTO a VALUES (9); SELECT sum(x) FROM a"
	assert.Equal(t, "h\n3\nsum\n16\n", succeed(t, "run", "--engine", "duckdb", "--format", "csv", "-c", script))
}

func TestAnalyzeOnTheEngine(t *testing.T) {
	_, flags := petFolder(t)
	flags = append(flags, "--analyze=engine", "-c", petQuery)
	assert.EqualValues(t, 2, *reports(t, flags...)[0].Plan.Actual)
	for _, format := range []string{"text", "json", "html"} {
		assert.Contains(t, succeed(t, append(flags, "explain", "--format", format)...), "DuckDB ran the plan in")
	}
	assert.NotContains(t, succeed(t, append(flags, "explain", "--engine", "reference")...), "DuckDB")
	assert.Contains(t, fail(t, 2, append(flags, "explain", "--engine", "postgres")...), "needs --db postgres://")
}
