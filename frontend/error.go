package frontend

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/internal/suggest"
)

// Error is a fault in SQL text.
type Error struct {
	// Line and Column count from 1, in characters, within the whole text that was given.
	Line, Column int
	Message      string
	// Near is a known name that an unknown one may have meant, or empty.
	Near string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	if e.Near != "" {
		text += `; did you mean "` + e.Near + `"?`
	}
	return text
}

// Position returns the line and column of a Pos of a node or expression that was bound from text.
// Both are zero for a Pos of zero.
func Position(text string, pos int) (line, column int) {
	if pos <= 0 {
		return 0, 0
	}
	before := strings.TrimPrefix(text[:min(pos-1, len(text))], byteOrderMark)
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// failure unwinds the recursive descent to the nearest try, as the standard library's parsers do.
type failure struct {
	pos           int
	message, near string
}

func fail(pos int, format string, args ...any) {
	panic(&failure{pos: pos, message: fmt.Sprintf(format, args...)})
}

// failUnknown fails on a name that is none of the known ones.
func failUnknown(pos int, name string, known []string, format string, args ...any) {
	panic(&failure{pos, fmt.Sprintf(format, args...), suggest.Nearest(name, known)})
}

func unsupported(pos int, what string) { fail(pos, "%s is not supported", what) }

// check fails with another package's error, whose suggestion becomes the near name.
func check(pos int, err error) {
	if err != nil {
		message, near, _ := strings.Cut(err.Error(), `; did you mean "`)
		panic(&failure{pos, message, strings.TrimSuffix(near, `"?`)})
	}
}

// try runs f and returns its failure, if any.
func try(f func()) (failed *failure) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *failure:
			failed = r
		default:
			failed = &failure{message: fmt.Sprint("internal error: ", r)}
		}
	}()
	f()
	return nil
}
