package frontend_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
)

// faults have a ‸ where the error must point.
var faults = []struct{ sql, message, near string }{
	{"SELECT 1;\n-- é\nSELECT 'é', ‸idd FROM t", `column "idd" does not exist`, "id"},
	{"\uFEFFSELECT ‸t.idd FROM t", "column t.idd does not exist", "id"},
	{"SELECT * FROM ‸tt", `relation "tt" does not exist`, "t"},
	{"WITH pages AS (SELECT 1) SELECT * FROM ‸page", `relation "page" does not exist`, "pages"},
	{"SELECT ‸t.id FROM t AS x", `table "t" has an alias here`, "x"},
	{"SELECT ‸lngth(s) FROM t", "function lngth(text) does not exist", "length"},
	{"SELECT ‸cont(*) FROM t", "function cont does not exist", "count"},
	{"SELECT * FROM ‸generate_seris(1, 2)", "function generate_seris does not exist", "generate_series"},
	{"SELECT ‸percentil_cont(0.5) WITHIN GROUP (ORDER BY a) FROM t", "WITHIN GROUP is not supported", "percentile_cont"},
	{"SELECT ‸date_trunc('mnth', d) FROM t", `unit "mnth" is not supported`, "month"},
	{"SELECT make_interval(‸day => 1)", `no parameter "day"`, "days"},
	{"SELECT CASE WHEN a > 1 THEN ‸generate_series(1, 2) END FROM t", "not allowed in CASE", ""},
	{"SELECT ‸id FROM t, u", "ambiguous", ""},
	{"SELECT 1 FROM t, ‸t", "more than once", ""},
	{"SELECT 1 FROM t, (SELECT ‸t.a) x", "needs LATERAL", ""},
	{"SELECT 1 FROM t, u JOIN v ON ‸t.a = 1", "cannot be referenced", ""},
	{"SELECT 1 FROM t FULL JOIN LATERAL (SELECT ‸t.a) x ON true", "INNER or LEFT", ""},
	{"SELECT 1 FROM t JOIN ‸u USING (b)", "does not exist in the right table", ""},
	{"SELECT 'é' FROM t WHERE ‸)", `syntax error at or near ")"`, ""},
	{"SELECT ‸'open", "unterminated quoted string", ""},
	{"SELECT 1 ‸/* open", "unterminated /* comment", ""},
	{"SELECT '‸\xff'", "must be UTF-8", ""},
	{"SELECT d ‸+ s FROM t", "operator does not exist: date + text", ""},
	{"SELECT a ‸= 'one' FROM t", "invalid input", ""},
	{"SELECT 1 FROM t WHERE ‸a", "must be type boolean", ""},
	{"SELECT 1::‸numeric(0)", "invalid length, precision or scale", ""},
	{"SELECT sum(b), ‸b FROM t GROUP BY a", `column "b" must appear in the GROUP BY clause`, ""},
	{"SELECT (SELECT ‸b) FROM t GROUP BY ROLLUP (id)", "must appear in the GROUP BY clause", ""},
	{"SELECT ‸id, (SELECT sum(t.a)) FROM t", "must appear in the GROUP BY clause", ""},
	{"SELECT 1 FROM t WHERE ‸sum(a) > 1", "not allowed in WHERE", ""},
	{"SELECT sum(‸sum(a)) FROM t", "not allowed in the arguments of an aggregate", ""},
	{"SELECT ‸sum(a) FROM t GROUP BY 1", "not allowed in GROUP BY", ""},
	{"SELECT ‸grouping(b) FROM t GROUP BY a", "must be grouping expressions", ""},
	{"SELECT ‸rank() FROM t", "requires an OVER clause", ""},
	{"SELECT rank() OVER () AS r FROM t HAVING ‸r > 1", "cannot be used in HAVING", ""},
	{"SELECT sum(a) OVER ‸(ORDER BY a, b RANGE 1 PRECEDING) FROM t", "exactly one ORDER BY column", ""},
	{"SELECT a FROM t ORDER BY ‸2", "position 2 is not in the select list", ""},
	{"SELECT DISTINCT a FROM t ORDER BY ‸b", "must appear in the select list", ""},
	{"SELECT DISTINCT ON (‸a) a FROM t ORDER BY b", "must match the initial ORDER BY", ""},
	{"SELECT (SELECT a FROM u LIMIT ‸a) FROM t", "must not read the query's own columns", ""},
	{"CREATE TYPE dates AS ENUM ('x'); SELECT 'x'::dates, '::1'::inet, 1::‸integr", `type "integr" does not exist`, "integer"},
	{"SELECT 1 LIMIT ‸-1", "LIMIT must not be negative", ""},
	{"SELECT 1 UNION SELECT ‸1, 2", "same number of columns", ""},
	{"SELECT a FROM t UNION SELECT ‸d FROM t", "types integer and date cannot be matched", ""},
	{"SELECT ‸(SELECT 1, 2)", "must return one column", ""},
	{"WITH RECURSIVE r AS (SELECT * FROM ‸r) TABLE r", "must have the form", ""},
	{"WITH RECURSIVE r AS (SELECT 1 UNION SELECT 1 FROM r, ‸r x) TABLE r", "more than once", ""},
	{"WITH RECURSIVE r AS (SELECT 1 UNION SELECT ‸(TABLE r)) TABLE r", "within a subquery", ""},
	{"SELECT ‸ARRAY[]", "cannot determine the type of an empty array", ""},
	{"‸UPDATE t SET a = 1", "UPDATE is not supported", ""},

	// The parser sees other text than was written.
	{"SELECT * REPLACE (1 AS a) FROM t QUALIFY true ORDER BY ‸idd", `column "idd" does not exist`, "id"},
	{"SELECT * REPLACE (‸1 AS idd) FROM t", "a column of *", "id"},
	{"SELECT 1 LIMIT 1 UNION SELECT 2 FROM t QUALIFY a = ‸LIMIT 1", `syntax error at or near "LIMIT"`, ""},
	{"SELECT 1 FROM t WHERE d ‸MATCH_PHRASE 'x'", "MATCH_PHRASE works on text, not on date", ""},

	{"INSERT INTO t (‸idd) VALUES (1)", `column "idd" of table "t" does not exist`, "id"},
	{"INSERT INTO t (id) VALUES (1, ‸2)", "more expressions than target columns", ""},
	{"INSERT INTO t (d) VALUES (‸1)", "cannot take an expression of type integer", ""},
	{"CREATE TABLE ‸t (a int)", "already exists", ""},
	{"CREATE TABLE x (a int, ‸a int)", "more than once", ""},
	{"CREATE TABLE x (a int REFERENCES ‸t (a))", "no key that matches", ""},
	{"CREATE TABLE x (ok bool) WITH (‸row_filter = 'okk')", "in row_filter", "ok"},
	{"CREATE VIEW x AS SELECT ‸$1", "no parameter $1", ""},
	{"CREATE OR REPLACE VIEW ‸v AS SELECT * FROM v", "would read itself", ""},
	{"CREATE FUNCTION f() RETURNS date RETURN ‸1", "the function returns date", ""},
	{"‸DROP TABLE t", `view "v" depends on it`, ""},
}

func TestErrorsPointAtTheirCause(t *testing.T) {
	db := sample(t)
	for _, fault := range faults {
		sql := strings.Replace(fault.sql, "‸", "", 1)
		_, err := db.run(t, sql)
		var got *frontend.Error
		if !assert.ErrorAs(t, err, &got, sql) {
			continue
		}
		line, column := frontend.Position(sql, strings.Index(fault.sql, "‸")+1)
		assert.Equal(t, [2]int{line, column}, [2]int{got.Line, got.Column}, sql)
		assert.Contains(t, got.Message, fault.message, sql)
		if fault.near != "*" {
			assert.Equal(t, fault.near, got.Near, sql)
		}
	}
}

func TestPositionCountsCharacters(t *testing.T) {
	line, column := frontend.Position("\uFEFFa\r\néx", len("\uFEFFa\r\né")+1)
	assert.Equal(t, [2]int{2, 2}, [2]int{line, column})
}

func TestSplit(t *testing.T) {
	want := []string{
		`SELECT ';', E'\';', "a;""b", $q$ $$; $q$ /* ; /* ; */ ; */ x`,
		"CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END",
		"SELECT (1",
		"SELECT a$$",
	}
	var got []string
	for _, s := range frontend.Split("\uFEFF\\restrict x;y\n;" + strings.Join(want, " ; -- ;\n")) {
		got = append(got, s.Text())
	}
	assert.Equal(t, want, got)
}

func TestSplitLeavesOutWhatFollowsTheLastStatement(t *testing.T) {
	const query = "SELECT '--'\n, 1"
	for _, tail := range []string{"", ";", " ;\r\n", " -- a", " -- a;", " -- a\n;", "\r-- a\r", " /* a */ ", " /* ; */;", "; -- a"} {
		statements := frontend.Split(query + tail)
		require.Len(t, statements, 1, "%q", tail)
		assert.Equal(t, query, statements[0].Text(), "%q", tail)
	}
}

func TestAddedWordsStayNames(t *testing.T) {
	rows, err := newDatabase().run(t, `
		CREATE TABLE match (match int PRIMARY KEY, qualify int REFERENCES match MATCH SIMPLE, match_any text);
		INSERT INTO match (match, qualify, match_any) VALUES (2, 2, '3');
		SELECT qualify qualify, match match, match * replace(match_any, '3', '4')::int FROM match m WHERE qualify IN (m.match)`)
	require.NoError(t, err)
	require.Len(t, rows, 1)
	assert.EqualValues(t, 8, rows[0][2].Int())
}

func FuzzRun(f *testing.F) {
	for _, r := range semantics(f) {
		f.Add(r.Body)
	}
	for _, fault := range faults {
		f.Add(strings.Replace(fault.sql, "‸", "", 1))
	}
	relations := sample(f).loader.Catalog
	f.Fuzz(func(t *testing.T, script string) {
		loader := frontend.Loader{Catalog: catalog.NewMemory(), Base: relations}
		for _, s := range frontend.Split(script) {
			result, err := loader.Run(s)
			if err != nil {
				var typed *frontend.Error
				require.ErrorAs(t, err, &typed)
				require.NotContains(t, typed.Message, "internal error")
				require.Positive(t, typed.Line)
			} else if result.Query != nil {
				require.NoError(t, validate.Query(result.Query))
			}
		}
	})
}
