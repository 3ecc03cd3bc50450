package plantest

import (
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// recordedSource answers as a table's source did when a plan was captured. It refuses any other request.
type recordedSource struct {
	Table   catalog.Name
	Answers map[string]catalog.Answer
	// live, during a capture, is the table whose source is asked.
	live *catalog.Table
}

func (s *recordedSource) Offer(r catalog.Request) catalog.Answer {
	question := fmt.Sprint("columns ", r.Columns)
	if len(r.Filters) > 0 {
		question += fmt.Sprint(" filters ", r.Filters)
	}
	for _, key := range r.Order {
		question += fmt.Sprintf(" by %d desc=%t nulls-first=%t", key.Ordinal, key.Desc, key.NullsFirst)
	}
	if r.Limit != nil {
		question += " limit " + scalar.Format(r.Limit, nil)
	}
	if s.live != nil {
		r.Table = s.live
		s.Answers[question] = s.live.Source.Offer(r)
	}
	return s.Answers[question]
}
