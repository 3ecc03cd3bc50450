package sqlgen

import (
	"math"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// In PostgreSQL NaN equals itself, and is greater than every number. In Trino's comparisons it is neither.

func isFloat(t scalar.Type) bool { return t.Kind == scalar.KindReal || t.Kind == scalar.KindDouble }

// mayBeNaN reports whether the engine may compare the value of e otherwise than PostgreSQL.
func (g *generator) mayBeNaN(e *scalar.Expr) bool {
	switch {
	case g.dialect.ordersNaN || !isFloat(e.Type()):
		return false
	case e.Op() == scalar.OpConst:
		return math.IsNaN(e.Value().Float())
	case e.Op() == scalar.OpCast:
		return !e.Arg(0).Type().IsInteger()
	}
	return e.Op() != scalar.OpCall || e.Func().Name != "random"
}

// equatable returns a term of type t in a form whose equality is PostgreSQL's, and on which a join can still hash.
func (g *generator) equatable(value term, t scalar.Type) term {
	if g.dialect.ordersNaN || !isFloat(t) {
		return value
	}
	return g.spell("bits", t, []term{value})
}

// comparisonWithNaN writes a comparison of which at least one side may be NaN.
func (g *generator) comparisonWithNaN(e *scalar.Expr, left, right term) term {
	op, leftMay, rightMay := e.Op(), g.mayBeNaN(e.Arg(0)), g.mayBeNaN(e.Arg(1))
	if op == scalar.OpGt || op == scalar.OpGe {
		op, left, right, rightMay = op.Mirror(), right, left, leftMay
	}
	switch t := e.Arg(0).Type(); {
	case op == scalar.OpLt && rightMay:
		return g.expand("$1 < $2 OR is_nan($2) AND NOT is_nan($1)", left, right).loose()
	case op == scalar.OpLe && rightMay:
		return g.expand("$1 <= $2 OR is_nan($2) AND $1 IS NOT NULL", left, right).loose()
	case (op == scalar.OpEq || op == scalar.OpNe) && leftMay && rightMay:
		left, right = g.equatable(left, t), g.equatable(right, t)
	}
	return g.expand(comparisons[op], left, right)
}

// loose marks a term that has an OR on top.
func (t term) loose() term {
	t.form = connective
	return t
}

// framed writes the OVER clause of a call. Only PostgreSQL takes an infinite offset, which reaches all the numbers but
// not NaN or NULL. So those three classes become partitions, inside which the frame is unbounded.
func (g *generator) framed(b *block, w logical.Window, frame logical.Frame) string {
	format := func() string { return frame.Format(func(e *scalar.Expr) string { return g.expr(b, e).operand() }) }
	start, end := g.isEndless(frame.Start), g.isEndless(frame.End)
	if !start && !end {
		if frame.Unit != logical.RangeFrame || frame.Start.Offset == nil && frame.End.Offset == nil {
			return g.over(b, w.Partition, w.Order, format())
		}
		g.checkDays(w.Order[0].Col, frame.Start.Offset, frame.End.Offset)
		return g.overRange(b, w, "", format())
	}
	key := w.Order[0]
	if start && frame.Start.Kind != logical.Preceding || end && frame.End.Kind != logical.Following ||
		!isFloat(g.typeOf(key.Col)) || frame.Start.Kind == logical.UnboundedPreceding ||
		frame.End.Kind == logical.UnboundedFollowing {
		return g.unsupported("this frame with an infinite offset").sql
	}
	if start {
		frame.Start = logical.FrameBound{Kind: logical.UnboundedPreceding}
	}
	if end {
		frame.End = logical.FrameBound{Kind: logical.UnboundedFollowing}
	}
	return g.overRange(b, w, g.spell("is_nan", scalar.Double, []term{g.column(b, key.Col)}).sql, format())
}

// overRange is over for a frame with an offset, which allows only one sort key. Class, unless empty, partitions
// further.
func (g *generator) overRange(b *block, w logical.Window, class, frame string) string {
	partition := strings.Trim(class+", "+g.columnList(b, w.Partition.Slice()), ", ")
	if partition != "" {
		partition = "PARTITION BY " + partition + " "
	}
	key := w.Order[0]
	return " OVER (" + partition + "ORDER BY " + g.column(b, key.Col).operand() + direction(key) + " " + frame + ")"
}

// checkDays refuses a frame that would count days or months in another zone than the session's.
func (g *generator) checkDays(key scalar.ColID, offsets ...*scalar.Expr) {
	for _, offset := range offsets {
		if offset == nil || !g.dialect.keepsZones || g.typeOf(key).Kind != scalar.KindTimestampTZ {
			continue
		}
		offset = g.bind(offset)
		if offset.Op() != scalar.OpConst || hasDays(offset.Value()) {
			g.unsupported("a frame of days or months over a timestamptz")
		}
	}
}

func hasDays(interval scalar.Value) bool {
	months, days, _ := interval.Interval()
	return months != 0 || days != 0
}

// nanKey returns the sort key that must precede one of floating-point numbers, if the engine sorts NaN beside NULL.
func (g *generator) nanKey(key logical.SortKey, t term) string {
	if g.dialect.ordersNaN || !isFloat(g.typeOf(key.Col)) || t.volatile {
		return ""
	}
	return g.spell("is_nan", scalar.Double, []term{t}).sql + direction(key) + ", "
}

func (g *generator) isEndless(bound logical.FrameBound) bool {
	if bound.Offset == nil || g.dialect.native {
		return false
	}
	offset := g.bind(bound.Offset)
	if offset.Op() != scalar.OpConst || offset.Value().IsFinite() {
		return false
	}
	if !(offset.Value().Float() > 0) {
		g.unsupported("a frame with the offset %s", offset.Value())
	}
	return true
}
