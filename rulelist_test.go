package weir_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

func without(name string) []*rules.Rule {
	return slices.DeleteFunc(weir.DefaultRules(), func(r *rules.Rule) bool { return r.Name() == name })
}

func with(more ...*rules.Rule) []*rules.Rule { return append(weir.DefaultRules(), more...) }

func TestJoinsArePlannedWithoutTheHashJoin(t *testing.T) {
	queries := workload(t)
	eachQuery(t, func(t *testing.T, name string, workers int) {
		plan := validPlan(t, optimizer(t, weir.Options{Workers: workers, Rules: without("HashJoin")}), queries[name])
		assert.NotContains(t, operatorsOf(plan), "HashJoin")
	})
}

func TestARuleThatIsLeftOutIsAsIfDisabled(t *testing.T) {
	queries := workload(t)
	for _, rule := range weir.DefaultRules() {
		if rule.IsPass() {
			continue
		}
		disabled := optimizer(t, weir.Options{Disable: []string{rule.Name()}})
		leftOut := optimizer(t, weir.Options{Rules: without(rule.Name()), Observer: func(e rules.Event) {
			require.NotEqual(t, rule.Name(), e.Rule.Name())
		}})
		for name, q := range queries {
			want, wantErr := disabled.Optimize(t.Context(), q)
			got, err := leftOut.Optimize(t.Context(), q)
			require.Equal(t, wantErr, err, "%s without %s", name, rule.Name())
			if err == nil {
				assert.Equal(t, text(want), text(got), "%s without %s", name, rule.Name())
			}
		}
	}
}

func TestANormalizationRuleThatIsLeftOutDoesNotRun(t *testing.T) {
	for rule, c := range map[string]struct {
		query logical.Builder
		stays string
	}{
		"FoldConstants":  {from("orders").Filter(lit(1).Lt(lit(2))), "Filter"},
		"RemoveLeftJoin": {parentOfOrders().Project(col("orders.x")), "HashJoin"},
		"RemoveLimit":    {from("orders").Filter(col("id").Eq(lit(1))).Limit(5), "Limit"},
	} {
		q := build(t, c.query)
		usual, leftOut := optimizer(t, weir.Options{}), optimizer(t, weir.Options{Rules: without(rule)})
		assert.NotContains(t, operatorsOf(validPlan(t, usual, q)), c.stays, rule)
		assert.Contains(t, operatorsOf(validPlan(t, leftOut, q)), c.stays, rule)
	}
}

func parentOfOrders() logical.Builder {
	return from("orders").Join(logical.LeftJoin, from("customer"), col("orders.parent").Eq(col("customer.id")))
}

func TestAPatternMayBeAnInterface(t *testing.T) {
	var met []string
	meet := rules.Explore("Meet", func(_ *rules.Builder, m rules.Match[logical.Operator]) {
		met = append(met, m.Op.Name())
	})
	validPlan(t, optimizer(t, weir.Options{Rules: with(meet)}), build(t, chain().Limit(3)))
	assert.Subset(t, met, []string{"Limit", "Join", "Filter", "Scan"})
}

func TestDescribingARuleChangesOnlyACopy(t *testing.T) {
	var copies []*rules.Rule
	for i, rule := range weir.DefaultRules() {
		summary, operators := rule.Summary(), rule.Operators()
		copies = append(copies, rule.Doc("mine"))
		rule.Offers("Mine")
		assert.Equal(t, "mine", copies[i].Summary())
		assert.Equal(t, summary, weir.DefaultRules()[i].Summary())
		assert.Equal(t, operators, weir.DefaultRules()[i].Operators())
	}
	usual, copied := optimizer(t, weir.Options{}), optimizer(t, weir.Options{Rules: copies})
	for name, q := range workload(t) {
		assert.Equal(t, text(validPlan(t, usual, q)), text(validPlan(t, copied, q)), name)
	}
}
