package scalar

import (
	"fmt"
	"math"
	"slices"
)

func (l library) addOrderedSets() {
	orderedSet := func(name string, t Type, pick picker, direct ...Type) {
		f := l.aggregate(name, t, nil, append([]Type{t, Bool}, direct...)...)
		f.comparesBy(func(f *Func, compare comparator) {
			f.Accumulate = func() Accumulator { return &sortedGroup{pick: pick, compare: compare} }
		})
		f.OrderedSet = true
		if direct != nil {
			f.Traits, f.CannotFail = Fallible, constantAt(2, func(v Value) bool { return isFraction(v.Float()) })
		}
	}
	orderedSet("percentile_cont", Double, between(interpolateFloats), Double)
	orderedSet("percentile_cont", Interval, between(interpolateIntervals), Double)
	orderedSet("percentile_disc", AnyType, firstReaching, Double)
	orderedSet("mode", AnyType, commonest)
}

func isFraction(f float64) bool { return f >= 0 && f <= 1 }

// picker returns the result of a group that is sorted.
type picker func(*sortedGroup) (Value, error)

type sortedGroup struct {
	pick       picker
	compare    comparator
	values     []Value
	descending bool
	fraction   float64
}

func (g *sortedGroup) Add(args []Value) error {
	g.values, g.descending, g.fraction = append(g.values, args[0]), args[1].Bool(), optional(args, 2, Null).Float()
	if !isFraction(g.fraction) {
		return fmt.Errorf("percentile value %v is not between 0 and 1", g.fraction)
	}
	return nil
}

func (g *sortedGroup) Result() (Value, error) {
	if len(g.values) == 0 {
		return Null, nil
	}
	slices.SortFunc(g.values, g.compare)
	if g.descending {
		slices.Reverse(g.values)
	}
	return g.pick(g)
}

func between(interpolate func(low, high Value, share float64) (Value, error)) picker {
	return func(g *sortedGroup) (Value, error) {
		sorted := g.values
		at, share := math.Modf(g.fraction * float64(len(sorted)-1))
		if share == 0 {
			return sorted[int(at)], nil
		}
		return interpolate(sorted[int(at)], sorted[int(at)+1], share)
	}
}

func interpolateFloats(low, high Value, share float64) (Value, error) {
	// The conversion forbids a fused step.
	return DoubleValue(low.Float() + float64(share*(high.Float()-low.Float()))), nil
}

func interpolateIntervals(low, high Value, share float64) (Value, error) {
	gap, err := minus(addIntervals)([]Value{high, low})
	if err == nil {
		gap, err = multiplyInterval(gap, DoubleValue(share))
	}
	if err != nil {
		return Null, err
	}
	return addIntervals(low, gap)
}

func firstReaching(g *sortedGroup) (Value, error) {
	return g.values[max(int(math.Ceil(g.fraction*float64(len(g.values))))-1, 0)], nil
}

// commonest returns the first of the values that occur most often.
func commonest(g *sortedGroup) (Value, error) {
	sorted := g.values
	best, most, start := sorted[0], 0, 0
	for i, v := range sorted {
		if g.compare(v, sorted[start]) != 0 {
			start = i
		}
		if i-start > most {
			best, most = sorted[start], i-start
		}
	}
	return best, nil
}
