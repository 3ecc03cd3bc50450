package access

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/seek"
	"github.com/weir/weir/scalar"
)

// indexSkipScan finds the distinct values of a column by skipping from each to the next.
var indexSkipScan = rules.Implement("IndexSkipScan", func(b *rules.Implementer, agg rules.Match[logical.Aggregate]) {
	if len(agg.Op.Calls) > 0 || agg.Op.Phase != logical.Whole || len(b.Order) > 0 {
		return
	}
	t, ok := tableOf(agg.Input(0))
	if !ok || !b.Accepts(nil, physical.Distribution{Kind: physical.Single}) {
		return
	}
	if keys := t.varying(agg.Op.Keys); keys.Len() == 1 {
		for _, op := range t.skipScans(b.Context, keys) {
			b.Offer(op)
		}
	}
}).Doc("Find the distinct values of a column by skipping through an index")

// varying returns those of cols that do not have one value in all the rows.
func (t *table) varying(cols scalar.ColSet) scalar.ColSet {
	if len(t.Conds) == 0 {
		return cols
	}
	return cols.Minus(t.group.Props.Facts().Closure(scalar.ColSet{}))
}

// skipScans returns the ways to find the distinct values of one of keys.
func (t *table) skipScans(c *rules.Context, keys scalar.ColSet) (ops []physical.IndexSkipScan) {
	repeats := func(key scalar.ColID) bool {
		// Skipping to the next row is slower than stepping there.
		return c.Columns.Get(key).IsIndexed() &&
			(c.Thorough || 2*t.group.Estimate().Distinct(scalar.Cols(key)) < t.group.Rows())
	}
	var repeated scalar.ColSet
	for key := range keys.All() {
		if repeats(key) {
			repeated = repeated.With(key)
		}
	}
	if repeated.Empty() {
		return nil
	}
	for _, p := range t.paths(c) {
		key, rest := t.Leading(&p), seek.Others(t.Conds, p.Answered)
		if !repeated.Has(key) || scalar.TraitsOf(rest...).Has(scalar.Fallible) {
			continue
		}
		// Where most rows fail the filter, a value may have none that passes, and all of its rows are fetched one by one.
		if fetched := t.Fetched(c, t.all, &p); c.Thorough || 2*t.group.Rows() >= fetched {
			ops = append(ops, physical.IndexSkipScan{
				Scan: t.Scan, Seek: t.Seek(&p, fetched), Key: key, Filter: rest,
				TableRows: t.all.Rows(), Passing: t.group.Rows(),
			})
		}
	}
	return ops
}

// probeEachGroup computes the groups one value of a key at a time, where a few rows decide each: for min, max, a
// count that can stop, and DISTINCT on several columns. Other rules then find those rows.
//
//	Aggregate by k, max(x) (t)  →  Aggregate by k (t) Apply Aggregate max(x') (Filter k' = k (t'))
var probeEachGroup = rules.Explore("ProbeEachGroup", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	op := agg.Op
	if op.Phase != logical.Whole || agg.Expr.Settled {
		return
	}
	if op.Keys.Empty() {
		distinctFirst(b, agg)
		return
	}
	needsAllRows := func(call logical.Call) bool {
		if call.Enough > 0 {
			return false
		}
		return call.Func.Name != "min" && call.Func.Name != "max" || len(call.Args) != 1 || call.Args[0].Col() == 0 ||
			call.Filter != nil || len(call.Order) > 0 || !b.Columns.Get(call.Args[0].Col()).IsIndexed()
	}
	if slices.ContainsFunc(op.Calls, needsAllRows) {
		return
	}
	if t, ok := tableOf(agg.Input(0)); ok {
		if keys := t.varying(op.Keys); keys.Len() > 1 || len(op.Calls) > 0 {
			t.eachValue(b, keys, op)
		}
	}
}).Doc("Skip from group to group through an index, for min, max and DISTINCT")

// distinctFirst gives count(DISTINCT k) and its like the distinct values to read.
func distinctFirst(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	isOther := func(call logical.Call) bool { return !call.Distinct || len(call.Args) != 1 || call.Args[0].Col() == 0 }
	if len(agg.Op.Calls) == 0 || slices.ContainsFunc(agg.Op.Calls, isOther) {
		return
	}
	t, ok := tableOf(agg.Input(0))
	key := agg.Op.Reads()
	if ok && key.Len() == 1 && b.Columns.Get(key.First()).Type().EqualMeansSame() && b.Has("IndexSkipScan") &&
		t.skipScans(b.Context, key) != nil {
		b.YieldSettled(agg.Op, b.Add(logical.Aggregate{Keys: key}, t.group))
	}
}

// probeEachPartition does the same for the first rows of each partition, as DISTINCT ON asks for.
var probeEachPartition = rules.Explore("ProbeEachPartition", probePartitions).
	Doc("Skip from partition to partition through an index, and read the first rows of each")

func probePartitions(b *rules.Builder, limit rules.Match[logical.PartitionLimit]) {
	t, ok := tableOf(limit.Input(0))
	if !ok || limit.Op.Ranking == logical.DenseRank || limit.Op.Count < 1 || limit.Expr.Settled {
		return
	}
	keys := t.varying(limit.Op.Partition)
	if keys.Len() != 1 {
		t.eachValue(b, keys, limit.Op)
		return
	}
	isFixed := func(key logical.SortKey) bool { return keys.Has(key.Col) }
	order := slices.DeleteFunc(slices.Clone(limit.Op.Order), isFixed)
	if ties := limit.Op.Ranking == logical.Rank; len(order) > 0 || !ties {
		t.eachValue(b, keys, logical.Limit{Count: logical.Rows(limit.Op.Count), Order: order, Ties: ties})
	}
}

// eachValue yields op over the table's rows for each value of one of keys, if a skip scan may pay for finding those.
func (t *table) eachValue(b *rules.Builder, keys scalar.ColSet, op logical.Operator) {
	if !b.Has("IndexSkipScan") || !b.Has("Apply") {
		return
	}
	var done scalar.ColSet
	for _, skip := range t.skipScans(b.Context, keys) {
		if !done.Has(skip.Key) && t.mayPay(b, skip) {
			done = done.With(skip.Key)
			t.probe(b, b.Columns.Ref(skip.Key), op)
		}
	}
}

// mayPay reports whether finding the values costs less than reading and sorting all the rows. If not, it cannot win.
func (t *table) mayPay(b *rules.Builder, skip physical.IndexSkipScan) bool {
	rows, values := t.group.Flow(), t.group.Flow()
	values.Rows = t.group.Estimate().Distinct(scalar.Cols(skip.Key))
	whole := b.Price(physical.TableScan{Scan: t.Scan}, t.all.Flow()) + b.Price(physical.Sort{}, rows, rows)
	return b.Thorough || b.Price(skip, values) < whole
}

// probe yields the probes for the values of key. NULL equals nothing, so its rows are an arm of their own.
func (t *table) probe(b *rules.Builder, key *scalar.Expr, op logical.Operator) {
	outer, nullable := t.group.Props.Outer, !t.group.Props.NotNull.Has(key.Col())
	with := func(cond *scalar.Expr) *logical.Node { return t.where(append([]*scalar.Expr{cond}, t.Conds...)...) }
	rows := t.where(t.Conds...)
	if nullable {
		rows = with(scalar.Not(scalar.IsNull(key)))
	}
	var values, each *logical.Node
	copier := logical.NewCopier(b.Columns, outer)
	if agg, ok := op.(logical.Aggregate); ok && t.varying(agg.Keys).Len() == 1 {
		// The values are the groups, so a probe need not find out whether it has one.
		values = logical.New(logical.Aggregate{Keys: agg.Keys}, narrowed(rows, agg.Keys))
		conds := append([]*scalar.Expr{scalar.Eq(copier.Expr(key), key)}, scalar.Map(t.Conds, copier.Expr)...)
		calls := slices.Clone(agg.Calls)
		for i := range calls {
			calls[i].Args = scalar.Map(calls[i].Args, copier.Expr)
		}
		group := logical.New(logical.Filter{Conds: conds}, copier.Node(t.all.Tree()))
		each = logical.New(logical.Aggregate{Calls: calls}, group)
	} else {
		values = copier.Node(logical.New(logical.Aggregate{Keys: key.Cols()}, narrowed(rows, key.Cols())))
		each = logical.New(op, with(scalar.Eq(key, copier.Expr(key))))
	}
	if !nullable {
		b.YieldSettled(logical.Apply{}, b.AddTree(values), b.AddTree(each))
		return
	}
	all, arms := union(b, b.Matched.Group.Props.Cols, outer,
		logical.New(logical.Apply{}, values, each), logical.New(op, with(scalar.IsNull(key))))
	b.Yield(all, arms...)
}
