package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// UnionAll yields the rows of all its inputs. The other set operations are built from it, Aggregate and Join.
type UnionAll struct {
	Cols []scalar.ColID
	// From[i][k] is the column of input i that becomes Cols[k].
	From [][]scalar.ColID
}

// Name implements Operator.
func (UnionAll) Name() string { return "UnionAll" }

// Derive implements Operator.
func (u UnionAll) Derive(p *Props, inputs []*Props) {
	for k, col := range u.Cols {
		notNull := true
		for i, input := range inputs {
			notNull = notNull && input.NotNull.Has(u.From[i][k])
		}
		p.Define(col, notNull)
	}
}

// DeriveFacts implements FactDeriver.
func (UnionAll) DeriveFacts(f *Facts, _ *Props, inputs []*Props) {
	f.MaxRows = 0
	for _, input := range inputs {
		f.MinRows, f.MaxRows = addRows(f.MinRows, input.Facts().MinRows), addRows(f.MaxRows, input.Facts().MaxRows)
	}
}

// Reads implements Operator.
func (u UnionAll) Reads() scalar.ColSet { return scalar.Cols(slices.Concat(u.From...)...) }

// Remap implements Operator.
func (u UnionAll) Remap(m Mapper) Operator { return u.remap(m) }

func (u UnionAll) remap(m Mapper) UnionAll { return UnionAll{m.Cols(u.Cols), mapEach(u.From, m.Cols)} }

// Hash implements Operator.
func (u UnionAll) Hash() scalar.Hash { return scalar.Hash(len(u.From)).AddCols(u.Cols...) }

// Equal implements Operator.
func (u UnionAll) Equal(other Operator) bool {
	o, ok := other.(UnionAll)
	return ok && u.same(o)
}

func (u UnionAll) same(o UnionAll) bool {
	return slices.Equal(u.Cols, o.Cols) && slices.EqualFunc(u.From, o.From, slices.Equal)
}

// Recursive yields its first input's rows, then evaluates its second input again and again, with the last round's rows
// in the WorkTable, until a round yields none.
type Recursive struct {
	// CTE ties it to its WorkTable, and has no Definition.
	CTE *CTE
	// Union has two inputs: the anchor and the step.
	Union UnionAll
	// Distinct drops each row that has been yielded before.
	Distinct bool
}

// Name implements Operator.
func (Recursive) Name() string { return "Recursive" }

// Derive implements Operator.
func (r Recursive) Derive(p *Props, inputs []*Props) { r.Union.Derive(p, inputs) }

// DeriveFacts implements FactDeriver.
func (r Recursive) DeriveFacts(f *Facts, p *Props, _ []*Props) {
	if r.Distinct {
		f.AddKey(p.Cols)
	}
}

// Reads implements Operator.
func (r Recursive) Reads() scalar.ColSet { return r.Union.Reads() }

// Remap implements Operator.
func (r Recursive) Remap(m Mapper) Operator {
	return Recursive{m.cte(r.CTE), r.Union.remap(m), r.Distinct}
}

// Hash implements Operator.
func (r Recursive) Hash() scalar.Hash { return scalar.Hash(r.CTE.ID) }

// Equal implements Operator.
func (r Recursive) Equal(other Operator) bool {
	o, ok := other.(Recursive)
	return ok && r.CTE.ID == o.CTE.ID && r.Distinct == o.Distinct && r.Union.same(o.Union)
}

// Describe implements Describer.
func (r Recursive) Describe(d *Description) {
	d.Add("", r.CTE.Name)
	if r.Distinct {
		d.Add("keep", "distinct")
	}
}

// WorkTable yields the last round's rows of the enclosing Recursive with the same CTE, column for column.
type WorkTable struct {
	CTE  *CTE
	Cols []scalar.ColID
}

// Name implements Operator.
func (WorkTable) Name() string { return "WorkTable" }

// Derive implements Operator.
func (w WorkTable) Derive(p *Props, _ []*Props) { p.Cols = scalar.Cols(w.Cols...) }

// Reads implements Operator.
func (WorkTable) Reads() scalar.ColSet { return scalar.ColSet{} }

// Remap implements Operator.
func (w WorkTable) Remap(m Mapper) Operator { return WorkTable{m.cte(w.CTE), m.Cols(w.Cols)} }

// Hash implements Operator.
func (w WorkTable) Hash() scalar.Hash { return scalar.Hash(w.CTE.ID).AddCols(w.Cols...) }

// Equal implements Operator.
func (w WorkTable) Equal(other Operator) bool {
	o, ok := other.(WorkTable)
	return ok && w.CTE.ID == o.CTE.ID && slices.Equal(w.Cols, o.Cols)
}

// Describe implements Describer.
func (w WorkTable) Describe(d *Description) { d.Add("", w.CTE.Name) }
