package explain

import (
	"context"
	"time"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
)

// Study is a search with all that it weighed, and a record of what each rule did.
type Study struct {
	*search.Result
	options weir.Options
	bound   *logical.Query
	// events holds firings, declines and the ends of passes.
	events  []rules.Event
	tallies []*RuleCounts
	byRule  map[*rules.Rule]*RuleCounts
}

// NewStudy optimizes q as an optimizer with the given options does, but costs every alternative in full.
func NewStudy(ctx context.Context, o weir.Options, q *logical.Query) (*Study, error) {
	if o.Rules == nil {
		o.Rules = weir.DefaultRules()
	}
	s := &Study{options: o, bound: q, byRule: map[*rules.Rule]*RuleCounts{}}
	o.Observer = s.observe
	optimizer, err := weir.New(o)
	if err != nil {
		return nil, err
	}
	s.Result, err = optimizer.Search(ctx, q)
	if err != nil {
		return nil, err
	}
	return s, nil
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

func (s *Study) observe(e rules.Event) {
	if s.options.Observer != nil {
		s.options.Observer(e)
	}
	if e.Rule == nil {
		return
	}
	count := s.tally(e.Rule)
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
	s.events = append(s.events, e)
}

func (s *Study) tally(r *rules.Rule) *RuleCounts {
	if s.byRule[r] == nil {
		count := &RuleCounts{Name: r.Name(), Kind: r.Kind().String()}
		if r.IsPass() {
			count.Kind = "pass"
		}
		s.byRule[r], s.tallies = count, append(s.tallies, count)
	}
	return s.byRule[r]
}

// Counts are the size of a search, and each rule's calls, firings and time, for JSON to report.
type Counts struct {
	search.Counts
	Rules []*RuleCounts `json:"rules"`
}

// Work sums up the search.
func (s *Study) Work() *Counts { return &Counts{s.Counts, s.tallies} }
