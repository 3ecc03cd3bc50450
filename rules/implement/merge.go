package implement

import (
	"math"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// mergeJoin merges on one equality of columns, and checks the other conditions on each pair.
var mergeJoin = rules.ImplementJoin("MergeJoin", merging{}).Doc("Join two sorted inputs in one pass")

type merging struct{}

// anyMerge has, for each kind of join, the operator that stands for its merges while they are priced.
var anyMerge = func() (ops [logical.MarkJoin + 1]physical.Operator) {
	for kind := range ops {
		ops[kind] = physical.MergeJoin{Join: logical.Join{Kind: logical.JoinKind(kind)}, Left: anyOrder, Right: anyOrder}
	}
	return ops
}()

// Price includes a sort of each input. Whether an input comes in order anyway is for the search to find.
func (merging) Price(c *rules.Context, s *rules.JoinShape) float64 {
	price := s.Left.Cost + s.Right.Cost
	if price >= s.Bound || !s.Equality || s.Kind == logical.FullJoin {
		return math.Inf(1)
	}
	price += sortPrice(c, s.Left.Flow)
	if price >= s.Bound {
		return price
	}
	return price + sortPrice(c, s.Right.Flow) + c.Price(anyMerge[s.Kind], s.Out, s.Left.Flow, s.Right.Flow)
}

func (m merging) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	if join.Op.Kind == logical.FullJoin || join.Op.Kind == logical.MarkJoin {
		return
	}
	m.offer(b, join.Op, join.Input(0), join.Input(1))
	if b.Thorough && join.Op.Kind == logical.InnerJoin {
		m.offer(b, join.Op, join.Input(1), join.Input(0))
	}
}

func (m merging) offer(b *rules.Implementer, join logical.Join, left, right *group.Group) {
	for _, cond := range join.Conds {
		l, r, ok := cond.EquatedCols()
		if !left.Props.Cols.Has(l) {
			l, r = r, l
		}
		if !ok || !left.Props.Cols.Has(l) || !right.Props.Cols.Has(r) {
			continue
		}
		key := logical.Asc(l)
		if len(b.Order) > 0 {
			key = logical.SortKey{Col: l, Desc: b.Order[0].Desc, NullsFirst: b.Order[0].NullsFirst}
		} else if !b.Thorough && m.isOutpriced(b, join.Kind, [2]*group.Group{left, right}, [2]scalar.ColID{l, r}) {
			b.Decline("an input would have to be sorted, and another method is cheaper")
			continue
		}
		if !b.Group.Props.Satisfies(logical.Ordering{key}, b.Order) {
			continue
		}
		orders := logical.Ordering{key, {Col: r, Desc: key.Desc, NullsFirst: key.NullsFirst}}
		op := physical.MergeJoin{Join: join, Left: orders[:1:1], Right: orders[1:]}
		var room [4]placement
		for _, p := range copartitionings(room[:0], b, join, left, right) {
			b.Offer(op, rules.Stream(left, physical.Required{Order: op.Left, Distribution: p.left}),
				rules.Stream(right, physical.Required{Order: op.Right, Distribution: p.right}))
		}
	}
}

// isOutpriced reports whether a merge, with the sorts that no index can save, costs more than another method.
// That saves asking every group below for an order.
func (merging) isOutpriced(b *rules.Implementer, kind logical.JoinKind, inputs [2]*group.Group, keys [2]scalar.ColID,
) bool {
	sorts := 0.0
	for i, input := range inputs {
		if !mayBeSorted(b.Context, keys[i]) {
			sorts += sortPrice(b.Context, input.Flow())
		}
	}
	left, right := inputs[0].Flow(), inputs[1].Flow()
	return sorts > 0 && isUndercut(b, kind, left, right, sorts+b.Price(anyMerge[kind], b.Group.Flow(), left, right))
}
