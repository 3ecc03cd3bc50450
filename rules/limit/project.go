package limit

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// belowProject moves a limit below a projection, which keeps rows one for one. Computed sort keys are computed first.
//
//	Limit by k (Project k, v)  →  Project v (Limit by k (Project k))
var belowProject = over("LimitBelowProject", pushBelowProject).Doc("Move a limit below a projection")

func pushBelowProject(b *rules.Builder, limit logical.Limit, project rules.Match[logical.Project]) {
	input, upper := project.Input(0), project.Op
	limit.Order = renamed(limit.Order, func(col scalar.ColID) scalar.ColID {
		i := slices.IndexFunc(upper.Items, func(item logical.Item) bool { return item.Col == col })
		if i >= 0 && input.Props.Cols.Has(upper.Items[i].Expr.Col()) {
			return upper.Items[i].Expr.Col()
		}
		return col
	})
	if computed := limit.Order.Cols().Minus(input.Props.Cols); !computed.Empty() {
		var keys, others []logical.Item
		for _, item := range upper.Items {
			if computed.Has(item.Col) {
				keys = append(keys, item)
			} else {
				others = append(others, item)
			}
		}
		if b.Unless(len(others) > 0, "the projection computes sort keys only") {
			return
		}
		upper = logical.Project{Pass: upper.Pass.Union(computed), Items: others}
		read := upper.Pass.Union(upper.Reads()).Union(limit.Order.Cols()).Intersect(input.Props.Cols)
		input = b.Add(logical.Project{Pass: read, Items: keys}, input)
	}
	b.Yield(upper, b.Add(limit, input))
	if len(project.Group().Exprs) == 1 {
		b.Supersede()
	}
}

// belowLimit merges a limit that has been pushed onto another.
var belowLimit = over("LimitBelowLimit", func(b *rules.Builder, limit logical.Limit, inner rules.Match[logical.Limit]) {
	if inner.Expr.Settled {
		return
	}
	if merged, ok := limit.Over(inner.Op); ok {
		b.Yield(merged, inner.Input(0))
	} else {
		b.Decline("the limits' orders, ties or counts do not merge")
	}
}).Doc("Merge a pushed limit with the one that it meets")
