// Package textdiff lays out the difference that go-udiff finds between two lists of lines.
package textdiff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Lines returns the lines of both lists, marked "- " if only before has them, "+ " if only after does, and "  " if both
// do. Unchanged lines further than context from a change give way to "  ...".
func Lines(before, after []string, context int) []string {
	return abridge(merge(before, after, func(line string) string { return line }), context)
}

// Outline is Lines for indented trees: a line that only moved in or out counts as unchanged.
func Outline(before, after []string, context int) []string {
	return abridge(merge(before, after, func(line string) string { return strings.TrimLeft(line, " ") }), context)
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

// merge marks the lines of both lists. Two lines are the same if their keys are.
func merge(before, after []string, key func(string) string) []string {
	var out []string
	shown := 0
	for _, change := range lcs.DiffLines(keys(before, key), keys(after, key)) {
		out = appendMarked(out, "  ", after[shown:change.ReplStart])
		out = appendMarked(out, "- ", before[change.Start:change.End])
		out = appendMarked(out, "+ ", after[change.ReplStart:change.ReplEnd])
		shown = change.ReplEnd
	}
	return appendMarked(out, "  ", after[shown:])
}

func keys(lines []string, key func(string) string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = key(line)
	}
	return out
}

func appendMarked(out []string, mark string, lines []string) []string {
	for _, line := range lines {
		out = append(out, mark+line)
	}
	return out
}
