package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Materialization is what the query asks of a CTE.
type Materialization uint8

// The three requests.
const (
	ByCost Materialization = iota
	Materialized
	NotMaterialized
)

// CTE is a relation that is defined once and may be read many times. Its ID is its identity.
type CTE struct {
	ID              ID
	Name            string
	Materialization Materialization
	// Definition is the first input of its With. Normalization ends with the two in step.
	Definition *Node
}

// Inlinable reports whether a consumer may evaluate its own copy of the definition.
func (c *CTE) Inlinable() bool {
	return c.Materialization != Materialized && c.Definition.Props().Repeatable()
}

// With is a CTE's anchor. Its inputs are the definition and the body, whose rows it yields.
type With struct {
	CTE *CTE
}

// Name implements Operator.
func (With) Name() string { return "With" }

// Derive implements Operator.
func (w With) Derive(p *Props, inputs []*Props) {
	p.Pass(inputs[1])
	p.Producers = p.Producers.without(w.CTE)
}

// DeriveFacts implements FactDeriver.
func (With) DeriveFacts(f *Facts, _ *Props, inputs []*Props) { f.Inherit(inputs[1].Facts()) }

// Reads implements Operator.
func (With) Reads() scalar.ColSet { return scalar.ColSet{} }

// Remap implements Operator.
func (w With) Remap(m Mapper) Operator { return With{m.cte(w.CTE)} }

// Hash implements Operator.
func (w With) Hash() scalar.Hash { return scalar.Hash(w.CTE.ID) }

// Equal implements Operator.
func (w With) Equal(other Operator) bool {
	o, ok := other.(With)
	return ok && w.CTE.ID == o.CTE.ID
}

// Describe implements Describer.
func (w With) Describe(d *Description) { d.Add("", w.CTE.Name) }

// Consumer is one read of a CTE.
type Consumer struct {
	CTE   *CTE
	Alias string
	// Read comes from Columns.NewRead.
	Read ID
	// Variant is the producer that it reads. Any but Full holds only the rows that the operators above need.
	Variant Variant
	// Cols[i] holds the definition's column From[i]. Remap leaves From alone.
	Cols, From []scalar.ColID
}

// Referent implements Referrer.
func (c Consumer) Referent() *Node { return c.CTE.Definition }

// Name implements Operator.
func (Consumer) Name() string { return "Consumer" }

// Derive implements Operator. Reading stored rows repeats no volatile call, so the definition's traits stay with it.
func (c Consumer) Derive(p *Props, _ []*Props) {
	definition := c.CTE.Definition.Props()
	p.defineAll(len(c.Cols), func(i int) (scalar.ColID, bool) { return c.Cols[i], definition.NotNull.Has(c.From[i]) })
	p.Outer, p.Producers = definition.Outer, definition.Producers.With(c.CTE)
}

// DeriveFacts implements FactDeriver. The definition's hidden columns are left out, since two consumers would share
// them.
func (c Consumer) DeriveFacts(f *Facts, _ *Props, _ []*Props) {
	definition, read := c.CTE.Definition.Props().Facts(), scalar.Cols(c.From...)
	f.MaxRows = definition.MaxRows
	if c.Variant == Full {
		f.MinRows = definition.MinRows
	}
	own := Mapper{ColFunc: func(from scalar.ColID) scalar.ColID { return c.Cols[slices.Index(c.From, from)] }}
	if !definition.IsKey(read) {
		return
	}
	// Any other key lacks a column of the first.
	first := definition.Minimize(read)
	f.AddKey(own.Set(first))
	for col := range first.All() {
		if rest := read.Without(col); definition.IsKey(rest) {
			f.AddKey(own.Set(definition.Minimize(rest)))
		}
	}
}

// Reads implements Operator.
func (Consumer) Reads() scalar.ColSet { return scalar.ColSet{} }

// Remap implements Operator.
func (c Consumer) Remap(m Mapper) Operator {
	c.CTE, c.Cols = m.cte(c.CTE), m.Cols(c.Cols)
	return c
}

// Hash implements Operator.
func (c Consumer) Hash() scalar.Hash { return scalar.Hash(c.Read).Add(uint64(c.Variant)) }

// Equal implements Operator.
func (c Consumer) Equal(other Operator) bool {
	o, ok := other.(Consumer)
	return ok && c.CTE.ID == o.CTE.ID && c.Read == o.Read && c.Variant == o.Variant && slices.Equal(c.Cols, o.Cols)
}

// Describe implements Describer.
func (c Consumer) Describe(d *Description) { d.Add("", aliased(c.CTE.Name, c.Alias)) }
