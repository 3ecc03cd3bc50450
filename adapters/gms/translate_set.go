package gms

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (t *translator) setOp(n *plan.SetOp, outer *scope) relation {
	left, right := t.block(n.Left(), outer), t.block(n.Right(), outer)
	// The engine has brought both sides to one type, of which Weir may know more on one side than on the other.
	common := make([]scalar.Type, len(left.fields))
	for i, f := range left.fields {
		common[i] = t.columns.Get(f.col).Type()
		if common[i] != t.columns.Get(right.fields[i].col).Type() {
			common[i] = t.types.opaque(n.Schema(t.ctx)[i].Type)
		}
	}
	left, right = t.conform(left, common), t.conform(right, common)
	op := setOps[n.SetOpType]
	if op != logical.Union && slices.ContainsFunc(common, func(of scalar.Type) bool { return !t.types.equates(of) }) {
		refuse("INTERSECT or EXCEPT on a type that cannot be hashed")
	}
	if n.Distinct || op != logical.Union {
		refuseCollated(common...)
	}
	names := make([]string, len(common))
	for i, f := range left.fields {
		names[i] = t.columns.Get(f.col).Name
	}
	node, cols, err := t.columns.Combine(op, !n.Distinct, names, t.arm(left), t.arm(right))
	if err != nil {
		refuse("a fault in the query")
	}
	r := relation{node: node, fields: make([]field, len(cols)), from: n}
	for i, col := range cols {
		r.fields[i] = field{left.fields[i].id, col}
	}
	return limited(t.sorted(r, n.SortConditions, outer), n.Limit, n.Offset)
}

var setOps = map[int]logical.SetOp{
	plan.UnionType: logical.Union, plan.IntersectType: logical.Intersect, plan.ExceptType: logical.Except,
}

func (t *translator) arm(r relation) logical.Arm {
	arm := logical.Arm{Node: r.node}
	for _, f := range r.fields {
		arm.Values = append(arm.Values, t.columns.Ref(f.col))
	}
	return arm
}

// conform gives a relation's fields other Weir types, and leaves their values alone.
func (t *translator) conform(r relation, to []scalar.Type) relation {
	x := t.extend(r, nil)
	fields := make([]field, len(r.fields))
	for i, f := range r.fields {
		fields[i] = f
		if ref := t.columns.Ref(f.col); ref.Type() != to[i] {
			fields[i].col = x.holding("value", t.relabel(ref, to[i]))
		}
	}
	r = x.done()
	r.fields = fields
	return r
}

// distinct keeps the order, if that is by the columns that remain.
func (t *translator) distinct(r relation) relation {
	for _, f := range r.fields {
		refuseCollated(t.columns.Get(f.col).Type())
	}
	keys := scalar.Cols(r.cols()...)
	if len(r.order) > 0 {
		determined := r.node.Props().Facts().Closure(keys)
		if !r.order.Cols().SubsetOf(determined) {
			refuse("DISTINCT in the order of other columns")
		}
		keys = keys.Union(r.order.Cols())
	}
	return r.then(logical.Aggregate{Keys: keys})
}

// refuseCollated guards an operator that finds duplicates. The engine's tell 'a' from 'A' in any collation.
func refuseCollated(types ...scalar.Type) {
	for _, t := range types {
		if c := t.Collation(); c != nil && !strings.HasSuffix(c.Name, "_bin") {
			refuse("DISTINCT or a set operation on texts whose collation is not binary")
		}
	}
}

func (t *translator) recursive(n *plan.RecursiveCte, outer *scope) relation {
	schema := n.Working.Schema(t.ctx)
	op := logical.Recursive{CTE: t.columns.NewCTE(n.Name(), nil), Distinct: n.Union().Distinct}
	op.Union.Cols = t.newColumns(schema)
	common := make([]scalar.Type, len(schema))
	for i, col := range op.Union.Cols {
		common[i] = t.columns.Get(col).Type()
	}
	anchor := t.block(n.Left(), outer)
	t.ctes.recursing = append(t.ctes.recursing, recursion{n.Name(), op.CTE})
	step := t.block(n.Right(), outer)
	t.ctes.recursing = t.ctes.recursing[:len(t.ctes.recursing)-1]
	if len(step.fields) != len(schema) {
		refuse("a fault in the query")
	}
	anchor, step = t.conform(anchor, common), t.conform(step, common)
	op.Union.From = [][]scalar.ColID{anchor.cols(), step.cols()}
	r := relation{node: logical.New(op, anchor.node, step.node), fields: numbered(op.Union.Cols, n.Columns()), from: n}
	return limited(t.sorted(r, n.Union().SortConditions, outer), n.Union().Limit, nil)
}

// recursion is a recursive CTE whose step is being translated.
type recursion struct {
	name string
	cte  *logical.CTE
}

func (t *translator) workTable(n *plan.RecursiveTable) relation {
	last := len(t.ctes.recursing) - 1
	if last < 0 || t.ctes.recursing[last].name != n.Name() {
		refuse("a read of an outer recursion")
	}
	op := logical.WorkTable{CTE: t.ctes.recursing[last].cte, Cols: t.newColumns(n.Schema(t.ctx))}
	return relation{node: logical.New(op), fields: numbered(op.Cols, sql.ColSet{})}
}
