package stats

import (
	"math"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

type aggregate struct {
	relation
	keys  scalar.ColSet
	calls []logical.Call
	input *relation
}

func (a *aggregate) estimateRows() float64 {
	if a.keys.Empty() {
		return 1
	}
	return a.input.Distinct(a.keys)
}

func (a *aggregate) estimateColumn(id scalar.ColID) column {
	if !a.keys.Has(id) {
		return resultOf(callFor(a.calls, id), a.input, a.Rows())
	}
	c := a.input.columnOrUnknown(id)
	if a.keys.Len() == 1 {
		// Each value is now as frequent as any other.
		c.nulls = min(c.nulls, 1/max(1, a.Rows()))
		if c.guessed {
			c.domain, c.guessed = c.distinct, false
		}
		if c.values != nil && len(c.values.Frequent) > 0 && c.distinct > 1 && !c.isOrdered() {
			c.values, c.kept = nil, 1
		}
	}
	return c
}

func (a *aggregate) estimateGroups(cols scalar.ColSet) float64 {
	if cols.SubsetOf(a.keys) {
		return a.input.Distinct(cols)
	}
	return a.input.Distinct(cols.Intersect(a.keys)) * a.independentGroups(cols.Minus(a.keys))
}

func callFor(calls []logical.Call, id scalar.ColID) logical.Call {
	return calls[slices.IndexFunc(calls, func(c logical.Call) bool { return c.Col == id })]
}

// resultOf estimates the values that a call has on the given number of groups of input.
func resultOf(call logical.Call, input *relation, groups float64) column {
	size := max(1, input.Rows()/max(1, groups))
	// Groups are taken to differ in size by half of what they have beyond one row.
	spread := max((size-1)/2, math.Sqrt(size-1), 0.1)
	out := countedColumn(groups)
	out.guessed = true
	if call.Func.Name == "count" {
		out = countedColumn(min(groups, 1+4*spread))
		out.bell = &bell{size, spread, true}
		return out
	}
	if len(call.Args) != 1 {
		return out
	}
	arg := expression(call.Args[0], input, input.Rows())
	if call.Func.Name == "min" || call.Func.Name == "max" {
		arg.scan = nil
		return arg
	}
	var b bell
	ok := arg.bell != nil
	if ok {
		b = *arg.bell
	} else if arg.values != nil && call.Args[0].Type().IsNumeric() {
		b, ok = arg.values.bell()
	}
	switch {
	case ok && call.Func.Name == "sum":
		out.bell = &bell{mean: size * b.mean, deviation: math.Hypot(math.Sqrt(size)*b.deviation, spread*b.mean)}
	case ok && call.Func.Name == "avg":
		out.bell = &bell{mean: b.mean, deviation: b.deviation / math.Sqrt(min(size, 16))}
	}
	return out
}

type groupingSets struct {
	relation
	op    logical.GroupingSets
	input *relation
}

// groupsOf adds up the combinations of the given keys in each set that has the column must, or in all if that is zero.
func (g *groupingSets) groupsOf(keys scalar.ColSet, must scalar.ColID) float64 {
	count := 0.0
	for _, set := range g.op.Sets {
		if must == 0 || set.Has(must) {
			count += max(1, g.input.Distinct(set.Intersect(keys)))
		}
	}
	return count
}

func (g *groupingSets) estimateRows() float64 { return g.groupsOf(scalar.Cols(g.op.Keys...), 0) }

func (g *groupingSets) estimateColumn(id scalar.ColID) column {
	if id == g.op.SetCol {
		return countedColumn(float64(len(g.op.Sets)))
	}
	i := slices.Index(g.op.Cols, id)
	if i < 0 {
		return resultOf(callFor(g.op.Calls, id), g.input, g.Rows())
	}
	c := g.input.columnOrUnknown(g.op.Keys[i])
	c.nulls = 1 - (1-c.nulls)*g.groupsOf(scalar.Cols(g.op.Keys...), g.op.Keys[i])/g.Rows()
	return c
}

func (g *groupingSets) estimateGroups(cols scalar.ColSet) float64 { return g.independentGroups(cols) }

type window struct {
	relation
	op    logical.Window
	input *relation
}

func (w *window) estimateRows() float64 { return w.input.Rows() }

func (w *window) estimateColumn(id scalar.ColID) column {
	i := slices.IndexFunc(w.op.Calls, func(c logical.WindowCall) bool { return c.Col == id })
	if i < 0 {
		return *w.input.column(id)
	}
	if call := w.op.Calls[i]; call.Func.Kind == scalar.AggregateFunc && len(w.op.Order) == 0 {
		return resultOf(call.Call, w.input, w.input.Distinct(w.op.Partition))
	} else if _, ranks := call.Ranking(); !ranks {
		return unknownColumn(w.Rows())
	}
	c := countedColumn(w.Rows() / max(1, w.input.Distinct(w.op.Partition)))
	bounds := []scalar.Value{scalar.IntValue(1), scalar.DoubleValue(c.distinct)}
	c.values = &Column{Distinct: c.distinct, Histogram: bounds}
	return c
}

func (w *window) estimateGroups(cols scalar.ColSet) float64 {
	var own scalar.ColSet
	for _, call := range w.op.Calls {
		own = own.With(call.Col)
	}
	return w.input.Distinct(cols.Minus(own)) * w.independentGroups(cols.Intersect(own))
}
