package fulltext

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// selection is the part of a plan that is one SELECT, without those nested in it.
type selection struct {
	// nodes lists each node after its inputs.
	nodes []*logical.Node
	// nested counts the inputs that are other SELECTs.
	nested int
}

func (s *selection) gather(n *logical.Node) {
	for i, input := range n.Inputs {
		switch {
		case isDefinition(n, i):
		case beginsSelect(n, i):
			s.nested++
		default:
			s.gather(input)
		}
	}
	if _, anchor := n.Op.(logical.With); !anchor {
		s.nodes = append(s.nodes, n)
	}
}

func isDefinition(n *logical.Node, input int) bool {
	_, anchor := n.Op.(logical.With)
	return anchor && input == 0
}

// beginsSelect reports whether the i-th input of n is the top of another SELECT. Where no boundary is marked, as in a
// plan that was put together node by node, the shape tells.
func beginsSelect(n *logical.Node, i int) bool {
	if n.Inputs[i].Source.Boundary != logical.NoBoundary || isDefinition(n, i) {
		return true
	}
	switch n.Op.(type) {
	case logical.UnionAll, logical.Recursive:
		return true
	case logical.Project, logical.Limit, logical.Sort, logical.Fence, logical.With:
		return false
	}
	return endsInLimit(n.Inputs[i])
}

func endsInLimit(n *logical.Node) bool {
	switch n.Op.(type) {
	case logical.Project, logical.Sort, logical.Fence, logical.With:
		below := n.Inputs[len(n.Inputs)-1]
		return below.Source.Boundary == logical.NoBoundary && endsInLimit(below)
	case logical.Limit:
		return true
	}
	return false
}

// groups reports whether a node's rows no longer are those of the table: it aggregates, is a DISTINCT, or is an outside
// operator that hides its input's columns.
func groups(n *logical.Node) bool {
	switch n.Op.(type) {
	case logical.Aggregate, logical.GroupingSets, logical.PartitionLimit:
		return true
	case logical.Project:
		return false
	}
	return len(n.Inputs) == 1 && !n.Inputs[0].Props().Cols.SubsetOf(n.Props().Cols)
}

func expressions(op logical.Operator) (all []*scalar.Expr) {
	op.Remap(logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
		all = append(all, e)
		return e
	}})
	return all
}

// find returns the first part of any of exprs that passes a test, or nil. It does not enter subqueries' plans.
func find(test func(*scalar.Expr) bool, exprs ...*scalar.Expr) *scalar.Expr {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		if test(e) {
			return e
		}
		if found := find(test, e.Args()...); found != nil {
			return found
		}
	}
	return nil
}

func isScoreCall(e *scalar.Expr) bool { return e.Func() == ScoreFunc }

func isSubquery(e *scalar.Expr) bool {
	return e.Op() == scalar.OpExists || e.Op() == scalar.OpAny || e.Op() == scalar.OpSubquery
}

// lineage follows calls of one kind through the columns that are computed from them.
type lineage struct {
	isSource func(*scalar.Expr) bool
	sources  map[scalar.ColID]*scalar.Expr
}

func newLineage(isSource func(*scalar.Expr) bool) lineage {
	return lineage{isSource, map[scalar.ColID]*scalar.Expr{}}
}

// in returns a call that one of exprs depends on, or nil.
func (l lineage) in(exprs ...*scalar.Expr) *scalar.Expr {
	if call := find(l.isSource, exprs...); call != nil {
		return call
	}
	return l.behind(scalar.ColsOf(exprs...))
}

func (l lineage) behind(cols scalar.ColSet) *scalar.Expr {
	for col := range cols.All() {
		if call := l.sources[col]; call != nil {
			return call
		}
	}
	return nil
}

// follow records the columns that op defines.
func (l lineage) follow(op logical.Operator) {
	switch op := op.(type) {
	case logical.Project:
		for _, item := range op.Items {
			l.sources[item.Col] = l.in(item.Expr)
		}
	case logical.Aggregate:
		l.followCalls(scalar.ColSet{}, op.Calls...)
	case logical.GroupingSets:
		l.followCalls(scalar.ColSet{}, op.Calls...)
		for i, key := range op.Keys {
			l.sources[op.Cols[i]] = l.sources[key]
		}
	case logical.Window:
		for _, call := range op.Calls {
			l.followCalls(op.Partition.Union(op.Order.Cols()), call.Call)
		}
	}
}

func (l lineage) followCalls(keys scalar.ColSet, calls ...logical.Call) {
	for _, call := range calls {
		source := l.in(append([]*scalar.Expr{call.Filter}, call.Args...)...)
		if source == nil {
			source = l.behind(keys.Union(call.Order.Cols()))
		}
		l.sources[call.Col] = source
	}
}
