package querygen

import (
	"fmt"
	"math"
	"slices"

	"github.com/weir/weir/scalar"
)

// sortKey orders by an output column.
type sortKey struct {
	col       int
	direction string
}

func (g *generator) direction() string {
	return []string{"", " DESC", " NULLS FIRST", " DESC NULLS LAST"}[g.weighted(6, 3, 1, 1)]
}

func (g *generator) sortKeys(r relation, n int) []sortKey {
	defer g.enter("order")()
	keys := make([]sortKey, n)
	for i := range keys {
		keys[i] = sortKey{g.below(len(r.cols)), g.direction()}
	}
	return keys
}

func (r relation) orderBy(keys []sortKey, last ...term) string {
	texts := mapped(keys, func(k sortKey) string { return r.cols[k.col].sql + k.direction })
	return when(len(keys)+len(last) > 0, " ORDER BY "+list(append(texts, textsOf(last)...)))
}

// tieBreakers returns terms on which only rows that are alike agree.
func (g *generator) tieBreakers(r relation) []term {
	switch identified := g.chance(85); {
	case identified && r.identity != nil:
		return r.identity
	case identified && r.key != nil:
		return mapped(r.key, func(i int) term { return r.cols[i] })
	}
	return r.cols
}

func positions(keys []sortKey) []int { return mapped(keys, func(k sortKey) int { return k.col }) }

func (g *generator) ordered(r relation) relation {
	r = g.unsealed(r)
	keys := g.sortKeys(r, 1+g.below(3))
	return relation{sql: r.sql + r.orderBy(keys), cols: r.cols, key: r.key, sealed: true, sorted: positions(keys)}
}

// limited puts a limit of any kind on r, in an order that starts with keys unless those are nil.
func (g *generator) limited(r relation, keys []sortKey) relation {
	defer g.enter("limit")()
	form := g.weighted(9, 6, 2)
	r.sealed = r.sealed || form == 2
	if keys == nil {
		keys = g.sortKeys(r, g.weighted(3, 5, 2))
	}
	r = g.unsealed(r)
	out := relation{cols: slices.Clone(r.cols), key: r.key, sealed: true, sorted: positions(keys)}
	switch {
	case form == 0:
		out.sql = r.sql + r.orderBy(keys, g.tieBreakers(r)...) + g.bounds()
		out.sorted = nil
		for i := range r.cols {
			out.sorted = append(out.sorted, i)
		}
		return out
	case form == 2 && len(keys) > 0:
		clause, skips := g.withTies(r.orderBy(keys))
		out.sql = r.sql + when(skips, "«") + clause + when(skips, "»")
		if !skips {
			return out
		}
	default:
		out.sql = r.sql + r.orderBy(keys) + "«" + g.bounds() + "»"
	}
	for i := range out.cols {
		out.cols[i].open = !slices.Contains(out.sorted, i)
	}
	return out
}

// duckDBMost is a count that DuckDB accepts and that no generated relation reaches.
const duckDBMost = 1 << 40

func (g *generator) number(small ...int64) int64 {
	if g.chance(7) {
		return pick[int64](g, 100, math.MaxInt64, math.MaxInt64-1, 1<<62)
	}
	return pick(g, small...)
}

func (g *generator) count(n int64) string {
	clamped := fmt.Sprint(min(n, duckDBMost))
	switch g.weighted(87, 9, 2, 1, 1) {
	case 1:
		return g.param(scalar.IntValue(n), clamped)
	case 2:
		return g.param(scalar.Null, "NULL")
	case 3:
		return "NULL"
	case 4:
		return "(SELECT count(*) FROM " + g.table().sql + ")"
	}
	return spelt(fmt.Sprint(n), clamped, fmt.Sprint(n))
}

func (g *generator) bounds() string {
	defer g.enter("bounds")()
	form, clause := g.weighted(12, 7, 1), ""
	if form != 2 {
		clause = " LIMIT " + g.count(g.number(1, 2, 3, 1, 2, 3, 4, 5, 8, 0))
	}
	if form != 0 {
		clause += " OFFSET " + g.count(g.number(1, 2, 1, 3, 0))
	}
	return clause
}

// withTies must follow a SELECT * FROM, to which DuckDB's spelling adds a QUALIFY.
func (g *generator) withTies(order string) (clause string, skips bool) {
	count, offset := g.number(1, 2, 3, 0), int64(g.weighted(6, 1, 1))
	skip := when(offset > 0, fmt.Sprint(" OFFSET ", offset))
	need := min(count, duckDBMost) + min(count, 1)*offset
	written := fmt.Sprint(count)
	if g.chance(10) {
		g.params = append(g.params, scalar.IntValue(count))
		written = fmt.Sprint("$", len(g.params))
	}
	fetch := func(count any) string { return fmt.Sprintf("%s%s FETCH FIRST %v ROWS WITH TIES", order, skip, count) }
	ranked := fmt.Sprintf(" QUALIFY rank() OVER (%s) <= %d%s%s", order, need, order, skip)
	return spelt(fetch(written), ranked, fetch(count)), offset > 0
}

// decided hides the open columns of r. The others, and the number of rows, are the same in every legal answer.
func (g *generator) decided(e env, r relation, want []kind) relation {
	r.sql = unmark.Replace(r.sql)
	if !slices.ContainsFunc(r.cols, func(col term) bool { return col.open }) {
		return r
	}
	from := g.derived(r)
	visible := slices.DeleteFunc(from.cols, func(col term) bool { return col.open })
	return g.selectFrom(g.items(scope{env: env{depth: e.depth + 3}, local: visible}, want), from.sql)
}
