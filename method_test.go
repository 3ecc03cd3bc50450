package weir_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
)

// ownJoin is a hash join from outside, with a price for each row that it yields.
type ownJoin struct {
	logical.Join
	perRow float64
}

func (ownJoin) Name() string                                    { return "OwnJoin" }
func (ownJoin) Method() hint.Method                             { return hint.HashJoin }
func (j ownJoin) Cost(_ *cost.Profile, size *cost.Size) float64 { return j.perRow * size.Rows }

func ownJoinAt(perRow float64) *rules.Rule {
	operator := func(j logical.Join) physical.Operator { return ownJoin{j, perRow} }
	return rules.ImplementJoin("OwnJoin", implement.Probing(implement.ByHash, operator, nil))
}

// ownRead is a sequential scan from outside, with a fixed price.
type ownRead struct {
	logical.Scan
	price float64
}

func (ownRead) Name() string                             { return "OwnRead" }
func (ownRead) Sequential()                              {}
func (r ownRead) Cost(*cost.Profile, *cost.Size) float64 { return r.price }

func ownReadAt(price float64) *rules.Rule {
	return rules.Implement("OwnRead", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
		if len(b.Order) == 0 && b.Accepts(nil, implement.Placement(b.Context, scan.Op)) {
			b.Offer(ownRead{scan.Op, price})
		}
	})
}

func TestHintsReachOwnOperators(t *testing.T) {
	const free, dear = 0, 1e9
	seek, last := from("item").Filter(col("id").Eq(lit(1))), []string{"orders", "item"}
	most := from("item").Filter(col("id").Gt(lit(1)))
	joined := child(from("orders"), logical.InnerJoin, "orders", "item")
	dearJoin, dearRead := append(without("HashJoin"), ownJoinAt(dear)), append(without("TableScan"), ownReadAt(dear))
	for _, c := range []struct {
		hint     hint.Hint
		query    logical.Builder
		rules    []*rules.Rule
		operator string
		forces   bool
	}{
		{hint.Join{Method: hint.HashJoin, Tables: last}, joined, dearJoin, "OwnJoin", true},
		{hint.Join{Method: hint.HashJoin, Tables: last}, chain(), dearJoin, "OwnJoin", true},
		{hint.Join{Method: hint.HashJoin, Tables: last, Forbid: true}, joined, with(ownJoinAt(free)), "OwnJoin", false},
		{hint.Join{Method: hint.MergeJoin, Tables: last}, joined, with(ownJoinAt(free)), "OwnJoin", false},
		{hint.Scan{Table: "item"}, seek, dearRead, "OwnRead", true},
		{hint.Scan{Table: "item", Indexed: true}, most, with(ownReadAt(free)), "OwnRead", false},
	} {
		for _, workers := range []int{1, 4} {
			o, q := optimizer(t, weir.Options{Rules: c.rules, Workers: workers}), build(t, c.query)
			uses := func() bool { return slices.Contains(operatorsOf(validPlan(t, o, q)), c.operator) }
			assert.Equal(t, !c.forces, uses(), "without %v", c.hint)
			q.Hints = []hint.Hint{c.hint}
			assert.Equal(t, c.forces, uses(), "with %v", c.hint)
		}
	}
}

// perverse prices a join the lower, the more rows it yields, and nothing else.
func perverse(rows float64) float64 { return 1 / math.Max(rows, 1) }

type perverseModel struct{ *cost.Profile }

func (perverseModel) Cost(op physical.Operator, size *cost.Size) float64 {
	if _, joins := op.(physical.Joiner); joins {
		return perverse(size.Rows)
	}
	return 0
}

// perverseJoin is a join operator that is its own rules.JoinMethod.
type perverseJoin struct{ logical.Join }

func (perverseJoin) Name() string                                  { return "PerverseJoin" }
func (perverseJoin) Cost(_ *cost.Profile, size *cost.Size) float64 { return perverse(size.Rows) }

func (j perverseJoin) Price(c *rules.Context, s *rules.JoinShape) float64 {
	return s.Left.Cost + s.Right.Cost + c.Price(j, s.Out, s.Left.Flow, s.Right.Flow)
}

func (perverseJoin) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	if len(b.Order) == 0 {
		single := b.Single(nil)
		b.Offer(perverseJoin{join.Op}, rules.Drain(join.Input(0), single), rules.Drain(join.Input(1), single))
	}
}

// firstJoined returns the tables of a plan's first join of two.
func firstJoined(plan *physical.Plan) (tables []string) {
	for n := range plan.Root.All() {
		tables = nil
		for below := range n.All() {
			switch op := below.Op.(type) {
			case physical.TableScan:
				tables = append(tables, op.Table.Name)
			case physical.IndexScan:
				tables = append(tables, op.Table.Name)
			case physical.IndexLookupJoin:
				tables = append(tables, op.Scan.Table.Name)
			}
		}
		if len(tables) == 2 {
			break
		}
	}
	return tables
}

func TestOwnPricesOrderTheJoins(t *testing.T) {
	q := build(t, chain())
	usual, method := optimizer(t, weir.Options{}), rules.ImplementJoin("PerverseJoin", perverseJoin{})
	assert.ElementsMatch(t, []string{"nation", "customer"}, firstJoined(validPlan(t, usual, q)))
	for name, o := range map[string]weir.Options{
		"cost model":  {CostModel: perverseModel{cost.Default()}},
		"join method": {Rules: with(method), Disable: []string{"IndexLookupJoin"}},
	} {
		plan := validPlan(t, optimizer(t, o), q)
		assert.ElementsMatch(t, []string{"orders", "item"}, firstJoined(plan), name)
		o.Exhaustive = true
		assert.InEpsilon(t, validPlan(t, optimizer(t, o), q).Root.Cost, plan.Root.Cost, 1e-12, name)
	}
}
