package querygen

// latest keeps the rows that no row with the same key comes after, or that have their key's greatest or least value.
func (g *generator) latest(_ env, want []kind) relation {
	t := pick(g, g.db.Tables...).Table
	rows, rivals := g.read(t), g.read(t)
	key, value := pick(g, aColumn, bColumn, uColumn), g.below(len(rows.cols))
	if g.chance(35) {
		extreme := term{kind: integer}
		value = pick(g, idColumn, aColumn, bColumn)
		extreme.sql = pick(g, "min(", "max(") + rows.cols[value].sql + ") OVER (" +
			when(g.chance(80), "PARTITION BY "+rows.cols[key].sql) + when(g.chance(10), " ORDER BY "+rows.cols[aColumn].sql) + ")"
		from := g.derived(g.selectFrom(append([]term{extreme}, rows.cols...), rows.sql+where(g.perhaps(30, over(rows.cols))...)))
		return g.showing(from.sql+where(from.cols[0].sql+" = "+from.cols[1+value].sql), want, nil, from.cols)
	}
	compared := func(op string, i int) string { return rivals.cols[i].sql + op + rows.cols[i].sql }
	op := pick(g, " < ", " > ", " < ", " > ", " >= ")
	after := compared(op, value)
	if g.chance(30) {
		after = "(" + after + " OR " + compared(" = ", value) + " AND " + compared(op, idColumn) + ")"
	}
	own, theirs := g.perhaps(30, over(rows.cols)), append(g.perhaps(10, over(rivals.cols)), after, compared(" = ", key))
	for _, i := range []int{key, value} {
		if g.chance(80) {
			own = append(own, rows.cols[i].sql+" IS NOT NULL")
		}
	}
	own = append(own, "NOT EXISTS (SELECT 1 FROM "+rivals.sql+where(theirs...)+")")
	return g.showing(rows.sql+where(own...), want, nil, rows.cols)
}
