package main

import (
	"context"

	"github.com/spf13/cobra"
)

func runCommand() *cobra.Command {
	var f queryFlags
	engineName, format := "", "table"
	cmd := &cobra.Command{
		Use: "run [FILE... | -c SQL]", Short: "Plan each query, run the plan and print the rows",
		RunE: action(func(cmd *cobra.Command, args []string) error {
			return f.eachQuery(cmd, args,
				func(ctx context.Context, j *job) error { return j.run(ctx, engineName, format) })
		}),
	}
	f.register(cmd)
	addChoice(cmd, &engineName, "engine", "where to run (default: the source's own engine)", referenceEngine,
		duckdbEngine, postgresEngine, trinoEngine)
	addChoice(cmd, &format, "format", "form of the output", "table", "csv")
	return cmd
}

func (j *job) run(ctx context.Context, engineName, format string) error {
	engineName = j.engineFor(engineName)
	rows, err := j.rows(ctx, engineName)
	if err != nil || len(j.Output) == 0 && j.Writes() {
		return err
	}
	names := make([]string, len(j.Output))
	for i, out := range j.Output {
		names[i] = out.Name
	}
	w := newCSVWriter(j.out, names)
	if format == "table" {
		j.separate()
		w = newTableWriter(j.out, names)
	}
	for row, err := range rows {
		if err == nil {
			for i, v := range row {
				row[i] = j.source.shown(v, j.Columns.Get(j.Output[i].Col).Type())
			}
			err = w.row(row)
		}
		if err != nil {
			return err
		}
	}
	return w.end()
}
