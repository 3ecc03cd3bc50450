package plantest

import (
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// recordedSource answers as a table's source did when a plan was captured. It refuses any other request.
type recordedSource struct {
	Table   catalog.Name
	Answers map[string]catalog.Answer
	// Name and Queries are those of a logical.QuerySource.
	Name    string                         `json:",omitempty"`
	Queries map[string]logical.QueryAnswer `json:",omitempty"`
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

// recordedQuerySource is a recordedSource that also takes joins and aggregates.
type recordedQuerySource struct{ *recordedSource }

func (s recordedQuerySource) SourceName() string { return s.Name }

func (s recordedQuerySource) OfferQuery(root *logical.Node, columns *logical.Columns) logical.QueryAnswer {
	d := logical.Description{ColName: func(col scalar.ColID) string { return columns.Get(col).Name }}
	physical.SourceQuery{Root: root}.Describe(&d)
	if s.live != nil {
		s.Queries[d.String()] = s.live.Source.(logical.QuerySource).OfferQuery(root, columns)
	}
	return s.Queries[d.String()]
}
