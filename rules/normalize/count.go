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
		for _, e := range exprs {
			if bounded := boundCounts(w, n, e, exprs); bounded != nil {
				return bounded
			}
		}
		return nil
	}).Doc("Notes that a count is only compared with constants.")

// boundCounts bounds a count that a part of e compares, if that is all that n's expressions and those above do with it.
func boundCounts(w *rules.Rewriter, n *logical.Node, e *scalar.Expr, all []*scalar.Expr) *logical.Node {
	col, _ := comparedCount(e)
	if col != 0 && w.Columns.Get(col).Table == nil && w.Live(scalar.Cols(col)).Empty() {
		if input := withEnough(n.Inputs[0], col, enoughFor(all, col), false); input != nil {
			return withInputs(n, input)
		}
	}
	for _, arg := range e.Args() {
		if len(arg.Args()) == 0 {
			continue
		}
		if bounded := boundCounts(w, n, arg, all); bounded != nil {
			return bounded
		}
	}
	return nil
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

// enoughFor returns the least value of a count that the expressions cannot tell from any greater, or MaxInt64.
func enoughFor(exprs []*scalar.Expr, count scalar.ColID) (enough int64) {
	for _, e := range exprs {
		switch col, own := comparedCount(e); {
		case col == count:
			enough = max(enough, own)
		case e.Col() == count:
			return math.MaxInt64
		case e.Cols().Has(count):
			enough = max(enough, enoughFor(e.Args(), count))
		}
	}
	return enough
}

// withEnough returns n with a bound on the count(*) that defines col, or nil if anything on the way reads that.
// An aggregate with keys can stop only in the probe of a join.
func withEnough(n *logical.Node, col scalar.ColID, enough int64, joined bool) *logical.Node {
	switch op := n.Op.(type) {
	case logical.Aggregate:
		at := slices.IndexFunc(op.Calls, func(c logical.Call) bool { return c.Col == col })
		if at < 0 || enough == math.MaxInt64 || op.Calls[at].Enough != 0 || !op.Calls[at].CountsRows() ||
			!joined && !op.Keys.Empty() {
			return nil
		}
		op.Calls = slices.Clone(op.Calls)
		op.Calls[at].Enough = enough
		return logical.New(op, n.Inputs...)
	case logical.Join, logical.Apply:
		joined = true
	case logical.Filter, logical.Project, logical.Fence:
	default:
		return nil
	}
	at := slices.IndexFunc(n.Inputs, func(input *logical.Node) bool { return input.Props().Cols.Has(col) })
	if at < 0 || n.Op.Reads().Has(col) || n.Inputs[len(n.Inputs)-1].Props().Outer.Has(col) {
		return nil
	}
	inputs := slices.Clone(n.Inputs)
	inputs[at] = withEnough(inputs[at], col, enough, joined)
	if inputs[at] == nil {
		return nil
	}
	return logical.New(n.Op, inputs...)
}
