//go:build unix

package postgres_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

const indexed = `
CREATE TABLE account (id int PRIMARY KEY, kind int, email varchar(40), name text, state varchar(8), gone boolean,
	at timestamp, seen timestamptz, data jsonb, token text, code char(8), size int, pad text);
INSERT INTO account SELECT i, nullif(i % 5, 0), 'User' || i, md5(i::text), CASE i % 1000 WHEN 0 THEN 'new' END,
	i % 500 > 0, timestamp '2024-01-01' + i * interval '1 hour', timestamptz '2024-01-01' + i * interval '1 hour',
	jsonb_build_object('k', 'v' || i), 't' || i, 'c' || i, i * 7 % 30011, repeat('x', 100)
FROM generate_series(1, 30000) i;
CREATE INDEX folded ON account (lower(email));
CREATE INDEX prefixes ON account (name text_pattern_ops);
CREATE INDEX codes ON account (code);
CREATE INDEX waiting ON account (size) WHERE state IN ('new', 'retry');
CREATE INDEX alive ON account (size) WHERE gone = false;
CREATE INDEX field ON account ((data ->> 'k'));
CREATE INDEX hashed ON account USING hash (token);
CREATE INDEX kinds ON account (kind, size);
CREATE INDEX times ON account (at) INCLUDE (id);
CREATE INDEX instants ON account (seen);
CREATE TABLE log (at timestamptz, who int) PARTITION BY RANGE (at);
CREATE TABLE log_old PARTITION OF log FOR VALUES FROM (MINVALUE) TO ('2025-01-01');
CREATE TABLE log_new PARTITION OF log FOR VALUES FROM ('2025-01-01') TO (MAXVALUE);
INSERT INTO log SELECT seen, id FROM account;
CREATE INDEX actors ON log_old (who);
CREATE INDEX ON log_new (who);
CREATE INDEX only_here ON log_new (at);
ANALYZE`

func TestTheServerTakesThePlansIndexes(t *testing.T) {
	address := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.Exec(t.Context(), address, indexed))
	require.NoError(t, testserver.Exec(t.Context(), address, "VACUUM account"))
	db := open(t, address)
	options := weir.Options{Estimator: stats.New(db)}
	db.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	run := func(statement sqlgen.Statement) string {
		rows, err := engine.Collect(db.Run(t.Context(), statement))
		require.NoError(t, err, statement.Query)
		return fmt.Sprint(rows)
	}
	const from = "SELECT id FROM account WHERE "
	for _, c := range []struct{ sql, planned, taken, avoided string }{
		{from + "lower(email) = 'user7'", "using folded", "folded", "Seq Scan"},
		{from + "name LIKE 'abc_%' ORDER BY id", "using prefixes", "prefixes", "Seq Scan"},
		{from + "code LIKE 'c1234%' ORDER BY id", "using codes", "codes", "Seq Scan"},
		{from + "state = 'new' ORDER BY size LIMIT 3", "using waiting", "waiting", "Sort"},
		{from + "NOT gone ORDER BY size LIMIT 3", "using alive", "alive", "Sort"},
		{from + "data ->> 'k' = 'v9'", "using field", "field", "Seq Scan"},
		{from + "token = 't5' OR lower(email) = 'user7' ORDER BY id", "IndexUnionScan", "hashed", "Seq Scan"},
		{from + "(kind, size) > (3, 29000) ORDER BY kind, size LIMIT 3", "IndexRangeScan", "Cond: (ROW(", "Sort"},
		{from + "kind IS NULL ORDER BY size LIMIT 3", "IndexRangeScan", "kinds", "Sort"},
		{from + "kind IN (1, 2) ORDER BY size LIMIT 3", "Apply", "kinds", "Seq Scan"},
		{from + "at::date = '2024-06-01' ORDER BY id", "using times", "Index Only Scan using times", "Seq Scan"},
		{from + "seen::date = '2024-06-01' ORDER BY id", "using instants", "instants", "Seq Scan"},
		{from + "at > timestamptz '2027-06-01' ORDER BY at", "using times", "times", "Seq Scan"},
		{"SELECT DISTINCT kind FROM account ORDER BY 1", "IndexSkipScan", "Recursive Union", "Seq Scan"},
		{"SELECT max(size) FROM account WHERE kind > 0 GROUP BY kind ORDER BY 1", "IndexSkip", "Backward", "Seq Scan"},
		{"SELECT name FROM account ORDER BY at LIMIT 3 OFFSET 9000", "IndexLookupJoin", "Index Only Scan", "Seq Scan"},
		{"SELECT who FROM log WHERE who = 5", "using actors", "actors", "Seq Scan"},
		{"SELECT count(*) FROM log WHERE at::date = '2024-06-01'", "TableScan", "log_old", "log_new"},
	} {
		query, err := frontend.Bind(db, c.sql)
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), query)
		require.NoError(t, err)
		assert.Contains(t, explain.Text(plan, explain.Options{}), c.planned, c.sql)
		statement, err := sqlgen.Generate(plan, db.Dialect())
		require.NoError(t, err)
		assert.Equal(t, run(sqlgen.Statement{Query: c.sql, Types: statement.Types}), run(statement), c.sql)
		taken := run(sqlgen.Statement{Settings: statement.Settings, Query: "EXPLAIN " + statement.Query})
		assert.Contains(t, taken, c.taken, c.sql)
		assert.NotContains(t, taken, c.avoided, c.sql)
	}
}
