package logical

import (
	"github.com/weir/weir/scalar"
)

// Sample reads some of a table's rows, as TABLESAMPLE does.
type Sample struct {
	Scan Scan
	// Method is "bernoulli", which picks rows, or "system", which may pick pages. Each takes a percentage. Any other is
	// an extension's.
	Method string
	Args   []*scalar.Expr
	// Seed, unless nil, makes it pick the same rows each time.
	Seed *scalar.Expr
}

// Percent returns the share of the rows that it picks, or nil if its method is not a standard one.
func (s Sample) Percent() *scalar.Expr {
	if s.Method != "bernoulli" && s.Method != "system" {
		return nil
	}
	return s.Args[0]
}

// Name implements Operator.
func (Sample) Name() string { return "Sample" }

// Derive implements Operator.
func (s Sample) Derive(p *Props, _ []*Props) {
	s.Scan.Derive(p, nil)
	p.Traits |= scalar.Fallible | scalar.TraitsOf(s.Args...) | scalar.TraitsOf(s.Seed)
}

// DeriveFacts implements FactDeriver.
func (s Sample) DeriveFacts(f *Facts, p *Props, _ []*Props) {
	s.Scan.DeriveFacts(f, p, nil)
	f.Arbitrary = true
}

// Reads implements Operator.
func (s Sample) Reads() scalar.ColSet { return scalar.ColsOf(s.Args...).Union(scalar.ColsOf(s.Seed)) }

// Remap implements Operator.
func (s Sample) Remap(m Mapper) Operator {
	s.Scan.Cols, s.Args, s.Seed = m.Cols(s.Scan.Cols), m.Exprs(s.Args), m.Expr(s.Seed)
	return s
}

// Hash implements Operator.
func (s Sample) Hash() scalar.Hash { return s.Scan.Hash() }

// Equal implements Operator. Without columns, two samples of one table cannot be told apart, and need not be.
func (s Sample) Equal(other Operator) bool {
	o, ok := other.(Sample)
	return ok && s.Scan.Equal(o.Scan) && s.Method == o.Method && scalar.EqualLists(s.Args, o.Args) && s.Seed.Equal(o.Seed)
}

// Describe implements Describer.
func (s Sample) Describe(d *Description) {
	s.Scan.Describe(d)
	d.Add(s.Method, d.Exprs(s.Args)...)
	if s.Seed != nil {
		d.Add("seed", d.Expr(s.Seed))
	}
}

// ScanIn returns the read of a table that an operator is or holds, if there is one.
func ScanIn(op Operator) (scan Scan, ok bool) {
	switch op := op.(type) {
	case Scan:
		return op, true
	case Sample:
		return op.Scan, true
	case Modify:
		return op.Target, op.Pairs() || op.Conflict != nil
	}
	return Scan{}, false
}
