package frontend

import (
	"cmp"
	"math"
	"slices"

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

// noteUntyped records a use of a parameter that says nothing of its type, as in $1 IS NULL.
func (b *binder) noteUntyped(e *scalar.Expr) {
	if e.Op() == scalar.OpParam && e.Type() == scalar.Unknown {
		b.untypedUses = append(b.untypedUses, e.Pos())
	}
}

// noteCast records the first type that a parameter is cast to.
func (b *binder) noteCast(e *scalar.Expr, to scalar.Type) {
	if e.Op() != scalar.OpParam || e.Type() != scalar.Unknown || b.castTypes[e.Param()] != scalar.Unknown {
		return
	}
	if b.castTypes == nil {
		b.castTypes = map[int]scalar.Type{}
	}
	b.castTypes[e.Param()] = to.Base().Collated(nil)
}

// settleParams runs bind until each parameter has one type. As in PostgreSQL that is the type of its first use. If the
// statement does not bind so, a later use that asks for another type than text decides.
func (b *binder) settleParams(bind func() *logical.Node) {
	fresh := *b
	var root *logical.Node
	attempt := func(types map[int]scalar.Type) *failure {
		*b = fresh
		b.columns, b.paramTypes = new(logical.Columns), types
		return try(func() { root = bind() })
	}
	failed := try(func() { root = bind() })
	if failed != nil && b.lacksSystem {
		fresh.systemColumns = true
		failed = attempt(nil)
	}
	// A use that needs a type to bind at all may follow a cast that gives one.
	if failed != nil && b.repeatsParam && b.castTypes != nil && attempt(b.castTypes) == nil {
		failed = nil
	}
	if failed != nil {
		panic(failed)
	}
	if !b.repeatsParam {
		return
	}
	first, other := b.typesOfUses(root)
	if first == nil || attempt(first) == nil {
		return
	}
	if failed := attempt(other); failed != nil {
		panic(failed)
	}
}

// typesOfUses returns the type of each parameter's first use that asks for one, and that of its first which asks for
// another than text. Both are nil if each parameter has one type already.
func (b *binder) typesOfUses(root *logical.Node) (first, other map[int]scalar.Type) {
	var uses []*scalar.Expr
	logical.Walk(root, func(logical.Operator) {}, func(e *scalar.Expr) {
		if e.Op() == scalar.OpParam {
			uses = append(uses, e)
		}
	})
	slices.Sort(b.untypedUses)
	rank := func(e *scalar.Expr) int {
		if _, untyped := slices.BinarySearch(b.untypedUses, e.Pos()); untyped {
			return math.MaxInt
		}
		return e.Pos()
	}
	slices.SortFunc(uses, func(x, y *scalar.Expr) int { return cmp.Compare(rank(x), rank(y)) })
	first, other = map[int]scalar.Type{}, map[int]scalar.Type{}
	differ := false
	for _, e := range uses {
		n := e.Param()
		first[n] = cmp.Or(first[n], e.Type())
		if other[n] == scalar.Unknown || other[n] == scalar.Text {
			other[n] = e.Type()
		}
		differ = differ || first[n] != e.Type()
	}
	if !differ {
		return nil, nil
	}
	return first, other
}
