package fulltext

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// bindScores gives each SELECT that calls score() a [Scan], and replaces the calls by its column. It fails with an
// *[Error].
func bindScores(_ *rules.Context, q *logical.Query) error {
	if !q.Root.Props().Traits.Has(scalar.Unbound) {
		return nil
	}
	b := binder{columns: q.Columns, ctes: map[logical.ID]*logical.CTE{}, bound: map[*logical.Node]*logical.Node{}}
	root := b.selection(q.Root, false)
	if b.fault != nil {
		return b.fault
	}
	q.Root = root
	return nil
}

type binder struct {
	columns *logical.Columns
	// ctes have the bound definitions, for their consumers.
	ctes map[logical.ID]*logical.CTE
	// bound has each SELECT by its top, since an expression may hold one subquery twice.
	bound map[*logical.Node]*logical.Node
	fault *Error
}

// selection binds the SELECT with the given top. After a fault it goes on, as a later one may break an earlier rule.
func (b *binder) selection(top *logical.Node, nested bool) *logical.Node {
	if b.bound[top] == nil {
		b.bound[top] = b.node(top, b.scanFor(top, nested))
	}
	return b.bound[top]
}

// scanFor returns the scan of a scored SELECT that keeps the rules, or else nil.
func (b *binder) scanFor(top *logical.Node, nested bool) *Scan {
	var s selection
	s.gather(top)
	for _, n := range s.nodes {
		call := find(isScoreCall, expressions(n.Op)...)
		if call == nil {
			continue
		}
		scan, fault := check(s, call, nested)
		b.fault = firstOf(b.fault, fault)
		if fault != nil {
			return nil
		}
		scan.Score = b.columns.New(ScoreFunc.Name, ScoreFunc.Result)
		return &scan
	}
	return nil
}

func (b *binder) node(n *logical.Node, scan *Scan) *logical.Node {
	inputs := make([]*logical.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		if beginsSelect(n, i) {
			inputs[i] = b.selection(input, true)
		} else {
			inputs[i] = b.node(input, scan)
		}
		if isDefinition(n, i) {
			cte := *n.Op.(logical.With).CTE
			cte.Definition, b.ctes[cte.ID] = inputs[i], &cte
		}
	}
	bindExpr := func(e *scalar.Expr) *scalar.Expr { return b.expr(e, scan) }
	op := n.Op.Remap(logical.Mapper{ExprFunc: bindExpr, CTEFunc: b.cte})
	if scan != nil {
		op = scan.supply(op, inputs)
	}
	bound := logical.New(op, inputs...)
	bound.Source = n.Source
	return bound
}

// supply makes an operator of the scan's SELECT compute the score, or pass it on.
func (s Scan) supply(op logical.Operator, inputs []*logical.Node) logical.Operator {
	switch op := op.(type) {
	case logical.Scan:
		return s
	case logical.Project:
		if inputs[0].Props().Cols.Has(s.Score) {
			op.Pass = op.Pass.With(s.Score)
		}
		return op
	}
	return op
}

func (b *binder) cte(old *logical.CTE) *logical.CTE {
	if bound := b.ctes[old.ID]; bound != nil {
		return bound
	}
	return old
}

func (b *binder) expr(e *scalar.Expr, scan *Scan) *scalar.Expr {
	if !e.Traits().Has(scalar.Unbound | scalar.HasSubquery) {
		return e
	}
	if scan != nil && isScoreCall(e) {
		return b.columns.Ref(scan.Score)
	}
	e = e.MapArgs(func(arg *scalar.Expr) *scalar.Expr { return b.expr(arg, scan) })
	if !isSubquery(e) {
		return e
	}
	switch subquery := b.selection(e.Relation().(*logical.Node), true); e.Op() {
	case scalar.OpExists:
		return scalar.Exists(subquery).At(e.Pos())
	case scalar.OpAny:
		return scalar.Any(subquery, e.Arg(0)).At(e.Pos())
	default:
		return scalar.Subquery(subquery, e.Arg(0)).At(e.Pos())
	}
}
