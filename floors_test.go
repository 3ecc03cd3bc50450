package weir_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module = "github.com/weir/weir"
	edge   = 11
)

// floors has the floor of each top-level package of the core. Any other is at the edge.
var floors = map[string]int{
	"internal/atomicfile": 0, "internal/seeded": 0, "internal/slab": 0, "internal/suggest": 0,
	"scalar": 1, "joinorder": 1, "catalog": 2, "function": 2, "hint": 2, "internal/ranges": 2,
	"logical": 3, "stats": 4, "physical": 4,
	"cost": 5, "group": 6, "memo": 7, "rules": 8, "search": 9, ".": 10,
	"internal/pghash": 2, "internal/prune": 3, "internal/stored": 4, "internal/validate": 10,
}

// coreModules are the only outside modules that the core may import: no parser and no driver.
var coreModules = []string{
	"github.com/cockroachdb/apd", "github.com/emirpasic/gods", "gonum.org/v1/gonum", "github.com/moby/sys",
	"github.com/stretchr/testify", "pgregory.net/rapid",
}

func floorOf(pkg string) (family string, floor int) {
	for family = pkg; ; family = path.Dir(family) {
		if floor, ok := floors[family]; ok {
			return family, floor
		}
		if !strings.Contains(family, "/") {
			return family, edge
		}
	}
}

// violation returns why pkg may not import target, or "". A test may use the core above its package.
func violation(pkg, target string, inTest bool) string {
	family, floor := floorOf(pkg)
	own, isOwn := strings.CutPrefix(target, module)
	if !isOwn {
		standard := !strings.Contains(strings.Split(target, "/")[0], ".")
		known := slices.ContainsFunc(coreModules, func(m string) bool { return strings.HasPrefix(target, m) })
		switch {
		case floor < edge && !standard && !known:
			return "the core imports no parser and no driver"
		case strings.Contains(target, "oliphant") && family != "frontend":
			return "only the frontend sees the parser"
		}
		return ""
	}
	if inTest && family == "internal/validate" {
		return "" // no module that embeds Weir can run these tests
	}
	targetFamily, targetFloor := floorOf(path.Clean("./" + own))
	if floor == edge || targetFamily == family || targetFloor < floor || inTest && targetFloor < edge ||
		family == "." && targetFamily == "internal/validate" ||
		family == "physical" && targetFamily == "internal/stored" {
		return ""
	}
	return "imports run down the floors"
}

func TestImportsRunDownTheFloors(t *testing.T) {
	require.NotEmpty(t, violation("logical", module+"/memo", false))
	require.NotEmpty(t, violation("stats", module+"/physical", false))
	require.NotEmpty(t, violation("rules/limit", module+"/frontend", true))
	require.NotEmpty(t, violation(".", "github.com/jackc/pgx/v5", true))

	require.NoError(t, filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".go" {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			target, _ := strconv.Unquote(spec.Path.Value)
			why := violation(filepath.ToSlash(filepath.Dir(file)), target, strings.HasSuffix(file, "_test.go"))
			assert.Empty(t, why, "%s imports %s", file, target)
		}
		return nil
	}))
}
