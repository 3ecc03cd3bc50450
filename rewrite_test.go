package weir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// small keeps the rows in which a column is below 1 + 2. No built-in rule knows it.
type small struct {
	sample
	col scalar.ColID
}

func (s small) Reads() scalar.ColSet                    { return scalar.Cols(s.col) }
func (s small) Remap(m logical.Mapper) logical.Operator { return small{col: m.Col(s.col)} }
func (s small) Equal(other logical.Operator) bool       { return other == logical.Operator(s) }

func expandSmall(walk rules.Walk) *rules.Rule {
	return rules.Rewrite("ExpandSmall", walk, func(w *rules.Rewriter, op small, n *logical.Node) *logical.Node {
		one, two := scalar.Literal(scalar.IntValue(1)), scalar.Literal(scalar.IntValue(2))
		sum := scalar.Call(scalar.Builtin("+", one.Type(), two.Type()), one, two)
		return where(n.Inputs[0], scalar.Compare(scalar.OpLt, w.Columns.Ref(op.col), sum))
	})
}

func TestWhatAnOwnRewriteMakesIsFoldedAndPushed(t *testing.T) {
	// The condition makes the outer join an inner one, and reaches the index of customer.
	filtered := parentOfOrders().Filter(col("customer.id").Lt(lit(3)))
	want := text(validPlan(t, optimizer(t, weir.Options{}), build(t, filtered)))
	q := build(t, parentOfOrders())
	q.Root = logical.New(small{col: q.Output[3].Col}, q.Root)
	for _, walk := range []rules.Walk{rules.Simplify, rules.Push, rules.Prune} {
		o := weir.Options{Rules: with(expandSmall(walk)), Validate: true}
		assert.Equal(t, want, text(validPlan(t, optimizer(t, o), q)), "walk %d", walk)

		o.Disable = []string{"ExpandSmall"}
		_, err := optimizer(t, o).Optimize(t.Context(), q)
		assert.ErrorContains(t, err, "no enabled rule implements Sample")
	}
}

// -a = b  →  a = -b, where b is a constant.
var moveMinus = rules.RewriteExpr("MoveMinus", func(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	left, right := e.Arg(0), e.Arg(1)
	if left.Op() != scalar.OpCall || left.Func().Name != "-" || len(left.Args()) != 1 || right.Op() != scalar.OpConst {
		return nil
	}
	return scalar.Eq(left.Arg(0), w.Fold(scalar.Call(left.Func(), right)))
}, scalar.OpEq)

func TestWhatAnOwnExpressionRewriteMakesIsFoldedAndPushed(t *testing.T) {
	minus := func(term logical.Term) logical.Term { return logical.Fn("-", term) }
	joined := child(from("customer"), logical.InnerJoin, "customer", "orders")
	usual := optimizer(t, weir.Options{})
	own := optimizer(t, weir.Options{Rules: with(moveMinus), Validate: true})
	disabled := optimizer(t, weir.Options{Rules: with(moveMinus), Disable: []string{"MoveMinus"}})
	for name, c := range map[string]struct{ written, meant logical.Builder }{
		"inferred for the other table": {
			joined.Filter(minus(col("orders.parent")).Eq(lit(1).Plus(lit(2)))),
			joined.Filter(col("orders.parent").Eq(lit(-3))),
		},
		"met only once the condition has passed a project": {
			from("item").Extend(minus(col("id")).As("m")).Filter(col("m").Eq(lit(3))).Project(col("x")),
			from("item").Filter(col("id").Eq(lit(-3))).Project(col("x")),
		},
		"a contradiction": {
			from("item").Filter(minus(col("x")).Eq(lit(3)), col("x").Gt(lit(0))),
			from("item").Filter(logical.Lit(false)),
		},
	} {
		q := build(t, c.written)
		want := operatorsOf(validPlan(t, usual, build(t, c.meant)))
		assert.Equal(t, want, operatorsOf(validPlan(t, own, q)), name)
		assert.NotEqual(t, want, operatorsOf(validPlan(t, disabled, q)), name)
	}
}

func TestRewritesThatLoopEndInAnError(t *testing.T) {
	reseed := func(name string, walk rules.Walk, old, seed uint64) *rules.Rule {
		return rules.Rewrite(name, walk, func(_ *rules.Rewriter, op sample, n *logical.Node) *logical.Node {
			if op.seed != old {
				return nil
			}
			return logical.New(sample{seed}, n.Inputs...)
		})
	}
	pair := func(walk rules.Walk) []*rules.Rule {
		return []*rules.Rule{reseed("There", walk, 0, 1), reseed("Back", walk, 1, 0)}
	}
	turn := func(name string, old, op scalar.Op) *rules.Rule {
		return rules.RewriteExpr(name, func(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
			return w.Fold(scalar.Compare(op, e.Arg(1), e.Arg(0)))
		}, old)
	}
	wraps := func(walk rules.Walk) []*rules.Rule {
		wrap := func(_ *rules.Rewriter, _ sample, n *logical.Node) *logical.Node {
			return logical.New(logical.Fence{}, n)
		}
		return []*rules.Rule{rules.Rewrite("There", walk, wrap)}
	}
	sampled := from("orders").Then(func(*logical.Site) logical.Operator { return sample{} })
	q := build(t, sampled.Filter(col("id").Lt(col("x"))))
	for name, loop := range map[string][]*rules.Rule{
		"simplify": pair(rules.Simplify), "push": pair(rules.Push), "prune": pair(rules.Prune),
		"expressions":         {turn("There", scalar.OpLt, scalar.OpGt), turn("Back", scalar.OpGt, scalar.OpLt)},
		"ever deeper in push": wraps(rules.Push), "ever deeper in prune": wraps(rules.Prune),
	} {
		_, err := optimizer(t, withSample(loop...)).Optimize(t.Context(), q)
		assert.ErrorIs(t, err, rules.ErrLoops, name)
		assert.Regexp(t, "^rule (There|Back): ", err, name)
	}
}

func TestARewriteThatNoWalkWouldCallIsRefused(t *testing.T) {
	for want, rule := range map[string]*rules.Rule{
		"rule Leaf: only a form with arguments": rules.RewriteExpr("Leaf", nil, scalar.OpEq, scalar.OpParam),
		"rule ExpandSmall: there is no walk 7":  expandSmall(7),
	} {
		_, err := weir.New(weir.Options{Rules: with(rule)})
		assert.ErrorContains(t, err, want)
	}
}
