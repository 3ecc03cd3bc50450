//go:build cgo && unix

package sqlgen_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/sqlgen"
)

var tables = []string{
	`CREATE TABLE t (id INT, n INT, price DECIMAL(10,2), rate DECIMAL(6,4), s VARCHAR, day DATE)`,
	`INSERT INTO t VALUES (1, 7, 0.30, 0.1000, 'a_b', DATE '2024-01-31'),
		(2, -7, 35.00, 0.0001, 'axb', DATE '2024-02-29'), (3, NULL, 2.01, 2, 'A\', NULL)`,
	`CREATE TABLE "it's ""odd"";" ("select" INT, "a $1 b" VARCHAR)`,
	`INSERT INTO "it's ""odd"";" VALUES (1, 'x''; --')`,
	`CREATE TABLE c_2 (id INT)`,
	`INSERT INTO c_2 VALUES (2), (NULL)`,
}

// answers holds queries on which engines differ when they are left to themselves.
var answers = [][2]string{
	{`SELECT n / 2, n % 2, -n - -1 FROM t ORDER BY id`, "[[3 1 -6] [-3 -1 8] [NULL NULL NULL]]"},
	{`SELECT id FROM t ORDER BY n DESC`, "[[3] [1] [2]]"},
	{`SELECT id FROM t ORDER BY n LIMIT 2`, "[[2] [1]]"},
	{`SELECT id FROM t WHERE price / rate = 3`, "[[1]]"},
	{`SELECT floor(price / rate), round(price / 2, 2) FROM t ORDER BY id`, "[[3 0.15] [350000 17.50] [1 1.01]]"},
	{`SELECT count(*) FROM t WHERE n < (SELECT 0.2 * avg(price) FROM t WHERE id = 2) AND n > 0`, "[[0]]"},
	{`SELECT round(avg(n + id), 3), round(avg(price), 4) FROM t`, "[[1.500 12.4367]]"},
	{`SELECT min(v) FROM (SELECT sum(price) AS v FROM t UNION ALL SELECT min(rate) FROM t) u`, "[[0.0001]]"},
	{`SELECT CASE WHEN count(*) > 5 THEN sum(price) ELSE 0.001 END FROM t`, "[[0.001]]"},
	{`SELECT id FROM t WHERE s LIKE 'a\_%' OR s LIKE '%\\' ORDER BY 1`, "[[1] [3]]"},
	{`SELECT day + 1, day - DATE '2024-01-01', day + INTERVAL '1 month' FROM t WHERE id = 1`,
		"[[2024-02-01 30 2024-02-29 00:00:00]]"},
	{`SELECT "select", "a $1 b" || '
 ''' FROM "it's ""odd"";" WHERE "a $1 b" = 'x''; --'`, "[[1 x'; --\n ']]"},
	{`SELECT id FROM t WHERE id NOT IN (SELECT id FROM c_2)`, "[]"},
	{`SELECT id IN (SELECT id FROM c_2), EXISTS (SELECT FROM c_2 c WHERE c.id = t.id) FROM t ORDER BY id`,
		"[[NULL f] [t t] [NULL f]]"},
	{`WITH c AS MATERIALIZED (SELECT id FROM t) SELECT count(*) FROM c a, c b, c_2 WHERE a.id = c_2.id`, "[[3]]"},
	{`SELECT count(*) FROM (SELECT id FROM t ORDER BY id > 1 DESC FETCH FIRST 1 ROW WITH TIES) q`, "[[2]]"},
	{`SELECT id FROM t GROUP BY id HAVING max(n) - 7 <> 0 AND 28 / (max(n) - 7) < 0`, "[[2]]"},
	{`SELECT a.id, c.id FROM t a FULL JOIN c_2 c ON a.id < c.id ORDER BY 1`, "[[1 2] [2 NULL] [3 NULL] [NULL NULL]]"},
	{`SELECT 1 FROM t HAVING count(*) > 0`, "[[1]]"},
	{`SELECT id > 1, grouping(id > 1), count(*) FROM t GROUP BY GROUPING SETS ((id > 1), (), ()) ORDER BY 1`,
		"[[f 0 1] [t 0 2] [NULL 1 3] [NULL 1 3]]"},
	{`SELECT id, sum(n) OVER (ORDER BY n DESC), lag(price, 1, 0.001) OVER (ORDER BY id) = 0.001 FROM t ORDER BY id`,
		"[[1 7 t] [2 0 f] [3 NULL f]]"},
	{`SELECT count(*) FROM (SELECT random() AS r FROM t) q WHERE r = r`, "[[3]]"},
	{`WITH RECURSIVE r (i, v) AS (SELECT 1, 1.0 UNION ALL SELECT i + 1, v * 1.05 FROM r WHERE i < 3)
		SELECT round(max(v), 4) FROM r`, "[[1.1025]]"},
}

var failures = [][2]string{
	{`SELECT (SELECT id FROM t WHERE id > c.id - 2) FROM c_2 c`, "more than one row"},
	{`SELECT id / (n - 7) FROM t`, "(?i)division by zero"},
	{`SELECT price / (n - 7) FROM t`, "(?i)division by zero"},
}

func planFor(t *testing.T, db engine.Database, sql string) *physical.Plan {
	q, err := frontend.Bind(db, sql)
	require.NoError(t, err, sql)
	var options weir.Options
	db.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err, sql)
	return plan
}

func checkAnswers(t *testing.T, db engine.Database) {
	for _, c := range answers {
		statement, err := sqlgen.Generate(planFor(t, db, c[0]), db.Dialect())
		require.NoError(t, err, c[0])
		if rows, err := engine.Collect(db.Run(t.Context(), statement)); assert.NoError(t, err, statement.Query) {
			assert.Equal(t, c[1], fmt.Sprint(rows), statement.Query)
		}
	}
	for _, c := range failures {
		_, err := engine.Collect(engine.Execute(t.Context(), db, planFor(t, db, c[0])))
		assert.Regexp(t, c[1], err, c[0])
	}
}

const volatileCTE = `WITH c AS (SELECT id, random() AS r FROM t) SELECT count(*) FROM c a JOIN c b ON a.r = b.r`

func checkComputedOnce(t *testing.T, db engine.Database) {
	rows, err := engine.Collect(engine.Execute(t.Context(), db, planFor(t, db, volatileCTE)))
	require.NoError(t, err)
	assert.Equal(t, "[[3]]", fmt.Sprint(rows))
}

func TestOnDuckDB(t *testing.T) {
	db, err := duckdb.OpenMemory()
	require.NoError(t, err)
	defer db.Close()
	for _, command := range tables {
		_, err := db.SQL().Exec(command)
		require.NoError(t, err)
	}
	checkAnswers(t, db)
	checkComputedOnce(t, db)
	checkFunctions(t, db, 8)
}

func TestOnPostgres(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	require.NoError(t, testserver.Exec(t.Context(), server.URL,
		append(tables, "ALTER ROLE postgres SET standard_conforming_strings = off")...))
	db, err := postgres.Open(t.Context(), server.URL)
	require.NoError(t, err)
	defer db.Close()
	checkAnswers(t, db)
	checkComputedOnce(t, db)
	checkFunctions(t, db, 8)
}

func TestOnTrino(t *testing.T) {
	db, err := trino.Open(t.Context(), testserver.Require(t, testserver.Trino).URL+"?timezone="+summerZone)
	require.NoError(t, err)
	for _, command := range tables {
		_, err := engine.Query(t.Context(), db, command)
		require.NoError(t, err)
	}
	checkAnswers(t, db)
	_, err = sqlgen.Generate(planFor(t, db, volatileCTE), sqlgen.Trino)
	require.ErrorIs(t, err, sqlgen.ErrUnsupported)
	checkFunctions(t, db, 3)
	checkValuesOn(t, db)
	checkTrinoValues(t, db)
	checkAnalysis(t, db)
	checkCluster(t, db)
}

// checkAnalysis samples a table of which the connector knows only the size.
func checkAnalysis(t *testing.T, db *trino.DB) {
	_, err := engine.Query(t.Context(), db,
		"CREATE TABLE sampled AS SELECT o_orderkey, o_orderstatus, ARRAY[1] AS list FROM tpch.tiny.orders")
	require.NoError(t, err)
	table, err := db.Relation(catalog.Name{Name: "sampled"})
	require.NoError(t, err)
	collected, err := db.Analyze(t.Context(), table.(*catalog.Table))
	require.NoError(t, err)
	assert.InDelta(t, 15000, collected.Rows, 0)
	assert.InEpsilon(t, 15000, collected.Columns["o_orderkey"].Distinct, 0.1)
	assert.Len(t, collected.Columns["o_orderstatus"].Frequent, 3)
	assert.NotContains(t, collected.Columns, "list")
}

func checkCluster(t *testing.T, db *trino.DB) {
	var options weir.Options
	db.Tune(&options)
	assert.Equal(t, 2, options.Workers)
	table, err := db.Relation(catalog.Name{Name: "T"})
	require.NoError(t, err)
	assert.InDelta(t, 3, db.Table(table.(*catalog.Table)).Rows, 0)

	plan := planFor(t, db, "SELECT count(*) FROM t JOIN c_2 USING (id)")
	_, err = engine.Collect(engine.Execute(t.Context(), db, plan))
	require.NoError(t, err)
	rows, err := engine.Query(t.Context(), db, "SHOW SESSION LIKE 'join_reordering_strategy'")
	require.NoError(t, err)
	assert.Equal(t, "AUTOMATIC", rows[0][1].Text())

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	_, err = engine.Query(ctx, db, "SELECT max(l_comment) FROM tpch.sf1000.lineitem")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	rows, err = engine.Query(t.Context(), db,
		"SELECT error_code FROM system.runtime.queries WHERE query LIKE 'SELECT max(l_comment)%'")
	require.NoError(t, err)
	assert.Equal(t, "[[USER_CANCELED]]", fmt.Sprint(rows))
}

func checkTrinoValues(t *testing.T, db *trino.DB) {
	for _, command := range []string{
		`CREATE SCHEMA public`, `CREATE TABLE public.t AS SELECT 'public' AS id`,
		`CREATE TABLE odd AS SELECT 1 AS id, TIMESTAMP '2024-01-01 00:00:00.123456789' AS ns,
			TIMESTAMP '2024-01-01 00:00:00.123456789012' AS ps, TIME '10:00:00.123456789' AS fine,
			TIMESTAMP '2024-07-01 01:00:00 Asia/Tokyo' AS zoned, TIME '10:00:00+05:00' AS clock,
			ARRAY['a b', NULL] AS list, MAP(ARRAY['k'], ARRAY[12345678901234567890.5]) AS pairs,
			CAST(ROW(1, ARRAY[DATE '2024-01-02']) AS ROW(a INT, b ARRAY(DATE))) AS nested, REAL '180.1' AS r,
			JSON '{"id":12345678901234567890}' AS j, UUID '550e8400-e29b-41d4-a716-446655440000' AS u, X'6100' AS b,
			TIMESTAMP '2024-03-10 02:30:00' AS skipped`,
	} {
		_, err := engine.Query(t.Context(), db, command)
		require.NoError(t, err)
	}
	for sql, want := range map[string]string{
		"SELECT id FROM public.t": "[[public]]",
		"SELECT min(id) FROM t":   "[[1]]",
		"SELECT ns, ps, fine, clock FROM odd": "[[2024-01-01 00:00:00.123456789 2024-01-01 00:00:00.123456789012 " +
			"10:00:00.123456789 10:00:00+05:00]]",
		"SELECT id FROM odd WHERE ns = '2024-01-01 00:00:00.123456789'": "[[1]]",
		"SELECT zoned, zoned::date, extract(hour FROM zoned), skipped FROM odd": "[[" +
			"2024-06-30 16:00:00+00 2024-06-30 12 2024-03-10 02:30:00]]",
		"SELECT list, pairs, nested FROM odd": "[[[a b, NULL] {k=12345678901234567890.5} {a=1, b=[2024-01-02]}]]",
		"SELECT r, j, u, b FROM odd": `[[180.1 {"id":12345678901234567890} ` +
			`550e8400-e29b-41d4-a716-446655440000 \x6100]]`,
		"SELECT price / 1000000, round(price / 70000, 8) FROM t WHERE id = 3": "[[0.00000201000000000000 0.00002871]]",
		"SELECT price / 7, avg(price) OVER (), rate / 3, 1000 * price / 7 FROM t WHERE id = 3": "[[" +
			"0.28714285714285714286 2.01000000000000000000 0.66666666666666666667 287.14285714285714290000]]",
	} {
		rows, err := engine.Collect(engine.Execute(t.Context(), db, planFor(t, db, sql)))
		if assert.NoError(t, err, sql) {
			assert.Equal(t, want, fmt.Sprint(rows), sql)
		}
	}
	_, err := engine.Collect(engine.Execute(t.Context(), db, planFor(t, db, "SELECT price / 70000 FROM t")))
	assert.ErrorContains(t, err, "over 20 places must be rounded")
}
