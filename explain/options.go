package explain

import (
	"time"

	"github.com/weir/weir/physical"
)

// Options say what to show. The zero value shows estimated rows and costs.
type Options struct {
	// HideRows and HideCosts leave the estimates out of text.
	HideRows, HideCosts bool
	// Notes adds to text and DOT how often an operator runs, whether it was stopped early, and how far off its estimate
	// was. JSON and HTML always have these.
	Notes bool
	// Measured holds what the nodes did when the plan was run, or is nil. A node that it lacks shows no actual rows.
	Measured map[*physical.Node]physical.Measurement
	// Actual serves in place of Measured where only the rows that each node yielded are known. The estimate of a node
	// that runs many times is then not judged.
	Actual map[*physical.Node]int64
	// Report is an engine's own account of the run. Text, JSON and HTML show it after the plan.
	Report string
	// Engine names what the plan was made for, for HTML to show.
	Engine string
	// Width is the column at which text wraps. Zero means 120.
	Width int
	// Bind and Optimize are the times that JSON reports.
	Bind, Optimize time.Duration
	// Counts, if set from Study.Work, are added to JSON as "search".
	Counts *Counts
}

func (o Options) analyzed() bool { return o.Measured != nil || o.Actual != nil }
