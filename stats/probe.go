package stats

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// The limits on the work that one condition may do on a sample.
const (
	// maxRanges is how many ranges of ranks are tested, at about a microsecond each.
	maxRanges = 32
	// maxEvaluations is how often the evaluator is called. It stops at a quarter of that if enough rows have passed.
	maxEvaluations = 256
	enoughPassed   = 16
)

// ranges returns how many ranges of ranks cond comes down to, or more than maxRanges if it does not.
func (s *scan) ranges(cond *scalar.Expr) int {
	const never = maxRanges + 1
	operand := cond
	switch op := cond.Op(); op {
	case scalar.OpAnd, scalar.OpOr, scalar.OpNot:
		n := 0
		for _, arg := range cond.Args() {
			n += s.ranges(arg)
			if n > maxRanges {
				break
			}
		}
		return n
	case scalar.OpIn, scalar.OpNe:
		nullOrVariable := func(e *scalar.Expr) bool { return e.Op() != scalar.OpConst || e.Value().IsNull() }
		if slices.ContainsFunc(cond.Args()[1:], nullOrVariable) {
			return never
		}
		operand = cond.Arg(0)
	case scalar.OpIsNull:
		operand = cond.Arg(0)
	case scalar.OpColumn:
	default:
		if id, within, ok := asSpan(cond); ok && s.sampled(id) != nil && within.by == (comparator{}) {
			return 1
		}
		return never
	}
	if s.sampled(columnOf(operand)) == nil || comparatorOf(operand.Type(), scalar.OpEq) != (comparator{}) {
		return never
	}
	return max(1, len(cond.Args())-1)
}

// keep clears the rows of b for which cond, which must come down to ranges, does not have the given truth.
func (s *scan) keep(b bitmap, cond *scalar.Expr, truth bool) {
	args := cond.Args()
	switch op := cond.Op(); op {
	case scalar.OpNot:
		s.keep(b, args[0], !truth)
	case scalar.OpAnd, scalar.OpOr:
		if (op == scalar.OpOr) == truth {
			b.union(len(args), func(i int, arm bitmap) { s.keep(arm, args[i], truth) }, &s.est.scratch)
			return
		}
		for _, arg := range args {
			s.keep(b, arg, truth)
		}
	case scalar.OpIsNull:
		if c := s.sampled(columnOf(args[0])); truth {
			c.keepRank(b, len(c.values))
		} else {
			c.keepRanks(b, 0, len(c.values))
		}
	case scalar.OpColumn:
		s.sampled(cond.Col()).keepSpan(b, spanOf(scalar.OpEq, scalar.BoolValue(truth)))
	case scalar.OpIn, scalar.OpNe:
		c := s.sampled(columnOf(args[0]))
		itemSpan := func(i int) span { return spanOf(scalar.OpEq, args[i+1].Value()) }
		s.keepWhere(b, c, truth == (op == scalar.OpIn), len(args)-1, itemSpan)
	default:
		id, within, _ := asSpan(cond)
		s.keepWhere(b, s.sampled(id), truth, 1, func(int) span { return within })
	}
}

func (c *sampledColumn) keepSpan(b bitmap, s span) {
	from, to := s.within(len(c.values), c.valueAt)
	c.keepRanks(b, from, to)
}

// keepWhere keeps the rows whose value is inside one of n spans or, if inside is false, those with any other but NULL.
func (s *scan) keepWhere(b bitmap, c *sampledColumn, inside bool, n int, spans func(int) span) {
	switch {
	case inside && n == 1:
		c.keepSpan(b, spans(0))
	case inside:
		b.union(n, func(i int, arm bitmap) { c.keepSpan(arm, spans(i)) }, &s.est.scratch)
	default:
		found := s.est.scratch.get(len(b))
		copy(found, b)
		s.keepWhere(found, c, true, n, spans)
		c.keepRanks(b, 0, len(c.values))
		for i, word := range found {
			b[i] &^= word
		}
		s.est.scratch.put(found)
	}
}

// evaluable reports whether the sample has all that cond needs.
func (s *scan) evaluable(cond *scalar.Expr) bool {
	for id := range cond.Cols().All() {
		if s.sampled(id) == nil {
			return false
		}
	}
	return computable(cond) && !cond.Cols().Empty() && !s.hasForeignCall(cond)
}

// hasForeignCall reports whether e calls a function that cannot be evaluated, or that a FuncEstimator knows better.
func (s *scan) hasForeignCall(e *scalar.Expr) bool {
	if e.Op() == scalar.OpCall {
		if _, claimed := s.est.callSelectivity(e, &s.relation); claimed || e.Func().Eval == nil && e.Func().Estimate == nil {
			return true
		}
	}
	return slices.ContainsFunc(e.Args(), s.hasForeignCall)
}

// sampleRow evaluates a condition on rows of a sample.
type sampleRow struct {
	scan       *scan
	cond       *scalar.Expr
	row, words int
	// only is the one column that the condition reads, or nil, and value is its value.
	only  *sampledColumn
	value scalar.Value
	// literal is a text without which a LIKE does not match, and negated says that the condition is NOT LIKE.
	literal string
	negated bool
}

func (s *scan) newSampleRow(cond *scalar.Expr) *sampleRow {
	r := &sampleRow{scan: s, cond: cond, words: len(s.sample().weights)}
	if cond.Cols().Len() == 1 {
		r.only = s.sampled(cond.Cols().First())
	}
	r.negated = cond.Op() == scalar.OpNot
	if r.negated {
		cond = cond.Arg(0)
	}
	if cond.Op() == scalar.OpLike && cond.Arg(0).Col() != 0 && cond.Arg(1).Op() == scalar.OpConst {
		isSpecial := func(c rune) bool { return c == '%' || c == '_' || c == '\\' }
		for part := range strings.FieldsFuncSeq(cond.Arg(1).Value().Text(), isSpecial) {
			if len(part) > len(r.literal) {
				r.literal = part
			}
		}
	}
	return r
}

// Column implements scalar.Env.
func (r *sampleRow) Column(id scalar.ColID) scalar.Value {
	if r.only != nil {
		return r.value
	}
	return r.scan.sampled(id).value(r.row, r.words)
}

// Param implements scalar.Env.
func (*sampleRow) Param(int) (scalar.Value, error) { return scalar.Null, nil }

// Estimates implements scalar.EstimateEnv.
func (*sampleRow) Estimates() {}

func (r *sampleRow) holdsOn(v scalar.Value) bool {
	r.value = v
	if r.literal != "" && !strings.Contains(v.Text(), r.literal) {
		return r.negated && !v.IsNull()
	}
	result, err := scalar.Eval(r.cond, r)
	return err == nil && result.Bool()
}

func (r *sampleRow) holdsAt(row int) bool {
	r.row = row
	if r.only != nil {
		return r.holdsOn(r.only.value(row, r.words))
	}
	return r.holdsOn(scalar.Null)
}

// keepByValue evaluates the condition once for each value of its column, if there are few and they fall into few
// ranges.
func (r *sampleRow) keepByValue(b bitmap, candidates int) bool {
	c := r.only
	if c == nil || len(c.values) > min(candidates, maxEvaluations) {
		return false
	}
	edges := make([]int, 0, maxRanges+2)
	for rank := 0; rank <= len(c.values); rank++ {
		v := scalar.Null
		if rank < len(c.values) {
			v = c.values[rank]
		}
		if inside := len(edges)%2 == 1; r.holdsOn(v) != inside {
			edges = append(edges, rank)
			if len(edges) > maxRanges/2 {
				return false
			}
		}
	}
	edges = append(edges, len(c.values)+1)
	b.union(len(edges)/2, func(i int, arm bitmap) { c.keepRanks(arm, edges[2*i], edges[2*i+1]) }, &r.scan.est.scratch)
	return true
}

// try evaluates the condition on the candidate rows in b, or on evenly spaced ones. It returns those that it tried and
// those that passed, and clears the others from b only if it tried all.
func (r *sampleRow) try(b bitmap, candidates tally) (tried, passed tally) {
	s := r.scan.sample()
	if r.keepByValue(b, candidates.rows) {
		return candidates, s.tally(b)
	}
	const rounds = 4
	whole := candidates.rows <= maxEvaluations/2
	stride := max(rounds, rounds*candidates.rows/maxEvaluations)
	for round := 0; round < rounds && passed.rows < enoughPassed; round++ {
		skip := round * stride / rounds
		if whole {
			stride, round = 1, rounds
		}
		for i, word := range b {
			for n := bits.OnesCount64(word); skip < n; skip = stride - 1 {
				for n -= skip + 1; skip > 0; skip-- {
					word &= word - 1
				}
				bit := bits.TrailingZeros64(word)
				word &= word - 1
				tried = tally{tried.rows + 1, tried.weight + s.weights[i]}
				if r.holdsAt(i*64 + bit) {
					passed = tally{passed.rows + 1, passed.weight + s.weights[i]}
				} else if whole {
					b[i] &^= 1 << bit
				}
			}
			skip -= bits.OnesCount64(word)
		}
	}
	return tried, passed
}
