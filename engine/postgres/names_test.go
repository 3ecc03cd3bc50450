//go:build unix

package postgres_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// TestAsWritten demands of each query in testdata the rows that the server gives for it as written. A file's first
// paragraph sets the database up, and each later line is a query. One that ends in "-- fails: words" must fail on the
// server too, and one that ends in "-- refused: words" only in Weir.
func TestAsWritten(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	paths, err := filepath.Glob("testdata/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		setup, queries, _ := strings.Cut(string(text), "\n\n")
		for _, options := range []string{"", "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"} {
			t.Run(filepath.Base(path)+" "+options, func(t *testing.T) {
				address, err := server.NewDatabase(t.Context(), "names", options)
				require.NoError(t, err)
				require.NoError(t, testserver.Exec(t.Context(), address, setup))
				db := open(t, address)
				for query := range strings.Lines(queries) {
					query = strings.TrimSpace(query)
					if query != "" && !strings.HasPrefix(query, "--") {
						checkAsWritten(t, db, query)
					}
				}
			})
		}
	}
}

func checkAsWritten(t *testing.T, db *postgres.DB, query string) {
	t.Helper()
	statement, err := planned(t, db, query)
	var got []string
	if err == nil {
		got, err = shown(t, db, statement)
	}
	want, serverErr := shown(t, db, sqlgen.Statement{Query: query, Types: keepingBlanks(len(statement.Types))})
	_, note, _ := strings.Cut(query, " -- ")
	switch outcome, words, _ := strings.Cut(note, ": "); outcome {
	case "fails":
		assert.Error(t, serverErr, query)
		assert.ErrorContains(t, err, words, query)
	case "refused":
		assert.NoError(t, serverErr, query)
		assert.ErrorContains(t, err, words, query)
	default:
		if assert.NoError(t, serverErr, query) && assert.NoError(t, err, "%s\n%s", query, statement.Query) {
			assert.Equal(t, want, got, "%s\n%s", query, statement.Query)
		}
	}
}

// keepingBlanks returns types under which every value comes as the text that the server sends.
func keepingBlanks(n int) []scalar.Type {
	bpchar, _ := scalar.TypeNamed("bpchar")
	return append([]scalar.Type{}, slices.Repeat([]scalar.Type{bpchar}, n)...)
}

func planned(t *testing.T, db *postgres.DB, sql string) (sqlgen.Statement, error) {
	query, err := frontend.Bind(db, sql)
	if err != nil {
		return sqlgen.Statement{}, err
	}
	options := weir.Options{Estimator: stats.New(db)}
	db.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), query)
	require.NoError(t, err, sql)
	return sqlgen.Generate(plan, db.Dialect())
}

// shown returns the rows as texts, sorted.
func shown(t *testing.T, db *postgres.DB, statement sqlgen.Statement) ([]string, error) {
	rows, err := engine.Collect(db.Run(t.Context(), statement))
	texts := make([]string, len(rows))
	for i, row := range rows {
		for k, v := range row {
			texts[i] += fmt.Sprintf("%s|", statement.Types[k].Pad(v))
		}
	}
	slices.Sort(texts)
	return texts, err
}
