//go:build cgo

package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

// replay checks that weir test passes on a query's replay, and returns the file.
func replay(t *testing.T, flags ...string) string {
	t.Helper()
	file := succeed(t, append([]string{"explain", "--format", "slt"}, flags...)...)
	assert.Contains(t, succeed(t, "test", write(t, t.TempDir(), "replay.slt", file)), " passed, 0 failed")
	return file
}

func TestAPlanIsReplayed(t *testing.T) {
	assert.Contains(t, replay(t, shop("--workers", "4", "--hint", "HashJoin(o c)")...), "/*+ HashJoin(")
	assert.Contains(t, replay(t, shop("--samples", "--engine", "trino")...), "HOLDS SAMPLED VALUES")

	dir, flags := petFolder(t)
	file := succeed(t, append(flags, "explain", "--format", "slt", "-c", petQuery)...)
	require.NoError(t, os.RemoveAll(dir))
	assert.Contains(t, file, "set rules FinishForDuckDB")
	assert.NotContains(t, file, "Ada")
	succeed(t, "test", write(t, t.TempDir(), "pets.slt", file))

	assert.Contains(t, fail(t, statusUsage, "explain", "--format", "slt", "-c", "SELECT 1; SELECT 2"), "one query")
	assert.Contains(t, fail(t, statusUsage, "explain", "--samples", "-c", "SELECT 1"), "try --format slt")
}

func TestAPlanForPostgresIsReplayed(t *testing.T) {
	url := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.Exec(t.Context(), url, `
		CREATE TYPE mood AS ENUM ('low', 'high');
		CREATE TABLE visit AS SELECT n, n % 9 AS guest, 'low'::mood AS mood FROM generate_series(1, 2000) n;
		CREATE TABLE guest AS SELECT n AS id, 'hunter' || n AS name FROM generate_series(0, 8) n;
		CREATE INDEX ON visit (n); ALTER TABLE guest ADD PRIMARY KEY (id); ANALYZE visit, guest`))
	const query = "SELECT name, mood FROM visit JOIN guest ON guest = id WHERE n < 100"
	file := replay(t, "--db", url, "-c", query)
	assert.Contains(t, file, "LeaveJoinsToServer")
	assert.NotContains(t, file, "hunter")
	replay(t, "--db", url, "-c", query+" AND md5(name) > to_hex(n) AND mood < 'high'")
}
