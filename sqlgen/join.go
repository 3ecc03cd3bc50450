package sqlgen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// join writes the input that is built into a hash table on the right, which is where the engines build.
func (g *generator) join(j logical.Join, left, right *block, buildLeft bool) *block {
	left = g.joinable(left)
	switch j.Kind {
	case logical.InnerJoin:
		lists, rest := g.takeRowLists(j.Conds)
		return g.amongRows(g.link(left, "JOIN", g.joinable(right), rest), lists)
	case logical.LeftJoin:
		if buildLeft && g.locks == 0 {
			return g.link(g.closed(right), "RIGHT JOIN", g.closed(left), j.Conds)
		}
		return g.link(left, "LEFT JOIN", g.closed(right), j.Conds)
	case logical.FullJoin:
		if buildLeft {
			left, right = right, left
		}
		return g.fullJoin(g.closed(left), g.closed(right), j.Conds)
	}
	leftCols, rightCols := left.among(j.Reads()), right.among(j.Reads())
	keys, rest := physical.HashKeys(j, leftCols, rightCols)
	if test, ok := physical.NullAwareKey(j, leftCols, rightCols); ok && !test.NullSafe && (j.Test != nil || len(keys) == 0) {
		return g.member(j, left, right, test)
	}
	switch keyword := g.dialect.semiJoins[j.Kind]; {
	case keyword[1] != "" && buildLeft && g.repeated == 0: // DuckDB cannot decorrelate this form
		return g.link(g.closed(right), keyword[1], g.closed(left), j.Conds)
	case keyword[0] != "":
		return g.link(left, keyword[0], g.closed(right), j.Conds)
	case len(keys) == 1 && len(rest) == 0 && !keys[0].NullSafe && j.Test == nil && g.dialect.joinsByIn:
		return g.member(j, left, right, keys[0])
	case len(keys) > 0 && len(rest) == 0 && j.Kind == logical.MarkJoin && j.Test == nil:
		return g.markByKeys(j, left, right, keys)
	}
	return g.apply(j, left, func() *block { return right })
}

// joinable returns b, or a block around it, whose FROM can be joined to another's. Its WHERE may rise above the join.
func (g *generator) joinable(b *block) *block {
	if b.from == "" {
		return g.nest(b)
	}
	return g.upTo(joining, b)
}

// closed is joinable for a side whose conditions and terms must be evaluated before the join: one that may be extended
// with NULLs, or any that is on the right, where DuckDB does not push a condition.
func (g *generator) closed(b *block) *block {
	b = g.joinable(b)
	open := len(b.where) > 0
	for col := range b.provides().All() {
		open = open || b.cols[col].form != reference
	}
	if open {
		return g.nest(b)
	}
	return b
}

// link adds right to the FROM of left.
func (g *generator) link(left *block, keyword string, right *block, conds []*scalar.Expr) *block {
	return attach(left, keyword, right, g.joinConditions(left, right, conds))
}

// joinConditions gives left the columns of right, and writes the conditions on both.
func (g *generator) joinConditions(left, right *block, conds []*scalar.Expr) []term {
	reads := scalar.ColsOf(conds...)
	_, unhashed := physical.HashKeys(logical.Join{Conds: conds}, left.among(reads), right.among(reads))
	maps.Copy(left.cols, right.cols)
	on := g.conditions(left, conds)
	for i, cond := range conds {
		if !slices.Contains(unhashed, cond) { // under a guard, it could not be hashed
			on[i] = g.expr(left, cond)
		} else if g.dialect.hidesIntervalRanges && on[i] != passes && cond.Op().IsComparison() &&
			cond.Arg(0).Type().Kind == scalar.KindInterval {
			on[i] = combine("coalesce("+on[i].sql+", FALSE)", computed, on[i])
		}
	}
	return on
}

func attach(left *block, keyword string, right *block, on []term) *block {
	from := right.from
	if right.joined {
		from = enclose(from)
	}
	if keyword == "JOIN" && len(on) == 0 {
		left.from += newline + "CROSS JOIN " + from
	} else {
		left.from += newline + keyword + " " + from + " ON " + cmp.Or(conjunction(on), "TRUE")
	}
	left.joins += right.joins
	left.joined, left.where, left.needed = true, append(left.where, right.where...), left.needed.Union(right.needed)
	return left
}

// within returns the block that build makes, which may read the row of outer.
func (g *generator) within(outer *block, build func() *block) *block {
	g.outer, g.repeated = append(g.outer, outer), g.repeated+1
	defer func() { g.outer, g.repeated = g.outer[:len(g.outer)-1], g.repeated-1 }()
	return build()
}

// apply writes a join as a subquery that reads the left row.
func (g *generator) apply(j logical.Join, left *block, right func() *block) *block {
	return g.correlate(j, left, func() *block { return g.filter(g.upTo(filtering, right()), j.Conds) })
}

// correlate is apply for a subquery that has the join's conditions already.
func (g *generator) correlate(j logical.Join, left *block, matches func() *block) *block {
	left = g.joinable(left)
	if !g.dialect.native && len(left.where) > 0 { // DuckDB may not move a condition back below a subquery
		left = g.nest(left)
	}
	var test term
	right := g.within(left, func() *block {
		b := matches()
		if j.Test != nil {
			test = g.expr(b, j.Test)
		}
		return b
	})
	switch {
	case j.Kind.KeepsRight():
		keyword := "JOIN"
		if j.Kind == logical.LeftJoin {
			keyword = "LEFT JOIN"
		}
		return g.link(left, keyword, g.derived("LATERAL "+enclose(right.render(g.selectList(right))), right), nil)
	case j.Test != nil:
		return settle(j, left, "TRUE IN "+enclose(right.render([]item{{term: test}})))
	}
	return settle(j, left, "EXISTS "+enclose(right.render(nil)))
}

// settle ends a semi, anti or mark join, given the SQL that says whether a left row has a match.
func settle(j logical.Join, left *block, matched string) *block {
	t := term{sql: matched, form: infix, varies: true}
	switch j.Kind {
	case logical.MarkJoin:
		left.cols[j.Mark], left.marked = t, true
		return left
	case logical.AntiJoin:
		t.sql = "NOT " + t.operand()
	}
	left.where, left.stage = append(left.where, t), filtering
	return left
}

// member writes a join on one key as IN, which engines hash. The key is the join's test, one of its conditions, or the
// equality inside NOT IN's condition.
func (g *generator) member(j logical.Join, left, right *block, key logical.Equality) *block {
	isKey := func(cond *scalar.Expr) bool {
		return len(cond.Args()) == 2 && slices.Contains(cond.Args(), key.Left) && slices.Contains(cond.Args(), key.Right) && cond.Op() == scalar.OpEq
	}
	twoValued := j.Test == nil && slices.ContainsFunc(j.Conds, isKey)
	rest := slices.DeleteFunc(slices.Clone(j.Conds), func(cond *scalar.Expr) bool {
		return j.Test == nil && (isKey(cond) || cond.Op() == scalar.OpNot && cond.Arg(0).Op() == scalar.OpIsFalse && isKey(cond.Arg(0).Arg(0)))
	})
	var sought term
	right = g.within(left, func() *block {
		b := g.filter(g.upTo(filtering, right), rest)
		sought = g.comparand(b, key.Right)
		return b
	})
	matched := g.comparand(left, key.Left).operand() + " IN " + enclose(right.render([]item{{term: sought}}))
	if twoValued && j.Kind != logical.SemiJoin {
		matched = "coalesce(" + matched + ", FALSE)"
	}
	return settle(j, left, matched)
}

// markByKeys writes a mark join on equalities as an outer join with the distinct keys.
// As EXISTS, the engine might evaluate it once for each row.
func (g *generator) markByKeys(j logical.Join, left, right *block, keys []logical.Equality) *block {
	right = g.upTo(filtering, right)
	alias := g.alias("keys")
	list, on := []item{{term{sql: "DISTINCT TRUE", form: computed}, "found"}}, []term(nil)
	for i, key := range keys {
		name := plainName("key", i+1)
		list = append(list, item{g.comparand(right, key.Right), name})
		sought, found := g.comparand(left, key.Left), referTo(alias, name, 0)
		if key.NullSafe {
			on = append(on, g.notDistinct(sought, found, key.Left.Type()))
		} else {
			on = append(on, g.expand("$1 = $2", sought, found))
		}
	}
	left = attach(left, "LEFT JOIN", &block{from: enclose(right.render(list)) + " AS " + alias}, on)
	left.cols[j.Mark] = term{sql: alias + ".found IS NOT NULL", form: infix, varies: true}
	return left
}
