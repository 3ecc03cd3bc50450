package main

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/weir/weir/internal/testserver"
)

// postgresPeer starts a server with the suite's data, and reads the planning time that it reports, which leaves out
// parsing and binding.
func postgresPeer(ctx context.Context, s *suite) (p planner, stop func(), err error) {
	data, err := s.data(ctx)
	if err != nil {
		return nil, nil, err
	}
	server, err := testserver.Postgres(ctx)
	if err != nil {
		return nil, nil, err
	}
	var conn *pgx.Conn
	err = testserver.CopyToPostgres(ctx, server.URL, s.Schema, data)
	if err == nil {
		conn, err = pgx.Connect(ctx, server.URL)
	}
	if err != nil {
		server.Stop()
		return nil, nil, err
	}
	return func(sql string) (latency, error) {
		var report [1]struct {
			Milliseconds float64 `json:"Planning Time"`
		}
		err := conn.QueryRow(ctx, "EXPLAIN (SUMMARY, FORMAT JSON) "+sql, pgx.QueryExecModeSimpleProtocol).Scan(&report)
		return latency{optimize: time.Duration(report[0].Milliseconds * float64(time.Millisecond))}, err
	}, server.Stop, nil
}
