package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// sample binds TABLESAMPLE.
func (b *binder) sample(s *scope, clause *ast.RangeTableSample) *logical.Node {
	op := logical.Sample{Method: writtenName(clause.Method).Name, Args: b.exprs(s, clause.Args)}
	if clause.Repeatable != nil {
		op.Seed = b.coerce(b.expr(s, clause.Repeatable), scalar.Double)
	}
	pos := b.pos(clause.Location)
	if len(op.Args) != 1 {
		fail(pos, "a sampling method takes one argument")
	}
	argument := scalar.Double
	switch op.Method {
	case "bernoulli", "system":
		argument = scalar.Real
	case "system_rows":
		argument = scalar.BigInt
	case "system_time":
	default:
		failUnknown(pos, op.Method, []string{"bernoulli", "system"}, "sampling method %q does not exist", op.Method)
	}
	op.Args[0] = b.must(scalar.Assign(op.Args[0], argument))
	node := b.namedRelation(s, clause.Relation.GetRangeVar())
	it := last(s.items)
	if it.table == nil {
		fail(pos, "only a table can be sampled")
	}
	it.reader.Sample(op)
	return node
}
