// Package textdiff compares two lists of lines.
package textdiff

import (
	"slices"
	"strings"
)

// maxCells bounds the quadratic search; past it, the part that differs is shown as replaced whole.
const maxCells = 1 << 22

// Lines returns the lines of both lists, marked "- " if only before has them, "+ " if only after does, and "  " if both
// do. Unchanged lines further than context from a change give way to "  ...".
func Lines(before, after []string, context int) []string {
	return abridge(comparer(func(a, b string) bool { return a == b }).merge(before, after), context)
}

// Outline is Lines for indented trees: a line that only moved in or out counts as unchanged.
func Outline(before, after []string, context int) []string {
	same := comparer(func(a, b string) bool { return strings.TrimLeft(a, " ") == strings.TrimLeft(b, " ") })
	return abridge(same.merge(before, after), context)
}

func abridge(all []string, context int) []string {
	var out []string
	skipping := false
	for i, line := range all {
		near := all[max(i-context, 0):min(i+context+1, len(all))]
		shown := slices.ContainsFunc(near, func(l string) bool { return l[0] != ' ' })
		if shown {
			out = append(out, line)
		} else if !skipping {
			out = append(out, "  ...")
		}
		skipping = !shown
	}
	return out
}

type comparer func(a, b string) bool

func (same comparer) merge(a, b []string) []string {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && same(a[head], b[head]) {
		head++
	}
	for head+tail < min(len(a), len(b)) && same(a[len(a)-1-tail], b[len(b)-1-tail]) {
		tail++
	}
	return slices.Concat(marked("  ", b[:head]), same.align(a[head:len(a)-tail], b[head:len(b)-tail]), marked("  ", b[len(b)-tail:]))
}

// align keeps a longest common subsequence.
func (same comparer) align(a, b []string) []string {
	var out []string
	i, j := 0, 0
	if len(a)*len(b) <= maxCells {
		for common := same.commonLengths(a, b); i < len(a) && j < len(b); {
			switch {
			case same(a[i], b[j]):
				out, i, j = append(out, "  "+b[j]), i+1, j+1
			case common[i+1][j] >= common[i][j+1]:
				out, i = append(out, "- "+a[i]), i+1
			default:
				out, j = append(out, "+ "+b[j]), j+1
			}
		}
	}
	return slices.Concat(out, marked("- ", a[i:]), marked("+ ", b[j:]))
}

// commonLengths returns how many lines a[i:] and b[j:] can share.
func (same comparer) commonLengths(a, b []string) [][]int32 {
	common := make([][]int32, len(a)+1)
	common[len(a)] = make([]int32, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		common[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0; j-- {
			if same(a[i], b[j]) {
				common[i][j] = common[i+1][j+1] + 1
			} else {
				common[i][j] = max(common[i+1][j], common[i][j+1])
			}
		}
	}
	return common
}

func marked(mark string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = mark + line
	}
	return out
}
