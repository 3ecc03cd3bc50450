//go:build cgo

package duckdb_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/sqlgen"
)

func TestStreamYieldsWhatRunDoes(t *testing.T) {
	db := openScript(t, "SELECT 1")
	for _, query := range []string{
		`SELECT true, -1::TINYINT, -2::SMALLINT, -3, -4::BIGINT, 255::UTINYINT, 65535::USMALLINT, 4294967295::UINTEGER,
			18446744073709551615::UBIGINT, -18446744073709551617::HUGEINT, 1.5::FLOAT, 'nan'::DOUBLE, NULL::INT`,
		`SELECT -1.5::DECIMAL(4, 1), 1.5::DECIMAL(9, 2), 1.5::DECIMAL(18, 3), -1.5::DECIMAL(38, 2), -1.5::DECIMAL(38, 30)`,
		`SELECT '', 'short', repeat('long é', 9), '\xFF\x00'::BLOB, 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID,
			INTERVAL '1 year -2 days 3 microseconds'`,
		`SELECT s::DATE, s::TIMESTAMP_S, s::TIMESTAMP_MS, s::TIMESTAMP, s::TIMESTAMP_NS, s::TIMESTAMPTZ
			FROM (VALUES ('1969-12-31 23:59:58.123456789'), ('infinity'), ('-infinity'), (NULL)) v (s)`,
		`SELECT DATE '0044-03-15 (BC)', TIMESTAMP '0044-03-15 (BC) 12:00:00'`,
		`SELECT nullif(i % 7, 0), CASE WHEN i % 65 > 0 THEN 'row ' || i END, 1 FROM range(5000) r (i) ORDER BY i DESC`,
		`SELECT 1 WHERE false`,
		`SELECT [1, 2], TIME '01:02:03', 'a'::ENUM ('a')`,
		`SELECT '{"a": 1}'::JSON`,
		`SELECT 1; SELECT 2`,
	} {
		want, err := engine.Query(t.Context(), db, query)
		require.NoError(t, err)
		got, err := engine.Collect(db.Stream(t.Context(), sqlgen.Statement{Query: query}))
		require.NoError(t, err)
		assert.Equal(t, want, got, query)
	}
}

func TestStreamYieldsBeforeTheEnd(t *testing.T) {
	db := openScript(t, "SELECT 1")
	failsLate := sqlgen.Statement{
		Settings: []sqlgen.Setting{{Name: "disabled_optimizers", Value: "join_order"}},
		Query:    "SELECT CASE WHEN i < 2e7 THEN i ELSE error('too far') END FROM range(30000000) r (i)",
	}
	for row, err := range db.Stream(t.Context(), failsLate) {
		require.NoError(t, err)
		assert.Equal(t, "0", row[0].String())
		break
	}
	rows, err := engine.Query(t.Context(), db, "SELECT current_setting('disabled_optimizers')")
	require.NoError(t, err)
	assert.Empty(t, rows[0][0].Text())
}

func TestStreamReportsErrors(t *testing.T) {
	db := openScript(t, "SELECT 1")
	for query, cause := range map[string]string{
		"SELECT nothing": "nothing",
		"SELECT CASE WHEN i < 500000 THEN repeat('x', 50) ELSE error('too far') END FROM range(600000) r (i)": "too far",
	} {
		_, err := engine.Collect(db.Stream(t.Context(), sqlgen.Statement{Query: query}))
		require.ErrorContains(t, err, cause)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := engine.Collect(db.Stream(ctx, sqlgen.Statement{Query: "SELECT sum(hash(i)) FROM range(1000000000000) r (i)"}))
	require.ErrorIs(t, err, context.DeadlineExceeded)
}
