// Package source offers a table's [catalog.Source] the columns, filters and limit that stand on it.
//
// What the source accepts becomes an alternative in the memo, beside the plain scan. What it does not guarantee stays
// above it:
//
//	Limit 10                          Limit 10
//	└─ Filter a = 1 AND f(b)     →    └─ Filter f(b)
//	   └─ Scan t                         └─ SourceScan t where a = 1
//
// This source is not offered the limit, since the filter above it would leave too few rows.
//
// A [logical.QuerySource] is also offered the joins and aggregates of its tables.
package source

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's rules. Switching SourceScan and SourceQuery off switches them all off.
func Rules() []*rules.Rule {
	return []*rules.Rule{pushFilter, pushLimit, pushJoin, pushAggregate, pushColumns, sourceScan, sourceQuery}
}

var pushFilter = rules.Explore("FilterToSource", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	scan, ok := rules.First[logical.Scan](filter.Input(0))
	if !ok || !hasSource(b.Context, scan.Op) {
		return
	}
	op := ask(scan.Op, offerable(scan, filter.Op.Conds), logical.Limit{})
	if b.Unless(len(op.Conds) > 0, "the source takes none of the conditions") {
		return
	}
	table, guaranteed := scan.Group(), op.CondsWith(catalog.Guaranteed)
	op.Examined = table.Rows()
	isGuaranteed := func(cond *scalar.Expr) bool { return slices.Contains(guaranteed, cond) }
	rest := slices.DeleteFunc(slices.Clone(filter.Op.Conds), isGuaranteed)
	if len(rest) == 0 {
		b.Yield(read{op}, table)
		return
	}
	rows := filter.Group().Rows()
	if len(op.Conds) < len(filter.Op.Conds) {
		rows = implement.FilteredRows(b.Context, table, op.Conds)
	}
	b.Yield(logical.Filter{Conds: rest}, b.AddSized(rows, read{op}, table))
}).Doc("Have a table's source apply the conditions that it accepts")

// offerable leaves out what is volatile or reads an outer row, and what may fail unless an earlier condition guards it.
func offerable(scan rules.Match[logical.Scan], conds []*scalar.Expr) (offered []*scalar.Expr) {
	for i, cond := range conds {
		if cond.Cols().SubsetOf(scan.Group().Props.Cols) && !cond.Traits().Has(scalar.Volatile) &&
			!logical.Guarded(cond, conds[:i], scalar.ColSet{}) {
			offered = append(offered, cond)
		}
	}
	return offered
}

// pushLimit hands over the need. The limit stays to skip an offset, to merge the workers' rows, or to drop a surplus.
var pushLimit = rules.Explore("LimitToSource", func(b *rules.Builder, limit rules.Match[logical.Limit]) {
	input, whole := limit.Input(0), limit.Op
	scan, conds, ok := implement.TableOf(input)
	if !ok || !hasSource(b.Context, scan.Op) || whole.Phase != logical.Whole || limit.Expr.Settled {
		return
	}
	need, ok := whole.PushDown()
	plainCount := ok && !need.Ties && scalar.ColsOf(need.Count.Expr()).Empty()
	if b.Unless(plainCount, "the limit has ties, or no count that a source can take") {
		return
	}
	unfiltered := len(conds) == 0 || b.Enabled(pushFilter) && guaranteesAll(scan, conds)
	if b.Unless(unfiltered, "a filter is left between the limit and the source") {
		return
	}
	op := ask(scan.Op, conds, need)
	accepted := op.Answer.Limit != catalog.Refused && len(op.CondsWith(catalog.Guaranteed)) == len(conds)
	if b.Unless(accepted, "the source refuses the limit") {
		return
	}
	table := scan.Group()
	rows := min(input.Rows(), need.Count.Guess(input.Rows())*float64(b.Workers))
	op.Examined, op.Ranked = table.Rows(), input.Rows()
	if len(need.Order) == 0 && rows < input.Rows() {
		op.Examined *= rows / input.Rows()
	}
	if op.Answer.Limit == catalog.Guaranteed && b.Workers == 1 && !whole.Offset.IsSet() {
		b.Yield(read{op}, table)
	} else {
		b.YieldSettled(whole, b.AddSized(rows, read{op}, table))
	}
}).Doc("Have a table's source stop at a limit, or keep a top-N")

func guaranteesAll(scan rules.Match[logical.Scan], conds []*scalar.Expr) bool {
	return len(ask(scan.Op, offerable(scan, conds), logical.Limit{}).CondsWith(catalog.Guaranteed)) == len(conds)
}

var pushColumns = rules.Implement("ColumnsToSource", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
	if !hasSource(b.Context, scan.Op) || len(scan.Op.Cols) == len(scan.Op.Table.Columns) {
		return
	}
	op := ask(scan.Op, nil, logical.Limit{})
	if b.Unless(op.Answer.Columns, "the source yields whole rows") {
		return
	}
	op.Examined = b.Group.Rows()
	offer(b, read{op})
}).Offers("SourceScan").Doc("Have a table's source leave out the columns that nothing reads")

var sourceScan = rules.Implement("SourceScan", func(b *rules.Implementer, m rules.Match[read]) {
	offer(b, m.Op)
}).Doc("Read a table through its source")

func hasSource(c *rules.Context, scan logical.Scan) bool {
	return scan.Table.Source != nil && c.Enabled(sourceScan)
}

func offer(b *rules.Implementer, r read) {
	spread := implement.Placement(b.Context, r.Scan)
	if b.RowGoal > 0 && len(r.Limit.Order) == 0 {
		r.Examined *= b.RowGoal / b.Group.Rows()
	}
	if b.Accepts(r.Order(), spread) {
		b.Offer(r.SourceScan)
	}
}

// ask makes an offer to a scan's source, and returns the read of what it accepts.
func ask(scan logical.Scan, conds []*scalar.Expr, limit logical.Limit) physical.SourceScan {
	ordinal := func(col scalar.ColID) int { return scan.Ordinals[slices.Index(scan.Cols, col)] }
	request := catalog.Request{Table: scan.Table, Columns: slices.Clone(scan.Ordinals), Limit: limit.Count.Expr()}
	request.Filters = scalar.Map(conds, func(cond *scalar.Expr) *scalar.Expr {
		return cond.Substitute(cond.Cols(), func(ref *scalar.Expr) *scalar.Expr {
			return scalar.Column(scalar.ColID(ordinal(ref.Col())+1), ref.Type())
		})
	})
	for _, key := range limit.Order {
		orderColumn := catalog.IndexColumn{Ordinal: ordinal(key.Col), Desc: key.Desc, NullsFirst: key.NullsFirst}
		request.Order = append(request.Order, orderColumn)
	}
	answer := scan.Table.Source.Offer(request)

	op := physical.SourceScan{Scan: scan, Request: request, Answer: answer, Limit: limit}
	op.Request.Filters, op.Answer.Filters = nil, nil
	for i, support := range answer.Filters[:min(len(answer.Filters), len(conds))] {
		if support != catalog.Refused {
			op.Conds = append(op.Conds, conds[i])
			op.Request.Filters = append(op.Request.Filters, request.Filters[i])
			op.Answer.Filters = append(op.Answer.Filters, support)
		}
	}
	if request.Limit == nil {
		op.Answer.Limit = catalog.Refused
	}
	op.Answer.Sorted = answer.Sorted && len(limit.Order) > 0
	return op
}
