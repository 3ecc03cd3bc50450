package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/function"
	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

func (b *binder) call(s *scope, n *ast.FuncCall) *scalar.Expr {
	written, pos := writtenName(n.Funcname), b.pos(n.Location)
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
		return b.hypothetical(s, n, name)
	case n.AggWithinGroup && len(n.Args) == 1 && isWrittenArray(n.Args[0]):
		return b.percentiles(s, n, name)
	case n.Over != nil:
		return b.windowCall(s, n, name)
	case kind == scalar.WindowFunc:
		fail(pos, "window function %s requires an OVER clause", name)
	case kind == scalar.AggregateFunc, n.AggStar, n.AggDistinct, n.AggOrder != nil, n.AggFilter != nil:
		return b.aggregate(s, n, name)
	case own && declared == nil:
		return b.resolvedCall(s, n, nil)
	case name == fulltext.ScoreFunc.Name && len(n.Args) == 0 && !overloads(declared, 0):
		return b.plainCall(fulltext.ScoreFunc, nil, pos)
	case name == fulltext.ScoreFunc.Name && declared == nil:
		fail(pos, "score() takes no arguments")
	case name == "search" && isSearch(n, declared):
		return b.search(s, n)
	case declared != nil:
		return b.resolvedCall(s, n, declared)
	}
	if e := b.spelledOut(s, n, name); e != nil {
		return e
	}
	if t, ok := scalar.TypeNamed(name); ok && len(n.Args) == 1 && scalar.Overloads(name) == nil {
		return b.convert(b.expr(s, n.Args[0]), t, t)
	}
	if t := scalar.Opaque(name); !known && len(n.Args) == 1 && function.Knows(t) {
		return b.convert(b.expr(s, n.Args[0]), t, t)
	}
	return b.resolvedCall(s, n, nil)
}

// resolvedCall binds the call of a function that is neither an aggregate nor spelled out.
func (b *binder) resolvedCall(s *scope, n *ast.FuncCall, declared []*scalar.Func) *scalar.Expr {
	written := writtenName(n.Funcname)
	operands, call := b.arguments(s, n)
	if written.Name == seriesName && declared == nil {
		call.Args = b.seriesArguments(n, call.Args)
	}
	pos := b.pos(n.Location)
	choice, own := b.overload(written, declared, call)
	f := choice.Func
	choice.Args = scalar.Map(choice.Args, b.asNamedRow)
	switch {
	case f.Kind == scalar.SetFunc && n == s.fromCall:
		s.fromBody = b.expansionOf(s, own, choice, operands)
		return scalar.Call(f, choice.Args...)
	case f.Kind == scalar.SetFunc:
		return b.selectedSet(s, f, scalar.Map(choice.Args, b.typed), pos)
	}
	if x := b.expansionOf(s, own, choice, operands); x != nil {
		return b.expandedCall(s, x, choice.Args, pos)
	}
	e := b.plainCall(f, choice.Args, pos)
	if f.IsBuiltin() && (f.Name == "extract" || f.Name == "date_part" || f.Name == "date_trunc") && len(call.Args) == 2 {
		checkUnit(e, pos)
	}
	return e
}

// arguments binds those of a call, of which the last may have names.
func (b *binder) arguments(s *scope, n *ast.FuncCall) ([]operand, function.Call) {
	operands := make([]operand, len(n.Args))
	call := function.Call{Args: make([]*scalar.Expr, len(n.Args)), Variadic: n.FuncVariadic}
	for i, arg := range n.Args {
		if named := arg.GetNamedArgExpr(); named != nil {
			arg, call.Names = named.Arg, append(call.Names, named.Name)
		} else if call.Names != nil {
			fail(b.pos(locationOf(arg)), "an argument without a name cannot follow a named one")
		}
		operands[i] = b.operand(s, arg)
		call.Args[i] = operands[i].expr
	}
	return operands, call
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
	known := []string{seriesName, function.UnnestName, "format", "make_interval", "overlaps", "coalesce", "search", "score"}
	if n.AggStar {
		known = []string{"count"}
	}
	if _, isType := scalar.TypeNamed(name); !isType && !slices.Contains(known, name) &&
		suggest.Nearest(name, known) != "" {
		failUnknown(pos, name, known, "function %s does not exist", name)
	}
}
