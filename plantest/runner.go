package plantest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/stats"
)

// runner is the state of one file.
type runner struct {
	ctx      context.Context
	options  Options
	db       *session.Session
	injected stats.Set
	// estimator is the optimizer's, before any estimates are given.
	estimator stats.Estimator
	// given is the last query that the file has in the stored form, as givenText.
	given     *session.Query
	givenText string

	// settings are the optimizer's, as the file has changed them; optimizers has one for each number of workers.
	settings   weir.Options
	optimizers map[int]*weir.Optimizer
	params     []string
	// expects lets estimates see the params.
	expects bool
	layout  slt.Layout

	// fired and normalized are what was observed of the last optimization.
	fired      map[string]bool
	normalized *logical.Query
	rewritten  int
}

func newRunner(ctx context.Context, o Options) *runner {
	if o.Optimizer.Rules == nil {
		o.Optimizer.Rules = weir.DefaultRules()
	}
	r := &runner{ctx: ctx, options: o, settings: o.Optimizer, optimizers: map[int]*weir.Optimizer{},
		fired: map[string]bool{}}
	r.db = session.New(session.Options{Stats: &r.injected, Rules: o.Optimizer.Rules, Functions: o.Functions,
		Extensions: o.Extensions})
	r.settings.Observer, r.settings.Workers = r.observe, max(o.Optimizer.Workers, 1)
	if o.Estimator != nil {
		r.settings.Estimator = o.Estimator(r.db)
	} else if r.settings.Estimator == nil {
		r.settings.Estimator = stats.New(r.db)
	}
	r.estimator = r.settings.Estimator
	return r
}

func (r *runner) run(record *slt.Record) error {
	clear(r.fired)
	switch record.Kind {
	case slt.Set:
		return r.set(record.Args)
	case slt.HashThreshold:
		return r.set(append([]string{string(slt.HashThreshold)}, record.Args...))
	case slt.Stats:
		return r.inject(record)
	case slt.Given:
		return r.give(record)
	}
	if record.Fails {
		return errors.Join(expectError(record, r.statements(record)), r.checkRules(record))
	}
	if record.Kind == slt.Statement {
		return errors.Join(r.statements(record), r.checkRules(record))
	}
	q, err := r.bindOne(record)
	switch {
	case err != nil:
		return err
	case record.Kind == slt.Query:
		return r.query(record, q)
	}
	text, err := r.show(record, q)
	if err != nil {
		return err
	}
	return errors.Join(r.checkRules(record), r.expect(record, strings.Split(strings.TrimSuffix(text, "\n"), "\n")))
}

func (r *runner) statements(record *slt.Record) error {
	for _, statement := range frontend.Split(record.Body) {
		q, err := r.checked(r.db.Exec(r.ctx, statement))
		if err == nil && q != nil {
			_, _, err = r.answer(q, r.settings.Workers)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) bindOne(record *slt.Record) (*session.Query, error) {
	if r.given != nil && record.Body == r.givenText {
		r.normalized = r.given.Query
		return r.given, nil
	}
	statements := frontend.Split(record.Body)
	if len(statements) != 1 || !statements[0].IsQuery() && !statements[0].IsChange() {
		return nil, fmt.Errorf("a %s record must hold one query", record.Kind)
	}
	return r.checked(r.db.Bind(r.ctx, statements[0]))
}

func (r *runner) checked(q *session.Query, err error) (*session.Query, error) {
	if err != nil || q == nil {
		return nil, err
	}
	if values, err := q.Params(r.params); err == nil && r.expects {
		q.Query = q.Expecting(values...)
	}
	r.normalized = q.Query
	return q, malformed("bound query", validate.Query(q.Query))
}

// internalError starts the message of a fault in Weir, as opposed to one in the SQL.
const internalError = "internal error"

func malformed(what string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: malformed %s: %w", internalError, what, err)
	}
	return nil
}

func expectError(record *slt.Record, err error) error {
	if err == nil {
		return errors.New("succeeded, but an error was expected")
	}
	if record.Pattern == "" {
		if _, faultyRule := errors.AsType[*rules.Error](err); faultyRule ||
			strings.Contains(err.Error(), internalError) ||
			strings.HasPrefix(err.Error(), "panic: ") {
			return err
		}
		return nil
	}
	// A pattern that is no regular expression is plain text.
	if matches, _ := regexp.MatchString(record.Pattern, err.Error()); matches ||
		strings.Contains(err.Error(), record.Pattern) {
		return nil
	}
	return fmt.Errorf("the error does not match %q: %w", record.Pattern, err)
}

func (r *runner) observe(e rules.Event) {
	validate.Observe(e)
	if e.Kind == rules.Fired {
		r.fired[e.Rule.Name()] = true
	}
	if e.Query != nil {
		r.normalized = e.Query
	}
	if observe := r.options.Optimizer.Observer; observe != nil {
		observe(e)
	}
}

func (r *runner) optimizer(workers int) (optimizer *weir.Optimizer, err error) {
	optimizer = r.optimizers[workers]
	if optimizer == nil {
		settings := r.settings
		settings.Workers = workers
		optimizer, err = weir.New(settings)
		r.optimizers[workers] = optimizer
	}
	return optimizer, err
}

func (r *runner) plan(q *session.Query, workers int) (*physical.Plan, error) {
	optimizer, err := r.optimizer(workers)
	if err != nil {
		return nil, err
	}
	plan, err := optimizer.Optimize(r.ctx, q.Query)
	if err != nil {
		return nil, err
	}
	if err := validate.Plan(plan); err != nil {
		return nil, fmt.Errorf("%w\n%s", malformed("plan", err), explain.Text(plan, explain.Options{}))
	}
	return plan, nil
}

// checkRules holds the last optimization to the record's fires and never lines.
func (r *runner) checkRules(record *slt.Record) error {
	if len(record.Fires)+len(record.Never) == 0 {
		return nil
	}
	_, err := weir.New(weir.Options{Rules: r.settings.Rules, Disable: slices.Concat(record.Fires, record.Never)})
	if err != nil {
		return err
	}
	for _, name := range record.Fires {
		if !r.fired[name] {
			err = errors.Join(err, fmt.Errorf("rule %s did not fire", name))
		}
	}
	for _, name := range record.Never {
		if r.fired[name] {
			err = errors.Join(err, fmt.Errorf("rule %s fired", name))
		} else if slices.Contains(r.settings.Disable, name) {
			err = errors.Join(err, fmt.Errorf("rule %s is switched off, so its not firing shows nothing", name))
		}
	}
	return err
}
