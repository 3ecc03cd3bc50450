package plantest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// schemaOf returns DDL for what planning reads of the tables. It cannot say all that a catalog can, so a capture checks
// that the plan comes out the same.
func schemaOf(tables []*catalog.Table) string {
	var statements, links []string
	for _, t := range tables {
		d := tableDDL{t}
		statements = append(statements, d.create()...)
		for _, key := range t.ForeignKeys {
			if slices.ContainsFunc(tables, func(other *catalog.Table) bool { return other.FullName() == key.References }) {
				links = append(links, d.link(key))
			}
		}
	}
	return strings.Join(append(statements, links...), ";\n")
}

type tableDDL struct{ *catalog.Table }

func quoteName(name catalog.Name) string {
	if name.Schema == "" {
		return scalar.QuoteIdent(name.Name)
	}
	return scalar.QuoteIdent(name.Schema) + "." + scalar.QuoteIdent(name.Name)
}

func (d tableDDL) column(ordinal int) string { return scalar.QuoteIdent(d.Columns[ordinal].Name) }

func (d tableDDL) columns(ordinals []int) string {
	var names []string
	for _, ordinal := range ordinals {
		names = append(names, d.column(ordinal))
	}
	return "(" + list(names) + ")"
}

func (d tableDDL) expr(e *scalar.Expr) string {
	return scalar.Format(e, func(col scalar.ColID) string { return d.column(int(col) - 1) })
}

// create returns the statements for the table and its indexes. A key brings an index, so it is declared with its own.
func (d tableDDL) create() []string {
	var parts, indexes []string
	for ordinal, c := range d.Columns {
		part := d.column(ordinal) + " " + c.Type.String()
		if collation := c.Type.Collation(); collation != nil {
			part += " COLLATE " + scalar.QuoteIdent(collation.Name)
		}
		if c.NotNull {
			part += " NOT NULL"
		}
		parts = append(parts, part)
	}
	keys := slices.Clone(d.Keys)
	for _, index := range slices.Concat(d.Indexes, d.SpecialIndexes) {
		at := slices.IndexFunc(keys, func(key catalog.Key) bool { return isIndexOf(index, key) })
		if at >= 0 && keys[at].Primary {
			parts = append(parts, "CONSTRAINT "+scalar.QuoteIdent(index.Name)+" "+d.key(keys[at]))
		} else {
			indexes = append(indexes, d.index(index, at >= 0))
		}
		if at >= 0 {
			keys = slices.Delete(keys, at, at+1)
		}
	}
	for _, key := range keys {
		parts = append(parts, d.key(key))
	}
	create := fmt.Sprintf("CREATE TABLE %s (\n  %s\n)%s", quoteName(d.FullName()), strings.Join(parts, ",\n  "), d.with())
	return append([]string{create}, indexes...)
}

func isIndexOf(index *catalog.Index, key catalog.Key) bool {
	return index.Method == catalog.BTree && index.Where == nil &&
		slices.EqualFunc(index.Columns, key.Columns, func(c catalog.IndexColumn, ordinal int) bool {
			return c.Ordinal == ordinal
		})
}

func (d tableDDL) key(key catalog.Key) string {
	if key.Primary {
		return "PRIMARY KEY " + d.columns(key.Columns)
	}
	return "UNIQUE " + d.columns(key.Columns)
}

func (d tableDDL) with() string {
	var options, spread []string
	for _, ordinal := range d.DistributedBy {
		spread = append(spread, d.Columns[ordinal].Name)
	}
	if spread != nil {
		options = append(options, "distributed_by = "+scalar.QuoteLiteral(strings.Join(spread, ",")))
	}
	if d.RowFilter != nil {
		options = append(options, "row_filter = "+scalar.QuoteLiteral(d.expr(d.RowFilter)))
	}
	if options == nil {
		return ""
	}
	return " WITH (" + list(options) + ")"
}

func (d tableDDL) index(index *catalog.Index, unique bool) string {
	text := "CREATE INDEX "
	if unique {
		text = "CREATE UNIQUE INDEX "
	}
	text += scalar.QuoteIdent(index.Name) + " ON " + quoteName(d.FullName())
	if index.Method != catalog.BTree {
		text += " USING " + scalar.QuoteIdent(string(index.Method))
	}
	var columns []string
	for _, c := range index.Columns {
		columns = append(columns, d.indexColumn(c))
	}
	text += " (" + list(columns) + ")"
	if len(index.Include) > 0 {
		text += " INCLUDE " + d.columns(index.Include)
	}
	if index.Where != nil {
		text += " WHERE " + d.expr(index.Where)
	}
	return text
}

func (d tableDDL) indexColumn(c catalog.IndexColumn) (text string) {
	if c.Expr != nil {
		text = "(" + d.expr(c.Expr) + ")"
	} else {
		text = d.column(c.Ordinal)
	}
	if c.Pattern {
		text += " text_pattern_ops"
	}
	if c.Desc {
		text += " DESC"
	}
	switch {
	case c.NullsFirst && !c.Desc:
		text += " NULLS FIRST"
	case c.Desc && !c.NullsFirst:
		text += " NULLS LAST"
	}
	return text
}

func (d tableDDL) link(key catalog.ForeignKey) string {
	var referenced []string
	for _, name := range key.Referenced {
		referenced = append(referenced, scalar.QuoteIdent(name))
	}
	return fmt.Sprintf("ALTER TABLE %s ADD FOREIGN KEY %s REFERENCES %s (%s)",
		quoteName(d.FullName()), d.columns(key.Columns), quoteName(key.References), list(referenced))
}
