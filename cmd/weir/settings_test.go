//go:build cgo && unix

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

func TestTheTimeZoneIsTheUsersOwn(t *testing.T) {
	url, err := testserver.Require(t, testserver.Postgres).NewDatabase(t.Context(), "zoned", "")
	require.NoError(t, err)
	require.NoError(t, testserver.Exec(t.Context(), url, "ALTER DATABASE zoned SET timezone = 'America/New_York'"))
	check := func(offset string, args ...string) {
		t.Helper()
		args = append(args, "--format", "csv", "--param", "2024-01-01", "-c", "SELECT $1::timestamptz AS at")
		got := call(t.Context(), "", append([]string{"run"}, args...)...)
		assert.Equal(t, "at\n2024-01-01 00:00:00"+offset+"\n", got.stdout, "%q: %s", args, got.stderr)
	}
	t.Setenv(zoneVariable, "")
	check("-05", "--db", url)
	check("-05", "--db", url, "--engine", referenceEngine)
	check("+00")

	t.Setenv(zoneVariable, "Asia/Tokyo")
	check("+09")
	check("+09", "--engine", duckdbEngine)
	check("+09", "--db", duckdbFile(t, "CREATE TABLE t (id INT)"))
	// The order in which settings reach the server varies.
	for range 8 {
		check("+09", "--db", url)
		check("+05:30", "--db", url+"&TimeZone=Asia/Kolkata")
	}
}
