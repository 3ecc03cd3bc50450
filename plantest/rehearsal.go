package plantest

import (
	"encoding/json"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
)

// rehearsal is a run of a replay in which the captured estimates and the live sources fill in for what the file lacks.
type rehearsal struct {
	// needed has the estimates that the file's statistics do not give.
	needed  estimates
	sources []*recordedSource
}

func (h *rehearsal) listen(c *capture) func(*runner) error {
	return func(r *runner) error {
		h.needed = estimates{}
		r.settings.Estimator = tap{r.estimator, func(question string, figure float64) float64 {
			if heard, ok := c.heard[question]; ok && heard != figure {
				h.needed[question] = heard
				return heard
			}
			return figure
		}}
		for _, t := range c.tables {
			if t.Source == nil {
				continue
			}
			source := &recordedSource{Table: t.FullName(), Answers: map[string]catalog.Answer{}, live: t}
			if queried, ok := t.Source.(logical.QuerySource); ok {
				source.Name, source.Queries = queried.SourceName(), map[string]logical.QueryAnswer{}
			}
			h.sources = append(h.sources, source)
			if err := r.attach(source); err != nil {
				return err
			}
		}
		return nil
	}
}

func (h *rehearsal) records() (records []string, err error) {
	if len(h.sources) > 0 {
		data, err := json.Marshal(h.sources)
		if err != nil {
			return nil, err
		}
		records = append(records, "given sources\n"+string(data))
	}
	if len(h.needed) > 0 {
		note := comment("Where the estimator knew better than the statistics above. Delete this to plan from those alone.")
		records = append(records, note+"\ngiven estimates\n"+h.needed.String())
	}
	return records, nil
}
