package reuse

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// An aggregate over the rows of a table that come before one of its own rows is a running total. The table is grouped
// by the compared columns, a window adds up the groups, and each row finds its total by equality:
//
//	a Apply sum(b.x) (Filter b.k = a.k AND b.at < a.at (t AS b))
//	a ⟕ sum(s) OVER (PARTITION BY k ORDER BY at ROWS … 1 PRECEDING) (sum(x) s by k, at (t)) on k = a.k AND at = a.at

var subqueryAsWindow = rules.Explore("SubqueryAsWindow", func(b *rules.Builder, apply rules.Match[logical.Apply]) {
	subquery := apply.Input(1)
	project, projected := rules.First[logical.Project](subquery)
	if projected {
		subquery = project.Input(0)
	}
	agg, ok := rules.First[logical.Aggregate](subquery)
	if !ok || !agg.Op.Keys.Empty() || !apply.Op.Kind.KeepsRight() || len(apply.Op.Conds) > 0 {
		return
	}
	totals := newRunning(b, apply.Input(0), agg.Input(0), nil, agg.Op.Calls)
	if totals == nil {
		return
	}
	var merged []logical.Item
	for _, call := range totals.Merge {
		merged = append(merged, logical.Item{Col: call.Col, Expr: partial.OrOnEmpty(call, call.Args[0])})
	}
	joined := b.Add(logical.Join{Kind: logical.LeftJoin, Conds: totals.on}, apply.Input(0), totals.group(b, false))
	for _, items := range [][]logical.Item{merged, totals.Finish, project.Op.Items} {
		if len(items) > 0 {
			joined = b.Add(logical.Project{Pass: joined.Props.Cols, Items: items}, joined)
		}
	}
	b.YieldGroup(joined)
}).Doc("Compute a subquery over the earlier rows of the same table by a window")

var selfJoinAsWindow = rules.Explore("SelfJoinAsWindow", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	join, ok := rules.First[logical.Join](agg.Input(0))
	if !ok || agg.Expr.Settled || !slices.ContainsFunc(join.Op.Conds, func(cond *scalar.Expr) bool { return cond.Op().IsRange() }) {
		return
	}
	kind, rows, earlier := join.Op.Kind, join.Input(0), join.Input(1)
	if kind == logical.InnerJoin && !agg.Op.Keys.SubsetOf(rows.Props.Cols) {
		rows, earlier = earlier, rows
	}
	isSafe := func(c logical.Call) bool {
		// The distinct values of two rows in one group do not add up.
		return c.Reads().SubsetOf(earlier.Props.Cols) && (!c.Distinct || rows.Props.Facts().IsKey(agg.Op.Keys)) &&
			(kind == logical.InnerJoin || kind == logical.LeftJoin && partial.IgnoresPadding(c, earlier.Props.Cols))
	}
	if !agg.Op.Keys.SubsetOf(rows.Props.Cols) || kind != logical.InnerJoin && kind != logical.LeftJoin ||
		slices.ContainsFunc(agg.Op.Calls, func(c logical.Call) bool { return !isSafe(c) }) {
		return
	}
	totals := newRunning(b, rows, earlier, join.Op.Conds, agg.Op.Calls)
	if totals == nil {
		return
	}
	joined := b.Add(logical.Join{Kind: kind, Conds: totals.on}, rows, totals.group(b, kind == logical.InnerJoin))
	merged := b.AddSettled(logical.Aggregate{Keys: agg.Op.Keys, Calls: totals.Merge}, joined)
	b.Yield(logical.Project{Pass: merged.Props.Cols, Items: totals.Finish}, merged)
}).Doc("Compute an aggregate over a table's join to its own earlier rows by a window")

// running is the totals of a table for each value of the compared columns.
type running struct {
	// The arguments of Merge are the totals, and each of those adds up one of Partial.
	partial.Phases
	scan   logical.Scan
	window logical.Window
	frame  logical.Frame
	// passes is the condition on the table alone, or nil.
	passes *scalar.Expr
	// on finds the totals of an outer row.
	on []*scalar.Expr
}

// newRunning returns nil unless the conditions compare a table with a row of itself, by equalities and one inequality.
func newRunning(b *rules.Builder, outer, inner *group.Group, conds []*scalar.Expr, calls []logical.Call) *running {
	scan, filter, isTable := implement.TableOf(inner)
	if !isTable {
		return nil
	}
	r, own := &running{scan: scan.Op}, inner.Props.Cols
	var local []*scalar.Expr
	var outerRead logical.ID
	for _, cond := range slices.Concat(filter, conds) {
		if !cond.Cols().Intersects(outer.Props.Cols) {
			local = append(local, cond)
		} else if read := r.compare(b.Columns, cond, own); read != 0 && (outerRead == 0 || read == outerRead) {
			outerRead = read
		} else {
			return nil
		}
	}
	// They are about to be evaluated for all the table's rows.
	traits := scalar.TraitsOf(local...)
	for _, c := range calls {
		traits |= scalar.TraitsOf(c.Args...) | scalar.TraitsOf(c.Filter)
	}
	reads := logical.Aggregate{Calls: calls}.Reads()
	if len(r.window.Order) != 1 || r.window.Partition.Has(r.window.Order[0].Col) || reads.Intersects(outer.Props.Cols) ||
		b.Unless(!traits.Has(scalar.Volatile|scalar.Fallible), "an expression is volatile or can fail") {
		return nil
	}
	// No two groups have one value of the compared column, so its distinct values add up, as for a dense rank.
	ofValues := !slices.ContainsFunc(calls, func(c logical.Call) bool {
		return !c.Distinct || len(c.Args) != 1 || c.Args[0].Col() != r.window.Order[0].Col
	})
	calls = slices.Clone(calls)
	for i, call := range calls {
		calls[i].Filter, calls[i].Distinct = conjunction(local, call.Filter), call.Distinct && !ofValues
	}
	if b.Unless(partial.Splittable(calls...), "a call cannot be computed in parts") {
		return nil
	}
	r.Phases, r.passes = partial.Split(b.Columns, calls), conjunction(local, nil)
	for i := range r.Partial {
		r.Partial[i].Distinct = r.Partial[i].Distinct || ofValues
	}
	for i, merge := range r.Merge {
		merge.Col = b.Columns.New("running_"+merge.Func.Name, merge.Func.Result)
		r.window.Calls = append(r.window.Calls, logical.WindowCall{Call: merge, Frame: r.frame})
		r.Merge[i].Func = scalar.Builtin(merge.Func.Name, merge.Func.Result)
		r.Merge[i].Args = []*scalar.Expr{b.Columns.Ref(merge.Col)}
		if r.Merge[i].Func == nil || !merge.Func.IsBuiltin() || r.Merge[i].Func.Result != merge.Func.Result {
			return nil
		}
	}
	return r
}

// compare takes in a comparison of a column with the same one of an outer row, and returns the read of that, or zero.
// The table has the outer row's value, so there is a total for it.
func (r *running) compare(columns *logical.Columns, cond *scalar.Expr, own scalar.ColSet) logical.ID {
	if cond.Op() != scalar.OpEq && !cond.Op().IsRange() || cond.Arg(0).Col() == 0 || cond.Arg(1).Col() == 0 {
		return 0
	}
	op, col, value := cond.Op(), cond.Arg(0), cond.Arg(1)
	if !own.Has(col.Col()) {
		op, col, value = op.Mirror(), value, col
	}
	mine, theirs := columns.Get(col.Col()), columns.Get(value.Col())
	if !own.Has(col.Col()) || mine.Table != theirs.Table || mine.Ordinal != theirs.Ordinal {
		return 0
	}
	r.on = append(r.on, scalar.Eq(value, col))
	if op == scalar.OpEq {
		r.window.Partition = r.window.Partition.With(col.Col())
		return theirs.Read
	}
	// NULLs come last, where no total that is looked up has them.
	r.window.Order = append(r.window.Order, logical.SortKey{Col: col.Col(), Desc: op >= scalar.OpGt})
	r.frame = logical.Frame{Unit: logical.RowsFrame, End: logical.FrameBound{Kind: logical.CurrentRow}}
	if op == scalar.OpLt || op == scalar.OpGt {
		r.frame.End = logical.FrameBound{Kind: logical.Preceding, Offset: logical.Rows(1).Expr()}
	}
	return theirs.Read
}

// group returns the totals, without those of no rows if an inner join would not have had them.
func (r *running) group(b *rules.Builder, dropEmpty bool) *group.Group {
	var conds []*scalar.Expr
	if dropEmpty {
		rows := partial.Define(b.Columns, &r.Partial, "partial_", partial.CountRows(r.passes))
		sum := logical.Call{Func: scalar.Builtin("sum_counts", scalar.BigInt), Args: []*scalar.Expr{rows}}
		sum.Col = b.Columns.New("running_rows", scalar.BigInt)
		r.window.Calls = append(r.window.Calls, logical.WindowCall{Call: sum, Frame: r.frame})
		conds = append(conds, scalar.Compare(scalar.OpGt, b.Columns.Ref(sum.Col), logical.Rows(0).Expr()))
	}
	keys := r.window.Partition.With(r.window.Order[0].Col)
	groups := logical.New(logical.Aggregate{Keys: keys, Calls: r.Partial}, logical.New(r.scan))
	needed := keys.Union(logical.Aggregate{Calls: r.Merge}.Reads())
	return b.AddTree(normalize.Subtree(b.Context, filter(logical.New(r.window, groups), conds), needed))
}
