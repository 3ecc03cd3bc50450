package main

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/stats"
)

// queryFlags are what explain, run and sql have in common.
type queryFlags struct {
	source  sourceFlags
	plan    planFlags
	command string
	// substrait is the path of a plan that stands in place of a query.
	substrait string
	params    []string
	hints     []string
}

func (f *queryFlags) register(cmd *cobra.Command) {
	f.source.register(cmd)
	f.plan.register(cmd)
	cmd.Flags().StringVarP(&f.command, "command", "c", "", "`SQL` to read after the files, if any")
	cmd.Flags().StringVar(&f.substrait, "substrait", "", "`FILE` with a binary Substrait plan, to read after any SQL")
	cmd.Flags().StringArrayVar(&f.params, "param", nil,
		"`VALUE` of $1, which estimates use too; repeat it for $2 and so on; NULL is NULL")
	cmd.Flags().StringArrayVar(&f.hints, "hint", nil,
		"`HINTS` for every query, as in a /*+ ... */ comment: 'Leading(a b c) HashJoin(a b) Rows(a #10)'")
}

// job is one query to deal with.
type job struct {
	*session.Query
	source *source
	// sql is the query's text, and number counts queries from 1.
	sql        string
	number     int
	isLast     bool
	options    weir.Options
	optimizers map[string]*weir.Optimizer
	params     []string
	hints      []hint.Hint
	out        *bufio.Writer
}

// eachQuery carries out the statements of the input in order, and hands the queries to handle.
// It stops at the first error.
func (f *queryFlags) eachQuery(
	cmd *cobra.Command,
	paths []string,
	handle func(context.Context, *job) error,
) (err error) {
	options, err := f.plan.options()
	if err != nil {
		return err
	}
	hints, err := hint.Parse(strings.Join(f.hints, " "))
	if err != nil {
		return wrongCall{err}
	}
	scripts, err := f.readInput(cmd, paths)
	if err != nil {
		return err
	}
	src, err := f.source.open(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, src.close()) }()
	var all []frontend.Statement
	for _, s := range scripts {
		all = append(all, frontend.Split(s.text)...)
	}
	if err := src.Foresee(cmd.Context(), all); err != nil {
		return err
	}
	if !cmd.Flags().Changed("workers") {
		options.Workers = 0 // an engine may know its own number
	}
	options.Estimator = stats.New(src)
	j := &job{
		source: src, options: options, optimizers: map[string]*weir.Optimizer{},
		params: f.params, hints: hints, out: bufio.NewWriter(cmd.OutOrStdout()),
	}
	for _, s := range scripts {
		for _, statement := range frontend.Split(s.text) {
			all = all[1:]
			j.isLast = len(all) == 0 && f.substrait == ""
			err := j.exec(cmd.Context(), statement, handle)
			if _, wrong := errors.AsType[wrongCall](err); wrong {
				return err
			} else if err != nil {
				return s.blame(statement, err)
			}
		}
	}
	if f.substrait == "" {
		return nil
	}
	plan, err := readScript(cmd.Context(), f.substrait, cmd.InOrStdin())
	if err != nil {
		return err
	}
	return j.execSubstrait(cmd.Context(), plan, handle)
}

func (j *job) exec(
	ctx context.Context,
	statement frontend.Statement,
	handle func(context.Context, *job) error,
) (err error) {
	exec := j.source.Exec
	if j.isLast { // an INSERT there fills no table for a query, so it is what the user asks about
		exec = j.source.Bind
	}
	j.Query, err = exec(ctx, statement)
	if err != nil || j.Query == nil {
		return err
	}
	return j.deal(ctx, statement.Text(), handle)
}

// deal hands the current query to handle.
func (j *job) deal(ctx context.Context, sql string, handle func(context.Context, *job) error) error {
	if err := j.source.checkStats(j.Tables); err != nil {
		return err
	}
	j.Hints = append(j.Hints, j.hints...)
	if values, err := j.Params(j.params); err == nil && len(values) > 0 { // whoever needs them reports an error
		j.Query.Query = j.Expecting(values...)
	}
	j.sql, j.number = sql, j.number+1
	return errors.Join(handle(ctx, j), j.out.Flush())
}

// separate leaves an empty line between the outputs of two queries.
func (j *job) separate() {
	if j.number > 1 {
		_ = j.out.WriteByte('\n') // Flush reports a failure
	}
}

func (f *queryFlags) readInput(cmd *cobra.Command, paths []string) ([]script, error) {
	inline := cmd.Flags().Changed("command")
	if len(paths) == 0 && !inline && f.substrait == "" {
		paths = []string{"-"}
	}
	scripts, err := readScripts(cmd, paths)
	if inline {
		scripts = append(scripts, script{text: f.command})
	}
	return scripts, err
}

func readScripts(cmd *cobra.Command, paths []string) ([]script, error) {
	var scripts []script
	for _, path := range paths {
		s, err := readScript(cmd.Context(), path, cmd.InOrStdin())
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, s)
	}
	return scripts, nil
}
