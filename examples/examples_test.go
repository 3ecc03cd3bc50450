package examples_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/weir/weir"

var outside = flag.Bool("outside", false, "install the last commit as another module would, which takes minutes")

// run returns the output of a command that must succeed.
func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%v: %s", command, &stderr)
	return strings.TrimSpace(string(out))
}

// programs returns the text of each example's main.go, by folder.
func programs(t *testing.T) map[string][]byte {
	paths, err := filepath.Glob("*/main.go")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	texts := map[string][]byte{}
	for _, path := range paths {
		texts[filepath.Dir(path)], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	return texts
}

func TestEachIsShortAndUsesPublicPackages(t *testing.T) {
	for name, text := range programs(t) {
		assert.Less(t, bytes.Count(text, []byte("\n")), 200, name)
		assert.NotContains(t, string(text), "/internal/", name)
	}
}

func TestTheEngineCompilesNoParserAndNoDriver(t *testing.T) {
	modules := func(example string) []string {
		return strings.Fields(run(t, ".", "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "./"+example))
	}
	core := []string{
		module, "github.com/cockroachdb/apd/v3", "github.com/emirpasic/gods", "gonum.org/v1/gonum",
		"github.com/moby/sys/atomicwriter", "github.com/moby/sys/sequential",
	}
	assert.Subset(t, core, modules("engine"))
	assert.NotSubset(t, core, modules("estimators"), "that one parses SQL")
}

func TestTheDocsShowWhatJoinRulesPrints(t *testing.T) {
	page, err := os.ReadFile("../docs/research.md")
	require.NoError(t, err)
	assert.Contains(t, string(page), run(t, ".", "go", "run", "./joinrules"))
}

// TestFromOutside has this repository stand in for the module's address:
//
//	go test ./examples -run FromOutside -outside
func TestFromOutside(t *testing.T) {
	if !*outside {
		t.Skip("runs only with -outside")
	}
	want := map[string]string{}
	for name := range programs(t) {
		want[name] = run(t, ".", "go", "run", "./"+name)
	}
	root, scratch := run(t, ".", "git", "rev-parse", "--show-toplevel"), t.TempDir()
	downloaded := "file://" + filepath.ToSlash(run(t, ".", "go", "env", "GOMODCACHE")) + "/cache/download"
	for name, value := range map[string]string{
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "url.file://" + root + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + module,
		"GIT_ALLOW_PROTOCOL": "file", "GOPRIVATE": module, "GOSUMDB": "off", "GOWORK": "off",
		"GOPROXY":    downloaded + "," + run(t, ".", "go", "env", "GOPROXY"),
		"GOFLAGS":    "-modcacherw -trimpath",
		"GOMODCACHE": filepath.Join(scratch, "modules"), "GOBIN": scratch,
	} {
		t.Setenv(name, value)
	}

	run(t, scratch, "go", "install", module+"/cmd/weir@latest")
	weir := filepath.Join(scratch, "weir")
	assert.Contains(t, run(t, scratch, weir, "run", "-c", "SELECT 6 * 7"), "42")
	assert.Contains(t, run(t, scratch, weir, "explain", "--format", "html", "-c", "SELECT 1"), "</html>")

	for name, text := range programs(t) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), text, 0o666))
		run(t, dir, "go", "mod", "init", "example")
		run(t, dir, "go", "get", module+"@latest")
		assert.Equal(t, want[name], run(t, dir, "go", "run", "-mod=mod", "."), name)
	}
}
