package explain

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/search"
)

//go:embed page
var pageFiles embed.FS

// HTML writes one page that needs no other file: the query, the plan as a tree, and each CTE's producers side by side.
// Choosing an operator shows its group's alternatives, the rules that made them, why they lost, and which rules
// declined. What was measured, if anything, must be of the study's Plan.
func (s *Study) HTML(w io.Writer, sql string, o Options) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"rows": formatRows, "countRows": countRows, "cost": formatCost, "share": formatShare,
		"text": func(text string) string { return printable.Line(text, maxText) },
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	asInText := named(s.Plan.Columns, func(n *namer) *namer {
		n.plan(s.Plan, o)
		return n
	})
	return page.Execute(w, namedAfter(asInText, func(n *namer) *pageView {
		p := &pageView{
			planView: n.plan(s.Plan, o), SQL: sql, Counts: s.Counts, Workers: s.Plan.Workers, Analyzed: o.analyzed(),
			Constraints: s.constraints(o), Narrowed: len(s.bound.Hints) > 0 || len(s.options.Disable) > 0,
		}
		panels := newPanelSet(s, n)
		p.addStep(panels, p.Plan, 0)
		p.Panels, p.Misses = panels.complete(), n.worstMisses(p.Steps)
		return p
	}))
}

type pageView struct {
	planView
	SQL         string
	Counts      search.Counts
	Workers     int
	Analyzed    bool
	Constraints []string
	// Narrowed says that hints, or rules that are off, may have kept alternatives from being costed.
	Narrowed bool
	// Steps are the plan's nodes, parents first.
	Steps  []*stepView
	Misses []missView
	Panels []*panelView
}

type stepView struct {
	*nodeView
	Index, Depth                 int
	ActualRows, Remarks, Mistake string
	Exchange                     bool
	// TreeShare is the Share of the operator and of all below it.
	TreeShare float64
	// Panel is the index of the one that shows its group.
	Panel int
}

func (p *pageView) addStep(panels *panelSet, v *nodeView, depth int) *stepView {
	step := &stepView{
		nodeView: v, Index: len(p.Steps), Depth: depth, Exchange: v.isExchange(), TreeShare: v.Share,
		ActualRows: v.actual(), Remarks: strings.Join(v.remarks(), "; "), Mistake: v.miss(),
		Panel: panels.ofNode(v.node),
	}
	p.Steps = append(p.Steps, step)
	for _, input := range v.Inputs {
		step.TreeShare += p.addStep(panels, input, depth+1).TreeShare
	}
	return step
}

// constraints lists what, besides the query and its statistics, decided the plan.
func (s *Study) constraints(o Options) []string {
	var lines []string
	if o.Engine != "" {
		lines = append(lines, "Planned for "+o.Engine)
	}
	for _, h := range s.bound.Hints {
		lines = append(lines, "Hint "+h.String())
	}
	if off := s.options.Disable; len(off) > 0 {
		lines = append(lines, "Rules switched off: "+strings.Join(off, ", "))
	}
	if only := s.options.Operators; only != nil {
		lines = append(lines, "The only operators allowed: "+strings.Join(only, ", "))
	}
	if s.options.Enumerator != nil {
		lines = append(lines, "Joins were ordered by the enumerator that was asked for")
	}
	if s.options.Exhaustive {
		lines = append(lines, "The search was exhaustive")
	}
	if s.Counts.BudgetSpent {
		lines = append(lines, "The search spent its budget, and this is the best plan that it had found")
	}
	return lines
}
