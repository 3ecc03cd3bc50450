package cte

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// inlineRule gives a consumer its own copy of the definition, with only the columns that it reads. Limits then move
// into the copy.
var inlineRule = rules.Explore("InlineConsumer", func(b *rules.Builder, read rules.Match[logical.Consumer]) {
	inline(b, read, logical.Filter{}, read.Group())
}).Doc("Give a CTE's consumer its own copy of the definition")

// inlineFiltered is inlineRule with the consumer's filter pushed into the copy. Switching inlineRule off switches it
// off too.
var inlineFiltered = rules.Explore("InlineFilteredConsumer", inlineUnderFilter).
	Doc("Give a CTE's consumer its own copy of the definition, with its filter pushed in")

func inlineUnderFilter(b *rules.Builder, filter rules.Match[logical.Filter]) {
	if read, ok := rules.First[logical.Consumer](filter.Input(0)); ok && b.Enabled(inlineRule) {
		inline(b, read, filter.Op, filter.Group())
	}
}

// The budgets for copies, which would otherwise double with each CTE that reads the last one twice.
const (
	copiedOperators = 2000
	copiesOfCopies  = 2
)

func inline(b *rules.Builder, read rules.Match[logical.Consumer], filter logical.Filter, into *group.Group) {
	p, cte := rules.State[planning](b.Context), read.Op.CTE
	// A copy with the filter in it makes a bare one needless.
	if read.Op.Variant != logical.Full || len(filter.Conds) == 0 && p.inlined[read.Op.Read] {
		return
	}
	if why := whyShared(cte); b.Unless(why == "", why) {
		return
	}
	size := sizeOf(cte.Definition)
	affordable := p.copied+size <= copiedOperators && (b.Exhaustive || depthOf(read.Expr) < copiesOfCopies)
	if b.Unless(affordable, "the budget for copies is spent") {
		return
	}
	if p.inlined == nil {
		p.inlined = map[logical.ID]bool{}
	}
	p.copied, p.inlined[read.Op.Read] = p.copied+size, true

	copier := logical.NewCopier(b.Columns, cte.Definition.Props().Outer)
	definition := copier.Node(cte.Definition)
	items := make([]logical.Item, len(read.Op.Cols))
	for i, col := range read.Op.Cols {
		items[i] = logical.Item{Col: col, Expr: b.Columns.Ref(copier.Col(read.Op.From[i]))}
	}
	own := logical.New(logical.Project{Items: items}, definition)
	if scalar.TraitsOf(filter.Conds...).Has(scalar.Fallible) {
		own = logical.New(logical.Fence{}, own)
	}
	if len(filter.Conds) > 0 {
		own = logical.New(filter, own)
	}
	b.YieldGroup(b.AddTree(normalize.Subtree(b.Context, own, into.Props.Cols)))
}

// whyShared returns why a CTE must be evaluated only once, or "".
func whyShared(cte *logical.CTE) string {
	switch {
	case cte.Inlinable():
		return ""
	case cte.Materialization == logical.Materialized:
		return "the CTE is MATERIALIZED"
	case cte.Definition.Props().Traits.Has(scalar.Volatile):
		return "the definition is volatile"
	case isRecursive(cte.Definition):
		return "the definition is recursive"
	}
	return "the definition leaves its rows open to choice"
}

// sizeOf counts operators. A wide one counts for several, as a copy has all its columns until it is pruned.
func sizeOf(n *logical.Node) int {
	const colsPerOperator = 64
	size := 1
	switch op := n.Op.(type) {
	case logical.Project:
		size += len(op.Items) / colsPerOperator
	case logical.Aggregate:
		size += len(op.Calls) / colsPerOperator
	case logical.Values:
		size += len(op.Rows) * len(op.Cols) / colsPerOperator
	case logical.Scan:
		size += len(op.Cols) / colsPerOperator
	}
	for _, input := range n.Inputs {
		size += sizeOf(input)
	}
	return size
}

// depthOf returns how many inlined copies an expression lies within.
func depthOf(e *group.Expr) (depth int) {
	for ; e.From != nil; e = e.From {
		matched := e.From
		if _, filtered := matched.Op.(logical.Filter); filtered {
			matched = matched.Inputs[0].Exprs[0]
		}
		if _, ok := matched.Op.(logical.Consumer); ok {
			depth++
		}
	}
	return depth
}
