package validate

import (
	"errors"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// join checks that every pair of matching rows meets on exactly one worker, and that a row which is kept for its lack
// of a match is judged on one.
func (c *checker) join(out *stream, op logical.Join, buildsLeft bool, left, right *stream) error {
	if op.Kind != logical.FullJoin && !buildsLeft {
		out.keepOrderOf(left)
	}
	switch {
	case c.Workers <= 1, left.lies(single) && right.lies(single):
	case left.lies(anywhere) && right.lies(replicated) && op.Kind != logical.FullJoin:
	case left.lies(replicated) && right.lies(anywhere) && op.Kind == logical.InnerJoin:
		out.spreads = right.spreads
	case !colocated(op, left, right):
		return errors.New("matching rows may lie on different workers")
	}
	if op.Kind == logical.FullJoin {
		if out.spreads = []physical.Distribution{anywhere}; left.lies(single) {
			out.spreads[0] = single
		}
	}
	return nil
}

func colocated(op logical.Join, left, right *stream) bool {
	for _, l := range left.spreads {
		for _, r := range right.spreads {
			if l.Kind == physical.Hashed && r.Kind == physical.Hashed &&
				slices.EqualFunc(l.Cols, r.Cols, func(a, b scalar.ColID) bool { return equates(op, left, right, a, b) }) {
				return true
			}
		}
	}
	return false
}

// equates reports whether the join matches only rows whose left column l and right column r are equal.
func equates(op logical.Join, left, right *stream, l, r scalar.ColID) bool {
	keys, _ := physical.HashKeys(op, left.Cols, right.Cols)
	return slices.ContainsFunc(keys, func(key logical.Equality) bool {
		return left.Props.Facts().Equal(l).Has(key.Left.Col()) && right.Props.Facts().Equal(r).Has(key.Right.Col())
	})
}

func (c *checker) merged(op physical.MergeJoin, left, right *stream) error {
	if op.Kind == logical.FullJoin || op.Kind == logical.MarkJoin {
		return errors.New("it cannot be a full or mark join")
	}
	if !slices.EqualFunc(op.Left, op.Right, func(l, r logical.SortKey) bool {
		return l.Desc == r.Desc && l.NullsFirst == r.NullsFirst && equates(op.Join, left, right, l.Col, r.Col)
	}) {
		return errors.New("its two orders do not pair the columns that it equates")
	}
	return errors.Join(c.sorted(left, op.Left), c.sorted(right, op.Right))
}
