package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (b *binder) subquery(s *scope, link *ast.SubLink) *scalar.Expr {
	pos := b.pos(link.Location)
	switch link.SubLinkType {
	case ast.SubLinkType_EXISTS_SUBLINK:
		return scalar.Exists(b.nested(s, link, false).node).At(pos)
	case ast.SubLinkType_EXPR_SUBLINK:
		return b.scalarSubquery(b.nested(s, link, true), pos)
	case ast.SubLinkType_ANY_SUBLINK, ast.SubLinkType_ALL_SUBLINK:
		name := equals
		if link.OperName != nil {
			name = writtenName(link.OperName)
		}
		return b.quantifiedSubquery(s, link.Testexpr, name, link.SubLinkType == ast.SubLinkType_ALL_SUBLINK, link)
	}
	return b.arraySubquery(b.nested(s, link, true), pos)
}

func (b *binder) nested(s *scope, link *ast.SubLink, needsColumns bool) relation {
	if s.clause == inDefinition && s.function == nil {
		fail(b.pos(link.Location), "a default or row filter cannot hold a subquery")
	}
	workReads := b.workReads
	r := b.queryFor(s, b.selectOf(link.Subselect), logical.SubqueryBoundary, needsColumns)
	if b.workReads > workReads {
		fail(b.pos(link.Location), "a recursive reference must not appear within a subquery")
	}
	return r
}

func (b *binder) scalarSubquery(r relation, pos int) *scalar.Expr {
	if len(r.outputs) != 1 {
		fail(pos, "a subquery that is used as a value must return one column, not %d", len(r.outputs))
	}
	return scalar.Subquery(r.node, b.columns.Ref(r.outputs[0].Col)).At(pos)
}

// quantifiedSubquery binds IN, ANY and ALL. A test holds for all rows unless its negation holds for any.
func (b *binder) quantifiedSubquery(
	s *scope, subject *ast.Node, name catalog.Name, all bool, link *ast.SubLink,
) *scalar.Expr {
	pos := b.pos(link.Location)
	left, r := b.rowOperands(s, subject), b.nested(s, link, true)
	if len(left) != len(r.outputs) {
		fail(pos, "the subquery has %d columns, but is compared with %d values", len(r.outputs), len(left))
	}
	// The test runs for each row of the subquery, so its left side counts as repeated.
	test := b.compareRows(name, link.Location, left, b.bound(r.outputs), true)
	return negatedIf(all, scalar.Any(r.node, negatedIf(all, test)).At(pos))
}
