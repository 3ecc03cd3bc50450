package implement

import (
	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// MaxPassing is the largest share of rows that a run-time filter is expected to let pass. A weaker one would gain too
// little for the error of its estimate.
const MaxPassing = 0.7

// pricedShare adds to the rows that should pass a filter those that a Bloom filter lets pass by mistake. So no plan
// counts on sending a large input through an exchange for nothing.
func pricedShare(passing float64) float64 {
	const falseMatches = 0.01
	return passing + (1-passing)*falseMatches
}

// MayFilter reports whether a hash join may drop rows below its probe side by the keys that it stores.
func MayFilter(op physical.HashJoin, probe, build *logical.Props) bool {
	if !op.DropsUnmatched() || (probe.Traits | build.Traits).Has(scalar.Volatile|scalar.SideEffects) {
		return false
	}
	// The filter has the right input run first, even where the left would have had no row that needs it.
	return op.BuildLeft || !build.Traits.Has(scalar.Fallible) ||
		op.Kind == logical.InnerJoin && physical.Gates(op.Join, build.Cols) == nil
}

// Passing estimates the share of a hash join's probing rows that some of its keys let pass, where it yields so many rows.
func Passing(op physical.HashJoin, keys []physical.FilterKey, probe, build *group.Group, rows float64) float64 {
	if !op.BuildLeft && len(keys) == len(op.Conds) && rows <= probe.Rows() {
		return rows / max(probe.Rows(), 1)
	}
	var probeCols, buildCols scalar.ColSet
	for _, key := range keys {
		probeCols, buildCols = probeCols.With(key.Probe), buildCols.Union(key.Build.Cols())
	}
	buildCols = buildCols.Intersect(build.Props.Cols)
	return min(max(build.Estimate().Distinct(buildCols), 1)/max(probe.Estimate().Distinct(probeCols), 1), 1)
}

// variants are a join operator, and the same with a run-time filter if that may pay.
type variants struct {
	plain, filtered physical.Operator
	// passing is the share of the probing input's rows that the filter leaves, and probe that input's position.
	passing float64
	probe   int
	// savesProbes says that the filter pays by the join's own price.
	savesProbes bool
}

func variantsOf(b *rules.Implementer, op physical.Operator, probe, build *group.Group) variants {
	hash, ok := op.(physical.HashJoin)
	p := b.CostModel.Constants()
	if !ok || !b.JoinFilters || probe.Rows()*p.HashProbe < p.FilterStart || build.Rows() > probe.Rows() ||
		!MayFilter(hash, probe.Props, build.Props) {
		return variants{plain: op}
	}
	left, right := probe, build
	if hash.BuildLeft {
		left, right = right, left
	}
	keys := hash.FilterKeys(make([]physical.FilterKey, 0, 4), left.Props.Cols, right.Props.Cols)
	if len(keys) == 0 {
		return variants{plain: op}
	}
	hash.Passing = pricedShare(Passing(hash, keys, probe, build, b.Group.Rows()))
	if hash.Passing > MaxPassing {
		return variants{plain: op}
	}
	v := variants{plain: op, filtered: hash, passing: hash.Passing}
	v.probe, _ = hash.Sides()
	out := b.Group.Flow()
	v.savesProbes = b.Price(v.filtered, out, left.Flow(), right.Flow()) < b.Price(op, out, left.Flow(), right.Flow())
	return v
}

// offer offers the variants that may win. A filter that saves too few probes may still pay for an exchange.
func (v variants) offer(b *rules.Implementer, left, right rules.Input) {
	inputs := [...]rules.Input{left, right}
	if !v.savesProbes || b.RowGoal > 0 {
		b.Offer(v.plain, left, right)
	}
	if v.savesProbes || v.filtered != nil && inputs[v.probe].Required.Distribution.Kind != physical.Anywhere {
		inputs[v.probe].Passing = v.passing
		b.Offer(v.filtered, inputs[0], inputs[1])
	}
}

// filteredPrice is a hash join's price where a run-time filter thins its left side, below any exchange of that.
func filteredPrice(c *rules.Context, op physical.Operator, s *rules.JoinShape) (float64, bool) {
	passing := pricedShare(s.Out.Rows / s.Left.Rows)
	if s.Kind != logical.InnerJoin && s.Kind != logical.SemiJoin || !(passing <= MaxPassing) {
		return 0, false
	}
	filter := c.CostModel.Constants().JoinFilter(s.Left.Rows, s.Right.Rows)
	thinned := cost.Flow{Rows: s.Left.Rows * passing, Width: s.Left.Width}
	return c.Price(op, s.Out, thinned, s.Right.Flow) + filter - s.Repartition*(1-passing), true
}
