package scalar

import "fmt"

// An operation on texts takes one collation from its operands, as in PostgreSQL. One that COLLATE gave wins. Failing
// that, one with a name wins over a database's default, and that over none.

// conflicting is the collation of a text that mixes two of equal strength. It may be shown, but not compared.
// It has a name for the comparisons that a plan adds, such as those of a decorrelation.
var conflicting = &Collation{Schema: "pg_catalog", Name: "C", Deterministic: true}

// namedStrength is that of a collation with a name.
const namedStrength = 2

func (c *Collation) strength() int {
	switch {
	case c == nil:
		return 0
	case c.Name == "":
		return 1
	case c != conflicting:
		return namedStrength
	}
	return namedStrength + 1
}

func stronger(a, b *Collation) *Collation {
	switch {
	case a == b, a.strength() > b.strength():
		return a
	case a.strength() < b.strength():
		return b
	}
	return conflicting
}

// CheckComparable fails on a text that mixes two collations, neither of which wins.
func (t Type) CheckComparable() error {
	if t.Collation() == conflicting {
		return fmt.Errorf("could not determine which collation to use for this %s; choose one with COLLATE", t)
	}
	return nil
}

// Collate returns e COLLATE c, where e is a text or a quoted literal. Nil is the lack of a collation.
func Collate(e *Expr, c *Collation) (*Expr, error) {
	t := e.typ
	switch t.Kind {
	case KindUnknown:
		t = varchar // like the literal, it compares with a char(n) as one
	case KindOpaque:
		return nil, fmt.Errorf("COLLATE on type %s is not supported; cast it to text", t)
	case KindText:
	default:
		return nil, fmt.Errorf("collations are not supported by type %s", t)
	}
	cast, err := Cast(e, t.Collated(c))
	if err != nil {
		return nil, err
	}
	marked := *cast
	marked.explicit = true
	return &marked, nil
}

// HasCollate reports whether e has its collation from a COLLATE within it. Equal and Hash ignore that.
func (e *Expr) HasCollate() bool { return e.explicit }

// CommonCollation returns the collation of an operation on the texts among exprs.
func CommonCollation(exprs ...*Expr) (*Collation, error) {
	var common *Collation
	explicit := false
	for _, e := range exprs {
		switch c := e.typ.Collation(); {
		case e.typ.Kind != KindText:
		case e.explicit && explicit && c != common:
			return nil, fmt.Errorf("collation mismatch between explicit collations %s and %s", common, c)
		case e.explicit:
			common, explicit = c, true
		case !explicit:
			common = stronger(common, c)
		}
	}
	return common, nil
}

// collateAll gives the texts among args their common collation, in place.
func collateAll(args []*Expr) (*Collation, error) {
	common, err := CommonCollation(args...)
	for i, arg := range args {
		if err == nil && arg.typ.Kind == KindText && arg.typ.Collation() != common {
			args[i], err = Cast(arg, arg.typ.Collated(common))
		}
	}
	return common, err
}

// firstText returns the type of the first text among args, all of which have one collation, or else Unknown.
func firstText(args []*Expr) Type {
	for _, arg := range args {
		if arg.typ.Kind == KindText {
			return arg.typ
		}
	}
	return Unknown
}

// isCollated reports whether any of args has a collation, or a COLLATE that says it has none.
func isCollated(args []*Expr) bool {
	for _, arg := range args {
		if arg.explicit || arg.typ.Collation() != nil {
			return true
		}
	}
	return false
}
