//go:build cgo

package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
)

func TestFilesAreReadAsTyped(t *testing.T) {
	const cases = "../../testdata/cases/files"
	expected, err := os.ReadFile(filepath.Join(cases, "expected.tsv"))
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(expected)), "\n")[1:]
	require.NotEmpty(t, lines)
	for _, line := range lines {
		fields := strings.Split(line, "\t")
		text, err := os.ReadFile(filepath.Join(cases, fields[0]))
		require.NoError(t, err)
		var want [][]string
		require.NoError(t, json.Unmarshal([]byte(fields[2]), &want))
		dir := t.TempDir()
		write(t, dir, "t.csv", string(text))
		got := csvRecords(t, succeed(t, "run", "--data", dir, "--format", "csv", "-c", fields[1]))
		assert.Equal(t, want, got[1:], fields[0])
	}
}

func TestOnlyColumnsThatShapeEstimatesGetStatistics(t *testing.T) {
	schema, err := frontend.Schema("CREATE TABLE t (a int, b int, c int)")
	require.NoError(t, err)
	for query, want := range map[string][]int{
		"SELECT * FROM t LIMIT 1":                               nil,
		"SELECT a, sum(b), count(DISTINCT c) FROM t GROUP BY a": {0, 2},
		"SELECT a FROM t GROUP BY a HAVING sum(b) > 1":          {0, 1},
		"SELECT * FROM t WHERE b = 1 ORDER BY c":                {1, 2},
		"SELECT a FROM t WHERE b IN (SELECT c FROM t)":          {1, 2},
		"WITH w AS (SELECT a FROM t) SELECT * FROM w WHERE a=1": {0},
	} {
		q, err := frontend.Bind(schema, query)
		require.NoError(t, err)
		assert.Equal(t, want, slices.Sorted(maps.Keys(columnsRead([]*logical.Query{q})[schema.Tables()[0]])), query)
	}
}

func TestALaterQueryGetsTheStatisticsThatItLacks(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "t.csv", "a,b\n1,1\n2,1\n3,1\n4,2\n")
	// The second query does not bind until the view exists.
	const script = "SELECT a FROM t WHERE a = 1; CREATE VIEW v AS SELECT b FROM t; SELECT b FROM v WHERE b = 1"
	plans := reports(t, "--data", dir, "-c", script)
	assert.InDelta(t, 1, plans[0].Plan.Rows, 0.01)
	assert.InDelta(t, 3, plans[1].Plan.Rows, 0.01)
}

func TestASchemasModifiersApplyToFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "t.csv", `c,v,at,zoned,clock,span
a ,xy ,2024-03-01 23:59:59.5,2024-03-01 10:00:00.25+00,23:59:59.9,-00:00:01.5
a,x,1999-12-31 10:00:00.5,1960-03-01 10:00:00.26+00,10:00:00.4,00:00:01.5
`)
	write(t, dir, "schema.sql", `CREATE TABLE t (c char(3), v varchar(3), at timestamp(0), zoned timestamptz(1),
		clock time(0), span interval(0))`)
	t.Setenv("PGTZ", "UTC")
	for _, engine := range []string{"duckdb", "reference"} {
		got := succeed(t, "run", "--data", dir, "--schema", filepath.Join(dir, "schema.sql"), "--engine", engine,
			"--format", "csv", "-c", "SELECT * FROM t WHERE c = 'a  ' ORDER BY at")
		assert.Equal(t, [][]string{
			{"a  ", "x", "1999-12-31 10:00:00", "1960-03-01 10:00:00.3+00", "10:00:00", "00:00:02"},
			{"a  ", "xy ", "2024-03-02 00:00:00", "2024-03-01 10:00:00.3+00", "24:00:00", "-00:00:02"},
		}, csvRecords(t, got)[1:], engine)
	}
	short := write(t, dir, "short.sql", "CREATE TABLE t (v char(1))")
	assert.Contains(t, fail(t, 1, "run", "--data", dir, "--schema", short, "-c", "TABLE t"), "too long for type char(1)")
}
