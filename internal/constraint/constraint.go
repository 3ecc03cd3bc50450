// Package constraint verifies that the data in a database keeps the constraints that a schema declares.
package constraint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// Check is a query, in SQL that every dialect reads, that returns a row that violates a constraint.
type Check struct {
	Query string
	// Reads is the other table that the query reads, if any.
	Reads catalog.Name
	// before and after are the words that go around the row.
	before, after string
}

// Checks verify the constraints of one table.
type Checks []Check

// ChecksOf returns the checks of the keys, foreign keys and NOT NULL constraints that a table declares and the database
// does not enforce.
func ChecksOf(db engine.Database, table *catalog.Table) (Checks, error) {
	relation, err := db.Relation(table.FullName())
	if err != nil {
		return nil, err
	}
	enforced, ok := relation.(*catalog.Table)
	if !ok {
		return nil, fmt.Errorf("%q is not a table", table.FullName())
	}
	checks := checksOf(table, enforced)
	for i := range checks {
		checks[i].before = fmt.Sprintf("in table %q, %s", table.FullName(), checks[i].before)
	}
	return checks, nil
}

// Run returns an error that wraps engine.ErrViolation if the data fails a check.
func (checks Checks) Run(ctx context.Context, db engine.Database) error {
	for _, c := range checks {
		if c.Reads.Name != "" {
			if _, err := db.Relation(c.Reads); err != nil {
				return fmt.Errorf("verifying a foreign key: %w", err)
			}
		}
		rows, err := engine.Query(ctx, db, c.Query)
		if err != nil {
			return fmt.Errorf("verifying a constraint: %w", err)
		}
		if len(rows) > 0 {
			return fmt.Errorf("%w: %s %s%s", engine.ErrViolation, c.before, showRow(rows[0]), c.after)
		}
	}
	return nil
}

const notNullAnd = " IS NOT NULL AND "

func quotedNames(t *catalog.Table, ordinals []int) (names []string) {
	for _, ordinal := range ordinals {
		names = append(names, sqlgen.Quote(t.Columns[ordinal].Name))
	}
	return names
}

func showRow(row []scalar.Value) string {
	texts := make([]string, len(row))
	for i, v := range row {
		if texts[i] = v.String(); v.Kind() == scalar.KindText {
			texts[i] = fmt.Sprintf("%.60q", v.Text())
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// checksOf returns the checks of what a table declares beyond what is enforced on it.
func checksOf(table, enforced *catalog.Table) Checks {
	var checks Checks
	const shownColumns = 6
	var leading []string
	for _, c := range table.Columns[:min(len(table.Columns), shownColumns)] {
		leading = append(leading, sqlgen.Quote(c.Name))
	}
	for _, c := range table.Columns {
		if at := enforced.Ordinal(c.Name); c.NotNull && (at < 0 || !enforced.Columns[at].NotNull) {
			checks = append(checks, Check{
				Query:  fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NULL LIMIT 1", strings.Join(leading, ", "), sqlgen.QuoteName(table.FullName()), sqlgen.Quote(c.Name)),
				before: fmt.Sprintf("column %q is NULL in the row that starts with", c.Name),
			})
		}
	}
	for _, key := range table.Keys {
		if !slices.ContainsFunc(enforced.Keys, func(k catalog.Key) bool { return namesOf(enforced, k.Columns) == namesOf(table, key.Columns) }) {
			names := quotedNames(table, key.Columns)
			checks = append(checks, Check{
				Query: fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NOT NULL GROUP BY %[1]s HAVING count(*) > 1 ORDER BY %[1]s LIMIT 1",
					strings.Join(names, ", "), sqlgen.QuoteName(table.FullName()), strings.Join(names, notNullAnd)),
				before: "the key " + namesOf(table, key.Columns) + " =", after: " occurs more than once",
			})
		}
	}
	for _, key := range table.ForeignKeys {
		if !slices.ContainsFunc(enforced.ForeignKeys, func(k catalog.ForeignKey) bool {
			return namesOf(enforced, k.Columns) == namesOf(table, key.Columns) && k.References == key.References && slices.Equal(k.Referenced, key.Referenced)
		}) {
			checks = append(checks, foreignKeyCheck(table, key))
		}
	}
	return checks
}

func namesOf(t *catalog.Table, ordinals []int) string {
	names := make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		names[i] = scalar.QuoteIdent(t.Columns[ordinal].Name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func foreignKeyCheck(table *catalog.Table, key catalog.ForeignKey) Check {
	names := quotedNames(table, key.Columns)
	equalities := make([]string, len(names))
	for i, name := range names {
		names[i] = "child." + name
		equalities[i] = names[i] + " = parent." + sqlgen.Quote(key.Referenced[i])
	}
	return Check{
		Query: fmt.Sprintf("SELECT %s FROM %s child WHERE NOT EXISTS (SELECT 1 FROM %s parent WHERE %s) AND %s IS NOT NULL ORDER BY %[1]s LIMIT 1",
			strings.Join(names, ", "), sqlgen.QuoteName(table.FullName()), sqlgen.QuoteName(key.References), strings.Join(equalities, " AND "), strings.Join(names, notNullAnd)),
		before: "the foreign key " + namesOf(table, key.Columns) + " =", after: fmt.Sprintf(" is not in table %q", key.References),
		Reads: key.References,
	}
}
