package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Host is an operator that evaluates the subqueries of its expressions itself, and only where it reaches them.
// Normalization makes an input of each, after the first.
type Host interface {
	// Hosted returns a Subquery for each such input, and the columns that these may read besides the first input's.
	Hosted() (subqueries []Subquery, own scalar.ColSet)
}

// Subquery says what a Host makes of the rows of an input. Its expressions read that as Col.
type Subquery struct {
	Col scalar.ColID
	// Op is scalar.OpExists, scalar.OpAny with the test as Expr, or scalar.OpSubquery with the value.
	Op   scalar.Op
	Expr *scalar.Expr
}

// RepeatsInput reports whether a logical or physical operator evaluates its i-th input anew for each row or round.
func RepeatsInput(op interface{ Name() string }, i int) bool {
	switch op.(type) {
	case Apply, Recursive, Host:
		return i > 0
	}
	return false
}

func (s Subquery) remap(m Mapper) Subquery { return Subquery{m.Col(s.Col), s.Op, m.Expr(s.Expr)} }

func (s Subquery) text(d *Description) string {
	text := d.ColName(s.Col) + " = "
	switch s.Op {
	case scalar.OpExists:
		return text + "exists"
	case scalar.OpAny:
		return text + "any " + d.Expr(s.Expr)
	}
	return text + d.Expr(s.Expr)
}

func subqueryCols(subqueries []Subquery) (cols scalar.ColSet) {
	for _, s := range subqueries {
		cols = cols.With(s.Col)
	}
	return cols
}

// parts lists the columns and expressions of an operator.
type parts struct {
	cols  []scalar.ColID
	exprs []*scalar.Expr
}

func partsOf(op Operator) (p parts) {
	op.Remap(Mapper{
		ColFunc: func(col scalar.ColID) scalar.ColID {
			p.cols = append(p.cols, col)
			return col
		},
		ExprFunc: func(e *scalar.Expr) *scalar.Expr {
			p.exprs = append(p.exprs, e)
			return e
		},
	})
	return p
}

func (p parts) equal(o parts) bool {
	return slices.Equal(p.cols, o.cols) && scalar.EqualLists(p.exprs, o.exprs)
}
