package fulltext

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/scalar"
)

// The predicates of the MATCH family. Each takes a text and a query.
var (
	MatchAny          = matchFunc("MATCH_ANY", anyToken)
	MatchAll          = matchFunc("MATCH_ALL", allTokens)
	MatchPhrase       = matchFunc("MATCH_PHRASE", phrase)
	MatchPhrasePrefix = matchFunc("MATCH_PHRASE_PREFIX", phrasePrefix)
	MatchRegexp       = matchFunc("MATCH_REGEXP", pattern)
)

// ScoreFunc is score(). It has no value until it is bound to a scan.
var ScoreFunc = &scalar.Func{Name: "score", Result: scalar.Real, NeverNull: true, Traits: scalar.Unbound}

// searchFunc takes the text of each field, and then the string. It is not strict: a OR b may hold where a is NULL.
var searchFunc = func() *scalar.Func {
	f := predicateFunc("search", func(text string) (*query, error) {
		q, _, err := parseSearch(text)
		return q, err
	})
	f.Variadic, f.Spell = true, func(args []string) string { return "SEARCH(" + args[len(args)-1] + ")" }
	return f
}()

// Functions returns all the package's functions.
func Functions() []*scalar.Func {
	return []*scalar.Func{MatchAny, MatchAll, MatchPhrase, MatchPhrasePrefix, MatchRegexp, ScoreFunc, searchFunc}
}

// language parses the last argument of a predicate. Having one for its Hints is what makes a function a predicate.
type language func(text string) (*query, error)

func predicateFunc(name string, parse language) *scalar.Func {
	return &scalar.Func{
		Name: name, Params: []scalar.Type{scalar.Text, scalar.Text}, Result: scalar.Bool, Traits: scalar.Pinned,
		NeverNull: true, Eval: parse.evaluate, NewEval: parse.cachingEval, Hints: parse,
	}
}

func matchFunc(keyword string, f form) *scalar.Func {
	parse := language(func(text string) (*query, error) {
		if f == pattern {
			return parsePattern(text)
		}
		return parseTerms(f, 0, text), nil
	})
	match := predicateFunc(strings.ToLower(keyword), parse)
	match.Infix, match.Strict = keyword, true
	if f == pattern {
		match.Traits |= scalar.Fallible
		match.CannotFail = func(args []*scalar.Expr) bool { return parse.constant(args[1]) != nil }
	}
	return match
}

// constant returns the query that e holds, or nil if that is not known yet or not valid.
func (parse language) constant(e *scalar.Expr) *query {
	if e.Op() != scalar.OpConst || e.Value().IsNull() {
		return nil
	}
	q, err := parse(e.Value().Text())
	if err != nil {
		return nil
	}
	return q
}

func (parse language) evaluate(args []scalar.Value) (scalar.Value, error) {
	q, err := parse(args[len(args)-1].Text())
	if err != nil {
		return scalar.Null, err
	}
	fields := make([]text, len(args)-1)
	for i := range fields {
		fields[i] = text{args[i].IsNull(), scalar.Tokens(args[i].Text())}
	}
	if result := q.holds(fields); result != unknown {
		return scalar.BoolValue(result == yes), nil
	}
	return scalar.Null, nil
}

// cachingEval parses again only when the query changes.
func (parse language) cachingEval() func([]scalar.Value) (scalar.Value, error) {
	type parsed struct {
		text  string
		query *query
		err   error
	}
	var last atomic.Pointer[parsed]
	return language(func(text string) (*query, error) {
		p := last.Load()
		if p == nil || p.text != text {
			p = &parsed{text: text}
			p.query, p.err = parse(text)
			last.Store(p)
		}
		return p.query, p.err
	}).evaluate
}

// predicate is a call of MATCH or SEARCH, taken apart.
type predicate struct {
	parse  language
	fields []*scalar.Expr
	query  *scalar.Expr
}

func asPredicate(e *scalar.Expr) (predicate, bool) {
	if e.Op() != scalar.OpCall {
		return predicate{}, false
	}
	parse, ok := e.Func().Hints.(language)
	if !ok {
		return predicate{}, false
	}
	last := len(e.Args()) - 1
	return predicate{parse, e.Args()[:last], e.Arg(last)}, true
}

// IsPredicate reports whether e is a MATCH or a SEARCH.
func IsPredicate(e *scalar.Expr) bool {
	_, ok := asPredicate(e)
	return ok
}

// searches reports whether p looks in bare columns among own, for a query that is the same for all their rows.
func (p predicate) searches(own scalar.ColSet) bool {
	isForeign := func(field *scalar.Expr) bool { return !own.Has(field.Col()) }
	return fixed(p.query, own) && !slices.ContainsFunc(p.fields, isForeign)
}

func fixed(e *scalar.Expr, own scalar.ColSet) bool {
	return !e.Cols().Intersects(own) && !e.Traits().Has(scalar.Volatile)
}

// MatchCall returns text MATCH query, for f of the MATCH family.
func MatchCall(f *scalar.Func, text, query *scalar.Expr) (*scalar.Expr, error) {
	args, err := asTexts(f.Infix, text, query)
	if err != nil {
		return nil, err
	}
	if f == MatchRegexp && args[1].Op() == scalar.OpConst {
		if _, err := parsePattern(args[1].Value().Text()); err != nil {
			return nil, err
		}
	}
	return scalar.Call(f, args...), nil
}

// SearchCall returns SEARCH(text), asking column for each field. A malformed text gives a *SyntaxError.
func SearchCall(text string, column func(Field) *scalar.Expr) (*scalar.Expr, error) {
	_, fields, err := parseSearch(text)
	if err != nil {
		return nil, err
	}
	args := make([]*scalar.Expr, len(fields), len(fields)+1)
	for i, field := range fields {
		args[i] = column(field)
	}
	args, err = asTexts("SEARCH", append(args, scalar.Const(scalar.TextValue(text), scalar.Text))...)
	if err != nil {
		return nil, err
	}
	return scalar.Call(searchFunc, args...), nil
}

func asTexts(keyword string, args ...*scalar.Expr) ([]*scalar.Expr, error) {
	for i, arg := range args {
		if arg.Type().Kind == scalar.KindText {
			continue
		}
		var err error
		args[i], err = scalar.Coerce(arg, scalar.Text)
		if err != nil {
			return nil, fmt.Errorf("%s works on text, not on %s", keyword, arg.Type())
		}
	}
	return args, nil
}
