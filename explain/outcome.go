package explain

import (
	"math"
	"strconv"
)

// minMiss is the factor by which an estimate must be off to be marked.
const minMiss = 2

// outcome is what a node did when the plan was run. Its zero value says that nothing is known.
type outcome struct {
	Actual     *int64 `json:"actual_rows,omitempty"`
	ActualRuns *int64 `json:"actual_runs,omitempty"`
	Stopped    bool   `json:"stopped_early,omitempty"`
	Dropped    int64  `json:"dropped_rows,omitempty"`
	// Miss is the actual rows over the estimated, for one run and one copy, if they show the estimate to be bad.
	Miss float64 `json:"misestimate,omitempty"`
}

func outcomeOf(v *nodeView, o Options) outcome {
	if m, ok := o.Measured[v.node]; ok {
		return outcome{&m.Rows, &m.Runs, m.Stopped, m.Dropped, v.judge(m.Rows, m.Runs, m.Stopped)}
	}
	if o.Measured != nil || o.Actual == nil {
		return outcome{}
	}
	rows := o.Actual[v.node]
	if v.Runs > 1 {
		return outcome{Actual: &rows} // there is no telling how many rows a run had
	}
	return outcome{Actual: &rows, Miss: v.judge(rows, 1, v.node.RowGoal > 0)}
}

// judge returns an outcome's Miss. An operator that was stopped early can prove its estimate too low, but not too high.
// No estimate is finer than one row, so fewer count as one.
func (v *nodeView) judge(rows, runs int64, stopped bool) float64 {
	if runs == 0 {
		return 0
	}
	ratio := max(float64(rows)/float64(runs)/float64(max(v.Copies, 1)), 1) / max(v.Rows, 1)
	if ratio >= minMiss || ratio <= 1.0/minMiss && !stopped {
		return ratio
	}
	return 0
}

func (o outcome) actual() string {
	if o.Actual == nil {
		return ""
	}
	return formatCount(*o.Actual)
}

// factor is how many times too high or too low a bad estimate is.
func (o outcome) factor() float64 { return finite(max(o.Miss, 1/o.Miss)) }

// miss describes a bad estimate, or is empty.
func (o outcome) miss() string {
	switch {
	case o.Miss == 0:
		return ""
	case o.Miss < 1:
		return formatRatio(o.factor()) + "× fewer rows than estimated"
	case o.Stopped:
		return "at least " + formatRatio(o.factor()) + "× more rows than estimated"
	}
	return formatRatio(o.factor()) + "× more rows than estimated"
}

// remarks say why a node's figures are not those of one run that is read once, to its end.
func (v *nodeView) remarks() []string {
	var remarks []string
	if runs := v.describeRuns(); runs != "" {
		remarks = append(remarks, runs)
	}
	if v.Copies > 0 && v.Actual != nil {
		remarks = append(remarks, "a copy for each of "+strconv.Itoa(v.Copies)+" workers")
	}
	if v.Dropped > 0 {
		remarks = append(remarks, "filters dropped "+formatCount(v.Dropped))
	}
	if v.Stopped {
		remarks = append(remarks, "stopped early")
	}
	return remarks
}

func (v *nodeView) describeRuns() string {
	repeats := math.Round(v.Runs) > 1
	switch {
	case v.ActualRuns == nil && repeats:
		return "costed for " + formatRows(v.Runs) + " runs"
	case v.ActualRuns == nil:
		return ""
	case *v.ActualRuns == 0:
		return "never ran"
	case *v.ActualRuns > 1:
		each := float64(*v.Actual) / float64(*v.ActualRuns)
		return formatCount(*v.ActualRuns) + " runs, " + averageRows(each) + " a run"
	case repeats:
		return "ran once"
	}
	return ""
}
