package gms

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// ctes finds the CTEs again. The engine's binder has put a derived table in the place of each read.
type ctes struct {
	reads     map[origin]int
	shared    map[origin]definition
	defined   []*logical.CTE
	recursing []recursion
}

// origin is the same for all reads of a CTE: the binder maps their first column to one and the same reference.
type origin = *expression.GetField

type definition struct {
	cte *logical.CTE
	relation
}

func originOf(n *plan.SubqueryAlias) origin {
	first, _ := n.Columns().Next(1)
	ref, _ := n.ScopeMapping[first].(*expression.GetField)
	return ref
}

func (c *ctes) countReads(n sql.Node) {
	if derived, ok := n.(*plan.SubqueryAlias); ok && originOf(derived) != nil {
		if c.reads == nil {
			c.reads, c.shared = map[origin]int{}, map[origin]definition{}
		}
		c.reads[originOf(derived)]++
		if c.reads[originOf(derived)] > 1 {
			return
		}
	}
	if computed, ok := n.(sql.Expressioner); ok {
		c.countReadsIn(computed.Expressions())
	}
	for _, input := range n.Children() {
		c.countReads(input)
	}
}

func (c *ctes) countReadsIn(exprs []sql.Expression) {
	for _, e := range exprs {
		if subquery, ok := e.(*plan.Subquery); ok {
			c.countReads(subquery.Query)
		} else if e != nil {
			c.countReadsIn(e.Children())
		}
	}
}

// around defines the shared CTEs above a query's root.
func (c *ctes) around(root *logical.Node) *logical.Node {
	for _, cte := range slices.Backward(c.defined) {
		root = logical.New(logical.With{CTE: cte}, cte.Definition, root)
	}
	return root
}

func (t *translator) derived(n *plan.SubqueryAlias, outer *scope) relation {
	from := originOf(n)
	known, shared := t.ctes.shared[from]
	r := known.relation
	if !shared {
		r = t.block(n.Child, outer)
		// The engine evaluates each read anew, which a volatile CTE can tell.
		shared = t.ctes.reads[from] > 1 && r.node.Props().Outer.Empty() && !r.node.Props().Traits.Has(scalar.Volatile) &&
			(len(t.ctes.recursing) == 0 || !logical.Contains[logical.WorkTable](r.node))
		if shared {
			known = definition{t.columns.NewCTE(n.Name(), r.node), r}
			t.ctes.shared[from], t.ctes.defined = known, append(t.ctes.defined, known.cte)
		}
	}
	if shared {
		r = t.read(known, n.Name())
	}
	r.fields = numbered(r.cols(), n.Columns())
	return r
}

func (t *translator) read(of definition, alias string) relation {
	op := logical.Consumer{CTE: of.cte, Alias: alias, Read: t.columns.NewRead()}
	op.From = scalar.Cols(of.cols()...).Union(of.order.Cols()).Slice()
	op.Cols = scalar.Map(op.From, t.columns.Like)
	own := logical.Mapper{ColFunc: func(col scalar.ColID) scalar.ColID { return op.Cols[slices.Index(op.From, col)] }}
	fields := numbered(own.Cols(of.cols()), sql.ColSet{})
	return relation{node: logical.New(op), fields: fields, order: own.Order(of.order)}
}
