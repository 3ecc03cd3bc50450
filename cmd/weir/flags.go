package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/joinorder"
)

// sourceFlags say where the tables come from.
type sourceFlags struct {
	schemas, views  []string
	data, db, stats string
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.schemas, "schema", nil,
		"`FILE` of DDL; may repeat; to a table of --data or --db it adds keys and indexes only")
	flags.StringVar(&f.data, "data", "", "`DIR` with one table per CSV or Parquet file")
	flags.StringVar(&f.db, "db", "", "DuckDB file, postgres://... or trino://... (`PATH|URL`); never written to")
	flags.StringVar(&f.stats, "stats", "",
		"`FILE` from weir analyze; without it statistics are collected from the data, or defaulted")
	flags.StringArrayVar(&f.views, "view", nil,
		"`NAME` of a materialized view on PostgreSQL that is fresh, and so may answer queries; may repeat")
	cmd.MarkFlagsMutuallyExclusive("data", "db")
}

// planFlags configure the optimizer.
type planFlags struct {
	workers, budget int
	disable         []string
	exhaustive      bool
	enumerator      string
	profile         string
}

func (f *planFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.workers, "workers", 1, "plan for `N` partitions")
	flags.StringSliceVar(&f.disable, "disable", nil, "switch rules off (`RULE,...`); weir rules lists them")
	flags.BoolVar(&f.exhaustive, "exhaustive", false, "lift the search's budgets, and cost every join order")
	flags.IntVar(&f.budget, "budget", 0, "stop exploring after `N` units of work (default: grows with the query)")
	flags.StringVar(&f.profile, "profile", "", "`FILE` from weir calibrate, in place of the engine's own cost profile")
	addChoice(cmd, &f.enumerator, "enumerator", "how joins are ordered (default adaptive)", joinorder.Names()...)
}

func (f *planFlags) options() (weir.Options, error) {
	o := weir.Options{Workers: f.workers, Disable: f.disable, Exhaustive: f.exhaustive, Budget: f.budget}
	if f.workers < 1 {
		return o, wrongCallf("--workers must be at least 1")
	}
	if f.enumerator != "" {
		o.Enumerator, _ = joinorder.Named(f.enumerator) // the flag takes no other name
	}
	if f.profile != "" {
		data, err := os.ReadFile(f.profile)
		if err != nil {
			return o, err
		}
		o.CostModel, err = cost.ParseProfile(data)
		if err != nil {
			return o, fmt.Errorf("%s: %w", f.profile, err)
		}
	}
	anyEngine := o
	anyEngine.Rules = allRules()
	if _, err := weir.New(anyEngine); err != nil {
		return o, wrongCall{err}
	}
	return o, nil
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, usage)
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("must be one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}
