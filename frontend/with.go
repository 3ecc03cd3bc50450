package frontend

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
)

// cteList is a WITH clause.
type cteList struct {
	byName    map[string]*cte
	recursive bool
	// defined lists each CTE after those that it reads.
	defined []*logical.CTE
	// binding is the item whose definition is being bound.
	binding *cte
}

// cte is an item of a WITH clause.
type cte struct {
	node    *ast.CommonTableExpr
	scope   *scope
	begun   bool
	def     *logical.CTE // once bound
	outputs []logical.Output
	// work is set while the recursive term is bound.
	work      *logical.CTE
	workReads int
	// With SEARCH or CYCLE, width is the number of its own columns, and step the term that has yet to list the others.
	width int
	step  *ast.SelectStmt
	// denied counts only if the CTE is read.
	denied *failure
}

// with binds a WITH clause, if there is one, and returns the scope for the query under it.
func (b *binder) with(parent *scope, clause *ast.WithClause) *scope {
	if clause == nil {
		return parent
	}
	list := &cteList{byName: make(map[string]*cte, len(clause.Ctes)), recursive: clause.Recursive}
	s, all := &scope{parent: parent, ctes: list}, make([]cte, len(clause.Ctes))
	b.pos(clause.Location)
	if b.depth+len(all) > maxDepth {
		tooDeep(b.here())
	}
	for i, n := range clause.Ctes {
		all[i] = cte{node: n.GetCommonTableExpr(), scope: s}
		name := all[i].node.Ctename
		if list.byName[name] != nil {
			fail(b.pos(all[i].node.Location), "WITH query name %q is specified more than once", name)
		}
		if !clause.Recursive {
			b.define(&all[i])
		}
		list.byName[name] = &all[i]
	}
	for i := range all {
		if !all[i].begun {
			b.define(&all[i])
		}
	}
	return s
}

func (b *binder) define(c *cte) {
	n, list := c.node, c.scope.ctes
	pos := b.pos(n.Location)
	before, stmt := list.binding, n.Ctequery.GetSelectStmt()
	if stmt == nil && (b.depth > 1 || b.site != 0 || b.checking) {
		fail(pos, "a WITH query that changes rows must be at the top level of the statement")
	}
	c.begun, list.binding = true, c
	c.denied, b.denied = b.denied, nil
	var r relation
	if list.recursive && stmt.GetOp() == ast.SetOperation_SETOP_UNION && stmt.SortClause == nil && stmt.LimitCount == nil &&
		stmt.LimitOffset == nil {
		r = b.recursiveUnion(c, stmt)
	} else {
		r = b.statement(c.scope, n.Ctequery, logical.CTEBoundary)
	}
	if hasTrail(n) && c.width == 0 {
		fail(pos, "SEARCH and CYCLE need a recursive query")
	}
	b.pos(n.Location)
	c.outputs, c.def = b.renamed(n.Ctename, r.outputs, stringsOf(n.Aliascolnames)), b.columns.NewCTE(n.Ctename, r.node)
	switch n.Ctematerialized {
	case ast.CTEMaterialize_CTEMaterializeAlways:
		c.def.Materialization = logical.Materialized
	case ast.CTEMaterialize_CTEMaterializeNever:
		c.def.Materialization = logical.NotMaterialized
	}
	c.denied, b.denied = b.denied, c.denied
	list.defined, list.binding = append(list.defined, c.def), before
}

// recursiveUnion binds a UNION whose last arm may read the CTE itself.
func (b *binder) recursiveUnion(c *cte, stmt *ast.SelectStmt) relation {
	with := b.with(c.scope, stmt.WithClause)
	anchor := b.query(with, stmt.Larg, logical.SetOperationBoundary)
	b.pos(c.node.Location)
	c.outputs = b.renamed(c.node.Ctename, anchor.outputs, stringsOf(c.node.Aliascolnames))
	c.work = b.columns.NewCTE(c.node.Ctename, nil)
	var step, r relation
	if hasTrail(c.node) {
		width := len(c.outputs)
		anchor = b.withTrail(c.node, anchor, c.outputs)
		c.outputs = anchor.outputs
		step = b.stepWithTrail(with, c, stmt.Rarg, width)
	} else {
		step = b.query(with, stmt.Rarg, logical.SetOperationBoundary)
	}
	b.workReads -= c.workReads
	if c.workReads == 0 {
		r = b.combine(logical.Union, stmt.All, anchor, step)
	} else {
		r = b.recursion(c, anchor, step, !stmt.All)
	}
	if c.node.SearchClause.GetSearchBreadthFirst() {
		r.outputs = slices.Delete(r.outputs, c.width, c.width+1) // the depth
	}
	if stmt.WithClause != nil {
		r.node = with.ctes.anchor(r.node)
	}
	r.node.Source = logical.Source{Pos: int32(b.pos(c.node.Location)), Boundary: logical.CTEBoundary}
	return r
}

func (b *binder) recursion(c *cte, anchor, step relation, distinct bool) relation {
	op, stepNode, err := b.columns.Recur(c.work, c.outputs, b.arm(step), distinct)
	if err != nil {
		fail(int(step.node.Source.Pos), "in %q, %v", c.node.Ctename, err)
	}
	return relation{
		node:    logical.New(op, anchor.node, stepNode),
		outputs: outputsOf(relation{outputs: c.outputs}.names(), op.Union.Cols),
	}
}

func (s *scope) findCTE(v *ast.RangeVar) *cte {
	for ; s != nil && v.Schemaname == ""; s = s.enclosing() {
		if s.ctes != nil && s.ctes.byName[v.Relname] != nil {
			return s.ctes.byName[v.Relname]
		}
	}
	return nil
}

func (s *scope) cteNames() []string {
	var names []string
	for ; s != nil; s = s.enclosing() {
		if s.ctes != nil {
			names = append(names, sortedKeys(s.ctes.byName)...)
		}
	}
	return names
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// readCTE fills in the item for a reference to c.
func (b *binder) readCTE(c *cte, it *item, alias string, pos int) *logical.Node {
	if !c.begun {
		b.define(c)
	}
	if c.def != nil {
		b.denied = cmp.Or(b.denied, c.denied)
		it.outputs, it.reader = c.outputs, b.columns.ReadCTE(c.def, c.outputs, alias)
		return it.reader.Node
	}
	c.workReads++
	switch {
	case c.scope.ctes.binding != c:
		unsupported(pos, "mutual recursion between WITH items")
	case c.work == nil:
		fail(pos, "recursive query %q must have the form: first term UNION [ALL] recursive term", c.node.Ctename)
	case c.workReads > 1:
		fail(pos, "the recursive reference to %q must not appear more than once", c.node.Ctename)
	}
	b.workReads++
	read := b.columns.ReadWork(c.work, c.outputs)
	it.outputs, it.recursion = outputsOf(relation{outputs: c.outputs}.names(), read.Cols), c
	return logical.New(read)
}

// anchor puts the definitions above body, earlier ones outermost.
func (l *cteList) anchor(body *logical.Node) *logical.Node {
	for _, def := range slices.Backward(l.defined) {
		body = logical.New(logical.With{CTE: def}, def.Definition, body)
	}
	return body
}
