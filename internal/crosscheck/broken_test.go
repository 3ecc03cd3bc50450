package crosscheck

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// Each of these is a sound rule with one condition missing.
var brokenRules = []*rules.Rule{
	rules.Explore2("LimitBelowFilter",
		func(b *rules.Builder, limit rules.Match[logical.Limit], filter rules.Match[logical.Filter]) {
			if pushed, ok := limit.Op.PushDown(); ok {
				b.Yield(limit.Op, b.Add(filter.Op, b.Add(pushed, filter.Input(0))))
			}
		}),
	rules.Explore2("PushForgetsOffset",
		func(b *rules.Builder, limit rules.Match[logical.Limit], join rules.Match[logical.Join]) {
			pushed, ok := limit.Op.PushDown()
			pushed.Count = limit.Op.Count
			if ok && join.Op.Kind == logical.LeftJoin && len(pushed.Order) == 0 {
				b.Yield(limit.Op, b.Add(join.Op, b.Add(pushed, join.Input(0)), join.Input(1)))
			}
		}),
	fullJoinIsLeft,
}

var fullJoinIsLeft = rules.Explore("FullJoinIsLeft", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if left := join.Op; left.Kind == logical.FullJoin {
		left.Kind = logical.LeftJoin
		b.Yield(left, join.Input(0), join.Input(1))
	}
})

func firstFailure(t *testing.T, checker *Checker) (f *Failure) {
	t.Helper()
	cases := Cases{Seed: 1, Rules: checker.Rules}
	for number := 0; f == nil && number < 5000; number++ {
		f = checker.Check(t.Context(), checker.caseAt(t.Context(), &cases, number))
	}
	require.NotNil(t, f, "the rule went unnoticed")
	return f
}

func TestBrokenRuleIsCaughtAndShrunk(t *testing.T) {
	for _, broken := range brokenRules {
		t.Run(broken.Name(), func(t *testing.T) {
			checker := &Checker{Rules: append(weir.DefaultRules(), broken)}
			small := shrink(t, checker, firstFailure(t, checker))
			assert.Less(t, len(small.Query.SQL), 600, small.String())
			_, err := slt.Parse(small.String())
			require.NoError(t, err)

			small.Trials[0].Disable = append(small.Trials[0].Disable, broken.Name())
			assert.Nil(t, checker.Check(t.Context(), small.Case), "the case fails without the rule too")
		})
	}
}
