package main

import (
	"context"
	"errors"

	"github.com/weir/weir"
	"github.com/weir/weir/bench/internal/pgexplain"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// postgresPeer reads the planning time that the server reports, which leaves out parsing and binding.
func postgresPeer(ctx context.Context, db *postgres.DB) planner {
	return func(sql string) (latency, error) {
		report, err := pgexplain.Run(ctx, db, sqlgen.Statement{Query: sql}, "SUMMARY")
		return latency{optimize: report.Planning}, err
	}
}

// loadServed runs a workload's set-up on an empty database, and sets Weir up for it as --db does.
func loadServed(ctx context.Context, name, url string) (*suite, *postgres.DB, error) {
	w, err := workload.Load(name)
	if err != nil {
		return nil, nil, err
	}
	if err := testserver.FillPostgres(ctx, url, w.Setup); err != nil {
		return nil, nil, err
	}
	db, err := postgres.Open(ctx, url)
	if err != nil {
		return nil, nil, err
	}
	options := weir.Options{Estimator: stats.New(db)}
	db.Tune(&options)
	optimizer, err := weir.New(options)
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return &suite{Workload: w, catalog: db, optimizer: optimizer}, db, nil
}
