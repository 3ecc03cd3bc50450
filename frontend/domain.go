package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// domain is the body of the function that casts to a domain or enum, which is how a catalog remembers the type.
type domain struct {
	sql    string
	checks []domainCheck
	// fallback is the default of a column that has none of its own.
	fallback *scalar.Expr
}

func (d domain) String() string { return d.sql }

// domainCheck is a constraint of the named domain. Test is a function of VALUE, or nil for NOT NULL.
type domainCheck struct {
	domain string
	test   *catalog.Function
}

func (d *definer) createType(name []*ast.Node, base *ast.TypeName, collation *ast.CollateClause) {
	t := d.collated(d.typeOf(base), collation)
	cast := &scalar.Func{Name: dottedName(name).String(), Params: []scalar.Type{t.Base().Collated(nil)}, Result: t}
	body := domain{sql: d.statement.Text(), checks: d.checksOf(base)}
	if base.ArrayBounds == nil {
		body.fallback = d.domainOf(base).fallback
	}
	d.Catalog.PutFunction(&catalog.Function{Func: cast, Body: body})
}

// createComposite remembers a row type in the same way.
func (d *definer) createComposite(stmt *ast.CompositeTypeStmt) {
	name := d.nameOf(stmt.Typevar)
	t := scalar.Opaque(spell(name)).WithFields(d.fieldsDefinedBy(stmt.Coldeflist)...)
	cast := &scalar.Func{Name: name.String(), Params: []scalar.Type{t}, Result: t}
	d.Catalog.PutFunction(&catalog.Function{Func: cast, Body: domain{sql: d.statement.Text()}})
}

func (d *definer) constrainDomain(name []*ast.Node, constraints ...*ast.Node) {
	f := d.findDomain(name)
	if f == nil {
		return
	}
	body := f.Body.(domain)
	for _, n := range constraints {
		switch c := n.GetConstraint(); c.GetContype() {
		case ast.ConstrType_CONSTR_DEFAULT:
			body.fallback = d.defaultValue(c.RawExpr, f.Result)
		case ast.ConstrType_CONSTR_NOTNULL:
			body.checks = append(slices.Clip(body.checks), domainCheck{domain: f.Name})
		case ast.ConstrType_CONSTR_CHECK:
			tree := &ast.Node{Node: &ast.Node_ReturnStmt{ReturnStmt: &ast.ReturnStmt{Returnval: c.RawExpr}}}
			body.checks = append(slices.Clip(body.checks), domainCheck{f.Name, &catalog.Function{
				Func:       &scalar.Func{Name: f.Name, Params: []scalar.Type{f.Result}, Result: scalar.Bool},
				ParamNames: []string{"value"},
				Body:       expandable(d.statement.Text(), parsedBody{src: d.src, tree: tree}),
			}})
		}
	}
	d.Catalog.PutFunction(&catalog.Function{Func: f.Func, Body: body})
}

// alterDomain refuses to drop a constraint, on which the tables that use the domain have come to rely.
func (d *definer) alterDomain(stmt *ast.AlterDomainStmt) {
	const dropConstraint, dropNotNull = "X", "N"
	d.skip("ALTER DOMAIN")
	if stmt.Subtype == dropConstraint || stmt.Subtype == dropNotNull {
		unsupported(d.here(), "dropping a constraint of a domain")
	}
	d.constrainDomain(stmt.TypeName, stmt.Def)
}

func (b *binder) findDomain(name []*ast.Node) *catalog.Function {
	for _, f := range b.catalog.Functions(dottedName(name).String()) {
		if _, ok := f.Body.(domain); ok {
			return f
		}
	}
	return nil
}

// domainOf returns the declared domain that a type or its elements are, or else the zero value.
func (b *binder) domainOf(n *ast.TypeName) domain {
	f, written := b.findDomain(n.Names), writtenName(n.Names)
	if _, builtin := scalar.TypeNamed(written.Name); f == nil || builtin && mayBeBuiltin(written) {
		return domain{}
	}
	return f.Body.(domain)
}

// checksOf returns the constraints of the type with a name.
func (b *binder) checksOf(n *ast.TypeName) []domainCheck {
	checks := b.domainOf(n).checks
	if checks != nil && n.ArrayBounds != nil {
		unsupported(b.pos(n.Location), "an array of a domain with constraints")
	}
	return checks
}

// checked returns e, made to fail where it breaks a constraint.
func (b *binder) checked(s *scope, e *scalar.Expr, checks []domainCheck) *scalar.Expr {
	if checks == nil {
		return e
	}
	if e.Traits().Has(scalar.HasSubquery) {
		unsupported(b.here(), "a cast of a subquery to a domain with constraints")
	}
	value := operand{expr: e, scope: s, size: sizeOf(e)}
	passes := b.passes(s, &value, checks)
	return provided(passes, b.use(&value, true))
}

// provided returns CASE WHEN test THEN e END.
func provided(test, e *scalar.Expr) *scalar.Expr {
	return scalar.New(scalar.OpCase, e.Type(), test, e, null(e.Type()))
}

// passes returns a test that fails if a value breaks a constraint. The error is that of a cast of its message to
// boolean, which every engine can raise.
func (b *binder) passes(s *scope, value *operand, checks []domainCheck) *scalar.Expr {
	text := func(s string) *scalar.Expr { return scalar.Const(scalar.TextValue(s), scalar.Text) }
	var arms []*scalar.Expr
	for _, c := range checks {
		fault := " has a check constraint that the value violates"
		if c.test == nil {
			fault = " does not allow null values"
		}
		arms = append(arms, b.breaks(s, value, c), text("domain "+c.domain+fault))
	}
	return scalar.New(scalar.OpCast, scalar.Bool, scalar.New(scalar.OpCase, scalar.Text, append(arms, text("true"))...))
}

// breaks returns a condition that is TRUE if a value breaks a constraint.
func (b *binder) breaks(s *scope, value *operand, c domainCheck) *scalar.Expr {
	if c.test == nil {
		return scalar.IsNull(b.use(value, true))
	}
	own := *value
	own.expr, own.used = b.use(value, true), false
	return scalar.Not(b.expandCall(s, &expansion{function: c.test, args: []operand{own}}, b.here()))
}
