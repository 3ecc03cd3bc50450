package frontend

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

// matchFunction returns the function that a word of the MATCH family calls.
func matchFunction(word string) string {
	if word == "match" {
		return fulltext.MatchAny.Name
	}
	return word
}

// match binds column MATCH_xxx query.
func (b *binder) match(s *scope, function string, e *ast.A_Expr) *scalar.Expr {
	text, query, pos := b.expr(s, e.Lexpr), b.expr(s, e.Rexpr), b.pos(e.Location)
	family := []*scalar.Func{
		fulltext.MatchAny, fulltext.MatchAll, fulltext.MatchPhrase, fulltext.MatchPhrasePrefix, fulltext.MatchRegexp,
	}
	i := slices.IndexFunc(family, func(f *scalar.Func) bool { return f.Name == function })
	if i < 0 {
		fail(pos, "operator does not exist: %s.@@", function)
	}
	call, err := fulltext.MatchCall(family[i], text, query)
	check(pos, err)
	return call.At(pos)
}

// overloads reports whether the catalog has a function of its own for this many arguments.
func overloads(declared []*scalar.Func, args int) bool {
	return slices.ContainsFunc(declared, func(f *scalar.Func) bool { return len(f.Params) == args })
}

// isSearch tells SEARCH('query') from a call of a user's function of that name.
func isSearch(n *ast.FuncCall, declared []*scalar.Func) bool {
	takesText := func(f *scalar.Func) bool { return len(f.Params) == 1 && f.Params[0].Kind == scalar.KindText }
	return declared == nil ||
		len(n.Args) == 1 && n.Args[0].GetAConst().GetSval() != nil && !slices.ContainsFunc(declared, takesText)
}

// search binds SEARCH('query'), whose fields are resolved as columns are.
func (b *binder) search(s *scope, n *ast.FuncCall) *scalar.Expr {
	pos := b.pos(n.Location)
	if len(n.Args) != 1 || n.Args[0].GetAConst().GetSval() == nil {
		fail(pos, "SEARCH takes one quoted string")
	}
	literal := n.Args[0].GetAConst()
	text := literal.GetSval().GetSval()
	// In the statement, a quote opens the string, and each one inside it is doubled.
	posAt := func(offset int) int {
		return b.pos(literal.Location + int32(1+offset+strings.Count(text[:offset], "'")))
	}
	call, err := fulltext.SearchCall(text, func(f fulltext.Field) *scalar.Expr {
		return b.resolve(s, reference{table: catalog.Name{Name: f.Qualifier}, name: f.Name, pos: posAt(f.Offset)})
	})
	if syntax, ok := errors.AsType[*fulltext.SyntaxError](err); ok {
		pos = posAt(syntax.Offset)
	}
	check(pos, err)
	return call.At(pos)
}
