//go:build cgo

package duckdb_test

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
)

func TestTheSessionsZoneGivesAnAbbreviationItsMeaning(t *testing.T) {
	db, err := duckdb.OpenMemory()
	require.NoError(t, err)
	defer db.Close()
	const query = `SELECT timestamp '2024-01-01 12:00' AT TIME ZONE 'IST', timestamptz '2024-01-01 12:00 IST',
		timestamp '1970-01-01 12:00' AT TIME ZONE 'SGT'`
	assert.Equal(t, "[[2024-01-01 10:00:00+00 2024-01-01 10:00:00+00 1970-01-01 04:30:00+00]]",
		throughWeir(t, db, query))
	require.NoError(t, db.SetTimeZone("Asia/Kolkata"))
	assert.Equal(t, "[[2024-01-01 06:30:00+00 2024-01-01 06:30:00+00 1970-01-01 04:30:00+00]]",
		throughWeir(t, db, query))
}

func TestACallThatAMacroTakesIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "macros.duckdb")
	file, err := sql.Open("duckdb", path)
	require.NoError(t, err)
	_, err = file.Exec(`CREATE MACRO "Upper"(x) AS 1; CREATE MACRO sum(x) AS 1; CREATE MACRO "%"(x, y) AS 1`)
	require.NoError(t, errors.Join(err, file.Close()))
	db, err := duckdb.OpenFile(path)
	require.NoError(t, err)
	defer db.Close()
	for _, query := range []string{"SELECT upper('a')", "SELECT main.upper('a')", "SELECT sum(1)", "SELECT 5 % 2"} {
		_, err = frontend.Bind(db, query)
		require.ErrorContains(t, err, "takes the place of the built-in", query)
	}
	assert.Equal(t, "[[a]]", throughWeir(t, db, "SELECT lower('A')"))
}
