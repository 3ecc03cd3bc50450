package weir

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/physical"
)

// operatorNames returns each name that a plan can show. The rules know the further names of a type that has several.
func operatorNames() map[string]bool {
	names := map[string]bool{}
	for _, ops := range storedOperators() {
		for _, op := range ops {
			names[op.(physical.Operator).Name()] = true
		}
	}
	for _, rule := range DefaultRules() {
		for _, name := range rule.Operators() {
			names[name] = true
		}
	}
	return names
}

func TestDocsListEveryOperator(t *testing.T) {
	page, err := os.ReadFile("docs/engine-builders.md")
	require.NoError(t, err)
	_, section, found := strings.Cut(string(page), "### What a plan can contain\n")
	require.True(t, found)
	section, _, _ = strings.Cut(section, "\n## ")
	names := operatorNames()
	for name := range names {
		assert.True(t, strings.Contains(section, "`"+name+"`"), "the docs lack the operator %s", name)
	}
	for _, firstCell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(section, -1) {
		for _, name := range regexp.MustCompile(`\w+`).FindAllString(firstCell, -1) {
			assert.True(t, names[name], "the docs list %s, which is no operator", name)
		}
	}
}
