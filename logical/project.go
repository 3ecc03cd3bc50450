package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Project yields one row for each input row: the columns in Pass, and the Items computed from the input.
type Project struct {
	Pass  scalar.ColSet
	Items []Item
}

// Item defines a new column.
type Item struct {
	Col  scalar.ColID
	Expr *scalar.Expr
}

// Name implements Operator.
func (Project) Name() string { return "Project" }

// Derive implements Operator.
func (pr Project) Derive(p *Props, inputs []*Props) {
	p.Cols, p.NotNull = pr.Pass, inputs[0].NotNull.Intersect(pr.Pass)
	p.defineAll(len(pr.Items), func(i int) (scalar.ColID, bool) {
		item := pr.Items[i]
		p.Traits |= item.Expr.Traits()
		return item.Col, item.Expr.NeverNull(inputs[0].NotNull)
	})
}

// DeriveFacts implements FactDeriver.
func (pr Project) DeriveFacts(f *Facts, _ *Props, inputs []*Props) {
	f.Inherit(inputs[0].Facts())
	for _, item := range pr.Items {
		if from := item.Expr.Col(); inputs[0].Cols.Has(from) {
			f.AddEquality(item.Col, from)
		} else {
			f.addComputed(item.Col, item.Expr, inputs[0].Cols)
		}
	}
}

// Reads implements Operator.
func (pr Project) Reads() scalar.ColSet {
	var cols scalar.ColSetBuilder
	for _, item := range pr.Items {
		cols.AddAll(item.Expr.Cols())
	}
	return cols.Set()
}

// Remap implements Operator.
func (pr Project) Remap(m Mapper) Operator {
	remapItem := func(i Item) Item { return Item{m.Col(i.Col), m.Expr(i.Expr)} }
	return Project{m.Set(pr.Pass), scalar.Map(pr.Items, remapItem)}
}

// Hash implements Operator.
func (pr Project) Hash() scalar.Hash {
	hash := pr.Pass.Hash()
	for _, item := range pr.Items {
		hash = hash.AddCols(item.Col)
	}
	return hash
}

// Equal implements Operator.
func (pr Project) Equal(other Operator) bool {
	o, ok := other.(Project)
	return ok && pr.Pass == o.Pass &&
		slices.EqualFunc(pr.Items, o.Items, func(a, b Item) bool { return a.Col == b.Col && a.Expr.Equal(b.Expr) })
}

// Describe implements Describer.
func (pr Project) Describe(d *Description) {
	d.Add("", texts(pr.Items, func(i Item) string { return aliased(d.Expr(i.Expr), d.ColName(i.Col)) })...)
}
