package reference

import (
	"math"
	"sort"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// framer finds each row's frame in a partition.
type framer struct {
	*partition
	logical.Frame
	start, end func(i int) int
}

func newFramer(p *partition, frame logical.Frame) *framer {
	f := &framer{partition: p, Frame: frame}
	f.start, f.end = f.edge(frame.Start, 0), f.edge(frame.End, 1)
	return f
}

// span returns the frame of row i, before exclusions.
func (f *framer) span(i int) (start, end int) {
	start = f.start(i)
	return start, max(start, f.end(i))
}

// excludes reports whether row j is left out of the frame of row i.
func (f *framer) excludes(i, j int) bool {
	switch f.Exclude {
	case logical.ExcludeCurrentRow:
		return i == j
	case logical.ExcludeGroup:
		return f.groupOf[i] == f.groupOf[j]
	case logical.ExcludeTies:
		return f.groupOf[i] == f.groupOf[j] && i != j
	}
	return false
}

// edge returns where a bound lies for each row. past is 0 for a frame's first row, and 1 for the one after its last.
func (f *framer) edge(bound logical.FrameBound, past int) func(i int) int {
	shift := 0
	switch bound.Kind {
	case logical.UnboundedPreceding:
		return func(int) int { return 0 }
	case logical.UnboundedFollowing:
		return func(int) int { return len(f.rows) }
	case logical.Preceding, logical.Following:
		offset := f.offset(bound, past)
		if f.Unit == logical.RangeFrame {
			return f.rangeEdge(bound, offset, past)
		}
		shift = int(min(offset.Int(), int64(len(f.rows))))
		if bound.Kind == logical.Preceding {
			shift = -shift
		}
	}
	if f.Unit == logical.RowsFrame {
		return func(i int) int { return min(max(i+shift+past, 0), len(f.rows)) }
	}
	return func(i int) int { return f.starts[min(max(f.groupOf[i]+shift+past, 0), len(f.starts)-1)] }
}

func (f *framer) offset(bound logical.FrameBound, past int) scalar.Value {
	offset, which := f.rows[0].eval(bound.Offset), [...]string{"starting", "ending"}[past]
	if offset.IsNull() {
		failf("frame %s offset must not be null", which)
	}
	if !(offset.Float() >= 0) { // NaN too
		failf("frame %s offset must not be negative", which)
	}
	return offset
}

func (f *framer) rangeEdge(bound logical.FrameBound, offset scalar.Value, past int) func(i int) int {
	key, back := f.order[0], bound.Kind == logical.Preceding
	operator := "+"
	if back != key.Desc {
		operator = "-"
	}
	column := f.rows[0].scope.columns.Ref(key.Col)
	moved := must(scalar.Apply(operator, []*scalar.Expr{column, scalar.Const(offset, bound.Offset.Type())}))
	return func(i int) int {
		own := f.rows[i].Column(key.Col)
		if !own.IsFinite() && !offset.IsFinite() && (own.Float() > 0) == (operator == "-") && !math.IsNaN(own.Float()) {
			return f.outermost(column.Type(), past)
		}
		target, err := scalar.Eval(moved, f.rows[i])
		// A target that overflows, or a time of day that wraps, lies beyond every value but NULL.
		beyond := err != nil || !own.IsNull() && offset.Float() > 0 && compareValues(key, target, own) != 0 &&
			(compareValues(key, target, own) < 0) != back
		return sort.Search(len(f.rows), func(j int) bool {
			v := f.rows[j].Column(key.Col)
			switch {
			case !beyond:
				return compareValues(key, v, target) >= past
			case v.IsNull():
				return !key.NullsFirst
			}
			return back
		})
	}
}

// outermost returns the edge where an infinite offset cancels an infinite key: all but NaN and NULL are then inside.
func (f *framer) outermost(t scalar.Type, past int) int {
	key, sign := f.order[0], 2*past-1
	if key.Desc {
		sign = -sign
	}
	return sort.Search(len(f.rows), func(j int) bool {
		return compareValues(key, f.rows[j].Column(key.Col), scalar.Infinity(t, sign)) >= past
	})
}
