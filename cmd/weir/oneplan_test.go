//go:build cgo

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExplainRunAndSQLShareOnePlan(t *testing.T) {
	const query = "SELECT (SELECT min(id) FROM big WHERE kind = 1) AS a, (SELECT max(id) FROM big WHERE kind = 1) AS b"
	var rows strings.Builder
	for id := range 100_000 {
		fmt.Fprintf(&rows, "%d,%d\n", id, id%10)
	}
	dir := t.TempDir()
	write(t, dir, "big.csv", "id,kind\n"+rows.String())
	with := func(args ...string) string {
		return succeed(t, append(args, "--disable", "FuseAggregates", "--data", dir, "-c", query)...)
	}

	plan := with("explain")
	assert.Equal(t, with("explain", "--engine", "duckdb"), plan)
	assert.Contains(t, plan, "CTEProducer common1")
	assert.Contains(t, with("sql", "--dialect", "duckdb"), "WITH common1")
	assert.Equal(t, "a,b\n1,99991\n", with("run", "--format", "csv"))
	assert.NotContains(t, with("explain", "--engine", "reference"), "common1")
	assert.NotContains(t, with("explain", "--disable", "ShareSubplans"), "common1")
	assert.NotContains(t, with("sql", "--dialect", "duckdb", "--disable", "ShareSubplans"), "common1")
	assert.Contains(t, with("explain", "--why", "ShareSubplans"), "ShareSubplans fired once")

	producers := reports(t, "--analyze", "--data", dir, "-c", query)[0].Plan.find("CTEProducer")
	require.Len(t, producers, 1)
	assert.EqualValues(t, 1, *producers[0].Actual)
}

func TestExplainFollowsRunFromQueryToQuery(t *testing.T) {
	_, source := petFolder(t)
	const lookup = "SELECT name FROM owners WHERE id = 2"
	const mixed = "CREATE TABLE picked (id integer); SELECT name FROM owners JOIN picked USING (id)"
	explain := func(args ...string) string { return succeed(t, append(append(args, "explain"), source...)...) }
	assert.Equal(t, explain("-c", lookup, "--engine", "duckdb"), explain("-c", lookup))
	assert.NotEqual(t, explain("-c", lookup, "--engine", "reference"), explain("-c", lookup))
	assert.Equal(t, explain("-c", mixed, "--engine", "reference"), explain("-c", mixed))
}

func TestEveryFormatShowsThePlansSettings(t *testing.T) {
	for format, shown := range map[string]string{
		"text": "PostgreSQL setting max_parallel_workers_per_gather = 0 [by RunSerially]",
		"html": "PostgreSQL setting max_parallel_workers_per_gather = 0 [by RunSerially]",
		"json": `"settings":[{"engine":"PostgreSQL","name":"max_parallel_workers_per_gather",` +
			`"value":"0","rule":"RunSerially"}]`,
	} {
		assert.Contains(t, succeed(t, "explain", "--engine", "postgres", "--format", format, "-c", "SELECT 1"), shown)
	}
}

func TestAnEnginesRulesAreKnownToEveryCommand(t *testing.T) {
	assert.Contains(t, succeed(t, "rules"), "BroadcastJoins")
	assert.Equal(t, "x\n1\n",
		succeed(t, "run", "--disable", "BroadcastJoins", "--format", "csv", "-c", "SELECT 1 AS x"))
	file := write(t, t.TempDir(), "one.slt", "query I\nSELECT 1\n----\n1\n")
	assert.Equal(t, "1 passed, 0 failed\n", succeed(t, "test", "--disable", "BroadcastJoins", file))
	assert.Contains(t, fail(t, 2, "run", "--disable", "BroadcastJoin", "-c", "SELECT 1"), "BroadcastJoins")
	assert.Contains(t, fail(t, 2, "explain", "--why", "BroadcastJoins", "-c", "SELECT 1"), "try --engine")
}
