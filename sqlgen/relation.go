package sqlgen

import (
	"cmp"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (g *generator) scan(s logical.Scan) *block {
	return g.scanAs(s, g.alias(cmp.Or(s.Alias, s.Table.Name)))
}

func (g *generator) scanAs(s logical.Scan, alias string) *block {
	table := g.text(g.dialect.QuoteName(s.Table.FullName()))
	b := &block{from: table + " AS " + alias, cols: terms{}, needed: scalar.Cols(s.Cols...)}
	for i, col := range s.Cols {
		c := s.Table.Columns[s.Ordinals[i]]
		if s.Ordinals[i] == s.Table.RowID() && g.dialect.hasLists {
			c.Name = "rowid"
		}
		g.checkCollation(c.Type)
		b.cols[col] = referTo(alias, g.quote(c.Name), scaleOf(c.Type))
	}
	return b
}

// table returns a block over a FROM item whose columns are, in order, cols.
func (g *generator) table(from, hint string, cols []scalar.ColID, like []term) *block {
	alias := g.alias(hint)
	b := &block{cols: terms{}, needed: scalar.Cols(cols...)}
	names := make([]string, len(cols))
	for i, col := range cols {
		names[i] = g.columnName(col)
		b.cols[col] = referTo(alias, names[i], like[i].scale)
	}
	b.from = from + " AS " + alias + " (" + cmp.Or(strings.Join(names, ", "), "one") + ")"
	return b
}

func (g *generator) values(v logical.Values) *block {
	b := &block{cols: terms{}}
	if len(v.Rows) == 0 {
		for _, col := range v.Cols {
			b.cols[col] = g.constant(scalar.Null, g.typeOf(col))
		}
		b.where = []term{{sql: "FALSE"}}
		return b
	}
	rows := make([][]term, len(v.Rows))
	for i, row := range v.Rows {
		rows[i] = g.exprs(b, row)
	}
	g.alignColumns(rows)
	if len(rows) == 1 {
		for i, col := range v.Cols {
			b.cols[col] = rows[0][i]
		}
		// Without the fence, PostgreSQL would evaluate guarded expressions of these constants while it plans.
		b.stage, b.limit = sealed, g.dialect.fence
		return b
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		for k, col := range v.Cols {
			// Bare literals would make a column of texts, by which no index of a char(n) is searched.
			if t := g.typeOf(col); g.dialect.native && t.Padded {
				row[k] = row[k].as(g.typeName(t))
			}
		}
		lines[i] = "(" + cmp.Or(joinTerms(row, ", ", term.bare), "1") + ")"
	}
	return g.table("(VALUES "+strings.Join(lines, ", ")+")", "v", v.Cols, rows[0])
}

func (g *generator) series(s logical.Series) *block {
	call := g.seriesCall(g.typeOf(s.Col), g.exprs(&block{}, []*scalar.Expr{s.Start, s.Stop, s.Step}))
	return g.table(call.sql, "series", []scalar.ColID{s.Col}, []term{{}})
}

func (g *generator) seriesCall(t scalar.Type, args []term) term {
	if g.dialect.hasLists && t.Kind == scalar.KindBigInt {
		// DuckDB's sum of integers has 128 bits, of which it makes no series.
		args = scalar.Map(args, func(arg term) term { return arg.as("BIGINT") })
	}
	return g.spell("generate_series", t, args)
}

// arm returns an input of a union, and its terms for the union's columns.
func (g *generator) arm(n *physical.Node, from []scalar.ColID) (*block, []term) {
	b := g.whole(n)
	if b.stage == sealed && b.change == "" && scalar.Cols(from...).Len() < len(from) {
		b = g.nest(b)
	}
	row := make([]term, len(from))
	for i, col := range from {
		row[i] = g.column(b, col)
	}
	return b, row
}

func unnamed(row []term) []item {
	list := make([]item, len(row))
	for i, t := range row {
		list[i].term = t
	}
	return list
}

func (g *generator) union(u logical.UnionAll, inputs []*physical.Node) *block {
	arms, rows := make([]*block, len(inputs)), make([][]term, len(inputs))
	for i, input := range inputs {
		arms[i], rows[i] = g.arm(input, u.From[i])
	}
	g.alignColumns(rows)
	texts := make([]string, len(arms))
	for i, arm := range arms {
		if texts[i] = arm.render(unnamed(rows[i])); arm.limit != "" {
			texts[i] = enclose(texts[i])
		}
	}
	return g.table(enclose(strings.Join(texts, newline+"UNION ALL"+newline)), "u", u.Cols, rows[0])
}
