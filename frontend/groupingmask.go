package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/scalar"
)

// groupingMask binds GROUPING(...): a bit for each argument, set in the rows of sets that lack it.
func (b *binder) groupingMask(s *scope, f *ast.GroupingFunc) *scalar.Expr {
	const maxArgs, fewSets = 31, 8
	g, pos, args := &s.grouping, b.pos(f.Location), b.exprs(s, f.Args)
	if reads := scalar.ColsOf(args...); !reads.Empty() && reads.SubsetOf(s.outer) && s.enclosing() != nil {
		mask := b.groupingMask(s.parent, f) // it belongs to the query whose columns it names
		s.readsOuter(s.parent, mask.Cols())
		return mask
	}
	if s.clause < inHaving {
		fail(pos, "GROUPING is not allowed in %s", s.clause)
	}
	if len(f.Args) > maxArgs {
		fail(pos, "GROUPING takes at most %d arguments", maxArgs)
	}
	masks := make([]int64, len(g.sets))
	for _, e := range args {
		at := slices.IndexFunc(g.keys, func(k groupKey) bool { return k.expr.Equal(e) })
		if at < 0 {
			fail(pos, "the arguments of GROUPING must be grouping expressions of its own query")
		}
		for i, set := range g.sets {
			masks[i] <<= 1
			if !set.Has(g.keys[at].input) {
				masks[i]++
			}
		}
	}
	b.grow(len(masks))
	if len(masks) > fewSets {
		if e := b.maskByBits(b.columns.Ref(g.setCol), masks, len(f.Args)); e != nil {
			return e
		}
	}
	var arms []*scalar.Expr
	for i, mask := range masks {
		if mask != 0 {
			arms = append(arms, scalar.Eq(b.columns.Ref(g.setCol), integer(int64(i))), integer(mask))
		}
	}
	if arms == nil {
		return integer(0)
	}
	return scalar.New(scalar.OpCase, scalar.Int, append(arms, integer(0))...)
}

// maskByBits returns masks[set] by a formula that does not grow with the number of sets, or nil if it finds none.
// In a product of CUBEs and ROLLUPs, a key is absent from the last few of every so many sets.
func (b *binder) maskByBits(set *scalar.Expr, masks []int64, bits int) *scalar.Expr {
	if isIdentity(masks) { // as for all the keys of a CUBE
		return set
	}
	var mask *scalar.Expr
	for i := range bits {
		bit := int64(1) << i
		first, period, ok := rhythm(masks, bit)
		if !ok {
			return nil
		}
		place := set
		if period < len(masks) {
			place = b.apply("%", -1, set, integer(int64(period)))
		}
		absent := scalar.Compare(scalar.OpGe, place, integer(int64(first)))
		addend := scalar.New(scalar.OpCase, scalar.Int, absent, integer(bit), integer(0))
		if mask == nil {
			mask = addend
		} else {
			mask = b.apply("+", -1, addend, mask)
		}
	}
	return mask
}

func isIdentity(masks []int64) bool {
	for i, mask := range masks {
		if mask != int64(i) {
			return false
		}
	}
	return true
}

// rhythm reports whether masks[i] has a bit just where i % period >= first.
func rhythm(masks []int64, bit int64) (first, period int, ok bool) {
	for first < len(masks) && masks[first]&bit == 0 {
		first++
	}
	period = first
	for period < len(masks) && masks[period]&bit != 0 {
		period++
	}
	for i, mask := range masks {
		if (mask&bit != 0) != (i%period >= first) {
			return 0, 0, false
		}
	}
	return first, period, true
}
