package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

func TestPostgres(t *testing.T) {
	url := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.Exec(t.Context(), url, `
		CREATE TABLE kinds (id integer, name text); INSERT INTO kinds VALUES (1, 'odd'), (0, 'even');
		CREATE TABLE numbers AS SELECT n, n % 2 AS kind FROM generate_series(1, 501) n; ANALYZE`))
	const query = "SELECT name, count(*) FROM numbers JOIN kinds ON kind = id GROUP BY name ORDER BY 2"
	dir := t.TempDir()
	keys := write(t, dir, "keys.sql",
		"ALTER TABLE kinds ADD PRIMARY KEY (id); ALTER TABLE numbers ADD FOREIGN KEY (kind) REFERENCES kinds")
	for _, engine := range []string{"postgres", "reference"} {
		assert.Equal(t, "name,count\neven,250\nodd,251\n",
			succeed(t, "run", "--db", url, "--schema", keys, "--engine", engine, "--format", "csv", "-c", query))
	}

	require.NoError(t, testserver.Exec(t.Context(), url, "CREATE DOMAIN pos AS int CHECK (VALUE > 0)"))
	for engine, want := range map[string]string{"postgres": "violates check", "reference": "CHECK of domain pos"} {
		assert.Contains(t, fail(t, 1, "run", "--db", url, "--engine", engine, "-c", "SELECT (-1)::pos"), want)
	}

	stats := filepath.Join(dir, "stats")
	succeed(t, "analyze", "--db", url, "-o", stats)
	for _, flags := range [][]string{nil, {"--stats", stats}} {
		flags = append(flags, "--db", url, "-c", "SELECT * FROM numbers")
		assert.EqualValues(t, 501, reports(t, flags...)[0].Plan.Rows)
		for ddl, want := range map[string]string{
			"CREATE UNIQUE INDEX ON numbers (kind)": "occurs more than once",
			"ALTER TABLE kinds ADD PRIMARY KEY (id); " +
				"ALTER TABLE numbers ADD FOREIGN KEY (n) REFERENCES kinds": `(2) is not in table "kinds"`,
		} {
			assert.Contains(t, fail(t, 1, append(flags, "explain", "--schema", write(t, dir, "false.sql", ddl))...),
				want)
		}
	}
}
