// Package suggest finds the name that a misspelled one most likely meant.
package suggest

import "strings"

// maxLength keeps the quadratic distance cheap; longer names get no suggestion.
const maxLength = 128

// Nearest returns the first of the candidates closest to name, ignoring case, or "" if none is close.
func Nearest(name string, candidates []string) string {
	if len(name) > maxLength {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	best, bound := "", min((len(typed)+1)/3, 3)+1
	for _, candidate := range candidates {
		other := []rune(strings.ToLower(candidate))
		if max(len(other)-len(typed), len(typed)-len(other)) >= bound {
			continue
		}
		if d := distance(typed, other); d < bound {
			best, bound = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` to end an error message with, or "" if no candidate is close.
func Hint(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return `; did you mean "` + near + `"?`
	}
	return ""
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			d := above[j]
			if a[i] != b[j] {
				d = 1 + min(d, above[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, older[j-1]+1)
			}
			row[j+1] = d
		}
	}
	return row[len(b)]
}
