package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

const (
	// maxAlternatives is how many of one group's candidates a page lists.
	maxAlternatives = 25
	// maxPanels is where a page stops adding the groups that its plan does not use.
	maxPanels = 250
	// maxBrief is the length of a label that only recalls an operator.
	maxBrief = 60
)

// panelView shows what was weighed for one group and requirement.
type panelView struct {
	Group       int
	Rows        float64
	Requirement string
	// Replaced says that the plan has another operator than the chosen one, which a rule put there after the search.
	Replaced bool
	// Above are the groups that the plan leaves out, since their chosen operator only passes these rows on.
	Above      []groupLink
	Candidates []candidateView
	Omitted    int
	// Idle are the group's expressions that gave no candidate.
	Idle     []string
	Refusals []string

	winner *group.Winner
}

type candidateView struct {
	Op, Detail, Rules, Verdict string
	Cost                       float64
	Inputs                     []groupLink
}

// groupLink is a group's name, and some words on it. Its Panel is negative if the page has none for it.
type groupLink struct {
	Name, Text string
	Panel      int
}

// panelSet makes the panels of a page: those of the plan, then those that they link to, the nearest first.
type panelSet struct {
	*namer
	study    *Study
	panels   []*panelView
	byWinner map[*group.Winner]int
	// passedTo has, for a winner of the plan, the one above that only passes its rows on.
	passedTo map[*group.Winner]*group.Winner
	refusals map[int][]string
}

func newPanelSet(s *Study, n *namer) *panelSet {
	set := &panelSet{
		namer: n, study: s, refusals: s.refusalsByGroup(),
		byWinner: map[*group.Winner]int{}, passedTo: map[*group.Winner]*group.Winner{},
	}
	for _, w := range chosen(s.Result) {
		if project, ok := w.Best.Op.(physical.Project); ok && len(project.Items) == 0 {
			set.passedTo[w.Best.Inputs[0].Winner] = w
		}
	}
	return set
}

func (s *Study) refusalsByGroup() map[int][]string {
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
	return byGroup
}

// ofNode adds the panel of one of the plan's nodes, and returns its index.
func (s *panelSet) ofNode(node *physical.Node) int {
	w := s.winnerOf(node)
	panel := &panelView{Group: node.Group, Rows: finite(node.Rows), winner: w}
	panel.Replaced = w == nil || w.Best.Op.Name() != node.Op.Name()
	if _, known := s.byWinner[w]; !known && !panel.Replaced {
		s.byWinner[w] = len(s.panels)
	}
	s.panels = append(s.panels, panel)
	return len(s.panels) - 1
}

// winnerOf finds the winner that a node was taken from. Those that differ only in their producers are told by cost.
func (s *panelSet) winnerOf(node *physical.Node) *group.Winner {
	var nearest *group.Winner
	for _, w := range s.study.Memo.Groups()[node.Group-1].Winners {
		if w.Found() && w.Requirement.Equal(node.Required) && w.Requirement.RowGoal == node.RowGoal &&
			(nearest == nil || math.Abs(w.Best.Cost-node.Cost) < math.Abs(nearest.Best.Cost-node.Cost)) {
			nearest = w
		}
	}
	return nearest
}

// link adds a panel for w, if there is none yet and there is room.
func (s *panelSet) link(w *group.Winner, text string) groupLink {
	index, known := s.byWinner[w]
	switch {
	case known:
	case len(s.panels) < maxPanels:
		index = len(s.panels)
		s.byWinner[w] = index
		s.panels = append(s.panels, &panelView{Group: w.Group.ID, Rows: finite(w.Group.Rows()), winner: w})
	default:
		index = -1
	}
	return groupLink{Name: groupName(w.Group), Text: text, Panel: index}
}

// complete fills the panels, which adds more as it goes.
func (s *panelSet) complete() []*panelView {
	for i := 0; i < len(s.panels); i++ {
		if p := s.panels[i]; p.winner != nil {
			s.fill(p, p.winner)
		}
	}
	return s.panels
}

func (s *panelSet) fill(p *panelView, w *group.Winner) {
	p.Requirement, p.Refusals = s.requirement(w.Requirement), s.refusals[p.Group]
	for above := s.passedTo[w]; above != nil; above = s.passedTo[above] {
		p.Above = append(p.Above, s.link(above, ""))
	}
	candidates, costed := ranked(w), map[*group.Expr]bool{}
	for i, c := range candidates {
		costed[c.Expr] = true
		if i >= maxAlternatives {
			p.Omitted++
			continue
		}
		view := s.candidate(c)
		if i > 0 {
			view.Verdict = whyLost(c, w.Best)
		}
		p.Candidates = append(p.Candidates, view)
	}
	for _, e := range w.Group.Exprs {
		if !costed[e] && len(p.Idle) < maxAlternatives {
			p.Idle = append(p.Idle, joinWords(s.expr(e), origin(e)))
		}
	}
}

func (s *panelSet) candidate(c group.Candidate) candidateView {
	view := candidateView{
		Op: c.Op.Name(), Detail: s.describe(c.Op).String(), Cost: c.Cost,
		Rules: strings.Join(append(lineage(c.Expr), c.Rule), " → "),
	}
	for _, input := range c.Inputs {
		text := fmt.Sprintf("%s, %s, cost %s", printable.Line(s.label(input.Best.Op), maxBrief),
			countRows(input.Group.Rows()), formatCost(input.Best.Cost*input.Times))
		if math.Round(input.Times) > 1 {
			text += " for " + formatRows(input.Times) + " runs"
		}
		view.Inputs = append(view.Inputs, s.link(input.Winner, text))
	}
	return view
}
