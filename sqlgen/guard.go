package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// PostgreSQL evaluates AND, OR, IN and COALESCE from left to right, and an aggregate's FILTER before its arguments.
// The other engines promise an order only for CASE, so that is what keeps a part that can fail from the wrong rows.

// guardCount returns how many of a list's parts come before the last one that can fail, and so must be tried first.
func (g *generator) guardCount(parts []*scalar.Expr) int {
	for i := len(parts) - 1; i > 0 && !g.dialect.native; i-- {
		if failsAfter(parts[0], parts[i]) {
			return i
		}
	}
	return 0
}

// failsAfter reports whether e can fail on a row for which first has not, as it cannot in a - b > 0 AND a - b < 9.
func failsAfter(first, e *scalar.Expr) bool {
	switch {
	case !e.Traits().Has(scalar.Fallible):
		return false
	case !e.Op().IsComparison() || !first.Op().IsComparison() || e.Traits().Has(scalar.Volatile):
		return true
	}
	return slices.ContainsFunc(e.Args(), func(side *scalar.Expr) bool {
		return side.Traits().Has(scalar.Fallible) && !slices.ContainsFunc(first.Args(), side.Equal)
	})
}

// guarded returns a CASE that tries each guard by a template of its WHEN and THEN, and otherwise gives the last term.
// A volatile one cannot be tried, as the last term reads it again.
func (g *generator) guarded(template string, guards []term, otherwise term) term {
	var whens strings.Builder
	for _, guard := range guards {
		if !guard.volatile {
			whens.WriteString(g.expand(template, guard).sql + " ")
		}
	}
	if whens.Len() == 0 {
		return otherwise
	}
	return combine("CASE "+whens.String()+"ELSE "+otherwise.sql+" END", computed, otherwise).scaled(otherwise.scale)
}

// connective writes an AND or an OR.
func (g *generator) connective(b *block, e *scalar.Expr) term {
	args, word, decides := g.exprs(b, e.Args()), " AND ", "WHEN NOT $1 THEN FALSE"
	if e.Op() == scalar.OpOr {
		word, decides = " OR ", "WHEN $1 THEN TRUE"
	}
	plain := combine(joinTerms(args, word, term.condition), connective, args...)
	return g.guarded(decides, args[:g.guardCount(e.Args())], plain)
}

func (g *generator) coalesce(operands []*scalar.Expr, args []term) term {
	s := g.align(args)
	if len(args) == 1 {
		return args[0]
	}
	count := g.guardCount(operands)
	if first := slices.IndexFunc(args[:count], func(t term) bool { return t.volatile }); first >= 0 {
		count = first
	}
	rest := args[count]
	if count < len(args)-1 {
		rest = g.expand("coalesce($*)", args[count:]...)
	}
	return combineLike(g.guarded("WHEN $1 IS NOT NULL THEN $1", args[:count], rest), args).scaled(s)
}

// combineLike gives t what it takes on from all its parts.
func combineLike(t term, parts []term) term { return combine(t.sql, t.form, parts...) }

func (g *generator) in(operands []*scalar.Expr, args []term) term {
	sought, list := args[0], args[1:]
	plain := combine(sought.operand()+" IN ("+joinTerms(list, ", ", term.bare)+")", infix, args...)
	var matches []term
	for _, item := range list[:g.guardCount(operands[1:])] {
		matches = append(matches, g.expand("$1 = $2", sought, item))
	}
	return g.guarded("WHEN $1 THEN TRUE", matches, plain)
}

// filteredArgs writes the arguments of an aggregate so that none fails on a row that its FILTER drops.
func (g *generator) filteredArgs(b *block, call logical.Call) []term {
	args := g.exprs(b, call.Args)
	if call.Filter == nil || g.dialect.native || call.Filter.Traits().Has(scalar.Volatile) {
		return args
	}
	for i, arg := range call.Args {
		if arg.Traits().Has(scalar.Fallible) {
			args[i] = g.expand("CASE WHEN $1 THEN $2 END", g.expr(b, call.Filter), args[i]).scaled(args[i].scale)
		}
	}
	return args
}

// withoutFilter moves the FILTER of a strict aggregate into its arguments, since it skips the rows where one is NULL.
func withoutFilter(call logical.Call) logical.Call {
	if call.Filter == nil || !call.Func.Strict {
		return call
	}
	if len(call.Args) == 0 {
		call.Args = []*scalar.Expr{scalar.True}
	}
	call.Args = scalar.Map(call.Args, func(arg *scalar.Expr) *scalar.Expr {
		return scalar.New(scalar.OpCase, arg.Type(), call.Filter, arg, scalar.Const(scalar.Null, arg.Type()))
	})
	call.Filter = nil
	return call
}
