package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Join pairs rows with those of right. With no condition every pair matches.
// A semi or anti join leaves only the left columns, and a mark join adds one named "mark" to them.
func (b Builder) Join(kind JoinKind, right Builder, conds ...Term) Builder {
	return b.then("Join", func(s *stage) {
		other := right.start(s.environment)
		s.node = New(s.join(kind, other, conds), s.input(), other.input())
	})
}

// RightJoin keeps every row of right. The columns of b still come first.
func (b Builder) RightJoin(right Builder, conds ...Term) Builder {
	return b.then("RightJoin", func(s *stage) {
		other := right.start(s.environment)
		s.node = New(s.join(LeftJoin, other, conds), other.input(), s.input())
	})
}

// Lateral is a Join whose right input may name the columns of b.
func (b Builder) Lateral(kind JoinKind, right Builder, conds ...Term) Builder {
	return b.then("Lateral", func(s *stage) {
		if kind == FullJoin {
			s.refuse("a full join cannot be lateral")
		}
		other := right.start(s.inner())
		s.node = New(Apply{s.join(kind, other, conds)}, s.input(), other.input())
	})
}

// inner returns the environment of a query that sees the columns of s.
func (s *stage) inner() environment { return environment{s.building, s, s.ctes} }

func (s *stage) join(kind JoinKind, right *stage, conds []Term) Join {
	if kind > MarkJoin {
		s.refuse("unknown kind of join")
	}
	s.nest()
	right.nest()
	left := s.fields
	s.fields, s.order, s.clause = slices.Concat(left, right.fields), nil, NoClause
	join := Join{Kind: kind, Conds: s.conditions(conds)}
	if !kind.KeepsRight() {
		s.fields = left
	}
	if kind == MarkJoin {
		join.Mark = s.columns.New("mark", scalar.Bool)
		s.fields = append(s.fields, field{name: "mark", col: join.Mark})
	}
	return join
}

// UnionAll appends the rows of others. Like every set operation it matches columns by position, under the names of b.
func (b Builder) UnionAll(others ...Builder) Builder { return b.combine(Union, true, others) }

// Union yields the distinct rows of b and others.
func (b Builder) Union(others ...Builder) Builder { return b.combine(Union, false, others) }

// Intersect yields the distinct rows that other has too.
func (b Builder) Intersect(other Builder) Builder {
	return b.combine(Intersect, false, []Builder{other})
}

// IntersectAll yields each row as often as the input that has it less often.
func (b Builder) IntersectAll(other Builder) Builder {
	return b.combine(Intersect, true, []Builder{other})
}

// Except yields the distinct rows that other lacks.
func (b Builder) Except(other Builder) Builder { return b.combine(Except, false, []Builder{other}) }

// ExceptAll drops one row for each like row of other.
func (b Builder) ExceptAll(other Builder) Builder { return b.combine(Except, true, []Builder{other}) }

func (b Builder) combine(op SetOp, all bool, others []Builder) Builder {
	return Builder{func(env environment) *stage {
		arms := make([]Arm, 1+len(others))
		var names []string
		for i, operand := range append([]Builder{b}, others...) {
			built, outputs := operand.complete(env, SetOperationBoundary)
			arms[i] = env.columns.armOf(built.node, outputs)
			if i == 0 {
				names = outputNames(outputs)
			}
		}
		node, cols, err := env.columns.Combine(op, all, names, arms...)
		if err != nil {
			refuse("set operation: %w", err)
		}
		return stageOf(env, node, names, cols)
	}}
}
