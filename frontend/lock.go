package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir/logical"
)

// lockOn returns the lock that the clauses of the scope's SELECT take on an item of FROM, and whether they take one.
func (s *scope) lockOn(name string) (lock logical.Locked, found bool) {
	lock.Name = name
	isIt := func(n *ast.Node) bool { return n.GetRangeVar().Relname == name }
	for _, n := range s.locking {
		if clause := n.GetLockingClause(); clause.LockedRels == nil || slices.ContainsFunc(clause.LockedRels, isIt) {
			// The parser lists both in the same order as Weir.
			lock.Strength = max(lock.Strength, logical.LockStrength(clause.Strength-ast.LockClauseStrength_LCS_FORKEYSHARE))
			lock.Wait = max(lock.Wait, logical.LockWait(clause.WaitPolicy-ast.LockWaitPolicy_LockWaitBlock))
			found = true
		}
	}
	return lock, found
}

// lockedWithin returns a subquery in FROM with the lock that the scope's SELECT takes on it. That is how PostgreSQL
// locks one with a limit. Any other it may merge with the query, and then locks only the rows that the query yields.
func (b *binder) lockedWithin(s *scope, query *ast.SelectStmt, alias string) *ast.SelectStmt {
	lock, locked := s.lockOn(alias)
	if !locked {
		return query
	}
	if query.LimitCount == nil && query.LimitOffset == nil {
		unsupported(b.here(), "locking the rows of a subquery without a limit from outside it")
	}
	b.grow(proto.Size(query) / 16)
	query = proto.CloneOf(query) // the tree of a view is shared
	query.LockingClause = append(query.LockingClause, &ast.Node{Node: &ast.Node_LockingClause{LockingClause: &ast.LockingClause{
		Strength:   ast.LockClauseStrength_LCS_FORKEYSHARE + ast.LockClauseStrength(lock.Strength),
		WaitPolicy: ast.LockWaitPolicy_LockWaitBlock + ast.LockWaitPolicy(lock.Wait),
	}}})
	return query
}

// checkLocking fails unless each row of a SELECT comes from one row of each table that it locks.
func (b *binder) checkLocking(s *scope, stmt *ast.SelectStmt) {
	for _, clause := range s.locking {
		for _, n := range clause.GetLockingClause().LockedRels {
			v := n.GetRangeVar()
			if !slices.ContainsFunc(s.items, func(it *item) bool { return it.name == v.Relname && (it.table != nil || it.locks) }) {
				fail(b.pos(v.Location), "%q is not a table in FROM, and so cannot be locked", v.Relname)
			}
		}
	}
	if stmt.DistinctClause != nil || s.grouping.present || stmt.HavingClause != nil || s.windows.specs != nil ||
		s.sets.levels != nil {
		fail(b.here(), "FOR UPDATE and FOR SHARE are not allowed with DISTINCT, GROUP BY, or an aggregate, window or "+
			"set-returning function")
	}
}

// locked finishes a SELECT that locks rows, with its limit.
func (b *binder) locked(s *scope, stmt *ast.SelectStmt, from *logical.Node, where condition, out output) relation {
	op := logical.Lock{Tables: s.locked, Where: where.conds, Limit: b.limitOf(s.parent, out.relation, stmt)}
	var rest []logical.Item
	for _, item := range out.items {
		if out.order.Cols().Has(item.Col) {
			op.Keys, out.pass = append(op.Keys, item), append(out.pass, item.Col)
		} else {
			rest = append(rest, item)
		}
	}
	out.items, out.limited, out.locks = rest, true, true
	return out.over(b, s, logical.New(op, extend(from, slices.Concat(s.computed[inWhere], s.computed[inQualify])...)))
}
