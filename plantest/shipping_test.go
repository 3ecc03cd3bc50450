package plantest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

var shipped = flag.String("shipped", "../testdata", "the golden files whose queries are to be stored and replayed")

// The golden plans have every operator and form that Weir makes, so they show if one cannot be stored or replayed.
func TestGoldenPlansAreStoredAndReplayed(t *testing.T) {
	paths, err := Files(*shipped)
	require.NoError(t, err)
	plans := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		file, err := slt.Parse(string(text))
		require.NoError(t, err)
		r := newRunner(t.Context(), Options{})
		for _, record := range file.Records {
			switch {
			case record.Skipped, record.Fails:
			case record.Kind == slt.Plan, record.Kind == slt.Query:
				plans++
				assert.NoError(t, r.ship(record), "%s:%d", path, record.Line)
			case record.Kind != slt.Memo:
				_ = r.run(record) // the golden test tells of a failure
			}
		}
	}
	t.Logf("%d plans", plans)
	assert.Positive(t, plans)
}

func (r *runner) ship(record *slt.Record) error {
	q, err := r.bindOne(record)
	if err != nil {
		return nil //nolint:nilerr // the golden test tells of it
	}
	plan, err := r.plan(q, r.settings.Workers)
	if err != nil {
		return err
	}
	data, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	back, err := weir.DecodePlan(data, weir.DecodeOptions{})
	if err != nil {
		return err
	}
	if err := compare(&slt.Record{Kind: slt.Plan, Expected: planLines(plan)}, planLines(back)); err != nil {
		return err
	}
	if record.Kind == slt.Query && !q.Writes() && !q.Root.Props().Traits.Has(scalar.Volatile|scalar.Stable) {
		want, got := r.outcome(q, plan), r.outcome(q, back)
		if want != got {
			return fmt.Errorf("it gave %.200s, and gives %.200s", want, got)
		}
	}
	// Without the SQL, the query takes the stored form.
	_, err = Capture(r.ctx, Case{Query: q.Query, Stats: r.db}, Options{Optimizer: r.settings})
	return err
}

func (r *runner) outcome(q *session.Query, plan *physical.Plan) string {
	params, err := q.Params(r.params)
	if err != nil {
		return err.Error()
	}
	result, err := r.db.Run(r.ctx, plan, params...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(result.Rows)
}
