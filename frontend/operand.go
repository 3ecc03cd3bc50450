package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// operand is an expression that is written once and may be needed several times, as the x of x BETWEEN a AND b is.
type operand struct {
	expr *scalar.Expr
	// A subquery is bound again for each use, since no two places in a plan may define the same column.
	node  *ast.Node
	scope *scope
	src   *source
	site  int
	size  int
	used  bool
}

func (b *binder) operand(s *scope, n *ast.Node) operand {
	before := b.size
	e := b.expr(s, n)
	return operand{expr: e, node: n, scope: s, src: b.src, site: b.site, size: b.size - before}
}

func (b *binder) operands(s *scope, nodes []*ast.Node) []operand {
	operands := make([]operand, len(nodes))
	for i, n := range nodes {
		operands[i] = b.operand(s, n)
	}
	return operands
}

func exprsOf(operands []operand) []*scalar.Expr {
	exprs := make([]*scalar.Expr, len(operands))
	for i, o := range operands {
		exprs[i] = o.expr
	}
	return exprs
}

// use returns the operand for one more place. repeated says that there may be others.
func (b *binder) use(o *operand, repeated bool) *scalar.Expr {
	switch {
	case repeated && o.expr.Traits().Has(scalar.Volatile):
		o.expr, o.size = b.evaluateOnce(o.scope, o.expr), 1
	case o.used && o.expr.Traits().Has(scalar.HasSubquery):
		src, site := b.src, b.site
		b.src, b.site = o.src, o.site
		again := b.coerce(b.expr(o.scope, o.node), o.expr.Type())
		b.src, b.site = src, site
		return again
	case o.used:
		b.grow(o.size) // sharing is free here, but every later pass walks each use
	}
	o.used = true
	return o.expr
}

// evaluateOnce returns a column that holds a volatile expression, computed for each row before the current clause.
func (b *binder) evaluateOnce(s *scope, e *scalar.Expr) *scalar.Expr {
	owner := s.caller()
	needsGuards := e.Traits().Has(scalar.Fallible | scalar.SideEffects)
	for within := s; within != owner.parent && needsGuards; within = within.parent {
		e = b.guarded(within.guards, e)
	}
	if owner.clause < inWhere {
		if b.checking {
			return e
		}
		unsupported(b.here(),
			"in "+owner.clause.String()+", a volatile operand that is compared or used more than once")
	}
	ref := b.columns.Ref(b.compute(owner, "", b.finish(owner, e)))
	s.readsOuter(owner, ref.Cols())
	return ref
}

// branch is a step into a CASE or COALESCE.
type branch struct {
	test  *scalar.Expr
	taken outcome
}

type outcome uint8

const (
	whenTrue outcome = iota
	unlessTrue
	whenNull
)

// guarded returns e under a copy of its guards, so that computing it earlier computes it for no more rows.
func (b *binder) guarded(guards []branch, e *scalar.Expr) *scalar.Expr {
	for _, g := range slices.Backward(guards) {
		if g.test.Traits().Has(scalar.Volatile | scalar.HasSubquery) {
			unsupported(b.here(),
				"under a volatile or subquery condition, a volatile operand that is used more than once")
		}
		b.grow(sizeOf(g.test))
		switch skip := null(e.Type()); g.taken {
		case whenTrue:
			e = scalar.New(scalar.OpCase, e.Type(), g.test, e, skip)
		case unlessTrue:
			e = scalar.New(scalar.OpCase, e.Type(), g.test, skip, e)
		case whenNull:
			e = scalar.New(scalar.OpCase, e.Type(), scalar.IsNull(b.typed(g.test)), e, skip)
		}
	}
	return e
}

func sizeOf(e *scalar.Expr) int {
	size := 1
	for _, arg := range e.Args() {
		size += sizeOf(arg)
	}
	return size
}

// bound returns operands for the columns of a subquery.
func (b *binder) bound(outputs []logical.Output) []operand {
	operands := make([]operand, len(outputs))
	for i, out := range outputs {
		operands[i].expr = b.columns.Ref(out.Col)
	}
	return operands
}
