package frontend

// The limits on one statement. Past any of them it is refused with an *Error.
const (
	// maxBytes bounds a statement's text.
	maxBytes = 64 << 20
	// maxTokens bounds its words, literals and punctuation marks.
	maxTokens = 5_000_000
	// maxDepth bounds the nesting of parentheses, operators, joins, subqueries, CTEs, views and functions.
	maxDepth = 10_000
	// maxExpansion bounds how many expressions views, functions and * may add to those that are written.
	maxExpansion = 2_000_000
	// maxGroupingSets bounds the sets of one GROUP BY.
	maxGroupingSets = 4096
	// maxParams is the highest number of a parameter, as in PostgreSQL's protocol.
	maxParams = 65535
)

// maxRetries bounds the tokens that the parser may read again when it backtracks, beyond a few readings of the text.
const maxRetries = 5_000_000

// A retry itself costs as much as some tokens, and more far into the text, as its error counts the
// characters before it.
const (
	retryTokens   = 32
	bytesPerToken = 256
)

// nest is an open parenthesis, bracket or CASE.
type nest struct {
	isCase    bool
	after     keyword
	start     int
	hasRetry  bool
	inBetween bool
	hasLimit  bool
	isQuery   bool // so far
	operators int  // since the last separator; each may be a level of recursion
	joins     int
	tokens    int
	// work counts the tokens read for it, and straight leaves out the retries of the parentheses that it begins with.
	work, straight int
	// leading is the work of the query that it begins with, through any parentheses.
	leading int
}

// guard checks, before the parser runs, what the parser does not: it has no depth limit, and backtracks.
type guard struct {
	nests    []nest
	depth    int
	tokens   int
	extended bool // the text may use syntax that PostgreSQL lacks
}

// inspect enforces the limits on a statement that starts at offset base, and counts its tokens.
func inspect(text string, base int) (tokens int, extended bool) {
	if len(text) > maxBytes {
		fail(base+1, "statement is longer than the limit of %d bytes", maxBytes)
	}
	g, l := guard{nests: make([]nest, 1, 8)}, lexer{text: text}
	for previous, t := (token{}), l.next(); t.kind != endToken; previous, t = t, l.next() {
		g.see(previous, t)
		if g.depth > maxDepth {
			tooDeep(base + t.start + 1)
		}
		g.tokens++
		if g.tokens > maxTokens {
			fail(base+t.start+1, "statement has more than the limit of %d tokens", maxTokens)
		}
	}
	for len(g.nests) > 1 {
		g.close()
	}
	if g.nests[0].work > maxRetries+4*g.tokens {
		fail(base+1, "statement nests ((SELECT ...) ...), substring, overlay or json_object too deeply; "+
			"name the inner parts in a WITH clause")
	}
	return g.tokens, g.extended
}

func tooDeep(pos int) { fail(pos, "statement is nested deeper than the limit of %d levels", maxDepth) }

func (g *guard) see(previous, t token) {
	n := &g.nests[len(g.nests)-1]
	if n.tokens == 0 {
		n.isQuery = t.keyword.beginsQuery()
	} else if n.tokens == 1 && n.leading > 0 && t.kind != ')' && !t.keyword.followsSelect() {
		n.isQuery = false
	}
	n.tokens, n.work, n.straight = n.tokens+1, n.work+1, n.straight+1
	switch t.kind {
	case '(', '[':
		g.open(nest{after: previous.keyword, start: t.start})
	case ')', ']':
		for len(g.nests) > 1 && g.close().isCase {
			continue // a column label may be spelled CASE
		}
	case ',':
		if n.after == kwTwoForms {
			n.after, g.extended = plainWord, true
		}
		g.depth, n.joins = g.depth-n.joins, 0
		g.separate(n)
	case operatorToken:
		n.operators, g.depth = n.operators+1, g.depth+1
	case wordToken:
		if t.keyword != plainWord && previous.kind != '.' && previous.keyword != kwAs {
			g.seeKeyword(n, previous, t.keyword)
		}
	}
}

func (g *guard) seeKeyword(n *nest, previous token, k keyword) {
	switch k {
	case kwCase:
		g.open(nest{isCase: true})
	case kwEnd:
		if n.isCase {
			g.close()
		}
	case kwNot, kwAtomic:
		n.operators, g.depth = n.operators+1, g.depth+1
	case kwJoin:
		n.joins, g.depth = n.joins+1, g.depth+1
	case kwBetween:
		n.inBetween = true
	case kwAnd, kwSeparator:
		if !n.inBetween {
			g.separate(n)
		}
		n.inBetween = false
	case kwSetOp:
		g.extended = g.extended || n.hasLimit
		g.depth, n.joins = g.depth-n.joins, 0
		g.separate(n)
	case kwLimit:
		n.hasLimit = true
	case kwMatch, kwQualify:
		g.extended = true
	case kwReplace:
		g.extended = g.extended || previous.kind == '*'
	}
}

func (g *guard) separate(n *nest) { g.depth, n.operators = g.depth-n.operators, 0 }

func (g *guard) open(n nest) { g.nests, g.depth = append(g.nests, n), g.depth+1 }

// close charges the innermost nest to its parent.
func (g *guard) close() nest {
	const saturated = 1 << 40
	n, parent := g.nests[len(g.nests)-1], &g.nests[len(g.nests)-2]
	g.nests, g.depth = g.nests[:len(g.nests)-1], g.depth-1-n.operators-n.joins
	n.chargeRetry()
	parent.hasRetry = parent.hasRetry || n.hasRetry
	straight := n.work
	if parent.tokens == 1 && n.leading > 0 {
		parent.isQuery, parent.leading, straight = n.isQuery, n.leading, n.straight
	}
	parent.work, parent.straight = min(parent.work+n.work, saturated), min(parent.straight+straight, saturated)
	return n
}

// chargeRetry adds what the parser may read again. At a parenthesis that begins with a parenthesized query, it first
// tries to read a query, and starts again if that fails: after the leading query, or anywhere on a syntax error.
func (n *nest) chargeRetry() {
	again, certain := 0, false
	switch {
	case n.after == kwRetried, n.after == kwTwoForms:
		again, certain = n.work, n.after == kwRetried
	case !n.isQuery:
		again, certain = n.leading, true
	case n.leading > 0:
		again = n.straight
	}
	if n.isQuery {
		n.leading = n.straight
	}
	if again == 0 {
		return
	}
	if certain || n.hasRetry {
		again += n.start / bytesPerToken
	}
	n.work, n.hasRetry = n.work+again+retryTokens, true
}
