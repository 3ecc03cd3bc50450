package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

func TestTableIsTheServers(t *testing.T) {
	saved, err := os.ReadFile("../../function/signatures.tsv")
	require.NoError(t, err)
	table, err := read(t.Context(), testserver.Require(t, testserver.Postgres).URL)
	require.NoError(t, err)
	// A minor release may add a function, so the test asks only that none is wrong.
	has := map[string]bool{}
	for line := range strings.Lines(table) {
		has[line] = true
	}
	for line := range strings.Lines(string(saved)) {
		require.True(t, has[line], "the server does not have %s", line)
	}
}
