//go:build cgo

package duckdb_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
)

func fileWith(t *testing.T, script string) *duckdb.DB {
	path := filepath.Join(t.TempDir(), "own.duckdb")
	writer, err := sql.Open("duckdb", path)
	require.NoError(t, err)
	_, err = writer.ExecContext(t.Context(), script)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	db, err := duckdb.OpenFile(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func throughWeir(t *testing.T, db *duckdb.DB, query string) string {
	q, err := frontend.Bind(db, query)
	require.NoError(t, err, query)
	var options weir.Options
	db.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err, query)
	rows, err := engine.Collect(engine.Execute(t.Context(), db, plan))
	require.NoError(t, err, query)
	return fmt.Sprint(rows)
}

func TestViewsMeanWhatTheyDoInDuckDB(t *testing.T) {
	views := []struct {
		query    string
		expanded bool
	}{
		{"SELECT id + 1 AS n, s || 'x' AS s FROM main.t WHERE price > 1 AND s LIKE 'a%' AND day < '2025-01-01'", true},
		{"SELECT sum(CASE WHEN id > 0 THEN price ELSE 0.001 END) AS n FROM main.t WHERE f IS NOT NULL", true},
		{"SELECT id FROM only_in_main", true},
		{"SELECT id FROM t", false},
		{`SELECT id FROM "T"`, false},
		{"SELECT id FROM main.t WHERE f >= 0.7", false},
		{"SELECT id FROM main.t WHERE f * 10 = 7", false},
		{"SELECT id FROM main.t WHERE s LIKE s", false},
		{"SELECT id FROM main.t WHERE price = '1.499'", false},
		{"SELECT id FROM main.t WHERE price + 1e-20 > price", false},
		{"SELECT id || f AS s FROM main.t", false},
		{"SELECT id FROM main.t WHERE name = 'ANN'", false},
		{"SELECT id FROM main.t WHERE seen + span > seen + span + span - span - span", false},
		{"SELECT (SELECT 5 AS price FROM only_in_main WHERE price > 2) AS n FROM main.t", false},
		{"SELECT sum(price) AS n FROM main.t UNION ALL SELECT 0.001 * price FROM main.t", false},
		{"SELECT max(id) AS n FROM main.t", false},
	}
	script := `CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 2 AS id; CREATE TABLE only_in_main AS SELECT 3 AS id;
		CREATE TABLE t (id INT, f FLOAT, s TEXT, price DECIMAL(10,2), day DATE, name TEXT COLLATE nocase,
			seen TIMESTAMPTZ, span INTERVAL);
		INSERT INTO t VALUES (1, 0.7, 'a\b', 1.5, '2024-01-01', 'Ann', '2024-01-01', '1 day');
		CREATE MACRO max(x) AS x + 7; USE s;`
	for i, view := range views {
		script += fmt.Sprintf("CREATE VIEW s.v%d AS %s;", i, view.query)
	}
	db := fileWith(t, script)
	for i, view := range views {
		relation, err := db.Relation(catalog.Name{Schema: "s", Name: fmt.Sprint("v", i)})
		require.NoError(t, err)
		_, expanded := relation.(*catalog.View)
		assert.Equal(t, view.expanded, expanded, view.query)
		query := fmt.Sprint("SELECT * FROM s.v", i)
		own, err := engine.Query(t.Context(), db, query)
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint(own), throughWeir(t, db, query), view.query)
	}
}

func TestValuesPassUnchanged(t *testing.T) {
	db := fileWith(t, `CREATE TABLE t (id INT, ns TIMESTAMP_NS, ms TIMESTAMP_MS, sec TIMESTAMP_S, c TIME, fine TIME_NS,
			st STRUCT(a INT, b TEXT[]), m MAP(TEXT, DOUBLE), b BLOB, bits BIT, big BIGNUM, u UHUGEINT, v VARIANT,
			name TEXT COLLATE nocase, amount DECIMAL(18,2));
		INSERT INTO t VALUES (1, '2024-01-01 23:59:59.999999901', '-infinity', 'infinity', '24:00:00',
			'10:00:00.123456789', {a: 1, b: ['x y', NULL]}, MAP {'k': 'nan'}, 'a\x00', '101',
			'123456789012345678901234567890123456789012', 7, 1.5, 'Ann', 9999999999999999.99);
		INSERT INTO t (id, ns, name) VALUES (2, '2024-01-01 23:59:59.999999902', 'ANN'), (3, 'infinity', 'bob');
		CREATE TABLE plain (word TEXT, bare TEXT COLLATE nocase.noaccent); INSERT INTO plain VALUES ('aNN', 'É');
		CREATE VIEW named AS SELECT name FROM t ORDER BY id`)
	for query, want := range map[string]string{
		"SELECT ms, sec, c, fine FROM t WHERE id = 1":   "[[-infinity infinity 24:00:00 10:00:00.123456789]]",
		"SELECT st, m, b, bits FROM t WHERE id = 1":     `[[{'a': 1, 'b': [x y, NULL]} {k=nan} a\x00 101]]`,
		"SELECT big, u, v FROM t WHERE id = 1":          "[[123456789012345678901234567890123456789012 7 1.5]]",
		"SELECT id, st FROM t ORDER BY id DESC LIMIT 2": "[[3 NULL] [2 NULL]]",
		"SELECT amount * amount FROM t WHERE id = 1":    "[[99999999999999999800000000000000.0001]]",

		"SELECT ns FROM t ORDER BY ns DESC LIMIT 2": "[[infinity] [2024-01-01 23:59:59.999999902]]",
		"SELECT count(DISTINCT ns), min(ns) FROM t": "[[3 2024-01-01 23:59:59.999999901]]",

		"SELECT id FROM t WHERE ns IN ('2024-01-01 23:59:59.999999902', '2020-01-01')": "[[2]]",
		"SELECT count(*) FROM t WHERE ns < timestamp '2024-01-02'":                     "[[2]]",
		"SELECT count(*) FROM t WHERE ns >= date '2024-01-02'":                         "[[1]]",
		"SELECT coalesce(ns, timestamp '2020-01-01'), ns::text FROM t WHERE id = 1": "[[" +
			"2024-01-01 23:59:59.999999901 2024-01-01 23:59:59.999999901]]",
		"SELECT extract(year FROM ns) FROM t WHERE id = 1": "[[2024]]",

		"SELECT count(*) FROM t JOIN plain ON name = word WHERE name = 'ann'":                             "[[2]]",
		"SELECT count(*) FROM t JOIN plain ON name = word WHERE word = 'aNN'":                             "[[2]]",
		"SELECT count(*) FROM (SELECT name FROM t UNION ALL SELECT word FROM plain) u WHERE name = 'ann'": "[[3]]",
		"SELECT count(*) FROM plain WHERE word = 'ann'":                                                   "[[0]]",
		"SELECT count(*) FROM plain WHERE bare = 'e'":                                                     "[[1]]",
		"SELECT count(*) FROM named WHERE name = 'ann'":                                                   "[[2]]",
		"SELECT upper(name) FROM named WHERE name = 'BOB'":                                                "[[BOB]]",
		"SELECT count(*) FROM named JOIN plain ON name = word WHERE name = 'ann'":                         "[[2]]",
		"SELECT count(*) FROM t WHERE name = 'ann'":                                                       "[[2]]",
		"SELECT count(*) FROM t a JOIN t b USING (name)":                                                  "[[5]]",
		"SELECT count(*) FROM t WHERE name = 'ann' AND name = 'ANN'":                                      "[[2]]",
		"SELECT name || '!', length(name) FROM t WHERE name > 'Bn'":                                       "[[bob! 3]]",
		"SELECT count(*) FROM (SELECT name FROM t GROUP BY name) AS one":                                  "[[2]]",
	} {
		assert.Equal(t, want, throughWeir(t, db, query), query)
	}
}
