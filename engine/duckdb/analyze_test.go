//go:build cgo

package duckdb_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func allTables(t *testing.T, db *duckdb.DB) (tables []*catalog.Table) {
	for _, name := range db.Names() {
		relation, err := db.Relation(name)
		require.NoError(t, err)
		tables = append(tables, relation.(*catalog.Table))
	}
	return tables
}

func TestAnalyzeSamplesLargeTables(t *testing.T) {
	db := openScript(t, `CREATE TABLE users AS SELECT i AS id, DATE '2020-01-01' + i::INT AS joined FROM range(2000) r(i);
		CREATE TABLE nothing (user_id BIGINT);
		CREATE TABLE odd AS SELECT [i] AS list, uuid '00000000-0000-0000-0000-000000000001' AS code, repeat('é', 999) AS long,
			'infinity'::DATE AS never, 'nan'::DOUBLE AS nan, i::HUGEINT << 100 AS huge, to_days(i::INT) AS span FROM range(200) r(i);
		CREATE TABLE events AS SELECT i AS n, 2000 // (i % 2000 + 1) - 1 AS user_id, nullif(i % 4, 0) AS kind, 'e' || i % 100000 AS "it's"
		FROM range(500000) r(i)`)
	tables := allTables(t, db)
	file := func(seed uint64) (*stats.Set, []byte) {
		set, err := db.Analyze(t.Context(), tables, stats.Options{Seed: seed})
		require.NoError(t, err)
		data, err := set.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, new(stats.Set).UnmarshalBinary(data))
		return set, data
	}
	set, first := file(1)
	events := set.Get(catalog.Name{Name: "events"})
	assert.InDelta(t, 500000, events.Rows, 0)
	assert.InDelta(t, 0.25, events.Columns["kind"].NullFraction, 0)
	assert.InDelta(t, 3, events.Columns["kind"].Distinct, 0)
	assert.InEpsilon(t, 100000, events.Columns["it's"].Distinct, 0.05)
	bounds := events.Columns["n"].Histogram
	assert.Equal(t, []scalar.Value{scalar.IntValue(0), scalar.IntValue(499999)}, []scalar.Value{bounds[0], bounds[len(bounds)-1]})
	assert.InEpsilon(t, 250000, bounds[len(bounds)/2].Float(), 0.03)
	_, again := file(1)
	_, other := file(2)
	assert.True(t, string(first) == string(again), "the same seed gives the same file")
	assert.False(t, string(first) == string(other), "another seed gives another")
}

const shopSchema = `CREATE TABLE shop (id int PRIMARY KEY, name text NOT NULL);
	CREATE TABLE sale (shop int REFERENCES shop, receipt int, UNIQUE (shop, receipt))`

func openShops(t *testing.T, schema, shops, sales string) (*duckdb.DB, []*catalog.Table) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "shop.csv"), []byte("id,name\n"+shops), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sale.csv"), []byte("shop,receipt\n"+sales), 0o600))
	declared, err := frontend.Schema(schema)
	require.NoError(t, err)
	db, err := duckdb.OpenDir(dir, declared)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db, declared.Tables()
}

func TestAnalyzeShowsViolations(t *testing.T) {
	for want, data := range map[string][2]string{
		`in table "shop", the key (id) = (1) occurs more than once`:                {"1,a\n1,b\n", "1,1\n"},
		`in table "shop", column "name" is NULL in the row that starts with (2, N`: {"1,a\n2,\n", "1,1\n"},
		`in table "sale", the key (shop, receipt) = (1, 7) occurs more than once`:  {"1,a\n", "1,7\n1,7\n"},
		`in table "sale", the foreign key (shop) = (9) is not in table "shop"`:     {"1,a\n", "9,1\n"},
	} {
		db, tables := openShops(t, shopSchema, data[0], data[1])
		_, err := db.Analyze(t.Context(), tables, stats.Options{})
		require.ErrorIs(t, err, engine.ErrViolation)
		require.ErrorContains(t, err, want)
	}
}

func TestVerifyAgainOnlyAfterAChange(t *testing.T) {
	const shops, sales = "1,a\n2,a\n", "2,1\n,1\n,1\n"
	db, tables := openShops(t, shopSchema, shops, sales)
	set, err := db.Analyze(t.Context(), tables, stats.Options{})
	require.NoError(t, err, "NULLs break no key")

	// Spoiling the loaded copy, and not the file, shows whether the checks run.
	_, err = db.SQL().Exec("UPDATE shop SET id = 1")
	require.NoError(t, err)
	require.NoError(t, db.Verify(t.Context(), tables, set))
	require.ErrorIs(t, db.Verify(t.Context(), tables, nil), engine.ErrViolation)

	db, tables = openShops(t, shopSchema, "1,a\n3,a\n", sales)
	require.ErrorContains(t, db.Verify(t.Context(), tables, set), "(shop) = (2) is not in", "the referenced data has changed")
	db, tables = openShops(t, shopSchema+"; ALTER TABLE shop ADD UNIQUE (name)", shops, sales)
	require.ErrorContains(t, db.Verify(t.Context(), tables, set), `(name) = ("a")`, "the schema has changed")
}
