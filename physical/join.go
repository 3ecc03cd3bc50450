package physical

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Joiner is a join that the hints on methods can name. Any other obeys only those that forbid a method.
type Joiner interface {
	Method() hint.Method
}

// HashJoin builds a table of its right input and probes it with the left, whose order it keeps unless it is a full
// join.
type HashJoin struct {
	logical.Join
	// BuildLeft builds on the left input and probes with the right, and keeps no order. An inner join swaps its inputs
	// instead.
	BuildLeft bool
	// OnlyKey, unless nil, is the one of its HashKeys to hash on. The others are tested on the rows that match it.
	OnlyKey *logical.Equality
	// Padded, unless zero, runs an anti join as a left join that keeps the rows in which this right column is NULL.
	// Like OnlyKey, it changes no row, so an engine may ignore it.
	Padded scalar.ColID
	// Tested estimates the pairs with equal keys that a semi or anti join tests by its other conditions.
	Tested float64
	// Passing, unless zero, estimates the share of the probing rows that a run-time filter would let pass.
	Passing float64
}

// Name implements Operator.
func (HashJoin) Name() string { return "HashJoin" }

// Method implements Joiner.
func (HashJoin) Method() hint.Method { return hint.HashJoin }

// Describe implements logical.Describer.
func (j HashJoin) Describe(d *logical.Description) {
	j.Join.Describe(d)
	if j.BuildLeft {
		d.Add("build", "left")
	}
	if j.OnlyKey != nil {
		d.Add("hash only", d.Expr(scalar.Eq(j.OnlyKey.Left, j.OnlyKey.Right)))
	}
	if j.Padded != 0 {
		d.Add("as outer where", d.ColName(j.Padded)+" IS NULL")
	}
}

// HashKeys splits a join's conditions into the equalities to hash on and the rest, for inputs with the given columns.
// A key is computed for every row, so an equality is none if it must wait for a guard.
func HashKeys(join logical.Join, left, right scalar.ColSet) (keys []logical.Equality, rest []*scalar.Expr) {
	for i, cond := range join.Conds {
		if key, ok := hashKey(join.Conds, i, left, right); ok {
			keys = append(keys, key)
		} else {
			rest = append(rest, cond)
		}
	}
	return keys, rest
}

func hashKey(conds []*scalar.Expr, i int, left, right scalar.ColSet) (logical.Equality, bool) {
	key, ok := logical.EqualityBetween(conds[i], left, right)
	return key, ok && !logical.Guarded(key.Left, conds[:i], right) && !logical.Guarded(key.Right, conds[:i], left)
}

// HasHashKey reports whether HashKeys finds a key.
func HasHashKey(join logical.Join, left, right scalar.ColSet) bool {
	for i := range join.Conds {
		if _, ok := hashKey(join.Conds, i, left, right); ok {
			return true
		}
	}
	return false
}

// NullAwareKey returns the equality of a join that a NULL on either side makes unknown rather than false: a mark
// join's test, or the a = b in NOT IN's (a = b) IS NOT FALSE. A HashJoin with no HashKeys has one. It hashes on that,
// and pairs a row whose key is NULL with every row of the other side.
func NullAwareKey(join logical.Join, left, right scalar.ColSet) (logical.Equality, bool) {
	if join.Test != nil {
		return logical.EqualityBetween(join.Test, left, right)
	}
	for _, cond := range join.Conds {
		if join.Kind == logical.AntiJoin && cond.Op() == scalar.OpNot && cond.Arg(0).Op() == scalar.OpIsFalse {
			if key, ok := logical.EqualityBetween(cond.Arg(0).Arg(0), left, right); ok {
				return key, true
			}
		}
	}
	return logical.Equality{}, false
}

// MergeJoin reads two inputs that are sorted on columns that Conds equate, key for key, and keeps the left one's order.
// It is an inner, left, semi or anti join.
type MergeJoin struct {
	logical.Join
	Left, Right logical.Ordering
}

// Name implements Operator.
func (MergeJoin) Name() string { return "MergeJoin" }

// Method implements Joiner.
func (MergeJoin) Method() hint.Method { return hint.MergeJoin }

// NestedLoopJoin stores its right input and tries it against each left row. It keeps the left order unless it is a full
// join.
type NestedLoopJoin struct{ logical.Join }

// Name implements Operator.
func (NestedLoopJoin) Name() string { return "NestedLoopJoin" }

// Method implements Joiner.
func (NestedLoopJoin) Method() hint.Method { return hint.NestLoop }

// IndexLookupJoin has one input, the left. For each row it finds the matches in a table through an index, on whichever
// worker they lie. It keeps the input's order, and is never a full join.
type IndexLookupJoin struct {
	logical.Join
	Scan  logical.Scan
	Index *catalog.Index
	// Keys are the values sought in the leading index columns. They follow from Conds and Filter.
	Keys []*scalar.Expr
	// Filter holds the conditions on the table alone.
	Filter []*scalar.Expr
	// TableRows is the estimated size of the table, and Fetched how many of its rows have each value of Keys.
	TableRows, Fetched float64
	// Partitions, unless zero, estimates how many partitions' indexes each lookup searches.
	Partitions float64
}

// Name implements Operator.
func (IndexLookupJoin) Name() string { return "IndexLookupJoin" }

// Method implements Joiner.
func (IndexLookupJoin) Method() hint.Method { return hint.IndexJoin }

// Reads implements Operator.
func (j IndexLookupJoin) Reads() scalar.ColSet {
	return j.Join.Reads().Union(scalar.ColsOf(j.Filter...))
}

// Describe implements logical.Describer.
func (j IndexLookupJoin) Describe(d *logical.Description) {
	j.Scan.Describe(d)
	d.Add("using", j.Index.Name)
	kind := len(d.Details)
	j.Join.Describe(d)
	d.Details[kind].Label = "as"
	d.Conds("where", j.Filter)
}

// Gates returns the conditions of a join that can be tested on a left row before any right row is read. Where no left
// row passes them, the right input need not run.
func Gates(join logical.Join, right scalar.ColSet) (gates []*scalar.Expr) {
	for _, cond := range join.Conds {
		if !cond.Cols().Intersects(right) && !cond.Traits().Has(scalar.Fallible|scalar.Volatile) {
			gates = append(gates, cond)
		}
	}
	return gates
}

// Apply evaluates its right input anew for each left row, and keeps the left order. Both inputs are Single.
type Apply struct{ logical.Apply }

// Method implements Joiner.
func (Apply) Method() hint.Method { return hint.NestLoop }

// JoinOf returns the logical join that a built-in operator runs.
func JoinOf(op Operator) (logical.Join, bool) {
	switch op := op.(type) {
	case HashJoin:
		return op.Join, true
	case MergeJoin:
		return op.Join, true
	case NestedLoopJoin:
		return op.Join, true
	case PartitionwiseJoin:
		return op.Join, true
	case IndexLookupJoin:
		return op.Join, true
	case IndexRangeJoin:
		return op.Join, true
	case Apply:
		return op.Join, true
	}
	return logical.Join{}, false
}
