package querygen

import (
	"fmt"
	"slices"
)

// tells are forms that tell equal values apart: a month and 30 days, 0 and -0, 1 and 1.0, 'a' and 'A'.
var tells = []form{
	formOf(text, "CAST(%s AS text)", decimal),
	formOf(text, "CAST(%s AS text)", float),
	formOf(timestamp, "(timestamp '2024-01-31' + %s)", interval),
	formOf(integer, "(CAST(extract(day FROM %s) AS int) %% 7)", interval),
	formOf(integer, "CAST(CAST(extract(epoch FROM %s) AS bigint) %% 11 AS int)", interval),
	formOf(integer, "CAST(%s LIKE 'a' AS int)", padded),
	formOf(text, "concat(%s, '.')", padded),
	formOf(integer, "(ascii(%s) %% 5)", caseless),
}

// lookalikes equates two columns and then tells their values apart, so that neither may stand in for the other.
// It reads bare tables, since any grouping or limit leaves open which of two equal values it keeps.
func (g *generator) lookalikes() source {
	defer g.enter("lookalikes")()
	g.misleadsDuckDB = true
	f := pick(g, slices.DeleteFunc(slices.Clone(tells), func(f form) bool { return !g.db.has(f.args...) })...)
	k := f.args[0]
	tell := func(col term) term { return term{sql: fmt.Sprintf(f.template, col.sql), kind: f.result} }
	left, right := g.table(), g.table()
	a, b := g.leaf(scope{local: left.cols}, k), g.leaf(scope{local: right.cols}, k)
	other := b
	if g.chance(30) {
		other = g.leaf(scope{local: right.cols}, g.partner(k))
	}
	from := combine(left, pick(g, "JOIN", "JOIN", "LEFT JOIN"), right, a.sql+" = "+other.sql)
	switch g.weighted(3, 2, 2) {
	case 1:
		from.sql += " WHERE " + a.sql + " = " + g.constant(k)
	case 2:
		from.sql += " WHERE " + tell(a).sql + g.comparison() + tell(term{sql: g.constant(k)}).sql
	}
	return g.derived(g.finish(block{sql: from.sql, key: from.key}, []term{left.cols[0], a, other, tell(a), tell(b)}))
}
