package logical

import "github.com/weir/weir/scalar"

// Operator is a small immutable value that says what a node does to its inputs.
type Operator interface {
	Name() string
	// Derive sets the output columns in p, those that are never NULL, and adds the traits of the operator's
	// expressions.
	Derive(p *Props, inputs []*Props)
	// Reads returns the columns that the operator itself uses, beyond passing them on.
	Reads() scalar.ColSet
	// Remap returns a copy with m applied to each of its columns and expressions.
	Remap(m Mapper) Operator
	// Hash and Equal intern the operator in the memo.
	Hash() scalar.Hash
	Equal(other Operator) bool
}

// FactDeriver is an Operator that knows keys, dependencies or row bounds of its output.
// Without it nothing is assumed, not even that a second evaluation gives the same rows.
type FactDeriver interface {
	DeriveFacts(f *Facts, p *Props, inputs []*Props)
}

// Referrer is an Operator without inputs that reads the rows of a relation which stands elsewhere in the plan.
// That relation is its input when it is estimated.
type Referrer interface {
	Referent() *Node
}

// Mapper rewrites the parts of an operator. A nil function leaves its part alone.
type Mapper struct {
	ColFunc  func(scalar.ColID) scalar.ColID
	ExprFunc func(*scalar.Expr) *scalar.Expr
	CTEFunc  func(*CTE) *CTE
}

// Col maps a column that the operator defines or names outside an expression. Zero stays zero.
func (m Mapper) Col(c scalar.ColID) scalar.ColID {
	if m.ColFunc == nil || c == 0 {
		return c
	}
	return m.ColFunc(c)
}

// Cols maps a list of columns.
func (m Mapper) Cols(cols []scalar.ColID) []scalar.ColID { return scalar.Map(cols, m.Col) }

// Set maps a set of columns.
func (m Mapper) Set(cols scalar.ColSet) scalar.ColSet {
	if m.ColFunc == nil {
		return cols
	}
	mapped := make([]scalar.ColID, 0, 32)
	for c := range cols.All() {
		mapped = append(mapped, m.ColFunc(c))
	}
	return scalar.Cols(mapped...)
}

// Order maps the columns of an ordering.
func (m Mapper) Order(o Ordering) Ordering {
	return scalar.Map(o, func(k SortKey) SortKey {
		k.Col = m.Col(k.Col)
		return k
	})
}

// Expr maps an expression, which may be nil.
func (m Mapper) Expr(e *scalar.Expr) *scalar.Expr {
	if m.ExprFunc == nil || e == nil {
		return e
	}
	return m.ExprFunc(e)
}

// Exprs maps a list of expressions.
func (m Mapper) Exprs(exprs []*scalar.Expr) []*scalar.Expr { return scalar.Map(exprs, m.Expr) }

func (m Mapper) cte(c *CTE) *CTE {
	if m.CTEFunc == nil {
		return c
	}
	return m.CTEFunc(c)
}

// mapEach is scalar.Map for elements that == cannot compare.
func mapEach[E any](list []E, f func(E) E) []E {
	out := make([]E, len(list))
	for i, e := range list {
		out[i] = f(e)
	}
	return out
}
