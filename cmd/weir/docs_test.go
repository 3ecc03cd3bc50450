package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const repository = "../../"

func readFromRepository(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(repository + path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// blocksOf returns the fenced blocks of a page of the docs, by language.
func blocksOf(t *testing.T, page string) map[string][]string {
	t.Helper()
	blocks := map[string][]string{}
	for _, match := range fencedBlock.FindAllStringSubmatch(readFromRepository(t, "docs/"+page), -1) {
		blocks[match[1]] = append(blocks[match[1]], match[2])
	}
	return blocks
}

func hasInOrder(text string, parts []string) bool {
	for _, part := range parts {
		var found bool
		_, text, found = strings.Cut(text, strings.TrimSpace(part))
		if !found {
			return false
		}
	}
	return true
}

// assertQuotes checks that a block is an excerpt of one of the texts, with … where it leaves something out.
func assertQuotes(t *testing.T, block string, texts ...string) {
	t.Helper()
	isSource := func(text string) bool { return hasInOrder(text, strings.Split(block, "…")) }
	if !slices.ContainsFunc(texts, isSource) {
		t.Errorf("the docs show\n%s\nwhich is no excerpt of\n%s", block, strings.Join(texts, "\nor of\n"))
	}
}

func explainOnShop(t *testing.T, args ...string) string {
	t.Helper()
	call := []string{"explain", repository + "examples/shop/schema.sql", repository + "examples/shop/data.sql"}
	return succeed(t, append(call, args...)...)
}

func TestDocsTutorial(t *testing.T) {
	const folder = "examples/tutorial/"
	blocks := blocksOf(t, "tutorial.md")
	assert.Contains(t, blocks["sh"][0], "weir explain examples/shop/schema.sql examples/shop/data.sql "+folder+"query.sql")

	require.NotEmpty(t, blocks["console"])
	outputs := map[string]string{}
	for _, block := range blocks["console"] {
		command, shown, _ := strings.Cut(block, "\n")
		flags, ok := strings.CutPrefix(command, "$ explain")
		require.True(t, ok, command)
		if outputs[flags] == "" {
			outputs[flags] = explainOnShop(t, append(strings.Fields(flags), repository+folder+"query.sql")...)
		}
		assertQuotes(t, shown, outputs[flags])
	}

	// The tests in that folder run the code.
	var files []string
	for _, name := range []string{"query.sql", "bounds_test.go", "count.go", "count_test.go", "testdata/count.slt"} {
		files = append(files, readFromRepository(t, folder+name))
	}
	for language, list := range blocks {
		if language == "sh" || language == "console" {
			continue
		}
		for _, block := range list {
			assertQuotes(t, block, files...)
		}
	}
}

func TestDocsShowRealPlans(t *testing.T) {
	const shared = repository + "examples/shop/query.sql"
	// Each call without a query explains the page's own query.
	for page, calls := range map[string][][]string{
		"../README.md": {{shared}},
		"limits.md": {
			{"--disable", "LimitBelowLookup,LimitBelowOuterJoin,TopNFilter"}, {}, {"--workers", "4"},
			{shared, "--hint", "CTE(sales full)"}, {shared},
		},
		"probes.md": {{}},
		"reuse.md":  {{}},
		"explain.md": {
			{shared, "--analyze"},
			{"--analyze", "-c", "SELECT * FROM customers, generate_series(1, id) x WHERE id < 50"},
			{"--rewrites"}, {"--memo"}, {"--why", "MergeJoin,LimitBelowLookup"},
		},
	} {
		t.Run(page, func(t *testing.T) {
			blocks := blocksOf(t, page)
			require.Len(t, blocks[""], len(calls))
			for i, args := range calls {
				if !slices.Contains(args, shared) && !slices.Contains(args, "-c") {
					args = append(args, "-c", blocks["sql"][0])
				}
				assertQuotes(t, blocks[""][i], explainOnShop(t, args...))
			}
		})
	}
}
