package logical

import "github.com/weir/weir/scalar"

// Variant numbers the alternative producers of one CTE.
type Variant uint8

const (
	// Full is the producer of every row.
	Full Variant = 0
	// MaxVariants is how many producers a CTE can have.
	MaxVariants = 8
)

// ProducerSet is an immutable set of CTE producers. The zero value is empty, and == compares contents.
type ProducerSet struct {
	bits scalar.ColSet
}

func producerBit(c *CTE, v Variant) scalar.ColID {
	return scalar.ColID(c.ID-1)*MaxVariants + scalar.ColID(v)
}

func producersOf(c *CTE) scalar.ColSet {
	var bits [MaxVariants]scalar.ColID
	for v := range bits {
		bits[v] = producerBit(c, Variant(v))
	}
	return scalar.Cols(bits[:]...)
}

// With adds every producer of c.
func (s ProducerSet) With(c *CTE) ProducerSet { return ProducerSet{s.bits.Union(producersOf(c))} }

// without removes every producer of c.
func (s ProducerSet) without(c *CTE) ProducerSet { return ProducerSet{s.bits.Minus(producersOf(c))} }

// WithVariant adds one producer of c.
func (s ProducerSet) WithVariant(c *CTE, v Variant) ProducerSet {
	return ProducerSet{s.bits.With(producerBit(c, v))}
}

// Full returns those of the producers that keep every row.
func (s ProducerSet) Full() (full ProducerSet) {
	for bit := range s.bits.All() {
		if bit%MaxVariants == scalar.ColID(Full) {
			full.bits = full.bits.With(bit)
		}
	}
	return full
}

// Has reports whether the set holds that producer of c.
func (s ProducerSet) Has(c *CTE, v Variant) bool { return s.bits.Has(producerBit(c, v)) }

// Union returns the producers in either set.
func (s ProducerSet) Union(t ProducerSet) ProducerSet { return ProducerSet{s.bits.Union(t.bits)} }

// Intersect returns the producers in both sets.
func (s ProducerSet) Intersect(t ProducerSet) ProducerSet {
	return ProducerSet{s.bits.Intersect(t.bits)}
}

// Empty reports whether the set has no producer.
func (s ProducerSet) Empty() bool { return s.bits.Empty() }

// Hash returns a hash of the contents.
func (s ProducerSet) Hash() scalar.Hash { return s.bits.Hash() }
