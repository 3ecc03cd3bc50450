package substrait

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// The limits on a plan that is read.
const (
	// maxNesting counts messages: a relation takes two, and a call three.
	maxNesting = 3000
	maxFields  = 10_000
	maxColumns = 1_000_000
)

// Unmarshal returns the query that a binary Substrait plan computes, over the tables of a catalog. Their columns are
// found by name.
func Unmarshal(cat catalog.Catalog, data []byte) (q *logical.Query, err error) {
	defer catch(&err)
	plan := &pb.Plan{}
	if err := (proto.UnmarshalOptions{RecursionLimit: maxNesting}).Unmarshal(data, plan); err != nil {
		if strings.Contains(err.Error(), "recursion depth") {
			return nil, fmt.Errorf("the Substrait plan is nested more than %d messages deep", maxNesting)
		}
		return nil, fmt.Errorf("not a binary Substrait plan: %w", err)
	}
	r := &reader{
		catalog: cat, plan: plan, query: &logical.Query{Columns: &logical.Columns{}},
		functions: declaredFunctions(plan), shared: map[int32]*sharedTree{},
	}
	r.Columns = r.query.Columns
	r.root()
	if err := validate.Query(r.query); err != nil {
		malformed("%w", err)
	}
	return r.query, nil
}

// reader holds the state of one call of Unmarshal.
type reader struct {
	*logical.Columns
	catalog   catalog.Catalog
	plan      *pb.Plan
	query     *logical.Query
	functions map[uint32]declaredFunction
	// shared has the trees that references lead to, by ordinal. One that is still being read is nil.
	shared map[int32]*sharedTree
	// ctes has them in an order in which each follows those that it reads.
	ctes []*logical.CTE
	// outer has the rows that the subquery which is being read may refer to, the nearest last.
	outer []*rows
	// depth counts the enclosing relations, through references too.
	depth int
	// copied counts the expressions that stand in more places than the plan has them.
	copied int
}

type sharedTree struct {
	cte     *logical.CTE
	outputs []logical.Output
}

// rows is a relation that has been read.
type rows struct {
	node   *logical.Node
	fields []scalar.ColID
	// order is that which the plan gives the rows. Its columns need not be among the fields.
	order logical.Ordering
}

// isFromDataFusion reports whether functions that the standard leaves open mean what they do there.
func (r *reader) isFromDataFusion() bool { return r.plan.GetVersion().GetProducer() == "datafusion" }

func (r *reader) root() {
	checkExtension(r.plan.GetAdvancedExtensions().GetEnhancement().GetTypeUrl())
	roots := slices.DeleteFunc(slices.Clone(r.plan.Relations), func(p *pb.PlanRel) bool { return p.GetRoot() == nil })
	if len(roots) != 1 {
		malformed("it has %d roots, and a query has one", len(roots))
	}
	root, q := roots[0].GetRoot(), r.query
	result := r.rel(root.Input)
	if len(root.Names) != len(result.fields) {
		malformed("the root has %d names for %d fields", len(root.Names), len(result.fields))
	}
	for i, col := range result.fields {
		q.Output = append(q.Output, logical.Output{Name: root.Names[i], Col: col})
	}
	q.Root, q.Order = result.node, result.order
	for _, cte := range slices.Backward(r.ctes) {
		q.Root = logical.New(logical.With{CTE: cte}, cte.Definition, q.Root)
	}
}

// checkExtension refuses an enhancement, which changes what a plan means. An optimization may be ignored.
func checkExtension(enhancement string) {
	if enhancement != "" {
		refuse("the enhancement %q", enhancement)
	}
}

// reference reads a tree of the plan, which becomes a CTE.
func (r *reader) reference(ordinal int32) *rows {
	tree, begun := r.shared[ordinal]
	switch {
	case ordinal < 0 || int(ordinal) >= len(r.plan.Relations) || r.plan.Relations[ordinal].GetRel() == nil:
		malformed("there is no tree %d to refer to", ordinal)
	case begun && tree == nil:
		malformed("tree %d refers to itself", ordinal)
	case !begun:
		tree = r.share(ordinal)
	}
	read := r.ReadCTE(tree.cte, tree.outputs, "")
	fields := make([]scalar.ColID, len(tree.outputs))
	for i := range fields {
		fields[i] = read.Col(i)
	}
	return &rows{node: read.Node, fields: fields}
}

func (r *reader) share(ordinal int32) *sharedTree {
	outer := r.outer
	r.shared[ordinal], r.outer = nil, nil
	definition := r.rel(r.plan.Relations[ordinal].GetRel())
	tree := &sharedTree{cte: r.NewCTE(fmt.Sprint("tree", ordinal), definition.node)}
	for _, col := range definition.fields {
		tree.outputs = append(tree.outputs, logical.Output{Name: r.Get(col).Name, Col: col})
	}
	r.shared[ordinal], r.outer, r.ctes = tree, outer, append(r.ctes, tree.cte)
	return tree
}

// fenced keeps what can fail from the rows that n drops. Substrait evaluates a relation's expressions only on the rows
// of its input, where SQL lets a condition on one table meet rows that a join would drop.
func fenced(n *logical.Node, exprs ...*scalar.Expr) *logical.Node {
	if !scalar.TraitsOf(exprs...).Has(scalar.Fallible) || !dropsRows(n) {
		return n
	}
	return logical.New(logical.Fence{}, n)
}

// dropsRows is false of tables and of their cross products, over which a filter holds the conditions of joins.
func dropsRows(n *logical.Node) bool {
	switch op := n.Op.(type) {
	case logical.Scan, logical.Values, logical.Fence:
		return false
	case logical.Join:
		return op.Kind != logical.InnerJoin || len(op.Conds) > 0 || slices.ContainsFunc(n.Inputs, dropsRows)
	}
	return true
}

// define returns a column of in for each expression, and computes those that it lacks.
func (r *reader) define(in *rows, exprs []*scalar.Expr) []scalar.ColID {
	have := in.node.Props().Cols
	var items []logical.Item
	cols := mapped(exprs, func(e *scalar.Expr) scalar.ColID {
		if have.Has(e.Col()) {
			return e.Col()
		}
		items = append(items, logical.Item{Col: r.New("expr", e.Type()), Expr: e})
		return items[len(items)-1].Col
	})
	if items != nil {
		in.node = logical.New(logical.Project{Pass: have, Items: items}, fenced(in.node, exprs...))
	}
	return cols
}
