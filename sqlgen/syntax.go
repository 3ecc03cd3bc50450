package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A function with a Syntax is PostgreSQL's. It is written there as it says, and elsewhere only if the dialect knows it.

// syntaxCall writes a call of such a function.
func (g *generator) syntaxCall(f *scalar.Func, args []term) term {
	if !g.dialect.native {
		return g.nestedCall(f, args)
	}
	g.text(f.Syntax)
	text := f.Write(len(args), func(i int, isOperand bool) string {
		arg := g.typed(args[i], f.Params[min(i, len(f.Params)-1)])
		if isOperand {
			return arg.operand()
		}
		return arg.sql
	})
	if f.Infix != "" {
		return combine(text, infix, args...)
	}
	return combine(text, computed, args...)
}

// typed casts a quoted literal, to which the server might give another type than t.
func (g *generator) typed(arg term, t scalar.Type) term {
	if strings.HasPrefix(strings.TrimLeft(arg.sql, "(E"), "'") && t.Kind == scalar.KindText {
		return arg.as(g.typeName(t))
	}
	return arg
}

// scoped returns b, or a block around it, over which exprs can be written. A function that is written as a subquery
// would take the aggregates and windows in its arguments for its own.
func (g *generator) scoped(b *block, exprs ...*scalar.Expr) *block {
	if b.stage >= grouping && g.dialect.native && slices.ContainsFunc(exprs, hasOwnScope) {
		return g.nest(b)
	}
	return b
}

func hasOwnScope(e *scalar.Expr) bool {
	return e.Op() == scalar.OpCall && strings.HasPrefix(e.Func().Syntax, "(SELECT ") ||
		slices.ContainsFunc(e.Args(), hasOwnScope)
}

// tableFunction writes ROWS FROM.
func (g *generator) tableFunction(t logical.TableFunction) *block {
	if !g.dialect.native {
		return g.unnested(t)
	}
	calls, keepsRows := make([]string, len(t.Calls)), false
	for i, c := range t.Calls {
		calls[i] = g.expr(&block{}, scalar.Call(c.Func, c.Args...)).sql + g.definitions(c)
		keepsRows = keepsRows || !c.Spreads && (c.Func.Result.IsRow() || c.Func.Result.IsRecord())
	}
	from := "ROWS FROM (" + strings.Join(calls, ", ") + ")"
	switch {
	case keepsRows: // FROM would take them apart
		from = "(SELECT " + strings.Join(calls, ", ") + ")"
	case t.Ordinality != 0:
		from += " WITH ORDINALITY"
	}
	cols := t.Cols()
	return g.table(from, t.Calls[0].Func.Name, cols, make([]term, len(cols)))
}

// definitions writes the column definition list of a call, if it has one.
func (g *generator) definitions(c logical.SetCall) string {
	if !c.Defines {
		return ""
	}
	var list []string
	for _, f := range c.Func.Result.Fields() {
		list = append(list, g.quote(f.Name)+" "+g.typeName(f.Type))
	}
	return " AS (" + strings.Join(list, ", ") + ")"
}
