package normalize

import (
	"math"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// dropCountArgument frees a count from reading its argument, which an index may lack. Above a join the argument is kept, since
// it tells the rules for aggregates which input is counted.
var dropCountArgument = rules.Rewrite("DropCountArgument", rules.Simplify,
	func(_ *rules.Rewriter, op logical.Aggregate, n *logical.Node) *logical.Node {
		at := slices.IndexFunc(op.Calls, func(c logical.Call) bool {
			return c.Func.Name == "count" && c.Func.IsBuiltin() && len(c.Args) == 1 && !c.Distinct &&
				(isConst(c.Args[0]) && !isNull(c.Args[0]) ||
					isLeaf(n.Inputs[0]) && n.Inputs[0].Props().NotNull.Has(c.Args[0].Col()))
		})
		if at < 0 {
			return nil
		}
		op.Calls = slices.Clone(op.Calls)
		op.Calls[at].Func, op.Calls[at].Args = scalar.Builtin("count"), nil
		return logical.New(op, n.Inputs...)
	}).Doc("Makes count(*) of a count of a value that is never NULL.")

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
		bounds := countBounds{columns: w.Columns}
		bounds.note(exprs)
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
	columns *logical.Columns
	counts  scalar.ColSet
	enough  map[scalar.ColID]int64
}

// note takes in the comparisons with constants that are parts of exprs.
func (b *countBounds) note(exprs []*scalar.Expr) {
	for _, e := range exprs {
		col, enough, rest := comparedCount(e)
		b.note(rest)
		if col != 0 && b.columns.Get(col).Table == nil {
			if b.enough == nil {
				b.enough = map[scalar.ColID]int64{}
			}
			b.counts, b.enough[col] = b.counts.With(col), max(b.enough[col], enough)
		}
	}
}

// comparedCount returns the bigint column that e compares with a constant, and the value from which on all are alike.
// The rest are the parts of e that may read columns in other ways.
func comparedCount(e *scalar.Expr) (col scalar.ColID, enough int64, rest []*scalar.Expr) {
	isCapped := e.Op() == scalar.OpCall && e.Func().Name == "least" && e.Func().IsBuiltin() && len(e.Args()) == 2
	if !isCapped && !e.Op().IsComparison() || e.Arg(0).Type() != scalar.BigInt || !isConst(e.Arg(1)) || isNull(e.Arg(1)) {
		return 0, 0, e.Args()
	}
	count, enough := e.Arg(0), min(e.Arg(1).Value().Int(), math.MaxInt64-1)
	if count.Op() == scalar.OpCase && len(count.Args()) == 3 && isConst(count.Arg(2)) {
		rest, count = count.Args()[:1], count.Arg(1)
	}
	if count.Op() == scalar.OpCoalesce && allConst(count.Args()[1:]) {
		count = count.Arg(0)
	}
	if count.Col() == 0 {
		return 0, 0, e.Args()
	}
	if !isCapped && e.Op() != scalar.OpGe && e.Op() != scalar.OpLt {
		enough++
	}
	return count.Col(), max(enough, 1), rest
}

// readOtherwise returns the counts with which exprs do more than compare them with a constant.
func readOtherwise(exprs []*scalar.Expr, counts scalar.ColSet) (read scalar.ColSet) {
	for _, e := range exprs {
		if e.Col() != 0 {
			read = read.With(e.Col())
		} else if _, _, rest := comparedCount(e); e.Cols().Intersects(counts) {
			read = read.Union(readOtherwise(rest, counts))
		}
	}
	return read
}

// apply returns n with a bound on each count(*) that defines one of counts, unless more than a comparison on the way
// reads that. An aggregate with keys can stop only in a probe: of a join, or of each value in an index.
func (b *countBounds) apply(n *logical.Node, counts scalar.ColSet, joined bool) *logical.Node {
	counts = counts.Intersect(n.Props().Cols)
	if counts.Empty() {
		return n
	}
	reads := n.Op.Reads()
	switch op := n.Op.(type) {
	case logical.Aggregate:
		if !joined && !op.Keys.Empty() && !b.columns.Get(op.Keys.First()).IsIndexed() {
			return n
		}
		op.Calls = slices.Clone(op.Calls)
		for i, c := range op.Calls {
			if counts.Has(c.Col) && c.Enough == 0 && c.CountsRows() && b.enough[c.Col] < math.MaxInt64 {
				op.Calls[i].Enough = b.enough[c.Col]
			}
		}
		return rebuild(n, op, n.Inputs...)
	case anyJoin:
		if join := joinOf(op); join.Test == nil && reads.Intersects(counts) {
			b.note(join.Conds)
			reads = readOtherwise(join.Conds, counts)
		}
		joined = true
	case logical.Filter, logical.Project, logical.Fence:
	default:
		return n
	}
	counts = counts.Minus(reads).Minus(n.Inputs[len(n.Inputs)-1].Props().Outer)
	return n.MapInputs(func(input *logical.Node) *logical.Node { return b.apply(input, counts, joined) })
}
