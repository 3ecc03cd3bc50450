package sqlgen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Some parts of a statement must be written although nothing reads them.

// unreadEffects returns the columns that n computes only for their side effects, as in SELECT id, pg_notify(…).
// PostgreSQL computes those of a subquery.
func unreadEffects(n *physical.Node) (cols scalar.ColSet) {
	var calls []logical.Call
	switch op := n.Op.(type) {
	case physical.Project:
		for _, it := range op.Items {
			if it.Expr.Traits().Has(scalar.SideEffects) {
				cols = cols.With(it.Col)
			}
		}
	case physical.HashAggregate:
		calls = op.Calls
	case physical.StreamAggregate:
		calls = op.Calls
	}
	for _, call := range calls {
		if call.Traits().Has(scalar.SideEffects) {
			cols = cols.With(call.Col)
		}
	}
	return cols.Minus(n.Cols)
}

// quotedOrParam matches a quoted text or name, or else a parameter.
var quotedOrParam = regexp.MustCompile(`'[^']*'|"[^"]*"|\$\d+`)

// declaringParams returns the CTEs of a statement, after one for the parameters that neither they nor the body have.
// PostgreSQL would not take a value for those. It never runs that CTE.
func (g *generator) declaringParams(ctes []string, body string) []string {
	types := g.plan.Columns.Params
	if !g.dialect.native || len(types) <= len(g.params) {
		return ctes
	}
	written := map[string]bool{}
	for _, token := range quotedOrParam.FindAllString(with(ctes)+body, -1) {
		written[token] = true
	}
	var dropped []string
	for i := len(g.params); i < len(types); i++ {
		if name := "$" + strconv.Itoa(i+1); !written[name] && types[i] != scalar.Unknown {
			dropped = append(dropped, "("+term{sql: name}.as(g.typeName(types[i])).sql+" IS NULL)")
		}
	}
	if dropped == nil {
		return ctes
	}
	return slices.Insert(ctes, 0, g.alias("unused")+" AS (VALUES "+strings.Join(dropped, ", ")+")")
}
