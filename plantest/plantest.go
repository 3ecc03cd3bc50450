package plantest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/internal/atomicfile"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Options configure the tests. The zero value tests Weir as it comes.
type Options struct {
	// Optimizer holds your own rules and cost model, and the settings with which each file starts.
	Optimizer weir.Options
	// Estimator, if set, makes the optimizer's estimator from a file's statistics, collected and injected.
	Estimator func(stats.Source) stats.Estimator
	// Functions are declared in each file's catalog.
	Functions []*catalog.Function
	// MoreRules are those that a file may add to the optimizer's, by `set rules`.
	MoreRules []*rules.Rule
	// Types has a value of each logical operator of yours that a captured query may hold.
	Types []any
	// Collations are those with a Compare of your own that it may hold.
	Collations []*scalar.Collation
	// Extensions run your own physical operators.
	Extensions []reference.Extension
	// ResultWorkers lists more numbers of workers on which each query must give its answer.
	ResultWorkers []int
	// Rewrite puts the actual output in the file wherever the expected output differs or is missing.
	Rewrite bool
}

// Report is the outcome of one file.
type Report struct {
	// Passed counts the statements, queries, plans and memos that did as expected, and Rewritten those of them that
	// were made to.
	Passed, Rewritten, Skipped int
	Failures                   []Failure
}

// Failure is a record that did not do as expected.
type Failure struct {
	Path string
	Line int
	// Message may have many lines: the SQL, and a diff.
	Message string
}

func (f Failure) String() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message) }

// maxFailures is how many of a file's failures a test prints.
const maxFailures = 20

// Run runs each .slt file in or below dir as a parallel subtest, named for its path from there.
func Run(t *testing.T, dir string, o Options) {
	t.Helper()
	paths, err := Files(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		name := strings.TrimPrefix(path, filepath.Clean(dir)+string(filepath.Separator))
		t.Run(filepath.ToSlash(name), func(t *testing.T) {
			t.Parallel()
			report, err := RunFile(t.Context(), path, o)
			for _, failure := range report.Failures[:min(len(report.Failures), maxFailures)] {
				t.Errorf("\n%s", failure)
			}
			t.Logf("%d passed, %d failed, %d rewritten", report.Passed, len(report.Failures), report.Rewritten)
			if err != nil {
				t.Error(err)
			}
		})
	}
}

// Files returns path if it is a file, and otherwise the .slt files in and below it, of which there must be one.
func Files(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var paths []string
	err := fs.WalkDir(os.DirFS(path), ".", func(below string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(below) == ".slt" {
			paths = append(paths, filepath.Join(path, below))
		}
		return err
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no .slt file", path)
	}
	return paths, err
}

// RunFile runs one file on a fresh database. A malformed file is a failure; an error means that the file could not be
// read or written, or that ctx was cancelled.
func RunFile(ctx context.Context, path string, o Options) (report Report, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return report, err
	}
	file, err := slt.Parse(string(text))
	if malformed, ok := errors.AsType[*slt.SyntaxError](err); ok {
		return Report{Failures: []Failure{{path, malformed.Line, malformed.Err.Error()}}}, nil
	}
	r := newRunner(ctx, o)
	for _, record := range file.Records {
		if record.Skipped {
			report.Skipped++
			continue
		}
		if record.Kind == slt.Halt {
			break
		}
		switch err := r.run(record); {
		case ctx.Err() != nil:
			return report, ctx.Err()
		case err != nil:
			report.Failures = append(report.Failures, Failure{path, record.Line, describe(record, err)})
		case record.IsTest():
			report.Passed++
		}
	}
	report.Rewritten = r.rewritten
	if r.rewritten > 0 {
		err = atomicfile.Rewrite(path, file.Bytes())
	}
	return report, err
}
