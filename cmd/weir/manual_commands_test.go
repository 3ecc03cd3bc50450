//go:build cgo && unix

package main

import (
	"database/sql"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

var calibrates = flag.Bool("calibrate", false, "run the docs' weir calibrate commands, which take minutes")

// TestMain lets a shell call the tests' own binary as weir.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "weir" {
		main()
	}
	os.Exit(m.Run())
}

var (
	indentedCommand = regexp.MustCompile(`(?m)^    ((?:[A-Z_]+=\S+ )*(?:weir|go|export|micromamba) .*)$`)
	variables       = regexp.MustCompile(`^([A-Z_]+=\S+ )*`)
	shellComment    = regexp.MustCompile(`\s+# .*`)
	postgresURL     = regexp.MustCompile(`postgres://\S+`)
	redirection     = regexp.MustCompile(` [|>] .*`)
)

// commandsOf returns the shell commands of a page, but for the synopses.
func commandsOf(page string) (commands []string) {
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" {
			// A command goes on in the lines that are indented.
			joined := strings.NewReplacer("\\\n", "", "\n ", " ").Replace(strings.TrimSpace(block[2]))
			commands = append(commands, strings.Split(joined, "\n")...)
		}
	}
	for _, match := range indentedCommand.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		if !strings.Contains(match[1], " [") && !strings.Contains(match[1], " SOURCE") {
			commands = append(commands, match[1])
		}
	}
	return commands
}

// TestDocsCommands runs each call of weir in a shell, where the names in the docs stand for the shop. Commands that run
// tests or benchmarks are only checked for naming what exists.
func TestDocsCommands(t *testing.T) {
	r := newReader(t)
	pages := manual(t)
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		dir := r.newFolder(t)
		for _, command := range commandsOf(pages[name]) {
			command = shellComment.ReplaceAllString(strings.Replace(command, "go run ./cmd/weir", "weir", 1), "")
			t.Run(filepath.Base(name), func(t *testing.T) {
				words := strings.Fields(variables.ReplaceAllString(command, ""))
				switch words[0] {
				case "go":
					checkGoCommand(t, words[1:])
				case "export", "micromamba":
					t.Skip("it sets a machine up: ", command)
				default:
					r.run(t, dir, command)
				}
			})
		}
	}
}

// reader has what the docs take their reader to have.
type reader struct {
	bin, data string
	// url is that of a PostgreSQL server, if one is installed.
	url string
}

func newReader(t *testing.T) *reader {
	r := &reader{bin: t.TempDir(), data: t.TempDir()}
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(r.bin, "weir")))

	script := readFromRepository(t, "examples/shop/schema.sql") + readFromRepository(t, "examples/shop/data.sql")
	rows := write(t, t.TempDir(), "shop.sql", script)
	db, err := sql.Open("duckdb", filepath.Join(r.data, "shop.duckdb"))
	require.NoError(t, err)
	defer db.Close()
	for _, table := range []string{"customers", "orders"} {
		file := write(t, r.data, table+".csv", succeed(t, "run", "--format", "csv", rows, "-c", "TABLE "+table))
		_, err := db.Exec("CREATE TABLE "+table+" AS FROM read_csv(?)", file)
		require.NoError(t, err)
	}
	write(t, r.data, "docs.csv", "id,body\n1,apple pie\n2,pear\n")

	server, err := testserver.Postgres(t.Context())
	if err != nil {
		require.ErrorIs(t, err, testserver.ErrNotInstalled)
		return r
	}
	t.Cleanup(server.Stop)
	r.url = server.URL
	require.NoError(t, testserver.FillPostgres(t.Context(), r.url, script))
	return r
}

// newFolder returns one with the files that the docs name.
func (r *reader) newFolder(t *testing.T) string {
	dir := t.TempDir()
	root, err := filepath.Abs(repository)
	require.NoError(t, err)
	for name, target := range map[string]string{
		"examples": root + "/examples", "my-cases": root + "/testdata/plantest",
		"sales": r.data, "DIR": r.data, "shop.duckdb": r.data + "/shop.duckdb",
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	for name, source := range map[string]string{
		"query.sql": "examples/shop/query.sql", "postgres.json": "cost/profiles/postgres.json",
		"schema.sql": "examples/shop/schema.sql", "shop.sql": "examples/shop/schema.sql",
	} {
		write(t, dir, name, readFromRepository(t, source))
	}
	return dir
}

// run runs a command. Of one that needs what is not at hand, it has the flags read.
func (r *reader) run(t *testing.T, dir, command string) {
	command = strings.ReplaceAll(command, "'SELECT ...'", "'SELECT count(*) FROM orders'")
	_, noGraphviz := exec.LookPath("dot")
	switch {
	case strings.Contains(postgresURL.ReplaceAllString(command, ""), "://"),
		postgresURL.MatchString(command) && r.url == "",
		strings.Contains(command, " calibrate") && (!*calibrates || r.url == ""):
		command = redirection.ReplaceAllString(command, "") + " --help"
	case strings.Contains(command, "| dot ") && noGraphviz != nil:
		command = redirection.ReplaceAllString(command, "")
	}
	// No command reaches any server but the test's own.
	script := strings.ReplaceAll(postgresURL.ReplaceAllString(command, `"$$URL"`), "psql shop", `psql "$URL"`)
	shell := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", script)
	path := slices.DeleteFunc([]string{r.bin, os.Getenv("WEIR_POSTGRES_BIN"), os.Getenv("PATH")},
		func(dir string) bool { return dir == "" })
	shell.Dir, shell.Env = dir, append(os.Environ(), "URL="+r.url, "PATH="+strings.Join(path, ":"))
	out, err := shell.CombinedOutput()
	assert.NoError(t, err, "%s\n%s", command, out)
}

var goOwnFlags = []string{
	"-v", "-run", "-bench", "-fuzz", "-timeout", "-count", "-cpu", "-cpuprofile", "-benchtime", "-race",
}

// checkGoCommand checks that a call of go names packages, flags, tests and benchmarks that exist.
func checkGoCommand(t *testing.T, args []string) {
	var source strings.Builder
	for _, arg := range args {
		if pkg, ok := strings.CutPrefix(strings.TrimSuffix(arg, "..."), "./"); ok {
			files, err := filepath.Glob(repository + filepath.Join(pkg, "*.go"))
			require.NoError(t, err)
			require.NotEmpty(t, files, "go %s", args)
			for _, file := range files {
				source.WriteString(readFromRepository(t, strings.TrimPrefix(file, repository)))
			}
		}
	}
	if source.Len() == 0 {
		t.Skip("it works on a module of the reader's own, as TestFromOutside does: go ", args)
	}
	for i, arg := range args {
		switch {
		case arg == "-run" || arg == "-bench" || arg == "-fuzz":
			pattern, _, _ := strings.Cut(strings.Trim(args[i+1], "'"), "/")
			for name := range strings.SplitSeq(pattern, "|") {
				declared := regexp.MustCompile(`func (Test|Benchmark|Fuzz)\w*` + name)
				assert.True(t, name == "^$" || declared.MatchString(source.String()), "go %s finds no %s", args, name)
			}
		case strings.HasPrefix(arg, "-") && !slices.Contains(goOwnFlags, arg):
			assert.True(t, strings.Contains(source.String(), `"`+arg[1:]+`"`), "go %s has no flag %s", args, arg)
		}
	}
}
