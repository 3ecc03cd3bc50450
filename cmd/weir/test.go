package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/plantest"
)

func testCommand() *cobra.Command {
	var plan planFlags
	var options plantest.Options
	cmd := &cobra.Command{
		Use: "test FILE.slt...", Short: "Run sqllogictest files, or folders of them, each on a fresh database",
		Args: cobra.MinimumNArgs(1),
		RunE: action(func(cmd *cobra.Command, args []string) (err error) {
			options.Optimizer, err = plan.options()
			if err != nil {
				return err
			}
			options.Optimizer, options.MoreRules = withoutForeignRules(options.Optimizer), allRules()
			var paths []string
			for _, arg := range args {
				found, err := plantest.Files(arg)
				if err != nil {
					return err
				}
				paths = append(paths, found...)
			}
			return runTests(cmd, paths, options)
		}),
	}
	plan.register(cmd)
	cmd.Flags().BoolVar(&options.Rewrite, "rewrite", false,
		"write the actual output into the files wherever the expected output differs")
	return cmd
}

func runTests(cmd *cobra.Command, paths []string, options plantest.Options) error {
	out, passed, failed := cmd.OutOrStdout(), 0, 0
	for _, path := range paths {
		report, err := plantest.RunFile(cmd.Context(), path, options)
		if err != nil {
			return err
		}
		for _, failure := range report.Failures {
			fmt.Fprintf(out, "%s\n\n", failure)
		}
		if report.Rewritten > 0 {
			fmt.Fprintf(out, "%s: rewrote %s\n", printable.Escape(path), plural(report.Rewritten, "record", "records"))
		}
		if report.Skipped > 0 {
			fmt.Fprintf(out, "%s: skipped %s\n", printable.Escape(path), plural(report.Skipped, "record", "records"))
		}
		passed, failed = passed+report.Passed, failed+len(report.Failures)
	}
	if _, err := fmt.Fprintf(out, "%d passed, %d failed\n", passed, failed); err != nil || failed == 0 {
		return err
	}
	return errReported
}
