package frontend_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
)

var workloads = []string{"tpch", "job", "tpcds"}

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// workload returns the schema and the query files of a public benchmark.
func workload(t testing.TB, name string) (*catalog.Memory, []string) {
	root := os.Getenv("WEIR_WORKLOADS")
	if root == "" {
		t.Skip("WEIR_WORKLOADS is not set")
	}
	cat, err := frontend.Schema(read(t, filepath.Join(root, name, "schema.sql")))
	require.NoError(t, err)
	files, err := filepath.Glob(filepath.Join(root, name, "queries", "*.sql"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return cat, files
}

func TestWorkloadsBind(t *testing.T) {
	for _, name := range workloads {
		cat, files := workload(t, name)
		for _, file := range files {
			query, err := frontend.Bind(cat, read(t, file))
			if assert.NoError(t, err, file) {
				assert.True(t, query.Root.Props().Outer.Empty(), file)
				assert.True(t, query.Needs().SubsetOf(query.Root.Props().Cols), file)
			}
		}
	}
}
