package duckdb

import (
	"context"
	"sync"
	"time"

	"github.com/weir/weir/engine"
)

// watchRows reports what share of the expected rows have met the condition tick, which is always true, until stop is
// called. The driver does not give DuckDB's own progress, so one row in a thousand advances a sequence.
func (db *DB) watchRows(ctx context.Context, expected float64, report func(float64)) (
	tick string, stop func(), err error,
) {
	if report == nil || expected <= firstRows {
		return "true", func() {}, nil
	}
	if err := db.exec(`CREATE OR REPLACE SEQUENCE "$rows"`); err != nil {
		return "", nil, err
	}
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(200 * time.Millisecond):
			}
			rows, _ := engine.Query(ctx, db, "SELECT last_value FROM duckdb_sequences() WHERE sequence_name = '$rows'")
			if len(rows) > 0 && !rows[0][0].IsNull() {
				report(1000 * rows[0][0].Float() / expected)
			}
		}
	})
	return `CASE WHEN random() < 0.001 THEN nextval('"$rows"') > 0 ELSE true END`, func() {
		close(done)
		watcher.Wait()
	}, nil
}
