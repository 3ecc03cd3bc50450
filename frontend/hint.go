package frontend

import (
	"errors"
	"strings"

	"github.com/weir/weir/hint"
)

const hintOpener = "/*+"

// hints reads the hint comments before and within the statement.
func (s Statement) hints() (hints []hint.Hint) {
	if !strings.Contains(s.script[s.lead:s.end], hintOpener) {
		return nil
	}
	l := lexer{text: s.script[:s.end], at: s.lead, plain: true}
	for l.at < len(l.text) {
		switch start, rest := l.at, l.text[l.at:]; {
		case rest[0] <= ' ':
			l.at++
		case strings.HasPrefix(rest, "--"):
			l.skipLine()
		case strings.HasPrefix(rest, "/*") && l.skipComment():
			if strings.HasPrefix(rest, hintOpener) {
				hints = append(hints, parseHints(l.text[:l.at-len("*/")], start+len(hintOpener))...)
			}
		default:
			l.next()
		}
	}
	return hints
}

func parseHints(text string, from int) []hint.Hint {
	hints, err := hint.Parse(text[from:])
	if syntax, ok := errors.AsType[*hint.SyntaxError](err); ok {
		check(from+syntax.Offset+1, err)
	}
	return hints
}
