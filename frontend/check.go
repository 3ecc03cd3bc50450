package frontend

import (
	"cmp"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// rowScope returns the scope of a condition on one row of t, in which the column at ordinal i is i+1.
func rowScope(t *draft) *scope {
	it := &item{name: t.Name, table: t.Table}
	for i, c := range t.Columns {
		it.values = append(it.values, scalar.Column(scalar.ColID(i+1), c.Type))
	}
	return &scope{clause: inDefinition, items: []*item{it}}
}

// addCheck records the condition that bind returns. One that Weir cannot compute is an error only once there is a row.
func (d *definer) addCheck(t *draft, name string, bind func() *scalar.Expr) {
	if t.foreign {
		return
	}
	var cond *scalar.Expr
	before := *d.binder
	if try(func() { cond = bind() }) != nil || cond.Traits().Has(scalar.HasSubquery|scalar.Volatile) {
		*d.binder = before
		cond = scalar.Call(&scalar.Func{Name: "check " + name, Result: scalar.Bool, Traits: scalar.Fallible})
	}
	t.Checks = append(t.Checks, catalog.Check{Name: name, Cond: cond})
}

func (d *definer) checkRows(t *draft, c *ast.Constraint) {
	d.addCheck(t, cmp.Or(c.Conname, t.Name+"_check"), func() *scalar.Expr {
		return d.boolean(rowScope(t), c.RawExpr, "CHECK")
	})
}

// adoptDomain gives the last column of t the default and the constraints of its type, if that is a domain.
func (d *definer) adoptDomain(t *draft, typeName *ast.TypeName) {
	c, dom := &t.Columns[len(t.Columns)-1], d.domainOf(typeName)
	if typeName.ArrayBounds == nil {
		c.Default = dom.fallback
	}
	for _, constraint := range dom.checks {
		d.addCheck(t, constraint.domain, func() *scalar.Expr {
			d.checksOf(typeName) // which refuses an array
			s := &scope{clause: inDefinition}
			value := operand{expr: scalar.Column(scalar.ColID(len(t.Columns)), c.Type), scope: s}
			return scalar.Not(d.breaks(s, &value, constraint))
		})
	}
}
