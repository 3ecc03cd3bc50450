package sqlgen

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// care is how much SQL a floating decimal is worth. Its fraction takes an engine about a millisecond to plan, so it is
// written only where the last digit can change more than itself.
type care uint8

const (
	// decidesAndShown is exact where it comes out even, and elsewhere has the engine's own digits.
	decidesAndShown care = iota
	// onlyDecides is the nearest double, which compares and rounds as the exact value does.
	onlyDecides
	// onlyShown is the engine's own value.
	onlyShown
	// followsExact is shown, but made of a column that decidesAndShown, and so may not hold the engine's own value. It
	// is the nearest double where that column came out even, and elsewhere the engine's own value.
	followsExact
)

// careInside returns the care that an expression needs of its arguments, if that is not what is needed of itself.
func careInside(e *scalar.Expr) (care, bool) {
	switch op := e.Op(); {
	case op.IsComparison(), op == scalar.OpNotDistinct, op == scalar.OpIn:
		return onlyDecides, true
	case op == scalar.OpCast:
		return onlyDecides, e.Type().IsInteger() || e.Type().Kind == scalar.KindDecimal
	case op != scalar.OpCall:
		return 0, false
	case isRounding(e.Func().Name):
		return onlyDecides, true
	}
	return decidesAndShown, slices.Contains([]string{"nullif", "greatest", "least", "%", "mod"}, e.Func().Name)
}

// taking sets the care until the function that it returns is called.
func (g *generator) taking(c care) (restore func()) {
	before := g.care
	g.care = c
	return func() { g.care = before }
}

// careFor returns the care that the value of a column needs.
func (g *generator) careFor(col scalar.ColID) care {
	if g.dialect.native || g.typeOf(col).Kind != scalar.KindDecimal {
		return decidesAndShown
	}
	switch u := g.columnUses(); {
	case !u.deciding.Has(col) && !g.evened.Empty() && u.withSources(scalar.Cols(col)).Intersects(g.evened):
		return followsExact
	case !u.deciding.Has(col):
		return onlyShown
	case !u.shown.Has(col):
		return onlyDecides
	}
	return decidesAndShown
}

// noteEvened records a column whose term has just been written with the current care.
func (g *generator) noteEvened(col scalar.ColID, t term) term {
	if g.care == decidesAndShown && t.scale == floating {
		g.evened = g.evened.With(col)
	}
	return t
}

func (g *generator) columnUses() *uses {
	if g.uses == nil {
		g.uses = usesIn(g.plan)
	}
	return g.uses
}

// uses says which columns have a part in a decision, which in the result, and which in an expression that can fail.
type uses struct {
	deciding, shown, failing scalar.ColSet
	// sources holds the columns from which the value of each is computed.
	sources map[scalar.ColID]scalar.ColSet
}

func usesIn(plan *physical.Plan) *uses {
	u := &uses{sources: map[scalar.ColID]scalar.ColSet{}}
	for n := range plan.Root.All() {
		u.note(n.Op)
		u.failing = u.failing.Union(fallibleReads(n))
	}
	for _, out := range plan.Output {
		u.shown = u.shown.With(out.Col)
	}
	u.deciding, u.shown, u.failing = u.withSources(u.deciding), u.withSources(u.shown), u.withSources(u.failing)
	return u
}

func (u *uses) note(op physical.Operator) {
	switch op := op.(type) {
	case physical.Sort, physical.TopN, physical.Limit, physical.Exchange, physical.CTEProducer:
	case physical.Project:
		for _, it := range op.Items {
			u.noteValue(it.Col, it.Expr)
		}
	case physical.UnionAll:
		for _, from := range op.From {
			u.noteCopies(op.Cols, from)
		}
	case physical.CTEConsumer:
		u.noteCopies(op.Cols, op.From)
	default:
		u.deciding = u.deciding.Union(op.Reads())
		for _, call := range callsOf(op) {
			u.sources[call.Col] = scalar.ColsOf(call.Args...)
		}
	}
}

func callsOf(op physical.Operator) (calls []logical.Call) {
	switch op := op.(type) {
	case physical.HashAggregate:
		return op.Calls
	case physical.PartitionwiseAggregate:
		return op.Calls
	case physical.StreamAggregate:
		return op.Calls
	case physical.TopNAggregate:
		return op.Aggregate.Calls
	case physical.GroupingSets:
		return op.Calls
	case physical.Window:
		for _, call := range op.Calls {
			calls = append(calls, call.Call)
		}
	}
	return calls
}

func (u *uses) noteCopies(cols, from []scalar.ColID) {
	for i, source := range from {
		u.sources[cols[i]] = u.sources[cols[i]].With(source)
	}
}

func (u *uses) noteValue(col scalar.ColID, e *scalar.Expr) {
	c, decides := careInside(e)
	if decides {
		u.deciding = u.deciding.Union(e.Cols())
	}
	switch {
	case decides && c == onlyDecides:
	case e.Op() == scalar.OpColumn:
		u.sources[col] = u.sources[col].With(e.Col())
	default:
		for _, arg := range e.Args() {
			u.noteValue(col, arg)
		}
	}
}

func (u *uses) withSources(cols scalar.ColSet) scalar.ColSet {
	for added := cols; !added.Empty(); {
		var next scalar.ColSet
		for col := range added.All() {
			next = next.Union(u.sources[col])
		}
		added = next.Minus(cols)
		cols = cols.Union(next)
	}
	return cols
}
