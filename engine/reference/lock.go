package reference

import (
	"math"
	"math/rand/v2"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// lock has no other transaction to keep out or to wait for.
func (s *scope) lock(op logical.Lock, input Rows) Rows {
	return s.limit(sorted(project(filter(input, op.Where), logical.Project{Items: op.Keys}), op.Limit.Order), op.Limit)
}

// sample picks rows, by either method.
func (s *scope) sample(state *nodeState, op logical.Sample) Rows {
	return deferred(func() Rows {
		if op.Percent() == nil {
			failf("the reference engine has no sampling method %s", op.Method)
		}
		percent, seed := s.eval(op.Percent()), rand.Uint64()
		if percent.IsNull() || !(percent.Float() >= 0 && percent.Float() <= 100) {
			failf("sample percentage must be between 0 and 100")
		}
		if op.Seed != nil {
			seed = math.Float64bits(s.eval(op.Seed).Float())
		}
		dice := rand.New(rand.NewPCG(seed, 0))
		return keep(s.tableScan(state, op.Scan, everyWorker), func(*Row) bool { return 100*dice.Float64() < percent.Float() })
	})
}

// planned is an input of a logical.Host, as the relation of a subquery.
type planned struct {
	node *physical.Node
	// rows are kept if they depend on no other row.
	rows *spool
}

func (p *planned) Summary() (provides, outer scalar.ColSet, traits scalar.Traits) {
	return p.node.Cols, p.node.Props.Outer, p.node.Props.Traits
}

// withSubqueries returns the operator of a node with subqueries in place of the columns that stand for them.
func (s *scope) withSubqueries(n *physical.Node, op logical.Operator, subqueries []logical.Subquery) logical.Operator {
	var cols scalar.ColSet
	byCol := map[scalar.ColID]*scalar.Expr{}
	restore := func(e *scalar.Expr) *scalar.Expr {
		return e.Substitute(cols, func(ref *scalar.Expr) *scalar.Expr { return byCol[ref.Col()] })
	}
	for i, sub := range subqueries {
		p := &planned{node: n.Inputs[1+i]}
		if p.node.Props.Outer.SubsetOf(n.Props.Outer) {
			p.rows = s.spool(deferred(func() Rows { return s.open(p.node)(0) }))
		}
		switch sub.Op {
		case scalar.OpExists:
			byCol[sub.Col] = scalar.Exists(p)
		case scalar.OpAny:
			byCol[sub.Col] = scalar.Any(p, restore(sub.Expr))
		default:
			byCol[sub.Col] = scalar.Subquery(p, restore(sub.Expr))
		}
		cols = cols.With(sub.Col)
	}
	return op.Remap(logical.Mapper{ExprFunc: restore})
}

// rowsFor returns the subquery's rows, in which the columns of an outer row are in reach.
func (p *planned) rowsFor(outer *Row) Rows {
	if p.rows == nil {
		return outer.scope.nested(outer, func(s *scope) Rows { return s.open(p.node)(0) })
	}
	return mapRows(p.rows.all, func(row *Row) *Row { return outer.With(row.cols, row.values) })
}
