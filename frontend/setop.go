package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// setOperation binds a chain of like operations as one, so that its length costs no recursion.
func (b *binder) setOperation(parent *scope, stmt *ast.SelectStmt) relation {
	op, workReads := logical.SetOp(stmt.Op-ast.SetOperation_SETOP_UNION), b.workReads
	operands, first := []*ast.SelectStmt{stmt.Rarg}, stmt.Larg
	for ; op == logical.Union && first.Op == stmt.Op && (first.All || !stmt.All) && isBare(first); first = first.Larg {
		operands = append(operands, first.Rarg)
	}
	arms := make([]relation, 0, len(operands)+1)
	for _, operand := range slices.Backward(append(operands, first)) {
		if op == logical.Except && !stmt.All {
			workReads = b.workReads
		}
		arms = append(arms, b.query(parent, operand, logical.SetOperationBoundary))
	}
	if b.workReads > workReads && (op == logical.Except || op == logical.Intersect && stmt.All) {
		fail(b.here(), "a recursive reference must not appear within %s", op)
	}
	if stmt == b.shown && op == logical.Union && stmt.All && stmt.SortClause == nil {
		b.showArmBlanks(arms)
	}
	return b.combine(op, stmt.All, arms...)
}

// showArmBlanks is showBlanks for a UNION ALL, in whose result each arm has the length of its own char(n).
func (b *binder) showArmBlanks(arms []relation) {
	for k, out := range arms[0].outputs {
		first := b.columns.Get(out.Col).Type()
		if !first.Padded {
			continue
		}
		var shown []*scalar.Expr
		mixed := false
		for _, r := range arms {
			if len(r.outputs) <= k {
				return
			}
			value := b.columns.Ref(r.outputs[k].Col)
			if r.literals != nil && r.literals[k] != nil {
				value = r.literals[k]
			}
			mixed, shown = mixed || value.Type() != first, append(shown, scalar.WithBlanks(value))
		}
		if mixed && !slices.Contains(shown, nil) {
			for i := range arms {
				arms[i].setLiteral(k, shown[i])
			}
		}
	}
}

// isBare reports whether a set operation has no clauses of its own.
func isBare(stmt *ast.SelectStmt) bool {
	return stmt.WithClause == nil && stmt.SortClause == nil && stmt.LimitCount == nil && stmt.LimitOffset == nil &&
		stmt.LockingClause == nil
}

func (b *binder) combine(op logical.SetOp, all bool, operands ...relation) relation {
	names, arms := operands[0].names(), make([]logical.Arm, len(operands))
	for i, r := range operands {
		arms[i] = b.arm(r)
		if len(r.outputs) != len(names) {
			fail(int(r.node.Source.Pos), "each %s query must have the same number of columns", op)
		}
	}
	for k := range names {
		b.shareType(len(arms), func(i int) **scalar.Expr { return &arms[i].Values[k] })
		b.shareCollation(len(arms), func(i int) **scalar.Expr { return &arms[i].Values[k] })
	}
	node, cols, err := b.columns.Combine(op, all, names, arms...)
	check(int(last(operands).node.Source.Pos), err)
	return relation{node: node, outputs: outputsOf(names, cols)}
}

func (b *binder) arm(r relation) logical.Arm {
	values := make([]*scalar.Expr, len(r.outputs))
	for i, out := range r.outputs {
		values[i] = b.columns.Ref(out.Col)
		if r.literals != nil && r.literals[i] != nil {
			values[i] = r.literals[i]
		}
	}
	return logical.Arm{Node: r.node, Values: values}
}
