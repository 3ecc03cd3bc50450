//go:build cgo && unix

package crosscheck

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/testserver"
)

var strict = flag.Bool("strict", false, "take DuckDB's own faults for failures, and shrink them")

func onPostgres(t *testing.T, server *testserver.Server, options string, settings ...string) *Checker {
	db := newPostgres(t, server, options, settings...)
	db.Constrained = true
	return &Checker{Rules: weir.DefaultRules(), On: OnPostgres, Postgres: db}
}

func onDuckDB(t *testing.T, server *testserver.Server) *Checker {
	peer := newPostgres(t, server, "")
	return &Checker{Rules: weir.DefaultRules(), On: OnDuckDB, DuckDB: newDuckDB(t), Postgres: peer, Strict: *strict}
}

func TestPlansOnPostgres(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	t.Run("C", func(t *testing.T) {
		checkMany(t, "sql", *sqlQueries, querygen.Features{Caseless: true}, func() *Checker {
			return onPostgres(t, server, "")
		})
	})
	t.Run("ICU", func(t *testing.T) {
		zone := "timezone = 'America/New_York'"
		checkMany(t, "sql", *sqlQueries, querygen.Features{Caseless: true, Locale: true}, func() *Checker {
			return onPostgres(t, server, "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'", zone)
		})
	})
}

func TestPlansOnDuckDB(t *testing.T) {
	server := postgresIfInstalled(t)
	checkMany(t, "sql", *sqlQueries, querygen.Features{RowFilters: true}, func() *Checker {
		return onDuckDB(t, server)
	})
}

func TestACrashOfDuckDBIsSettledAndTheRunGoesOn(t *testing.T) {
	checker := onDuckDB(t, testserver.Require(t, testserver.Postgres))
	cases := Cases{Seed: 1, Rules: checker.Rules}
	for number := range 3 {
		require.Nil(t, checker.Check(t.Context(), checker.caseAt(t.Context(), &cases, number)))
		if number == 0 {
			require.NoError(t, checker.DuckDB.worker.Process.Kill())
		}
	}
	require.Len(t, checker.Settled, 1)
	assert.Contains(t, checker.Settled[0], "DuckDB crashed")
	assert.Equal(t, 3, checker.Queries)
}

func TestBrokenRuleIsCaughtAsSQL(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	checkers := map[string]*Checker{"PostgreSQL": onPostgres(t, server, ""), "DuckDB": onDuckDB(t, server)}
	for name, checker := range checkers {
		t.Run(name, func(t *testing.T) {
			checker.Rules = append(checker.Rules, fullJoinIsLeft)
			f := firstFailure(t, checker)
			assert.Equal(t, "a plan", f.Stage)
			assert.Contains(t, f.Query.SQL, "FULL JOIN")
		})
	}
}
