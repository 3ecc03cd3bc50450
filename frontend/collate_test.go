package frontend_test

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

func planOf(t *testing.T, cat catalog.Catalog, options weir.Options, sql string) *physical.Plan {
	t.Helper()
	query, err := frontend.Bind(cat, sql)
	require.NoError(t, err, sql)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), query)
	require.NoError(t, err, sql)
	return plan
}

// An engine brings a type that is ordered as numbers are, and a collation that ignores case.
func TestOwnComparators(t *testing.T) {
	number := func(s string) int {
		n, _ := strconv.Atoi(s)
		return n
	}
	numeric := &scalar.Collation{Compare: func(a, b string) int { return cmp.Compare(number(a), number(b)) }}
	blind := &scalar.Collation{Name: "blind", Compare: func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}}
	table := &catalog.Table{Name: "t", Columns: []catalog.Column{
		{Name: "v", Type: scalar.Opaque("version").Collated(numeric)},
		{Name: "s", Type: scalar.Text.Collated(blind)},
		{Name: "u", Type: scalar.Opaque("unordered")},
	}, Indexes: []*catalog.Index{{Name: "by_s", Columns: []catalog.IndexColumn{{Ordinal: 1}}}}}
	var rows [][]scalar.Value
	for i := range 1000 {
		v := scalar.TextValue(strconv.Itoa(i))
		rows = append(rows, []scalar.Value{v, scalar.TextValue([]string{"a", "A", "B", "b"}[i%4]), v})
	}
	cat := catalog.NewMemory(table)
	cat.PutCollation(catalog.Name{Name: "blind"}, blind)
	store := reference.NewStore(cat)
	require.NoError(t, store.Insert(table, rows))
	var known stats.Set
	known.Put(table.FullName(), stats.Collect(table, rows))

	for sql, want := range map[string]string{
		"SELECT min(v), max(v), count(*) FROM t WHERE v > '8' AND v < '11'":                "[[9 10 2]]",
		"SELECT v, greatest(v, '1000') FROM t ORDER BY v DESC LIMIT 1":                     "[[999 1000]]",
		"SELECT count(*) FROM t WHERE v = '007'::version":                                  "[[1]]",
		"SELECT count(*), count(DISTINCT s) FROM t WHERE s = 'A'":                          "[[500 1]]",
		"SELECT count(*) FROM t WHERE s = 'a' AND s = 'A' AND s COLLATE \"C\" <> 'a'":      "[[250]]",
		"SELECT count(*) FROM t GROUP BY s":                                                "[[500] [500]]",
		"SELECT count(*) FROM t JOIN (VALUES ('B'), ('c')) w (s) USING (s)":                "[[500]]",
		"SELECT lower(max(s) COLLATE \"C\"), 'a' = 'A' COLLATE blind FROM t WHERE s < 'B'": "[[a t]]",
	} {
		for _, workers := range []int{1, 4} {
			plan := planOf(t, cat, weir.Options{Estimator: stats.New(&known), Workers: workers}, sql)
			result, err := (&reference.Engine{Source: store}).Run(t.Context(), plan)
			require.NoError(t, err, sql)
			assert.Equal(t, want, fmt.Sprint(result.Rows), sql)
		}
	}
	// As texts, all but ten values are below '99'.
	for cond, want := range map[string]float64{
		"v < '99'": 99, "v BETWEEN '50' AND '250'": 201, "s = 'A'": 500, "s IN ('A', 'c')": 500, "s < 'B'": 500,
		"u < '99'": 1000.0 / 3,
	} {
		plan := planOf(t, cat, weir.Options{Estimator: stats.New(&known)}, "SELECT * FROM t WHERE "+cond)
		assert.InEpsilon(t, want, plan.Root.Rows, 0.2, cond)
	}

	table.Keys = []catalog.Key{{Columns: []int{1}}}
	require.ErrorContains(t, reference.NewStore(cat).Insert(table, rows[:2]), "duplicate key")
}

const collatedSchema = `
CREATE COLLATION public.ci (provider = icu, deterministic = false, locale = 'und-u-ks-level2');
CREATE TABLE p (i text COLLATE public.ci UNIQUE, e text COLLATE pg_catalog."en-x-icu" UNIQUE, c char(2) UNIQUE,
	j text COLLATE public.ci, s text);
CREATE UNIQUE INDEX ON p (j COLLATE "C");
CREATE UNIQUE INDEX ON p (s COLLATE "C");
CREATE TABLE f (i text REFERENCES p (i), same text COLLATE ci REFERENCES p (i), e text REFERENCES p (e),
	c varchar REFERENCES p (c))`

func TestKeysHoldUnderTheirOwnEquality(t *testing.T) {
	cat, err := frontend.Schema(collatedSchema)
	require.NoError(t, err)
	f, p := cat.Tables()[0], cat.Tables()[1]
	assert.Equal(t, []catalog.Key{{Columns: []int{0}}, {Columns: []int{1}}, {Columns: []int{2}}, {Columns: []int{4}}},
		p.Keys)
	assert.Len(t, p.Indexes, 3)
	require.Len(t, f.ForeignKeys, 2)
	assert.Equal(t, [][]int{{1}, {2}}, [][]int{f.ForeignKeys[0].Columns, f.ForeignKeys[1].Columns})
}

func TestUnknownCollationsAreRefusedByName(t *testing.T) {
	cat, err := frontend.Schema(collatedSchema)
	require.NoError(t, err)
	const words = ` FROM (VALUES ('a' COLLATE "en-x-icu"), ('B')) AS v (s)`
	for sql, name := range map[string]string{
		"SELECT s" + words + " ORDER BY s":                                     `"en-x-icu"`,
		"SELECT min(s)" + words:                                                `"en-x-icu"`,
		"SELECT rank() OVER (ORDER BY s)" + words:                              `"en-x-icu"`,
		"SELECT string_agg('', '' ORDER BY s)" + words:                         `"en-x-icu"`,
		"SELECT * FROM (SELECT s" + words + " ORDER BY s LIMIT 1) AS f":        `"en-x-icu"`,
		`SELECT 'a' < 'B' COLLATE "en-x-icu"`:                                  `"en-x-icu"`,
		`SELECT upper('i' COLLATE "en-x-icu")`:                                 `"en-x-icu"`,
		`SELECT 'a' = 'A' COLLATE ci`:                                          "public.ci",
		`SELECT DISTINCT s COLLATE ci FROM (VALUES ('a'), ('A')) AS v (s)`:     "public.ci",
		`SELECT strpos(s COLLATE ci, 'a') FROM (VALUES ('a'), ('A')) AS v (s)`: "public.ci",
	} {
		plan := planOf(t, cat, weir.Options{}, sql)
		_, err := new(reference.Engine).Run(t.Context(), plan)
		require.ErrorContains(t, err, name, sql)
		_, err = sqlgen.Generate(plan, sqlgen.DuckDB)
		require.ErrorContains(t, err, name, sql)
		statement, err := sqlgen.Generate(plan, sqlgen.Postgres)
		require.NoError(t, err)
		assert.Contains(t, statement.Query, "COLLATE "+name)
	}
}

func TestOnlyWhatIsSureIsFolded(t *testing.T) {
	for expr, want := range map[string]string{
		"lower('AB' || 'C')": "'abc'", "'ab' ILIKE 'A%'": "TRUE", "'ab' ~ '^a.*'": "TRUE", "'é' < 'z'": "FALSE",
		"lower('É')": "lower('É')", "'é' ILIKE 'É'": "'é' ILIKE 'É'",
		"'a' ~ '[[:alpha:]]'": "'a' ~ '[[:alpha:]]'",
	} {
		plan := planOf(t, catalog.NewMemory(), weir.Options{}, "SELECT "+expr+" AS x")
		statement, err := sqlgen.Generate(plan, sqlgen.Postgres)
		require.NoError(t, err)
		assert.Contains(t, statement.Query, "SELECT "+want+` AS "x"`)
	}
}
