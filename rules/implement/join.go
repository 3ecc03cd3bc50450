package implement

import (
	"math"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

var (
	hashJoin = rules.ImplementJoin("HashJoin", Probing(ByHash,
		func(j logical.Join) physical.Operator { return physical.HashJoin{Join: j} },
		func(j logical.Join) physical.Operator { return physical.HashJoin{Join: j, BuildLeft: true} },
	)).Doc("Join by a hash table of one input")

	nestedLoopJoin = rules.ImplementJoin("NestedLoopJoin", Probing(ByLoop,
		func(j logical.Join) physical.Operator { return physical.NestedLoopJoin{Join: j} }, nil,
	)).Doc("Join by trying every pair")
)

// Matching is how a Probing join finds a row's matches.
type Matching bool

// The ways to find matches.
const (
	// ByHash needs an equality: see physical.HashKeys and physical.NullAwareKey.
	ByHash Matching = true
	// ByLoop serves any condition.
	ByLoop Matching = false
)

// Probing returns the method of a join operator that stores its right input and streams the left past it, in that one's
// order. An inner or a full join is offered both ways round. For the other kinds, storeLeft may give an operator that
// stores the left input instead, and keeps no order.
func Probing(by Matching, storeRight, storeLeft func(logical.Join) physical.Operator) rules.JoinMethod {
	p := &probing{by: by, storeRight: storeRight, storeLeft: storeLeft}
	for kind := range logical.MarkJoin {
		p.priced[kind][0] = storeRight(logical.Join{Kind: kind})
		if storeLeft != nil && !commutes(kind) {
			p.priced[kind][1] = storeLeft(logical.Join{Kind: kind})
		}
	}
	return p
}

type probing struct {
	by                    Matching
	storeRight, storeLeft func(logical.Join) physical.Operator
	// priced has, for each kind of join, the operators that stand for its offers while joins are ordered.
	priced [logical.MarkJoin + 1][2]physical.Operator
}

func commutes(kind logical.JoinKind) bool {
	return kind == logical.InnerJoin || kind == logical.FullJoin
}

func (p *probing) Price(c *rules.Context, s *rules.JoinShape) float64 {
	inputs, own := s.Left.Cost+s.Right.Cost, math.Inf(1)
	if inputs-s.Repartition >= s.Bound || p.by == ByHash && !s.Equality {
		return own
	}
	for _, op := range &p.priced[s.Kind] {
		if op != nil {
			own = min(own, c.Price(op, s.Out, s.Left.Flow, s.Right.Flow))
		}
	}
	if _, isHash := p.priced[s.Kind][0].(physical.HashJoin); isHash && c.JoinFilters {
		if price, ok := filteredPrice(c, p.priced[s.Kind][0], s); ok {
			own = min(own, price)
		}
	}
	return inputs + own
}

func (p *probing) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	if p.by == ByHash && b.UnorderedHashJoins && len(b.Order) > 0 {
		b.Decline("the engine's hash join keeps no order")
		return
	}
	left, right := join.Input(0), join.Input(1)
	keyed, nullAware := b.Engine.Hashes(join.Op, left.Props.Cols, right.Props.Cols)
	if p.by == ByLoop && keyed && p.isOutpriced(b, join.Op.Kind, left.Flow(), right.Flow()) {
		b.Decline("another method is cheaper")
		return
	}
	if p.by == ByHash && !keyed && !nullAware {
		return
	}
	op := withTested(p.storeRight(join.Op), join)
	offerProbing(b, op, join.Op, left, right)
	switch {
	case commutes(join.Op.Kind):
		offerProbing(b, op, join.Op, right, left)
	case (keyed || p.by == ByLoop) && p.priced[join.Op.Kind][1] != nil && len(b.Order) == 0:
		// Unmatched left rows are known only at the end, and only where all their partners are: no broadcast.
		var room [4]placement
		variants := variantsOf(b, withTested(p.storeLeft(join.Op), join), right, left)
		for _, place := range copartitionings(room[:0], b, join.Op, left, right) {
			variants.offer(b, drain(left, place.left), drain(right, place.right))
		}
	}
}

// withTested counts the pairs that a hash join looks at, where its rows do not show them. A left row that probes stops
// at its first match; one that is stored meets every right row with its key.
func withTested(op physical.Operator, join rules.Match[logical.Join]) physical.Operator {
	hash, ok := op.(physical.HashJoin)
	if kind := join.Op.Kind; !ok || kind != logical.SemiJoin && kind != logical.AntiJoin || len(join.Op.Conds) < 2 {
		return op
	}
	left, right := join.Input(0), join.Input(1)
	keys, rest := physical.HashKeys(join.Op, left.Props.Cols, right.Props.Cols)
	if len(keys) == 0 || !scalar.ColsOf(rest...).Intersects(right.Props.Cols) {
		return op
	}
	var leftCols, rightCols scalar.ColSet
	for _, key := range keys {
		leftCols, rightCols = leftCols.Union(key.Left.Cols()), rightCols.Union(key.Right.Cols())
	}
	searching := left.Rows()
	if !hash.BuildLeft && hash.Kind == logical.AntiJoin {
		searching = join.Group().Rows()
	} else if !hash.BuildLeft {
		searching = max(searching-join.Group().Rows(), 0)
	}
	values := max(left.Estimate().Distinct(leftCols), right.Estimate().Distinct(rightCols), 1)
	hash.Tested = searching * right.Rows() / values
	return hash
}

func (p *probing) isOutpriced(b *rules.Implementer, kind logical.JoinKind, left, right cost.Flow) bool {
	if b.Thorough || b.RowGoal > 0 || kind == logical.MarkJoin {
		return false
	}
	// A merge asks a price for any equality, but only a hash join is sure to run it.
	if !b.Has("HashJoin") || !b.Engine.RunsJoin("HashJoin", kind) {
		return false
	}
	price := b.Price(p.priced[kind][0], b.Group.Flow(), left, right)
	if commutes(kind) {
		price = min(price, b.Price(p.priced[kind][0], b.Group.Flow(), right, left))
	}
	return isUndercut(b, kind, left, right, price)
}

// isUndercut reports whether some method joins two inputs on an equality for less than price, apart from their own
// cost.
func isUndercut(b *rules.Implementer, kind logical.JoinKind, left, right cost.Flow, price float64) bool {
	if commutes(kind) && left.Rows < right.Rows {
		left, right = right, left
	}
	// The asking method's own price, summed in another order, must not count as less.
	price *= 1 - 1e-9
	room := rules.State[shapeRoom](b.Context)
	room.left.Flow, room.right.Flow = left, right
	room.shape = rules.JoinShape{
		Kind: kind, Equality: true, Left: &room.left, Right: &room.right, Out: b.Group.Flow(), Bound: price,
	}
	return b.PriceJoin(&room.shape) < price
}

// shapeRoom saves each call of isUndercut an allocation.
type shapeRoom struct {
	shape       rules.JoinShape
	left, right rules.JoinSide
}

func offerProbing(b *rules.Implementer, op physical.Operator, join logical.Join, probe, stored *group.Group) {
	order, ok := passOrder(b, probe)
	if !ok || len(order) > 0 && join.Kind == logical.FullJoin {
		return
	}
	var room [4]placement
	variants := variantsOf(b, op, probe, stored)
	for _, p := range placements(room[:0], b, join, probe, stored) {
		streamed := rules.Stream(probe, physical.Required{Order: order, Distribution: p.left})
		variants.offer(b, streamed, drain(stored, p.right))
	}
}
