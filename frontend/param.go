package frontend

import (
	"cmp"
	"maps"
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
	if missing := n - len(b.seenTypes); missing > 0 {
		b.seenTypes = append(b.seenTypes, make([]scalar.Type, missing)...)
	}
	if b.settingParams {
		b.lateUses = append(b.lateUses, pos)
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

// paramDepth is how far below an expression lie the parameters that binding it can give a type: in a cast, in a list.
const paramDepth = 3

// noteParams records the first type that each parameter is seen with.
func (b *binder) noteParams(e *scalar.Expr, depth int) {
	switch {
	case b.lastParam == 0, !e.Traits().Has(scalar.Stable):
	case e.Op() == scalar.OpParam:
		b.seenTypes[e.Param()-1] = cmp.Or(b.seenTypes[e.Param()-1], e.Type())
	case depth > 0:
		for _, arg := range e.Args() {
			b.noteParams(arg, depth-1)
		}
	}
}

// typesSeen returns what noteParams has recorded, as types for another attempt.
func (b *binder) typesSeen() map[int]scalar.Type {
	types := map[int]scalar.Type{}
	maps.Copy(types, b.paramTypes)
	for i, t := range b.seenTypes {
		if t != scalar.Unknown {
			types[i+1] = t
		}
	}
	return types
}

// maxAttempts bounds how often a statement is bound again for the types of its parameters.
const maxAttempts = 64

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
	// A use that needs a type to bind at all may follow one that gives it.
	for attempts := 0; failed != nil && b.repeatsParam && attempts < maxAttempts; attempts++ {
		seen := b.typesSeen()
		if len(seen) == len(b.paramTypes) {
			break
		}
		failed = attempt(seen)
	}
	if failed != nil {
		panic(failed)
	}
	if b.repeatsParam {
		if first, other := b.typesOfUses(root); first != nil && attempt(first) != nil {
			if failed := attempt(other); failed != nil {
				panic(failed)
			}
		}
	}
	if slices.Contains(b.seenTypes, scalar.Unknown) {
		logical.Walk(root, func(logical.Operator) {}, func(e *scalar.Expr) { b.noteParams(e, 0) })
	}
	b.columns.Params = b.seenTypes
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
	slices.Sort(b.lateUses)
	rank := func(e *scalar.Expr) int {
		if _, untyped := slices.BinarySearch(b.untypedUses, e.Pos()); untyped {
			return math.MaxInt
		}
		if _, late := slices.BinarySearch(b.lateUses, e.Pos()); late {
			return math.MaxInt32/2 + e.Pos()
		}
		return e.Pos()
	}
	// A bare one in a select list is there twice, if an INSERT or a set operation has then given it a type.
	asText := func(e *scalar.Expr) int {
		if e.Type() == scalar.Text {
			return 1
		}
		return 0
	}
	slices.SortFunc(uses, func(x, y *scalar.Expr) int { return cmp.Or(cmp.Compare(rank(x), rank(y)), asText(x)-asText(y)) })
	first, other = map[int]scalar.Type{}, map[int]scalar.Type{}
	maps.Copy(first, b.paramTypes)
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
