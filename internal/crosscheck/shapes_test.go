package crosscheck

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
)

// Some rules need a shape that generated queries seldom have. These tests put each of a list of parts into such shapes,
// just inside and just outside what the rule may do, and run plans from all over the memo.

// sales has NULLs, ties, keys without a match, equal decimals of two scales, and a zero to divide by.
const sales = `CREATE TABLE t (id int PRIMARY KEY, k int, x int, y int, v numeric, s text);
	INSERT INTO t VALUES (1, 1, 1, 2, 1.0, 'a'), (2, 1, 1, 5, 1.00, 'b'), (3, 1, 3, NULL, 2, 'a'),
		(4, 2, 2, 1, 1.00, NULL), (5, 2, NULL, 3, NULL, 'c'), (6, NULL, 4, 1, 2.0, 'a'), (7, 9, 7, 0, 3, 'b');
	CREATE TABLE u (id int PRIMARY KEY, k int, x int, v numeric);
	INSERT INTO u VALUES (1, 1, 1, 1.0), (2, 1, 3, 1.00), (3, 2, NULL, 2), (4, 5, 2, 1.0), (5, NULL, 1, NULL)`

const calls = `count(*); count(@.x); sum(@.x); avg(@.v); max(@.x); count(DISTINCT @.x); sum(DISTINCT @.x);
	sum(@.x::float8); count(coalesce(@.x, 0)); count(*) FILTER (WHERE @.x IS NULL); count((@.x, @.k));
	string_agg(@.id::text, '' ORDER BY @.id)`

// callsOn returns the calls, over the columns of a table.
func callsOn(alias string) string { return strings.ReplaceAll(calls, "@", alias) }

// combined fills the question marks of a template with every choice from each list in turn.
func combined(template string, lists ...string) []string {
	all := []string{template}
	for _, list := range lists {
		var filled []string
		for _, partly := range all {
			filled = append(filled, spelled(partly, list)...)
		}
		all = filled
	}
	return all
}

func TestShapesOfRunningTotals(t *testing.T) {
	const earlier = `b.x < a.x; a.x <= b.x AND b.k = a.k; b.x < a.y; b.x < a.x AND b.y < a.y; b.x <> a.x;
		b.x <= a.x AND b.x = a.x; b.x < a.x AND b.y > 1; b.x < a.x AND b.y > 0 AND 6 / b.y > 1; b.x < a.x AND a.y > 1;
		b.x < a.x + 1; b.x < a.x AND b.k = o.k; b.x < o.x`
	own := callsOn("b") + "; sum(greatest(b.x, a.y)); sum(6 / b.y) FILTER (WHERE b.x < 7); sum(6 / b.y)"
	checkShapes(t, sales, slices.Concat(
		combined("SELECT a.id, (SELECT ? FROM t b WHERE ?) FROM t a, t o WHERE o.id = a.x",
			"count(*); sum(b.y); max(greatest(b.y, a.y))", earlier),
		combined("SELECT a.id, (SELECT ? FROM t b WHERE b.x < a.x) FROM t a", own),
		combined("SELECT a.id, (SELECT sum(b.x) FROM t b WHERE b.x < a.x) FROM ? a",
			"(SELECT id, x FROM u); (SELECT id, k AS x FROM t); (SELECT id, x FROM t UNION ALL VALUES (8, 5))"),
		combined("SELECT a.id, n FROM t a JOIN LATERAL (SELECT count(*) AS n FROM t b WHERE b.x < a.x ?) l ON ?",
			"; GROUP BY b.k", "true; n > a.id - 3"),
		combined("SELECT a.id, ? (SELECT count(*) FROM t b WHERE b.x < a.x) FROM t a", "2 IN; a.id >= ALL"),
		combined("SELECT a.id FROM t a WHERE ? IN (SELECT count(*) FROM t b WHERE b.x < a.x)", "2; a.id"),
		combined("SELECT ?, ? FROM t a ? JOIN t b ON b.x < a.x GROUP BY 1", "a.k; b.k", own, "; LEFT; FULL"),
	))
}

func TestShapesOfExtremes(t *testing.T) {
	const beyond = `b.x < a.x; a.x <= b.x; b.x <> a.x; b.x < a.x AND b.y > a.x; least(b.x, a.id) > b.y;
		least(b.x, a.id) > 1; 6 / b.y > a.x; b.x IS DISTINCT FROM a.x; b.x % 2 = a.x AND b.y > a.x;
		(b.x > 1) > (a.x > 1)`
	checkShapes(t, sales, slices.Concat(
		combined("SELECT id FROM u a WHERE ? (SELECT FROM t b WHERE b.k = a.k AND ?)", "EXISTS; NOT EXISTS", beyond),
		combined("SELECT id, ? (SELECT y FROM t b WHERE b.k = a.k AND ?) FROM u a", "EXISTS; x + 1 IN", beyond),
		combined("SELECT a.id FROM u a ? JOIN t b ON b.k = a.k AND b.x <= a.x", "; LEFT"),
	))
}

func TestShapesOfFusedAggregates(t *testing.T) {
	const from = `t; t WHERE y > 1; t WHERE y > 0 AND 6 / y > 2; t WHERE length(v::text) = 3; t JOIN u USING (k);
		t JOIN u ON u.id = t.k; t JOIN u ON u.k = t.k AND u.x = t.x; t LEFT JOIN u USING (k); t FULL JOIN u USING (k);
		t LEFT JOIN u ON u.k = t.k AND u.x > 1; t LEFT JOIN u USING (k) WHERE u.x IS NULL;
		t LEFT JOIN u USING (k) WHERE u.x > 2 IS NOT FALSE; t WHERE EXISTS (SELECT FROM u WHERE u.k = t.k);
		t WHERE NOT EXISTS (SELECT FROM u WHERE u.k = t.k); t WHERE y = 1 OR x IN (SELECT x FROM u);
		t LEFT JOIN (u JOIN u w ON w.x = u.x) ON u.k = t.k; t JOIN u USING (k) JOIN u w ON w.id = t.id`
	checkShapes(t, sales, slices.Concat(
		combined("SELECT count(*), sum(t.x) FROM ? UNION ALL SELECT count(*), sum(t.id) FROM ?", from, from),
		combined("SELECT ?::text, ? FROM t WHERE ? GROUP BY 1 UNION ALL SELECT s, count(*) FROM t ? GROUP BY s",
			"s; k; (6 / y)", "count(*); count(DISTINCT x); sum(6 / y)", "y > 0; x < 3 AND id > 1", "; WHERE x > 2"),
		combined("SELECT length(v::text) FROM (SELECT v FROM t WHERE ? GROUP BY v) g UNION ALL SELECT count(*) FROM t",
			"id = 2 OR x = 2; y = 2"),
	))
}

func TestShapesOfAggregatedSides(t *testing.T) {
	checkShapes(t, sales, slices.Concat(
		combined("SELECT ?, ?, count(b.x) FROM u p ? JOIN t a ON a.k = p.k ? JOIN u b ON b.k = p.k GROUP BY 1",
			"p.id; p.x", callsOn("a")+"; sum(p.x); sum(least(a.x, b.x)); max(least(a.x, b.x)); bit_or(a.x)",
			"; LEFT", "; LEFT"),
		combined("SELECT p.id, count(*), sum(b.x) FROM u p JOIN t a USING (k) JOIN u b ON b.k = p.k WHERE ? GROUP BY 1",
			`length(a.v::text) > length(b.v::text); a.v::text = b.v::text; a.x < b.x;
			EXISTS (SELECT FROM t c WHERE c.x > p.x); EXISTS (SELECT FROM t c WHERE c.k = p.k)`),
		combined("SELECT count(*), sum(a.x) FROM t a JOIN u b USING (k), (SELECT FROM u WHERE id > ?) c", "0; 9"),
		combined("SELECT u.x, ? FROM t JOIN u USING (k) GROUP BY 1", "count((CASE WHEN u.id = 1 THEN t.x END, t.y))"),
		combined("SELECT u.x, ?(CASE WHEN u.id = 1 THEN t.x ELSE ? END) FROM t ? JOIN u USING (k) GROUP BY 1",
			"sum; count; min; avg", "NULL; 0; 1; u.x", "; LEFT; RIGHT"),
		combined("SELECT ?, ? FROM t GROUP BY ?", "length(v::text); md5(s)", "count(*); count(DISTINCT x); max(md5(s))",
			"1; ROLLUP (1)"),
		combined("SELECT ? FROM t WHERE id > 9 GROUP BY ?", "count(*)", "GROUPING SETS ((), ()); md5(now()::text)"),
	))
}

func TestShapesOfWholeWindows(t *testing.T) {
	const frames = `; ORDER BY id; ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING;
		ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING; RANGE UNBOUNDED PRECEDING EXCLUDE CURRENT ROW;
		ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW;
		ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING`
	checkShapes(t, sales, slices.Concat(
		combined("SELECT ? OVER (PARTITION BY k ?) FROM t", "DISTINCT k, sum(x); DISTINCT x, count(*); k, sum(x)",
			frames),
		combined("SELECT DISTINCT ? OVER (PARTITION BY k ORDER BY id DESC ?) FROM t",
			"string_agg(s, ''); first_value(id)",
			"ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"),
		combined("SELECT DISTINCT ? FROM (SELECT v, count(*) OVER (?) AS n FROM t WHERE id > ?) w", "n; n, v::text",
			"PARTITION BY v; ", "0; 9"),
		combined("SELECT DISTINCT count(*) OVER (PARTITION BY k ROWS ?) FROM t", "UNBOUNDED PRECEDING"),
	))
}

func TestShapesOfIndexSteps(t *testing.T) {
	const indexed = sales + "; CREATE INDEX ON t (k, x, id); CREATE INDEX ON t (y, x); CREATE INDEX ON t (v)"
	checkShapes(t, indexed, slices.Concat(
		combined("SELECT x FROM t WHERE ? ORDER BY x ?", `k IN (1, 2); k IN (1, 2, length('a' || s)); k IN (1, 1.0, 2);
			k IN (1, length(now()::text) / 100 + 1); k = 1 OR y = 1; k = 1 OR y = 2 OR s = 'c'; y = 0 OR k = 6 / y;
			k = 1 OR y = 5`, "LIMIT 2; LIMIT 5; OFFSET 2; LIMIT 2 OFFSET 1; FETCH FIRST ROW WITH TIES"),
		combined("SELECT k, ? FROM t ? GROUP BY k",
			callsOn("t")+"; min(x) FILTER (WHERE y > 2); max(-x); min(x), max(y)",
			"; WHERE y > 1"),
		combined("SELECT ? FROM t ?", `DISTINCT k; DISTINCT k, x; count(DISTINCT k); count(k);
			count(DISTINCT k), sum(k); count(DISTINCT k), count(DISTINCT x); count(DISTINCT v::text);
			count(DISTINCT v) FILTER (WHERE v::text = '1.00')`,
			"; WHERE x > 1; WHERE y > 0 AND 6 / y > 2"),
		combined("SELECT k, x FROM (SELECT k, x, ? OVER (PARTITION BY k ORDER BY ?) AS n FROM t) w WHERE n <= ?",
			"rank(); dense_rank()", "x; k", "0; 1; 2"),
		combined("SELECT id, s FROM t ORDER BY k, x, id LIMIT 2 OFFSET ?", "1; 4"),
	))
}

// checkShapes demands the interpreter's rows of the best plan for each query, and of some that are drawn at random.
func checkShapes(t *testing.T, setup string, queries []string) {
	const draws = 24
	optimizer, err := weir.New(weir.Options{Exhaustive: true, Validate: true})
	require.NoError(t, err)
	db, source := session.New(session.Options{}), rand.New(rand.NewPCG(1, 2))
	engine := reference.Engine{Source: db}
	for _, statement := range frontend.Split(setup + ";" + strings.Join(queries, ";")) {
		q, err := db.Exec(t.Context(), statement)
		require.NoError(t, err, statement.Text())
		if q == nil {
			continue
		}
		want, err := engine.Interpret(t.Context(), q.Query)
		if err != nil {
			require.ErrorContains(t, err, "division by zero", statement.Text())
			continue
		}
		result, err := optimizer.Search(t.Context(), q.Query)
		require.NoError(t, err, statement.Text())
		for i, plan := 0, result.Plan; i <= draws; i, plan = i+1, result.RandomPlan(source) {
			got, err := engine.Run(t.Context(), plan)
			if err != nil || !slices.Equal(sortedRows(want), sortedRows(got)) {
				t.Errorf("%s\ngives %v (%v), not %v:\n%s", statement.Text(), got, err, want.Rows,
					explain.Text(plan, explain.Options{}))
				break
			}
		}
	}
}
