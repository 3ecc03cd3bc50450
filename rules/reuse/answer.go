package reuse

import (
	"cmp"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
)

// maxViews is how many views are costed for one part of a query.
const maxViews = 4

// answerFromView reads a materialized view in place of the tables that it covers (Goldstein and Larson, 2001). The view
// must have every row that the query keeps, and the columns by which to tell those from the others.
//
//	v = Aggregate sum(x) s by k, d (Filter d > 0 (t))
//	Aggregate sum(x) by u.name (Filter d > 5 (t) ⋈ u)  →  Aggregate sum(s) by u.name (Filter d > 5 (v) ⋈ u)
var answerFromView = rules.Explore("AnswerFromView", func(b *rules.Builder, m rules.Match[logical.Operator]) {
	if b.Query.Views == nil || m.Expr != m.Group().Exprs[0] {
		return
	}
	r := (*rules.State[requests](b.Context))[m.Group().Props]
	// Hints name the tables as they were written.
	if r == nil || b.Unless(len(b.Query.Hints) == 0, "the query has hints") {
		return
	}
	if b.Observed {
		r.explainOthers(b.Context)
	}
	var yielded []*group.Group
	for _, v := range smallestFirst(b, r.candidates) {
		if reason := hopeless(b, v, yielded); reason != "" {
			decline(b.Context, v.MaterializedView, reason)
		} else if tree, reason := r.from(v.MaterializedView, b.Context, b.Columns); tree == nil {
			decline(b.Context, v.MaterializedView, reason)
		} else {
			yielded = append(yielded, b.AddTree(normalize.Subtree(b.Context, tree, m.Group().Props.Cols)))
			b.YieldGroup(yielded[len(yielded)-1])
		}
	}
}).Doc("Read a fresh materialized view in place of the tables that it covers")

func decline(c *rules.Context, v *catalog.MaterializedView, reason string) {
	if c.Observed {
		c.Decline(v.Table.FullName().String() + " is not used: " + reason)
	}
}

type sizedView struct {
	*catalog.MaterializedView
	rows float64
}

func smallestFirst(b *rules.Builder, views []*catalog.MaterializedView) []sizedView {
	sized := make([]sizedView, len(views))
	for i, v := range views {
		sized[i].MaterializedView = v
		if scan := (logical.Scan{Table: v.Table}); len(views) > 1 {
			sized[i].rows = b.Memo.Estimation().Derive(scan, logical.Derive(scan), nil).Rows()
		}
	}
	slices.SortStableFunc(sized, func(a, b sizedView) int { return cmp.Compare(a.rows, b.rows) })
	return sized
}

// hopeless returns why a view is not worth matching after smaller ones have been yielded, or nothing.
func hopeless(b *rules.Builder, v sizedView, yielded []*group.Group) string {
	if len(yielded) == 0 || b.Exhaustive {
		return ""
	}
	if len(yielded) == maxViews {
		return "enough smaller views serve"
	}
	if t := v.Table; len(t.Indexes)+len(t.SpecialIndexes) == 0 && t.Source == nil {
		scan := b.Price(physical.TableScan{Scan: logical.Scan{Table: t}}, cost.Flow{Rows: v.rows}) / float64(b.Workers)
		for _, g := range yielded {
			if b.Cost(rules.Drain(g, physical.Required{})) <= scan {
				return "to scan it would cost more than the answer from a smaller view"
			}
		}
	}
	return ""
}

// explainOthers says why each view over the request's tables is no candidate.
func (r *request) explainOthers(c *rules.Context) {
	// Whether anybody watches must not change the plan, nor the numbers of its columns.
	scratch, seen := c.Columns.Fork(), map[*catalog.MaterializedView]bool{}
	for _, t := range r.tables {
		if t.Table == nil {
			continue
		}
		for _, v := range c.Query.Views.MaterializedViews(t.Table.FullName()) {
			if seen[v] || slices.Contains(r.candidates, v) {
				continue
			}
			seen[v] = true
			reason := unfit(c.Query.Views, v)
			if reason == "" {
				_, reason = r.from(v, c, scratch)
			}
			decline(c, v, cmp.Or(reason, unlike))
		}
	}
}

// unlike is said of a view that only its outline has ruled out.
const unlike = "its columns or conditions are not written as the query's are"

// unfit returns why a view answers no query at all, or nothing.
func unfit(views catalog.Materializer, v *catalog.MaterializedView) string {
	d, ok := v.Definition.(*definition)
	switch {
	case !ok:
		return "weir.NewMaterializedView has not made it"
	case d.flaw != "":
		return d.flaw
	case v.Table.Denied || v.Table.HidesRows():
		return "the user may not read all of it"
	case !views.IsFresh(v):
		return "it is not known to be fresh"
	}
	return ""
}
