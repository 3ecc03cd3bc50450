package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weir/weir/engine/calibrate"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/sqlgen"
)

func calibrateCommand() *cobra.Command {
	var from sourceFlags
	var options calibrate.Options
	var setup string
	cmd := &cobra.Command{
		Use:   "calibrate [--db URL] > FILE",
		Short: "Time probe queries, and print the cost profile that fits them, for --profile", Args: cobra.NoArgs,
		Long: "Time probe queries, and print the cost profile that fits them, for --profile.\n\n" +
			"Without --db it calibrates the embedded DuckDB. A server is never written to, so " +
			"first run there what --setup prints.",
		RunE: action(func(cmd *cobra.Command, _ []string) (err error) {
			if dialect, _ := sqlEngine(setup); dialect != nil {
				_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(calibrate.Setup(dialect), ";\n"), ";\n")
				return err
			}
			if options.Runs < 1 {
				return wrongCallf("--runs must be at least 1")
			}
			db, err := openProbes(cmd.Context(), &from)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, db.Close()) }()
			profile, probes, err := calibrate.Run(cmd.Context(), db, options)
			if err != nil {
				return fmt.Errorf("%w\nthe database needs the tables of weir calibrate --setup %s", err, db.kind)
			}
			cmd.PrintErrf("%-30s %12s %12s\n", "probe", "measured, ms", "fitted, ms")
			for _, p := range probes {
				cmd.PrintErrf("%-30s %12.1f %12.1f\n", p.Name, p.Measured.Seconds()*1e3, p.Fitted.Seconds()*1e3)
			}
			out := json.NewEncoder(cmd.OutOrStdout())
			out.SetIndent("", "  ")
			return out.Encode(profile)
		}),
	}
	cmd.Flags().StringVar(&from.db, "db", "",
		"DuckDB file, postgres://... or trino://... (`PATH|URL`) that has the probes' tables")
	cmd.Flags().IntVar(&options.Runs, "runs", 5, "run each probe `N` times, and take its best time")
	addChoice(cmd, &setup, "setup", "print the SQL that makes the probes' tables, and stop", duckdbEngine,
		postgresEngine, trinoEngine)
	return cmd
}

func openProbes(ctx context.Context, from *sourceFlags) (*database, error) {
	if from.db != "" {
		db := &database{}
		return db, db.connect(ctx, from, nil)
	}
	db, err := duckdb.OpenMemory()
	if err != nil {
		return nil, err
	}
	if _, err := db.SQL().ExecContext(ctx, strings.Join(calibrate.Setup(sqlgen.DuckDB), ";")); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &database{Database: db, kind: duckdbEngine}, nil
}
