package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThePageSaysWhatForcedThePlan(t *testing.T) {
	page := succeed(t, shop("explain", "--format", "html", "--hint", "CTE(sales full)", "--disable", "TopN",
		"--engine", "postgres")...)
	for _, want := range []string{"Hint CTE(sales full)", "switched off: TopN", "Planned for the postgres engine"} {
		assert.Contains(t, page, want)
	}
}

func TestHintsAndEnumerators(t *testing.T) {
	const script = `CREATE TABLE t (x integer); /*+ Rows(a b c #7) */ ` +
		`SELECT 1 FROM t a, t b, t c WHERE a.x = c.x AND b.x < c.x`
	plan := func(args ...string) string { return succeed(t, append([]string{"explain", "-c", script}, args...)...) }

	assert.Regexp(t, `(?m)^ +7 .*Project`, plan())
	assert.NotContains(t, plan(), "MergeJoin")
	assert.Regexp(t, `(?m)^ +33 .*MergeJoin`, plan("--hint", "MergeJoin(a c)", "--hint", "Rows(a c #33)"))
	assert.NotContains(t, plan(), "cross")
	assert.Contains(t, plan("--enumerator", "written"), "cross")

	assert.Contains(t, fail(t, 1, "explain", "-c", script, "--hint", "HashJoin(b c)"),
		"hint HashJoin(b c): no plan obeys it")
	assert.Contains(t, fail(t, 2, "explain", "-c", script, "--hint", "HashJoin(b"), `expected ")"`)
	assert.Contains(t, fail(t, 2, "explain", "-c", script, "--enumerator", "best"), "greedy")
}
