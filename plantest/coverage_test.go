package plantest_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/plantest"
)

// TestEveryRuleHasGoldenCases reads the claims that TestGolden checks.
func TestEveryRuleHasGoldenCases(t *testing.T) {
	paths, err := plantest.Files(goldenDir)
	require.NoError(t, err)
	var fires, never []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		file, err := slt.Parse(string(text))
		require.NoError(t, err, path)
		for _, record := range file.Records {
			if record.Kind == slt.Halt {
				break
			}
			if !record.Skipped {
				fires, never = append(fires, record.Fires...), append(never, record.Never...)
			}
		}
	}
	var missing []string
	for _, rule := range weir.DefaultRules() {
		if !rule.IsPass() && !slices.Contains(fires, rule.Name()) {
			missing = append(missing, "fires "+rule.Name())
		}
		if !rule.IsPass() && !slices.Contains(never, rule.Name()) {
			missing = append(missing, "never "+rule.Name())
		}
	}
	assert.Empty(t, missing, "no golden file has these lines")
}
