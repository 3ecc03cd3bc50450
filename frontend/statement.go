package frontend

import (
	"context"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
)

// Statement is one statement of a script, not yet parsed. Its errors and positions refer to the whole script.
type Statement struct {
	script     string
	start, end int
	// lead is where the blanks and comments before it begin.
	lead int
}

// Split divides a script at its semicolons. It drops a byte-order mark, empty statements and psql's backslash
// commands. It cannot fail: malformed text is a statement that fails when it is used.
func Split(script string) []Statement {
	var statements []Statement
	l := lexer{text: script, at: len(script) - len(strings.TrimPrefix(script, byteOrderMark))}
	for {
		lead := l.at
		switch t := l.next(); t.kind {
		case endToken:
			return statements
		case ';':
		case '\\':
			l.skipLine()
		default:
			statements = append(statements, Statement{script, t.start, l.endOfStatement(t), lead})
		}
	}
}

// endOfStatement reads on past the semicolon. Only CREATE holds others: in a rule's actions or a BEGIN ATOMIC body.
func (l *lexer) endOfStatement(first token) int {
	if end, ok := l.plainEnd(); ok {
		l.at = len(l.text)
		return end
	}
	previous, parentheses, blocks := first, 0, 0
	l.plain = first.keyword != kwCreate
	for t := l.next(); t.kind != endToken; previous, t = t, l.next() {
		if t.kind == ';' && parentheses <= 0 && blocks <= 0 {
			break
		}
		switch {
		case l.plain:
		case t.kind == '(':
			parentheses++
		case t.kind == ')':
			parentheses--
		case t.keyword == kwAtomic && strings.EqualFold(l.text[previous.start:previous.end], "begin"),
			t.keyword == kwCase && blocks > 0:
			blocks++
		case t.keyword == kwEnd && blocks > 0:
			blocks--
		}
	}
	l.plain = false
	return previous.end
}

// plainEnd finds the end of a script's last statement without reading its tokens, unless a comment may follow it.
func (l *lexer) plainEnd() (end int, ok bool) {
	const blanks = " \t\r\n"
	body, after, _ := strings.Cut(l.text[l.at:], ";")
	if strings.TrimLeft(after, blanks) != "" {
		return 0, false
	}
	body = strings.TrimRight(body, blanks)
	lastLine := body[strings.LastIndexByte(body, '\n')+1:]
	return l.at + len(body), !strings.Contains(lastLine, "--") && !strings.HasSuffix(body, "*/")
}

// Text returns the statement, without its semicolon.
func (s Statement) Text() string { return s.script[s.start:s.end] }

// Pos returns the statement's byte offset in the script, plus one.
func (s Statement) Pos() int { return s.start + 1 }

// IsQuery reports whether the statement begins as a query does.
func (s Statement) IsQuery() bool {
	l := lexer{text: s.Text()}
	first := l.next()
	return first.kind == '(' || first.keyword.beginsQuery()
}

// IsChange reports whether the statement begins as an INSERT, UPDATE, DELETE or MERGE does. One that IsQuery may
// change rows too, after WITH.
func (s Statement) IsChange() bool {
	l := lexer{text: s.Text()}
	first := l.next()
	return slices.Contains([]string{"insert", "update", "delete", "merge"}, strings.ToLower(l.text[first.start:first.end]))
}

// Bind parses a query or a change, and resolves its names and types. Comments that begin with a plus sign become its hints.
// Any error is an *Error.
func (s Statement) Bind(cat catalog.Catalog) (*logical.Query, error) {
	return s.BindContext(context.Background(), cat)
}

func (s Statement) bind(ctx context.Context, cat catalog.Catalog) *logical.Query {
	b := newBinder(ctx, cat, s.parseUntil(ctx))
	b.shown = b.src.tree.GetSelectStmt()
	query := b.topStatement(func() relation { return b.statement(nil, b.src.tree, logical.NoBoundary) })
	query.Hints = s.hints()
	return query
}

// ErrorAt returns an error at a Pos of a node or expression of the statement; at zero, the statement's own.
func (s Statement) ErrorAt(pos int, message string) *Error {
	if pos == 0 {
		pos = s.Pos()
	}
	line, column := Position(s.script, pos)
	return &Error{Line: line, Column: column, Message: message}
}

func (s Statement) parse() *source {
	src := parse(s.Text(), s.start)
	return &src
}

func (s Statement) try(f func()) error {
	failed := try(f)
	if failed == nil {
		return nil
	}
	err := s.ErrorAt(failed.pos, failed.message)
	err.Near = failed.near
	return err
}

// Bind turns the text of one query into its logical plan. Any error is an *Error.
func Bind(cat catalog.Catalog, sql string) (*logical.Query, error) {
	return BindContext(context.Background(), cat, sql)
}

// only returns the one statement of a text.
func only(sql string) (Statement, error) {
	switch statements := Split(sql); len(statements) {
	case 0:
		return Statement{}, Statement{script: sql}.ErrorAt(0, "expected a query, found none")
	case 1:
		return statements[0], nil
	default:
		return Statement{}, statements[1].ErrorAt(0, "expected one query, found a second statement")
	}
}
