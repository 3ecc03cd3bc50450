package fulltext

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of a SEARCH string.
const (
	// maxNesting is how deep its parentheses and NOTs may go.
	maxNesting = 100
	// maxFields is how many different fields it may name.
	maxFields = 100
)

// SyntaxError is a fault in a SEARCH string.
type SyntaxError struct {
	// Offset counts bytes from the start of the string, and Character characters from 1.
	Offset, Character int
	Message           string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s, at character %d of the SEARCH string", e.Message, e.Character)
}

// Field is a column that a SEARCH string names. A name without quotes is in lower case.
type Field struct {
	// Qualifier is the table or alias before a dot, or empty.
	Qualifier, Name string
	// Offset is that of its first mention, in bytes.
	Offset int
}

// searchParser reads
//
//	or      = and {OR and}
//	and     = not {AND not}
//	not     = NOT not | "(" or ")" | field ":" operand
//	operand = word | word "*" | quoted | ANY "(" words ")" | ALL "(" words ")"
//
// The first fault ends the text, so that every loop stops.
type searchParser struct {
	text      string
	at, depth int
	fields    []Field
	err       error
}

func parseSearch(text string) (*query, []Field, error) {
	p := &searchParser{text: text}
	q := p.or()
	p.skipSpace()
	if p.rest() != "" {
		p.fail(p.at, "expected AND, OR or the end")
	}
	return q, p.fields, p.err
}

func (p *searchParser) rest() string { return p.text[p.at:] }

func (p *searchParser) fail(at int, message string) {
	if p.err == nil {
		p.err = &SyntaxError{Offset: at, Character: utf8.RuneCountInString(p.text[:at]) + 1, Message: message}
	}
	p.at = len(p.text)
}

func (p *searchParser) skipSpace() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.rest(), unicode.IsSpace))
}

func (p *searchParser) take(symbol string) bool {
	found := strings.HasPrefix(p.rest(), symbol)
	if found {
		p.at += len(symbol)
	}
	return found
}

// word reads up to a space or one of the stops.
func (p *searchParser) word(stops string) string {
	word := p.rest()
	endsWord := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(stops, r) }
	if end := strings.IndexFunc(word, endsWord); end >= 0 {
		word = word[:end]
	}
	p.at += len(word)
	return word
}

// until reads up to the symbol that closes the one just taken.
func (p *searchParser) until(closing string) string {
	inside, _, found := strings.Cut(p.rest(), closing)
	if found {
		p.at += len(inside) + len(closing)
	} else {
		p.fail(p.at-1, "the closing "+closing+" is missing")
	}
	return inside
}

// keyword takes an operator in any case. Before a colon, the same word is a field.
func (p *searchParser) keyword(keyword string) bool {
	p.skipSpace()
	start := p.at
	if strings.EqualFold(p.word(`()"`), keyword) {
		return true
	}
	p.at = start
	return false
}

func (p *searchParser) or() *query { return p.chain(disjunction, "OR", p.and) }

func (p *searchParser) and() *query { return p.chain(conjunction, "AND", p.not) }

func (p *searchParser) chain(f form, keyword string, part func() *query) *query {
	parts := []*query{part()}
	for p.keyword(keyword) {
		parts = append(parts, part())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &query{form: f, parts: parts}
}

func (p *searchParser) not() *query {
	p.skipSpace()
	start := p.at
	if p.depth > maxNesting {
		p.fail(start, fmt.Sprintf("parentheses and NOTs nest deeper than the limit of %d", maxNesting))
	}
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.keyword("NOT"):
		return &query{form: negation, parts: []*query{p.not()}}
	case p.take("("):
		q := p.or()
		p.skipSpace()
		if p.rest() == "" {
			p.fail(start, "the closing ) is missing")
		} else if !p.take(")") {
			p.fail(p.at, "expected AND, OR or )")
		}
		return q
	}
	return p.operand(p.field())
}

// field reads a name and its colon, and returns the field's place.
func (p *searchParser) field() int {
	f := Field{Offset: p.at}
	f.Name = p.name()
	if p.take(".") {
		f.Qualifier, f.Name = f.Name, p.name()
	}
	p.skipSpace()
	if f.Name == "" || !p.take(":") {
		p.fail(f.Offset, "expected field:term")
	}
	i := slices.IndexFunc(p.fields, func(o Field) bool { return o.Qualifier == f.Qualifier && o.Name == f.Name })
	if i < 0 {
		i, p.fields = len(p.fields), append(p.fields, f)
	}
	if i >= maxFields {
		p.fail(f.Offset, fmt.Sprintf("there are more fields than the limit of %d", maxFields))
	}
	return i
}

// name folds ASCII letters only, as SQL does.
func (p *searchParser) name() string {
	if p.take(`"`) {
		return p.until(`"`)
	}
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII {
			return unicode.ToLower(r)
		}
		return r
	}, p.word(`()":.`))
}

func (p *searchParser) operand(field int) *query {
	p.skipSpace()
	if p.take(`"`) {
		return parseTerms(phrase, field, p.until(`"`))
	}
	start := p.at
	word := p.word(`()":*`)
	switch {
	case word == "" || p.take(":"):
		p.fail(start, `expected a term, a "phrase", ANY(...) or ALL(...)`)
	case strings.EqualFold(word, "ANY") && p.opens():
		return parseTerms(anyToken, field, p.until(")"))
	case strings.EqualFold(word, "ALL") && p.opens():
		return parseTerms(allTokens, field, p.until(")"))
	case p.take("*"):
		if end := p.at; p.word("()") != "" {
			p.fail(end-1, "a * may only end a term")
		}
		return parseTerms(phrasePrefix, field, word)
	}
	return parseTerms(anyToken, field, word)
}

func (p *searchParser) opens() bool {
	p.skipSpace()
	return p.take("(")
}
