package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// TableFunction yields the values of set-returning functions side by side, as ROWS FROM does: its n-th row has the
// n-th value of each, and NULLs for those that have run out. Any other function has one value.
type TableFunction struct {
	Calls []SetCall
	// Ordinality, unless zero, numbers the rows from 1.
	Ordinality scalar.ColID
}

// SetCall is one function of a TableFunction.
type SetCall struct {
	Func *scalar.Func
	Args []*scalar.Expr
	// Cols hold its value or, if Spreads is set, the fields of that.
	Cols    []scalar.ColID
	Spreads bool
	// Defines says that the function returns a record whose fields the query gives it, as those of its Result.
	Defines bool
}

// Cols returns its columns in order.
func (t TableFunction) Cols() (cols []scalar.ColID) {
	for _, c := range t.Calls {
		cols = append(cols, c.Cols...)
	}
	if t.Ordinality != 0 {
		cols = append(cols, t.Ordinality)
	}
	return cols
}

// Name implements Operator.
func (TableFunction) Name() string { return "TableFunction" }

// Derive implements Operator.
func (t TableFunction) Derive(p *Props, _ []*Props) {
	for _, c := range t.Calls {
		p.Cols = p.Cols.Union(scalar.Cols(c.Cols...))
		p.Traits |= c.Func.Traits | scalar.TraitsOf(c.Args...)
	}
	if t.Ordinality != 0 {
		p.Define(t.Ordinality, true)
	}
}

// DeriveFacts implements FactDeriver.
func (t TableFunction) DeriveFacts(f *Facts, _ *Props, _ []*Props) {
	if !slices.ContainsFunc(t.Calls, func(c SetCall) bool { return c.Func.Kind == scalar.SetFunc }) {
		f.MinRows, f.MaxRows = 1, 1
	}
	if t.Ordinality != 0 {
		f.AddKey(scalar.Cols(t.Ordinality))
	}
}

// Reads implements Operator.
func (t TableFunction) Reads() (cols scalar.ColSet) {
	for _, c := range t.Calls {
		cols = cols.Union(scalar.ColsOf(c.Args...))
	}
	return cols
}

// Remap implements Operator.
func (t TableFunction) Remap(m Mapper) Operator {
	calls := mapEach(t.Calls, func(c SetCall) SetCall {
		c.Args, c.Cols = m.Exprs(c.Args), m.Cols(c.Cols)
		return c
	})
	return TableFunction{calls, m.Col(t.Ordinality)}
}

// Hash implements Operator.
func (t TableFunction) Hash() scalar.Hash {
	return scalar.Hash(t.Ordinality).AddCols(t.Calls[0].Cols...)
}

// Equal implements Operator.
func (t TableFunction) Equal(other Operator) bool {
	o, ok := other.(TableFunction)
	return ok && t.Ordinality == o.Ordinality && slices.EqualFunc(t.Calls, o.Calls, func(a, b SetCall) bool {
		return slices.Equal(a.Cols, b.Cols) && a.Func.Is(b.Func) && scalar.EqualLists(a.Args, b.Args)
	})
}

// Describe implements Describer.
func (t TableFunction) Describe(d *Description) {
	var cols []scalar.ColID
	d.Add("", texts(t.Calls, func(c SetCall) string {
		cols = append(cols, c.Cols...)
		return d.Expr(scalar.Call(c.Func, c.Args...))
	})...)
	d.Cols("as", cols)
	if t.Ordinality != 0 {
		d.Add("numbered by", d.ColName(t.Ordinality))
	}
}
