package gms_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/enginetest"
	"github.com/dolthub/go-mysql-server/enginetest/queries"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/adapters/gms"
	"github.com/weir/weir/cost"
)

// tally counts the SELECTs with a join, a subquery or a limit that the engine accepts, and those that Weir plans.
type tally struct {
	selects, planned int
	left             map[string]int
}

// harness is the engine's own, with Weir installed in each engine that it makes.
type harness struct {
	*enginetest.MemoryHarness
	options gms.Options
	tally   *tally
}

func (h harness) NewEngine(t *testing.T) (enginetest.QueryEngine, error) {
	engine, err := h.MemoryHarness.NewEngine(t)
	if err != nil {
		return nil, err
	}
	a := engine.EngineAnalyzer()
	wrapped := tallied{QueryEngine: engine, own: a.Batches, tally: h.tally}
	a.Batches = nil
	for _, batch := range wrapped.own {
		a.Batches = append(a.Batches, new(*batch))
	}
	wrapped.planner, err = gms.Install(a, h.options)
	wrapped.withWeir, a.Batches = a.Batches, wrapped.own
	return wrapped, err
}

// tallied runs every query with Weir, and tells its kind from its text.
// Some tests analyze or explain a query, to assert the engine's own choice of index or join. That is done without Weir.
type tallied struct {
	enginetest.QueryEngine
	own, withWeir []*analyzer.Batch
	planner       *gms.Planner
	tally         *tally
}

func (e tallied) Query(ctx *sql.Context, query string) (sql.Schema, sql.RowIter, *sql.QueryFlags, error) {
	return e.QueryWithBindings(ctx, query, nil, nil, nil)
}

func (e tallied) QueryWithBindings(
	ctx *sql.Context, query string, parsed sqlparser.Statement, bindings map[string]sqlparser.Expr, flags *sql.QueryFlags,
) (sql.Schema, sql.RowIter, *sql.QueryFlags, error) {
	if strings.HasPrefix(strings.ToLower(query), "explain plan") {
		return e.QueryEngine.QueryWithBindings(ctx, query, parsed, bindings, flags)
	}
	before := e.planner.Counts()
	e.EngineAnalyzer().Batches = e.withWeir
	defer func() { e.EngineAnalyzer().Batches = e.own }()
	schema, rows, flags, err := e.QueryEngine.QueryWithBindings(ctx, query, parsed, bindings, flags)
	if err != nil || !hasJoinSubqueryOrLimit(query) {
		return schema, rows, flags, err
	}
	e.tally.selects++
	after, reason := e.planner.Counts(), "never offered"
	if after.Planned > before.Planned {
		e.tally.planned++
		return schema, rows, flags, nil
	}
	for why, n := range after.Left {
		if n > before.Left[why] {
			reason = why
		}
	}
	e.tally.left[reason]++
	return schema, rows, flags, nil
}

func hasJoinSubqueryOrLimit(query string) (has bool) {
	parsed, err := sqlparser.Parse(query)
	if _, isSelect := parsed.(sqlparser.SelectStatement); err != nil || !isSelect {
		return false
	}
	_ = sqlparser.Walk(func(n sqlparser.SQLNode) (bool, error) {
		switch n := n.(type) {
		case *sqlparser.JoinTableExpr, *sqlparser.Subquery:
			has = true
		case *sqlparser.Select:
			has = has || len(n.From) > 1 || n.Limit != nil || n.With != nil
		case *sqlparser.SetOp:
			has = has || n.Limit != nil || n.With != nil
		}
		return !has, nil
	}, parsed)
	return has
}

// suites are the engine's tests of what queries return.
var suites = map[string]func(*testing.T, enginetest.Harness){
	"Queries":                          enginetest.TestQueries,
	"JoinQueries":                      enginetest.TestJoinQueries,
	"JoinOps":                          testJoinOps,
	"LateralJoinQueries":               enginetest.TestLateralJoinQueries,
	"JSONTableQueries":                 enginetest.TestJSONTableQueries,
	"JSONTableScripts":                 enginetest.TestJSONTableScripts,
	"JSONScripts":                      testJSONScripts,
	"OrderByGroupBy":                   enginetest.TestOrderByGroupBy,
	"ColumnAliases":                    enginetest.TestColumnAliases,
	"DerivedTableOuterScopeVisibility": enginetest.TestDerivedTableOuterScopeVisibility,
	"AmbiguousColumnResolution":        enginetest.TestAmbiguousColumnResolution,
	"QueryErrors":                      enginetest.TestQueryErrors,
	"Scripts":                          enginetest.TestScripts,
	"SQLLogicTests":                    enginetest.TestSQLLogicTests,
	"Views":                            enginetest.TestViews,
	"WindowFunctions":                  enginetest.TestWindowFunctions,
	"WindowRowFrames":                  enginetest.TestWindowRowFrames,
	"WindowRangeFrames":                enginetest.TestWindowRangeFrames,
	"NamedWindows":                     enginetest.TestNamedWindows,
	"NaturalJoin":                      enginetest.TestNaturalJoin,
	"NaturalJoinEqual":                 enginetest.TestNaturalJoinEqual,
	"NaturalJoinDisjoint":              enginetest.TestNaturalJoinDisjoint,
	"InnerNestedInNaturalJoins":        enginetest.TestInnerNestedInNaturalJoins,
	"SessionSelectLimit":               enginetest.TestSessionSelectLimit,
	"CharsetCollation":                 enginetest.TestCharsetCollationEngine,
	"ComplexIndexQueries":              enginetest.TestComplexIndexQueries,
	"NullRanges":                       enginetest.TestNullRanges,
	"TupleQueries":                     enginetest.TestTupleQueries,
	"TimeQueries":                      enginetest.TestTimeQueries,
	"SpatialQueries":                   enginetest.TestSpatialQueries,
	"GeneratedColumns":                 enginetest.TestGeneratedColumns,
	"InfoSchema":                       enginetest.TestInfoSchema,
	"FulltextIndexes":                  enginetest.TestFulltextIndexes,
	"InsertInto":                       enginetest.TestInsertInto,
	"StoredProcedures":                 testStoredProcedures,
	"Triggers":                         enginetest.TestTriggers,
	"QueriesPrepared":                  enginetest.TestQueriesPrepared,
}

func testJoinOps(t *testing.T, h enginetest.Harness) {
	enginetest.TestJoinOps(t, h, enginetest.DefaultJoinOpTests)
}

func testJSONScripts(t *testing.T, h enginetest.Harness) { enginetest.TestJsonScripts(t, h, nil) }

// testStoredProcedures leaves out the one script that the engine's own tests do, since the engine fails it.
func testStoredProcedures(t *testing.T, h enginetest.Harness) {
	queries.ProcedureLogicTests = slices.DeleteFunc(queries.ProcedureLogicTests, func(s queries.ScriptTest) bool {
		return s.Name == "FETCH captures state at OPEN"
	})
	enginetest.TestStoredProcedures(t, h)
}

func runSuites(t *testing.T, options gms.Options, names []string) *tally {
	counted := &tally{left: map[string]int{}}
	for _, name := range names {
		h := harness{enginetest.NewDefaultMemoryHarness(), options, counted}
		t.Run(name, func(t *testing.T) { suites[name](t, h) })
	}
	t.Logf("Weir planned %d of %d SELECTs with a join, a subquery or a limit", counted.planned, counted.selects)
	for _, reason := range slices.Sorted(maps.Keys(counted.left)) {
		t.Logf("%5d left: %s", counted.left[reason], reason)
		assert.NotRegexp(t, "^a plan |^a fault", reason)
	}
	return counted
}

func TestEngineSuites(t *testing.T) {
	counted := runSuites(t, gms.Options{Validate: true}, slices.Sorted(maps.Keys(suites)))
	assert.GreaterOrEqual(t, counted.planned*10, counted.selects*9)
}

// freeIndexes are prices at which even tiny memory tables are read through their indexes.
func freeIndexes() cost.Model {
	p := *cost.Default()
	p.IndexLevel, p.IndexRow, p.ScanRow = 0.001, 0.001, 100
	return &p
}

func TestEngineSuitesThroughIndexes(t *testing.T) {
	options := gms.Options{Validate: true, CostModel: freeIndexes()}
	runSuites(t, options, []string{"Queries", "JoinQueries", "JoinOps", "OrderByGroupBy", "NullRanges", "SQLLogicTests"})
}
