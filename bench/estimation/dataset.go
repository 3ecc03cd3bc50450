package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/stats"
)

// dataSet is a database with its statistics, as they come back from a file.
type dataSet struct {
	db       *duckdb.DB
	catalog  *catalog.Memory
	stats    stats.Set
	fileSize int
	analysis time.Duration
	// counts holds the results of the counting queries so far.
	counts map[string]float64
}

func readWorkloadFile(parts ...string) (string, error) {
	path, err := workload.Path(parts...)
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func readSchema(name string) (*catalog.Memory, error) {
	ddl, err := readWorkloadFile(name, "schema.sql")
	if err != nil {
		return nil, err
	}
	return frontend.Schema(ddl)
}

func openDataSet(ctx context.Context, name string, seed uint64) (*dataSet, error) {
	schema, err := readSchema(name)
	if err != nil {
		return nil, err
	}
	dir, err := workload.Path(name, "data")
	if err != nil {
		return nil, err
	}
	db, err := duckdb.OpenDir(dir, schema)
	if err != nil {
		return nil, err
	}
	return analyze(ctx, db, schema, seed)
}

// analyze closes db if it fails.
func analyze(ctx context.Context, db *duckdb.DB, schema *catalog.Memory, seed uint64) (d *dataSet, err error) {
	defer func() {
		if err != nil {
			db.Close()
		}
	}()
	start := time.Now()
	set, err := db.Analyze(ctx, schema.Tables(), stats.Options{Seed: seed})
	if err != nil {
		return nil, err
	}
	file, err := set.MarshalBinary()
	if err != nil {
		return nil, err
	}
	d = &dataSet{db: db, catalog: schema, fileSize: len(file), analysis: time.Since(start), counts: map[string]float64{}}
	return d, d.stats.UnmarshalBinary(file)
}

// query counts the rows of a join. Its recorded figures are zero if it has none.
type query struct {
	name, sql              string
	tables                 int
	rows, postgres, duckdb float64
}

func readQueries(name string) ([]query, error) {
	text, err := readWorkloadFile(name, "queries.tsv")
	if err != nil {
		return nil, err
	}
	var queries []query
	for _, line := range strings.Split(strings.TrimSpace(text), "\n")[1:] {
		fields := strings.Split(line, "\t")
		if len(fields) != 6 {
			return nil, fmt.Errorf("queries.tsv: %q does not have six fields", line)
		}
		var numbers [4]float64
		for i := range numbers {
			if numbers[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
				return nil, fmt.Errorf("queries.tsv: %w", err)
			}
		}
		queries = append(queries, query{fields[0], fields[5], int(numbers[0]), numbers[1], numbers[2], numbers[3]})
	}
	return queries, nil
}
