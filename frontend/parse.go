package frontend

import (
	"errors"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-dev/oliphant/ast"
	"github.com/sqlc-dev/oliphant/parser"
)

// source is one parsed statement, with the way back from the parser's locations to the user's text.
type source struct {
	tree   *ast.Node
	base   int // of the statement in the whole text
	tokens int
	shifts []shift
}

// shift ties the range of the parser's text that an edit wrote to the range that it replaced.
type shift struct {
	start, end int
	edit       edit
}

// parse parses one statement that starts at offset base of the whole text.
func parse(text string, base int) source {
	if bad := firstBadByte(text); bad >= 0 {
		fail(base+bad+1, "invalid byte 0x%02x: the text must be UTF-8, without NUL", text[bad])
	}
	tokens, extended := inspect(text, base)
	src, given := source{base: base, tokens: tokens}, text
	if extended {
		given = src.apply(text, extensions(text))
	}
	result, err := parser.ParseToTree(given)
	if err != nil {
		src.failToParse(text, given, err)
	}
	if len(result.Stmts) != 1 {
		fail(base+1, "expected one statement, found %d", len(result.Stmts))
	}
	src.tree = result.Stmts[0].Stmt
	return src
}

func firstBadByte(text string) int {
	if utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
}

func (s *source) apply(text string, edits []edit) string {
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:e.start])
		s.shifts = append(s.shifts, shift{out.Len(), out.Len() + len(e.text), e})
		out.WriteString(e.text)
		done = e.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// pos returns the offset in the whole text, plus one, of a location in the tree.
func (s *source) pos(location int32) int {
	at := max(int(location), 0)
	if s.shifts == nil {
		return s.base + at + 1
	}
	if i := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].start > at }); i > 0 {
		if last := s.shifts[i-1]; at < last.end {
			at = last.edit.start
		} else {
			at += last.edit.end - last.end
		}
	}
	return s.base + at + 1
}

func (s *source) failToParse(text, given string, err error) {
	const longest = 120
	at, message := 0, err.Error()
	if syntax := (*parser.Error)(nil); errors.As(err, &syntax) {
		for characters := 1; characters < syntax.Cursorpos && at < len(given); characters++ {
			_, size := utf8.DecodeRuneInString(given[at:])
			at += size
		}
	}
	pos := s.pos(int32(at))
	if s.shifts != nil && strings.HasPrefix(message, "syntax error") {
		l := lexer{text: text, at: pos - 1 - s.base}
		if t := l.next(); t.kind == endToken {
			message = "syntax error at end of input"
		} else {
			message = `syntax error at or near "` + text[t.start:t.end] + `"`
			pos = s.base + t.start + 1
		}
	}
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "..."
	}
	fail(pos, "%s", message)
}

func stringOf(n *ast.Node) string { return n.GetString_().GetSval() }

func stringsOf(nodes []*ast.Node) []string {
	var all []string
	for _, n := range nodes {
		all = append(all, stringOf(n))
	}
	return all
}

func last[E any](list []E) E { return list[len(list)-1] }
