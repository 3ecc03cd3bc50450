package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
)

const largeSchema = "CREATE TABLE t (id int PRIMARY KEY, a int NOT NULL REFERENCES t, b int, c text);"

// list joins what format makes of each number from 1 to n (%[1]d), and of the one before (%[2]d).
func list(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1, i)
	}
	return strings.Join(parts, separator)
}

// largeInputs are generated SQL that is huge but ordinary, each with its usual size.
var largeInputs = []struct {
	name string
	size int
	make func(n int) (ddl, sql string)
}{
	{"union", 1000, func(n int) (string, string) {
		return "", list(n, "SELECT id, c FROM t WHERE b = %[1]d", " UNION ALL ") + " ORDER BY c LIMIT 10"
	}},
	{"in-list", 100_000, func(n int) (string, string) {
		return "", "SELECT c FROM t WHERE id IN (" + list(n, "%[1]d", ", ") + ")"
	}},
	{"or-of-ands", 300, func(n int) (string, string) {
		return "", "SELECT x.c FROM t x, t y WHERE " + list(n, "(x.a = y.id AND x.b = %[1]d AND y.b > %[2]d)", " OR ")
	}},
	{"nested-views", 200, func(n int) (string, string) {
		views := list(n, "CREATE VIEW v%[1]d AS SELECT id, a + b AS a, b, c FROM v%[2]d WHERE a <> %[1]d;", "\n")
		return "CREATE VIEW v0 AS SELECT * FROM t;" + views, fmt.Sprintf("SELECT * FROM v%d LIMIT 5", n)
	}},
	{"doubling-ctes", 40, func(n int) (string, string) {
		ctes := list(n, "c%[1]d AS (SELECT x.id, y.a FROM c%[2]d x JOIN c%[2]d y ON x.a = y.id)", ", ")
		return "", fmt.Sprintf("WITH c0 AS (SELECT id, a FROM t), %s SELECT * FROM c%d LIMIT 10", ctes, n)
	}},
	{"doubling-unions", 40, func(n int) (string, string) {
		ctes := list(n, "c%[1]d AS (SELECT * FROM c%[2]d UNION ALL SELECT * FROM c%[2]d)", ", ")
		return "", fmt.Sprintf("WITH c0 AS (SELECT id, a FROM t), %s SELECT * FROM c%d LIMIT 10", ctes, n)
	}},
	{"ctes-read-10-times", 50, func(n int) (string, string) {
		reads := list(10, "(SELECT * FROM c%%[1]d LIMIT %[1]d)", " UNION ALL ")
		return "", "WITH " + list(n, "c%[1]d AS (SELECT id, c FROM t WHERE b > %[1]d)", ", ") +
			list(n, reads, " UNION ALL ")
	}},
	{"join-tree", 100, func(n int) (string, string) {
		conds := make([]string, n-1)
		for i := range conds {
			conds[i] = fmt.Sprintf("t%d.id = t%d.%c", i+2, i/2+1, "ab"[i%2])
		}
		return "", "SELECT max(t1.c) FROM " + list(n, "t t%[1]d", ", ") + " WHERE " + strings.Join(conds, " AND ")
	}},
	{"wide-table", 100, func(n int) (string, string) {
		return "CREATE TABLE w (" + list(n, "c%[1]d int", ", ") + ")",
			"SELECT * FROM w x JOIN w y USING (c1) ORDER BY x.c2 LIMIT 10"
	}},
	{"many-tables", 1000, func(n int) (string, string) {
		return list(n, "CREATE TABLE s%[1]d (id int PRIMARY KEY, a int);", "\n"), "SELECT * FROM s1 JOIN s2 USING (id)"
	}},
}

func largeSuite(t testing.TB, ddl string) *suite {
	catalog, err := frontend.Schema(largeSchema + ddl)
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{})
	require.NoError(t, err)
	return &suite{catalog: catalog, optimizer: optimizer}
}

func TestLargeInputsArePlanned(t *testing.T) {
	for _, input := range largeInputs {
		ddl, sql := input.make(input.size)
		require.NoError(t, validate.Plan(largeSuite(t, ddl).mustPlan(t, sql)), input.name)
	}
}

// BenchmarkLarge takes each input from text to plan, at its usual size and at ten times that.
func BenchmarkLarge(b *testing.B) {
	for _, input := range largeInputs {
		for _, size := range []int{input.size, 10 * input.size} {
			b.Run(fmt.Sprint(input.name, "/", size), func(b *testing.B) {
				ddl, sql := input.make(size)
				s := largeSuite(b, ddl)
				b.ReportAllocs()
				for b.Loop() {
					s.mustPlan(b, sql)
				}
			})
		}
	}
}

// BenchmarkKeyLookup optimizes the smallest query that an engine meets often.
func BenchmarkKeyLookup(b *testing.B) {
	plan := largeSuite(b, "").weirPlanner(b.Context())
	var optimizing float64
	for b.Loop() {
		took, err := plan("SELECT b, c FROM t WHERE id = 42")
		if err != nil {
			b.Fatal(err)
		}
		optimizing += float64(took.optimize)
	}
	b.ReportMetric(optimizing/float64(b.N), "optimize-ns/op")
}

// watch is a context that measures the longest time for which nobody asks whether it is cancelled.
type watch struct {
	context.Context
	asked   time.Time
	longest time.Duration
}

func (w *watch) Err() error {
	w.longest, w.asked = max(w.longest, time.Since(w.asked)), time.Now()
	return w.Context.Err()
}

// BenchmarkCancellation reports how late, at worst, the optimization of each input would notice that it is cancelled.
func BenchmarkCancellation(b *testing.B) {
	for _, input := range largeInputs {
		for _, size := range []int{input.size, 10 * input.size} {
			b.Run(fmt.Sprint(input.name, "/", size), func(b *testing.B) {
				ddl, sql := input.make(size)
				s, w := largeSuite(b, ddl), &watch{Context: b.Context()}
				for b.Loop() {
					q, err := frontend.Bind(s.catalog, sql)
					require.NoError(b, err)
					w.asked = time.Now()
					_, err = s.optimizer.Optimize(w, q)
					require.NoError(b, errors.Join(err, w.Err()))
				}
				b.ReportMetric(w.longest.Seconds()*1000, "worst-ms")
			})
		}
	}
}
