package crosscheck

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/substrait"
)

// trips counts the plans that went through Substrait, and the reasons why others did not.
type trips struct {
	optimizer *weir.Optimizer
	sync.Mutex
	made, refused int
	reasons       map[string]int
}

// through writes a plan as Substrait, reads that and optimizes it anew. A plan that is refused stays as it is.
func (c *trips) through(ctx context.Context, cat catalog.Catalog, plan *physical.Plan) (*physical.Plan, error) {
	odd := plan.Expressions%2 == 1
	options := substrait.Options{Share: odd, BuildRight: odd, Extract: odd, GroupingSets: odd, BareKeys: odd}
	data, err := substrait.Marshal(plan, options)
	if c.count(err) {
		return plan, nil
	} else if err != nil {
		return nil, err
	}
	q, err := substrait.Unmarshal(cat, data)
	if err != nil {
		return nil, err
	}
	return c.optimizer.Optimize(ctx, q)
}

func (c *trips) count(err error) (refused bool) {
	c.Lock()
	defer c.Unlock()
	if !errors.Is(err, substrait.ErrUnsupported) {
		c.made++
		return false
	}
	c.refused++
	c.reasons[strings.TrimSuffix(err.Error(), substrait.ErrUnsupported.Error())]++
	return true
}

func TestGeneratedQueriesThroughSubstrait(t *testing.T) {
	optimizer, err := weir.New(weir.Options{Validate: true})
	require.NoError(t, err)
	c := &trips{optimizer: optimizer, reasons: map[string]int{}}
	checkMany(t, "queries", max(*queries/10, 1), inMemory, func() *Checker {
		return &Checker{Rules: weir.DefaultRules(), Via: c.through}
	})
	t.Logf("%d plans made the trip, and %d were refused", c.made, c.refused)
	reasons := slices.SortedFunc(maps.Keys(c.reasons), func(a, b string) int { return c.reasons[b] - c.reasons[a] })
	for _, reason := range reasons[:min(len(reasons), 20)] {
		t.Logf("%6d %s", c.reasons[reason], reason)
	}
	if c.made+c.refused > 1000 {
		assert.Greater(t, c.made, c.refused, "too many plans are refused")
	}
}
