package physical

import (
	"maps"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Capabilities say which forms of its operators an engine can run. The zero value, like a nil pointer, is all of them.
type Capabilities struct {
	// Joins has the kinds of join that an operator runs, by its name. One that is not listed runs all that Weir gives it.
	Joins map[string][]logical.JoinKind
	// Forms, unless nil, lists the optional forms that the engine has.
	Forms []Form
	// Functions, unless nil, names the built-in functions that rules may add to a plan: some of AddedFunctions.
	// A query's own calls are always planned.
	Functions []string
}

// Form is a way to use an operator that an engine may lack.
type Form string

// The optional forms.
const (
	// BuildLeft is a HashJoin that stores its left input, and is not inner.
	BuildLeft Form = "BuildLeft"
	// NullSafeHash is a HashJoin whose keys are all IS NOT DISTINCT FROM.
	NullSafeHash Form = "NullSafeHash"
	// NullAwareHash is a HashJoin on a NullAwareKey.
	NullAwareHash Form = "NullAwareHash"
	// AggregatePhases are the Local and Global phases of an aggregate.
	AggregatePhases Form = "AggregatePhases"
	// AggregateFilter is a call with a Filter.
	AggregateFilter Form = "AggregateFilter"
	// LocalLimit is a limit of the Local phase.
	LocalLimit Form = "LocalLimit"
	// LimitTies is a limit WITH TIES.
	LimitTies Form = "LimitTies"
	// BackwardScan reads an index in reverse.
	BackwardScan Form = "BackwardScan"
)

// Forms returns all the optional forms.
func Forms() []Form {
	return []Form{
		BuildLeft, NullSafeHash, NullAwareHash, AggregatePhases, AggregateFilter, LocalLimit, LimitTies, BackwardScan,
	}
}

// AddedFunctions returns the names of the built-in functions that Weir's rules may add to a plan.
func AddedFunctions() []string {
	return []string{
		"count", "sum", "min", "max", "any_value", "row_number", "rank", "dense_rank", "lag", "lead", "greatest", "*", "/",
		"sum_counts", "single_row", "limit_need",
	}
}

// IsZero reports whether the engine can run everything.
func (c *Capabilities) IsZero() bool {
	return c == nil || len(c.Joins) == 0 && c.Forms == nil && c.Functions == nil
}

// Clone returns a copy that shares no list with c.
func (c *Capabilities) Clone() Capabilities {
	clone := Capabilities{Joins: maps.Clone(c.Joins), Forms: slices.Clone(c.Forms), Functions: slices.Clone(c.Functions)}
	for operator, kinds := range clone.Joins {
		clone.Joins[operator] = slices.Clone(kinds)
	}
	return clone
}

// Has reports whether the engine has a form.
func (c *Capabilities) Has(form Form) bool {
	return c == nil || c.Forms == nil || slices.Contains(c.Forms, form)
}

// Calls reports whether rules may add calls of the named built-in function.
func (c *Capabilities) Calls(function string) bool {
	return c == nil || c.Functions == nil || slices.Contains(c.Functions, function)
}

// RunsJoin reports whether the named operator may be given a kind of join.
func (c *Capabilities) RunsJoin(operator string, kind logical.JoinKind) bool {
	if c == nil {
		return true
	}
	kinds, listed := c.Joins[operator]
	return !listed || slices.Contains(kinds, kind)
}

// Restricts reports whether some operator lacks a kind of join.
func (c *Capabilities) Restricts(kind logical.JoinKind) bool {
	if c == nil {
		return false
	}
	for _, kinds := range c.Joins {
		if !slices.Contains(kinds, kind) {
			return true
		}
	}
	return false
}

// Hashes reports whether the engine can hash a join of inputs with the given columns: on its HashKeys, or else on its
// NullAwareKey.
func (c *Capabilities) Hashes(join logical.Join, left, right scalar.ColSet) (keyed, nullAware bool) {
	for i := range join.Conds {
		key, ok := hashKey(join.Conds, i, left, right)
		if ok && (!key.NullSafe || c.Has(NullSafeHash)) {
			return true, false
		}
	}
	_, nullAware = NullAwareKey(join, left, right)
	return false, nullAware && c.Has(NullAwareHash) && !HasHashKey(join, left, right)
}

// Lacks names a kind of join or a form that op has and the engine does not, or returns "". It leaves the keys of a
// hash join to Hashes, and functions to Calls.
func (c *Capabilities) Lacks(op Operator) string {
	if c == nil {
		return ""
	}
	join, isJoin := op.(interface{ JoinKind() logical.JoinKind })
	if isJoin && !c.RunsJoin(op.Name(), join.JoinKind()) {
		return join.JoinKind().String() + " joins"
	}
	for _, form := range formsOf(op, make([]Form, 0, 4)) {
		if !c.Has(form) {
			return string(form)
		}
	}
	return ""
}

// formsOf appends the forms that op shows by itself.
func formsOf(op Operator, forms []Form) []Form {
	add := func(form Form, present bool) {
		if present {
			forms = append(forms, form)
		}
	}
	aggregate, limit := partsOf(op)
	add(AggregatePhases, aggregate.Phase != logical.Whole)
	add(AggregateFilter, slices.ContainsFunc(aggregate.Calls, func(c logical.Call) bool { return c.Filter != nil }))
	add(LocalLimit, limit.Phase != logical.Whole)
	add(LimitTies, limit.Ties)
	switch op := op.(type) {
	case HashJoin:
		add(BuildLeft, op.BuildLeft)
	case IndexScan:
		add(BackwardScan, op.Reverse)
	case IndexRangeScan:
		add(BackwardScan, op.Reverse)
	}
	return forms
}

// partsOf returns the calls that op computes, as an aggregate, and the limit that it applies.
func partsOf(op Operator) (aggregate logical.Aggregate, limit logical.Limit) {
	switch op := op.(type) {
	case HashAggregate:
		aggregate = op.Aggregate
	case PartitionwiseAggregate:
		aggregate = op.Aggregate
	case StreamAggregate:
		aggregate = op.Aggregate
	case TopNAggregate:
		aggregate, limit = op.Aggregate, op.Limit
	case GroupingSets:
		aggregate.Calls = op.Calls
	case Window:
		for _, call := range op.Calls {
			aggregate.Calls = append(aggregate.Calls, call.Call)
		}
	case Limit:
		limit = op.Limit
	case TopN:
		limit = op.Limit
	}
	return aggregate, limit
}

// EachFunc visits the function of each call in op: scalar, aggregate or window.
func EachFunc(op Operator, visit func(*scalar.Func)) {
	// The search asks this of every offer, so the commonest operators are spared the copy that Remap makes.
	switch op := op.(type) {
	case TableScan, Sort:
	case Filter:
		eachFuncIn(visit, op.Conds...)
	case HashJoin:
		eachFuncOfJoin(visit, op.Join)
	case NestedLoopJoin:
		eachFuncOfJoin(visit, op.Join)
	case Project:
		for _, item := range op.Items {
			eachFuncIn(visit, item.Expr)
		}
	default:
		eachFuncByRemap(op, visit)
	}
}

func eachFuncOfJoin(visit func(*scalar.Func), join logical.Join) {
	eachFuncIn(visit, join.Conds...)
	if join.Test != nil {
		eachFuncIn(visit, join.Test)
	}
}

func eachFuncIn(visit func(*scalar.Func), exprs ...*scalar.Expr) {
	for _, e := range exprs {
		if e.Op() == scalar.OpCall {
			visit(e.Func())
		}
		eachFuncIn(visit, e.Args()...)
	}
}

func eachFuncByRemap(op Operator, visit func(*scalar.Func)) {
	inExprs := logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
		eachFuncIn(visit, e)
		return e
	}}
	aggregate, _ := partsOf(op)
	for _, call := range aggregate.Calls {
		visit(call.Func)
	}
	if own, ok := op.(logical.Operator); ok {
		own.Remap(inExprs)
	}
	switch op := op.(type) {
	case TopNAggregate:
		op.Aggregate.Remap(inExprs)
		op.Limit.Remap(inExprs)
		inExprs.Exprs(op.Having)
	case SourceScan:
		op.Limit.Remap(inExprs)
		inExprs.Exprs(op.Conds)
	}
}
