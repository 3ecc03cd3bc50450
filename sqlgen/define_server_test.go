//go:build unix

package sqlgen_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/sqlgen"
)

// stranger is a database of which Weir knows only that it reads standard SQL.
type stranger struct {
	engine.Database
	dialect *sqlgen.Dialect
}

func (s stranger) Dialect() *sqlgen.Dialect { return s.dialect }

func TestTheStandardDialectRunsOnAServer(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	require.NoError(t, testserver.Exec(t.Context(), server.URL, shop,
		"INSERT INTO item VALUES (1, 1, 7), (2, 1, NULL), (3, 2, 9)",
		`INSERT INTO sale VALUES (1, 1, 7, 'a_b'), (2, 1, 5, 'axb'), (3, 3, NULL, NULL)`))
	db, err := postgres.Open(t.Context(), server.URL)
	require.NoError(t, err)
	defer db.Close()
	dialect, err := sqlgen.NewDialect(sqlgen.Definition{Name: "Stranger"})
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{})
	require.NoError(t, err)

	for sql, want := range map[string]string{
		"SELECT kind, count(*) FROM item JOIN sale ON item = item.id GROUP BY 1 ORDER BY 1": "[[1 2] [2 1]]",
		"SELECT id FROM item WHERE id NOT IN (SELECT item FROM sale)":                       "[[2]]",
		"SELECT id, price / 2 FROM item ORDER BY price DESC LIMIT 2 OFFSET 1":               "[[3 4] [1 3]]",
		`SELECT upper(note) FROM sale WHERE note LIKE 'a\_%'`:                               "[[A_B]]",
		"SELECT (SELECT price FROM sale WHERE item = i.id) FROM item i WHERE kind = 2":      "[[NULL]]",
	} {
		q, err := frontend.Bind(db, sql)
		require.NoError(t, err, sql)
		plan, err := optimizer.Optimize(t.Context(), q)
		require.NoError(t, err, sql)
		rows, err := engine.Collect(engine.Execute(t.Context(), stranger{db, dialect}, plan))
		require.NoError(t, err, sql)
		assert.Equal(t, want, fmt.Sprint(rows), sql)
	}
}
