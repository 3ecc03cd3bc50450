package explain

import (
	"time"

	"github.com/weir/weir/physical"
)

// Options say what to show. The zero value shows estimated rows and costs.
type Options struct {
	// HideRows and HideCosts leave the estimates out of text.
	HideRows, HideCosts bool
	// Actual holds the rows that each node yielded when the plan was run, or is nil.
	Actual map[*physical.Node]int64
	// Width is the column at which text wraps. Zero means 120.
	Width int
	// Bind and Optimize are the times that JSON reports.
	Bind, Optimize time.Duration
	// Counts, if set from Study.Work, are added to JSON as "search".
	Counts *Counts
}
