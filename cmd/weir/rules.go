package main

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/rules"
)

func rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rules", Short: "List the rules: name, stage and purpose", Args: cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, r := range allRules() {
				if !r.IsPass() {
					fmt.Fprintf(table, "%s\t%s\t%s\n", r.Name(), r.Kind(), r.Summary())
				}
			}
			return table.Flush()
		}),
	}
}

// allRules returns the default rules with those of every engine.
func allRules() []*rules.Rule {
	var options weir.Options
	for _, name := range []string{duckdbEngine, postgresEngine, trinoEngine} {
		_, tune := sqlEngine(name)
		tune(&options)
	}
	return append(options.Rules, postgres.ConnectedRules()...)
}

// hasRule reports whether the options plan with the named rule, on or off.
func hasRule(o weir.Options, name string) bool {
	if o.Rules == nil {
		o.Rules = weir.DefaultRules()
	}
	return slices.ContainsFunc(o.Rules, func(r *rules.Rule) bool { return r.Name() == name })
}

// withoutForeignRules returns options that do not ask to switch off the rules of other engines, which they lack.
func withoutForeignRules(o weir.Options) weir.Options {
	o.Disable = slices.DeleteFunc(slices.Clone(o.Disable), func(name string) bool { return !hasRule(o, name) })
	return o
}
