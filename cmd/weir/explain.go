package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/measure"
	"github.com/weir/weir/physical"
)

// maxPlans bounds --plans, since each group of the memo keeps that many.
const maxPlans = 1000

// onOwnEngine is the value of --analyze that runs a plan on the engine that it was made for.
const onOwnEngine = "engine"

type explainFlags struct {
	queryFlags
	format, engine, analyze         string
	noCosts, memo, rewrites, counts bool
	samples                         bool
	why                             []string
	plans, width                    int
}

func explainCommand() *cobra.Command {
	f := &explainFlags{format: "text"}
	cmd := &cobra.Command{
		Use: "explain [FILE... | -c SQL]", Short: "Show the plan of each query, and how it was chosen",
		RunE: action(func(cmd *cobra.Command, args []string) error {
			if err := f.check(); err != nil {
				return err
			}
			return f.eachQuery(cmd, args, f.explain)
		}),
	}
	f.register(cmd)
	addChoice(cmd, &f.format, "format", "form of the output", "text", "json", "dot", "html", "slt", "substrait")
	addChoice(cmd, &f.engine, "engine", "the engine to plan for (default: the one that run uses)",
		referenceEngine, duckdbEngine, postgresEngine, trinoEngine)
	addChoice(cmd, &f.analyze, "analyze",
		"run the plan and show the actual rows; with =engine on PostgreSQL or DuckDB, and with its times",
		referenceEngine, onOwnEngine)
	flags := cmd.Flags()
	flags.Lookup("analyze").NoOptDefVal = referenceEngine
	flags.BoolVar(&f.noCosts, "no-costs", false, "leave estimated rows and costs out (text, dot)")
	flags.BoolVar(&f.memo, "memo", false, "show the memo, with every alternative that was costed (text, dot)")
	flags.BoolVar(&f.rewrites, "rewrites", false, "show each rewrite as a diff (text)")
	flags.StringSliceVar(&f.why, "why", nil,
		"tell why these rules did not fire, or what became of their work (`RULE,...`; text)")
	flags.BoolVar(&f.counts, "search", false, "add the search's counts and each rule's time (json)")
	flags.BoolVar(&f.samples, "samples", false, "include the statistics' sampled values, which are data (slt)")
	flags.IntVar(&f.plans, "plans", 1, "list the `K` cheapest plans (text, json, dot)")
	flags.IntVar(&f.width, "width", 120, "wrap text at column `N`")
	return cmd
}

func (f *explainFlags) check() error {
	for _, flag := range []struct {
		name    string
		given   bool
		formats []string
	}{
		{"no-costs", f.noCosts, []string{"text", "dot"}}, {"memo", f.memo, []string{"text", "dot"}},
		{"rewrites", f.rewrites, []string{"text"}}, {"why", len(f.why) > 0, []string{"text"}},
		{"search", f.counts, []string{"json"}}, {"plans", f.plans > 1, []string{"text", "json", "dot"}},
		{"analyze", f.analyze != "", []string{"text", "json", "dot", "html"}}, {"samples", f.samples, []string{"slt"}},
	} {
		if flag.given && !slices.Contains(flag.formats, f.format) {
			return wrongCallf("--%s does not go with --format %s; try --format %s",
				flag.name, f.format, flag.formats[0])
		}
	}
	if f.plans < 1 || f.plans > maxPlans {
		return wrongCallf("--plans must be between 1 and %d", maxPlans)
	}
	if f.width < 1 {
		return wrongCallf("--width must be at least 1")
	}
	if len(f.why) > 0 {
		if _, err := weir.New(weir.Options{Rules: allRules(), Disable: f.why}); err != nil {
			return wrongCall{err}
		}
	}
	return nil
}

func (f *explainFlags) explain(ctx context.Context, j *job) error {
	if slices.Contains([]string{"html", "slt", "substrait"}, f.format) && j.number > 1 {
		return wrongCallf("--format %s shows one query, and the input has more", f.format)
	}
	switch f.format {
	case "slt":
		return f.writeReplay(ctx, j)
	case "substrait":
		return f.writeSubstrait(ctx, j)
	case "text":
		j.separate()
	}
	show := explain.Options{
		HideRows: f.noCosts, HideCosts: f.noCosts, Notes: true, Width: f.width, Bind: j.BindTime, Engine: f.target(j),
	}
	if f.rewrites || f.memo || f.counts || len(f.why) > 0 || f.plans > 1 || f.format == "html" {
		return f.explainSearch(ctx, j, show)
	}
	optimizer, err := j.optimizer(j.engineFor(f.engine))
	if err != nil {
		return err
	}
	start := time.Now()
	plan, err := optimizer.Optimize(ctx, j.Query.Query)
	show.Optimize = time.Since(start)
	if err != nil {
		return err
	}
	return f.showPlan(ctx, j, plan, nil, show)
}

// target describes what the query is planned for.
func (f *explainFlags) target(j *job) string {
	target := "the " + j.engineFor(f.engine) + " engine"
	if f.plan.profile != "" {
		target += ", with the costs in " + filepath.Base(f.plan.profile)
	}
	return target
}

// explainSearch is for the flags that need all that the search weighed.
func (f *explainFlags) explainSearch(ctx context.Context, j *job, show explain.Options) error {
	engineName := j.engineFor(f.engine)
	options := j.optionsFor(engineName)
	for _, name := range f.why {
		if !hasRule(options, name) {
			return wrongCallf("%s is a rule of another engine, and the plan is for %s; try --engine", name, engineName)
		}
	}
	start := time.Now()
	study, err := explain.NewStudy(ctx, options, j.Query.Query)
	show.Optimize = time.Since(start)
	if err != nil {
		return err
	}
	if f.counts {
		show.Counts = study.Work()
	}
	if f.rewrites {
		text, err := study.Rewrites(ctx)
		if err != nil {
			return err
		}
		fmt.Fprint(j.out, text)
	}
	if f.memo && f.format == "dot" {
		return explain.MemoDOT(j.out, study.Result)
	} else if f.memo {
		fmt.Fprintln(j.out, explain.Memo(study.Result, show))
	}
	if err := f.showPlans(ctx, j, study, show); err != nil {
		return err
	}
	for _, name := range f.why {
		text, err := study.Why(name, show)
		if err != nil {
			return err
		}
		fmt.Fprint(j.out, "\n", text)
	}
	return nil
}

func (f *explainFlags) showPlans(ctx context.Context, j *job, study *explain.Study, show explain.Options) error {
	if f.plans == 1 {
		return f.showPlan(ctx, j, study.Plan, study, show)
	}
	plans, gap := study.Cheapest(f.plans), ""
	for i, plan := range plans {
		if f.format == "text" {
			fmt.Fprintf(j.out, "%splan %d of %d\n", gap, i+1, len(plans))
			gap = "\n"
		}
		if err := f.showPlan(ctx, j, plan, study, show); err != nil {
			return err
		}
	}
	return nil
}

// showPlan needs a study for HTML only.
func (f *explainFlags) showPlan(
	ctx context.Context, j *job, plan *physical.Plan, study *explain.Study, show explain.Options,
) error {
	if f.analyze != "" {
		result, err := f.measure(ctx, j, plan)
		if err != nil {
			return err
		}
		show.Measured, show.Report = result.Nodes, result.Report
	}
	switch f.format {
	case "json":
		return explain.JSON(j.out, plan, show)
	case "dot":
		return explain.DOT(j.out, plan, show)
	case "html":
		return study.HTML(j.out, j.sql, show)
	}
	_, err := io.WriteString(j.out, explain.Text(plan, show))
	return err
}

func (f *explainFlags) measure(ctx context.Context, j *job, plan *physical.Plan) (measure.Result, error) {
	engineName := j.engineFor(f.engine)
	if f.analyze != onOwnEngine || engineName == referenceEngine || j.Writes() {
		result, err := j.runOnReference(ctx, plan)
		if err != nil {
			return measure.Result{}, err
		}
		return measure.Result{Nodes: result.Measured}, nil
	}
	db, err := j.host(ctx, engineName)
	if err != nil {
		return measure.Result{}, err
	}
	params, err := j.Params(j.params)
	if err != nil {
		return measure.Result{}, err
	}
	return measure.Plan(ctx, db, plan, params...)
}
