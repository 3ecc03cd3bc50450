package main

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkPartitionLookup optimizes a lookup in a table of 10,000 partitions.
func BenchmarkPartitionLookup(b *testing.B) {
	const partitions = 10_000
	const create, byRange = "CREATE TABLE p%[1]d PARTITION OF p FOR VALUES ", "FROM (%[2]d00) TO (%[1]d00)"
	var nested strings.Builder
	for i := range 100 {
		fmt.Fprintf(&nested, create+byRange+" PARTITION BY list (a);", i+1, i)
		for j := range partitions / 100 {
			fmt.Fprintf(&nested, "CREATE TABLE p%[1]d_%[2]d PARTITION OF p%[1]d FOR VALUES IN (%[2]d);", i+1, j)
		}
	}
	for _, c := range []struct{ name, method, ddl string }{
		{"range", "range", list(partitions, create+byRange, ";")},
		{"list", "list", list(partitions, create+"IN (%[1]d)", ";")},
		{"hash", "hash", list(partitions, create+"WITH (MODULUS 10000, REMAINDER %[2]d)", ";")},
		{"nested", "range", nested.String()},
	} {
		ddl := "CREATE TABLE p (id int, a int, b int, PRIMARY KEY (id, a)) PARTITION BY " + c.method + " (id);" + c.ddl
		plan := largeSuite(b, ddl).weirPlanner(b.Context())
		for _, value := range []string{"4242", "$1"} {
			b.Run(c.name+"/"+value, func(b *testing.B) {
				var optimizing float64
				for b.Loop() {
					took, err := plan("SELECT b FROM p WHERE a = 7 AND id = " + value)
					if err != nil {
						b.Fatal(err)
					}
					optimizing += float64(took.optimize)
				}
				b.ReportMetric(optimizing/float64(b.N), "optimize-ns/op")
			})
		}
	}
}
