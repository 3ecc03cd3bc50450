package sqlgen

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// fullJoin gives PostgreSQL, which cannot run a full join by nested loops, a key that is the same in every row. Only
// equalities of plain keys are sure to serve as they are: PostgreSQL may simplify any other away. Beside another
// condition not even those are, since it drops an equality whose two sides a filter above sets to a constant.
func (g *generator) fullJoin(left, right *block, conds []*scalar.Expr) *block {
	hasOther := slices.ContainsFunc(conds, func(cond *scalar.Expr) bool {
		key, ok := logical.EqualityBetween(cond, left.among(cond.Cols()), right.among(cond.Cols()))
		return !ok || key.NullSafe || !isPlainKey(key.Left) || !isPlainKey(key.Right)
	})
	if len(conds) > 0 && !hasOther || !g.dialect.native {
		return g.link(left, "FULL JOIN", right, conds)
	}
	left, leftKey := g.withConstantKey(left)
	right, rightKey := g.withConstantKey(right)
	on := append(g.joinConditions(left, right, conds), g.expand("$1 = $2", leftKey, rightKey))
	return attach(left, "FULL JOIN", right, on)
}

// isPlainKey reports whether e is a column, or the first of some that is not NULL, as USING makes it in a full join.
func isPlainKey(e *scalar.Expr) bool {
	if e.Op() == scalar.OpCoalesce {
		return !slices.ContainsFunc(e.Args(), func(arg *scalar.Expr) bool { return !isPlainKey(arg) })
	}
	return e.Col() != 0
}

func (g *generator) withConstantKey(b *block) (*block, term) {
	const name = "same"
	alias := g.alias("q")
	list := append(g.selectList(b), item{term{sql: "0", form: computed}, name})
	return g.named(enclose(b.render(list)), alias, b), referTo(alias, name, 0)
}
