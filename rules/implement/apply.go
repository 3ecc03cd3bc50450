package implement

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

var applyRule = rules.Implement("Apply", func(b *rules.Implementer, apply rules.Match[logical.Apply]) {
	OfferApply(b, apply.Op, apply.Input(0), apply.Input(1))
}).Doc("Evaluate a correlated input once for each row")

// OfferApply offers to evaluate right for each row of left, on one worker.
func OfferApply(b *rules.Implementer, op logical.Apply, left, right *group.Group) {
	order, ok := passOrder(b, left)
	if !ok || !single.Satisfies(b.Distribution, b.Group.Props) {
		return
	}
	times := Evaluations(left.Rows(), left.Props.Facts().MaxRows)
	if gates := physical.Gates(op.Join, right.Props.Cols); gates != nil {
		times *= FilteredRows(b.Context, left, gates) / max(left.Rows(), 1)
	}
	b.Offer(physical.Apply{Apply: op}, rules.Stream(left, b.Single(order)), rules.Repeat(times, right, b.Single(nil)))
}

// Evaluations returns how often an input is charged that runs for each of some rows, of which there are at most so
// many. That is twice more than estimated, since an estimate of one is the likeliest to be too low.
func Evaluations(rows float64, most uint64) float64 { return min(rows+2, float64(most)) }
