package explain

import (
	"encoding/json"
	"io"
	"time"

	"github.com/weir/weir/physical"
)

type report struct {
	BindMicros     float64 `json:"bind_us"`
	OptimizeMicros float64 `json:"optimize_us"`
	Expressions    int     `json:"expressions"`
	planView
	Search *Counts `json:"search,omitempty"`
}

// JSON writes a plan as one object on one line. A node's cost includes its inputs.
//
//	{"bind_us": 41.5, "optimize_us": 63.2, "expressions": 57,
//	 "plan": {"op": "HashJoin", "rows": 1500, "cost": 812.4, "inputs": [...]}}
func JSON(w io.Writer, plan *physical.Plan, o Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report{micros(o.Bind), micros(o.Optimize), plan.Expressions, viewOf(plan, o), o.Counts})
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
