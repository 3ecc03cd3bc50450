//go:build unix

package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/bench/internal/appgen"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

func TestOnPostgres(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	o := options{
		seed: 1, queries: 200, schemas: 4, scale: 0.02,
		kinds: regexp.MustCompile(""), timeout: time.Minute, server: server.URL,
	}
	t.Run("every query plans and gives the same rows", func(t *testing.T) {
		var out strings.Builder
		require.NoError(t, run(t.Context(), &out, &o), &out)
		assert.Regexp(t, `\| all +\| +200 \|`, out.String())
	})
	t.Run("a case is shown", func(t *testing.T) {
		var out strings.Builder
		one := o
		one.only, one.detail = []int{5}, true
		require.NoError(t, run(t.Context(), &out, &one))
		assert.Regexp(t, `(?s)CREATE TABLE.*Buffers: shared.*Weir's SQL.*Buffers: shared`, out.String())
	})
	t.Run("pages are counted under the settings", func(t *testing.T) {
		db, err := open(t.Context(), server, appgen.NewSchema(o.seed, 0, o.scale))
		require.NoError(t, err)
		defer db.Close()
		statement := sqlgen.Statement{Query: "SELECT name FROM orders WHERE id = 9"}
		_, seek, err := db.read(t.Context(), statement, o.timeout)
		require.NoError(t, err)
		statement.Settings = []sqlgen.Setting{
			{Name: "enable_indexscan", Value: "off"}, {Name: "enable_bitmapscan", Value: "off"},
		}
		_, scan, err := db.read(t.Context(), statement, o.timeout)
		require.NoError(t, err)
		assert.Equal(t, 3, seek)
		assert.Greater(t, scan, 2*seek)
	})
}

func TestAQueryWithoutARightAnswerCountsAgainstWeir(t *testing.T) {
	s := results{
		{outcome: compared, written: 3, weir: 6},
		{outcome: compared, written: 1, weir: 20},
		{outcome: compared, written: 40, weir: 0},
		{outcome: wrong, written: 5, weir: 5},
		{outcome: timedOut, written: 5},
		{outcome: refused},
		{outcome: noBaseline},
	}.summarize()
	assert.Equal(t, []int{6, 2, 4, 1}, []int{s.queries, s.withinTwice, s.twentyTimes, s.halved})
	assert.InDelta(t, 1, s.mean, 1e-9)
}

func TestRowsKeepTheirOrderOnlyUnderOrderBy(t *testing.T) {
	a, b := []scalar.Value{scalar.TextValue("a")}, []scalar.Value{scalar.TextValue("b")}
	ordered := &logical.Query{Order: make(logical.Ordering, 1)}
	assert.NoError(t, sameRows(&logical.Query{}, [][]scalar.Value{a, b}, [][]scalar.Value{b, a}))
	assert.Error(t, sameRows(&logical.Query{}, [][]scalar.Value{a, b}, [][]scalar.Value{a, a}))
	assert.Error(t, sameRows(ordered, [][]scalar.Value{a, b}, [][]scalar.Value{b, a}))
	assert.Error(t, sameRows(ordered, [][]scalar.Value{a, b}, [][]scalar.Value{a}))
}
