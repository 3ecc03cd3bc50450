package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

const stock = "CREATE TABLE item (id serial PRIMARY KEY, n int); INSERT INTO item (n) VALUES (5), (6);"

func TestRunChangesTablesInMemory(t *testing.T) {
	got := call(t.Context(), stock+"UPDATE item SET n = n * 2; DELETE FROM item WHERE id = 1 RETURNING n; TABLE item",
		"run", "--format", "csv")
	assert.Equal(t, "n\n10\nid,n\n2,12\n", got.stdout, got.stderr)
}

func TestSQLPrintsChangesButNotTheSetUp(t *testing.T) {
	got := call(t.Context(), stock+"UPDATE item SET n = $1 WHERE id = $2; INSERT INTO item DEFAULT VALUES",
		"sql", "--dialect", "postgres")
	assert.Equal(t, `UPDATE "item" AS item_1
SET "n" = CAST($1 AS INTEGER)
WHERE item_1."id" = CAST($2 AS INTEGER);
INSERT INTO "item" AS item_1 DEFAULT VALUES;
`, got.stdout, got.stderr)
}

func TestASourceIsNeverWrittenTo(t *testing.T) {
	url, err := testserver.Require(t, testserver.Postgres).NewDatabase(t.Context(), "stock", "")
	require.NoError(t, err)
	require.NoError(t, testserver.Exec(t.Context(), url, stock))
	for _, sql := range []string{"INSERT INTO item (n) VALUES (1)", "WITH gone AS (DELETE FROM item) SELECT 1"} {
		for _, args := range [][]string{{"run"}, {"run", "--engine", "reference"}, {"explain", "--analyze"}, {"explain", "--analyze=engine"}} {
			got := call(t.Context(), sql, append(args, "--db", url)...)
			assert.Equal(t, 1, got.status, args)
			assert.Contains(t, got.stderr, "Weir never writes", args)
		}
		assert.Equal(t, 0, call(t.Context(), sql, "sql", "--db", url).status)
	}
	assert.Equal(t, "count\n2\n", call(t.Context(), "SELECT count(*) FROM item", "run", "--format", "csv", "--db", url).stdout)
}
