package physical

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// SourceScan reads a worker's partition of a table through its catalog.Source, which does part of the work.
type SourceScan struct {
	logical.Scan
	// Request is the work that the source has accepted, in its own terms, and Answer what it has promised of that.
	Request catalog.Request
	Answer  catalog.Answer
	// Conds and Limit are the request's filters and limit, over the scan's columns.
	Conds []*scalar.Expr
	Limit logical.Limit
	// Examined is how many rows the source is expected to look at, and Ranked how many its top-N chooses among.
	Examined, Ranked float64
}

// Name implements Operator.
func (SourceScan) Name() string { return "SourceScan" }

// Sequential implements Sequential.
func (SourceScan) Sequential() {}

// Reads implements Operator.
func (s SourceScan) Reads() scalar.ColSet { return scalar.ColsOf(s.Conds...).Union(s.Limit.Reads()) }

// Order returns the order of the output.
func (s SourceScan) Order() logical.Ordering {
	if s.Answer.Sorted {
		return s.Limit.Order
	}
	return nil
}

// CondsWith returns the conditions to which the source gave an answer.
func (s SourceScan) CondsWith(support catalog.Support) (conds []*scalar.Expr) {
	for i, cond := range s.Conds {
		if s.Answer.Filters[i] == support {
			conds = append(conds, cond)
		}
	}
	return conds
}

// Describe implements logical.Describer.
func (s SourceScan) Describe(d *logical.Description) {
	s.Scan.Describe(d)
	if s.Answer.Columns {
		d.Cols("columns", s.Cols)
	}
	d.Conds("where", s.CondsWith(catalog.Guaranteed))
	d.Conds("roughly where", s.CondsWith(catalog.BestEffort))
	if s.Answer.Limit == catalog.Refused {
		return
	}
	label := "first"
	if s.Answer.Limit == catalog.BestEffort {
		label = "roughly first"
	}
	d.Add(label, d.Expr(s.Request.Limit))
	if s.Answer.Sorted {
		d.Order("sorted by", s.Limit.Order)
	} else {
		d.Order("by", s.Limit.Order)
	}
}
