package frontend_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
)

// series joins n copies of a template, in which # counts from 1 and @ is one less.
func series(n int, template, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(template, "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

func nested(n int, open, core, end string) string {
	return strings.Repeat(open, n) + core + strings.Repeat(end, n)
}

const base = "CREATE TABLE t0 (a int, b int);"

// large holds scripts that are huge but ordinary, each with the size that must pass.
var large = []struct {
	name   string
	size   int
	script func(n int) string
}{
	{"union", 10_000, func(n int) string { return series(n, "SELECT a FROM t0 WHERE b = #", " UNION ") }},
	{"limited arms", 10_000, func(n int) string { return series(n, "SELECT a FROM t0 LIMIT #", " UNION ALL ") }},
	{"nested unions", 1000, func(n int) string { return nested(n, "(", "SELECT 1", " UNION (SELECT 2))") }},
	{"substring", 1000, func(n int) string { return "SELECT " + nested(n, "SUBSTRING(", "'x'", ", 1)") }},
	{"in", 1_000_000, func(n int) string { return "SELECT a FROM t0 WHERE a IN (" + series(n, "-#", ",") + ")" }},
	{"or", 3000, func(n int) string { return "SELECT a FROM t0 WHERE " + series(n, "a = # AND NOT b = @", " OR ") }},
	{"views", 2000, func(n int) string {
		return series(n, "CREATE VIEW t# AS SELECT a + 1 a, b FROM t@;", "") + fmt.Sprint("TABLE t", n)
	}},
	{"joins", 1000, func(n int) string { return "SELECT 1 FROM t0 " + series(n, "JOIN t0 t# ON t#.a = t@.b", " ") }},
	{"nested joins", 1000, func(n int) string {
		return "SELECT 1 FROM " + strings.Repeat("(", n) + "(TABLE t0) t0 " + series(n, "LEFT JOIN t0 t# USING (a))", " ")
	}},
	{"ctes", 400, func(n int) string {
		return "WITH " + series(n, "t# AS (SELECT x.a, y.b FROM t@ x, t@ y)", ",") + fmt.Sprint("TABLE t", n)
	}},
	{"tables", 10_000, func(n int) string {
		return series(n, "CREATE TABLE t# (a int PRIMARY KEY, b int REFERENCES t1);", "") + "TABLE t1"
	}},
	{"columns", 10_000, func(n int) string {
		return "CREATE TABLE w (" + series(n, "c# int NOT NULL", ",") + "); SELECT " + series(n, "c#", ",") + " FROM (TABLE w) x"
	}},
}

func bindScript(script string) error {
	loader := newDatabase().loader
	for _, s := range frontend.Split(base + script) {
		if _, err := loader.Run(s); err != nil {
			return err
		}
	}
	return nil
}

func TestLargeInputBinds(t *testing.T) {
	for _, input := range large {
		t.Run(input.name, func(t *testing.T) { require.NoError(t, bindScript(input.script(input.size))) })
	}
}

func BenchmarkLargeInput(b *testing.B) {
	for _, input := range large {
		for _, n := range []int{input.size / 10, input.size} {
			script := input.script(n)
			b.Run(fmt.Sprint(input.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, bindScript(script))
				}
			})
		}
	}
}

func TestLimitsRefuse(t *testing.T) {
	const deep, retried, expands, n = "nested deeper", "too deeply", "too large", 20_000
	for name, input := range map[string]struct{ script, want string }{
		"parentheses":   {"SELECT " + nested(n, "(", "1", ")"), deep},
		"not":           {"SELECT " + nested(n, "NOT ", "true", ""), deep},
		"not between":   {"SELECT " + nested(n, "NOT true BETWEEN true AND ", "true", ""), deep},
		"signs":         {"SELECT " + nested(n, "+-", "1", ""), deep},
		"case":          {"SELECT " + nested(n, "CASE WHEN true THEN ", "1", " END"), deep},
		"products":      {"SELECT 1" + strings.Repeat(" * 1", n), deep},
		"joins":         {"SELECT 1 FROM " + nested(n, "t0 JOIN ", "t0", " ON true"), deep},
		"tables":        {"SELECT 1 FROM " + series(n, "t0 t#", ","), deep},
		"except":        {series(n, "SELECT 1", " EXCEPT "), deep},
		"recursion":     {"CREATE FUNCTION f() RETURNS int RETURN 1; CREATE OR REPLACE FUNCTION f() RETURNS int RETURN f(); SELECT f()", deep},
		"sums":          {"SELECT " + nested(40, "((SELECT ", "1", ") + 1)"), retried},
		"derived joins": {nested(40, "SELECT 1 FROM ((", "SELECT 1", ") a JOIN t0 ON true)"), retried},
		"broken":        {"SELECT " + strings.Repeat("((SELECT ", 40), retried},
		"substring":     {"SELECT " + nested(40, "substring(", "'x'", " FROM )"), retried},
		"far retries":   {"SELECT /*" + strings.Repeat(" ", 1<<20) + "*/" + nested(14, "((SELECT ", "1", ") + 1)"), retried},
		"overlay":       {"SELECT " + nested(40, "OVERLAY /**/ (", "'x'", ")"), retried},
		"json_object":   {"SELECT " + nested(40, "json_object(", "'x'", ")"), retried},
		"views":         {series(40, "CREATE VIEW t# AS TABLE t@ UNION ALL TABLE t@;", "") + "TABLE t40", expands},
		"stars":         {nested(40, "SELECT *, * FROM (", "SELECT 1", ") x"), expands},
		"between":       {"SELECT " + nested(40, "(", "true", " BETWEEN true AND true)"), expands},
		"functions": {"CREATE FUNCTION f0(x int) RETURNS int RETURN x + x;" +
			series(40, "CREATE FUNCTION f#(x int) RETURNS int RETURN f@(f@(x));", "") + "SELECT f40(a) FROM t0", expands},
		"cube":   {"SELECT 1 FROM t0 GROUP BY CUBE (" + series(40, "a + #", ",") + ")", "grouping sets"},
		"tokens": {"SELECT " + strings.Repeat("1,", 2_500_000) + "1", "tokens"},
		"bytes":  {"SELECT '" + strings.Repeat("x", 64<<20) + "'", "bytes"},
	} {
		t.Run(name, func(t *testing.T) { assert.ErrorContains(t, bindScript(input.script), input.want) })
	}
}
