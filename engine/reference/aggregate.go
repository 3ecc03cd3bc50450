package reference

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// accumulator computes one call over one group or frame.
type accumulator struct {
	call  *logical.Call
	state scalar.Accumulator
	seen  keySet
	// held are the rows of a call with an order, which wait for the rest.
	held []*Row
}

func newAccumulator(call *logical.Call) *accumulator {
	if call.Func.Accumulate == nil {
		failf("aggregate %s cannot be evaluated here", call.Func.Name)
	}
	if call.Func.ComparesArguments() {
		requireOrder(call.Func.Result)
	}
	a := &accumulator{call: call, state: call.Func.Accumulate()}
	if call.Distinct {
		a.seen.types = mapped(call.Args, (*scalar.Expr).Type)
	}
	return a
}

func (a *accumulator) add(row *Row) {
	switch {
	case a.call.Filter != nil && !row.eval(a.call.Filter).Bool():
	case len(a.call.Order) > 0:
		row.scope.requireOrders(a.call.Order)
		a.held = append(a.held, row)
	default:
		a.feed(row)
	}
}

func (a *accumulator) feed(row *Row) {
	args := row.evalAll(a.call.Args)
	if a.call.Func.Strict && hasNull(args) || a.call.Distinct && !a.seen.add(args) {
		return
	}
	check(a.state.Add(args))
}

func (a *accumulator) result() scalar.Value {
	for row := range sorted(slices.Values(a.held), a.call.Order) {
		a.feed(row)
	}
	a.held = nil
	return must(a.state.Result())
}

// group computes all the calls of an aggregate over one group.
type group []*accumulator

func newGroup(calls []logical.Call) group {
	g := make(group, len(calls))
	for i := range calls {
		g[i] = newAccumulator(&calls[i])
	}
	return g
}

func (g group) add(row *Row) {
	for _, a := range g {
		a.add(row)
	}
}

// finish returns keys with the calls' results.
func (g group) finish(keys *Row) *Row {
	cols := mapped(g, func(a *accumulator) scalar.ColID { return a.call.Col })
	return keys.With(cols, mapped(g, (*accumulator).result))
}

// hashAggregate yields a row for an empty input if it has no keys.
func (s *scope) hashAggregate(input Rows, op logical.Aggregate) Rows {
	if op.Keys.Empty() {
		return s.streamAggregate(input, op)
	}
	return deferred(func() Rows {
		keys := op.Keys.Slice()
		table := groups[group]{types: s.typesOf(keys)}
		for row := range input {
			e, added := table.at(row.pick(keys))
			if added {
				e.value = newGroup(op.Calls)
			}
			e.value.add(row)
		}
		return mapRows(slices.Values(table.entries), func(e *entry[group]) *Row {
			return e.value.finish(s.row(keys, e.key))
		})
	})
}

// streamAggregate starts a group wherever the keys change.
func (s *scope) streamAggregate(input Rows, op logical.Aggregate) Rows {
	return func(yield func(*Row) bool) {
		keys, g := op.Keys.Slice(), newGroup(op.Calls)
		types := s.typesOf(keys)
		var current []scalar.Value
		for row := range input {
			switch key := row.pick(keys); {
			case current == nil:
				current = key
			case !types.same(key, current):
				if !yield(g.finish(s.row(keys, current))) {
					return
				}
				current, g = key, newGroup(op.Calls)
			}
			g.add(row)
		}
		if current != nil || len(keys) == 0 {
			yield(g.finish(s.row(keys, current)))
		}
	}
}

// groupingSets leaves the row of an empty set to the first worker, where its input then lies.
func (s *scope) groupingSets(input Rows, op logical.GroupingSets, worker int) Rows {
	cols := append(slices.Clone(op.Cols), op.SetCol)
	return deferred(func() Rows {
		rows := slices.Collect(input)
		return concat(len(op.Sets), func(i int) Rows {
			set := op.Sets[i]
			if set.Empty() && worker > 0 && len(rows) == 0 {
				return slices.Values(rows)
			}
			return mapRows(s.hashAggregate(slices.Values(rows), logical.Aggregate{Keys: set, Calls: op.Calls}),
				func(row *Row) *Row {
					values := mapped(op.Keys, func(key scalar.ColID) scalar.Value {
						if set.Has(key) {
							return row.Column(key)
						}
						return scalar.Null
					})
					return row.With(cols, append(values, scalar.IntValue(int64(i))))
				})
		})
	})
}
