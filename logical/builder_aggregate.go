package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Grouped is a relation with grouping keys, which awaits its aggregates.
type Grouped struct {
	input Builder
	keys  []Term
	sets  [][]int
}

// GroupBy names the keys for [Grouped.Aggregate].
func (b Builder) GroupBy(keys ...Term) Grouped { return Grouped{input: b, keys: keys} }

// Sets groups once for each set, which lists positions among the keys, from 0. The keys outside a row's set are NULL,
// and a last column named "grouping_set" holds the set's own position. ROLLUP over two keys is {0, 1}, {0}, {}.
func (g Grouped) Sets(sets ...[]int) Grouped {
	g.sets = sets
	return g
}

// Aggregate yields one row of aggregates over all rows. Each call is an [Fn].
func (b Builder) Aggregate(calls ...Term) Builder { return b.GroupBy().Aggregate(calls...) }

// Aggregate yields the keys and then the calls, in one row for each group. Each call is an [Fn].
func (g Grouped) Aggregate(calls ...Term) Builder {
	return g.input.then("Aggregate", func(s *stage) {
		s.nest()
		var op Aggregate
		fields := s.keyFields(g.keys)
		for _, key := range fields {
			op.Keys = op.Keys.With(key.col)
		}
		for _, t := range calls {
			call := s.call(t)
			if call.Func.Kind != scalar.AggregateFunc {
				s.refuse("%s is not an aggregate function", call.Func.Name)
			}
			op.Calls, fields = append(op.Calls, call), append(fields, field{name: t.name, col: call.Col})
		}
		s.fields = fields
		s.order = nil
		s.clause = HavingClause
		if len(g.sets) == 0 {
			s.add(op)
		} else {
			s.add(g.groupingSets(s, op))
		}
	})
}

// groupingSets returns a's calls over the sets, and points the stage's fields at its columns.
func (g Grouped) groupingSets(s *stage, a Aggregate) GroupingSets {
	op := GroupingSets{Keys: a.Keys.Slice(), Sets: make([]scalar.ColSet, len(g.sets)), Calls: a.Calls}
	op.Cols, op.SetCol = scalar.Map(op.Keys, s.columns.Like), s.columns.New("grouping_set", scalar.Int)
	for i, set := range g.sets {
		for _, at := range set {
			if at < 0 || at >= len(g.keys) {
				s.refuse("a set names position %d, but there are %d keys", at, len(g.keys))
			}
			op.Sets[i] = op.Sets[i].With(s.fields[at].col)
		}
	}
	for i := range g.keys {
		s.fields[i].col = op.Cols[slices.Index(op.Keys, s.fields[i].col)]
	}
	s.fields = append(s.fields, field{name: "grouping_set", col: op.SetCol})
	return op
}

// Over is a window. Its zero value is all rows, in no order.
type Over struct {
	Partition, Order []Term
	// Frame, if nil, is DefaultFrame.
	Frame *Frame
}

// Window adds a column for each call, an [Fn] of a window or aggregate function.
func (b Builder) Window(over Over, calls ...Term) Builder {
	return b.then("Window", func(s *stage) {
		s.nest()
		op := Window{Partition: scalar.Cols(s.keys(over.Partition)...), Order: s.ordering(over.Order)}
		frame := DefaultFrame
		if over.Frame != nil {
			frame = *over.Frame
		}
		for _, t := range calls {
			call := s.call(t)
			if call.Func.Kind == scalar.ScalarFunc || call.Distinct || call.Order != nil {
				s.refuse("%s is not a window function, or an aggregate without Distinct or OrderBy", call.Func.Name)
			}
			op.Calls = append(op.Calls, WindowCall{call, frame})
		}
		for i, call := range op.Calls {
			s.fields = append(s.fields, field{name: calls[i].name, col: call.Col})
		}
		s.add(op)
		s.order, s.clause = nil, QualifyClause
	})
}

func (s *stage) call(t Term) Call {
	if t.function == "" {
		s.refuse("each call must be an Fn; compute with its result in a later step")
	}
	f, args := s.overload(t.function, t.args)
	call := Call{
		Col: s.columns.New(t.name, f.Result), Func: f, Args: args,
		Distinct: t.distinct, Order: s.ordering(t.order),
	}
	if t.filter != nil {
		call.Filter = scalar.And(s.conditions(t.filter)...)
	}
	return call
}

func (s *stage) overload(name string, terms []Term) (*scalar.Func, []*scalar.Expr) {
	var declared []*scalar.Func
	for _, f := range s.catalog.Functions(name) {
		declared = append(declared, f.Func)
	}
	f, args, err := scalar.Resolve(name, s.exprs(terms), declared...)
	s.check(err)
	return f, scalar.Map(args, s.typed)
}
