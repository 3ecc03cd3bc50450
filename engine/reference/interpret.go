package reference

import (
	"fmt"
	"math"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

func (s *scope) interpret(n *logical.Node) Rows {
	p := n.Props()
	rows := deferred(func() Rows { return s.interpretOperator(n) })
	return s.inspected(n.Op.Name(), p, p.Cols, s.output(s.stateOf(n), rows))
}

func (s *scope) stateOf(n *logical.Node) *nodeState { return stateOf(s.logical, n, n.Props().Cols) }

func (s *scope) interpretOperator(n *logical.Node) Rows {
	input := func(i int) Rows { return s.interpret(n.Inputs[i]) }
	second := func(s *scope) Rows { return s.interpret(n.Inputs[1]) }
	join := func(op logical.Join) joiner {
		return joiner{op, s, s.stateOf(n.Inputs[0]).cols, s.stateOf(n.Inputs[1]).cols, nil}
	}
	switch op := n.Op.(type) {
	case logical.Scan:
		return s.tableScan(s.stateOf(n), op, everyWorker)
	case fulltext.Scan:
		return s.scoredScan(s.stateOf(n), op, op.Reads(), 0)
	case logical.Values:
		return s.values(op)
	case logical.Series:
		return s.series(op)
	case logical.TableFunction:
		return s.tableFunction(op)
	case logical.Sample:
		return s.sample(s.stateOf(n), op)
	case logical.Modify:
		return s.modify(op, sorted(input(0), op.Order))
	case logical.Lock:
		return s.lock(op, input(0))
	case logical.Filter:
		return s.gated(input(0), op.Conds, n.Inputs[0].Props().Cols)
	case logical.Project:
		return project(input(0), op)
	case logical.Join:
		return join(op).nestedLoop(input(0), input(1))
	case logical.Apply:
		return join(op.Join).apply(input(0), second)
	case logical.Aggregate:
		return s.hashAggregate(input(0), op)
	case logical.GroupingSets:
		return s.groupingSets(input(0), op, 0)
	case logical.Window:
		return window(sorted(input(0), slices.Concat(ascending(op.Partition), op.Order)), op)
	case logical.Fence:
		return input(0)
	case logical.Sort:
		return sorted(input(0), op.Order)
	case logical.Limit:
		return s.limit(sorted(input(0), op.Order), op)
	case logical.PartitionLimit:
		return partitionLimit(input(0), op)
	case logical.UnionAll:
		return s.union(op, input)
	case logical.With:
		rows := s.spool(input(0))
		if logical.Writes(n.Inputs[0]) {
			rows.at(math.MaxInt)
		}
		return second(s.storing(storedRelation{storedName: storedName{cte: op.CTE.ID}, rows: onFirst(rows.all)}))
	case logical.Consumer:
		return s.consume(op, n.Props().Cols, 0)
	case logical.Recursive:
		return s.recursion(op, input(0), second)
	case logical.WorkTable:
		return s.workTable(op, 0)
	}
	failf("the reference engine cannot interpret %s", n.Op.Name())
	return nil
}

// Subquery implements scalar.SubqueryEnv, by interpreting the relation anew for this row.
func (r *Row) Subquery(e *scalar.Expr) (scalar.Value, error) {
	var rows Rows
	switch relation := e.Relation().(type) {
	case *logical.Node:
		rows = r.scope.nested(r, func(s *scope) Rows { return s.interpret(relation) })
	case *planned:
		rows = relation.rowsFor(r)
	default:
		return scalar.Null, fmt.Errorf("a subquery of type %T cannot be evaluated here", relation)
	}
	switch e.Op() {
	case scalar.OpExists:
		return anyOf(rows, nil), nil
	case scalar.OpAny:
		return anyOf(rows, e.Arg(0)), nil
	}
	result, found := scalar.Null, false
	for row := range rows {
		if found {
			return scalar.Null, scalar.ErrMultipleRows
		}
		result, found = row.eval(e.Arg(0)), true
	}
	return result, nil
}
