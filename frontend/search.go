package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// SEARCH and CYCLE add columns to a recursion, each computed from its value in the row that a step has read:
//
//	SEARCH DEPTH FIRST BY k SET o     o = o || ROW(k)
//	SEARCH BREADTH FIRST BY k SET o   depth = depth + 1, o = ROW(depth, k)
//	CYCLE k SET m USING p             m = ROW(k) = ANY (p), p = p || ROW(k), and a row with m set is read no further

// depthColumn is the name that PostgreSQL gives the first field of a breadth-first order.
const depthColumn = "*DEPTH*"

func hasTrail(n *ast.CommonTableExpr) bool { return n.SearchClause != nil || n.CycleClause != nil }

// trail is the columns that those clauses add to one term of a recursion.
type trail struct {
	*binder
	cte *ast.CommonTableExpr
	// own are the term's columns, and before those of the row that it has read. The first term has read none.
	own, before []logical.Output
	items       []logical.Item
	outputs     []logical.Output
	conds       []*scalar.Expr
}

// withTrail returns a term with the added columns, in place of its last ones, which are those that it has read.
func (b *binder) withTrail(n *ast.CommonTableExpr, term relation, own []logical.Output) relation {
	t := &trail{binder: b, cte: n, own: own, before: term.outputs[len(own):]}
	if n.SearchClause != nil {
		t.addSearch(n.SearchClause)
	}
	if n.CycleClause != nil {
		t.addCycle(n.CycleClause)
	}
	node := term.node
	if t.conds != nil {
		node = logical.New(logical.Filter{Conds: t.conds}, node)
	}
	outputs := slices.Concat(own, t.outputs)
	requireDistinct(relation{outputs: outputs}.names(), b.here())
	return relation{node: extend(node, t.items...), outputs: outputs}
}

func (t *trail) add(name string, e *scalar.Expr) *scalar.Expr {
	col := t.columns.New(name, e.Type())
	t.items = append(t.items, logical.Item{Col: col, Expr: e})
	t.outputs = append(t.outputs, logical.Output{Name: name, Col: col})
	return t.columns.Ref(col)
}

func (t *trail) column(outputs []logical.Output, name string) *scalar.Expr {
	at := slices.IndexFunc(outputs, func(out logical.Output) bool { return out.Name == name })
	if at < 0 {
		failUnknown(t.here(), name, relation{outputs: outputs}.names(), "%q has no column %q", t.cte.Ctename, name)
	}
	return t.columns.Ref(outputs[at].Col)
}

func (t *trail) keys(names []*ast.Node) (values []*scalar.Expr) {
	for _, name := range stringsOf(names) {
		values = append(values, t.column(t.own, name))
	}
	return values
}

// path returns the rows so far, which a column holds, and one more.
func (t *trail) path(name string, row *scalar.Expr) *scalar.Expr {
	if len(t.before) == 0 {
		return t.must(function.Array(row))
	}
	return t.applyWritten(catalog.Name{Schema: systemSchema, Name: "array_append"}, -1, t.column(t.before, name), row)
}

func (t *trail) addSearch(c *ast.CTESearchClause) {
	t.pos(c.Location)
	keys := t.keys(c.SearchColList)
	if !c.SearchBreadthFirst {
		t.add(c.SearchSeqColumn, t.path(c.SearchSeqColumn, t.record(keys)))
		return
	}
	depth := scalar.Const(scalar.IntValue(0), scalar.BigInt)
	if len(t.before) > 0 {
		depth = t.apply("+", -1, t.column(t.before, depthColumn), integer(1))
	}
	t.add(c.SearchSeqColumn, t.record(append([]*scalar.Expr{t.add(depthColumn, depth)}, keys...)))
}

func (t *trail) addCycle(c *ast.CTECycleClause) {
	t.pos(c.Location)
	constants := &scope{clause: inDefinition}
	marks := t.must(scalar.Coalesce(t.expr(constants, c.CycleMarkValue), t.expr(constants, c.CycleMarkDefault)))
	row, mark := t.record(t.keys(c.CycleColList)), marks.Arg(1)
	if len(t.before) > 0 {
		seen := function.Member(row, t.column(t.before, c.CyclePathColumn))
		mark = scalar.New(scalar.OpCase, marks.Type(), seen, marks.Arg(0), marks.Arg(1))
		t.conds = append(t.conds, t.binary(catalog.Name{Name: "<>"}, -1, t.column(t.before, c.CycleMarkColumn), marks.Arg(0)))
	}
	t.add(c.CycleMarkColumn, mark)
	t.add(c.CyclePathColumn, t.path(c.CyclePathColumn, row))
}

// stepWithTrail binds the recursive term, which is made to pass on the added columns of the row that it reads.
func (b *binder) stepWithTrail(with *scope, c *cte, stmt *ast.SelectStmt, width int) relation {
	c.width, c.step = width, stmt
	step := b.query(with, stmt, logical.SetOperationBoundary)
	if c.step != nil {
		fail(b.pos(c.node.Location), "with SEARCH or CYCLE, the recursive term must read %q in its own FROM", c.node.Ctename)
	}
	if len(step.outputs) != len(c.outputs) {
		fail(b.pos(c.node.Location), "each UNION query must have the same number of columns")
	}
	names := relation{outputs: c.outputs}.names()
	node, cols, err := b.columns.Conform(b.arm(step), names, b.types(c.outputs), scalar.Coerce)
	check(b.here(), err)
	outputs := outputsOf(names, cols)
	return b.withTrail(c.node, relation{node: node, outputs: outputs}, outputs[:width])
}

// listTrail adds those columns to the select list of stmt, if it is such a term.
func (s *scope) listTrail(stmt *ast.SelectStmt, pos int) {
	for _, it := range s.items {
		if c := it.recursion; c != nil && c.step == stmt {
			for at := c.width; at < it.width(); at++ {
				s.targets = append(s.targets, target{name: it.columnName(at), field: field{it, at}, owner: s, pos: pos})
			}
			c.step = nil
		}
	}
}
