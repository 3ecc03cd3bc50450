package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

func (b *binder) call(s *scope, n *ast.FuncCall) *scalar.Expr {
	name, pos := dottedName(n.Funcname).String(), b.pos(n.Location)
	if n.FuncVariadic {
		unsupported(pos, "VARIADIC in a call")
	}
	declared := b.declared(name)
	if declared == nil && scalar.Overloads(name) == nil && !b.lenient {
		refuseMisspelledCall(n, name, pos)
	}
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
	e := b.apply(name, n.Location, b.exprs(s, n.Args)...)
	if (name == "extract" || name == "date_part" || name == "date_trunc") && len(n.Args) == 2 {
		checkUnit(e, pos)
	}
	return e
}

// checkUnit refuses a wrong unit where it is written, and not once a row is evaluated. Julian days are left to the engine.
func checkUnit(e *scalar.Expr, pos int) {
	unit := e.Arg(0)
	if unit.Op() != scalar.OpConst || unit.Value().IsNull() || e.Func().CannotFail(e.Args()) || unit.Value().Text() == "julian" {
		return
	}
	name := unit.Value().Text()
	units := strings.Fields("year quarter month week day hour minute second decade century epoch dow doy isodow isoyear")
	if slices.Contains(units, name) {
		units = nil
	}
	failUnknown(pos, name, units, "unit %.40q is not supported for type %s", name, e.Arg(1).Type())
}

// refuseMisspelledCall suggests the names that scalar.Resolve does not know, or would not prefer.
func refuseMisspelledCall(n *ast.FuncCall, name string, pos int) {
	known := []string{seriesName, unnestName, "format", "make_interval", "overlaps", "coalesce", "search", "score"}
	if n.AggStar {
		known = []string{"count"}
	}
	if _, isType := scalar.TypeNamed(name); !isType && !slices.Contains(known, name) && suggest.Nearest(name, known) != "" {
		failUnknown(pos, name, known, "function %s does not exist", name)
	}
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
