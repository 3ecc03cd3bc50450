// Package cost prices physical operators. Every constant stands in [Profile].
//
// A price is for one operator alone, over all workers, and for the rows that it is expected to handle. The search
// applies row goals before it asks, and shares the work among the workers after.
package cost

import "github.com/weir/weir/physical"

// Model prices operators, for the search and the join enumerator alike. To change a few prices, embed a *Profile and
// override Cost. While joins are ordered, a join operator has its kind but no conditions yet.
type Model interface {
	// Cost returns the price of op, without its inputs. It must not be negative, and must not keep size.
	Cost(op physical.Operator, size *Size) float64
	// Constants returns the profile by which row goals are hedged.
	Constants() *Profile
}

// Coster is an engine's own operator that knows its price. One that does not is charged for reading and yielding its
// rows.
type Coster interface {
	Cost(p *Profile, size *Size) float64
}

// Size is how much an operator handles.
type Size struct {
	Flow
	// Inputs has the rows that are read of each input, in order.
	Inputs []Flow
	// Figures are the numbers that the operator's rule gave by rules.Figure.
	Figures []float64
}

// Flow is a number of rows, and of columns in each.
type Flow struct {
	Rows, Width float64
}

// part returns one of n equal parts.
func (f Flow) part(n float64) Flow { return Flow{f.Rows / n, f.Width} }
