package explain

import (
	"fmt"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/group"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
)

// Why tells what became of the named rule: whether it matched, why it declined where it did, and whether what it made
// is in the plan or lost on cost.
func (s *Study) Why(name string, o Options) (string, error) {
	if _, err := weir.New(weir.Options{Rules: s.options.Rules, Disable: []string{name}}); err != nil {
		return "", err
	}
	rule := s.options.Rules[slices.IndexFunc(s.options.Rules, func(r *rules.Rule) bool {
		return r.Name() == name && !r.IsPass()
	})]
	return named(s.Plan.Columns, func(n *namer) *sheet {
		out := &sheet{}
		out.add(nil, "", "    ", rule.Name()+" "+s.verdict(rule))
		for _, lines := range [][]string{n.fates(rule, s.Result), s.refusals(n, rule)} {
			if extra := len(lines) - maxPerRule; extra > 0 {
				lines = append(lines[:maxPerRule], fmt.Sprintf("and %d more like these", extra))
			}
			for _, line := range lines {
				out.add(nil, "  ", "      ", line)
			}
		}
		if s.Counts.BudgetSpent && rule.Kind() == rules.Exploration {
			out.add(nil, "  ", "      ", "the search spent its budget, and explored nothing after that")
		}
		return out
	}).render(o.Width), nil
}

func (s *Study) verdict(rule *rules.Rule) string {
	count := s.byRule[rule]
	switch {
	case slices.Contains(s.options.Disable, rule.Name()):
		return "did not fire: it is switched off"
	case count != nil && count.Fired > 0:
		return "fired " + times(count.Fired)
	case count != nil && count.Declined > 0:
		return "did not fire: it declined " + times(count.Declined)
	case rule.Kind() == rules.Normalization:
		return "did not fire: its pass found nothing of the form that it rewrites"
	case count != nil:
		return "did not fire: it was tried " + times(count.Calls) + ", and found nothing of the form that it needs"
	case rule.Root() == "":
		return "did not fire: nothing in the search called for it"
	}
	return "did not fire: the search met no " + rule.Root() + ", which is what it matches"
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

func (s *Study) refusals(n *namer, rule *rules.Rule) []string {
	var lines []string
	seen := map[string]bool{}
	for _, e := range s.events {
		if e.Rule != rule || e.Kind != rules.Declined {
			continue
		}
		line := "declined: " + e.Reason
		if e.Matched != nil {
			line = "declined " + groupName(e.Matched.Group) + " " + n.expr(e.Matched) + ": " + e.Reason
		}
		if !seen[line] {
			lines, seen[line] = append(lines, line), true
		}
	}
	return lines
}

// fates says how the rule's work did in each group of the plan, and names the other groups where it was costed.
func (n *namer) fates(rule *rules.Rule, result *search.Result) []string {
	made := func(c group.Candidate) bool {
		return c.Rule == rule.Name() || slices.Contains(lineage(c.Expr), rule.Name())
	}
	var lines []string
	inPlan := map[*group.Group]bool{}
	for _, w := range chosen(result) {
		candidates := ranked(w)
		i := slices.IndexFunc(candidates, made)
		switch {
		case i == 0:
			lines = append(lines, fmt.Sprintf("in the plan: %s %s", groupName(w.Group), n.label(w.Best.Op)))
		case i > 0 && ties(candidates[i], w.Best):
			lines = append(lines, fmt.Sprintf("tied in %s: %s costs %s, as does %s", groupName(w.Group),
				n.label(candidates[i].Op), formatCost(w.Best.Cost), n.label(w.Best.Op)))
		case i > 0:
			lines = append(lines, fmt.Sprintf("lost in %s: %s costs %s, against %s for %s", groupName(w.Group),
				n.label(candidates[i].Op), formatCost(candidates[i].Cost), formatCost(w.Best.Cost), n.label(w.Best.Op)))
		}
		inPlan[w.Group] = inPlan[w.Group] || i >= 0
	}
	elsewhere := slices.DeleteFunc(slices.Clone(result.Memo.Groups()), func(g *group.Group) bool {
		return inPlan[g] || !slices.ContainsFunc(g.Winners, func(w *group.Winner) bool {
			return slices.ContainsFunc(w.Alternatives, made)
		})
	})
	if len(elsewhere) > 0 {
		lines = append(lines, "costed for groups or requirements that the plan does not use"+groupList(elsewhere))
	}
	return lines
}

// lineage lists the rules that led from the query to e, in that order.
func lineage(e *group.Expr) []string {
	var names []string
	for ; e != nil && e.Rule != ""; e = e.From {
		names = append(names, e.Rule)
	}
	slices.Reverse(names)
	return slices.Compact(names)
}
