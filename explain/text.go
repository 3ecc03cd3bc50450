package explain

import (
	"strconv"
	"strings"

	"github.com/weir/weir/physical"
)

// Text draws a plan as a tree beside columns of rows and costs. Under it, each shared CTE gets an account of what its
// consumers demand and which producers were weighed, and the plan's settings follow. The text has no empty line.
func Text(plan *physical.Plan, o Options) string {
	view := viewOf(plan, o)
	s := &sheet{}
	s.heading(o.figures("rows", "actual", "cost"), "operator")
	drawTree(view.Plan, func(v *nodeView) []*nodeView { return v.Inputs }, func(v *nodeView, first, rest string) {
		s.add(o.figures(formatRows(v.Rows), v.actual(), formatCost(v.Cost)), first, rest, v.label())
		if notes := o.notes(v); notes != "" {
			s.extend(" [" + notes + "]")
		}
	})
	for _, cte := range view.CTEs {
		drawCTE(s, cte, o)
	}
	for _, setting := range view.Settings {
		s.add(nil, "", "    ", setting.String())
	}
	return s.render(o.Width) + view.Report
}

// figures picks the cells of the columns that are shown.
func (o Options) figures(rows, actual, cost string) []string {
	var cells []string
	if !o.HideRows {
		cells = append(cells, rows)
	}
	if o.analyzed() {
		cells = append(cells, actual)
	}
	if !o.HideCosts {
		cells = append(cells, cost)
	}
	return cells
}

// notes returns those of a node that are shown.
func (o Options) notes(v *nodeView) string {
	if !o.Notes || o.HideRows && v.Actual == nil {
		return ""
	}
	notes := v.remarks()
	if miss := v.miss(); miss != "" && !o.HideRows {
		notes = append(notes, miss)
	}
	return strings.Join(notes, "; ")
}

func drawCTE(s *sheet, cte cteView, o Options) {
	const indent, hanging = "  ", "    "
	s.add(nil, "", hanging, "CTE "+cte.Name)
	for i, c := range cte.Consumers {
		text := "consumer " + strconv.Itoa(i+1) + " (" + c.Name + ") needs " + c.Demand
		if c.Inlined {
			text += "; inlined"
		}
		s.add(nil, indent, hanging, text)
	}
	for _, p := range cte.Producers {
		cells, text := o.figures(formatRows(p.Rows), "", formatCost(p.Cost)), "producer "+p.Kind
		if p.Kind == inline {
			cells = o.figures("", "", formatCost(p.Cost))
		}
		if p.Keeps != "" {
			text += ": " + p.Keeps
		}
		switch {
		case p.RuledOut != "":
			cells, text = nil, text+" is ruled out: "+p.RuledOut
		case p.Chosen:
			text += " ← chosen"
		}
		s.add(cells, indent, hanging, text)
	}
}
