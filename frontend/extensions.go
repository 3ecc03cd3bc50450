package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant"
	"github.com/sqlc-dev/oliphant/ast"
)

// The names under which syntax that PostgreSQL lacks reaches the binder.
const (
	qualifyWindow = "$qualify"
	replaceMarker = "$replace"
)

// edit puts text in place of the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// extender rewrites the syntax that PostgreSQL lacks into forms that its grammar takes:
//
//	a MATCH_ALL 'x'                      a OPERATOR(match_all.@@) 'x'
//	QUALIFY e                            WINDOW "$qualify" AS (PARTITION BY e)
//	* REPLACE (list)                     *, "$replace" = (SELECT list)
//	SELECT ... LIMIT 1 UNION SELECT ...  (SELECT ... LIMIT 1) UNION (SELECT ...)
//
// It also quotes the name in substring(a, b), so that the parser does not try substring(a FROM b) first.
type extender struct {
	text   string
	tokens []token // between two end tokens
	edits  []edit
}

// level is what is known of the text directly inside one pair of parentheses.
type level struct {
	open                           int // the parenthesis
	hasAs, hasComma                bool
	hasWindow, hasLimit            bool
	inSelect, inQualify, limitsArm bool
	arms                           []edit // parentheses around each bare SELECT
}

// extensions returns the edits that make text PostgreSQL's, in order.
func extensions(text string) []edit {
	x, l := extender{text: text, tokens: []token{{}}}, lexer{text: text}
	for t := l.next(); t.kind != endToken; t = l.next() {
		x.tokens = append(x.tokens, t)
	}
	x.tokens = append(x.tokens, token{start: len(text), end: len(text)})
	levels := []level{{}}
	for i := 1; i < len(x.tokens); i++ {
		switch t, current := x.tokens[i], &levels[len(levels)-1]; {
		case t.kind == '(':
			levels = append(levels, level{open: i})
		case t.kind == endToken, t.kind == ')' && len(levels) > 1:
			x.closeLevel(current, i)
			levels = levels[:len(levels)-1]
		case t.kind == ',':
			current.hasComma = true
		case x.tokens[i-1].kind != '.' && (x.tokens[i-1].keyword != kwAs || t.keyword == kwSelect):
			x.seeKeyword(current, i)
		}
	}
	slices.SortStableFunc(x.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	return x.edits
}

func (x *extender) seeKeyword(l *level, i int) {
	switch t := x.tokens[i]; t.keyword {
	case kwAs:
		l.hasAs = true
	case kwSelect:
		l.inSelect, l.hasWindow, l.hasLimit = true, false, false
		l.arms = append(l.arms, edit{t.start, t.start, "("})
	case kwMatch:
		if x.isInfix(i) {
			x.replace(i, "OPERATOR("+matchFunction(x.word(i))+".@@)")
		}
	case kwQualify:
		x.beginQualify(l, i)
	case kwWindow:
		l.hasWindow = true
		if l.inQualify {
			x.endQualify(l, i)
			x.replace(i, ",")
		}
	case kwLimit, kwTail:
		x.endQualify(l, i)
		l.hasLimit = l.hasLimit || t.keyword == kwLimit
	case kwSetOp:
		l.limitsArm = l.limitsArm || l.inSelect && l.hasLimit
		x.endSelect(l, i)
	}
}

func (x *extender) beginQualify(l *level, i int) {
	if !l.inSelect || l.inQualify || !x.endsOperand(i-1) && x.tokens[i-1].kind != '*' || !x.beginsCondition(i+1) {
		return
	}
	l.inQualify = true
	lead := "WINDOW"
	if l.hasWindow {
		lead = ","
	}
	x.replace(i, lead+` "`+qualifyWindow+`" AS (PARTITION BY `)
}

func (x *extender) endQualify(l *level, i int) {
	if end := x.tokens[i-1].end; l.inQualify {
		l.inQualify, x.edits = false, append(x.edits, edit{end, end, ")"})
	}
}

func (x *extender) endSelect(l *level, i int) {
	x.endQualify(l, i)
	if end := x.tokens[i-1].end; l.inSelect {
		l.inSelect, l.arms = false, append(l.arms, edit{end, end, ")"})
	}
}

func (x *extender) closeLevel(l *level, i int) {
	x.endSelect(l, i)
	if l.limitsArm {
		x.edits = append(x.edits, l.arms...)
	}
	if l.open > 0 && l.hasComma && x.tokens[l.open-1].keyword == kwTwoForms {
		x.replace(l.open-1, `"`+x.word(l.open-1)+`"`)
	}
	// The AS tells the clause from a product with the function replace.
	if l.open > 2 && l.hasAs && x.tokens[l.open-1].keyword == kwReplace && x.tokens[l.open-2].kind == '*' {
		x.replace(l.open-1, `, "`+replaceMarker+`" =`)
		x.replace(l.open, "(SELECT ")
	}
}

func (x *extender) replace(i int, text string) {
	x.edits = append(x.edits, edit{x.tokens[i].start, x.tokens[i].end, text})
}

func (x *extender) word(i int) string {
	return strings.ToLower(x.text[x.tokens[i].start:x.tokens[i].end])
}

// isInfix tells an operator from a table, column or function of the same name.
func (x *extender) isInfix(i int) bool {
	switch x.tokens[i+1].kind {
	case stringToken, paramToken, quotedToken:
	case '(':
		return x.word(i) != "match" && x.endsOperand(i-1) && x.keywordKind(i-1) == ast.KeywordKind_NO_KEYWORD
	case wordToken:
		if next := x.word(i + 1); next == "simple" || next == "partial" || x.isReserved(i+1) && next != "null" ||
			x.word(i) == "match" && x.keywordKind(i+1) != ast.KeywordKind_NO_KEYWORD && next != "null" {
			return false
		}
	default:
		return false
	}
	return x.endsOperand(i - 1)
}

func (x *extender) endsOperand(i int) bool {
	switch x.tokens[i].kind {
	case wordToken:
		word := x.word(i)
		return !x.isReserved(i) && word != "by" && word != "between" ||
			slices.Contains([]string{"end", "null", "true", "false"}, word)
	case quotedToken, stringToken, numberToken, paramToken, ')', ']':
		return true
	}
	return false
}

func (x *extender) beginsCondition(i int) bool {
	switch x.tokens[i].kind {
	case wordToken:
		return !x.isReserved(i) || slices.Contains([]string{"not", "case", "cast", "null", "true", "false"}, x.word(i))
	case quotedToken, stringToken, numberToken, paramToken, '(':
		return true
	}
	return x.word(i) == "-"
}

func (x *extender) isReserved(i int) bool {
	return x.keywordKind(i) >= ast.KeywordKind_TYPE_FUNC_NAME_KEYWORD
}

func (x *extender) keywordKind(i int) ast.KeywordKind {
	if scanned, err := oliphant.Scan(x.word(i)); err == nil && len(scanned.Tokens) == 1 {
		return scanned.Tokens[0].KeywordKind
	}
	return ast.KeywordKind_NO_KEYWORD
}
