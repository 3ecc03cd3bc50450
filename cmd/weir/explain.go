package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
)

// maxPlans bounds --plans, since each group of the memo keeps that many.
const maxPlans = 1000

type explainFlags struct {
	queryFlags
	format, engine                           string
	analyze, noCosts, memo, rewrites, counts bool
	why                                      []string
	plans, width                             int
}

func explainCommand() *cobra.Command {
	f := &explainFlags{format: "text", engine: referenceEngine}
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
	addChoice(cmd, &f.format, "format", "form of the output", "text", "json", "dot", "html")
	addChoice(cmd, &f.engine, "engine", "plan with this engine's costs and operators", referenceEngine, duckdbEngine, postgresEngine, trinoEngine)
	flags := cmd.Flags()
	flags.BoolVar(&f.analyze, "analyze", false, "run the plan on the reference engine, and show the actual rows")
	flags.BoolVar(&f.noCosts, "no-costs", false, "leave estimated rows and costs out (text, dot)")
	flags.BoolVar(&f.memo, "memo", false, "show the memo, with every alternative that was costed (text, dot)")
	flags.BoolVar(&f.rewrites, "rewrites", false, "show each rewrite as a diff (text)")
	flags.StringSliceVar(&f.why, "why", nil, "tell why these rules did not fire, or what became of their work (`RULE,...`; text)")
	flags.BoolVar(&f.counts, "search", false, "add the search's counts and each rule's time (json)")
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
	} {
		if flag.given && !slices.Contains(flag.formats, f.format) {
			return wrongCallf("--%s does not go with --format %s; try --format %s", flag.name, f.format, flag.formats[0])
		}
	}
	if f.plans < 1 || f.plans > maxPlans {
		return wrongCallf("--plans must be between 1 and %d", maxPlans)
	}
	if f.width < 1 {
		return wrongCallf("--width must be at least 1")
	}
	if len(f.why) > 0 {
		if _, err := rules.NewSet(weir.DefaultRules(), f.why...); err != nil {
			return wrongCall{err}
		}
	}
	return nil
}

// study is a query's plans, and how they were found if a flag asks for that.
type study struct {
	plans   []*physical.Plan
	show    explain.Options
	options weir.Options
	result  *search.Result
	trace   *explain.Trace
}

func (f *explainFlags) explain(ctx context.Context, j *job) error {
	if f.format == "html" && j.number > 1 {
		return wrongCallf("--format html shows one query, and the input has more")
	}
	s, err := f.study(ctx, j)
	if err != nil {
		return err
	}
	if f.format == "dot" && f.memo {
		return explain.MemoDOT(j.out, s.result)
	}
	if f.format == "text" {
		j.separate()
	}
	if f.rewrites {
		fmt.Fprint(j.out, s.trace.Rewrites())
	}
	if f.memo {
		fmt.Fprintln(j.out, explain.Memo(s.result, s.show))
	}
	for i := range s.plans {
		if err := f.showPlan(ctx, j, s, i); err != nil {
			return err
		}
	}
	for _, name := range f.why {
		fmt.Fprint(j.out, "\n", s.why(name))
	}
	return nil
}

func (f *explainFlags) study(ctx context.Context, j *job) (s *study, err error) {
	s = &study{show: explain.Options{HideRows: f.noCosts, HideCosts: f.noCosts, Width: f.width, Bind: j.BindTime}}
	if s.options, err = j.optionsFor(ctx, f.engine); err != nil {
		return nil, err
	}
	if f.rewrites || f.counts || len(f.why) > 0 {
		s.trace = explain.NewTrace(j.Query.Query)
		s.options.Observer = s.trace.Observe
	}
	optimizer, err := j.optimizer(f.engine, s.options)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if s.trace == nil && !f.memo && f.plans == 1 && f.format != "html" {
		plan, err := optimizer.Optimize(ctx, j.Query.Query)
		s.plans, s.show.Optimize = []*physical.Plan{plan}, time.Since(start)
		return s, err
	}
	if s.result, err = optimizer.Search(ctx, j.Query.Query); err != nil {
		return nil, err
	}
	s.plans, s.show.Optimize = []*physical.Plan{s.result.Plan}, time.Since(start)
	if f.plans > 1 {
		s.plans = s.result.Cheapest(f.plans)
	}
	if f.counts {
		s.show.Counts = s.trace.Counts(s.result)
	}
	return s, nil
}

func (f *explainFlags) showPlan(ctx context.Context, j *job, s *study, i int) error {
	plan, show := s.plans[i], s.show
	if f.analyze {
		result, err := j.runOnReference(ctx, plan)
		if err != nil {
			return err
		}
		show.Actual = result.Actual
	}
	switch f.format {
	case "json":
		return explain.JSON(j.out, plan, show)
	case "dot":
		return explain.DOT(j.out, plan, show)
	case "html":
		return explain.HTML(j.out, j.sql, s.result, show)
	}
	if i > 0 {
		fmt.Fprintln(j.out)
	}
	if f.plans > 1 {
		fmt.Fprintf(j.out, "plan %d of %d\n", i+1, len(s.plans))
	}
	_, err := io.WriteString(j.out, explain.Text(plan, show))
	return err
}

func (s *study) why(name string) string {
	if slices.Contains(s.options.Disable, name) {
		return name + " did not fire: it is switched off\n"
	}
	all := weir.DefaultRules()
	i := slices.IndexFunc(all, func(r *rules.Rule) bool { return r.Name() == name && !r.IsPass() })
	return s.trace.Why(all[i], s.result, s.show)
}
