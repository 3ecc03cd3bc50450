package weir_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// withAndWithoutValidate runs a subtest for each value of Options.Validate.
func withAndWithoutValidate(t *testing.T, name string, test func(t *testing.T, validates bool)) {
	for _, validates := range []bool{false, true} {
		t.Run(fmt.Sprint(name, "/validate=", validates), func(t *testing.T) { test(t, validates) })
	}
}

func where(input *logical.Node, conds ...*scalar.Expr) *logical.Node {
	return logical.New(logical.Filter{Conds: conds}, input)
}

func TestAMalformedPlanIsAnErrorThatNamesTheFault(t *testing.T) {
	q := build(t, from("orders"))
	scan, id, stray := q.Root, q.Output[0].Col, q.Columns.New("stray", scalar.Int)
	cte, node := q.Columns.NewCTE("w", scan), logical.New
	reader := func(cte *logical.CTE, from ...scalar.ColID) *logical.Node {
		return node(logical.Join{}, scan, node(logical.Consumer{CTE: cte, Cols: []scalar.ColID{stray}, From: from}))
	}
	computes := func(item logical.Item) *logical.Node {
		return node(logical.Project{Pass: scan.Props().Cols, Items: []logical.Item{item}}, scan)
	}
	beside := func(op logical.Operator, inputs ...*logical.Node) *logical.Node {
		return node(logical.Join{}, scan, node(op, inputs...))
	}
	none, readsStray := node(logical.Values{}), scalar.IsNull(q.Columns.Ref(stray))
	byStray := logical.Ordering{logical.Asc(stray)}
	for name, c := range map[string]struct {
		root *logical.Node
		want string
	}{
		"missing input":     {node(logical.Join{}, scan), "Join: it takes 2 inputs, and has 1"},
		"extra input":       {node(logical.Limit{}, scan, none), "Limit: it takes 1 inputs, and has 2"},
		"nil input":         {where(nil), "a node is nil"},
		"no operator":       {node(nil, scan), "has no operator"},
		"pointer operator":  {node(&logical.Filter{}, scan), "give it by value"},
		"stray in a filter": {where(scan, readsStray), "Filter: column stray@4 is not provided"},
		"stray in a sort":   {node(logical.Sort{Order: byStray}, scan), "Sort: column stray"},
		"unknown column":    {where(scan, scalar.IsNull(scalar.Column(99, scalar.Int))), "column @99 is not provided"},
		"missing result":    {none, "result column id@1 is not provided"},
		"one scan twice":    {node(logical.Join{}, scan, scan), "both inputs have column id@1"},
		"unknown join kind": {node(logical.Join{Kind: 99}, scan, none), "Join: there is no kind 99"},
		"no table":          {node(logical.Scan{}), "Scan: it needs a table"},
		"nil condition":     {where(scan, nil), "Filter: a condition"},
		"integer condition": {where(scan, q.Columns.Ref(id)), "Filter: condition @1 is of type integer"},
		"nil item":          {computes(logical.Item{Col: stray}), "Project is incomplete"},
		"undeclared item":   {computes(logical.Item{Col: 99, Expr: scalar.True}), "Project: column @99"},
		"no producer":       {reader(cte, id), "Consumer: w is read outside its With"},
		"no CTE":            {reader(nil, id), "Consumer: "},
		"no source column":  {node(logical.With{CTE: cte}, scan, reader(cte)), "Consumer: "},
		"With of no CTE":    {node(logical.With{}, none, scan), "With: "},
		"no recursion":      {beside(logical.WorkTable{CTE: cte}), "w is read outside its recursive step"},
		"long row":          {beside(logical.Values{Rows: [][]*scalar.Expr{{scalar.True}}}), "Values: each row"},
		"short arm": {
			beside(logical.UnionAll{Cols: []scalar.ColID{stray}, From: [][]scalar.ColID{{}}}, none), "UnionAll: ",
		},
		"stray in a subquery": {where(scan, scalar.Exists(where(none, readsStray))), "Filter: column stray"},
	} {
		withAndWithoutValidate(t, name, func(t *testing.T, validates bool) {
			malformed := *q
			malformed.Root = c.root
			_, err := optimizer(t, weir.Options{Validate: validates}).Optimize(t.Context(), &malformed)
			assert.ErrorContains(t, err, "the query is malformed: ")
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestARuleThatLosesColumnsIsNamed(t *testing.T) {
	const name = "Loses"
	dropsRight := func(_ *rules.Rewriter, _ logical.Join, n *logical.Node) *logical.Node { return n.Inputs[0] }
	explores := func(yield func(*rules.Builder, rules.Match[logical.Join])) *rules.Rule {
		return rules.Explore(name, func(b *rules.Builder, join rules.Match[logical.Join]) {
			if join.Expr.Rule == "" {
				yield(b, join)
				b.Supersede()
			}
		})
	}
	q := build(t, parentOfOrders().Project(col("orders.x").Plus(col("customer.x"))))
	for how, rule := range map[string]*rules.Rule{
		"simplify": rules.Rewrite(name, rules.Simplify, dropsRight),
		"push":     rules.Rewrite(name, rules.Push, dropsRight),
		"prune":    rules.Rewrite(name, rules.Prune, dropsRight),
		"expression": rules.RewriteExpr(name, func(w *rules.Rewriter, _ *scalar.Expr) *scalar.Expr {
			return w.Columns.Ref(w.Columns.New("stray", scalar.Int))
		}, scalar.OpCall),
		"pass": rules.Pass(name, func(_ *rules.Context, q *logical.Query) error {
			q.Root = q.Root.Inputs[0]
			return nil
		}),
		"group": explores(func(b *rules.Builder, join rules.Match[logical.Join]) { b.YieldGroup(join.Input(0)) }),
		"anti join": explores(func(b *rules.Builder, join rules.Match[logical.Join]) {
			b.Yield(logical.Join{Kind: logical.AntiJoin, Conds: join.Op.Conds}, join.Input(0), join.Input(1))
		}),
		"below the top": explores(func(b *rules.Builder, join rules.Match[logical.Join]) {
			right := join.Input(1)
			emptied := b.Add(logical.Project{}, right)
			b.Yield(join.Op, join.Input(0), b.Add(logical.Project{Pass: right.Props.Cols}, emptied))
		}),
	} {
		withAndWithoutValidate(t, how, func(t *testing.T, validates bool) {
			_, err := optimizer(t, weir.Options{Rules: with(rule), Validate: validates}).Optimize(t.Context(), q)
			var faulty *rules.Error
			if assert.ErrorAs(t, err, &faulty) {
				assert.Equal(t, name, faulty.Rule)
				assert.ErrorContains(t, err, "column")
			}
		})
	}
}
