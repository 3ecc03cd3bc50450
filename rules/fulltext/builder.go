package fulltext

import (
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Match is text MATCH query for a logical.Builder, where f is [MatchAny] or another of its family.
func Match(f *scalar.Func, text, query logical.Term) logical.Term {
	return logical.CustomTerm(f.Name, func(s *logical.Site) (*scalar.Expr, error) {
		return MatchCall(f, s.Expr(text), s.Expr(query))
	})
}

// Search is SEARCH(text) for a logical.Builder.
func Search(text string) logical.Term {
	return logical.CustomTerm(searchFunc.Name, func(s *logical.Site) (*scalar.Expr, error) {
		return SearchCall(text, func(f Field) *scalar.Expr {
			return s.Expr(logical.Col(strings.TrimPrefix(f.Qualifier+"."+f.Name, ".")))
		})
	})
}

// Score is score() for a logical.Builder.
func Score() logical.Term {
	return logical.CustomTerm(ScoreFunc.Name, func(*logical.Site) (*scalar.Expr, error) {
		return scalar.Call(ScoreFunc), nil
	})
}
