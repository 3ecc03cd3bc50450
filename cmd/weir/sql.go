package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/weir/weir/scalar"
)

var errNoDialect = wrongCallf("without --db or --data, sql needs --dialect duckdb, postgres or trino")

func sqlCommand() *cobra.Command {
	var f queryFlags
	var dialect string
	cmd := &cobra.Command{
		Use:   "sql [--dialect DIALECT] [FILE... | -c SQL]",
		Short: "Print each query's plan as SQL that holds an engine to it",
		RunE: action(func(cmd *cobra.Command, args []string) error {
			if dialect == "" && !cmd.Flags().Changed("db") && !cmd.Flags().Changed("data") {
				return errNoDialect
			}
			return f.eachQuery(cmd, args, func(ctx context.Context, j *job) error { return j.printSQL(ctx, dialect) })
		}),
	}
	f.register(cmd)
	addChoice(cmd, &dialect, "dialect", "the engine to plan and write for (default: that of --db or --data)",
		duckdbEngine, postgresEngine, trinoEngine)
	return cmd
}

// printSQL leaves parameters as they are, unless values are given.
func (j *job) printSQL(ctx context.Context, dialect string) (err error) {
	if dialect == "" {
		if j.source.database == nil {
			return errNoDialect
		}
		dialect = j.source.database.kind
	}
	var params []scalar.Value
	if len(j.params) > 0 {
		params, err = j.Params(j.params)
		if err != nil {
			return err
		}
	}
	statement, err := j.statement(ctx, dialect, params)
	if err == nil {
		_, err = j.out.WriteString(statement.String())
	}
	return err
}
