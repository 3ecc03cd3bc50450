package seek

import (
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// confinement is the best of what the conditions say about one column of an index.
type confinement struct {
	// point is an equality, a list or IS NULL, and whole a prefix or IS NOT NULL.
	point, low, high, whole term
}

func (c *confinement) appendRange(terms []term) []term {
	if c.whole.op == scalar.OpLike || c.whole.found() && !c.low.found() && !c.high.found() {
		return append(terms, c.whole)
	}
	if c.low.found() {
		terms = append(terms, c.low)
	}
	if c.high.found() {
		terms = append(terms, c.high)
	}
	return terms
}

// confine reads the conditions on the i-th column of an index.
func (s *Search) confine(index *catalog.Index, i int) (c confinement) {
	column := &index.Columns[i]
	col := s.Scan.Col(column.Ordinal)
	switch {
	case column.Expr == nil && col == 0:
		return c
	case s.Given.Has(col):
		c.point = term{op: scalar.OpEq, col: col, from: -1}
		return c
	}
	for n := 0; n < s.len() && c.point.op != scalar.OpEq; n++ {
		cond, earlier := s.at(n)
		if (col == 0 || cond.Cols().Has(col)) && !cond.Traits().Has(scalar.Volatile) {
			r := reading{s, &c, index.Columns[i:], n, earlier}
			r.read(cond)
		}
	}
	return c
}

// reading takes what one condition says about the first of some columns of an index.
type reading struct {
	*Search
	*confinement
	columns []catalog.IndexColumn
	number  int
	earlier []*scalar.Expr
}

// key returns e, without needless casts, if it is what the column stores, and else nil.
func (r *reading) key(e *scalar.Expr) *scalar.Expr { return r.keyOf(&r.columns[0], e) }

func (s *Search) keyOf(column *catalog.IndexColumn, e *scalar.Expr) *scalar.Expr {
	e = ranges.Bare(e)
	if column.Expr != nil && s.same(column.Expr, e) || e.Col() != 0 && e.Col() == s.Scan.Col(column.Ordinal) {
		return e
	}
	return nil
}

// fixed reports whether values can be computed before a row is found.
func (r *reading) fixed(values ...*scalar.Expr) bool {
	for _, value := range values {
		if value.Cols().Intersects(r.Own) || logical.Guarded(value, r.earlier, r.Own) {
			return false
		}
	}
	return true
}

func (r *reading) read(cond *scalar.Expr) {
	t := term{op: cond.Op(), cond: cond, from: r.number, exact: true}
	switch op := cond.Op(); {
	case op.IsComparison() && op != scalar.OpNe:
		if r.fixed(cond.Arg(1)) {
			r.comparison(t, cond.Arg(0), cond.Arg(1))
		} else if r.fixed(cond.Arg(0)) {
			r.comparison(term{op: op.Mirror(), from: r.number, exact: true}, cond.Arg(1), cond.Arg(0))
		}
	case op == scalar.OpIn, op == scalar.OpIsNull && !r.Plain:
		if key := r.key(cond.Arg(0)); key != nil && !r.point.found() && r.fixed(cond.Args()[1:]...) {
			t.cond = cond.MapArgs(ranges.Bare)
			r.point = t
		}
	case op == scalar.OpNot && cond.Arg(0).Op() == scalar.OpIsNull:
		if key := cond.Arg(0).Arg(0); r.key(key) == key && !r.whole.found() && !r.Joins {
			r.whole = t
		}
	case op == scalar.OpNot:
		r.comparison(term{op: scalar.OpEq, from: r.number, exact: true}, cond.Arg(0), scalar.False)
	case r.key(cond) != nil:
		r.comparison(term{op: scalar.OpEq, from: r.number, exact: true}, cond, scalar.True)
	case r.Plain:
	case function.Is(cond, function.MemberName):
		if x, array, ok := function.Membership(cond); ok && r.key(x) != nil && !r.point.found() && r.fixed(array) {
			t.op, t.cond = scalar.OpIn, cond.WithArgs(r.key(x), array)
			r.point = t
		}
	case op == scalar.OpLike, op == scalar.OpCall && cond.Func().IsBuiltin() && cond.Func().Name == "starts_with":
		r.prefix(cond)
	case op == scalar.OpOr && !r.columns[0].Pattern:
		r.keyset(cond)
	}
}

func (r *reading) comparison(t term, operand, value *scalar.Expr) {
	key := r.key(operand)
	if key == nil {
		r.implied(t.op, operand, value)
		return
	}
	if t.key, t.value = key, value; key != operand {
		t.cond = nil
	}
	if t.op == scalar.OpEq {
		t.col = key.Col()
		r.point = t
	} else if !r.columns[0].Pattern {
		r.bound(t, t.op)
	}
}

// bound takes t as the lower or upper bound, unless there is one as good.
func (r *reading) bound(t term, op scalar.Op) {
	side := &r.high
	if op == scalar.OpGt || op == scalar.OpGe {
		side = &r.low
	}
	// A cursor, or the edge of a day, is likely to be the tighter bound, unless only the other depends on a join's row.
	isTight := func(t *term) bool { return t.op == scalar.OpOr || t.half }
	if !side.found() || isTight(&t) && !isTight(side) && (t.from < len(r.Conds) || side.from >= len(r.Conds)) {
		*side = t
	}
}

// implied takes the range that a comparison of a function of the column implies.
func (r *reading) implied(op scalar.Op, operand, value *scalar.Expr) {
	if col := ranges.Column(operand); col == nil || r.key(col) == nil {
		return
	}
	implied, ok := ranges.Of(op, operand, value)
	if !ok || r.Plain && !implied.Exact {
		return
	}
	for _, cond := range implied.Conds() {
		t := term{op: cond.Op(), cond: cond, from: r.number, exact: implied.Exact, half: op == scalar.OpEq}
		r.bound(t, t.op)
	}
}

var escapeLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// prefix takes a LIKE or a starts_with. The texts with a prefix are neighbors only in byte order.
func (r *reading) prefix(cond *scalar.Expr) {
	text, pattern := ranges.Bare(cond.Arg(0)), cond.Arg(1)
	if pattern.Op() != scalar.OpConst || !text.Type().EqualMeansSame() || r.whole.op == scalar.OpLike {
		return
	}
	key, column := r.key(text), &r.columns[0]
	if e := column.Expr; key == nil && e != nil && e.Op() == scalar.OpCast &&
		e.Type().Collated(nil) == text.Type().Collated(nil) && r.same(e.Arg(0), text) {
		key = e.WithArgs(text) // the index has the text under another collation
	}
	if key == nil || !column.Pattern && !r.inByteOrder(key.Type()) {
		return
	}
	start, rest := pattern.Value().Text(), "%"
	if cond.Op() == scalar.OpLike {
		start, rest = scalar.LikePrefix(start)
	}
	if start == "" {
		return
	}
	t := term{op: scalar.OpLike, cond: cond, from: r.number, exact: rest == "%"}
	if !t.exact || cond.Op() != scalar.OpLike || key != cond.Arg(0) {
		pattern = scalar.Const(scalar.TextValue(escapeLike.Replace(start)+"%"), key.Type().Base())
		t.cond = scalar.New(scalar.OpLike, scalar.Bool, key, pattern)
	}
	r.whole = t
}

func (s *Search) inByteOrder(t scalar.Type) bool {
	return t.InByteOrder() && (!s.UnorderedText || t.Collation() != nil)
}

// keyset takes the condition by which a page goes on after a cursor. If the index cannot start at that very row, as
// when the directions are mixed, it starts at the first with the cursor's first value.
func (r *reading) keyset(or *scalar.Expr) {
	if r.rowComparison(or) {
		return
	}
	first := or.Arg(0)
	if first.Op() != scalar.OpLt && first.Op() != scalar.OpGt {
		return
	}
	op, key, value := first.Op(), first.Arg(0), first.Arg(1)
	if r.key(key) == nil {
		op, key, value = op.Mirror(), value, key
	}
	if r.key(key) == nil || !r.fixed(value) {
		return
	}
	for _, arm := range or.Args()[1:] {
		if arm.Op() != scalar.OpAnd || !hasEquality(arm.Args(), key, value) {
			return
		}
	}
	inclusive := scalar.OpGe
	if op == scalar.OpLt {
		inclusive = scalar.OpLe
	}
	r.bound(term{op: inclusive, key: r.key(key), value: value, from: r.number}, op)
}

func hasEquality(conds []*scalar.Expr, a, b *scalar.Expr) bool {
	for _, cond := range conds {
		if cond.Op() == scalar.OpEq &&
			(cond.Arg(0).Equal(a) && cond.Arg(1).Equal(b) || cond.Arg(0).Equal(b) && cond.Arg(1).Equal(a)) {
			return true
		}
	}
	return false
}

// rowComparison takes an OR that compares the next columns of the index with values, and reports whether it does.
func (r *reading) rowComparison(or *scalar.Expr) bool {
	op, keys, values := or.RowComparison()
	if keys == nil || len(keys) > len(r.columns) {
		return false
	}
	mirrored := r.key(keys[0]) == nil
	if mirrored {
		op, keys, values = op.Mirror(), values, keys
	}
	for i, key := range keys {
		column := &r.columns[i]
		// A later value is computed only if the earlier ones are equal.
		if r.keyOf(column, key) == nil || column.Desc != r.columns[0].Desc || column.Pattern || !r.fixed(values[i]) ||
			i > 0 && values[i].IsRisky() && !values[i].Cols().Empty() {
			return false
		}
	}
	if mirrored {
		or = compareRows(op, keys, values)
	}
	r.bound(term{op: scalar.OpOr, cond: or, from: r.number, exact: true}, op)
	return true
}

func compareRows(op scalar.Op, left, right []*scalar.Expr) *scalar.Expr {
	if len(left) == 1 {
		return scalar.Compare(op, left[0], right[0])
	}
	strict := scalar.OpGt
	if op == scalar.OpLt || op == scalar.OpLe {
		strict = scalar.OpLt
	}
	tied := scalar.And(scalar.Eq(left[0], right[0]), compareRows(op, left[1:], right[1:]))
	return scalar.Or(scalar.Compare(strict, left[0], right[0]), tied)
}
