package frontend

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/scalar"
)

// spelledOut binds the functions that are written in terms of others, so that every engine has them. For any other
// name it returns nil.
func (b *binder) spelledOut(s *scope, n *ast.FuncCall, name string) *scalar.Expr {
	switch {
	case name == "overlaps" && len(n.Args) == 4:
		return b.overlaps(s, n)
	case name == "timezone" && len(n.Args) == 1:
		return b.atLocal(b.expr(s, n.Args[0]))
	case name == "make_interval":
		return b.makeInterval(s, n)
	case name == "format" && len(n.Args) > 0 && !n.FuncVariadic && isPlainFormat(n.Args[0]):
		return b.format(b.operands(s, n.Args), n.Location)
	}
	return nil
}

// overlaps is TRUE if a period starts inside the other. Failing that, it needs all four ends to tell.
func (b *binder) overlaps(s *scope, n *ast.FuncCall) *scalar.Expr {
	args := b.operands(s, n.Args)
	at := func(i int) *scalar.Expr {
		e := b.use(&args[i], true)
		if i%2 == 1 && e.Type() == scalar.Interval {
			return b.apply("+", n.Location, b.use(&args[i-1], true), e)
		}
		return e
	}
	start := func(period int) *scalar.Expr { return b.apply("least", n.Location, at(period), at(period+1)) }
	startsIn := func(period, other int) *scalar.Expr {
		end := b.apply("greatest", n.Location, at(other), at(other+1))
		after := b.must(scalar.Comparison(scalar.OpGt, start(period), start(other)))
		return scalar.And(after, b.must(scalar.Comparison(scalar.OpLt, start(period), end)))
	}
	known := make([]*scalar.Expr, len(args))
	for i := range known {
		known[i] = scalar.Not(scalar.IsNull(b.typed(at(i))))
	}
	together := b.must(scalar.Comparison(scalar.OpEq, start(0), start(2)))
	return b.must(scalar.Case(scalar.Or(startsIn(0, 2), startsIn(2, 0)), scalar.True, scalar.And(known...), together))
}

// atLocal binds AT LOCAL, which is a cast in the session's zone.
func (b *binder) atLocal(e *scalar.Expr) *scalar.Expr {
	if e.Type().Kind == scalar.KindTimestamp {
		return b.must(scalar.Cast(e, scalar.TimestampTZ))
	}
	return b.must(scalar.Cast(b.coerce(e, scalar.TimestampTZ), scalar.Timestamp))
}

// makeInterval adds up its arguments, which are usually named, each times its unit.
func (b *binder) makeInterval(s *scope, n *ast.FuncCall) *scalar.Expr {
	units := []string{"years", "months", "weeks", "days", "hours", "mins", "secs"}
	interval := func(text string) *scalar.Expr {
		return b.coerce(scalar.Literal(scalar.TextValue(text)), scalar.Interval)
	}
	var sum *scalar.Expr
	var given [7]bool
	for i, arg := range n.Args {
		if named := arg.GetNamedArgExpr(); named != nil {
			i, arg = slices.Index(units, named.Name), named.Arg
			if i < 0 {
				failUnknown(b.pos(named.Location), named.Name, units, "make_interval has no parameter %q", named.Name)
			}
		}
		if i >= len(units) || given[i] {
			fail(b.pos(n.Location), "make_interval takes at most one each of %s", strings.Join(units, ", "))
		}
		t := scalar.Int
		given[i] = true
		if units[i] == "secs" {
			t = scalar.Double
		}
		part := b.apply("*", n.Location, b.coerce(b.expr(s, arg), t), interval("1 "+units[i]))
		if sum != nil {
			part = b.apply("+", n.Location, sum, part)
		}
		sum = part
	}
	return cmp.Or(sum, interval("0"))
}

var plainFormat = regexp.MustCompile(`^([^%]|%%|%([1-9]\$)?s)*$`)

// isPlainFormat reports whether n is a literal whose only specifiers are %s, %2$s and %%.
func isPlainFormat(n *ast.Node) bool {
	literal := n.GetAConst().GetSval()
	return literal != nil && plainFormat.MatchString(literal.Sval)
}

// format makes a concat of such a format.
func (b *binder) format(args []operand, location int32) *scalar.Expr {
	pos, format := b.pos(location), b.typed(args[0].expr)
	var parts []*scalar.Expr
	next, repeats := 1, strings.Contains(format.Value().Text(), "$s")
	for rest := format.Value().Text(); ; {
		plain, spec, found := strings.Cut(rest, "%")
		parts = append(parts, scalar.Literal(scalar.TextValue(plain)))
		if !found {
			return b.apply("concat", location, parts...)
		}
		if len(spec) > 2 && spec[0] >= '1' && spec[0] <= '9' && spec[1] == '$' {
			next, spec = int(spec[0]-'0'), spec[2:]
		}
		switch {
		case strings.HasPrefix(spec, "%"):
			parts = append(parts, scalar.Literal(scalar.TextValue("%")))
		case next >= len(args):
			fail(pos, "too few arguments for format")
		default:
			parts, next = append(parts, b.use(&args[next], repeats)), next+1
		}
		rest = spec[1:]
	}
}
