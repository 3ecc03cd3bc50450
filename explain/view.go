package explain

import (
	"math"
	"strings"

	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/physical"
)

// planView is a plan with everything in it turned to text and numbers. Every format draws from it.
type planView struct {
	Plan     *nodeView     `json:"plan"`
	CTEs     []cteView     `json:"ctes,omitempty"`
	Settings []settingView `json:"settings,omitempty"`
	Report   string        `json:"engine_report,omitempty"`
}

type settingView struct {
	Engine string `json:"engine"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	Append bool   `json:"append,omitempty"`
	Rule   string `json:"rule"`
}

func (v settingView) String() string {
	sign := " = "
	if v.Append {
		sign = " += "
	}
	return v.Engine + " setting " + v.Name + sign + v.Value + " [by " + v.Rule + "]"
}

type nodeView struct {
	Op     string `json:"op"`
	Detail string `json:"detail,omitempty"`
	// Rows and Cost are for one run, and Runs is how many the plan was costed for.
	Rows float64 `json:"rows"`
	Cost float64 `json:"cost"`
	Runs float64 `json:"runs"`
	// Share is the part of the plan's cost that the operator itself has, in all its runs.
	Share float64 `json:"cost_share"`
	// Copies, unless zero, is the number of workers that each get all the rows.
	Copies int `json:"copies,omitempty"`
	outcome
	Columns []string    `json:"columns"`
	Group   int         `json:"group"`
	Inputs  []*nodeView `json:"inputs"`

	node *physical.Node
}

func (v *nodeView) label() string { return joinWords(v.Op, v.Detail) }

func (v *nodeView) isExchange() bool {
	_, ok := v.node.Op.(physical.Exchange)
	return ok
}

type cteView struct {
	Name      string         `json:"name"`
	Consumers []consumerView `json:"consumers"`
	Producers []producerView `json:"producers"`
}

type consumerView struct {
	Name    string `json:"name"`
	Demand  string `json:"demand"`
	Inlined bool   `json:"inlined"`
}

// inline is the kind of producer that stores no rows.
const inline = "inline"

type producerView struct {
	Kind     string  `json:"kind"`
	Keeps    string  `json:"keeps,omitempty"`
	Rows     float64 `json:"rows"`
	Cost     float64 `json:"cost"`
	Chosen   bool    `json:"chosen"`
	RuledOut string  `json:"ruled_out,omitempty"`
}

func viewOf(plan *physical.Plan, o Options) planView {
	return named(plan.Columns, func(n *namer) planView { return n.plan(plan, o) })
}

func (n *namer) plan(plan *physical.Plan, o Options) planView {
	view := planView{Plan: n.node(plan, plan.Root, 1, o), Report: printableLines(o.Report)}
	for _, report := range plan.CTEs {
		view.CTEs = append(view.CTEs, n.cte(report))
	}
	for _, setting := range plan.Settings {
		view.Settings = append(view.Settings, settingView(setting))
	}
	return view
}

// node views a node that was costed for the given number of runs.
func (n *namer) node(plan *physical.Plan, node *physical.Node, runs float64, o Options) *nodeView {
	view := &nodeView{
		Op: node.Op.Name(), Detail: n.describe(node).String(), Rows: finite(node.Rows), Cost: finite(node.Cost),
		Runs: runs, Group: node.Group, Columns: []string{}, Inputs: make([]*nodeView, len(node.Inputs)), node: node,
	}
	if node.Required.Distribution.Kind == physical.Replicated {
		view.Copies = plan.Workers
	}
	view.outcome = outcomeOf(view, o)
	for col := range node.Cols.All() {
		view.Columns = append(view.Columns, n.name(col))
	}
	own := view.Cost
	for i, input := range node.Inputs {
		times := max(input.Times, 1)
		view.Inputs[i] = n.node(plan, input, finite(runs*times), o)
		own -= view.Inputs[i].Cost * times
	}
	if own > 0 && plan.Root.Cost > 0 {
		view.Share = min(own/finite(plan.Root.Cost)*runs, 1)
	}
	return view
}

func (n *namer) cte(report physical.CTEReport) cteView {
	view := cteView{Name: report.CTE.Name}
	for _, c := range report.Consumers {
		view.Consumers = append(view.Consumers, consumerView{
			Name: n.describe(c.Consumer).String(), Demand: n.describe(c.Demand).String(), Inlined: c.Inlined,
		})
	}
	for _, p := range report.Producers {
		producer := producerView{
			Kind: p.Kind, Rows: finite(p.Rows), Cost: finite(p.Cost), Chosen: p.Chosen, RuledOut: p.RuledOut,
		}
		if p.RuledOut == "" && p.Kind != inline {
			producer.Keeps = n.describe(p.Demand).String()
		}
		view.Producers = append(view.Producers, producer)
	}
	return view
}

// printableLines escapes and cuts each line of a text, and leaves out the empty ones.
func printableLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			out.WriteString(printable.Line(line, maxText) + "\n")
		}
	}
	return out.String()
}

// finite keeps an estimate that overflowed within what JSON can hold.
func finite(f float64) float64 {
	if math.IsNaN(f) {
		return math.MaxFloat64
	}
	return min(f, math.MaxFloat64)
}
