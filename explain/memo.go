package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/group"
	"github.com/weir/weir/search"
)

// Memo lists each group: its expressions, with the rules that made them, then for each requirement the operators that
// were costed, cheapest first. Where costs are hidden, only the winners are listed. The text has no empty line.
func Memo(result *search.Result, o Options) string {
	o.Actual, o.Measured = nil, nil
	return named(result.Plan.Columns, func(n *namer) *sheet {
		s := &sheet{}
		s.heading(o.figures("rows", "", "cost"), "group")
		for _, g := range result.Memo.Groups() {
			n.drawGroup(s, g, g == result.Root.Group, o)
		}
		return s
	}).render(o.Width)
}

func (n *namer) drawGroup(s *sheet, g *group.Group, isRoot bool, o Options) {
	const hanging = "        "
	title := groupName(g)
	if isRoot {
		title += " (root)"
	}
	s.add(o.figures(formatRows(g.Rows()), "", ""), "", "", title)
	for _, e := range g.Exprs {
		s.add(nil, "  ", hanging, joinWords(n.expr(e), origin(e)))
	}
	for _, w := range g.Winners {
		s.add(nil, "  ", hanging, "for "+n.requirement(w.Requirement)+":")
		if !w.Found() {
			s.add(nil, "    ", hanging, "no plan")
		}
		for i, c := range ranked(w) {
			text := n.label(c.Op) + groupList(inputGroups(c))
			if i == 0 {
				text += " ← best"
			} else if o.HideCosts {
				break
			}
			s.add(o.figures("", "", formatCost(c.Cost)), "    ", hanging, text)
		}
	}
}

// ranked returns a winner's alternatives, the best first. Of equals, the search keeps the one that it met first.
func ranked(w *group.Winner) []group.Candidate {
	return slices.SortedStableFunc(slices.Values(w.Alternatives), func(a, b group.Candidate) int {
		return cmp.Compare(a.Cost, b.Cost)
	})
}

func (n *namer) expr(e *group.Expr) string { return n.label(e.Op) + groupList(e.Inputs) }

// origin says which rule made an expression, and whether another has replaced it.
func origin(e *group.Expr) string {
	var notes []string
	if e.Rule != "" {
		notes = append(notes, "by "+e.Rule)
	}
	if e.Superseded {
		notes = append(notes, "superseded")
	}
	if len(notes) == 0 {
		return ""
	}
	return "[" + strings.Join(notes, ", ") + "]"
}

func (n *namer) requirement(r *group.Requirement) string {
	d := n.describe(r.Required)
	if r.RowGoal > 0 {
		d.Add("row goal", formatRows(r.RowGoal))
	}
	text := cmp.Or(d.String(), "any order")
	if !r.Producers.Empty() {
		text += ", under CTE producers"
	}
	return text
}

func groupName(g *group.Group) string { return "G" + strconv.Itoa(g.ID) }

func groupList(groups []*group.Group) string {
	if len(groups) == 0 {
		return ""
	}
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = groupName(g)
	}
	return " (" + strings.Join(names, ", ") + ")"
}

func inputGroups(c group.Candidate) []*group.Group {
	groups := make([]*group.Group, len(c.Inputs))
	for i, input := range c.Inputs {
		groups[i] = input.Group
	}
	return groups
}

// chosen returns the winners that the best plan is made of, parents first.
func chosen(result *search.Result) []*group.Winner {
	winners, seen := []*group.Winner{result.Root}, map[*group.Winner]bool{}
	for i := 0; i < len(winners); i++ {
		for _, input := range winners[i].Best.Inputs {
			if !seen[input.Winner] {
				winners, seen[input.Winner] = append(winners, input.Winner), true
			}
		}
	}
	return winners
}
