package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/weir/weir/internal/workload"
)

const shapeTables = 100

// shapes returns joins of 10 to 100 tables, and the SQL that fills the tables. Each edge has columns of its own, so no
// edge follows from others.
func shapes() (*workload.Workload, string) {
	var schema, fill strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for t := range shapeTables {
		rows := 100 << random.IntN(6)
		columns, values := []string{"id int PRIMARY KEY"}, []string{"g"}
		for c := range shapeTables {
			columns = append(columns, fmt.Sprintf("c%d int", c))
			values = append(values, fmt.Sprintf("g %% %d", 50+random.IntN(rows)))
		}
		fmt.Fprintf(&schema, "CREATE TABLE t%d (%s);\n", t, strings.Join(columns, ", "))
		fmt.Fprintf(&fill, "INSERT INTO t%d SELECT %s FROM generate_series(1, %d) s (g);\n",
			t, strings.Join(values, ", "), rows)
	}
	w := &workload.Workload{Name: "shapes", Schema: schema.String()}
	for _, shape := range []string{"chain", "cycle", "star", "clique"} {
		for _, n := range []int{10, 15, 20, 50, 100} {
			name := fmt.Sprintf("%s-%d", shape, n)
			w.Queries = append(w.Queries, workload.Query{Name: name, SQL: shapeQuery(shape, n)})
		}
	}
	return w, fill.String()
}

func shapeQuery(shape string, n int) string {
	var tables, conds []string
	for b := range n {
		tables = append(tables, fmt.Sprintf("t%d", b))
		for a := range b {
			next, closes := a == b-1, a == 0 && b == n-1
			if shape == "chain" && next || shape == "cycle" && (next || closes) ||
				shape == "star" && a == 0 || shape == "clique" {
				conds = append(conds, fmt.Sprintf("t%d.c%d = t%[2]d.c%[1]d", a, b))
			}
		}
	}
	return "SELECT count(*) FROM " + strings.Join(tables, ", ") + " WHERE " + strings.Join(conds, " AND ")
}
