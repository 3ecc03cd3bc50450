package stats

import (
	"math"
	"slices"

	"github.com/weir/weir/scalar"
)

// What is assumed where statistics say nothing.
const (
	defaultRows       = 1000
	defaultDistinct   = 200
	defaultNulls      = 0.02
	defaultInequality = 1.0 / 3
	defaultRange      = 0.1
	defaultMatch      = 0.05
	defaultCondition  = 0.25
)

// column is the estimate of one column of a relation.
type column struct {
	// distinct counts the values other than NULL that the relation has.
	distinct float64
	// domain counts those that they are drawn from. Only conditions on the column itself shrink it.
	domain float64
	// guessed says that domain is no more than an upper bound.
	guessed bool
	nulls   float64

	// values describes the column where it came from, or else bell may.
	values *Column
	bell   *bell
	// span and kept are the range that conditions on the column have left of values, and the fraction of rows.
	span *span
	kept float64

	// scan and ordinal are set when it comes from a table.
	scan    *scan
	ordinal int
}

// unknownColumn is a column of a relation with the given rows, of which nothing else is known.
func unknownColumn(rows float64) column {
	rows = max(rows, 1)
	return column{distinct: min(rows, defaultDistinct), domain: rows, guessed: true, kept: 1}
}

func countedColumn(distinct float64) column {
	return column{distinct: max(distinct, 1), domain: max(distinct, 1), kept: 1}
}

// groups returns the number of values, NULL among them.
func (c *column) groups(rows float64) float64 {
	if c.guessed {
		return c.distinct
	}
	return c.distinct + min(1, c.nulls*rows)
}

func (c *column) isOrdered() bool { return c.values != nil && c.values.ordered }

// isKey reports whether the column is a key of the table that it comes from.
func (c *column) isKey() bool { return c.scan != nil && c.scan.isKey([]int{c.ordinal}) }

// narrow keeps an unknown range that has the given share of the column's rows and values.
func (c *column) narrow(share float64) {
	c.distinct, c.domain, c.kept = max(1, c.distinct*share), max(1, c.domain*share), max(c.kept*share, 1e-12)
}

// choices is the number of values among which an equality picks one.
func (c *column) choices() float64 {
	if c.guessed {
		return c.distinct
	}
	return c.domain
}

// measure returns the fraction of rows and the number of values in a span.
func (c *column) measure(s span) (fraction, values float64) {
	if c.span != nil {
		s = s.intersect(*c.span)
	}
	share := s.guess()
	switch point := s.isPoint(); {
	case s.isEmpty():
		return 0, 0
	case c.values != nil && (len(c.values.Frequent) > 0 || !point && len(c.values.Histogram) > 1):
		distinct := c.values.Distinct
		if distinct == 0 {
			distinct = c.distinct
		}
		fraction, values = c.values.measure(s, distinct)
		return min(1, fraction/c.kept*c.present()), values
	case c.bell != nil && (!point || c.bell.whole):
		share = min(1, c.bell.share(s)/c.kept)
	case point:
		share = 1 / c.choices()
	case c.span != nil:
		share = min(1, share/c.span.guess())
	}
	return share * (1 - c.nulls), share * c.choices()
}

// present corrects fractions of values for the NULLs that joins have added or removed since.
func (c *column) present() float64 {
	if c.kept < 1 {
		return 1 - c.nulls
	}
	return (1 - c.nulls) / max(1-c.values.NullFraction, 1e-9)
}

// extent returns a span that holds all the column's values.
func (c *column) extent() span {
	var s span
	if c.values != nil {
		s = c.values.extent()
	}
	if c.span != nil {
		s = s.intersect(*c.span)
	}
	return s
}

// survivors returns how many of the distinct values in some rows are left when a fraction of the rows is kept at
// random.
func survivors(distinct, rows, fraction float64) float64 {
	if fraction >= 1 || distinct <= 1 {
		return distinct
	}
	each := max(1, rows/distinct)
	if each*fraction > 20 {
		return distinct
	}
	return max(1, -distinct*math.Expm1(each*math.Log1p(-fraction)))
}

// clamp keeps x between two bounds, and turns NaN into the lower.
func clamp(x, low, high float64) float64 {
	if x >= low {
		return min(x, high)
	}
	return low
}

// scope gives the estimates of the columns that a condition may read.
type scope interface {
	// column returns nil for an outer column, which is a constant whose value is unknown.
	column(id scalar.ColID) *column
}

// oneValue is a row whose every column has the same value.
type oneValue struct{ value scalar.Value }

func (v *oneValue) Column(scalar.ColID) scalar.Value { return v.value }

func (*oneValue) Param(int) (scalar.Value, error) { return scalar.Null, nil }

func (*oneValue) Estimates() {}

// computable reports whether e may be evaluated while planning.
func computable(e *scalar.Expr) bool {
	return !e.Traits().Has(scalar.Volatile|scalar.SideEffects|scalar.HasSubquery|scalar.Unbound) &&
		e.StableOnlyBySettings() && !needsUnknownOrder(e)
}

// estimatedConstant returns e as a constant if only the session's settings keep it from being one, and else e.
func estimatedConstant(e *scalar.Expr) *scalar.Expr {
	if e.Traits().Has(scalar.Stable) && e.Cols().Empty() && computable(e) {
		if v, err := scalar.Eval(e, new(oneValue)); err == nil {
			return scalar.Const(v, e.Type())
		}
	}
	return e
}

// expression estimates the values of e over the given number of rows.
func expression(e *scalar.Expr, in scope, rows float64) column {
	if id := columnOf(e); id != 0 {
		if c := in.column(id); c != nil {
			return *c
		}
	}
	if e.Traits().Has(scalar.Volatile) {
		return countedColumn(rows)
	}
	if e.Op() == scalar.OpConst {
		return constantColumn(e.Value())
	}
	out := countedColumn(1)
	var last *column
	for id := range e.Cols().All() {
		last = in.column(id)
		if last != nil {
			out.distinct, out.domain = min(rows, out.distinct*last.distinct), min(maxRows, out.domain*last.domain)
			out.guessed = out.guessed || last.guessed
		}
	}
	limit := outcomes(e)
	if last != nil && last.values != nil && e.Cols().Len() == 1 && computable(e) {
		limit = min(limit, last.outcomes(e, 16))
		if limit > out.distinct && e.Type().Kind == scalar.KindText {
			limit = last.outcomes(e, 64)
		}
	}
	if limit <= out.distinct {
		return countedColumn(limit)
	}
	out.domain = min(out.domain, max(rows, limit))
	if e.Cols().Len() > 1 {
		out.domain, out.guessed = min(out.domain, max(rows, 1)), true
	}
	return out
}

func constantColumn(v scalar.Value) column {
	c := countedColumn(1)
	if v.IsNull() {
		c.nulls = 1
	} else {
		c.values = &Column{Distinct: 1, Frequent: []Frequency{{v, 1}}}
	}
	return c
}

// outcomes bounds the number of values of e by its form.
func outcomes(e *scalar.Expr) float64 {
	switch {
	case e.Op() == scalar.OpConst:
		return 1
	case e.Type().Kind == scalar.KindBool:
		return 2
	case e.Op() != scalar.OpCase:
		return maxRows
	}
	args := e.Args()
	n := outcomes(args[len(args)-1])
	for i := 1; i < len(args); i += 2 {
		n += outcomes(args[i])
	}
	return n
}

// outcomes tries e, a function of c alone, on some of its values. If results repeat, there are few others.
func (c *column) outcomes(e *scalar.Expr, tries int) float64 {
	var row oneValue
	results := make([]scalar.Hash, 0, 128)
	c.values.points(tries, func(v scalar.Value, _ float64) {
		row.value = v
		if result, err := scalar.Eval(e, &row); err == nil {
			results = append(results, result.Hash())
		}
	})
	slices.Sort(results)
	var found, once float64
	for i, hash := range results {
		if i == 0 || hash != results[i-1] {
			found++
			if i+1 == len(results) || hash != results[i+1] {
				once++
			}
		}
	}
	tried := float64(len(results))
	if tried < 8 || once > tried*0.8 {
		return maxRows
	}
	return math.Ceil(found / (1 - once/tried) * min(1, c.kept/(1-c.values.NullFraction)))
}
