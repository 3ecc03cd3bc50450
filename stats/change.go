package stats

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// changedRows estimates those of a Modify as if every action were taken.
func (e *estimation) changedRows(op logical.Modify, input *relation) float64 {
	switch {
	case op.Verb == logical.Inserts:
		return input.Rows() * float64(len(op.Actions[0].Rows))
	case !op.Pairs() || input.props == nil:
		return input.Rows()
	}
	pairs, scanned := logical.Join{}, logical.Derive(op.Target)
	for _, cond := range op.On {
		if cond.Cols().SubsetOf(scanned.Cols.Union(input.props.Cols)) {
			pairs.Conds = append(pairs.Conds, cond)
		}
	}
	target := e.newScan(op.Target, scanned)
	rows := e.Derive(pairs, logical.Derive(pairs, scanned, input.props), []Relation{target, input}).Rows()
	return max(min(rows, target.Rows()), 1)
}

// shareOf returns the fraction of its table that a sample is expected to have.
func shareOf(op logical.Sample) float64 {
	const usual = 0.1
	if percent := op.Percent(); percent != nil {
		if percent = estimatedConstant(percent); percent.Op() == scalar.OpConst {
			return clamp(percent.Value().Float()/100, 0, 1)
		}
	}
	return usual
}
