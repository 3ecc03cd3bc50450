package plantest

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// scriptedSource answers as a `set source` line says.
type scriptedSource struct {
	// answer has all but the filters and the top-N.
	answer catalog.Answer
	topN   catalog.Support
	// A filter gets the support of the first of these that has all its columns.
	guaranteed, bestEffort scalar.ColSet
	// The tables with one name are joined and aggregated together, if that is allowed.
	name              string
	joins, aggregates bool
}

func (s *scriptedSource) SourceName() string { return s.name }

func (s *scriptedSource) OfferQuery(root *logical.Node, _ *logical.Columns) logical.QueryAnswer {
	accepted := (s.joins || !logical.Contains[logical.Join](root)) &&
		(s.aggregates || !logical.Contains[logical.Aggregate](root))
	return logical.QueryAnswer{Accepted: accepted, RowCost: s.answer.RowCost}
}

func (s *scriptedSource) Offer(r catalog.Request) catalog.Answer {
	answer := s.answer
	if len(r.Order) > 0 {
		answer.Limit = s.topN
	}
	answer.Filters = make([]catalog.Support, len(r.Filters))
	for i, cond := range r.Filters {
		if cond.Cols().SubsetOf(s.guaranteed) {
			answer.Filters[i] = catalog.Guaranteed
		} else if cond.Cols().SubsetOf(s.bestEffort) {
			answer.Filters[i] = catalog.BestEffort
		}
	}
	return answer
}

// setSource gives a table a source, or with no more words takes it away.
func (r *runner) setSource(args []string) error {
	if len(args) == 0 {
		return errors.New("a table must be named")
	}
	relation, err := r.db.Catalog().Relation(catalog.Name{Name: args[0]})
	if err != nil {
		return err
	}
	t, ok := relation.(*catalog.Table)
	if !ok {
		return fmt.Errorf("%q is a view", args[0])
	}
	source := &scriptedSource{name: t.Name}
	for _, word := range args[1:] {
		if err := source.set(t, word); err != nil {
			return err
		}
	}
	t.Source = source
	if len(args) == 1 {
		t.Source = nil
	}
	return nil
}

func (s *scriptedSource) set(t *catalog.Table, word string) (err error) {
	switch name, value, _ := strings.Cut(word, "="); name {
	case "columns":
		s.answer.Columns = true
	case "sorted":
		s.answer.Sorted = true
	case "guaranteed":
		s.guaranteed, err = columnsNamed(t, value)
	case "best-effort":
		s.bestEffort, err = columnsNamed(t, value)
	case "limit":
		s.answer.Limit, err = support(value)
	case "top-n":
		s.topN, err = support(value)
	case "in":
		s.name = value
	case "joins":
		s.joins = true
	case "aggregates":
		s.aggregates = true
	case "cost":
		s.answer.RowCost, err = strconv.ParseFloat(value, 64)
	default:
		err = fmt.Errorf("%q is none of columns, guaranteed, best-effort, limit, top-n, sorted, "+
			"in, joins, aggregates and cost", name)
	}
	return err
}

func columnsNamed(t *catalog.Table, list string) (cols scalar.ColSet, err error) {
	for name := range strings.SplitSeq(list, ",") {
		ordinal := t.Ordinal(name)
		if ordinal < 0 {
			return cols, fmt.Errorf("table %s has no column %q", t.Name, name)
		}
		cols = cols.With(scalar.ColID(ordinal + 1))
	}
	return cols, nil
}

func support(word string) (catalog.Support, error) {
	guaranteed, err := either(word, "guaranteed", "best-effort")
	if guaranteed {
		return catalog.Guaranteed, nil
	}
	return catalog.BestEffort, err
}
