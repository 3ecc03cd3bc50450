package logical

import "github.com/weir/weir/scalar"

// Filter keeps the rows for which every condition is TRUE.
type Filter struct {
	Conds []*scalar.Expr
}

// Conditional is an operator that tests conditions: a Filter, a Join or an Apply.
type Conditional interface {
	Operator
	Conditions() []*scalar.Expr
}

// Conditions implements Conditional.
func (f Filter) Conditions() []*scalar.Expr { return f.Conds }

// NullRejected returns columns that are not NULL wherever all of conds are TRUE.
func NullRejected(conds []*scalar.Expr) scalar.ColSet {
	var cols scalar.ColSet
	for _, cond := range conds {
		cols = cols.Union(cond.NullRejected())
	}
	return cols
}

// Name implements Operator.
func (Filter) Name() string { return "Filter" }

// Derive implements Operator.
func (f Filter) Derive(p *Props, inputs []*Props) {
	p.Pass(inputs[0])
	p.rejectNulls(f.Conds)
	p.Traits |= scalar.TraitsOf(f.Conds...)
}

func (p *Props) rejectNulls(conds []*scalar.Expr) {
	if p.NotNull != p.Cols {
		p.NotNull = p.NotNull.Union(NullRejected(conds).Intersect(p.Cols))
	}
}

// DeriveFacts implements FactDeriver.
func (f Filter) DeriveFacts(facts *Facts, p *Props, inputs []*Props) {
	facts.Inherit(inputs[0].Facts())
	facts.MinRows = 0
	facts.addConditions(f.Conds, p.Cols)
}

// Reads implements Operator.
func (f Filter) Reads() scalar.ColSet { return scalar.ColsOf(f.Conds...) }

// Remap implements Operator.
func (f Filter) Remap(m Mapper) Operator { return Filter{m.Exprs(f.Conds)} }

// Hash implements Operator.
func (f Filter) Hash() scalar.Hash { return scalar.Hash(0).AddExprs(f.Conds...) }

// Equal implements Operator.
func (f Filter) Equal(other Operator) bool {
	o, ok := other.(Filter)
	return ok && scalar.EqualLists(f.Conds, o.Conds)
}

// Describe implements Describer.
func (f Filter) Describe(d *Description) { d.Conds("", f.Conds) }
