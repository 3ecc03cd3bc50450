package sqlgen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// numbered joins a format, filled with each number from 1 to n.
func numbered(n int, separator, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(parts, separator)
}

// The answers of these forms are checked by the cases in testdata/cases/answers.
func TestLargeQueriesStayCheapForTheEngine(t *testing.T) {
	tunes := map[*sqlgen.Dialect]func(*weir.Options){sqlgen.DuckDB: duckdb.Tune, sqlgen.Postgres: postgres.Tune}
	for name, c := range map[string]struct {
		dialect *sqlgen.Dialect
		sql     string
		part    string
		count   int
	}{
		"a cube is not spelled out": {sqlgen.DuckDB,
			"SELECT grouping(id, item, price, note) FROM sale GROUP BY CUBE (id, item, price, note)", "CUBE (", 1},
		"a long list of rows is hashed": {sqlgen.DuckDB,
			"SELECT id FROM sale WHERE (item, note) IN (" + numbered(20, ", ", "(%d, 'n%[1]d')") + ")", "IN (VALUES", 1},
		"a short one is not": {sqlgen.DuckDB,
			"SELECT id FROM sale WHERE (item, note) IN (" + numbered(3, ", ", "(%d, 'n%[1]d')") + ")", "IN (VALUES", 0},
		"flags share a SELECT": {sqlgen.Postgres,
			"SELECT " + numbered(5, ", ", "price IN (SELECT price FROM sale WHERE item = %d)") + " FROM item", "FROM (", 0},
		"a guard is found at any distance": {sqlgen.DuckDB,
			"SELECT id FROM sale WHERE note LIKE '%a' AND " + numbered(40, " AND ", "(id <> %d OR item <> %[1]d)") +
				" AND 6 / price > 1", "LIKE", 2},
		"EXCEPT ALL needs no sort": {sqlgen.Postgres,
			"SELECT price FROM sale EXCEPT ALL SELECT price FROM item EXCEPT ALL SELECT kind FROM item", "EXCEPT ALL", 2},
		"a long chain of INTERSECT stays one": {sqlgen.Postgres,
			numbered(6, " INTERSECT ", "SELECT price, note FROM sale WHERE item = %d"), "ARRAY", 4},
		"a short one is a join": {sqlgen.Postgres,
			numbered(2, " INTERSECT ", "SELECT price, note FROM sale WHERE item = %d"), "INTERSECT", 0},
		"a term is not doubled at each step": {sqlgen.DuckDB,
			strings.Repeat("SELECT CASE WHEN price > id THEN price ELSE id END AS price, id FROM (", 4) + "TABLE sale" +
				strings.Repeat(") s", 4), "CASE", 8},
		"a macro does not double its text": {sqlgen.DuckDB,
			"SELECT split_part(split_part(split_part(note, '/', 3), '?', 1), '.', -1) FROM sale", "lambda", 2},
		"an integer becomes a double in one step": {sqlgen.DuckDB,
			"SELECT id FROM sale WHERE price > (SELECT avg(price) FROM item)", "DECIMAL", 0},
		"a rounded quotient is computed once": {sqlgen.DuckDB,
			"SELECT round(round(price * 0.5 / id, 2) / item, 2) FROM sale", "AS rounded", 1},
	} {
		statement, err := sqlgen.Generate(planShop(t, tunes[c.dialect], c.sql), c.dialect)
		require.NoError(t, err, name)
		assert.Equal(t, c.count, strings.Count(statement.Query, c.part), "%s: %s", name, statement.Query)
	}
}

func TestOnlyUTCSkipsTheWayThroughAnInstant(t *testing.T) {
	plan := planShop(t, duckdb.Tune, "SELECT date_trunc('month', DATE '1994-12-01' + price)::date FROM sale")
	for zone, converts := range map[string]bool{"UTC": false, "Pacific/Kiritimati": true} {
		dialect := sqlgen.DuckDB.In(func() (*scalar.Settings, error) { return scalar.NewSettings(zone, "", "") })
		statement, err := sqlgen.Generate(plan, dialect)
		require.NoError(t, err)
		assert.Equal(t, converts, strings.Contains(statement.Query, "TIMESTAMPTZ"), statement.Query)
	}
}
