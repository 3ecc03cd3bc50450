package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Window adds to each row the values of functions over its partition. All its calls share a partition and an order.
type Window struct {
	Partition scalar.ColSet
	Order     Ordering
	Calls     []WindowCall
}

// WindowCall is a window function or an aggregate, over a frame.
type WindowCall struct {
	Call
	Frame Frame
}

// Frame is the rows around the current one that a function sees.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
	Exclude    FrameExclusion
}

// DefaultFrame is RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW.
var DefaultFrame = Frame{End: FrameBound{Kind: CurrentRow}}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units.
const (
	RangeFrame FrameUnit = iota
	RowsFrame
	GroupsFrame
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind BoundKind
	// Offset is set for Preceding and Following.
	Offset *scalar.Expr
}

// BoundKind is where a frame starts or ends.
type BoundKind uint8

// The bounds, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// FrameExclusion is a frame's EXCLUDE clause.
type FrameExclusion uint8

// The exclusions.
const (
	ExcludeNothing FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// Format returns the frame as SQL, with its offsets written by expr.
func (f Frame) Format(expr func(*scalar.Expr) string) string {
	bound := func(b FrameBound) string {
		texts := [...]string{"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING", "UNBOUNDED FOLLOWING"}
		text := texts[b.Kind]
		if b.Offset != nil {
			return expr(b.Offset) + text
		}
		return text
	}
	return [...]string{"RANGE", "ROWS", "GROUPS"}[f.Unit] + " BETWEEN " + bound(f.Start) + " AND " + bound(f.End) +
		[...]string{"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"}[f.Exclude]
}

// Equal reports whether two frames are written alike.
func (f Frame) Equal(o Frame) bool {
	return f.Unit == o.Unit && f.Exclude == o.Exclude && f.Start.Kind == o.Start.Kind && f.End.Kind == o.End.Kind &&
		f.Start.Offset.Equal(o.Start.Offset) && f.End.Offset.Equal(o.End.Offset)
}

// Ranking returns the ranking that the call computes, if it is row_number, rank or dense_rank.
func (c WindowCall) Ranking() (Ranking, bool) {
	for r := RowNumber; r <= DenseRank && c.Func.Kind == scalar.WindowFunc; r++ {
		if c.Func.Name == r.String() {
			return r, true
		}
	}
	return 0, false
}

// IgnoresTies reports whether the call's result is the same however rows that tie are ordered.
func (c WindowCall) IgnoresTies() bool {
	if c.Func.Kind == scalar.AggregateFunc {
		whole := c.Frame.Start.Kind == UnboundedPreceding && c.Frame.End.Kind == UnboundedFollowing
		return !dependOnOrder([]Call{c.Call}) && (c.Frame.Unit != RowsFrame || whole)
	}
	return slices.Contains([]string{"rank", "dense_rank", "percent_rank", "cume_dist"}, c.Func.Name)
}

// SeesWholePartition reports whether a call is an aggregate of all the rows of the partition, in any order.
func (w Window) SeesWholePartition(c WindowCall) bool {
	// Without an order, all rows are peers.
	toEnd := c.Frame.End.Kind == UnboundedFollowing || len(w.Order) == 0 && c.Frame.Equal(DefaultFrame)
	return c.Func.Kind == scalar.AggregateFunc && (c.Func.IgnoresOrder || len(w.Order) == 0) && toEnd &&
		c.Frame.Start.Kind == UnboundedPreceding && c.Frame.Exclude == ExcludeNothing
}

// Name implements Operator.
func (Window) Name() string { return "Window" }

// Derive implements Operator.
func (w Window) Derive(p *Props, inputs []*Props) {
	p.Pass(inputs[0])
	for _, c := range w.Calls {
		_, ranks := c.Ranking()
		p.Define(c.Col, ranks || c.Func.Kind == scalar.AggregateFunc && c.neverNull(inputs[0], false))
		p.Traits |= c.Traits() | scalar.TraitsOf(c.Frame.Start.Offset, c.Frame.End.Offset)
	}
}

// DeriveFacts implements FactDeriver.
func (w Window) DeriveFacts(f *Facts, _ *Props, inputs []*Props) {
	input := inputs[0].Facts()
	f.Inherit(input)
	hasTies := !input.IsKey(w.Partition.Union(w.Order.Cols()))
	for _, c := range w.Calls {
		if r, ok := c.Ranking(); ok && r == RowNumber {
			f.AddKey(w.Partition.With(c.Col))
		}
		f.Arbitrary = f.Arbitrary || hasTies && !c.IgnoresTies()
	}
}

// Reads implements Operator.
func (w Window) Reads() scalar.ColSet {
	cols := w.Partition.Union(w.Order.Cols())
	for _, c := range w.Calls {
		cols = cols.Union(c.Reads()).Union(scalar.ColsOf(c.Frame.Start.Offset, c.Frame.End.Offset))
	}
	return cols
}

// Remap implements Operator.
func (w Window) Remap(m Mapper) Operator {
	return Window{m.Set(w.Partition), m.Order(w.Order), mapEach(w.Calls, func(c WindowCall) WindowCall {
		c.Call = c.remap(m)
		c.Frame.Start.Offset, c.Frame.End.Offset = m.Expr(c.Frame.Start.Offset), m.Expr(c.Frame.End.Offset)
		return c
	})}
}

// Hash implements Operator.
func (w Window) Hash() scalar.Hash { return w.Partition.Hash().Add(uint64(w.Order.Hash())) }

// Equal implements Operator.
func (w Window) Equal(other Operator) bool {
	o, ok := other.(Window)
	return ok && w.Partition == o.Partition && slices.Equal(w.Order, o.Order) &&
		slices.EqualFunc(w.Calls, o.Calls, func(a, b WindowCall) bool {
			return a.equal(b.Call) && a.Frame.Equal(b.Frame)
		})
}

// Describe implements Describer.
func (w Window) Describe(d *Description) {
	d.Cols("per", w.Partition.Slice())
	d.Order("by", w.Order)
	d.Add("compute", texts(w.Calls, func(c WindowCall) string {
		text := c.text(d)
		if !c.Frame.Equal(DefaultFrame) {
			text += " " + c.Frame.Format(d.Expr)
		}
		return aliased(text, d.ColName(c.Col))
	})...)
}
