package explain

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
)

//go:embed page
var pageFiles embed.FS

const (
	// maxAlternatives is how many of one group's candidates a page lists.
	maxAlternatives = 25
	// The maxMisses worst estimates are marked, if they are off by minMiss times or more.
	maxMisses = 5
	minMiss   = 2
)

// HTML writes one page that needs no other file: the query, the plan as a tree, and each CTE's producers side by side.
// Choosing an operator shows its group's alternatives, the rules that made them, why they lost, and which rules
// declined. The Actual rows, if any, must be those of the study's Plan.
func (s *Study) HTML(w io.Writer, sql string, o Options) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"rows": formatRows, "countRows": countRows, "cost": formatCost,
		"text": func(text string) string { return printable.Line(text, maxText) },
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	return page.Execute(w, named(s.Plan.Columns, func(n *namer) *pageView {
		p := &pageView{
			planView: n.plan(s.Plan, o), SQL: sql, Counts: s.Counts, Workers: s.Plan.Workers, Analyzed: o.Actual != nil,
		}
		p.addStep(n, s.Result, s.Plan.Root, p.Plan, 0)
		p.addRefusals(s)
		p.markMisses()
		return p
	}))
}

type pageView struct {
	planView
	SQL      string
	Counts   search.Counts
	Workers  int
	Analyzed bool
	// Steps are the plan's nodes, parents first, and Misses those with the worst estimates.
	Steps, Misses []*stepView
}

type stepView struct {
	*nodeView
	Index, Depth int
	ActualRows   string
	// Share is the operator's own part of the plan's cost, in percent.
	Share       int
	Miss        string
	Requirement string
	Candidates  []candidateView
	Omitted     int
	// Idle are the group's expressions that gave no candidate.
	Idle     []string
	Refusals []string
}

type candidateView struct {
	Op, Detail, Rules, Verdict string
	Cost                       float64
	Inputs                     []string
}

func (p *pageView) addStep(n *namer, result *search.Result, node *physical.Node, view *nodeView, depth int) {
	own := view.Cost
	for _, input := range view.Inputs {
		own -= input.Cost
	}
	step := &stepView{nodeView: view, Index: len(p.Steps), Depth: depth, ActualRows: view.actual()}
	if own > 0 && p.Plan.Cost > 0 {
		step.Share = int(math.Round(100 * min(own/p.Plan.Cost, 1)))
	}
	if w := winnerOf(result, node); w != nil {
		step.addCandidates(n, w)
	}
	p.Steps = append(p.Steps, step)
	for i, input := range node.Inputs {
		p.addStep(n, result, input, view.Inputs[i], depth+1)
	}
}

// winnerOf finds the winner that a node was taken from. Those that differ in row goal or producers are told by cost.
func winnerOf(result *search.Result, node *physical.Node) *group.Winner {
	var nearest *group.Winner
	for _, w := range result.Memo.Groups()[node.Group-1].Winners {
		if w.Found() && w.Requirement.Equal(node.Required) &&
			(nearest == nil || math.Abs(w.Best.Cost-node.Cost) < math.Abs(nearest.Best.Cost-node.Cost)) {
			nearest = w
		}
	}
	return nearest
}

func (s *stepView) addCandidates(n *namer, w *group.Winner) {
	s.Requirement = n.requirement(w.Requirement)
	candidates, costed := ranked(w), map[*group.Expr]bool{}
	for i, c := range candidates {
		costed[c.Expr] = true
		if i >= maxAlternatives {
			s.Omitted++
			continue
		}
		view := candidateView{
			Op: c.Op.Name(), Detail: n.describe(c.Op).String(), Cost: c.Cost,
			Rules: strings.Join(append(lineage(c.Expr), c.Rule), " → "),
		}
		if i > 0 {
			view.Verdict = whyLost(c, w.Best)
		}
		for _, input := range c.Inputs {
			view.Inputs = append(view.Inputs, fmt.Sprintf("%s: %s, %s, cost %s", groupName(input.Group),
				printable.Line(n.label(input.Best.Op), 60), countRows(input.Group.Rows()),
				formatCost(input.Best.Cost*input.Times)))
		}
		s.Candidates = append(s.Candidates, view)
	}
	for _, e := range w.Group.Exprs {
		if !costed[e] && len(s.Idle) < maxAlternatives {
			s.Idle = append(s.Idle, joinWords(n.expr(e), origin(e)))
		}
	}
}

func (p *pageView) addRefusals(s *Study) {
	byGroup := map[int][]string{}
	for _, e := range s.events {
		if e.Kind != rules.Declined || e.Matched == nil {
			continue
		}
		id, line := e.Matched.Group.ID, e.Rule.Name()+": "+e.Reason
		if len(byGroup[id]) < maxAlternatives && !slices.Contains(byGroup[id], line) {
			byGroup[id] = append(byGroup[id], line)
		}
	}
	for _, step := range p.Steps {
		step.Refusals = byGroup[step.Group]
	}
}

// whyLost blames whichever accounts for more of the gap: the operator's own work, or its inputs.
func whyLost(c, best group.Candidate) string {
	if c.Cost <= best.Cost {
		return "It costs the same, and the winner was found first."
	}
	part, mine, winners := "its inputs cost", inputCost(c), inputCost(best)
	if own, bestOwn := c.Cost-mine, best.Cost-winners; own-bestOwn > mine-winners {
		part, mine, winners = "its own work costs", own, bestOwn
	}
	return fmt.Sprintf("It costs %s more: %s %s, against %s.",
		formatCost(c.Cost-best.Cost), part, formatCost(mine), formatCost(max(winners, 0)))
}

func inputCost(c group.Candidate) (cost float64) {
	for _, input := range c.Inputs {
		cost += input.Best.Cost * input.Times
	}
	return cost
}

// ratio is actual rows over estimated, with neither taken for less than one.
func (s *stepView) ratio() float64 { return max(float64(*s.Actual), 1) / max(s.Rows, 1) }

func (s *stepView) miss() float64 { return max(s.ratio(), 1/s.ratio()) }

func (p *pageView) markMisses() {
	p.Misses = slices.DeleteFunc(slices.Clone(p.Steps), func(s *stepView) bool {
		return s.Actual == nil || s.miss() < minMiss
	})
	slices.SortStableFunc(p.Misses, func(a, b *stepView) int { return cmp.Compare(b.miss(), a.miss()) })
	p.Misses = p.Misses[:min(len(p.Misses), maxMisses)]
	for _, s := range p.Misses {
		factor := strconv.FormatFloat(s.miss(), 'f', 1, 64)
		if s.miss() >= 10 {
			factor = formatRows(s.miss())
		}
		s.Miss = factor + "× fewer"
		if s.ratio() > 1 {
			s.Miss = factor + "× more"
		}
	}
}
