package sqlgen

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// fullJoin gives PostgreSQL, which cannot run a full join by nested loops, a key that is the same in every row. Only an
// equality of two columns is sure to serve as it is: PostgreSQL may simplify any other away.
func (g *generator) fullJoin(left, right *block, conds []*scalar.Expr) *block {
	hasKey := slices.ContainsFunc(conds, func(cond *scalar.Expr) bool {
		key, ok := logical.EqualityBetween(cond, left.provides(), right.provides())
		return ok && !key.NullSafe && key.Left.Col() != 0 && key.Right.Col() != 0
	})
	if hasKey || !g.dialect.native {
		return g.link(left, "FULL JOIN", right, conds)
	}
	left, leftKey := g.withConstantKey(left)
	right, rightKey := g.withConstantKey(right)
	on := append(g.joinConditions(left, right, conds), g.expand("$1 = $2", leftKey, rightKey))
	return attach(left, "FULL JOIN", right, on)
}

func (g *generator) withConstantKey(b *block) (*block, term) {
	const name = "same"
	alias := g.alias("q")
	list := append(g.selectList(b), item{term{sql: "0", form: computed}, name})
	return g.named(enclose(b.render(list)), alias, b), referTo(alias, name, 0)
}
