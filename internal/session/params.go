package session

import (
	"fmt"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Params reads the values of $1, $2 and so on as the types that the query gives them. The text NULL is NULL.
func (q *Query) Params(texts []string) ([]scalar.Value, error) {
	values := make([]scalar.Value, len(texts))
	for _, param := range appendParams(nil, q.Root) {
		n := param.Param()
		if n > len(texts) {
			return nil, fmt.Errorf("no value is given for parameter $%d", n)
		}
		if texts[n-1] == "NULL" {
			continue
		}
		var err error
		if values[n-1], err = scalar.Parse(texts[n-1], param.Type()); err != nil {
			return nil, fmt.Errorf("parameter $%d: %w", n, err)
		}
	}
	return values, nil
}

func appendParams(params []*scalar.Expr, n *logical.Node) []*scalar.Expr {
	var visit func(e *scalar.Expr) *scalar.Expr
	visit = func(e *scalar.Expr) *scalar.Expr {
		switch e.Op() {
		case scalar.OpParam:
			params = append(params, e)
		case scalar.OpExists, scalar.OpAny, scalar.OpSubquery:
			params = appendParams(params, e.Relation().(*logical.Node))
		}
		return e.MapArgs(visit)
	}
	n.Op.Remap(logical.Mapper{ExprFunc: visit})
	for _, input := range n.Inputs {
		params = appendParams(params, input)
	}
	return params
}
