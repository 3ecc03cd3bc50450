package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (g *generator) lookup(j physical.IndexLookupJoin, left *block) *block {
	// The server tests both lists as one, in any order. As one list they get their guards.
	if scalar.TraitsOf(j.Conds...).Has(scalar.Fallible) {
		j.Conds, j.Filter = slices.Concat(j.Filter, j.Conds), nil
	}
	table := func() *block { return g.filter(g.scan(j.Scan), j.Filter) }
	if !g.pinsLoops && j.Kind != logical.MarkJoin || g.dialect.fence == "" {
		return g.join(j.Join, left, table(), false)
	}
	return g.probe(j.Join, left, table)
}

// probe writes a join whose right side runs for each left row. The fence keeps PostgreSQL from making a join of it.
func (g *generator) probe(j logical.Join, left *block, right func() *block) *block {
	if g.dialect.fence == "" {
		return g.apply(j, left, right)
	}
	matches := func() *block {
		b := right()
		// A condition that can fail would pass the joins and filters of the right side, which may be its guards.
		if (b.joined || len(b.where) > 0) && slices.ContainsFunc(j.Conds, (*scalar.Expr).IsRisky) {
			b = g.nest(g.fenced(b))
		}
		if len(j.Conds) > 0 || j.Test != nil {
			b = g.filter(g.upTo(filtering, b), j.Conds)
		}
		return b
	}
	if !g.pinsLoops && !j.Kind.KeepsRight() {
		return g.correlate(j, left, matches)
	}
	// PostgreSQL would evaluate EXISTS below the joins of left, on rows that those drop.
	if !j.Kind.KeepsRight() && left.joined {
		if j.Test == nil {
			return g.firstMatch(j, left, matches)
		}
		left = g.nest(g.fenced(left))
	}
	return g.correlate(j, left, func() *block { return g.fenced(matches()) })
}

// fenced ends b so that PostgreSQL plans it by itself. A LIMIT alone would not do under EXISTS.
func (g *generator) fenced(b *block) *block {
	if !strings.HasPrefix(b.limit, "OFFSET") {
		b.limit = strings.TrimSpace(g.dialect.fence + " " + b.limit)
	}
	return b
}

// firstMatch writes a semi, anti or mark join as a join with one row of the matches.
func (g *generator) firstMatch(j logical.Join, left *block, matches func() *block) *block {
	left = g.joinable(left)
	right := g.within(left, func() *block { return g.limit(matches(), logical.Limit{Count: logical.Rows(1)}) })
	alias := g.alias("match")
	found := enclose(right.render([]item{{term{sql: "TRUE", form: computed}, "found"}}))
	first := &block{from: "LATERAL " + found + " AS " + alias}
	if j.Kind == logical.SemiJoin {
		return attach(left, "JOIN", first, nil)
	}
	return settle(j, attach(left, "LEFT JOIN", first, nil), alias+".found IS TRUE")
}

// streamed is node for the left input of a loop. PostgreSQL would not sort that before the loop, so that a limit could
// stop it, unless it is told to.
func (g *generator) streamed(n *physical.Node) *block {
	b := g.node(n)
	if !g.pinsLoops || b.limit != "" || !isSorted(n) {
		return b
	}
	b = g.ordered(g.upTo(limiting, b), n.Required.Order)
	b.limit = g.dialect.fence
	return g.nest(b)
}

// isSorted reports whether n's rows come from a sort, but for filters and projections.
func isSorted(n *physical.Node) bool {
	switch op := n.Op.(type) {
	case physical.Filter, physical.Project:
		return isSorted(n.Inputs[0])
	case physical.Sort:
		return op.Presorted == 0
	}
	return false
}

// isGated reports whether n is a left join that PostgreSQL could run without its right side if no row passes its
// gates, and that a loop suits.
func (g *generator) isGated(n *physical.Node) (logical.Join, bool) {
	var j logical.Join
	switch n.Op.(type) {
	case physical.NestedLoopJoin, physical.HashJoin, physical.PartitionwiseJoin, physical.MergeJoin:
		j, _ = physical.JoinOf(n.Op)
	}
	if g.dialect.fence == "" || j.Kind != logical.LeftJoin || physical.Gates(j, n.Inputs[1].Props.Cols) == nil {
		return j, false
	}
	_, loops := n.Op.(physical.NestedLoopJoin)
	return j, loops || n.Inputs[0].Props.Facts().MaxRows <= 1
}

// gated writes such a join so that its right side runs once, when a row first passes.
func (g *generator) gated(j logical.Join, left, right *physical.Node) *block {
	return g.probe(j, g.streamed(left), func() *block { return g.once(g.node(right)) })
}

// once returns a block that reads b, which PostgreSQL computes once however often it reads that.
func (g *generator) once(b *block) *block {
	name := g.alias("once")
	query := with([]string{name + " AS MATERIALIZED " + enclose(b.render(g.selectList(b)))})
	return g.derived(enclose(query+"SELECT * FROM "+name), b)
}

// looped is node for a side of nested loops. PostgreSQL has no statistics of a CTE, and where it expects one row of the
// other side, it would compute a single value such as an average anew for each.
func (g *generator) looped(side, other *physical.Node) *block {
	b := g.node(side)
	if g.dialect.fence == "" || other.Props.Producers.Empty() || isOneRead(side) ||
		side.Props.Facts().MaxRows > 1 || other.Props.Facts().MaxRows <= 1 {
		return b
	}
	return g.once(b)
}

// inPortions fences the joins of n once there are many. PostgreSQL copies a whole query for each subquery that it
// merges into it, which for some hundred joins takes gigabytes.
func (g *generator) inPortions(b *block, n *physical.Node) *block {
	// The server takes no longer select list.
	const maxColumns = 1664
	// Each fence lists the columns again, so wide rows get longer portions.
	portion := max(24, b.needed.Len()/6)
	if g.dialect.fence == "" || b.joins < portion || b.marked || b.limit != "" || b.needed.Len() > maxColumns {
		return b
	}
	return g.nest(g.fenced(g.ordered(b, n.Required.Order)))
}
