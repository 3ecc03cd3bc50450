package plantest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/internal/textdiff"
)

const (
	diffContext = 3
	// A failure shows at most so much of its SQL and of its diff.
	maxSQLLines, maxDiffLines, maxLineLength = 20, 80, 400
)

// expect compares a record's output with what it expects, or rewrites that.
func (r *runner) expect(record *slt.Record, actual []string) error {
	err := compare(record, actual)
	if err != nil && r.options.Rewrite {
		_, comments := splitComments(record.Expected, actual)
		record.Rewrite(append(actual, comments...))
		r.rewritten++
		return nil
	}
	return err
}

func compare(record *slt.Record, actual []string) error {
	expected, _ := splitComments(record.Expected, actual)
	if slices.Equal(expected, actual) {
		return nil
	}
	what := "answer"
	if record.Kind != slt.Query {
		what = string(record.Kind)
	}
	return fmt.Errorf("the %s differs (- expected, + actual)\n%s", what,
		excerpt(textdiff.Lines(expected, actual, diffContext), maxDiffLines))
}

// splitComments takes an expected line that starts with # for a comment, unless the output has that very line.
func splitComments(lines, actual []string) (expected, comments []string) {
	for _, line := range lines {
		if slt.IsComment(line) && !slices.Contains(actual, line) {
			comments = append(comments, line)
		} else {
			expected = append(expected, line)
		}
	}
	return expected, comments
}

// describe returns the message of a failure: its cause, with lines counted in the file, and the record's SQL.
func describe(record *slt.Record, err error) string {
	message := err.Error()
	if located, ok := errors.AsType[*frontend.Error](err); ok {
		inFile := *located
		inFile.Line += record.BodyLine - 1
		message = strings.Replace(message, located.Error(), inFile.Error(), 1)
	}
	first, rest, _ := strings.Cut(message, "\n")
	parts := []string{printable.Line(first, maxLineLength)}
	if record.Body != "" {
		parts = append(parts,
			"    "+strings.ReplaceAll(excerpt(strings.Split(record.Body, "\n"), maxSQLLines), "\n", "\n    "))
	}
	return strings.TrimSpace(strings.Join(append(parts, rest), "\n"))
}

func excerpt(lines []string, limit int) string {
	var shown []string
	for _, line := range lines[:min(len(lines), limit)] {
		shown = append(shown, printable.Line(strings.ReplaceAll(line, "\t", " "), maxLineLength))
	}
	if len(lines) > limit {
		shown = append(shown, fmt.Sprintf("  ... %d more lines", len(lines)-limit))
	}
	return strings.Join(shown, "\n")
}
