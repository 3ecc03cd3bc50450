package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

// mostMade is mostRows, with the rows that run-time filters drop.
func (n analyzedNode) mostMade() int {
	most := n.Actual + n.Dropped
	for _, input := range n.Inputs {
		most = max(most, input.mostMade())
	}
	return most
}

// TestPartitionsAreNotRead demands each query's rows. No operator may yield more rows than the note "most" allows, nor
// make more than "read" does.
func TestPartitionsAreNotRead(t *testing.T) {
	c := readCase(t, "../../testdata/cases/partitions.sql")
	script := write(t, t.TempDir(), "setup.sql", c.setup)
	for _, workers := range []string{"1", "4"} {
		for _, query := range c.queries {
			require.NoError(t, query.check(t, []string{"--workers", workers, script}))
			plan := analyzedPlan(t, "--workers", workers, script, "-c", query.sql)
			for name, rows := range map[string]int{"most": plan.mostRows(), "read": plan.mostMade()} {
				bound, err := strconv.Atoi(note(query.sql, name))
				require.NoError(t, err)
				assert.LessOrEqual(t, rows, bound, "on %s workers: %s", workers, query.sql)
			}
		}
	}
}

const serverPartitions = `
CREATE TABLE log (at timestamptz, level text, n int CHECK (n >= 0)) PARTITION BY RANGE (at);
CREATE TABLE log_24 PARTITION OF log FOR VALUES FROM ('2024-01-01 00:00+00') TO ('2025-01-01 00:00+00');
CREATE TABLE log_25 PARTITION OF log FOR VALUES FROM ('2025-01-01 00:00+00') TO (MAXVALUE) PARTITION BY LIST (level);
CREATE TABLE "it's bad" PARTITION OF log_25 FOR VALUES IN ('it''s bad');
CREATE TABLE other PARTITION OF log_25 DEFAULT;
CREATE TABLE loose (n int);
INSERT INTO loose VALUES (-1);
ALTER TABLE loose ADD CHECK (n >= 0) NOT VALID;
CREATE TABLE parent (n int CHECK (n >= 0) NO INHERIT);
CREATE TABLE child () INHERITS (parent);
INSERT INTO child VALUES (-2)`

func TestPartitionsAndChecksOfPostgres(t *testing.T) {
	url, err := testserver.Require(t, testserver.Postgres).NewDatabase(t.Context(), "partitions", "")
	require.NoError(t, err)
	require.NoError(t, testserver.Exec(t.Context(), url, serverPartitions))
	db := "--db=" + url
	assert.Contains(t, succeed(t, "explain", db, "-c", "SELECT n FROM log WHERE level = 'fine'"),
		"partitions 2 of 3 (log_24, other)")
	assert.Contains(t, succeed(t, "explain", db, "-c", "SELECT n FROM log WHERE at < '2025-01-01 01:00+01'"),
		"partitions 1 of 3 (log_24)")
	assert.NotContains(t, succeed(t, "explain", db, "-c", "SELECT n FROM log WHERE n < 0"), "TableScan")
	assert.Equal(t, "n\n-2\n-1\n", succeed(t, "run", db, "--format", "csv", "-c",
		"SELECT n FROM loose WHERE n < 0 UNION ALL SELECT n FROM parent WHERE n < 0 ORDER BY n"))
}

func TestPartitionsOfAFolder(t *testing.T) {
	if !slices.Contains(sql.Drivers(), "duckdb") {
		t.Skip("built without DuckDB")
	}
	dir := t.TempDir()
	duckdbFile(t, `COPY (SELECT range AS n, 2020 + range % 3 AS year, nullif(['a/b', 'c'][range % 2 + 1], 'c') AS kind
		FROM range(12)) TO '`+filepath.Join(dir, "sale")+`' (FORMAT parquet, PARTITION_BY (year, kind))`)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "loose.csv"), []byte("n\n-1\n"), 0o600))
	const query = "SELECT sum(n) FROM sale WHERE year > 2020 AND kind = 'a/b'"
	assert.Contains(t, succeed(t, "explain", "--data", dir, "-c", query), "partitions 2 of 6")
	// Nothing has verified a check that a schema declares for a file.
	schema := write(t, t.TempDir(), "schema.sql", "CREATE TABLE loose (n int CHECK (n > 0))")
	for _, engine := range []string{duckdbEngine, referenceEngine} {
		args := []string{"run", "--data", dir, "--schema", schema, "--engine", engine, "--format", "csv", "-c"}
		assert.Equal(t, "sum\n24\n", succeed(t, append(args, query)...))
		assert.Equal(t, "sum\n36\n", succeed(t, append(args, "SELECT sum(n) FROM sale WHERE kind IS NULL")...))
		assert.Equal(t, "n\n-1\n", succeed(t, append(args, "SELECT n FROM loose WHERE n < 0")...))
	}
}
