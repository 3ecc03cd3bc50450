package main

import (
	"database/sql"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

const viewsDir = "../../testdata/cases/views/"

type analyzedNode struct {
	Actual  int `json:"actual_rows"`
	Dropped int `json:"dropped_rows"`
	Inputs  []analyzedNode
}

func (n analyzedNode) mostRows() int {
	most := n.Actual
	for _, input := range n.Inputs {
		most = max(most, input.mostRows())
	}
	return most
}

func analyzedPlan(t *testing.T, args ...string) analyzedNode {
	t.Helper()
	var analyzed struct{ Plan analyzedNode }
	text := succeed(t, append([]string{"explain", "--analyze", "--format", "json"}, args...)...)
	require.NoError(t, json.Unmarshal([]byte(text), &analyzed))
	return analyzed.Plan
}

// TestViewsInMemory demands each query's rows, and that no operator yields more than its note "most" allows.
func TestViewsInMemory(t *testing.T) {
	for _, name := range []string{"views.sql", "stale-view.sql"} {
		c := readCase(t, viewsDir+name)
		script := write(t, t.TempDir(), name, c.setup)
		for _, query := range c.queries {
			require.NoError(t, query.check(t, []string{script}))
			if most, err := strconv.Atoi(note(query.sql, "most")); err == nil {
				assert.LessOrEqual(t, analyzedPlan(t, script, "-c", query.sql).mostRows(), most, query.sql)
			}
		}
	}
}

func TestRefreshedViewOnDuckDB(t *testing.T) {
	if !slices.Contains(sql.Drivers(), "duckdb") {
		t.Skip("built without DuckDB")
	}
	const count = "SELECT count(*) AS n FROM t;"
	got := succeed(t, "run", "--engine", "duckdb", "--format", "csv", "-c",
		`CREATE TABLE t AS SELECT generate_series(1, 100) AS x; CREATE MATERIALIZED VIEW v AS `+count+count+
			"INSERT INTO t VALUES (0);"+count+"REFRESH MATERIALIZED VIEW v;"+count)
	assert.Regexp(t, `^n\s+100\s+n\s+101\s+n\s+101\s+$`, got)
}

const guardedViews = `
CREATE TABLE diary (who text, word text COLLATE "C");
INSERT INTO diary SELECT 'user' || g % 2, 'a' FROM generate_series(1, 1000) g;
CREATE TABLE note AS TABLE diary;
CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
INSERT INTO note VALUES ('x', 'A');
CREATE MATERIALIZED VIEW entries AS SELECT count(*) FROM diary;
CREATE MATERIALIZED VIEW words AS SELECT word COLLATE caseless, count(*) FROM note GROUP BY 1;
CREATE MATERIALIZED VIEW unfilled AS SELECT count(*) FROM note WITH NO DATA;
CREATE VIEW mine WITH (security_barrier) AS SELECT * FROM note WHERE who = current_user;
CREATE MATERIALIZED VIEW owned AS SELECT count(*) FROM mine;
CREATE ROLE user1 LOGIN PASSWORD 'user1';
ALTER TABLE diary ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON diary USING (who = current_user);
GRANT SELECT ON diary, entries, sale TO user1;
ANALYZE`

func TestViewsOnPostgres(t *testing.T) {
	address := testserver.Require(t, testserver.Postgres).URL
	c := readCase(t, viewsDir+"views.sql")
	require.NoError(t, testserver.Exec(t.Context(), address, c.setup+guardedViews))
	named := []string{"--db", address, "--view", "daily", "--view", "public.large"}
	for _, query := range c.queries {
		require.NoError(t, query.check(t, named))
		plan := succeed(t, append([]string{"explain", "-c", query.sql}, named...)...)
		if note(query.sql, "most") != "" {
			assert.Regexp(t, "TableScan (daily|large)", plan)
		}
		assert.NotRegexp(t, "daily|large", succeed(t, "explain", "--db", address, "-c", query.sql))
	}

	asUser, err := url.Parse(address)
	require.NoError(t, err)
	asUser.User = url.UserPassword("user1", "user1")
	for _, c := range []struct{ db, view, sql, count, reason string }{
		{asUser.String(), "entries", "SELECT count(*) FROM diary", "500", "row security"},
		{asUser.String(), "daily", "SELECT count(*) FROM sale", "50000", "may not read"},
		{address, "words", "SELECT count(*) FROM note WHERE word = 'A'", "1", "lacks the column word"},
		{address, "unfilled", "SELECT count(*) FROM note", "1001", "not known to be fresh"},
	} {
		args := []string{"--db", c.db, "--view", c.view, "-c", c.sql}
		assert.Equal(t, "count\n"+c.count+"\n", succeed(t, append([]string{"run", "--format", "csv"}, args...)...))
		why := succeed(t, append([]string{"explain", "--why", "AnswerFromView"}, args...)...)
		assert.Contains(t, strings.Join(strings.Fields(why), " "), c.reason)
	}

	refusal := func(db, view string) string { return fail(t, 1, "run", "--db", db, "--view", view, "-c", "SELECT 1") }
	assert.Contains(t, refusal(address, "sale"), "not a materialized view")
	assert.Contains(t, refusal(address, "missing"), "does not exist")
	assert.Contains(t, refusal(address, "owned"), "may depend on who reads them")
	assert.Contains(t, refusal(asUser.String(), "large"), "permission denied")
	assert.Contains(t, fail(t, 2, "run", "--view", "daily", "-c", "SELECT 1"), "--view needs")
}
