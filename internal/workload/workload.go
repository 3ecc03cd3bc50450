// Package workload gives tests and benchmarks the public workloads, which are kept outside the project.
package workload

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ErrUnset says that there is no directory of workloads.
var ErrUnset = errors.New("WEIR_WORKLOADS is not set: it names the directory of the public workloads")

// Path returns the path of a file or folder among the workloads.
func Path(parts ...string) (string, error) {
	dir := os.Getenv("WEIR_WORKLOADS")
	if dir == "" {
		return "", ErrUnset
	}
	return filepath.Join(append([]string{dir}, parts...)...), nil
}

// Workload is a set of queries on a schema.
type Workload struct {
	Name string
	// Data names the workload whose tables the queries read.
	Data string
	// Schema is the DDL, with keys.
	Schema string
	// Indexes is the DDL of those that a PostgreSQL user would add to the keys. It may be empty.
	Indexes string
	// Setup stands in place of Schema where a script for PostgreSQL makes the tables, their rows and their indexes.
	Setup   string
	Queries []Query
}

// Query is one statement, named after its file.
type Query struct {
	Name, SQL string
	// Rewrite, unless empty, is a faster query with the same rows.
	Rewrite string
}

// Load reads a workload that has a file for each query: tpch, tpcds, job, limits, reuse or application.
func Load(name string) (*Workload, error) {
	root, err := Path()
	if err != nil {
		return nil, err
	}
	w, dir := &Workload{Name: name, Data: name}, filepath.Join(root, name, "queries")
	if name == "limits" {
		w.Data, dir = "tpch", filepath.Join(root, name)
	}
	if name == "reuse" {
		w.Data = "tpch"
	}
	file, script := "schema.sql", &w.Schema
	if name == "application" {
		file, script = "setup.sql", &w.Setup
	}
	text, err := os.ReadFile(filepath.Join(root, w.Data, file))
	if err != nil {
		return nil, fmt.Errorf("workload %q: %w", name, err)
	}
	*script = string(text)
	w.Indexes, err = readOptional(filepath.Join(root, w.Data, "indexes.sql"))
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), ".sql"); ok {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			rewrite, err := readOptional(filepath.Join(root, name, "rewrites", entry.Name()))
			if err != nil {
				return nil, err
			}
			w.Queries = append(w.Queries, Query{Name: stem, SQL: string(text), Rewrite: rewrite})
		}
	}
	return w, err
}

// readOptional takes a missing file for an empty one.
func readOptional(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(text), err
}

// Require is Load for a test, which it skips if there are no workloads.
func Require(t testing.TB, name string) *Workload {
	t.Helper()
	w, err := Load(name)
	if errors.Is(err, ErrUnset) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return w
}
