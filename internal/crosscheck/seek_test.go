package crosscheck

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// These tests try every condition of a list on every index of a list, over values at the edges. An index is used
// wherever the optimizer believes that it serves, and must give the rows that the interpreter does.

const (
	numbers = `CREATE TABLE t AS SELECT a, b, a < b AS f
		FROM unnest(ARRAY[NULL, 0, 1, 2, 3]) a, unnest(ARRAY[NULL, 0, 1, 2, 3]) b`
	texts = `CREATE TABLE t AS SELECT s, s::varchar(4) AS v, s::char(4) AS c
		FROM unnest(ARRAY[NULL, '', 'a', 'a ', 'a%', 'a_b', 'ab', 'Ab', 'abc', 'acb', 'b']) s`
)

func TestSeeksByNumbers(t *testing.T) {
	conds := slices.Concat(
		spelled("a ? 1", comparisons), spelled("2 ? a", comparisons), spelled("a ? b", comparisons),
		spelled("a ? 1.5", comparisons), spelled("a ? -0.5", comparisons), spelled("a ? 2.0", comparisons),
		spelled("a ? 1e20", comparisons), spelled("a::float8 ? 1.5", comparisons), spelled("-a ? -1", comparisons),
		spelled("(a, b) ? (1, 2)", comparisons), spelled("(1, 2) ? (a, b)", comparisons),
		spelled("(a, b) ? (1, a)", comparisons), spelled("(a, f) ? (1, true)", comparisons),
		spelled("a = 1 AND b ? 2", comparisons), spelled("a IN (1, 2) AND b ? 2", comparisons),
		spelled("a > 1 OR ?",
			"a = 1 AND b < 2; a = 0 AND b > 1; b = 1 AND a <> 1; a < 1 AND f; b = 1; a = 1; a IS NULL"),
		spelled("a < 2 OR ?", "a = 2 AND b > 1; 2 = a AND f; a = 3 AND b > 1; a = 2 OR a = 3 AND f; a <> 2"),
		spelled("? OR a = 1 AND b > 1", "a <> 1; a >= 1; a = 2; 1 < a; b > 1; a > b"),
		spelled("?", `a IN (1, b); a IN (1, NULL); a NOT IN (1, 2); b IN (1, 2); a IS NULL; a IS NOT NULL; f; NOT f;
			a > 0 AND b IS NULL; a <> 1 AND b IS NOT NULL; f IS NOT NULL; f IS NOT TRUE; a IS DISTINCT FROM 1;
			a > 0 AND a < 3; a + b = 2; a + b > 2; a - b = 1; a = 1 AND f OR b = 2; (a = 1 OR b = 1) AND NOT f;
			a > b OR a = b AND f; a = 0 OR b = 6 / a; b < a + 0.5; b > 1.5 AND a IS NOT NULL; a + b IS NOT NULL;
			a = 1 AND b <> 2; a > NULL::numeric; b > 1 OR b = 1 AND a > 1; b > 0.5 AND a * b > 1; a::real > 1.5`),
	)
	checkSeeks(t, numbers, "", conds, "(a)", "(a, b)", "(a DESC, b)", "(b, a)", "(f)", "(a, f)", "((a + b))",
		"(a); CREATE INDEX ON t (b)", "USING hash (a)")
}

func TestSeeksInPartialIndexes(t *testing.T) {
	conds := slices.Concat(
		spelled("a ? 1", comparisons), spelled("a ? 2", comparisons), spelled("a ? b", "=; >"),
		spelled("?", `b > 1; b IS NULL; a IS NULL; a IS NOT NULL; a IN (1, 2); a IN (2, 3); a IN (2, b); f; NOT f;
			f = true; f = false; f <> true;
			f IS FALSE; f IS NOT TRUE; f IS NULL; a = 1 OR b = 1; a = 1 AND f; a > 1 OR a IS NULL;
			a % 2 = 0; a % 2 > 0; -a > -2; -a < 0; coalesce(a, 0) = 0; nullif(a, 1) IS NOT NULL; a > 1 AND f OR a = 3`),
	)
	checkSeeks(t, numbers, "", conds, spelled("(b) WHERE ?", strings.Join(conds, ";"))...)
}

func TestSeeksByTexts(t *testing.T) {
	var conds []string
	for _, col := range []string{"s", "v", "c", "lower(s)", "s::varchar(1)", "s::bpchar", "c::text"} {
		conds = append(conds, spelled(col+" ?", `= 'a'; = 'a '; > 'a'; LIKE 'a%'; LIKE 'a %'; LIKE 'a_b'; LIKE 'a\_%';
			LIKE 'a%b'; LIKE '%b'; LIKE 'a'; LIKE s; ILIKE 'a%'; NOT LIKE 'a%'; ~ 'a'`)...)
		conds = append(conds, spelled("starts_with("+col+", ?)", "'a'; 'a_'; 'a%'; ''")...)
	}
	conds = append(conds, "(s, v) > ('a', 'a')", "s > 'a' OR s = 'a' AND v <> 'b'")
	checkSeeks(t, texts, "", conds, "(s, v text_pattern_ops)", "((c::text))", "(s)", "(v)", "(c)", "(lower(s))",
		"(s text_pattern_ops)", `(s COLLATE "C")`, "((s::varchar(1)))",
		"(v) WHERE s LIKE 'a%'", "(s) WHERE length(s) = 2", "(s) WHERE c = 'a'")
}

func TestSeeksByTimes(t *testing.T) {
	const moments = `CREATE TABLE t AS SELECT m::date AS d, m::timestamp AS ts, m::timestamptz AS tz FROM unnest(ARRAY[
		NULL, '-infinity', 'infinity', '2023-12-31 20:00', '2023-12-31 23:59:59.999999', '2024-01-01',
		'2024-01-01 00:30', '2024-01-01 03:00', '2024-01-01 22:00',
		'2024-01-02', '2024-01-31 23:00', '2024-02-01', '2024-11-03 01:30-04',
		'2024-11-03 01:10-05', '2024-11-03 23:30', '2024-12-31 23:00', '2025-01-01', '2025-01-01 02:00',
		'0001-06-01 BC']) m`
	values := `date '2024-01-01'; timestamp '2024-01-01 00:30'; timestamp '2024-11-03 01:20';
		timestamptz '2024-01-01 00:00-05'; timestamptz '2024-11-03 00:00-04'; date 'infinity';
		date '2024-01-01' + length(now()::text) / 100`
	for _, col := range []string{"d", "ts", "tz"} {
		var conds []string
		for _, f := range spelled("?", `@::date; @::timestamp; @::timestamp(0); @::timestamptz; date_trunc('hour', @);
			date_trunc('day', @); date_trunc('month', @); @ AT TIME ZONE 'UTC'; @ AT TIME ZONE 'Asia/Tokyo'`) {
			for _, cond := range spelled(strings.Replace(f, "@", col, 1)+" ? ", "=; <; <=; >; >=") {
				conds = append(conds, spelled(cond+"?", values)...)
			}
		}
		for _, f := range spelled("?", "extract(year FROM @); date_part('year', @); extract(month FROM @)") {
			for _, cond := range spelled(strings.Replace(f, "@", col, 1)+" ? ", comparisons) {
				conds = append(conds, spelled(cond+"?", "2024; 2024.5; 1; 0; -1; 1e9")...)
			}
		}
		checkSeeks(t, moments, "America/New_York", conds, "("+col+")")
	}
}

const comparisons = "=; <>; <; <=; >; >="

// spelled puts each of some texts, which semicolons separate, in the place of a question mark.
func spelled(template, texts string) (all []string) {
	for text := range strings.SplitSeq(texts, ";") {
		all = append(all, strings.Replace(template, "?", strings.TrimSpace(text), 1))
	}
	return all
}

// seeking prices any plan that reads the table t without an index above those that do.
type seeking struct{ cost.Model }

func (m seeking) Cost(op physical.Operator, size *cost.Size) float64 {
	if scan, ok := op.(physical.TableScan); ok && scan.Table.Name == "t" {
		return 1e12
	}
	return m.Model.Cost(op, size)
}

// checkSeeks uses each condition as a filter, and as that of a join, with its first number 1 taken from the other side.
func checkSeeks(t *testing.T, table, zone string, conds []string, indexes ...string) {
	settings, err := scalar.NewSettings(zone, "", "")
	require.NoError(t, err)
	var optimizers []*weir.Optimizer
	for _, disable := range [][]string{nil, {"IndexRangeScan", "IndexRangeJoin"}} {
		optimizer, err := weir.New(weir.Options{CostModel: seeking{cost.Default()}, Disable: disable, Validate: true})
		require.NoError(t, err)
		optimizers = append(optimizers, optimizer)
	}
	var queries []string
	for _, cond := range conds {
		queries = append(queries, "SELECT * FROM t WHERE "+cond)
		if joining := strings.Replace(cond, " 1", " n", 1); strings.Contains(cond+" ", " 1 ") {
			queries = append(queries, "SELECT * FROM (VALUES (NULL), (1), (2)) v (n) LEFT JOIN t ON "+joining)
		}
	}
	for _, index := range indexes {
		db := session.New(session.Options{Settings: settings})
		engine := reference.Engine{Source: db, Settings: settings}
		script := table + "; CREATE INDEX ON t " + index + ";" + strings.Join(queries, ";")
		for _, statement := range frontend.Split(script) {
			q, err := db.Exec(t.Context(), statement)
			require.NoError(t, err, statement.Text())
			if q == nil {
				continue
			}
			want, err := engine.Interpret(t.Context(), q.Query)
			require.NoError(t, err, statement.Text())
			for _, optimizer := range optimizers {
				plan, err := optimizer.Optimize(t.Context(), q.Query)
				require.NoError(t, err, "%s\nwith an index on %s", statement.Text(), index)
				got, err := engine.Run(t.Context(), plan)
				if err != nil || !slices.Equal(sortedRows(want), sortedRows(got)) {
					t.Fatalf("%s\nwith an index on %s gives %v (%v), not %v:\n%s", statement.Text(), index, got, err,
						want.Rows, explain.Text(plan, explain.Options{}))
				}
			}
		}
	}
}

func sortedRows(result *reference.Result) []string {
	rows := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		rows[i] = fmt.Sprint(row)
	}
	slices.Sort(rows)
	return rows
}

// The order of the engine's own texts is not known, so nothing is concluded from it.
func TestNoSeeksByAnUnknownOrder(t *testing.T) {
	cat, err := frontend.Schema(`CREATE TABLE t (s text, n int); CREATE INDEX ON t (n) WHERE s < 'a';
		CREATE TABLE u (s text PRIMARY KEY)`)
	require.NoError(t, err)
	for _, sql := range []string{"SELECT * FROM t WHERE s = 'B' AND n = 1", "SELECT * FROM u WHERE s LIKE 'abc%'"} {
		for _, unordered := range []bool{false, true} {
			q, err := frontend.Bind(cat, sql)
			require.NoError(t, err)
			optimizer, err := weir.New(weir.Options{CostModel: seeking{cost.Default()}, UnorderedText: unordered})
			require.NoError(t, err)
			plan, err := optimizer.Optimize(t.Context(), q)
			require.NoError(t, err)
			require.Equal(t, unordered, strings.Contains(explain.Text(plan, explain.Options{}), "TableScan"), sql)
		}
	}
}
