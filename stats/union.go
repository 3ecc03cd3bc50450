package stats

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// union is a UnionAll, or with one input a CTE's consumer.
type union struct {
	relation
	cols   []scalar.ColID
	from   [][]scalar.ColID
	inputs []*relation
}

func (u *union) estimateRows() float64 {
	rows := 0.0
	for _, input := range u.inputs {
		rows += input.Rows()
	}
	return rows
}

// estimateColumn takes the arms' values from one domain, unless they are constants, which mostly tell the arms apart.
func (u *union) estimateColumn(id scalar.ColID) column {
	k := slices.Index(u.cols, id)
	if len(u.inputs) == 1 {
		return u.inputs[0].columnOrUnknown(u.from[0][k])
	}
	var out column
	var constants []Frequency
	var largest, distinct, domain, nulls float64
	for i, input := range u.inputs {
		c, share := input.columnOrUnknown(u.from[i][k]), input.Rows()/max(u.Rows(), 1)
		if i == 0 || share > largest {
			out, largest = c, share
		}
		distinct, domain, nulls = distinct+c.distinct, max(domain, c.domain), nulls+c.nulls*share
		if c.values != nil && c.values.Distinct == 1 && len(c.values.Frequent) == 1 {
			constants = append(constants, Frequency{c.values.frequentAt(0), share})
		}
	}
	if len(constants) == len(u.inputs) {
		return columnOfConstants(constants)
	}
	if domain == 1 {
		domain = distinct
	}
	if out.span != nil || len(constants) > 0 {
		out.values, out.span, out.kept = nil, nil, 1
	}
	out.distinct, out.domain, out.nulls = min(distinct, domain), domain, nulls
	return out
}

func columnOfConstants(constants []Frequency) column {
	slices.SortStableFunc(constants, func(a, b Frequency) int { return a.Value.Compare(b.Value) })
	merged := constants[:1]
	for _, f := range constants[1:] {
		if last := &merged[len(merged)-1]; last.Value.Compare(f.Value) == 0 {
			last.Fraction += f.Fraction
		} else {
			merged = append(merged, f)
		}
	}
	c := countedColumn(float64(len(merged)))
	c.values = &Column{Distinct: c.distinct, Frequent: merged}
	return c
}

func (u *union) estimateGroups(cols scalar.ColSet) float64 {
	count := 0.0
	for i, input := range u.inputs {
		from := make([]scalar.ColID, 0, 16)
		for k, id := range u.cols {
			if cols.Has(id) {
				from = append(from, u.from[i][k])
			}
		}
		count += input.Distinct(scalar.Cols(from...))
	}
	if len(u.inputs) == 1 {
		return count
	}
	return min(count, u.independentGroups(cols))
}
