package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (b *binder) param(s *scope, p *ast.ParamRef) *scalar.Expr {
	pos, n, owner := b.pos(p.Location), int(p.Number), s
	for owner.enclosing() != nil {
		owner = owner.parent
	}
	switch {
	case owner.function != nil && n >= 1 && n <= len(owner.function.args):
		return b.argument(s, owner, n-1)
	case owner.function != nil || b.site != 0 || b.checking || n < 1:
		fail(pos, "there is no parameter $%d", n)
	case n > maxParams:
		fail(pos, "$%d is past the limit of %d parameters", n, maxParams)
	}
	// Parameters that only ever rise have one occurrence each.
	b.repeatsParam, b.lastParam = b.repeatsParam || n <= b.lastParam, n
	return b.withDefault(scalar.Param(n, b.paramTypes[n]).At(pos))
}

// settleParams returns a type for each parameter whose occurrences took several, or nil. It is that of the first
// occurrence in the text, but not text, which may only stand for a context that says nothing, as in $1 IS NULL.
func settleParams(root *logical.Node) (settled map[int]scalar.Type) {
	first := map[int]*scalar.Expr{}
	logical.Walk(root, func(logical.Operator) {}, func(e *scalar.Expr) {
		if e.Op() != scalar.OpParam {
			return
		}
		n, other := e.Param(), first[e.Param()]
		if other == nil || e.Type() != scalar.Text && (other.Type() == scalar.Text || e.Pos() < other.Pos()) {
			first[n] = e
		}
		if other != nil && other.Type() != e.Type() {
			if settled == nil {
				settled = map[int]scalar.Type{}
			}
			settled[n] = first[n].Type()
		}
	})
	return settled
}
