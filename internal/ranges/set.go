package ranges

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Set is a set of values of one type.
type Set struct {
	// Spans are in ascending order, and do not touch.
	Spans []Span
	Null  bool
}

// Span has the values between two cuts.
type Span struct{ From, To Cut }

// Cut is the place just before a value, or just After it. With a NULL it lies before or after all values.
type Cut struct {
	Value scalar.Value
	After bool
}

var (
	first, last = Cut{}, Cut{After: true}
	anyValue    = []Span{{first, last}}
	everything  = Set{anyValue, true}
)

func point(v scalar.Value) Span { return Span{Cut{v, false}, Cut{v, true}} }

// IsPoint reports whether the span has just the value of its cuts.
func (s Span) IsPoint() bool { return !s.From.Value.IsNull() && s.From.Value == s.To.Value }

// IsEmpty reports whether the set has no value, and no NULL.
func (s Set) IsEmpty() bool { return len(s.Spans) == 0 && !s.Null }

// HasAnyValue reports whether the set has every value other than NULL.
func (s Set) HasAnyValue() bool { return slices.Equal(s.Spans, anyValue) }

func (c Cut) side() int {
	if c.After {
		return 1
	}
	return -1
}

func (c Cut) compare(o Cut, t scalar.Type) int {
	switch {
	case c.Value.IsNull() && !o.Value.IsNull():
		return c.side()
	case o.Value.IsNull() && !c.Value.IsNull():
		return -o.side()
	}
	if order := t.Compare(c.Value, o.Value); order != 0 {
		return order
	}
	return c.side() - o.side()
}

// Intersect returns the values of type t that both sets have.
func (s Set) Intersect(o Set, t scalar.Type) Set {
	both := Set{Null: s.Null && o.Null}
	for a, b := s.Spans, o.Spans; len(a) > 0 && len(b) > 0; a = a[1:] {
		if a[0].To.compare(b[0].To, t) > 0 {
			a, b = b, a
		}
		shared := a[0]
		if shared.From.compare(b[0].From, t) < 0 {
			shared.From = b[0].From
		}
		if shared.From.compare(shared.To, t) < 0 {
			both.Spans = append(both.Spans, shared)
		}
	}
	return both
}

// merged sorts spans in place, and joins those that touch.
func merged(spans []Span, t scalar.Type) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.From.compare(b.From, t) })
	kept := spans[:0]
	for _, span := range spans {
		switch end := len(kept) - 1; {
		case end < 0 || kept[end].To.compare(span.From, t) < 0:
			kept = append(kept, span)
		case kept[end].To.compare(span.To, t) < 0:
			kept[end].To = span.To
		}
	}
	return kept
}

// gaps returns the values that merged spans leave out.
func gaps(spans []Span) (others []Span) {
	from := first
	for _, span := range spans {
		if span.From != from {
			others = append(others, Span{from, span.From})
		}
		from = span.To
	}
	if from != last {
		others = append(others, Span{from, last})
	}
	return others
}
