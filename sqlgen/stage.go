package sqlgen

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// stageQuotients computes in a SELECT of their own the rounded quotients that are divided again, and returns what is
// left of p. A fraction repeats its operands, so that each level of round(round(a / b, 2) / c, 2) would triple the text.
func (g *generator) stageQuotients(b *block, p logical.Project) (*block, logical.Project) {
	if !g.dialect.floatsQuotients {
		return b, p
	}
	var first logical.Project
	var lift func(e *scalar.Expr, divided bool) *scalar.Expr
	lift = func(e *scalar.Expr, divided bool) *scalar.Expr {
		switch {
		case e.Op() != scalar.OpCall && e.Op() != scalar.OpCast, e.Cols().Empty(): // other forms may be guards
			return e
		case divided && isDecimalCall(e, "round") && len(e.Args()) == 2 && isDecimalCall(e.Arg(0), "/"):
			col := g.newColumn("rounded", e.Type())
			first.Items = append(first.Items, logical.Item{Col: col, Expr: e})
			return g.plan.Columns.Ref(col)
		}
		divides := isDecimalCall(e, "/")
		return e.MapArgs(func(arg *scalar.Expr) *scalar.Expr {
			lifted := lift(arg, divided || divides)
			if divides && lifted != arg && lifted.Col() != 0 {
				g.onlyDivided = g.onlyDivided.With(lifted.Col())
			}
			return lifted
		})
	}
	p.Items = scalar.Map(p.Items, func(it logical.Item) logical.Item {
		return logical.Item{Col: it.Col, Expr: lift(it.Expr, false)}
	})
	if first.Items == nil {
		return b, p
	}
	b = g.project(b, first)
	b.needed = b.needed.Minus(g.staged)
	for _, it := range first.Items {
		b.needed, g.staged = b.needed.With(it.Col), g.staged.With(it.Col)
	}
	return g.nest(b), p
}

// item writes a computed column. A rounded quotient that only a division reads stays the double that this needs, which
// spares it the way through text to a decimal.
func (g *generator) item(b *block, it logical.Item) term {
	if !g.onlyDivided.Has(it.Col) {
		return g.expr(b, it.Expr)
	}
	defer g.taking(onlyDecides)()
	quotient, places := g.expr(b, it.Expr.Arg(0)), g.roundedScale(it.Expr)
	if quotient.fraction == nil || places == 0 {
		return g.expr(b, it.Expr)
	}
	return g.rounded(*quotient.fraction, int(places)).scaled(places)
}

func isDecimalCall(e *scalar.Expr, name string) bool {
	return e.Op() == scalar.OpCall && e.Func().IsBuiltin() && e.Func().Name == name &&
		e.Type().Kind == scalar.KindDecimal
}

// newColumn returns a column that the plan does not have. The caller's plan stays as it is.
func (g *generator) newColumn(name string, t scalar.Type) scalar.ColID {
	if !g.ownsPlan {
		own := *g.plan
		own.Columns = own.Columns.Fork()
		g.plan, g.ownsPlan = &own, true
	}
	return g.plan.Columns.New(name, t)
}
