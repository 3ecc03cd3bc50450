package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

func (b *binder) call(s *scope, n *ast.FuncCall) *scalar.Expr {
	name, pos := dottedName(n.Funcname).String(), b.pos(n.Location)
	if n.FuncVariadic {
		unsupported(pos, "VARIADIC in a call")
	}
	declared := b.declared(name)
	switch kind := kindOf(name, declared, len(n.Args)); {
	case n.Over != nil && n.AggWithinGroup:
		fail(pos, "OVER is not allowed with WITHIN GROUP")
	case n.AggWithinGroup && kind == scalar.WindowFunc:
		unsupported(pos, name+" as a hypothetical-set aggregate")
	case n.Over != nil:
		return b.windowCall(s, n, name)
	case kind == scalar.WindowFunc:
		fail(pos, "window function %s requires an OVER clause", name)
	case kind == scalar.AggregateFunc, n.AggStar, n.AggDistinct, n.AggOrder != nil, n.AggFilter != nil:
		return b.aggregate(s, n, name)
	case name == fulltext.ScoreFunc.Name && len(n.Args) == 0 && !overloads(declared, 0):
		return b.plainCall(fulltext.ScoreFunc, nil, pos)
	case name == fulltext.ScoreFunc.Name && declared == nil:
		fail(pos, "score() takes no arguments")
	case name == "search" && isSearch(n, declared):
		return b.search(s, n)
	case declared != nil:
		return b.declaredCall(s, n, name, declared)
	case name == seriesName, name == unnestName:
		return b.selectedSeries(s, n, name)
	}
	if e := b.spelledOut(s, n, name); e != nil {
		return e
	}
	if t, ok := scalar.TypeNamed(name); ok && len(n.Args) == 1 && scalar.Overloads(name) == nil {
		return b.must(scalar.Cast(b.expr(s, n.Args[0]), t))
	}
	return b.apply(name, n.Location, b.exprs(s, n.Args)...)
}

// kindOf tells an aggregate from a scalar function before the arguments are bound, as they are bound differently.
func kindOf(name string, declared []*scalar.Func, args int) scalar.FuncKind {
	if i := slices.IndexFunc(declared, func(f *scalar.Func) bool { return len(f.Params) == args }); i >= 0 {
		return declared[i].Kind
	}
	if builtin := scalar.Overloads(name); builtin != nil {
		return builtin[0].Kind
	}
	return scalar.ScalarFunc
}

// declared returns the overloads that the catalog has.
func (b *binder) declared(name string) []*scalar.Func {
	var funcs []*scalar.Func
	for _, f := range b.catalog.Functions(name) {
		funcs = append(funcs, f.Func)
	}
	return funcs
}

// apply calls an operator, or a function that has no body.
func (b *binder) apply(name string, location int32, args ...*scalar.Expr) *scalar.Expr {
	pos := b.pos(location)
	f, args, err := scalar.Resolve(name, args, b.declared(name)...)
	check(pos, err)
	return b.plainCall(f, args, pos)
}

func (b *binder) plainCall(f *scalar.Func, args []*scalar.Expr, pos int) *scalar.Expr {
	if f.Kind != scalar.ScalarFunc {
		fail(pos, "%s is both a scalar function and an aggregate for this number of arguments", f.Name)
	}
	e := scalar.Call(f, scalar.Map(args, b.typed)...)
	if f.Traits.Has(scalar.Unbound | scalar.Pinned) {
		return e.At(pos)
	}
	return e
}
