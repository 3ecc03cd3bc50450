package crosscheck

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/plantest"
	"github.com/weir/weir/search"
)

// Capture has tried each file that it returns.
func TestGeneratedPlansAreReplayed(t *testing.T) {
	checker := &Checker{Rules: weir.DefaultRules()}
	cases, files, asSQL := Cases{Seed: *seed, Rules: checker.Rules, Features: inMemory}, 0, 0
	for number := *first; number < *first+max(*queries/20, 1); number++ {
		r := &run{Checker: checker, Case: cases.At(t.Context(), number)}
		if r.askOracle(t.Context()) != nil {
			continue
		}
		trial := r.Trials[number%len(r.Trials)]
		options, err := r.options(trial)
		require.NoError(t, err)
		query := plantest.Case{Query: r.query, SQL: r.Query.SQL, Stats: byName{trial.Stats}, Samples: number%5 == 0}
		own := plantest.Options{Optimizer: options, Collations: collationsIn(r.catalog)}
		file, err := plantest.Capture(t.Context(), query, own)
		if errors.As(err, new(*search.NoPlanError)) && len(trial.Disable) > 0 {
			continue
		}
		if assert.NoError(t, err, "-first %d: %s", number, r.Query.SQL) {
			needsCode := !strings.Contains(string(file), "weir test reproduces it")
			assert.True(t, !needsCode || strings.Contains(string(file), `"Order":"code"`), "-first %d needs code", number)
			files++
		}
		if !strings.Contains(string(file), "\ngiven query\n") {
			asSQL++
		}
	}
	t.Logf("%d plans were replayed, %d of them from SQL", files, asSQL)
	assert.GreaterOrEqual(t, files, *queries/20*3/4)
}
