package steer

import (
	"slices"

	"github.com/weir/weir/hint"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/stats"
)

// A sizer corrects the sizes of a join tree's subsets. A set without a hint of its own takes the corrections of the
// largest hinted sets within it that do not overlap, and of the inputs outside those.
type sizer struct {
	base   stats.JoinSizer
	joins  []stats.TreeJoin
	inputs []*relation
	// hinted lists the keys of hints, largest first.
	hinted []joinorder.Set
	hints  map[joinorder.Set]hint.Rows
	known  map[joinorder.Set]float64
}

// Joins implements stats.Estimation.
func (e *estimation) Joins(tree stats.JoinTree) stats.JoinSizer {
	s := &sizer{
		joins: slices.Clone(tree.Joins),
		hints: map[joinorder.Set]hint.Rows{},
		known: map[joinorder.Set]float64{},
	}
	plain, reads := slices.Clone(tree.Inputs), make([]joinorder.Set, len(tree.Inputs))
	for i, input := range tree.Inputs {
		r := input.Relation.(*relation)
		s.inputs = append(s.inputs, r)
		plain[i].Relation = r.base
		if !r.altered {
			reads[i] = r.reads
		}
	}
	s.base = e.base.Joins(stats.JoinTree{Inputs: plain, Joins: tree.Joins})
	for _, wanted := range e.joined {
		if set, found := cover(reads, wanted); found == wanted && set.Len() > 1 {
			s.hinted, s.hints[set] = append(s.hinted, set), e.rows[subject{reads: wanted}]
		}
	}
	return s
}

// Rows implements stats.JoinSizer.
func (s *sizer) Rows(set joinorder.Set) float64 {
	rows, ok := s.known[set]
	if ok {
		return rows
	}
	h, hinted := s.hints[set]
	if !hinted || h.Change != hint.SetTo {
		rows = scaled(s.base.Rows(set), s.inherited(set))
	}
	if hinted {
		rows = applyHint(rows, h)
	}
	s.known[set] = rows
	return rows
}

// inherited returns the product of the corrections within a set. A semi or anti join is not in proportion to its right
// side, whose corrections are left out.
func (s *sizer) inherited(set joinorder.Set) float64 {
	open, factor := set, 1.0
	for _, j := range s.joins {
		if kind := j.Op.Kind; kind != logical.InnerJoin && kind != logical.FullJoin && set.Intersects(j.Left) {
			open = open.Minus(j.Right)
		}
	}
	taken := joinorder.Set{}
	for _, part := range s.hinted {
		if part != set && part.SubsetOf(set) && part.Intersects(open) && !part.Intersects(taken) {
			factor, taken = factor*ratio(s.Rows(part), s.base.Rows(part)), taken.Union(part)
		}
	}
	for _, j := range slices.Backward(s.joins) {
		padded := set.Intersect(j.Right)
		if j.Op.Kind == logical.LeftJoin && j.Left.Intersects(open) && !padded.Empty() && !padded.Intersects(taken) {
			// However few rows match, those of the left side remain.
			least := ratio(s.base.Rows(j.Left), s.base.Rows(j.Left.Union(j.Right)))
			factor, taken = factor*max(ratio(s.Rows(padded), s.base.Rows(padded)), min(least, 1)), taken.Union(padded)
		}
	}
	for i := range open.Minus(taken).All() {
		factor *= s.inputs[i].factor()
	}
	return factor
}

// sizeJoin sizes a join of the memo as the enumerator would.
func (e *estimation) sizeJoin(join *relation) float64 {
	open := func(r *relation, _ bool) (logical.Operator, []*relation, *logical.Props) {
		if r.join == nil {
			return nil, nil, r.props
		}
		return *r.join, []*relation{r.left, r.right}, nil
	}
	var region logical.Region[*relation]
	region.Flatten(*join.join, []*relation{join.left, join.right}, open)
	tree := stats.JoinTree{Joins: region.Steps}
	for _, r := range region.Inputs {
		tree.Inputs = append(tree.Inputs, stats.JoinInput{Relation: r, Props: r.props})
	}
	return e.Joins(tree).Rows(region.All())
}
