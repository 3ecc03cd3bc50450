package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/physical"
)

const (
	maxMisses = 5
	// maxNamed is how many tables are named beside a bad estimate.
	maxNamed = 3
)

type missView struct {
	*stepView
	Tables string
}

// worstMisses returns the worst estimates. It leaves out those that only pass on the error of an input.
func (n *namer) worstMisses(steps []*stepView) []missView {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s *stepView) bool { return s.Miss == 0 || s.inheritsMiss() })
	slices.SortStableFunc(steps, func(a, b *stepView) int { return cmp.Compare(b.factor(), a.factor()) })
	var misses []missView
	for _, step := range steps[:min(len(steps), maxMisses)] {
		misses = append(misses, missView{step, n.tables(step.node)})
	}
	return misses
}

func (v *nodeView) inheritsMiss() bool {
	return slices.ContainsFunc(v.Inputs, func(input *nodeView) bool {
		return input.Miss != 0 && (input.Miss > 1) == (v.Miss > 1) && v.factor() < minMiss*input.factor()
	})
}

// tables names the tables, CTEs and other sources that a subplan reads.
func (n *namer) tables(root *physical.Node) string {
	var names []string
	for node := range root.All() {
		_, joins := node.Op.(physical.Joiner)
		looksUp := joins && len(node.Inputs) == 1
		if details := n.describe(node.Op).Details; len(details) > 0 && (looksUp || len(node.Inputs) == 0) {
			names = append(names, printable.Line(details[0].Text, maxBrief))
		}
	}
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return strings.Join(names, ", ")
}
