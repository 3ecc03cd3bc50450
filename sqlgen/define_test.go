package sqlgen_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

func acme(t *testing.T) *sqlgen.Dialect {
	dialect, err := sqlgen.NewDialect(sqlgen.Definition{
		Name: "Acme",
		Settings: func(*physical.Plan) []sqlgen.Setting {
			return []sqlgen.Setting{{Name: "reorder_joins", Value: "off"}}
		},
		Types:      map[scalar.Kind]string{scalar.KindBigInt: "INT64"},
		Functions:  map[string]string{"/:integer,integer": "$1 DIV $2", "||": "concat($*)", "reverse": ""},
		Aggregates: map[string]string{"bool_and": "logical_and"},
		Quote:      func(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" },
		Text:       func(s string) string { return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(s) + "'" },
		Limit: func(count, offset string) string {
			return "LIMIT " + cmp.Or(offset, "0") + ", " + cmp.Or(count, "9223372036854775807")
		},
	})
	require.NoError(t, err)
	return dialect
}

func generate(t *testing.T, dialect *sqlgen.Dialect, sql string) (string, error) {
	statement, err := sqlgen.Generate(planShop(t, func(*weir.Options) {}, sql), dialect)
	return strings.Join(strings.Fields(statement.String()), " "), err
}

func TestAnOutsideDialectSpellsThePlan(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT id FROM item":                             "SET reorder_joins = 'off'; SELECT item_1.`id` FROM `item` AS",
		"SELECT id AS \"a`b\" FROM item":                  "AS `a``b`",
		"SELECT price / 2 FROM item":                      "item_1.`price` DIV 2",
		"SELECT price::bigint FROM item":                  "AS INT64)",
		`SELECT note || 'it''s\' FROM sale`:               `concat(sale_1.` + "`note`" + `, 'it\'s\\')`,
		`SELECT id FROM sale WHERE note LIKE '\%_'`:       `LIKE '\\%_' ESCAPE '\\'`,
		"SELECT bool_and(price > 1) FROM item":            "logical_and(",
		"SELECT id FROM item ORDER BY 1 LIMIT 5 OFFSET 2": "LIMIT 2, 5;",
	} {
		got, err := generate(t, acme(t), sql)
		require.NoError(t, err, sql)
		assert.Contains(t, got, want)
	}
}

func TestAnOutsideDialectRefusesByName(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT reverse(note) FROM sale": "the function reverse[text] cannot be written as SQL for Acme",
		"SELECT md5(note) FROM sale":     "the function md5",
		"SELECT INTERVAL '1 day'":        "the interval 1 day",
	} {
		_, err := generate(t, acme(t), sql)
		require.ErrorIs(t, err, sqlgen.ErrUnsupported, sql)
		assert.ErrorContains(t, err, want)
	}
}

func TestADialectChangesOnlyItsCopyOfTheBase(t *testing.T) {
	own, err := sqlgen.NewDialect(sqlgen.Definition{
		Name: "Fork", Base: sqlgen.DuckDB, Functions: map[string]string{"/": "divide($1, $2)", "md5": "hash($2)"},
	})
	require.NoError(t, err)
	const sql = "SELECT price / 2, octet_length(note) FROM sale"
	got, err := generate(t, own, sql)
	require.NoError(t, err)
	assert.Regexp(t, `^SELECT divide\(.*strlen\(`, got, "a function's bare name stands for all its overloads")
	got, err = generate(t, sqlgen.DuckDB, sql)
	require.NoError(t, err)
	assert.Contains(t, got, `"price" // 2`)

	_, err = generate(t, own, "SELECT md5(note) FROM sale")
	assert.ErrorContains(t, err, "the template hash($2), on 1 arguments,")
}

func TestABareExtractReplacesTheTemplateOfEachField(t *testing.T) {
	own, err := sqlgen.NewDialect(sqlgen.Definition{
		Name: "Fork", Base: sqlgen.DuckDB,
		Functions: map[string]string{"extract": "part($1, $2)", "extract month": "month_of($1)"},
	})
	require.NoError(t, err)
	const day = "DATE '2020-01-01' + id"
	got, err := generate(t, own, "SELECT extract(year FROM "+day+"), extract(month FROM "+day+") FROM item")
	require.NoError(t, err)
	assert.Regexp(t, `part\('year', .*month_of\(`, got)
}

func TestABadDefinitionIsRefused(t *testing.T) {
	_, err := sqlgen.NewDialect(sqlgen.Definition{})
	require.ErrorContains(t, err, "needs a name")
	_, err = sqlgen.NewDialect(sqlgen.Definition{Name: "Acme", Functions: map[string]string{"": "abs($1)"}})
	require.EqualError(t, err, "dialect Acme: a function has no name")
	for _, template := range []string{"abs($0)", "abs $"} {
		_, err = sqlgen.NewDialect(sqlgen.Definition{Name: "Acme", Functions: map[string]string{"abs": template}})
		assert.ErrorContains(t, err, `the template of "abs"`)
	}
}
