package stats

import "github.com/weir/weir/scalar"

// defaultBand is the share of a column's rows that is taken to lie between two unknown values, as in PostgreSQL.
const defaultBand = 0.005

// bandFactor corrects the selectivity of an inequality that confines a column from the other side than an earlier one,
// as the second of at >= lo AND at < hi does. Two such bounds are not independent: they mostly lie close together.
func bandFactor(cond *scalar.Expr, earlier []*scalar.Expr, in scope) float64 {
	// Looking no further back keeps long lists linear.
	const reach = 8
	if !isOpenInequality(cond) {
		return 1
	}
	for _, other := range earlier[max(len(earlier)-reach, 0):] {
		if !isOpenInequality(other) {
			continue
		}
		if id := between(cond, other); id != 0 && in.column(id) != nil {
			// A band has a value or two of even the coarsest column.
			return min(1, max(defaultBand, 2/in.column(id).choices())/(defaultInequality*defaultInequality))
		}
	}
	return 1
}

// isOpenInequality reports whether cond is one of < <= > >= whose sides are both unknown while planning.
func isOpenInequality(cond *scalar.Expr) bool {
	return cond.Op().IsRange() && cond.Arg(0).Op() != scalar.OpConst &&
		estimatedConstant(cond.Arg(1)).Op() != scalar.OpConst
}

// between returns a column of what is the lesser side of one inequality and the greater of the other, or zero.
func between(a, b *scalar.Expr) scalar.ColID {
	aLess, aMore := lesserFirst(a)
	switch bLess, bMore := lesserFirst(b); {
	case aLess.Equal(bMore):
		return aLess.Cols().First()
	case aMore.Equal(bLess):
		return aMore.Cols().First()
	}
	return 0
}

func lesserFirst(inequality *scalar.Expr) (less, more *scalar.Expr) {
	if op := inequality.Op(); op == scalar.OpGt || op == scalar.OpGe {
		return inequality.Arg(1), inequality.Arg(0)
	}
	return inequality.Arg(0), inequality.Arg(1)
}
