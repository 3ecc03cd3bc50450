package sqlgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// All the texts in an operation have one collation, so a COLLATE can be written wherever a collation begins or changes,
// and never meets another.

func isNamed(c *scalar.Collation) bool { return c != nil && c.Name != "" }

// operandsOf returns the arguments of e. Where one of them brings the collation, as it would to the query as written,
// those that only take it on are left without COLLATE, for which the user may lack the right.
func operandsOf(e *scalar.Expr) []*scalar.Expr {
	takesItOn := func(arg *scalar.Expr) bool {
		return arg.Op() == scalar.OpConst || arg.Op() == scalar.OpParam ||
			arg.Op() == scalar.OpCast && !isNamed(arg.Arg(0).Type().Collation())
	}
	isCollated := func(arg *scalar.Expr) bool {
		return arg.Type().Kind == scalar.KindText && isNamed(arg.Type().Collation())
	}
	if !slices.ContainsFunc(e.Args(), func(arg *scalar.Expr) bool { return isCollated(arg) && !takesItOn(arg) }) {
		return e.Args()
	}
	return scalar.Map(e.Args(), func(arg *scalar.Expr) *scalar.Expr {
		switch plain := arg.Type().Collated(nil); {
		case !isCollated(arg) || !takesItOn(arg) || arg.Op() == scalar.OpParam:
			return arg
		case arg.Op() == scalar.OpConst:
			return scalar.Const(arg.Value(), plain)
		default:
			return scalar.New(scalar.OpCast, plain, arg.Arg(0))
		}
	})
}

// conversion writes a cast, which may change the collation, or only that.
func (g *generator) conversion(t term, from, to scalar.Type) term {
	if from.Collated(nil) != to.Collated(nil) {
		t = g.cast(t, from, to)
	}
	return g.collate(t, from.Collation(), to)
}

// collate gives a term that has the collation from that of the type to.
func (g *generator) collate(t term, from *scalar.Collation, to scalar.Type) term {
	c := to.Collation()
	if to.Kind != scalar.KindText || c == from || !isNamed(c) && !isNamed(from) {
		return t
	}
	if g.dialect.native {
		return combine("("+t.operand()+" COLLATE "+g.text(c.String())+")", computed, t)
	}
	if g.dialect.ownCollations && isNamed(c) && c.Schema == "" && c.Compare == nil {
		return combine("("+t.operand()+" COLLATE "+g.quote(c.Name)+")", computed, t)
	}
	if !to.InByteOrder() || !scalar.Text.Collated(from).InByteOrder() {
		return g.unsupported("a change of collation from %s to %s", from, c)
	}
	return t
}

// checkCollation refuses a column under one of PostgreSQL's collations that another engine would sort by its bytes.
func (g *generator) checkCollation(t scalar.Type) {
	if c := t.Collation(); !g.dialect.native && isNamed(c) && c.Schema != "" && !t.InByteOrder() {
		g.unsupported("the collation %s", c)
	}
}

// needsOwnLetters reports whether a call changes or ignores case under a collation that the engine lacks, and that has
// other letters than the engine has.
func (g *generator) needsOwnLetters(e *scalar.Expr) bool {
	name := e.Func().Name
	if g.dialect.native || name != "lower" && name != "upper" && name != "initcap" && !strings.HasSuffix(name, "~*") {
		return false
	}
	t := e.Arg(0).Type()
	return isNamed(t.Collation()) && t.InByteOrder() && t.Collation().Name != "pg_c_utf8"
}

// caseOfASCII writes such a call, if only the letters of ASCII have a case.
func (g *generator) caseOfASCII(b *block, e *scalar.Expr) term {
	const small, capital = "'abcdefghijklmnopqrstuvwxyz'", "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'"
	f, c := e.Func(), e.Arg(0).Type().Collation()
	if slices.Contains([]string{"C", "POSIX", "ucs_basic"}, c.Name) {
		switch f.Name {
		case "lower":
			return g.expand("translate($1, "+capital+", "+small+")", g.expr(b, e.Arg(0)))
		case "upper":
			return g.expand("translate($1, "+small+", "+capital+")", g.expr(b, e.Arg(0)))
		case "~~*":
			lower := func(arg *scalar.Expr) *scalar.Expr {
				return scalar.Call(scalar.Builtin("lower", scalar.Text), arg)
			}
			return g.expr(b, scalar.New(scalar.OpLike, scalar.Bool, lower(e.Arg(0)), lower(e.Arg(1))))
		}
	}
	return g.unsupported("%s under the collation %s", cmp.Or(f.Infix, f.Name), c)
}
