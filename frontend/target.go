package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/scalar"
)

// target is one column of a select list: an expression, or a field that * stands for.
type target struct {
	name  string
	node  *ast.Node
	field field
	owner *scope // of the field
	pos   int
	expr  *scalar.Expr // once bound
	col   scalar.ColID // once projected
	// nested says that it holds a subquery, so that binding its text again would give another expression.
	nested bool
}

// listTargets names the select list's columns without binding them, as GROUP BY may refer to them first.
func (b *binder) listTargets(s *scope, list []*ast.Node, expandStars bool) {
	s.targets = make([]target, 0, len(list))
	starAt := 0
	for _, n := range list {
		t := n.GetResTarget()
		pos := b.pos(t.Location)
		if ref := t.Val.GetColumnRef(); ref != nil && last(ref.Fields).GetAStar() != nil {
			starAt = len(s.targets)
			b.listStar(s, b.reference(ref), expandStars)
		} else if replacements := replacementsIn(t.Val); replacements != nil {
			b.replaceTargets(s.targets[starAt:], replacements)
		} else if steps := t.Val.GetAIndirection().GetIndirection(); steps != nil && last(steps).GetAStar() != nil {
			for _, selection := range b.starredFields(s, t.Val) {
				s.targets = append(s.targets, target{name: outputName(selection), node: selection, pos: pos})
			}
		} else if t.Name != "" {
			s.targets = append(s.targets, target{name: t.Name, node: t.Val, pos: pos})
		} else {
			s.targets = append(s.targets, target{name: outputName(t.Val), node: t.Val, pos: pos})
		}
	}
}

func (b *binder) listStar(s *scope, r reference, expand bool) {
	owner, items := s, s.items
	if r.table.Name != "" {
		owner, items = s.itemNamed(r)
	}
	if len(items) == 0 {
		fail(r.pos, "SELECT * needs a FROM clause")
	}
	if !expand {
		return
	}
	fields := fieldsOf(items, r.table.Name != "")
	b.grow(len(fields))
	s.targets = slices.Grow(s.targets, len(fields))
	for _, f := range fields {
		s.targets = append(s.targets, target{name: f.name(), field: f, owner: owner, pos: r.pos})
	}
}

// replacementsIn returns the list of a * REPLACE, if n is what the extender made of one.
func replacementsIn(n *ast.Node) []*ast.Node {
	if e := n.GetAExpr(); e != nil && bareName(e.Lexpr) == replaceMarker {
		return e.Rexpr.GetSubLink().GetSubselect().GetSelectStmt().GetTargetList()
	}
	return nil
}

func (b *binder) replaceTargets(targets []target, replacements []*ast.Node) {
	for _, n := range replacements {
		with, found := n.GetResTarget(), false
		pos := b.pos(with.Location)
		for i, t := range targets {
			if t.name != with.Name {
				continue
			}
			if found || t.node != nil {
				fail(pos, "column %q of REPLACE is ambiguous", with.Name)
			}
			targets[i], found = target{name: t.name, node: with.Val, pos: pos}, true
		}
		if !found {
			var known []string
			for _, t := range targets {
				known = append(known, t.name)
			}
			failUnknown(pos, with.Name, known, "REPLACE needs AS and a column of *, which has no %q", with.Name)
		}
	}
}

func (b *binder) bindTarget(s *scope, t *target) *scalar.Expr {
	if t.node != nil {
		e := b.expr(s, t.node)
		t.nested = e.Traits().Has(scalar.HasSubquery)
		return e
	}
	return b.read(s, t.owner, t.field, t.pos)
}

func (b *binder) bindTargets(s *scope) {
	s.clause = inSelect
	for i := range s.targets {
		if t := &s.targets[i]; t.expr == nil {
			t.expr = b.regroup(s, b.bindTarget(s, t))
		}
	}
	s.grouping.reads = s.grouping.reads.Union(targetCols(s.targets))
}

// targetCols halves the list, which keeps a long one near linear, as each union copies its operands.
func targetCols(targets []target) scalar.ColSet {
	switch half := len(targets) / 2; len(targets) {
	case 0:
		return scalar.ColSet{}
	case 1:
		return targets[0].expr.Cols()
	default:
		return targetCols(targets[:half]).Union(targetCols(targets[half:]))
	}
}

// targetNamed returns the column of the select list with a name, or nil.
func (s *scope) targetNamed(name string, pos int) *target {
	var found *target
	for i := range s.targets {
		switch t := &s.targets[i]; {
		case t.name != name:
		case found == nil:
			found = t
		case !found.expr.Equal(t.expr):
			fail(pos, "name %q is ambiguous in the select list", name)
		}
	}
	return found
}

// targetAt returns the column of the select list that a constant gives the position of, or nil for any other node.
func (b *binder) targetAt(s *scope, n *ast.Node) *target {
	constant := n.GetAConst()
	if constant == nil {
		return nil
	}
	pos, at := b.pos(constant.Location), int(constant.GetIval().GetIval())
	if constant.GetIval() == nil {
		fail(pos, "non-integer constant in %s", s.clause)
	}
	if at < 1 || at > len(s.targets) {
		fail(pos, "%s position %d is not in the select list", s.clause, at)
	}
	return &s.targets[at-1]
}

// alias returns the value of a column of the select list, for a later clause.
func (b *binder) alias(s *scope, t *target, pos int) *scalar.Expr {
	cols := t.expr.Cols()
	if s.clause <= inAggregate || s.clause <= inWindow && cols.Intersects(s.windows.after) ||
		s.clause != inOrderBy && cols.Intersects(s.sets.cols) {
		fail(pos, "%q of the select list cannot be used in %s", t.name, s.clause)
	}
	if t.expr.Traits().Has(scalar.Volatile | scalar.HasSubquery) {
		t.expr = b.columns.Ref(b.compute(s, t.name, t.expr))
	}
	return t.expr
}

// bareName returns the identifier that n is, or "".
func bareName(n *ast.Node) string {
	if fields := n.GetColumnRef().GetFields(); len(fields) == 1 {
		return stringOf(fields[0])
	}
	return ""
}

// outputName returns PostgreSQL's name for a column that has no alias.
func outputName(n *ast.Node) string {
	name := "?column?"
	for weak := false; n != nil; weak = true {
		switch {
		case n.GetTypeCast() != nil:
			if !weak {
				name = stringOf(last(n.GetTypeCast().TypeName.Names))
			}
			n = n.GetTypeCast().Arg
		case n.GetCaseExpr() != nil:
			if !weak {
				name = "case"
			}
			n = n.GetCaseExpr().Defresult
		case n.GetCollateClause() != nil:
			n = n.GetCollateClause().Arg
		default:
			if own := ownName(n); own != "" {
				return own
			}
			return name
		}
	}
	return name
}

func ownName(node *ast.Node) string {
	switch n := node.Node.(type) {
	case *ast.Node_ColumnRef:
		fields := n.ColumnRef.Fields
		if len(fields) > 1 && last(fields).GetAStar() != nil {
			fields = fields[:len(fields)-1]
		}
		return stringOf(last(fields))
	case *ast.Node_FuncCall:
		return stringOf(last(n.FuncCall.Funcname))
	case *ast.Node_AExpr:
		if n.AExpr.Kind == ast.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif"
		}
	case *ast.Node_AIndirection:
		for _, step := range slices.Backward(n.AIndirection.Indirection) {
			if step.GetString_() != nil {
				return stringOf(step)
			}
		}
		return ownName(n.AIndirection.Arg)
	case *ast.Node_AArrayExpr:
		return "array"
	case *ast.Node_RowExpr:
		return "row"
	case *ast.Node_CoalesceExpr:
		return "coalesce"
	case *ast.Node_MinMaxExpr:
		return extremeName(n.MinMaxExpr)
	case *ast.Node_MergeSupportFunc:
		return "merge_action"
	case *ast.Node_GroupingFunc:
		return "grouping"
	case *ast.Node_SqlvalueFunction:
		return valueFunctionName(n.SqlvalueFunction)
	case *ast.Node_SubLink:
		return subqueryName(n.SubLink)
	}
	return keywordCallOf(node).name
}

func subqueryName(link *ast.SubLink) string {
	switch link.SubLinkType {
	case ast.SubLinkType_EXISTS_SUBLINK:
		return "exists"
	case ast.SubLinkType_ARRAY_SUBLINK:
		return "array"
	}
	stmt := link.Subselect.GetSelectStmt()
	for stmt.GetLarg() != nil {
		stmt = stmt.Larg
	}
	if link.SubLinkType != ast.SubLinkType_EXPR_SUBLINK || len(stmt.GetTargetList()) == 0 {
		return ""
	}
	t := stmt.TargetList[0].GetResTarget()
	if t.Name != "" {
		return t.Name
	}
	return outputName(t.Val)
}
