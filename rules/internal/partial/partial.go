// Package partial divides aggregate calls into those that work on a portion of the rows, and those that merge the
// portions' results.
package partial

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// Phases are calls in two phases, and the items that finish those whose merged value is not yet the result.
type Phases struct {
	Partial, Merge []logical.Call
	Finish         []logical.Item
}

// Splittable reports whether Split can divide the calls.
func Splittable(calls ...logical.Call) bool {
	return !slices.ContainsFunc(calls, func(c logical.Call) bool {
		// Several parts may each evaluate the arguments.
		if c.Distinct && !c.Func.IgnoresDuplicates || len(c.Order) > 0 || c.Traits().Has(scalar.Volatile) {
			return true
		}
		_, ok := c.Func.Split(c.Args)
		return !ok
	})
}

// Split divides calls. They share equal parts, with each other and with those that are computed already: sum(x) and
// avg(x) have one sum.
func Split(columns *logical.Columns, calls []logical.Call, computed ...logical.Call) Phases {
	s := splitter{columns: columns, Phases: Phases{Partial: slices.Clip(computed)}}
	for _, c := range calls {
		s.add(c)
	}
	return s.Phases
}

// SplitAll is Split for all the calls of an aggregate. Those may be many thousand, so it heeds a cancellation.
func SplitAll(ctx *rules.Context, calls []logical.Call) Phases {
	s := splitter{columns: ctx.Columns}
	for _, c := range calls {
		poll(ctx)
		s.add(c)
	}
	return s.Phases
}

func poll(ctx *rules.Context) {
	if err := ctx.Err(); err != nil {
		panic(rules.Abort{Err: err})
	}
}

// SplitApart is SplitAll for calls that must not share the calls that merge. It has adjust change each of those, given the
// position of the call that it belongs to.
func SplitApart(ctx *rules.Context, calls []logical.Call, adjust func(i int, merge *logical.Call)) Phases {
	s := splitter{columns: ctx.Columns}
	var merges []logical.Call
	for i, c := range calls {
		poll(ctx)
		s.Merge, s.merges = nil, logical.CallIndex{}
		s.add(c)
		for k := range s.Merge {
			adjust(i, &s.Merge[k])
		}
		merges = append(merges, s.Merge...)
	}
	s.Merge = merges
	return s.Phases
}

type splitter struct {
	Phases
	columns          *logical.Columns
	partials, merges logical.CallIndex
}

func (s *splitter) add(c logical.Call) {
	parts, _ := c.Func.Split(c.Args)
	merged := make([]*scalar.Expr, len(parts.Parts))
	first := len(s.Merge)
	for i, part := range parts.Parts {
		partialCall := logical.Call{Func: part.Partial, Args: part.Args, Filter: c.Filter}
		partial := define(s.columns, &s.Partial, s.partials.Find(s.Partial, partialCall), "partial_", partialCall)
		mergeCall := logical.Call{Func: part.Merge, Args: []*scalar.Expr{partial}}
		merged[i] = define(s.columns, &s.Merge, s.merges.Find(s.Merge, mergeCall), "merged_", mergeCall)
	}
	if result := parts.Finish(merged); first < len(s.Merge) && result.Col() == s.Merge[first].Col {
		s.Merge[first].Col = c.Col
	} else {
		s.Finish = append(s.Finish, logical.Item{Col: c.Col, Expr: result})
	}
}

// Define returns the column of a call, which it adds to the list unless an equal one is there.
func Define(columns *logical.Columns, list *[]logical.Call, prefix string, c logical.Call) *scalar.Expr {
	return define(columns, list, slices.IndexFunc(*list, c.Same), prefix, c)
}

// define is Define, given the position of the equal call or -1.
func define(columns *logical.Columns, list *[]logical.Call, at int, prefix string, c logical.Call) *scalar.Expr {
	if at >= 0 {
		return columns.Ref((*list)[at].Col)
	}
	c.Col = columns.New(prefix+c.Func.Name, c.Func.Result)
	*list = append(*list, c)
	return columns.Ref(c.Col)
}

// CountRows returns a call of count(*) that has no column yet. The filter may be nil.
func CountRows(filter *scalar.Expr) logical.Call {
	return logical.Call{Func: scalar.Builtin("count"), Filter: filter}
}

// OrOnEmpty returns a call's result, or what the call gives on no rows where an outer join has padded that.
func OrOnEmpty(c logical.Call, result *scalar.Expr) *scalar.Expr {
	if empty, _ := c.Func.OnEmpty(); !empty.IsNull() {
		return scalar.New(scalar.OpCoalesce, result.Type(), result, scalar.Const(empty, result.Type()))
	}
	return result
}

// IgnoresPadding reports whether a call skips the rows in which an outer join has padded cols, and its result on no rows
// can be recovered by OrOnEmpty.
func IgnoresPadding(c logical.Call, cols scalar.ColSet) bool {
	empty, known := c.Func.OnEmpty()
	padded := func(arg *scalar.Expr) bool { return arg.StrictIn().Intersects(cols) }
	return c.Func.Strict && slices.ContainsFunc(c.Args, padded) && known && (empty.IsNull() || c.Func.NeverNull)
}
