package reuse

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// A request is a part of a query that reads tables with materialized views.
type request struct {
	*summary
	needs outline
	// candidates are the fresh views whose outlines admit it.
	candidates []*catalog.MaterializedView
}

// requests are those of a query, by the properties of their groups.
type requests map[*logical.Props]*request

// findRequests looks for them before the search, since only the whole plan tells which columns are read.
var findRequests = rules.Pass("FindViews", func(c *rules.Context, q *logical.Query) error {
	if q.Views != nil && c.Enabled(answerFromView) {
		*rules.State[requests](c) = requests{}
		q.Root = noteRequests(c, q.Root, q.Needs(), len(q.Hints) == 0)
	}
	return nil
})

// noteRequests finds the requests in n, of which only the live columns are read. A view may lack the others, so
// a request that has some is put under a projection, if the plan may be changed there.
func noteRequests(c *rules.Context, n *logical.Node, live scalar.ColSet, changes bool) *logical.Node {
	_, projects := n.Op.(logical.Project)
	if projects || !changes {
		live = n.Props().Cols
	}
	if s := requestAt(c, n, live); s != nil {
		return s.note(c, n, live)
	}
	switch op := n.Op.(type) {
	case logical.With, logical.Recursive, logical.Join, logical.Apply, logical.Filter, logical.Host:
		// CTEs point to their definitions, and a projection would divide a region of joins.
		changes = false
	case logical.Project:
		live = op.Pass
	}
	live = live.Union(n.Op.Reads())
	return n.MapInputs(func(input *logical.Node) *logical.Node {
		return noteRequests(c, input, live.Intersect(input.Props().Cols), changes && isPlain(n.Op))
	})
}

// isPlain reports whether an operator is known to read no more of its inputs than it says.
func isPlain(op logical.Operator) bool {
	switch op.(type) {
	case logical.Project, logical.Aggregate, logical.GroupingSets, logical.Limit, logical.PartitionLimit,
		logical.Window, logical.UnionAll, logical.Fence:
		return true
	}
	return false
}

// requestAt returns nil unless n is a summary of some table that may be computed in another way.
func requestAt(c *rules.Context, n *logical.Node, live scalar.ColSet) *request {
	// What reads a CTE may enter the memo only once.
	if p := n.Props(); p.Traits.Has(scalar.Volatile|scalar.SideEffects) || !p.Producers.Empty() || !isSummary(n) {
		return nil
	}
	s := summaryOf(c.Columns, n, live)
	if !slices.ContainsFunc(s.tables, func(t table) bool { return t.Table != nil }) || s.isOrdered() {
		return nil
	}
	return &request{summary: s}
}

// isSummary spares taking apart the operators that are none.
func isSummary(n *logical.Node) bool {
	switch n.Op.(type) {
	case logical.Project, logical.Aggregate, logical.GroupingSets, logical.Filter, logical.Join, logical.Scan:
		return true
	}
	return false
}

// note finds the request's candidates, and the requests below it. It returns what stands for n.
func (r *request) note(c *rules.Context, n *logical.Node, live scalar.ColSet) *logical.Node {
	whole := len(r.tables) <= maxTables &&
		!slices.ContainsFunc(r.tables, func(t table) bool { return t.Table == nil && normalize.HasCTE(t.input) })
	for _, t := range r.tables {
		if t.Table == nil || t.kind != logical.InnerJoin || !whole {
			noteRequests(c, t.input, scalar.ColSet{}, false)
		}
	}
	if !whole {
		return n
	}
	r.needs = r.outline(c.Columns)
	for i, t := range r.tables {
		if t.Table != nil {
			r.addCandidates(c.Query.Views, i)
		}
	}
	if r.candidates != nil && live != n.Props().Cols {
		n = logical.New(logical.Project{Pass: live}, n)
	}
	(*rules.State[requests](c))[n.Props()] = r
	return n
}

// addCandidates adds the views whose anchor may be one of the request's tables.
func (r *request) addCandidates(views catalog.Materializer, table int) {
	earlier := r.candidates
	for _, v := range views.MaterializedViews(r.tables[table].Table.FullName()) {
		d, ok := v.Definition.(*definition)
		if ok && d.outline.admits(&r.needs, &r.needs.reads[table]) && unfit(views, v) == "" &&
			!slices.Contains(earlier, v) {
			r.candidates = append(r.candidates, v)
		}
	}
}
