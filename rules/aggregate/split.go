package aggregate

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// twoPhase has each worker aggregate its own rows, so that only its groups are exchanged.
//
//	Aggregate avg(x)  →  Project s / n (Global sum(s), sum(n) (Local sum(x) s, count(x) n))
var twoPhase = rules.Explore("TwoPhaseAggregate", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	if b.Workers == 1 || agg.Op.Phase != logical.Whole {
		return
	}
	input, groups := agg.Input(0), agg.Group().Rows()
	pieces := min(input.Rows(), groups*float64(b.Workers))
	if b.Unless(pieces < input.Rows(), "each worker would have as many groups as rows") ||
		b.Unless(splittable(agg.Op.Calls), "a call cannot be computed in parts") {
		return
	}
	s := split(b.Columns, agg.Op.Calls)
	local := b.AddSettled(logical.Aggregate{Keys: agg.Op.Keys, Calls: s.partial, Phase: logical.Local}, input)
	local.SetRows(pieces)
	s.yield(b, agg, logical.Global, local)
}).Doc("Aggregate on each worker, and then merge the groups")

// phases are calls in two phases, and the items that finish those whose merged value is not yet the result.
type phases struct {
	partial, merge []logical.Call
	finish         []logical.Item
}

func splittable(calls []logical.Call) bool {
	return !slices.ContainsFunc(calls, func(c logical.Call) bool {
		// Several parts may each evaluate the arguments.
		if c.Distinct && !c.Func.IgnoresDuplicates || len(c.Order) > 0 || c.Traits().Has(scalar.Volatile) {
			return true
		}
		_, ok := c.Func.Split(c.Args)
		return !ok
	})
}

// split divides calls that are splittable. Calls share equal parts: sum(x) and avg(x) have one sum.
func split(columns *logical.Columns, calls []logical.Call) (s phases) {
	for _, c := range calls {
		parts, _ := c.Func.Split(c.Args)
		merged := make([]*scalar.Expr, len(parts.Parts))
		first := len(s.merge)
		for i, part := range parts.Parts {
			partialCall := logical.Call{Func: part.Partial, Args: part.Args, Filter: c.Filter}
			partial := define(columns, &s.partial, "partial_", partialCall)
			mergeCall := logical.Call{Func: part.Merge, Args: []*scalar.Expr{partial}}
			merged[i] = define(columns, &s.merge, "merged_", mergeCall)
		}
		if result := parts.Finish(merged); first < len(s.merge) && result.Col() == s.merge[first].Col {
			s.merge[first].Col = c.Col
		} else {
			s.finish = append(s.finish, logical.Item{Col: c.Col, Expr: result})
		}
	}
	return s
}

// define returns the column of a call, which it adds to the list unless an equal one is there.
func define(columns *logical.Columns, list *[]logical.Call, prefix string, c logical.Call) *scalar.Expr {
	if i := slices.IndexFunc(*list, c.Same); i >= 0 {
		return columns.Ref((*list)[i].Col)
	}
	c.Col = columns.New(prefix+c.Func.Name, c.Func.Result)
	*list = append(*list, c)
	return columns.Ref(c.Col)
}

// yield merges and finishes the partial results in input, as an alternative to agg.
func (s phases) yield(b *rules.Builder, agg rules.Match[logical.Aggregate], phase logical.Phase, input *group.Group) {
	merge := logical.Aggregate{Keys: agg.Op.Keys, Calls: s.merge, Phase: phase}
	if len(s.finish) == 0 {
		b.YieldSettled(merge, input)
		return
	}
	merged := b.AddSettled(merge, input)
	merged.SetRows(agg.Group().Rows())
	b.Yield(logical.Project{Pass: merged.Props.Cols.Intersect(agg.Group().Props.Cols), Items: s.finish}, merged)
}
