package plantest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/internal/stored"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/stats"
)

// Case is a query to capture.
type Case struct {
	Query *logical.Query
	// SQL, if there is any, is the text that the query was bound from. It makes the file easier to read and to edit.
	SQL string
	// Stats are those of the query's tables. They serve the estimator, unless the options have one.
	Stats stats.Source
	// Samples puts the statistics into the file whole, with the values that they hold of the tables' rows.
	Samples bool
}

// Capture plans a query with o.Optimizer, and returns a golden file that gives the same plan with no database. It has
// the schema, the statistics, the options, the query and the plan, and has been run once to make sure.
//
// The command "weir test" runs the file, unless the plan depends on code of yours: a rule, a cost model that is not a
// profile, an enumerator, an operator, or a function or collation that is used while planning. Then o must have that
// code, and [Run] runs the file with the same options but for the estimator.
func Capture(ctx context.Context, query Case, o Options) ([]byte, error) {
	c := &capture{Case: query, ctx: ctx, options: o, heard: estimates{}}
	if err := c.optimize(); err != nil {
		return nil, err
	}
	var err error
	for _, needsCode := range []bool{false, true} {
		for _, write := range []func() (queryText, error){c.asSQL, c.asStored} {
			var file string
			file, err = c.file(write, needsCode)
			if err == nil {
				return []byte(file), nil
			}
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return nil, fmt.Errorf("the plan cannot be replayed; the options may lack a function or collation of yours: %w", err)
}

// capture is the state of one call of Capture.
type capture struct {
	Case
	ctx     context.Context
	options Options
	// tables are those that the plan may read.
	tables []*catalog.Table
	plan   *physical.Plan
	// heard has all that the estimator said while the plan was made.
	heard estimates
}

func (c *capture) optimize() error {
	settings := c.options.Optimizer
	if c.options.Estimator != nil {
		settings.Estimator = c.options.Estimator(c.Stats)
	} else if settings.Estimator == nil {
		settings.Estimator = stats.New(c.Stats)
	}
	settings.Estimator = tap{settings.Estimator, func(question string, figure float64) float64 {
		c.heard[question] = figure
		return figure
	}}
	optimizer, err := weir.New(settings)
	if err != nil {
		return err
	}
	c.plan, err = optimizer.Optimize(c.ctx, c.Query)
	if err == nil {
		c.tables = session.QueryOf(c.Query).WithViews()
	}
	return err
}

// queryText is one way to write the query and its tables.
type queryText struct {
	// schema is the record that declares the tables, and sql the body of the plan's record.
	schema, sql string
}

// asSQL leaves out the lines that would end a record. If they mattered, the plan shows it.
func (c *capture) asSQL() (queryText, error) {
	if strings.TrimSpace(c.SQL) == "" {
		return queryText{}, errors.New("the query has no SQL")
	}
	text := queryText{}
	if len(c.tables) > 0 {
		text.schema = "statement ok\n" + schemaOf(c.tables)
	}
	if len(c.Query.Hints) > 0 && !strings.Contains(c.SQL, "/*+") {
		text.sql = "/*+ " + strings.Trim(fmt.Sprint(c.Query.Hints), "[]") + " */\n"
	}
	for line := range strings.Lines(c.SQL) {
		if bare := strings.TrimSpace(line); bare != "" && bare != "----" {
			text.sql += strings.TrimRight(line, "\r\n") + "\n"
		}
	}
	return text, nil
}

func (c *capture) asStored() (queryText, error) {
	data, err := stored.MarshalQuery(stored.Query{Query: c.Query, Views: c.views()})
	if err != nil {
		return queryText{}, err
	}
	note := "The query and its tables are given as they were bound. These statements are only for you to read:\n" +
		schemaOf(c.tables) + "\n" + c.SQL
	return queryText{schema: comment(note) + "\ngiven query\n" + string(data)}, nil
}

// views returns the materialized views that may answer the query.
func (c *capture) views() (views []stored.View) {
	for i := 0; i < len(c.tables) && c.Query.Views != nil; i++ {
		for _, v := range c.Query.Views.MaterializedViews(c.tables[i].FullName()) {
			definition, ok := v.Definition.(interface{ Bound() *logical.Query })
			isListed := slices.ContainsFunc(views, func(other stored.View) bool { return other.Table == v.Table })
			if ok && !isListed && slices.Contains(c.tables, v.Table) && c.Query.Views.IsFresh(v) {
				views = append(views, stored.View{Table: v.Table, Definition: definition.Bound()})
			}
		}
	}
	return views
}

func comment(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		lines = append(lines, strings.TrimSpace("# "+printable.Escape(line)))
	}
	return strings.Join(lines, "\n")
}

func (c *capture) heading(needsCode bool) string {
	text := "A replay: one plan, with all that it was made from. weir test reproduces it with no database.\n"
	if needsCode {
		text = "A replay: one plan, with all that it was made from but your own code. Run it by plantest.Run, with that.\n"
	}
	if c.Samples {
		return comment(text + "It HOLDS SAMPLED VALUES from the tables' rows, in its statistics.")
	}
	return comment(text + "It holds no sampled values: only the schema, the query, and counts and estimates of rows.")
}

// file returns the replay with the query in one form, or an error unless that gives the plan.
func (c *capture) file(write func() (queryText, error), needsCode bool) (string, error) {
	query, err := write()
	if err != nil {
		return "", err
	}
	statistics, err := c.statistics()
	if err != nil {
		return "", err
	}
	options := Options{MoreRules: c.options.Optimizer.Rules}
	if needsCode {
		options = c.options
		options.Optimizer.Estimator, options.Optimizer.Observer, options.Estimator, options.Rewrite = nil, nil, nil, false
	}
	setup := []string{c.heading(needsCode), query.schema, statistics, settingsOf(c.options.Optimizer, needsCode)}
	test := "plan costs\n" + query.sql + "----\n" + strings.Join(planLines(c.plan), "\n")

	// A rehearsal finds which of the estimator's and the sources' answers the file must have.
	var rehearsal rehearsal
	if err := c.replay(paragraphs(append(setup, test)), options, rehearsal.listen(c)); err != nil {
		return "", err
	}
	answers, err := rehearsal.records()
	if err != nil {
		return "", err
	}
	file := paragraphs(slices.Concat(setup, answers, []string{test}))
	return file, c.replay(file, options, func(*runner) error { return nil })
}

func paragraphs(parts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n\n") + "\n"
}

// replay runs a file whose last record has the query, and fails unless the plan is the captured one to the last digit.
func (c *capture) replay(text string, o Options, beforePlanning func(*runner) error) error {
	file, err := slt.Parse(text)
	if err != nil {
		return err
	}
	r, last := newRunner(c.ctx, o), len(file.Records)-1
	for _, record := range file.Records[:last] {
		if err := r.run(record); err != nil {
			return err
		}
	}
	if err := beforePlanning(r); err != nil {
		return err
	}
	q, err := r.bindOne(file.Records[last])
	if err != nil {
		return err
	}
	plan, err := r.plan(q, r.settings.Workers)
	if err != nil {
		return err
	}
	if err := compare(file.Records[last], planLines(plan)); err != nil {
		return err
	}
	var want, got strings.Builder
	err = errors.Join(explain.JSON(&want, c.plan, explain.Options{}), explain.JSON(&got, plan, explain.Options{}))
	if err == nil && want.String() != got.String() {
		err = errors.New("the plan looks the same, but its figures or the size of its search differ")
	}
	return err
}

func planLines(plan *physical.Plan) []string {
	return strings.Split(strings.TrimSuffix(explain.Text(plan, explain.Options{}), "\n"), "\n")
}
