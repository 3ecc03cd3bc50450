package frontend

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

func defaultCollation(cat catalog.Catalog) *scalar.Collation {
	if collator, ok := cat.(catalog.Collator); ok {
		c, _ := collator.Collation(catalog.Name{}) // without one, text is in byte order
		return c
	}
	return nil
}

func (b *binder) collate(s *scope, c *ast.CollateClause) *scalar.Expr {
	e, name, pos := b.expr(s, c.Arg), writtenName(c.Collname), b.pos(c.Location)
	collation, found := b.findCollation(name)
	if !found {
		fail(pos, "collation %q does not exist", name)
	}
	return b.must(scalar.Collate(e, collation))
}

func (b *binder) findCollation(name catalog.Name) (c *scalar.Collation, found bool) {
	if mayBeBuiltin(name) && name.Name == "default" {
		return b.collation, true
	}
	if collator, ok := b.catalog.(catalog.Collator); ok {
		c, err := collator.Collation(name)
		if errors.Is(err, catalog.ErrNotFound) && (isUsualDefault(name.Schema) || name.Schema == systemSchema) {
			c, err = collator.Collation(catalog.Name{Name: name.Name})
		}
		if !errors.Is(err, catalog.ErrNotFound) {
			check(b.here(), err)
			return c, true
		}
	}
	c = scalar.BuiltinCollation(name.Name)
	return c, c != nil && mayBeBuiltin(name)
}

func lacksCollation(e *scalar.Expr) bool {
	return e.Type().Kind == scalar.KindText && e.Type().Collation() == nil
}

// withDefault gives the default collation to a text that has none.
func (b *binder) withDefault(e *scalar.Expr) *scalar.Expr {
	if b.collation == nil || !lacksCollation(e) {
		return e
	}
	e, err := scalar.Cast(e, e.Type().Collated(b.collation))
	check(b.here(), err)
	return e
}

// defaulted is withDefault for an operation too, whose operands may be literals that have only just become texts.
func (b *binder) defaulted(e *scalar.Expr) *scalar.Expr {
	unifies := e.Op() >= scalar.OpEq && e.Op() <= scalar.OpCoalesce
	if b.collation == nil || !unifies || !slices.ContainsFunc(e.Args(), lacksCollation) {
		return b.withDefault(e)
	}
	t := e.Type()
	if lacksCollation(e) {
		t = t.Collated(b.collation)
	}
	return scalar.New(e.Op(), t, scalar.Map(e.Args(), b.withDefault)...)
}

// shareCollation prepares the values of one column of VALUES or a set operation, whose common type would not show
// that one of them has COLLATE, or that they are all literals.
func (b *binder) shareCollation(n int, at func(int) **scalar.Expr) {
	explicit, untyped := false, true
	for i := range n {
		explicit, untyped = explicit || (*at(i)).HasCollate(), untyped && (*at(i)).Type() == scalar.Unknown
	}
	if untyped && b.collation != nil {
		*at(0) = b.typed(*at(0))
	}
	if !explicit {
		return
	}
	values := make([]*scalar.Expr, n)
	for i := range n {
		values[i] = *at(i)
	}
	collation, err := scalar.CommonCollation(values...)
	check(b.here(), err)
	for i, e := range values {
		if e.Type().Kind == scalar.KindText {
			*at(i) = b.must(scalar.Cast(e, e.Type().Collated(collation)))
		}
	}
}

// resultRef returns a reference to the result of an aggregate or window function, which keeps its arguments' COLLATE.
func (b *binder) resultRef(col scalar.ColID, args []*scalar.Expr) *scalar.Expr {
	ref := b.columns.Ref(col)
	if ref.Type().Kind == scalar.KindText && slices.ContainsFunc(args, (*scalar.Expr).HasCollate) {
		return b.must(scalar.Collate(ref, ref.Type().Collation()))
	}
	return b.withDefault(ref)
}

// predefinedCollation matches the names that PostgreSQL gives the locales of its system, which are all deterministic.
var predefinedCollation = regexp.MustCompile(`^(unicode|C\..*|.*-x-icu|[a-z]{2,3}_[A-Z]{2}([.@].*)?)$`)

// collated returns a type under the COLLATE of a definition, if it has one. A collation that is not declared is taken
// to be the engine's.
func (d *definer) collated(t scalar.Type, clause *ast.CollateClause) scalar.Type {
	if clause == nil {
		return t
	}
	c := d.declaredCollation(clause.Collname)
	switch {
	case t.Kind == scalar.KindText:
		return t.Collated(c)
	case t.Kind != scalar.KindOpaque:
		fail(d.pos(clause.Location), "collations are not supported by type %s", t)
	}
	return t
}

func (d *definer) declaredCollation(parts []*ast.Node) *scalar.Collation {
	written := writtenName(parts)
	if c, found := d.findCollation(written); found {
		return c
	}
	predefined := written.Schema == systemSchema ||
		written.Schema == "" && predefinedCollation.MatchString(written.Name)
	c := &scalar.Collation{Schema: cmp.Or(written.Schema, "public"), Name: written.Name, Deterministic: predefined}
	if predefined {
		c.Schema = systemSchema
	}
	d.Catalog.PutCollation(dottedName(parts), c)
	return c
}

func (d *definer) createCollation(stmt *ast.DefineStmt) {
	name := writtenName(stmt.Defnames)
	if _, found := d.findCollation(name); found {
		if !stmt.IfNotExists && !d.lenient && !d.Overlay {
			fail(d.here(), "collation %q already exists", name)
		}
		return
	}
	c := scalar.Collation{Deterministic: true}
	for _, n := range stmt.Definition {
		switch option := n.GetDefElem(); option.Defname {
		case "from":
			if from := d.declaredCollation(option.Arg.GetList().GetItems()); from != nil {
				c = *from
			}
		case "deterministic":
			c.Deterministic = option.Arg == nil || option.Arg.GetInteger().GetIval() == 1 ||
				slices.Contains([]string{"true", "on"}, strings.ToLower(optionText(option)))
		}
	}
	c.Schema, c.Name = cmp.Or(name.Schema, "public"), name.Name
	d.Catalog.PutCollation(dottedName(stmt.Defnames), &c)
}
