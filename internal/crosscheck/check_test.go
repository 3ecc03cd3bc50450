package crosscheck

import (
	"context"
	"flag"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/rules/cte"
	"github.com/weir/weir/rules/limit"
)

var (
	queries  = flag.Int("queries", 2000, "how many queries to generate")
	first    = flag.Int("first", 0, "the number of the first query")
	seed     = flag.Uint64("seed", 1, "the seed of the queries")
	duckDB   = flag.Bool("duckdb", true, "ask DuckDB too")
	postgres = flag.Bool("postgres", false, "start a PostgreSQL, and ask it where DuckDB does not agree")
	scale    = flag.Float64("scale", 0.01, "the scale factor of TPC-H and TPC-DS")
	failures = flag.Int("failures", 1, "stop after this many failures")
)

func TestGeneratedQueries(t *testing.T) {
	// Little stays alive, so by default the collector would run all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	checker := &Checker{Rules: weir.DefaultRules(), Peers: peers(t)}
	cases, failed := Cases{Seed: *seed, Rules: checker.Rules}, 0
	for number := *first; number < *first+*queries; number++ {
		if f := checker.Check(t.Context(), cases.At(t.Context(), number)); f != nil {
			t.Errorf("-seed %d -first %d -queries 1 shrinks to:\n%s", *seed, number, shrink(t, checker, f))
			if failed++; failed == *failures {
				break
			}
		}
	}
	t.Logf("%d queries (%d with no rows) in %d plans; %d more were too large, no peer could run %d, and one peer overruled another on %d\nfirings: %v",
		checker.Queries, checker.Empty, checker.Plans, checker.Skipped, checker.Refused, checker.Overruled, checker.Fired)
	if failed > 0 || *queries < 2000 {
		return
	}
	assert.Less(t, checker.Skipped+checker.Refused, *queries/10, "too many queries go unchecked")
	assert.Less(t, checker.Empty, *queries/2, "too many queries have no rows")
	for _, rule := range slices.Concat(limit.Rules(), cte.Rules()) {
		assert.True(t, rule.IsPass() || checker.Fired[rule.Name()] > 0, "%s never fired", rule.Name())
	}
}

func shrink(t *testing.T, checker *Checker, f *Failure) *Failure {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	return checker.Shrink(ctx, f)
}

func peers(t *testing.T) (peers []Peer) {
	for _, optimizes := range []bool{false, true} {
		if *duckDB {
			db, err := NewDuckDB(t.Context(), optimizes)
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, db.Close()) })
			peers = append(peers, db)
		}
	}
	if *postgres {
		conn, err := pgx.Connect(t.Context(), testserver.Require(t, testserver.Postgres).URL)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, conn.Close(context.Background())) })
		peers = append(peers, Postgres{conn})
	}
	return peers
}
