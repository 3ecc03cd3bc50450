package logical

import (
	"strings"

	"github.com/weir/weir/scalar"
)

// Term is an expression for a [Builder], with its columns given by name. Types convert as they do in SQL.
type Term struct {
	bind    func(s *stage) *scalar.Expr
	name    string
	renamed bool
	column  string // of a bare column

	desc, nullsFirst bool

	function            string // of an Fn
	args, filter, order []Term
	distinct            bool
}

func term(bind func(s *stage) *scalar.Expr) Term { return Term{bind: bind, name: "?column?"} }

// Col reads a column: "name" or "qualifier.name". In a subquery it may be one of an enclosing query.
func Col(name string) Term {
	bind := func(s *stage) *scalar.Expr { return s.columns.Ref(s.resolve(name)) }
	return Term{bind: bind, name: name[strings.LastIndexByte(name, '.')+1:], column: name}
}

// Lit is a constant. A string takes its type from its context, as a quoted literal does: Lit("2024-01-31") may be a
// date.
func Lit[T bool | int | int64 | float64 | string | scalar.Value](value T) Term {
	var v scalar.Value
	switch value := any(value).(type) {
	case bool:
		v = scalar.BoolValue(value)
	case int:
		v = scalar.IntValue(int64(value))
	case int64:
		v = scalar.IntValue(value)
	case float64:
		v = scalar.DoubleValue(value)
	case string:
		v = scalar.TextValue(value)
	case scalar.Value:
		v = value
	}
	return term(func(*stage) *scalar.Expr { return scalar.Literal(v) })
}

// Param is the parameter $n, counted from 1. It takes its type from its context.
func Param(n int) Term {
	return term(func(s *stage) *scalar.Expr {
		if n < 1 {
			s.refuse("there is no parameter $%d", n)
		}
		return scalar.Param(n, scalar.Unknown)
	})
}

// Fn calls a function or operator that is built in or in the catalog: Fn("lower", x), Fn("%", x, y), Fn("count").
func Fn(name string, args ...Term) Term {
	return Term{name: name, function: name, args: args, bind: func(s *stage) *scalar.Expr {
		f, exprs := s.overload(name, args)
		if f.Kind != scalar.ScalarFunc {
			s.refuse("%s must be a call of Aggregate or Window", name)
		}
		return scalar.Call(f, exprs...)
	}}
}

// And is TRUE when all of conds are.
func And(conds ...Term) Term {
	return term(func(s *stage) *scalar.Expr { return scalar.And(s.conditions(conds)...) })
}

// Or is TRUE when any of conds is.
func Or(conds ...Term) Term {
	return term(func(s *stage) *scalar.Expr {
		exprs := make([]*scalar.Expr, len(conds))
		for i, cond := range conds {
			exprs[i] = s.boolean(cond)
		}
		return scalar.Or(exprs...)
	})
}

// Not negates a condition.
func Not(cond Term) Term {
	return term(func(s *stage) *scalar.Expr { return scalar.Not(s.boolean(cond)) })
}

// Case takes condition, result, condition, result, and so on. An odd last term is the result when none is TRUE.
func Case(terms ...Term) Term {
	return term(func(s *stage) *scalar.Expr { return s.must(scalar.Case(s.exprs(terms)...)) })
}

// Coalesce is the first of terms that is not NULL.
func Coalesce(terms ...Term) Term {
	return term(func(s *stage) *scalar.Expr { return s.must(scalar.Coalesce(s.exprs(terms)...)) })
}

// Exists is TRUE when a subquery has a row.
func Exists(subquery Builder) Term {
	return term(func(s *stage) *scalar.Expr {
		opened := len(s.open)
		inner := subquery.start(s.inner())
		inner.seal(opened, SubqueryBoundary)
		return scalar.Exists(inner.node)
	})
}

// ValueOf is the value of a subquery of one column: NULL if it has no row, and an error if it has several.
func ValueOf(subquery Builder) Term {
	return term(func(s *stage) *scalar.Expr { return scalar.Subquery(s.oneColumn(subquery)) })
}

func (s *stage) oneColumn(subquery Builder) (*Node, *scalar.Expr) {
	inner, outputs := subquery.complete(s.inner(), SubqueryBoundary)
	if len(outputs) != 1 {
		s.refuse("the subquery must have one column, not %d", len(outputs))
	}
	return inner.node, s.columns.Ref(outputs[0].Col)
}

// InQuery is t IN (subquery), for a subquery of one column.
func (t Term) InQuery(subquery Builder) Term {
	return term(func(s *stage) *scalar.Expr {
		left := s.expr(t)
		if left.Traits().Has(scalar.Volatile) {
			s.refuse("InQuery would evaluate a volatile term for each row of the subquery; " +
				"compute it with Extend first")
		}
		node, right := s.oneColumn(subquery)
		return scalar.Any(node, s.must(scalar.Comparison(scalar.OpEq, left, right)))
	})
}

// In is t IN (list).
func (t Term) In(list ...Term) Term {
	return term(func(s *stage) *scalar.Expr { return s.must(scalar.In(s.expr(t), s.exprs(list)...)) })
}

func (t Term) compare(op scalar.Op, other Term) Term {
	return term(func(s *stage) *scalar.Expr { return s.must(scalar.Comparison(op, s.expr(t), s.expr(other))) })
}

// Eq is t = other.
func (t Term) Eq(other Term) Term { return t.compare(scalar.OpEq, other) }

// Ne is t <> other.
func (t Term) Ne(other Term) Term { return t.compare(scalar.OpNe, other) }

// Lt is t < other.
func (t Term) Lt(other Term) Term { return t.compare(scalar.OpLt, other) }

// Le is t <= other.
func (t Term) Le(other Term) Term { return t.compare(scalar.OpLe, other) }

// Gt is t > other.
func (t Term) Gt(other Term) Term { return t.compare(scalar.OpGt, other) }

// Ge is t >= other.
func (t Term) Ge(other Term) Term { return t.compare(scalar.OpGe, other) }

// NotDistinct is t IS NOT DISTINCT FROM other.
func (t Term) NotDistinct(other Term) Term { return t.compare(scalar.OpNotDistinct, other) }

// IsNull is t IS NULL.
func (t Term) IsNull() Term {
	return term(func(s *stage) *scalar.Expr { return scalar.IsNull(s.typed(s.expr(t))) })
}

// Like is t LIKE pattern.
func (t Term) Like(pattern Term) Term {
	return term(func(s *stage) *scalar.Expr { return s.must(scalar.Like(s.expr(t), s.expr(pattern))) })
}

// Plus is t + other.
func (t Term) Plus(other Term) Term { return Fn("+", t, other) }

// Minus is t - other.
func (t Term) Minus(other Term) Term { return Fn("-", t, other) }

// Times is t * other.
func (t Term) Times(other Term) Term { return Fn("*", t, other) }

// DividedBy is t / other.
func (t Term) DividedBy(other Term) Term { return Fn("/", t, other) }

// Cast converts t to a type.
func (t Term) Cast(to scalar.Type) Term {
	return Term{name: t.name, bind: func(s *stage) *scalar.Expr { return s.must(scalar.Cast(s.expr(t), to)) }}
}

// As names the column that t becomes.
func (t Term) As(name string) Term {
	t.name, t.renamed = name, true
	return t
}

// Desc sorts by t descending, with NULLs first. Without it a key is ascending, with NULLs last.
func (t Term) Desc() Term {
	t.desc, t.nullsFirst = true, true
	return t
}

// NullsFirst says where a sort key puts NULLs. It follows any Desc.
func (t Term) NullsFirst(first bool) Term {
	t.nullsFirst = first
	return t
}

// Distinct makes the call of an aggregate skip duplicate arguments.
func (t Term) Distinct() Term {
	t.distinct = true
	return t.onlyAggregate()
}

// Where gives the call of an aggregate only the rows for which every condition is TRUE.
func (t Term) Where(conds ...Term) Term {
	t.filter = conds
	return t.onlyAggregate()
}

// OrderBy gives the call of an aggregate its rows in order.
func (t Term) OrderBy(keys ...Term) Term {
	t.order = keys
	return t.onlyAggregate()
}

func (t Term) onlyAggregate() Term {
	t.column, t.bind = "", func(s *stage) *scalar.Expr {
		s.refuse("Distinct, Where and OrderBy are for the calls of Aggregate and Window")
		return nil
	}
	return t
}
