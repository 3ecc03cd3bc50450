package plantest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/internal/stored"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/stats"
)

// give takes a record that a capture has written in place of a database, an estimator or a cost model.
func (r *runner) give(record *slt.Record) (err error) {
	what := strings.Join(record.Args, " ")
	switch what {
	case "query":
		err = r.giveQuery(record.Body)
	case "statistics":
		err = r.giveStatistics(record.Body)
	case "sources":
		err = r.giveSources(record.Body)
	case "profile":
		err = r.giveProfile(record.Body)
	case "estimates":
		err = r.giveEstimates(record.Body)
	default:
		return fmt.Errorf("given takes query, statistics, sources, profile or estimates, not %q", what)
	}
	if err != nil {
		return fmt.Errorf("given %s: %w", what, err)
	}
	clear(r.optimizers)
	return nil
}

func (r *runner) giveProfile(text string) error {
	profile, err := cost.ParseProfile([]byte(text))
	if err == nil {
		r.settings.CostModel = profile
	}
	return err
}

// giveEstimates has the optimizer take those of a record in place of its own.
func (r *runner) giveEstimates(text string) error {
	given, err := parseEstimates(text)
	if err != nil {
		return err
	}
	r.settings.Estimator = tap{r.estimator, func(question string, figure float64) float64 {
		if recorded, ok := given[question]; ok {
			return recorded
		}
		return figure
	}}
	return nil
}

func (r *runner) giveStatistics(text string) error {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return err
	}
	var set stats.Set
	if err := set.UnmarshalBinary(data); err != nil {
		return err
	}
	for _, name := range set.Names() {
		r.injected.Put(name, set.Get(name))
	}
	return nil
}

func (r *runner) giveSources(text string) error {
	var sources []recordedSource
	if err := json.Unmarshal([]byte(text), &sources); err != nil {
		return err
	}
	for i := range sources {
		if err := r.attach(&sources[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) attach(source *recordedSource) error {
	t, err := r.tableNamed(source.Table)
	if err != nil {
		return err
	}
	t.Source = source
	if source.Name != "" {
		t.Source = recordedQuerySource{source}
	}
	return nil
}

// giveQuery reads a bound query, and declares its tables.
func (r *runner) giveQuery(text string) (err error) {
	// An operator with a part missing panics when it is first looked at.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("it is incomplete: %v", value)
		}
	}()
	known := stored.Known{
		Types: slices.Concat(r.options.Types, []any{fulltext.Scan{}}), Functions: fulltext.Functions(),
		Collations: r.options.Collations,
	}
	for _, f := range r.options.Functions {
		known.Functions = append(known.Functions, f.Func)
	}
	read, err := stored.UnmarshalQuery([]byte(text), known)
	if err != nil {
		return err
	}
	if err := wellFormed(read.Query); err != nil {
		return err
	}
	if len(read.Views) > 0 {
		read.Query.Views, err = materialize(read.Views)
		if err != nil {
			return err
		}
	}
	r.givenText, r.given = text, session.QueryOf(read.Query)
	for _, t := range r.given.WithViews() {
		r.db.Define(t)
	}
	return nil
}

func wellFormed(q *logical.Query) error {
	if q == nil || q.Root == nil || q.Columns == nil {
		return errors.New("it has no plan or no columns")
	}
	if err := validate.Outline(q); err != nil {
		return err
	}
	return validate.Query(q)
}

func materialize(views []stored.View) (*catalog.Memory, error) {
	all := catalog.NewMemory()
	for _, v := range views {
		view, err := weir.NewMaterializedView(v.Table, v.Definition)
		if err != nil {
			return nil, err
		}
		all.PutMaterialized(view)
	}
	return all, nil
}
