package plantest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/physical"
)

// query checks a query's answer on the file's workers, then on each of ResultWorkers.
func (r *runner) query(record *slt.Record, q *session.Query) error {
	if len(q.Output) != len(record.Types) {
		return fmt.Errorf("the query has %d columns, but the record has the %d of %s", len(q.Output), len(record.Types),
			record.Types)
	}
	_, result, err := r.answer(q, r.settings.Workers)
	if err != nil {
		return err
	}
	if err := errors.Join(r.checkRules(record), r.expect(record, record.Answer(result.Rows, r.layout))); err != nil {
		return err
	}
	for _, workers := range r.options.ResultWorkers {
		if workers == r.settings.Workers || q.Writes() {
			continue
		}
		_, result, err = r.answer(q, workers)
		if err == nil {
			err = compare(record, record.Answer(result.Rows, r.layout))
		}
		if err != nil {
			return fmt.Errorf("with workers = %d: %w", workers, err)
		}
	}
	return nil
}

func (r *runner) answer(q *session.Query, workers int) (*physical.Plan, *reference.Result, error) {
	params, err := q.Params(r.params)
	if err != nil {
		return nil, nil, err
	}
	plan, err := r.plan(q, workers)
	if err != nil {
		return nil, nil, err
	}
	result, err := r.db.Run(r.ctx, plan, params...)
	return plan, result, err
}

// show returns the text of a plan or memo record.
func (r *runner) show(record *slt.Record, q *session.Query) (string, error) {
	known := []string{"rows", "costs"}
	if record.Kind == slt.Plan {
		known = append(known, "analyze", "logical")
	}
	for _, word := range record.Args {
		if !slices.Contains(known, word) {
			return "", fmt.Errorf("%s takes %s, not %q", record.Kind, strings.Join(known, ", "), word)
		}
	}
	has := func(word string) bool { return slices.Contains(record.Args, word) }
	options := explain.Options{HideRows: !has("rows") && !has("costs"), HideCosts: !has("costs")}
	switch {
	case record.Kind == slt.Memo:
		return r.memo(q, options)
	case has("analyze"):
		plan, result, err := r.answer(q, r.settings.Workers)
		if err != nil {
			return "", err
		}
		options.Actual = result.Actual
		return explain.Text(plan, options), nil
	}
	plan, err := r.plan(q, r.settings.Workers)
	switch {
	case err != nil:
		return "", err
	case has("logical"):
		return explain.Logical(r.normalized, options), nil
	}
	return explain.Text(plan, options), nil
}

func (r *runner) memo(q *session.Query, options explain.Options) (string, error) {
	optimizer, err := r.optimizer(r.settings.Workers)
	if err != nil {
		return "", err
	}
	result, err := optimizer.Search(r.ctx, q.Query)
	if err != nil {
		return "", err
	}
	return explain.Memo(result, options), nil
}
