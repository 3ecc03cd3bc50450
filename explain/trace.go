package explain

import (
	"time"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
)

// Trace records what the rules do in one call of an optimizer's Search, which must have Observe as its observer.
type Trace struct {
	query *logical.Query
	// events holds firings, declines and the ends of passes.
	events  []rules.Event
	tallies []*RuleCounts
	byRule  map[*rules.Rule]*RuleCounts
}

// RuleCounts measure the work of one rule or pass. The time of a normalization rewrite is part of its pass's.
type RuleCounts struct {
	Name     string  `json:"name"`
	Kind     string  `json:"kind"`
	Calls    int     `json:"calls"`
	Fired    int     `json:"fired"`
	Declined int     `json:"declined"`
	Micros   float64 `json:"time_us"`

	elapsed time.Duration
}

// NewTrace returns an empty trace for the search of q.
func NewTrace(q *logical.Query) *Trace { return &Trace{query: q, byRule: map[*rules.Rule]*RuleCounts{}} }

// Observe is a rules.Observer.
func (t *Trace) Observe(e rules.Event) {
	if e.Rule == nil {
		return
	}
	count := t.tally(e.Rule)
	switch e.Kind {
	case rules.Fired:
		count.Fired++
	case rules.Declined:
		count.Declined++
	case rules.Finished:
		count.Calls++
		count.elapsed += e.Elapsed
		count.Micros = micros(count.elapsed)
		if e.Query == nil {
			return
		}
		e.Query = new(*e.Query) // the next pass sets its fields
	}
	t.events = append(t.events, e)
}

func (t *Trace) tally(r *rules.Rule) *RuleCounts {
	if t.byRule[r] == nil {
		count := &RuleCounts{Name: r.Name(), Kind: r.Kind().String()}
		if r.IsPass() {
			count.Kind = "pass"
		}
		t.byRule[r], t.tallies = count, append(t.tallies, count)
	}
	return t.byRule[r]
}

// Counts are the size of a search, and each rule's calls, firings and time, for JSON to report.
type Counts struct {
	search.Counts
	Rules []*RuleCounts `json:"rules"`
}

// Counts sums up the search that the trace observed.
func (t *Trace) Counts(result *search.Result) *Counts { return &Counts{result.Counts, t.tallies} }
