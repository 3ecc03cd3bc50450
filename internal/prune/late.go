package prune

import (
	"math"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/scalar"
)

// IsLate reports whether a condition has a value that is known only at run time, such as a parameter.
func (r Read) IsLate(cond *scalar.Expr) bool {
	return cond.Traits().Has(scalar.Stable) || !cond.Cols().SubsetOf(scalar.Cols(r.Cols...))
}

// MayExclude reports whether a condition may prove at run time that the whole table need not be read.
func (r Read) MayExclude(cond *scalar.Expr) bool {
	return r.IsLate(cond) && (cond.Cols().Intersects(r.Checked()) || !cond.Cols().Intersects(scalar.Cols(r.Cols...)))
}

// Estimate is what conditions are likely to leave of a partitioned table, once the engine has pruned too.
type Estimate struct {
	// Leaves counts undivided partitions.
	Leaves float64
	// Cols are the columns of the scan that the keys on the way to them read.
	Cols scalar.ColSet
}

// Estimate sizes a read of a table that has a Partitioning. For a lookup it looks at few partitions, however many
// there are.
func (r Read) Estimate() (e Estimate) {
	e.Leaves = r.expected(r.Table.Partitioning, &e.Cols)
	return e
}

func (r Read) expected(p *catalog.Partitioning, cols *scalar.ColSet) float64 {
	keys := r.keys(p)
	for _, key := range keys {
		*cols = cols.Union(scalar.ColsOf(key.Expr))
	}
	parts, all := r.among(p, keys)
	leaves := p.Leaves()
	if all {
		parts = p.Bounded()
	} else {
		leaves = 0
		for _, part := range parts {
			leaves += part.Leaves()
		}
	}
	count, sample := float64(len(parts)), sampleOf(parts)
	if all && p.Default() != nil {
		count, sample = count+1, append(sample, p.Default())
	}
	left := float64(leaves) * r.nestedShare(sample, cols)
	if count > 1 {
		left *= min(r.leftAtRunTime(p, keys, count)/count, 1)
	}
	return left
}

// sampleOf returns a few partitions, which are spread evenly from the first to the last.
func sampleOf(parts []*catalog.Partition) []*catalog.Partition {
	const size = 8
	if len(parts) <= size {
		return slices.Clip(parts)
	}
	sample := make([]*catalog.Partition, size)
	for i := range sample {
		sample[i] = parts[i*(len(parts)-1)/(size-1)]
	}
	return sample
}

// nestedShare returns the share of some partitions' leaves that the keys of lower levels leave.
func (r Read) nestedShare(parts []*catalog.Partition, cols *scalar.ColSet) float64 {
	var left, all float64
	for _, part := range parts {
		all += float64(part.Leaves())
		if part.Partitioning == nil {
			left++
		} else {
			left += r.expected(part.Partitioning, cols)
		}
	}
	return left / max(all, 1)
}

// boundShare is the guess for the partitions that a bound leaves whose value is not known.
const boundShare = 1.0 / 3

// leftAtRunTime guesses how many of some partitions are left by the conditions that only the engine can prune by.
func (r Read) leftAtRunTime(p *catalog.Partitioning, keys []ranges.Key, parts float64) float64 {
	if p.Method != catalog.ByHash {
		values, bounds := r.confining(keys[0], !isComputable(p, keys))
		return max(min(values, parts*math.Pow(boundShare, bounds)), 1)
	}
	combinations := 1.0
	for _, key := range keys {
		values, _ := r.confining(key, true)
		combinations *= values
	}
	return combinations
}

// confining returns the fewest values that a late condition allows a key, and how many such conditions bound it.
// With all, every condition counts as late.
func (r Read) confining(key ranges.Key, all bool) (values, bounds float64) {
	values = math.Inf(1)
	for _, cond := range r.Conds {
		if cond.Op().IsComparison() && !cond.Arg(0).Cols().Intersects(key.Row) {
			cond = scalar.Compare(cond.Op().Mirror(), cond.Arg(1), cond.Arg(0))
		}
		op, isMember := cond.Op(), function.Is(cond, function.MemberName)
		if key.Expr == nil || !op.IsComparison() && op != scalar.OpIn && !isMember || !all && !r.IsLate(cond) ||
			cond.Traits().Has(scalar.Volatile) || scalar.ColsOf(cond.Args()[1:]...).Intersects(key.Row) {
			continue
		}
		switch {
		case !ranges.Bare(cond.Arg(0)).Equal(ranges.Bare(key.Expr)), op == scalar.OpNe:
		case isMember:
			values = min(values, function.UsualLength)
		case op == scalar.OpEq, op == scalar.OpIn:
			values = min(values, float64(len(cond.Args())-1))
		default:
			bounds++
		}
	}
	return values, bounds
}
