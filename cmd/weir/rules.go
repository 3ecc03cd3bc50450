package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weir/weir"
)

func rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rules", Short: "List the rules: name, stage and purpose", Args: cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, r := range weir.DefaultRules() {
				if !r.IsPass() {
					fmt.Fprintf(table, "%s\t%s\t%s\n", r.Name(), r.Kind(), r.Summary())
				}
			}
			return table.Flush()
		}),
	}
}
