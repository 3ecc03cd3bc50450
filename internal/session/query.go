package session

import (
	"fmt"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

// Params reads the values of $1, $2 and so on as the types that the query gives them. The text NULL is NULL.
func (q *Query) Params(texts []string) ([]scalar.Value, error) {
	var params []*scalar.Expr
	walk(q.Root, func(logical.Operator) {}, func(e *scalar.Expr) {
		if e.Op() == scalar.OpParam {
			params = append(params, e)
		}
	})
	values := make([]scalar.Value, len(texts))
	for _, param := range params {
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

// SearchesText reports whether the query has a MATCH or SEARCH, which only the reference engine runs.
func (q *Query) SearchesText() (found bool) {
	walk(q.Root, func(logical.Operator) {}, func(e *scalar.Expr) { found = found || fulltext.IsPredicate(e) })
	return found
}

// appendTables appends the tables that q reads and the list lacks.
func appendTables(tables []*catalog.Table, q *logical.Query) []*catalog.Table {
	walk(q.Root, func(op logical.Operator) {
		if scan, ok := op.(logical.Scan); ok && !slices.Contains(tables, scan.Table) {
			tables = append(tables, scan.Table)
		}
	}, func(*scalar.Expr) {})
	return tables
}

// walk visits every operator and expression in and below root, those of subqueries too. What the binder shares, it
// visits once.
func walk(root *logical.Node, onOperator func(logical.Operator), onExpr func(*scalar.Expr)) {
	nodes, seen := []*logical.Node{root}, map[*scalar.Expr]bool{}
	var visit func(e *scalar.Expr) *scalar.Expr
	visit = func(e *scalar.Expr) *scalar.Expr {
		if len(e.Args()) > 0 {
			if seen[e] {
				return e
			}
			seen[e] = true
		}
		onExpr(e)
		if op := e.Op(); op == scalar.OpExists || op == scalar.OpAny || op == scalar.OpSubquery {
			nodes = append(nodes, e.Relation().(*logical.Node))
		}
		return e.MapArgs(visit)
	}
	for i := 0; i < len(nodes); i++ {
		onOperator(nodes[i].Op)
		nodes[i].Op.Remap(logical.Mapper{ExprFunc: visit})
		nodes = append(nodes, nodes[i].Inputs...)
	}
}
