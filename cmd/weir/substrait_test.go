package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSubstraitGoesOutAndIn(t *testing.T) {
	const setup = "CREATE TABLE t (id int, n int); INSERT INTO t VALUES (1, 5), (2, 7), (3, 9);"
	plan := succeed(t, "explain", "--format", "substrait", "-c", setup+"SELECT id FROM t WHERE n > $1 ORDER BY n DESC")
	path := filepath.Join(t.TempDir(), "plan.bin")
	require.NoError(t, os.WriteFile(path, []byte(plan), 0o600))

	assert.Equal(t, "id\n3\n2\n", succeed(t, "run", "--format", "csv", "--param", "5", "--substrait", path, "-c", setup))
	assert.Contains(t, succeed(t, "sql", "--dialect", "postgres", "--substrait", path, "-c", setup), `FROM "t"`)
	assert.Contains(t, call(t.Context(), plan, "explain", "--substrait", "-", "-c", setup).stdout, "TableScan t")

	assert.Contains(t, fail(t, statusFailed, "run", "--substrait", path), `plan.bin: relation "t" does not exist`)
	assert.Contains(t, fail(t, statusFailed, "explain", "--format", "substrait", "-c", "SELECT random()"), "random()")
	assert.Contains(t, fail(t, statusUsage, "explain", "--format", "substrait", "-c", "SELECT 1; SELECT 2"), "one query")
	assert.Contains(t, fail(t, statusUsage, "explain", "--format", "substrait", "--analyze", "-c", "SELECT 1"), "--analyze")
}
