package physical

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Required is what an operator needs of an input's rows. The zero value needs nothing.
type Required struct {
	// Order holds within each partition.
	Order        logical.Ordering
	Distribution Distribution
	// Property is an engine's own requirement, or nil.
	Property Property
}

// Property is a physical property that an engine adds. Its values must be comparable with ==.
type Property interface {
	String() string
}

// Equal reports whether two requirements are written alike.
func (r Required) Equal(o Required) bool {
	return r.Distribution.Kind == o.Distribution.Kind && slices.Equal(r.Distribution.Cols, o.Distribution.Cols) &&
		slices.Equal(r.Order, o.Order) && r.Property == o.Property
}

// Cols returns the columns that the requirement names.
func (r Required) Cols() scalar.ColSet {
	return r.Order.Cols().Union(scalar.Cols(r.Distribution.Cols...))
}

// Describe implements logical.Describer.
func (r Required) Describe(d *logical.Description) {
	d.Order("order", r.Order)
	if kind := r.Distribution.Kind; len(r.Distribution.Cols) > 0 {
		d.Cols(kind.String(), r.Distribution.Cols)
	} else if kind != Anywhere {
		d.Add("distribution", kind.String())
	}
	if r.Property != nil {
		d.Add("property", r.Property.String())
	}
}

// DistributionKind is a way to spread rows over workers.
type DistributionKind uint8

// The distributions.
const (
	// Anywhere has each row on some one worker.
	Anywhere DistributionKind = iota
	// Single has every row on the first worker.
	Single
	// Hashed places a row by the hash of the listed columns, alike in every table and exchange, so that joins can pair
	// them.
	Hashed
	// Clustered has rows that agree on the columns on the same worker, whichever it is.
	Clustered
	// Replicated has every row on every worker.
	Replicated
)

func (k DistributionKind) String() string {
	return [...]string{"anywhere", "single", "hashed", "clustered", "replicated"}[k]
}

// Distribution is how rows are spread over workers. With one worker, only Anywhere is ever required.
type Distribution struct {
	Kind DistributionKind
	Cols []scalar.ColID
}

// Satisfies reports whether rows with properties p that are spread as d are spread as want.
func (d Distribution) Satisfies(want Distribution, p *logical.Props) bool {
	switch want.Kind {
	case Anywhere:
		return d.Kind != Replicated
	case Hashed:
		return d.Kind == Hashed && slices.EqualFunc(d.Cols, want.Cols, func(have, want scalar.ColID) bool {
			return have == want || p.Facts().Equal(have).Has(want)
		})
	case Clustered:
		return d.Kind == Single || (d.Kind == Hashed || d.Kind == Clustered) &&
			scalar.Cols(d.Cols...).SubsetOf(p.Facts().Closure(scalar.Cols(want.Cols...)))
	}
	return d.Kind == want.Kind
}
