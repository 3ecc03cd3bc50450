package stats

import (
	"math"
	"slices"

	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// restriction is what the conditions on one column keep of it.
type restriction struct {
	col scalar.ColID
	// span is the range that comparisons with constants leave, if ranged is set.
	span   span
	ranged bool
	// fraction is of the rows, and share of the values.
	fraction, share float64
	// evaluated, unless zero, is the part of fraction that is due to conditions which were evaluated on a sample.
	evaluated float64
	// rejectsNull and onlyNull say that none of the rows has NULL there, or all.
	rejectsNull, onlyNull bool
}

// restrict groups conds by column, appending to list, and returns the selectivity of those that read several or none.
func (e *estimation) restrict(list []restriction, conds []*scalar.Expr, in scope) (_ []restriction, others float64) {
	others = 1
	for i, cond := range conds {
		id, s, ranged := asSpan(cond)
		if !ranged {
			id, others = onlyColumn(cond, in), others*bandFactor(cond, conds[:i], in)
		}
		if id == 0 || in.column(id) == nil {
			others *= e.selectivity(cond, in)
			continue
		}
		var r *restriction
		list, r = findRestriction(list, id)
		if ranged {
			r.span, r.ranged, r.rejectsNull = r.span.intersect(s), true, true
		} else {
			r.add(cond, e.selectivity(cond, in), in.column(id))
		}
	}
	for i := range list {
		list[i].finish(in.column(list[i].col))
	}
	return list, others
}

// onlyColumn returns the one column of the scope that cond reads, or zero. Those of an outer row count as parameters.
func onlyColumn(cond *scalar.Expr, in scope) (only scalar.ColID) {
	for id := range cond.Cols().All() {
		switch {
		case in.column(id) == nil:
		case only != 0:
			return 0
		default:
			only = id
		}
	}
	return only
}

// findRestriction returns a column's restriction, which it appends if the list has none.
func findRestriction(list []restriction, id scalar.ColID) ([]restriction, *restriction) {
	for i := range list {
		if list[i].col == id {
			return list, &list[i]
		}
	}
	list = append(list, restriction{col: id, fraction: 1, share: 1})
	return list, &list[len(list)-1]
}

func (r *restriction) scale(by float64) {
	r.fraction, r.share = min(1, r.fraction*by), min(1, r.share*by)
}

// rough reports whether the restriction is a range of texts, in which interpolation says little.
func (r *restriction) rough() bool { return r.span.low.Kind() == scalar.KindText && !r.span.isPoint() }

// add takes in a condition that is not a range. Until finish, fraction is of the rows that are not NULL.
func (r *restriction) add(cond *scalar.Expr, selectivity float64, c *column) {
	switch {
	case cond.Op() == scalar.OpIsNull && cond.Arg(0).Col() != 0:
		r.onlyNull = true
	case !r.onlyNull && c.nulls < 1 && cond.NullRejected().Has(r.col):
		selectivity, r.rejectsNull = min(1, selectivity/(1-c.nulls)), true
	}
	r.fraction *= selectivity
	if cond.Op() == scalar.OpIn && columnOf(cond.Arg(0)) != 0 {
		selectivity = min(1, float64(len(cond.Args())-1)/c.choices())
	}
	r.share *= selectivity
}

func (r *restriction) finish(c *column) {
	if r.ranged {
		if r.span.isPoint() {
			r.fraction, r.share = 1, 1 // other conditions keep all of one value or none
		}
		fraction, values := c.measure(r.span)
		r.fraction, r.share = r.fraction*fraction, r.share*min(1, values/c.choices())
	} else if r.rejectsNull {
		r.fraction *= 1 - c.nulls
	}
}

// apply narrows the estimate of the restricted column.
func (r *restriction) apply(c *column) {
	point := r.onlyNull || r.ranged && r.span.isPoint()
	c.distinct, c.domain = max(1, c.distinct*r.share), max(1, c.domain*r.share)
	if point {
		c.distinct, c.domain, c.guessed = 1, 1, false
	}
	c.kept = max(c.kept*r.fraction, 1e-12)
	if r.rejectsNull {
		c.nulls = 0
	} else if r.onlyNull {
		c.nulls = 1
	}
	if r.ranged {
		if c.span != nil {
			r.span = r.span.intersect(*c.span)
		}
		c.span = &r.span
	}
}

// conjunction returns the fraction of rows for which all of conds are TRUE, taking columns as independent.
func (e *estimation) conjunction(conds []*scalar.Expr, in scope) float64 {
	list, selectivity := e.restrict(make([]restriction, 0, 4), conds, in)
	for i := range list {
		selectivity *= list[i].fraction
	}
	return selectivity
}

// selectivity returns the fraction of rows for which cond is TRUE.
func (e *estimation) selectivity(cond *scalar.Expr, in scope) float64 {
	if id, s, ok := asSpan(cond); ok && in.column(id) != nil {
		fraction, _ := in.column(id).measure(s)
		return fraction
	}
	switch cond.Op() {
	case scalar.OpConst:
		if cond.Value().Bool() {
			return 1
		}
		return 0
	case scalar.OpAnd:
		return e.conjunction(cond.Args(), in)
	case scalar.OpOr:
		return e.disjunction(cond, in)
	case scalar.OpNot, scalar.OpIsFalse:
		return max(0, known(cond.Arg(0), in)-e.selectivity(cond.Arg(0), in))
	case scalar.OpIsTrue:
		return e.selectivity(cond.Arg(0), in)
	case scalar.OpIsNull:
		return nullFraction(cond.Arg(0), in)
	case scalar.OpColumn:
		return equalsConstant(cond, scalar.True.Value(), in, 0.5)
	case scalar.OpCall:
		if selectivity, ok := e.callSelectivity(cond, in); ok {
			return selectivity
		}
	}
	return comparison(cond, in)
}

func (e *estimation) callSelectivity(call *scalar.Expr, in scope) (float64, bool) {
	if call.Type().Kind != scalar.KindBool {
		return 0, false
	}
	estimators := e.funcs
	if own, ok := call.Func().Hints.(FuncEstimator); ok {
		estimators = append(slices.Clip(estimators), own)
	}
	for _, f := range estimators {
		selectivity, ok := f.Selectivity(call, func(id scalar.ColID) *Column {
			if c := in.column(id); c != nil {
				return c.values
			}
			return nil
		})
		if ok {
			return clamp(selectivity, 0, 1), true
		}
	}
	return 0, false
}

// disjunction takes arms on one column as disjoint, and others as independent.
func (e *estimation) disjunction(or *scalar.Expr, in scope) float64 {
	sum, none := 0.0, 1.0
	for _, arm := range or.Args() {
		selectivity := e.selectivity(arm, in)
		sum, none = sum+selectivity, none*(1-selectivity)
	}
	if sum <= 1 && (or.Cols().Len() == 1 || exclusive(or.Arg(0), or.Arg(1))) {
		return sum
	}
	return 1 - none
}

// exclusive reports whether two conjunctions ask for ranges of one column that do not meet.
func exclusive(a, b *scalar.Expr) bool {
	if a.Op() != scalar.OpAnd || b.Op() != scalar.OpAnd || len(a.Args())*len(b.Args()) > 64 {
		return false
	}
	for _, x := range a.Args() {
		if id, s, ok := asSpan(x); ok {
			for _, y := range b.Args() {
				if other, t, ok := asSpan(y); ok && other == id && s.intersect(t).isEmpty() {
					return true
				}
			}
		}
	}
	return false
}

// known returns the fraction of rows in which no NULL makes e NULL.
func known(e *scalar.Expr, in scope) float64 {
	fraction := 1.0
	for id := range e.StrictIn().All() {
		if c := in.column(id); c != nil {
			fraction *= 1 - c.nulls
		}
	}
	return fraction
}

func nullFraction(e *scalar.Expr, in scope) float64 {
	fraction := 1 - known(e, in)
	if c := in.column(e.Col()); fraction == 0 && (c == nil || c.values == nil) {
		return defaultNulls
	}
	return fraction
}

func equalsConstant(operand *scalar.Expr, v scalar.Value, in scope, unknown float64) float64 {
	c := in.column(columnOf(operand))
	if c == nil || c.values == nil {
		return unknown
	}
	fraction, _ := c.measure(spanOf(scalar.OpEq, v))
	return fraction
}

// comparison estimates a condition that is neither a range nor made of other conditions.
func comparison(cond *scalar.Expr, in scope) float64 {
	op := cond.Op()
	bare := len(cond.Args()) > 0 && columnOf(cond.Arg(0)) != 0
	if !bare || op == scalar.OpLike || op == scalar.OpCall {
		if selectivity, ok := tryOnValues(cond, in); ok {
			return selectivity
		}
	}
	switch op {
	case scalar.OpEq, scalar.OpNotDistinct:
		return equality(cond.Arg(0), cond.Args()[1:], in)
	case scalar.OpIn:
		return min(known(cond, in), equality(cond.Arg(0), cond.Args()[1:], in))
	case scalar.OpNe:
		return max(0, known(cond, in)-equality(cond.Arg(0), cond.Args()[1:], in))
	case scalar.OpLt, scalar.OpLe, scalar.OpGt, scalar.OpGe:
		return defaultInequality * known(cond, in)
	case scalar.OpLike:
		return defaultMatch * known(cond, in)
	case scalar.OpExists, scalar.OpAny:
		return 0.5
	case scalar.OpCall:
		return operatorSelectivity(cond, in)
	}
	return defaultCondition
}

// operatorSelectivity estimates a call that nothing else has.
func operatorSelectivity(call *scalar.Expr, in scope) float64 {
	// What a search of an array, a document or a text finds, as PostgreSQL guesses it.
	const found = 0.01
	switch f := call.Func(); {
	case f.Syntax == "":
	case f.Name == function.MemberName && call.Arg(0).Cols().Empty():
		return found
	case f.Name == function.MemberName:
		sought := expression(call.Arg(0), in, maxRows)
		return min(1, lengthOf(call.Arg(1))/sought.choices()) * (1 - sought.nulls)
	case slices.Contains([]string{"@>", "<@", "&&", "?", "?|", "?&", "@@", "@?"}, f.Name):
		return found
	}
	return defaultCondition
}

// longList is the most values of an IN that are looked up one by one. More are taken to be of average frequency.
const longList = 1000

// equality adds up the fractions of rows in which operand equals each of the others.
func equality(operand *scalar.Expr, others []*scalar.Expr, in scope) float64 {
	left, sum := expression(operand, in, maxRows), 0.0
	if len(others) > longList {
		return min(1, float64(len(others))/left.choices()) * (1 - left.nulls)
	}
	for _, other := range others {
		if other.Op() != scalar.OpConst {
			right := expression(other, in, maxRows)
			choices := max(left.choices(), right.choices())
			if choices == 1 && (operand.Cols().Empty() || other.Cols().Empty()) {
				choices = 2 // one of the two is unknown
			}
			sum += (1 - left.nulls) * (1 - right.nulls) / choices
		} else if !other.Value().IsNull() {
			fraction, _ := left.measure(typedSpan(operand.Type(), scalar.OpEq, other.Value()))
			sum += fraction
		}
	}
	return min(1, sum)
}

// tryOnValues evaluates a condition on one column for its frequent values and the bounds of its histogram.
func tryOnValues(cond *scalar.Expr, in scope) (float64, bool) {
	if cond.Cols().Len() != 1 || !computable(cond) {
		return 0, false
	}
	c := in.column(cond.Cols().First())
	if c == nil || c.values == nil || len(c.values.Histogram) > 0 && len(c.values.Histogram) < 10 {
		return 0, false
	}
	var row oneValue
	var passed, total, tried float64
	try := func(v scalar.Value, fraction float64) {
		row.value = v
		if result, err := scalar.Eval(cond, &row); err == nil {
			total, tried = total+fraction, tried+1
			if result.Bool() {
				passed += fraction
			}
		}
	}
	c.values.points(maxFrequent+1, try)
	if total < (1-c.values.NullFraction)/2 || tried == 0 {
		return 0, false
	}
	try(scalar.Null, c.values.NullFraction)
	// The values in between may differ from all that were tried.
	rest, _ := c.values.rest(0)
	margin := math.Min(0.25, rest/(4*tried))
	return clamp(passed/total, margin, 1-margin), true
}
