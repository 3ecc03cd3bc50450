package hint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/internal/suggest"
)

// SyntaxError reports text that is no list of hints.
type SyntaxError struct {
	// Offset is in bytes.
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return "hint: " + e.Message }

// maxDepth bounds the nesting of a Leading hint.
const maxDepth = 1000

// Parse reads hints that are separated by blanks. Any error is a *SyntaxError.
//
//	Rows(a b #100)  Rows(a *10)  GroupRows(a b +5)  CTERows(c -5)
//	Leading(a b c)  Leading(((a b) (c d)))
//	HashJoin(a b)  MergeJoin(a b)  NestLoop(a b)  IndexJoin(a b)  NoHashJoin(a b) ...
//	SeqScan(a)  IndexScan(a)
//	CTE(c top-n)
//
// A hint's name may be in any case. A table's is folded to lower case, unless it is in double quotes.
func Parse(text string) ([]Hint, error) {
	p := parser{text: text}
	var hints []Hint
	for p.err == nil && p.peek() != "" {
		hints = append(hints, p.hint())
	}
	if p.err != nil {
		return nil, p.err
	}
	return hints, nil
}

// A parser keeps its first error, and then finds no more tokens.
type parser struct {
	text string
	at   int
	err  *SyntaxError
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = &SyntaxError{p.at, fmt.Sprintf(format, args...)}
	}
}

func (p *parser) expected(what string) {
	if found := p.peek(); found == "" {
		p.fail("expected %s, found the end", what)
	} else {
		p.fail("expected %s, found %.40q", what, found)
	}
}

// peek returns the next parenthesis, word or quoted name.
func (p *parser) peek() string {
	const blanks = " \t\r\n\f,"
	rest := strings.TrimLeft(p.text[p.at:], blanks)
	p.at = len(p.text) - len(rest)
	switch {
	case rest == "" || p.err != nil:
		return ""
	case rest[0] == '(' || rest[0] == ')':
		return rest[:1]
	case rest[0] == '"':
		return p.quoted(rest)
	}
	if end := strings.IndexAny(rest, blanks+`()"`); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (p *parser) quoted(rest string) string {
	end := 0
	for end < len(rest) && rest[end] == '"' {
		closing := strings.IndexByte(rest[end+1:], '"')
		if closing < 0 {
			p.fail("a quoted name does not end")
			return ""
		}
		end += closing + 2
	}
	return rest[:end]
}

func (p *parser) take(token string) bool {
	if p.peek() != token {
		return false
	}
	p.at += len(token)
	return true
}

func (p *parser) need(token string) {
	if !p.take(token) {
		p.expected(strconv.Quote(token))
	}
}

func (p *parser) hint() (h Hint) {
	known := slices.Concat(subjectNames, methodNames, []string{"Leading", "SeqScan", "IndexScan", "CTE"})
	for _, method := range methodNames {
		known = append(known, "No"+method)
	}
	word := p.peek()
	i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, word) })
	if i < 0 {
		p.fail("%.40q is not a hint%s", word, suggest.Hint(word, known))
		return nil
	}
	p.take(word)
	p.need("(")
	h = p.arguments(known[i])
	p.need(")")
	return h
}

func (p *parser) arguments(name string) Hint {
	switch name {
	case "Leading":
		if p.peek() == "(" {
			return p.pair(0)
		}
		return Leading(p.names())
	case "SeqScan", "IndexScan":
		return Scan{Table: p.name(), Indexed: name == "IndexScan"}
	case "CTE":
		return CTE{Name: p.name(), Supply: Supply(p.name())}
	}
	if subject := slices.Index(subjectNames, name); subject >= 0 {
		return p.rows(Subject(subject))
	}
	method, forbid := strings.CutPrefix(name, "No")
	return Join{Method: Method(slices.Index(methodNames, method)), Tables: p.names(), Forbid: forbid}
}

func (p *parser) rows(of Subject) Rows {
	rows := Rows{Of: of, Tables: p.names()}
	if word := p.peek(); word != "" {
		change := strings.IndexByte(changeSigns, word[0])
		if value, err := strconv.ParseFloat(word[1:], 64); change >= 0 && err == nil && p.take(word) {
			rows.Change, rows.Value = Change(change), value
			return rows
		}
	}
	p.expected("#, *, + or - with a number")
	return rows
}

func (p *parser) pair(depth int) Pair {
	if depth > maxDepth {
		p.fail("Leading is nested more than %d deep", maxDepth)
	}
	side := func() Side {
		if p.peek() == "(" {
			return p.pair(depth + 1)
		}
		return Table(p.name())
	}
	p.need("(")
	pair := Pair{side(), side()}
	p.need(")")
	return pair
}

func (p *parser) atName() bool {
	token := p.peek()
	return token != "" && !strings.ContainsAny(token[:1], "()"+changeSigns)
}

func (p *parser) names() []string {
	names := []string{p.name()}
	for p.atName() {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) name() string {
	if !p.atName() {
		p.expected("a name")
		return ""
	}
	token := p.peek()
	if p.take(token); token[0] == '"' {
		return strings.ReplaceAll(token[1:len(token)-1], `""`, `"`)
	}
	return strings.ToLower(token)
}
