package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manual returns the text of the README and of each page of the docs, by path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(repository), "docs/*.md")
	require.NoError(t, err)
	pages := map[string]string{}
	for _, name := range append(paths, "README.md") {
		pages[name] = readFromRepository(t, name)
	}
	return pages
}

// codeThatRuns returns the text of each Go file of the tests and examples.
func codeThatRuns(t *testing.T) (texts []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(repository), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "examples/") && path.Ext(name) == ".go" {
			texts = append(texts, readFromRepository(t, name))
		}
		return err
	}))
	return texts
}

var goComment = regexp.MustCompile(`(?m)(^|\s)//.*$`)

// A snippet may leave out lines, such as those that check errors.
func TestDocsGoIsCutFromCodeThatRuns(t *testing.T) {
	bare := func(code string) string {
		return strings.Join(strings.Fields(goComment.ReplaceAllString(code, "")), " ")
	}
	var files []string
	for _, text := range codeThatRuns(t) {
		files = append(files, bare(text))
	}
	snippets := 0
	for name, text := range manual(t) {
		for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
			if block[1] != "go" {
				continue
			}
			snippets++
			var lines []string
			for line := range strings.Lines(strings.ReplaceAll(block[2], " ... ", "\n")) {
				lines = append(lines, bare(line))
			}
			if !slices.ContainsFunc(files, func(file string) bool { return hasInOrder(file, lines) }) {
				t.Errorf("%s shows Go that no test has; add it to examples/manual_test.go:\n%s", name, block[2])
			}
		}
	}
	assert.Positive(t, snippets)
}

var flagInUsage = regexp.MustCompile(`(?m)^ +(--?[\w-]+)`)

func TestDocsListEveryCommandAndFlag(t *testing.T) {
	pages := manual(t)
	reference := pages["docs/cli.md"] + pages["docs/explain.md"]
	for _, cmd := range commands() {
		assert.Contains(t, pages["docs/cli.md"], "\n    weir "+cmd.Name(), "the synopsis")
		assert.True(t, strings.Contains(pages["docs/cli.md"], "| `"+cmd.Name()+"` |"), "no row for %s", cmd.Name())
		for _, flag := range flagInUsage.FindAllStringSubmatch(cmd.Flags().FlagUsages(), -1) {
			assert.True(t, strings.Contains(reference, flag[1]), "no word of weir %s %s", cmd.Name(), flag[1])
		}
	}
}

var (
	link          = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestDocsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for name, text := range pages {
		for _, match := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
			target := name
			if match[1] != "" {
				target = path.Join(path.Dir(name), match[1])
			}
			_, err := os.Stat(filepath.Join(repository, target))
			assert.NoError(t, err, name)
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(pages[target], -1) {
				words := notInAnAnchor.ReplaceAllString(strings.ToLower(h[1]), "")
				anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
			}
			assert.Contains(t, anchors, match[2], "%s links to %s", name, target)
		}
	}
}
