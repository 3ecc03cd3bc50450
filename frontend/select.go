package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// simpleSelect binds every clause before it stacks any operator on FROM, as scans take on columns until then.
func (b *binder) simpleSelect(parent *scope, stmt *ast.SelectStmt, needsColumns bool) relation {
	s := &scope{parent: parent, locking: stmt.LockingClause}
	node := b.from(s, stmt.FromClause)
	where := b.condition(s, inWhere, stmt.WhereClause)
	qualifyNode := b.declareWindows(s, stmt.WindowClause)
	b.listTargets(s, stmt.TargetList, needsColumns || !onlyFilters(stmt))
	s.listTrail(stmt, b.here())
	b.groupBy(s, stmt)
	b.bindTargets(s)
	s.seesTargets = true
	having := b.condition(s, inHaving, stmt.HavingClause)
	qualify := b.condition(s, inQualify, qualifyNode)
	out := b.output(s, stmt)

	if s.locking != nil {
		b.checkLocking(s, stmt)
	}
	if s.locked != nil {
		if qualifyNode != nil {
			unsupported(b.here(), "QUALIFY with FOR UPDATE or FOR SHARE")
		}
		return b.locked(s, stmt, s.completed(node), where, out)
	}
	node = where.over(s, s.completed(node))
	s.grouping.present = s.grouping.present || stmt.HavingClause != nil
	if s.grouping.present {
		if len(s.grouping.calls) > 0 && slices.ContainsFunc(s.items, func(it *item) bool { return it.recursion != nil }) {
			fail(b.here(), "aggregate functions are not allowed in the recursive term of a query")
		}
		node = b.group(s, extend(b.repeated(node, s.groupedSets), s.computed[inGroupBy]...))
	}
	node = having.over(s, node)
	node = s.windows.over(extend(node, s.computed[inWindow]...))
	return out.over(b, s, qualify.over(s, node))
}

// onlyFilters reports whether the rows of a SELECT are known without its select list.
func onlyFilters(stmt *ast.SelectStmt) bool {
	return len(stmt.TargetList) == 1 && stmt.DistinctClause == nil && stmt.GroupClause == nil &&
		stmt.HavingClause == nil && stmt.SortClause == nil && stmt.WindowClause == nil
}

// condition is a WHERE, HAVING or QUALIFY clause.
type condition struct {
	clause clause
	conds  []*scalar.Expr
	pos    int
}

func (b *binder) condition(s *scope, c clause, n *ast.Node) condition {
	if n == nil {
		return condition{clause: c}
	}
	s.clause = c
	conds := b.conjuncts(s, n, nil)
	return condition{c, b.finishAll(s, conds), b.pos(locationOf(n))}
}

func (c condition) over(s *scope, input *logical.Node) *logical.Node {
	node := extend(input, s.computed[c.clause]...)
	if c.conds == nil {
		return node
	}
	node = logical.New(logical.Filter{Conds: c.conds}, node)
	node.Source.Pos = int32(c.pos)
	switch c.clause {
	case inWhere:
		node.Source.Clause = logical.WhereClause
	case inHaving:
		node.Source.Clause = logical.HavingClause
	default:
		node.Source.Clause = logical.QualifyClause
	}
	return node
}

// conjuncts appends the parts of a condition that AND joins.
func (b *binder) conjuncts(s *scope, n *ast.Node, conds []*scalar.Expr) []*scalar.Expr {
	and := n.GetBoolExpr()
	if and == nil || and.Boolop != ast.BoolExprType_AND_EXPR {
		return scalar.AppendConjuncts(conds, b.boolean(s, n, s.clause.String()))
	}
	if conds == nil {
		conds = make([]*scalar.Expr, 0, len(and.Args)+1)
	}
	for _, arg := range and.Args {
		conds = b.conjuncts(s, arg, conds)
	}
	return conds
}

// stage returns the clause before which a column for the current clause is computed.
func (s *scope) stage() clause {
	switch s.clause {
	case inAggregate:
		return inGroupBy
	case inSelect, inOrderBy:
		return inQualify
	}
	return s.clause
}

// compute returns a new column that holds e in the current clause.
func (b *binder) compute(s *scope, name string, e *scalar.Expr) scalar.ColID {
	if e.Cols().Intersects(s.sets.cols) {
		unsupported(b.here(), "this use of a set-returning function outside FROM")
	}
	col := b.columns.New(name, e.Type())
	if s.computed == nil {
		s.computed = map[clause][]logical.Item{}
	}
	s.computed[s.stage()] = append(s.computed[s.stage()], logical.Item{Col: col, Expr: e})
	if s.stage() == inQualify {
		s.windows.after = s.windows.after.With(col)
	}
	return col
}

// keyColumn returns a column that holds e, for an operator that takes only columns.
func (b *binder) keyColumn(s *scope, e *scalar.Expr) scalar.ColID {
	e = b.finish(s, b.typed(e))
	check(b.here(), e.Type().CheckComparable())
	if s.provides(e) {
		return e.Col()
	}
	b.searched(len(s.computed[s.stage()]))
	for _, item := range s.computed[s.stage()] {
		if item.Expr.Equal(e) {
			return item.Col
		}
	}
	return b.compute(s, "", e)
}

// provides reports whether e is a bare column of the scope's own rows.
func (s *scope) provides(e *scalar.Expr) bool { return e.Col() != 0 && !s.outer.Has(e.Col()) }

// extend returns input with more columns. An item may read earlier ones.
func extend(input *logical.Node, items ...logical.Item) *logical.Node {
	for len(items) > 0 {
		n, defined := 0, scalar.ColSet{}
		for ; n < len(items) && !items[n].Expr.Cols().Intersects(defined); n++ {
			defined = defined.With(items[n].Col)
		}
		input, items = logical.New(logical.Project{Pass: input.Props().Cols, Items: items[:n:n]}, input), items[n:]
	}
	return input
}
