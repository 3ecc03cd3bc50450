package rules

import (
	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// JoinMethod is a way to run a join, which takes part in choosing the order of joins.
// implement.Probing is one for any operator that stores one input and streams the other.
type JoinMethod interface {
	// Price returns the cost of a join and of the inputs that it reads, or +Inf if the method cannot run it. It asks
	// Context.Price about the operator that Offer would offer, so that the enumerator and the search agree. It is
	// called for each pair that the enumerator weighs: for an inner or a full join, both ways round.
	Price(c *Context, shape *JoinShape) float64
	// Offer is the function of an implementation rule.
	Offer(b *Implementer, join Match[logical.Join])
}

// ImplementJoin returns the implementation rule of a join method.
func ImplementJoin(name string, method JoinMethod) *Rule {
	r := Implement(name, method.Offer)
	implement := r.register
	r.register = func(r *Rule, with registry) {
		implement(r, with)
		with.AddJoinMethod(r, method)
	}
	return r
}

// JoinShape is what is known of a join before it is in the memo.
type JoinShape struct {
	Kind logical.JoinKind
	// Equality says that a condition equates the two sides.
	Equality    bool
	Left, Right *JoinSide
	Out         cost.Flow
	// Repartition is the part of the sides' costs that sends the left rows to other workers.
	Repartition float64
	// Bound is the price to beat. Any answer will do once it is known to be no less.
	Bound float64
}

// JoinSide is one input of a JoinShape.
type JoinSide struct {
	cost.Flow
	// Cost is that of reading all its rows.
	Cost float64
	// Input is set on the right if that is not a join itself. Keys are then its columns that the left gives a value.
	Input *group.Group
	Keys  scalar.ColSet
	// Conds are the other conditions between the left and an Input that is a table with indexes. They must not be kept.
	Conds []*scalar.Expr
}
