package normalize

import (
	"math"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// boundCount notes how far a count must go if it is only compared with constants. The rule StopCounting uses that.
var boundCount = rules.Rewrite("BoundCount", rules.Prune,
	func(w *rules.Rewriter, op logical.Operator, n *logical.Node) *logical.Node {
		var room [4]*scalar.Expr
		exprs := room[:0]
		switch op := op.(type) {
		case logical.Filter:
			exprs = op.Conds
		case logical.Project:
			for _, item := range op.Items {
				exprs = append(exprs, item.Expr)
			}
		}
		var bounds countBounds
		bounds.note(w.Columns, exprs)
		if bounds.counts.Empty() {
			return nil
		}
		counts := bounds.counts.Minus(w.Live(bounds.counts)).Minus(readOtherwise(exprs, bounds.counts))
		if input := bounds.apply(n.Inputs[0], counts, false); input != n.Inputs[0] {
			return withInputs(n, input)
		}
		return nil
	}).Doc("Notes that a count is only compared with constants.")

// countBounds has, for each column that may be a count, the least value that no comparison tells from a greater one.
type countBounds struct {
	counts scalar.ColSet
	enough map[scalar.ColID]int64
}

// note takes in the comparisons with constants that are parts of exprs.
func (b *countBounds) note(columns *logical.Columns, exprs []*scalar.Expr) {
	for _, e := range exprs {
		col, enough := comparedCount(e)
		if col == 0 {
			b.note(columns, e.Args())
		} else if columns.Get(col).Table == nil {
			if b.enough == nil {
				b.enough = map[scalar.ColID]int64{}
			}
			b.counts, b.enough[col] = b.counts.With(col), max(b.enough[col], enough)
		}
	}
}

// comparedCount returns the bigint column that e compares with a constant, and the value from which on all are alike.
func comparedCount(e *scalar.Expr) (col scalar.ColID, enough int64) {
	if !e.Op().IsComparison() || e.Arg(0).Type() != scalar.BigInt || !isConst(e.Arg(1)) || isNull(e.Arg(1)) {
		return 0, 0
	}
	count, enough := e.Arg(0), min(e.Arg(1).Value().Int(), math.MaxInt64-1)
	if count.Op() == scalar.OpCoalesce && allConst(count.Args()[1:]) {
		count = count.Arg(0)
	}
	if e.Op() != scalar.OpGe && e.Op() != scalar.OpLt {
		enough++
	}
	return count.Col(), max(enough, 1)
}

// readOtherwise returns the counts with which exprs do more than compare them with a constant.
func readOtherwise(exprs []*scalar.Expr, counts scalar.ColSet) (read scalar.ColSet) {
	for _, e := range exprs {
		if e.Col() != 0 {
			read = read.With(e.Col())
		} else if col, _ := comparedCount(e); col == 0 && e.Cols().Intersects(counts) {
			read = read.Union(readOtherwise(e.Args(), counts))
		}
	}
	return read
}

// apply returns n with a bound on each count(*) that defines one of counts, unless anything on the way reads that.
// An aggregate with keys can stop only in the probe of a join.
func (b *countBounds) apply(n *logical.Node, counts scalar.ColSet, joined bool) *logical.Node {
	counts = counts.Intersect(n.Props().Cols)
	if counts.Empty() {
		return n
	}
	switch op := n.Op.(type) {
	case logical.Aggregate:
		if !joined && !op.Keys.Empty() {
			return n
		}
		op.Calls = slices.Clone(op.Calls)
		for i, c := range op.Calls {
			if counts.Has(c.Col) && c.Enough == 0 && c.CountsRows() && b.enough[c.Col] < math.MaxInt64 {
				op.Calls[i].Enough = b.enough[c.Col]
			}
		}
		return rebuild(n, op, n.Inputs...)
	case logical.Join, logical.Apply:
		joined = true
	case logical.Filter, logical.Project, logical.Fence:
	default:
		return n
	}
	counts = counts.Minus(n.Op.Reads()).Minus(n.Inputs[len(n.Inputs)-1].Props().Outer)
	return n.MapInputs(func(input *logical.Node) *logical.Node { return b.apply(input, counts, joined) })
}
