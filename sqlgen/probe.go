package sqlgen

import (
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// probe writes a join whose right side runs for each left row. The fence keeps PostgreSQL from making a join of it.
func (g *generator) probe(j logical.Join, left *block, right func() *block) *block {
	return g.correlate(j, g.fenced(j, left), func() *block {
		b := right()
		if len(j.Conds) > 0 || !j.Kind.KeepsRight() && j.Test != nil {
			b = g.filter(g.upTo(filtering, b), j.Conds)
		}
		// A LIMIT is a fence too, except under EXISTS.
		if g.dialect.fence != "" && !strings.HasPrefix(b.limit, "OFFSET") && (b.limit == "" || !j.Kind.KeepsRight()) {
			b.limit = strings.TrimSpace(g.dialect.fence + " " + b.limit)
		}
		return b
	})
}

// nestedLoop writes a left join whose conditions read only the left row so that the right side runs once, and only if a
// row passes them. As a join, PostgreSQL would run it in any case.
func (g *generator) nestedLoop(j logical.Join, left, right *physical.Node) *block {
	gates := physical.Gates(j, right.Props.Cols)
	if g.dialect.fence == "" || j.Kind != logical.LeftJoin || len(gates) == 0 || len(gates) < len(j.Conds) {
		return g.join(j, g.node(left), g.node(right), false)
	}
	return g.probe(j, g.node(left), func() *block {
		b, name := g.node(right), g.alias("once")
		query := with([]string{name + " AS MATERIALIZED " + enclose(b.render(g.selectList(b)))})
		return g.derived(enclose(query+"SELECT * FROM "+name), b)
	})
}
