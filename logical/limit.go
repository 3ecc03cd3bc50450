package logical

import (
	"slices"
	"strconv"

	"github.com/weir/weir/scalar"
)

// Phase says whether an operator sees all rows or is one half of an operator that is split across workers.
type Phase uint8

// The phases.
const (
	Whole Phase = iota
	// Local works on any part of the input, and leaves the rest of the work to the operator above.
	Local
	// Global finishes what a Local began.
	Global
)

func (p Phase) String() string { return [...]string{"", "local", "global"}[p] }

// Limit skips Offset rows of its input in the given order, and keeps the next Count. With an order it is a top-N.
// Like every operator it yields a bag: whoever needs the order asks for it again.
type Limit struct {
	Count, Offset Count
	Order         Ordering
	// Ties also keeps the rows that tie with the last one.
	Ties bool
	// Phase Local has no offset, and may keep more rows than Count.
	Phase Phase
}

// Need returns how many input rows the limit may read: count plus offset.
func (l Limit) Need() Count { return l.Count.plus(l.Offset) }

// PushDown returns the copy of the limit that may stand lower: it has the need, and no offset.
// It fails if the need is unbounded or volatile.
func (l Limit) PushDown() (pushed Limit, ok bool) {
	need := l.Need()
	ok = need.IsSet() && !scalar.TraitsOf(need.expr).Has(scalar.Volatile)
	return Limit{Count: need, Order: l.Order, Ties: l.Ties}, ok
}

// Within returns the conditions on a row's number and rank under which the limit keeps it.
func (l Limit) Within(number, rank *scalar.Expr) []*scalar.Expr {
	var conds []*scalar.Expr
	if l.Offset.IsSet() {
		conds = append(conds, bounded(scalar.OpGt, number, l.Offset.Expr()))
	} else {
		// Adding an offset makes a negative count an error, as it is for a limit.
		l.Offset = Rows(0)
	}
	if need := l.Need(); need.IsSet() {
		conds = append(conds, bounded(scalar.OpLe, rank, need.Expr()))
	}
	if count, _ := l.Count.Const(); l.Ties && l.Count.IsSet() && count == 0 {
		conds = append(conds, bounded(scalar.OpGt, l.Count.Expr(), Rows(0).Expr()))
	}
	return conds
}

// bounded returns a comparison that also holds where one of a limit's numbers is NULL, which is no bound.
func bounded(op scalar.Op, left, right *scalar.Expr) *scalar.Expr {
	cond := scalar.Compare(op, left, right)
	if cond.NeverNull(left.Cols()) {
		return cond
	}
	return scalar.Not(scalar.New(scalar.OpIsFalse, scalar.Bool, cond))
}

// Over returns the one limit that does what l does over inner, if there is one.
func (l Limit) Over(inner Limit) (merged Limit, ok bool) {
	if l.Ties || inner.Ties || l.Phase != Whole || inner.Phase != Whole ||
		l.Count.expr != nil || l.Offset.expr != nil || inner.Count.expr != nil || inner.Offset.expr != nil {
		return Limit{}, false
	}
	switch {
	case inner.Order.HasPrefix(l.Order):
		merged.Order = inner.Order
	case len(inner.Order) > 0 && l.Order.HasPrefix(inner.Order):
		merged.Order = l.Order
	default:
		return Limit{}, false
	}
	merged.Count = l.Count
	if left := max(inner.Count.n-l.Offset.n, 0); inner.Count.set && (!l.Count.set || left < l.Count.n) {
		merged.Count = Rows(left)
	}
	if l.Offset.set || inner.Offset.set {
		merged.Offset = Rows(l.Offset.n).plus(inner.Offset)
		if !merged.Offset.set {
			// No relation has that many rows to skip.
			merged.Count = Rows(0)
		}
	}
	return merged, true
}

// Name implements Operator.
func (Limit) Name() string { return "Limit" }

// Derive implements Operator.
func (l Limit) Derive(p *Props, inputs []*Props) {
	p.Pass(inputs[0])
	p.Traits |= scalar.TraitsOf(l.Count.expr, l.Offset.expr)
}

// DeriveFacts implements FactDeriver.
func (l Limit) DeriveFacts(f *Facts, p *Props, inputs []*Props) {
	input := inputs[0].Facts()
	f.Inherit(input)
	skipped := uint64(l.Offset.n)
	f.MinRows -= min(f.MinRows, skipped)
	if f.MaxRows != NoBound {
		f.MaxRows -= min(f.MaxRows, skipped)
	}
	if n, ok := l.Count.Const(); ok {
		f.MinRows = min(f.MinRows, uint64(n))
		if !l.Ties && l.Phase != Local || n == 0 {
			f.MaxRows = min(f.MaxRows, uint64(n))
		}
	}
	if l.Count.expr != nil || l.Offset.expr != nil {
		f.MinRows = 0
	}
	decided := l.Ties && !l.Offset.set || input.Closure(l.Order.Cols()) == p.Cols
	f.Arbitrary = l.Phase == Local || !decided
}

// Reads implements Operator.
func (l Limit) Reads() scalar.ColSet {
	return l.Order.Cols().Union(scalar.ColsOf(l.Count.expr, l.Offset.expr))
}

// Remap implements Operator.
func (l Limit) Remap(m Mapper) Operator {
	l.Count, l.Offset, l.Order = l.Count.remap(m), l.Offset.remap(m), m.Order(l.Order)
	return l
}

// Hash implements Operator.
func (l Limit) Hash() scalar.Hash {
	return l.Order.Hash().Add(uint64(l.Count.n)).Add(uint64(l.Offset.n))
}

// Equal implements Operator.
func (l Limit) Equal(other Operator) bool {
	o, ok := other.(Limit)
	return ok && l.Count.Equal(o.Count) && l.Offset.Equal(o.Offset) && slices.Equal(l.Order, o.Order) &&
		l.Ties == o.Ties && l.Phase == o.Phase
}

// Describe implements Describer.
func (l Limit) Describe(d *Description) {
	count := l.Count.text(d)
	if l.Ties {
		count += " with ties"
	}
	d.Add("", count)
	d.Add("offset", l.Offset.text(d))
	d.Order("by", l.Order)
	d.Add("phase", l.Phase.String())
}

// Sort is an ORDER BY with no limit, in a nested SELECT. Normalization moves it to where the order counts, or drops it.
type Sort struct {
	Order Ordering
}

// Name implements Operator.
func (Sort) Name() string { return "Sort" }

// Derive implements Operator.
func (Sort) Derive(p *Props, inputs []*Props) { p.Pass(inputs[0]) }

// DeriveFacts implements FactDeriver.
func (Sort) DeriveFacts(f *Facts, _ *Props, inputs []*Props) { f.Inherit(inputs[0].Facts()) }

// Reads implements Operator.
func (s Sort) Reads() scalar.ColSet { return s.Order.Cols() }

// Remap implements Operator.
func (s Sort) Remap(m Mapper) Operator { return Sort{m.Order(s.Order)} }

// Hash implements Operator.
func (s Sort) Hash() scalar.Hash { return s.Order.Hash() }

// Equal implements Operator.
func (s Sort) Equal(other Operator) bool {
	o, ok := other.(Sort)
	return ok && slices.Equal(s.Order, o.Order)
}

// Describe implements Describer.
func (s Sort) Describe(d *Description) { d.Order("by", s.Order) }

// Ranking is how a PartitionLimit counts rows that tie.
type Ranking uint8

// The rankings, named for the window functions that count alike.
const (
	RowNumber Ranking = iota
	Rank
	DenseRank
)

func (r Ranking) String() string { return [...]string{"row_number", "rank", "dense_rank"}[r] }

// PartitionLimit keeps the rows that rank at most Count in their partition. DISTINCT ON is one with a Count of 1.
type PartitionLimit struct {
	Partition scalar.ColSet
	Order     Ordering
	Count     int64
	Ranking   Ranking
}

// AsLimit returns the limit that keeps the same rows, if there is one and the input is all one partition.
func (l PartitionLimit) AsLimit(input *Props) (Limit, bool) {
	ok := l.Ranking != DenseRank && l.Partition.SubsetOf(input.Facts().Closure(scalar.ColSet{}))
	return Limit{Count: Rows(l.Count), Order: l.Order, Ties: l.Ranking == Rank}, ok
}

// Name implements Operator.
func (PartitionLimit) Name() string { return "PartitionLimit" }

// Derive implements Operator.
func (PartitionLimit) Derive(p *Props, inputs []*Props) { p.Pass(inputs[0]) }

// DeriveFacts implements FactDeriver.
func (l PartitionLimit) DeriveFacts(f *Facts, p *Props, inputs []*Props) {
	input := inputs[0].Facts()
	f.Inherit(input)
	f.MinRows = min(f.MinRows, uint64(l.Count))
	f.Arbitrary = l.Ranking == RowNumber && input.Closure(l.Reads()) != p.Cols
	if l.Ranking == RowNumber && l.Count == 1 {
		f.AddKey(l.Partition)
	}
}

// Reads implements Operator.
func (l PartitionLimit) Reads() scalar.ColSet { return l.Partition.Union(l.Order.Cols()) }

// Remap implements Operator.
func (l PartitionLimit) Remap(m Mapper) Operator {
	l.Partition, l.Order = m.Set(l.Partition), m.Order(l.Order)
	return l
}

// Hash implements Operator.
func (l PartitionLimit) Hash() scalar.Hash { return l.Order.Hash().Add(uint64(l.Count)) }

// Equal implements Operator.
func (l PartitionLimit) Equal(other Operator) bool {
	o, ok := other.(PartitionLimit)
	return ok && l.Partition == o.Partition && slices.Equal(l.Order, o.Order) &&
		l.Count == o.Count && l.Ranking == o.Ranking
}

// Describe implements Describer.
func (l PartitionLimit) Describe(d *Description) {
	d.Add("", l.Ranking.String()+" <= "+strconv.FormatInt(l.Count, 10))
	d.Cols("per", l.Partition.Slice())
	d.Order("by", l.Order)
}
