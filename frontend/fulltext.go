package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/scalar"
)

// matchFunction returns the function that a word of the MATCH family calls.
func matchFunction(word string) string {
	if word == "match" {
		return "match_any"
	}
	return word
}

// match binds column MATCH_xxx query.
func (b *binder) match(s *scope, function string, e *ast.A_Expr) *scalar.Expr {
	return b.apply(function, e.Location, b.expr(s, e.Lexpr), b.expr(s, e.Rexpr))
}

// search binds SEARCH('query') as a call of the function search.
func (b *binder) search(s *scope, n *ast.FuncCall) *scalar.Expr {
	if len(n.Args) != 1 || n.Args[0].GetAConst().GetSval() == nil {
		fail(b.pos(n.Location), "SEARCH takes one quoted string")
	}
	return b.apply("search", n.Location, b.expr(s, n.Args[0]))
}
