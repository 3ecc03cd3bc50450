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
	written, pos := writtenName(n.Funcname), b.pos(n.Location)
	if n.FuncVariadic {
		unsupported(pos, "VARIADIC in a call")
	}
	name, declared := b.functionName(written), b.declaredFor(n)
	kind, own, known := b.kindOf(written, declared, len(n.Args))
	if !known && !b.lenient {
		refuseMisspelledCall(n, name, pos)
	}
	if known {
		b.refuseHidden(written, pos)
	}
	switch {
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
	case own && declared == nil:
		return b.applyWritten(written, n.Location, b.exprs(s, n.Args)...)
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
		return b.convert(b.expr(s, n.Args[0]), t, t)
	}
	args := b.exprs(s, n.Args)
	b.pos(n.Location)
	f, args := b.overload(written, nil, args)
	e := b.plainCall(f, args, pos)
	if (f.Name == "extract" || f.Name == "date_part" || f.Name == "date_trunc") && len(args) == 2 {
		checkUnit(e, pos)
	}
	return e
}

// declaredFor returns the catalog's overloads for a call, unless it asks for a built-in by its schema.
func (b *binder) declaredFor(n *ast.FuncCall) []*scalar.Func {
	written := writtenName(n.Funcname)
	if written.Schema == systemSchema && n.Funcformat == ast.CoercionForm_COERCE_EXPLICIT_CALL &&
		scalar.Overloads(written.Name) != nil {
		return nil
	}
	return b.declared(b.functionName(written))
}

// checkUnit refuses a wrong unit where it is written, and not once a row is evaluated. Julian days are
// left to the engine.
func checkUnit(e *scalar.Expr, pos int) {
	unit := e.Arg(0)
	if unit.Op() != scalar.OpConst || unit.Value().IsNull() || e.Func().CannotFail(e.Args()) ||
		unit.Value().Text() == "julian" {
		return
	}
	name := unit.Value().Text()
	units := strings.Fields(`year quarter month week day hour minute second
		decade century epoch dow doy isodow isoyear`)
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
	if _, isType := scalar.TypeNamed(name); !isType && !slices.Contains(known, name) &&
		suggest.Nearest(name, known) != "" {
		failUnknown(pos, name, known, "function %s does not exist", name)
	}
}
