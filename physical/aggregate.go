package physical

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// HashAggregate groups rows in a hash table. It has keys, and unless it is Local its input is clustered by them.
type HashAggregate struct{ logical.Aggregate }

// Name implements Operator.
func (HashAggregate) Name() string { return "HashAggregate" }

// StreamAggregate groups runs of rows that are sorted by Sorted, and keeps that order.
// Without keys it yields one row: on every worker if it is Local, else on the first, over a Single input.
type StreamAggregate struct {
	logical.Aggregate
	// Sorted determines the keys.
	Sorted logical.Ordering
}

// Name implements Operator.
func (StreamAggregate) Name() string { return "StreamAggregate" }

// TopNAggregate is a HashAggregate, a filter and a TopN in one: it keeps the best finished groups and never sorts them
// all.
type TopNAggregate struct {
	Aggregate logical.Aggregate
	Having    []*scalar.Expr
	Limit     logical.Limit
	// Groups is the estimated number of groups, and Passing that of those which pass Having.
	Groups, Passing float64
}

// Name implements Operator.
func (TopNAggregate) Name() string { return "TopNAggregate" }

// Reads implements Operator.
func (a TopNAggregate) Reads() scalar.ColSet {
	return a.Aggregate.Reads().Union(scalar.ColsOf(a.Having...)).Union(a.Limit.Reads())
}

// Describe implements logical.Describer.
func (a TopNAggregate) Describe(d *logical.Description) {
	a.Limit.Describe(d)
	group := len(d.Details)
	a.Aggregate.Describe(d)
	d.Details[group].Label = "group by"
	d.Conds("having", a.Having)
}

// GroupingSets keeps a hash table for each set. Its input is Single, or clustered by keys that all the sets have.
type GroupingSets struct{ logical.GroupingSets }
