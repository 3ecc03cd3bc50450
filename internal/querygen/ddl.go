package querygen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Statements returns the SQL that makes and fills the table.
func (t Table) Statements() []string {
	parts := mapped(t.Columns, columnDefinition)
	for _, key := range t.Keys {
		keyword := when(key.Primary, "PRIMARY KEY") + when(!key.Primary, "UNIQUE")
		parts = append(parts, keyword+" ("+t.names(key.Columns)+")")
	}
	for _, key := range t.ForeignKeys {
		target := fmt.Sprintf("%s (%s)", key.References, list(key.Referenced))
		parts = append(parts, "FOREIGN KEY ("+t.names(key.Columns)+") REFERENCES "+target)
	}
	for _, check := range t.Checks {
		parts = append(parts, "CHECK ("+t.text(check.Cond)+")")
	}
	var options []string
	if len(t.DistributedBy) > 0 {
		options = append(options, "distributed_by = '"+t.names(t.DistributedBy)+"'")
	}
	if t.RowFilter != nil {
		options = append(options, "row_filter = '"+t.text(t.RowFilter)+"'")
	}
	with := when(len(options) > 0, " WITH ("+list(options)+")")
	statements := []string{fmt.Sprintf("CREATE TABLE %s (%s)%s%s", t.Name, list(parts), t.by(t.Partitioning), with)}
	statements = append(statements, t.createPartitions(t.Name, t.Partitioning)...)
	statements = append(statements, mapped(slices.Concat(t.Indexes, t.SpecialIndexes), t.createIndex)...)
	if len(t.Rows) > 0 {
		rows := mapped(t.Rows, func(row []scalar.Value) string { return "(" + list(mapped(row, literal)) + ")" })
		statements = append(statements, fmt.Sprintf("INSERT INTO %s VALUES %s", t.Name, list(rows)))
	}
	return statements
}

// text returns an expression of the table as SQL.
func (t Table) text(e *scalar.Expr) string {
	return scalar.Format(e, func(c scalar.ColID) string { return t.Columns[c-1].Name })
}

func columnDefinition(c catalog.Column) string {
	definition := c.Name + " " + c.Type.String()
	if collation := c.Type.Collation(); collation != nil {
		definition += ` COLLATE "` + collation.Name + `"`
	}
	return definition + when(c.NotNull, " NOT NULL")
}

func (t Table) names(ordinals []int) string {
	return list(mapped(ordinals, func(i int) string { return t.Columns[i].Name }))
}

func direction(desc, nullsFirst bool) string {
	return when(desc, " DESC") + when(nullsFirst && !desc, " NULLS FIRST") + when(desc && !nullsFirst, " NULLS LAST")
}

func literal(v scalar.Value) string {
	if v.IsNull() || v.Kind() == scalar.KindBigInt || v.Kind() == scalar.KindDecimal {
		return v.String()
	}
	return scalar.QuoteLiteral(v.String())
}

func list(items []string) string { return strings.Join(items, ", ") }

func when(ok bool, text string) string {
	if ok {
		return text
	}
	return ""
}

func mapped[A, B any](items []A, f func(A) B) []B {
	out := make([]B, len(items))
	for i, a := range items {
		out[i] = f(a)
	}
	return out
}
