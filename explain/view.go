package explain

import (
	"math"
	"strconv"

	"github.com/weir/weir/physical"
)

// planView is a plan with everything in it turned to text and numbers. Every format draws from it.
type planView struct {
	Plan     *nodeView     `json:"plan"`
	CTEs     []cteView     `json:"ctes,omitempty"`
	Settings []settingView `json:"settings,omitempty"`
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
	Op      string      `json:"op"`
	Detail  string      `json:"detail,omitempty"`
	Rows    float64     `json:"rows"`
	Cost    float64     `json:"cost"`
	Actual  *int64      `json:"actual_rows,omitempty"`
	Columns []string    `json:"columns"`
	Group   int         `json:"group"`
	Inputs  []*nodeView `json:"inputs"`
}

func (v *nodeView) label() string { return joinWords(v.Op, v.Detail) }

func (v *nodeView) actual() string {
	if v.Actual == nil {
		return ""
	}
	return grouped(strconv.FormatInt(*v.Actual, 10))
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
	view := planView{Plan: n.node(plan.Root, o)}
	for _, report := range plan.CTEs {
		view.CTEs = append(view.CTEs, n.cte(report))
	}
	for _, setting := range plan.Settings {
		view.Settings = append(view.Settings, settingView(setting))
	}
	return view
}

func (n *namer) node(node *physical.Node, o Options) *nodeView {
	view := &nodeView{
		Op: node.Op.Name(), Detail: n.describe(node.Op).String(), Rows: finite(node.Rows), Cost: finite(node.Cost),
		Group: node.Group, Columns: []string{}, Inputs: make([]*nodeView, len(node.Inputs)),
	}
	if o.Actual != nil {
		view.Actual = new(o.Actual[node])
	}
	for col := range node.Cols.All() {
		view.Columns = append(view.Columns, n.name(col))
	}
	for i, input := range node.Inputs {
		view.Inputs[i] = n.node(input, o)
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

// finite keeps an estimate that overflowed within what JSON can hold.
func finite(f float64) float64 {
	if math.IsNaN(f) {
		return math.MaxFloat64
	}
	return min(f, math.MaxFloat64)
}
