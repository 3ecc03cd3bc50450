package frontend

import "strings"

const byteOrderMark = "\uFEFF"

// tokenKind is one of the constants below, or the byte of a punctuation mark.
type tokenKind byte

const (
	endToken tokenKind = iota
	wordToken
	quotedToken
	stringToken
	numberToken
	paramToken
	operatorToken // each sign is one of its own, so that a run of them counts in full
)

type token struct {
	kind       tokenKind
	keyword    keyword
	start, end int
}

// lexer finds the bounds of PostgreSQL's tokens without decoding them. The parser's own scanner allocates for each
// token and costs more than parsing; this one is cheap enough to guard every statement. It leaves errors to the parser.
type lexer struct {
	text string
	at   int
	// plain skips the search for keywords.
	plain bool
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.text) {
		return l.text[l.at+ahead]
	}
	return 0
}

func (l *lexer) next() token {
	l.skipBlanks()
	t := token{start: l.at}
	if l.at < len(l.text) {
		t.kind = l.scan()
		if t.kind == wordToken && !l.plain {
			t.keyword = keywordOf(l.text[t.start:l.at])
		}
	}
	t.end = l.at
	return t
}

func (l *lexer) skipBlanks() {
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c <= ' ':
			l.at++
		case c == '-' && l.peek(1) == '-':
			l.skipLine()
		case c == '/' && l.peek(1) == '*':
			if !l.skipComment() {
				return
			}
		default:
			return
		}
	}
}

func (l *lexer) skipLine() {
	for l.at < len(l.text) && l.text[l.at] != '\n' && l.text[l.at] != '\r' {
		l.at++
	}
}

// skipComment stays in place before a comment that never ends, so that it becomes a token for the parser to refuse.
func (l *lexer) skipComment() bool {
	for i, depth := l.at, 0; i+1 < len(l.text); i++ {
		switch l.text[i : i+2] {
		case "/*":
			i, depth = i+1, depth+1
		case "*/":
			i, depth = i+1, depth-1
			if depth == 0 {
				l.at = i + 1
				return true
			}
		}
	}
	return false
}

func (l *lexer) scan() tokenKind {
	c := l.text[l.at]
	l.at++
	switch {
	case c|0x20 == 'e' && l.peek(0) == '\'':
		l.at++
		l.skipEscaped()
		return stringToken
	case isLetter(c):
		text, at := l.text, l.at
		for at < len(text) && (text[at]-'a' < 26 || isLetter(text[at]) || isDigit(text[at]) || text[at] == '$') {
			at++
		}
		l.at = at
		return wordToken
	case isDigit(c):
		for isDigit(l.peek(0)) || l.peek(0) == '.' {
			l.at++
		}
		return numberToken
	}
	switch c {
	case '\'':
		l.skipQuoted(c)
		return stringToken
	case '"':
		l.skipQuoted(c)
		return quotedToken
	case '$':
		return l.scanDollar()
	case '(', ')', '[', ']', ',', ';', '.', '*', '\\':
		return tokenKind(c)
	case '/':
		if l.peek(0) == '*' {
			l.at = len(l.text)
		}
	case '|', '<', '>', '=', '!', '~', '&', ':':
		for strings.IndexByte("|<>=~&:", l.peek(0)) >= 0 {
			l.at++
		}
	}
	return operatorToken
}

func (l *lexer) skipPast(end string) {
	if i := strings.Index(l.text[l.at:], end); i >= 0 {
		l.at += i + len(end)
	} else {
		l.at = len(l.text)
	}
}

func (l *lexer) skipQuoted(quote byte) {
	for l.skipPast(string(quote)); l.peek(0) == quote; l.skipPast(string(quote)) {
		l.at++
	}
}

// skipEscaped skips the rest of an E'...' string, which a string on a later line continues under the same rules.
func (l *lexer) skipEscaped() {
	for l.at < len(l.text) {
		c := l.text[l.at]
		l.at++
		if c == '\\' || c == '\'' && l.continuesString() {
			l.at = min(l.at+1, len(l.text))
		} else if c == '\'' {
			return
		}
	}
}

func (l *lexer) continuesString() bool {
	ahead := *l
	ahead.skipBlanks()
	if ahead.peek(0) != '\'' {
		return false
	}
	*l = ahead
	return true
}

func (l *lexer) scanDollar() tokenKind {
	if isDigit(l.peek(0)) {
		for isDigit(l.peek(0)) {
			l.at++
		}
		return paramToken
	}
	n := 0
	for isLetter(l.peek(n)) || isDigit(l.peek(n)) {
		n++
	}
	if l.peek(n) != '$' {
		return operatorToken
	}
	tag := l.text[l.at-1 : l.at+n+1]
	l.at += n + 1
	l.skipPast(tag)
	return stringToken
}
