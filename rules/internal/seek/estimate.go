package seek

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Rows estimates how many rows of g pass conds, and adds nothing to the memo.
func Rows(c *rules.Context, g *group.Group, conds []*scalar.Expr) float64 {
	filter := logical.Filter{Conds: conds}
	return c.Memo.Estimation().Derive(filter, logical.Derive(filter, g.Props), []stats.Relation{g.Estimate()}).Rows()
}

// Fetched estimates how many rows of the table one search along a path finds.
func (s *Search) Fetched(c *rules.Context, table *group.Group, p *Path) float64 {
	var equated scalar.ColSet
	var conds []*scalar.Expr
	for i := range p.terms {
		if t := &p.terms[i]; t.col != 0 && (s.Joins || t.value == nil) {
			equated = equated.With(t.col)
		} else {
			conds = append(conds, t.expr())
		}
	}
	if p.Index.Where != nil {
		for _, cond := range s.condition(p) {
			if !slices.ContainsFunc(conds, cond.Equal) {
				conds = append(conds, cond)
			}
		}
	}
	rows := table.Rows()
	if len(conds) > 0 {
		rows = Rows(c, table, conds)
	}
	if equated.Empty() {
		return rows
	}
	return rows / max(table.Estimate().Distinct(equated), 1)
}

// Clustered estimates the share of the rows in a range of an index that are stored beside the one before. As in
// PostgreSQL it is the square of the first column's correlation, which says little of the rows with one value.
func Clustered(table *group.Group, scan logical.Scan, index *catalog.Index, conds []*scalar.Expr) float64 {
	known, ok := table.Estimate().(interface{ Correlation(scalar.ColID) float64 })
	first := scan.Col(index.Columns[0].Ordinal)
	if !ok || first == 0 || index.Where != nil ||
		len(conds) > 0 && slices.Contains([]scalar.Op{scalar.OpEq, scalar.OpIn, scalar.OpCall, scalar.OpIsNull}, conds[0].Op()) {
		return 0
	}
	return known.Correlation(first) * known.Correlation(first)
}

// Seek returns a path as an operator has it.
func (s *Search) Seek(p *Path, fetched float64) physical.Seek {
	return physical.Seek{
		Index: p.Index, Conds: p.Conds(), Implying: s.proofsOf(p), Fetched: fetched, Covering: s.covers(p),
	}
}

// covers reports whether the index has every column of the scan, or its condition leaves the column one value.
func (s *Search) covers(p *Path) bool {
	for i, ordinal := range s.Scan.Ordinals {
		if !p.Index.Stores(ordinal) && !s.fixes(p, s.Scan.Cols[i]) {
			return false
		}
	}
	return true
}

func (s *Search) fixes(p *Path, col scalar.ColID) bool {
	for n := range p.Answered.All() {
		cond, _ := s.at(n)
		op := cond.Op()
		if p.Index.Where != nil && (cond.Col() == col ||
			(op == scalar.OpEq || op == scalar.OpIsNull || op == scalar.OpNot) && cond.Arg(0).Col() == col) {
			return true
		}
	}
	return false
}
