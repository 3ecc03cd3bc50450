package crosscheck

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/access"
	"github.com/weir/weir/rules/cte"
	"github.com/weir/weir/rules/limit"
)

var (
	queries    = flag.Int("queries", 3000, "how many queries to generate for the reference engine")
	sqlQueries = flag.Int("sql", 300, "how many queries to generate for each SQL database")
	first      = flag.Int("first", 0, "the number of the first query")
	seed       = flag.Uint64("seed", 1, "the seed of the queries")
	scale      = flag.Float64("scale", 0.01, "the scale factor of TPC-H and TPC-DS")
	failures   = flag.Int64("failures", 1, "stop after this many failures")
	shrinkTime = flag.Duration("shrink", 20*time.Second, "how long to shrink a failure")
)

func TestMain(m *testing.M) {
	ServeIfWorker()
	// Little stays alive, so by default the collector would run all the time.
	debug.SetGCPercent(800)
	// Each optimizer's pool outlives it by one collection, which at that pace would let the heap grow without end.
	debug.SetMemoryLimit(1500 << 20)
	m.Run()
}

var inMemory = querygen.Features{RowFilters: true, Caseless: true}

func casesInMemory(all []*rules.Rule) Cases {
	return Cases{Seed: *seed, Rules: all, Features: inMemory}
}

func TestGeneratedQueries(t *testing.T) {
	server := postgresIfInstalled(t)
	counts := checkMany(t, "queries", *queries, inMemory, func() *Checker {
		return &Checker{Rules: weir.DefaultRules(), Postgres: newPostgres(t, server, ""), DuckDB: newDuckDB(t)}
	})
	t.Logf("firings: %v", counts.Fired)
	if t.Failed() || *queries < 2000 {
		return
	}
	if server != nil {
		assert.Less(t, counts.Refused, *queries/50, "PostgreSQL confirms too few answers")
	}
	assert.Less(t, counts.Empty, *queries/2, "too many queries have no rows")
	for _, rule := range slices.Concat(limit.Rules(), cte.Rules(), access.Rules()) {
		assert.True(t, rule.IsPass() || counts.Fired[rule.Name()] > 0, "%s never fired", rule.Name())
	}
	for _, name := range idiomRules {
		assert.Positive(t, counts.Fired[name], "%s never fired", name)
	}
}

// idiomRules are those for which the generator has a form of query.
var idiomRules = strings.Fields(`FuseAggregates SubqueryAsWindow SelfJoinAsWindow ExistsByExtremes WindowToAggregate
	AggregateEachSide AggregateBelowProject RollUpGroupingSets ProbeJoin NarrowApply LimitEachMatch BoundCount SplitOr
	SplitNotIn RemoveSelfJoin PushIntoRecursion GroupAsWindow NeighbourAsWindow AntiJoinAsTopN ExtremeBound DropCountArgument
	MonthToRange`)

// checkMany checks n cases, with a checker for each processor. The flag is the one that sets n.
func checkMany(t *testing.T, flag string, n int, features querygen.Features, newChecker func() *Checker) Counts {
	t.Helper()
	var taken, failed atomic.Int64
	var running sync.WaitGroup
	checkers := make([]*Checker, min(runtime.GOMAXPROCS(0), 1+n/perDatabase))
	for i := range checkers {
		checker := newChecker()
		checkers[i] = checker
		running.Go(func() {
			cases := Cases{Seed: *seed, Rules: checker.Rules, Features: features}
			for number := range batches(&taken, n) {
				if failed.Load() >= *failures {
					return
				}
				settled := len(checker.Settled)
				f := checker.Check(t.Context(), checker.caseAt(t.Context(), &cases, number))
				if len(checker.Settled) > settled {
					t.Logf("PostgreSQL settled a fault of DuckDB at -first %d: %.200s", number,
						checker.Settled[settled])
				}
				if f != nil && failed.Add(1) <= *failures {
					t.Errorf("-run %s -seed %d -first %d -%s 1 shrinks to:\n%s",
						t.Name(), *seed, number, flag, shrink(t, checker, f))
				}
			}
		})
	}
	running.Wait()

	var total Counts
	for _, checker := range checkers {
		total.Add(checker.Counts)
	}
	t.Logf("%d queries (%d with no rows) in %d plans. Too large: %d. Refused by the peer: %d. Plans declined: %d",
		total.Queries, total.Empty, total.Plans, total.Skipped, total.Refused, total.Declined)
	if !t.Failed() && n >= 100 {
		assert.Greater(t, total.Queries, n*19/20, "too many queries go unchecked")
		assert.Less(t, total.Declined+len(total.Settled), total.Plans/20, "too many plans go unchecked")
	}
	return total
}

// batches yields those of the n numbers that no other caller takes, a database's worth at a time.
func batches(taken *atomic.Int64, n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for {
			end := int(taken.Add(perDatabase))
			for i := end - perDatabase; i < end; i++ {
				if i >= n || !yield(*first+i) {
					return
				}
			}
		}
	}
}

// caseAt leaves a SQL engine, which is slow, one of the trials that draw plans: on one worker or on four.
func (c *Checker) caseAt(ctx context.Context, cases *Cases, number int) Case {
	one := cases.At(ctx, number)
	if c.On != OnReference {
		one.Trials = []Trial{one.Trials[number%2*2]}
	}
	return one
}

func shrink(t *testing.T, checker *Checker, f *Failure) *Failure {
	ctx, cancel := context.WithTimeout(t.Context(), *shrinkTime)
	defer cancel()
	return checker.Shrink(ctx, f)
}

func postgresIfInstalled(t *testing.T) *testserver.Server {
	t.Helper()
	server, err := testserver.Postgres(t.Context())
	if errors.Is(err, testserver.ErrNotInstalled) {
		t.Log(err)
		return nil
	}
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

var databases atomic.Int64

// newPostgres makes a database with the options of CREATE DATABASE and the settings. Without a server it returns nil.
func newPostgres(t *testing.T, server *testserver.Server, options string, settings ...string) *Postgres {
	t.Helper()
	if server == nil {
		return nil
	}
	name := fmt.Sprint("generated", databases.Add(1))
	url, err := server.NewDatabase(t.Context(), name, options)
	require.NoError(t, err)
	// The tables have no statistics, so PostgreSQL would take them for large ones.
	common := []string{
		"jit = off", "max_parallel_workers_per_gather = 0", "statement_timeout = 10000", "timezone = UTC",
	}
	for _, setting := range append(common, settings...) {
		require.NoError(t, testserver.Exec(t.Context(), url, "ALTER DATABASE "+name+" SET "+setting))
	}
	db, err := NewPostgres(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

// newDuckDB returns nil in a build without DuckDB.
func newDuckDB(t *testing.T) *DuckDB {
	if !slices.Contains(sql.Drivers(), "duckdb") {
		return nil
	}
	db := &DuckDB{}
	t.Cleanup(db.Close)
	return db
}
