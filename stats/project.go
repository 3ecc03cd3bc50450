package stats

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

type project struct {
	relation
	items []logical.Item
	input *relation
}

func (p *project) estimateRows() float64 { return p.input.Rows() }

func (p *project) definition(id scalar.ColID) *scalar.Expr {
	if i := slices.IndexFunc(p.items, func(item logical.Item) bool { return item.Col == id }); i >= 0 {
		return p.items[i].Expr
	}
	return nil
}

func (p *project) estimateColumn(id scalar.ColID) column {
	if e := p.definition(id); e != nil {
		return expression(e, p.input, p.Rows())
	}
	return *p.input.column(id)
}

// estimateGroups counts the passed columns together. Computed ones add no more than the columns that they read would.
func (p *project) estimateGroups(cols scalar.ColSet) float64 {
	var passed, read scalar.ColSet
	computed, bounded := 1.0, true
	for id := range cols.All() {
		switch e := p.definition(id); {
		case e == nil:
			passed = passed.With(id)
		case e.Col() != 0:
			passed = passed.With(e.Col())
		default:
			computed, read = computed*p.column(id).groups(p.Rows()), read.Union(e.Cols())
			bounded = bounded && !e.Traits().Has(scalar.Volatile)
		}
	}
	count := p.input.Distinct(passed) * computed
	if bounded && !read.Empty() {
		count = min(count, p.input.Distinct(passed.Union(read)))
	}
	return count
}

type values struct {
	relation
	op logical.Values
}

func (v *values) estimateRows() float64 { return float64(len(v.op.Rows)) }

func (v *values) estimateColumn(id scalar.ColID) column {
	i := slices.Index(v.op.Cols, id)
	hashes := make([]scalar.Hash, len(v.op.Rows))
	for r, row := range v.op.Rows {
		hashes[r] = row[i].Hash()
	}
	slices.Sort(hashes)
	return countedColumn(float64(len(slices.Compact(hashes))))
}

func (v *values) estimateGroups(cols scalar.ColSet) float64 { return v.independentGroups(cols) }
