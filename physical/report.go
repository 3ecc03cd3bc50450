package physical

import "github.com/weir/weir/logical"

// CTEReport tells what a CTE's consumers demand, and which producers were weighed.
type CTEReport struct {
	CTE       *logical.CTE
	Consumers []ConsumerReport
	Producers []ProducerReport
}

// ConsumerReport is one read of a CTE.
type ConsumerReport struct {
	Consumer logical.Consumer
	// Demand is the narrowest one that it offers, over the definition's columns.
	Demand Demand
	// Inlined says that the plan gives it a copy of the definition.
	Inlined bool
}

// ProducerReport is one way to supply a CTE's consumers.
type ProducerReport struct {
	// Kind is "full", "limit", "top-n", "filter" or "inline".
	Kind string
	// Demand is what the producer keeps, over the definition's columns.
	Demand Demand
	// Rows is the producer's output, and Cost that of the producer and its consumers' reads together.
	Rows, Cost float64
	Chosen     bool
	// RuledOut says why it could not be used, and names the consumer to blame if there is one.
	RuledOut string
}

// Demand is the part of a CTE that is needed: the rows that pass Filter, cut by Limit, which has no offset.
type Demand struct {
	Filter logical.Filter
	Limit  logical.Limit
}

// Describe implements logical.Describer.
func (m Demand) Describe(d *logical.Description) {
	d.Conds("where", m.Filter.Conds)
	if m.Limit.Count.IsSet() {
		first := len(d.Details)
		m.Limit.Describe(d)
		d.Details[first].Label = "first"
	}
	if len(d.Details) == 0 {
		d.Add("", "all rows")
	}
}
