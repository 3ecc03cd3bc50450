package physical

import "github.com/weir/weir/logical"

// Filter drops rows, and keeps the order of the rest.
type Filter struct{ logical.Filter }

// Project computes columns, and keeps the order.
type Project struct{ logical.Project }

// UnionAll yields the rows of each input in turn.
type UnionAll struct{ logical.UnionAll }

// Window reads rows that are clustered by its partition and sorted by Sorted, and keeps their order.
type Window struct {
	logical.Window
	// Sorted is the partition's columns, then the window's order.
	Sorted logical.Ordering
}
