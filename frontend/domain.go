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
	d.Catalog.PutFunction(&catalog.Function{Func: cast, Body: domain{d.statement.Text(), d.checksOf(base)}})
}

func (d *definer) constrainDomain(name []*ast.Node, constraints ...*ast.Node) {
	f := d.findDomain(name)
	if f == nil {
		return
	}
	body := f.Body.(domain)
	for _, n := range constraints {
		switch c := n.GetConstraint(); c.GetContype() {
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

func (b *binder) findDomain(name []*ast.Node) *catalog.Function {
	for _, f := range b.catalog.Functions(dottedName(name).String()) {
		if _, ok := f.Body.(domain); ok {
			return f
		}
	}
	return nil
}

// checksOf returns the constraints of the type with a name, which only a declared domain has.
func (b *binder) checksOf(n *ast.TypeName) []domainCheck {
	f, written := b.findDomain(n.Names), writtenName(n.Names)
	if _, builtin := scalar.TypeNamed(written.Name); f == nil || builtin && mayBeBuiltin(written) {
		return nil
	}
	checks := f.Body.(domain).checks
	if checks != nil && n.ArrayBounds != nil {
		unsupported(b.pos(n.Location), "a cast to an array of a domain with constraints")
	}
	return checks
}

// checked returns e, made to fail where it breaks a constraint. The error is that of a cast of its message to boolean,
// which every engine can raise.
func (b *binder) checked(s *scope, e *scalar.Expr, checks []domainCheck) *scalar.Expr {
	if checks == nil {
		return e
	}
	pos := b.here()
	if e.Traits().Has(scalar.HasSubquery) {
		unsupported(pos, "a cast of a subquery to a domain with constraints")
	}
	text := func(s string) *scalar.Expr { return scalar.Const(scalar.TextValue(s), scalar.Text) }
	value := operand{expr: e, scope: s, size: sizeOf(e)}
	var arms []*scalar.Expr
	for _, c := range checks {
		broken, fault := scalar.IsNull(b.use(&value, true)), " does not allow null values"
		if c.test != nil {
			holds := b.expandCall(s, &expansion{function: c.test, args: []operand{value}}, pos)
			broken, fault = scalar.Not(holds), " has a check constraint that the value violates"
		}
		arms = append(arms, broken, text("domain "+c.domain+fault))
	}
	verdict := scalar.New(scalar.OpCase, scalar.Text, append(arms, text("true"))...)
	passes := scalar.New(scalar.OpCast, scalar.Bool, verdict)
	return scalar.New(scalar.OpCase, e.Type(), passes, b.use(&value, true), null(e.Type()))
}
