package weir

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/stored"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

var promise = flag.Bool("promise", false, "add the new fields and constants to those that stored plans are promised")

const promisesFile = "testdata/stored/names.txt"

// declarations returns what the core's packages declare, by names such as "logical.Join".
func declarations(t *testing.T) map[string]types.Object {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f",
		"{{.ImportPath}} {{.Export}}", ".").Output()
	require.NoError(t, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	all := map[string]types.Object{}
	for path := range exports {
		if strings.HasPrefix(path, reflect.TypeFor[Options]().PkgPath()+"/") {
			p, err := packages.Import(path)
			require.NoError(t, err)
			for _, name := range p.Scope().Names() {
				all[p.Name()+"."+name] = p.Scope().Lookup(name)
			}
		}
	}
	return all
}

// storedTypes returns all the operators that are read back.
func storedTypes() (all []reflect.Type) {
	lists := append(slices.Collect(maps.Values(storedOperators())), stored.LogicalOperators(), []any{fulltext.Scan{}})
	for _, op := range slices.Concat(lists...) {
		all = append(all, reflect.TypeOf(op))
	}
	return all
}

func TestEveryOperatorCanBeReadBack(t *testing.T) {
	declared, known := declarations(t), map[string]bool{}
	for _, op := range storedTypes() {
		known[op.String()] = true
	}
	operator := declared["physical.Operator"].Type().Underlying().(*types.Interface)
	found := 0
	for name, object := range declared {
		_, isStruct := object.Type().Underlying().(*types.Struct)
		if _, isType := object.(*types.TypeName); isType && isStruct && types.Implements(object.Type(), operator) {
			found++
			assert.True(t, known[name], "add %s to storedOperators or, if it is logical, to stored.LogicalOperators", name)
		}
	}
	assert.GreaterOrEqual(t, found, len(known))
}

// note records the stored fields of t, and of all that it holds.
func note(t reflect.Type, names map[string]bool, seen map[string]reflect.Type) {
	if seen[t.String()] != nil {
		return
	}
	seen[t.String()] = t
	switch standIn := stored.StandIn(t); {
	case standIn != t:
		note(standIn, names, seen)
	case t.Kind() == reflect.Struct:
		for _, f := range stored.Fields(t) {
			names[fmt.Sprintf("%s.%s %s", t, f.Stored, f.Type)] = true
			note(f.Type, names, seen)
		}
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Array, t.Kind() == reflect.Map:
		note(t.Elem(), names, seen)
	case t.Kind() == reflect.Func, t.Kind() == reflect.Chan:
		names["a field that cannot be stored is of type "+t.String()] = true
	}
}

// storedNames returns a line for each operator, field and constant on which the stored form depends.
func storedNames(t *testing.T) map[string]bool {
	names, seen := map[string]bool{}, map[string]reflect.Type{}
	for _, op := range storedTypes() {
		names[op.String()] = true
		note(op, names, seen)
	}
	for _, root := range []any{physical.Plan{}, stored.Query{}, scalar.OpEq, scalar.KindInt} {
		note(reflect.TypeOf(root), names, seen)
	}
	for name, object := range declarations(t) {
		constant, ok := object.(*types.Const)
		if ok && constant.Exported() && seen[types.TypeString(constant.Type(), (*types.Package).Name)] != nil &&
			constant.Type() != constant.Type().Underlying() {
			names[name+" = "+constant.Val().ExactString()] = true
		}
	}
	return names
}

// A stored plan has Go's names for fields and operators, and its numbers for constants.
func TestStoredNamesStayAsTheyWerePromised(t *testing.T) {
	text, err := os.ReadFile(promisesFile)
	require.NoError(t, err)
	promised, now := strings.Split(strings.TrimSpace(string(text)), "\n"), storedNames(t)
	for _, line := range promised {
		assert.True(t, now[line], "stored plans rely on %q. A renamed field keeps its name by a tag: plan:\"Old\"", line)
	}
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(line string) bool { return slices.Contains(promised, line) })
	if !*promise || t.Failed() {
		assert.Empty(t, added, "if these are to be stored, run: go test . -run StoredNames -promise")
		return
	}
	all := strings.Join(slices.Sorted(maps.Keys(now)), "\n") + "\n"
	require.NoError(t, os.WriteFile(promisesFile, []byte(all), 0o600))
}
