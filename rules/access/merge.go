package access

import (
	"slices"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/seek"
	"github.com/weir/weir/scalar"
)

// overRanges returns a rule for a top-N over a table with a condition of some form. An index may have each range of
// that in order, though not all together. A row past the first N of its range cannot be among the first N of all.
func overRanges(
	name string, form scalar.Op, apply func(b *rules.Builder, t *table, limit, pushed logical.Limit),
) *rules.Rule {
	return rules.Explore(name, func(b *rules.Builder, limit rules.Match[logical.Limit]) {
		filter, ok := rules.First[logical.Filter](limit.Input(0))
		if !ok || len(limit.Op.Order) == 0 || limit.Op.Phase != logical.Whole || limit.Expr.Settled ||
			!slices.ContainsFunc(filter.Op.Conds, func(cond *scalar.Expr) bool { return formOf(cond) == form }) {
			return
		}
		t, ok := tableOf(limit.Input(0))
		if !ok || !b.Columns.Get(limit.Op.Order[0].Col).IsIndexed() {
			return
		}
		if pushed, bounded := limit.Op.PushDown(); !b.Unless(bounded, "the limit needs every row") {
			apply(b, &t, limit.Op, pushed)
		}
	})
}

// formOf takes x = ANY (array) for the list that it is.
func formOf(cond *scalar.Expr) scalar.Op {
	if function.Is(cond, function.MemberName) {
		return scalar.OpIn
	}
	return cond.Op()
}

// limitEachValue takes the first rows for each value of a list.
//
//	Limit by x (Filter k IN (1, 2) (t))  →  Limit by x (Values v Apply Limit by x (Filter k = v (t)))
var limitEachValue = overRanges("LimitEachValue", scalar.OpIn, limitValues).
	Doc("Take only the first N rows of each value of an IN list, for a top-N")

func limitValues(b *rules.Builder, t *table, limit, pushed logical.Limit) {
	for _, p := range t.paths(b.Context) {
		sorted, at := t.WithinLists(&p)
		if sorted != limit.Order[0].Col || !b.Has("Apply") || !b.Has("Values") {
			continue
		}
		if values, value := distinctValues(b, t.Conds[at]); values != nil {
			conds := slices.Clone(t.Conds)
			conds[at] = scalar.Eq(conds[at].Arg(0), value)
			first := b.Add(pushed, b.AddTree(t.where(conds...)))
			b.YieldSettled(limit, b.AddSettled(logical.Apply{}, b.AddTree(values), first))
			return
		}
	}
	b.Decline("no index has the rows of each value in order")
}

// distinctValues returns the list of an IN as a relation that has each value once, or nil.
func distinctValues(b *rules.Builder, in *scalar.Expr) (values *logical.Node, value *scalar.Expr) {
	if in.Op() != scalar.OpIn {
		return distinctElements(b, in.Arg(0), in.Arg(1))
	}
	list, t := in.Args()[1:], in.Arg(0).Type().Unsized()
	if t.IsInteger() {
		t = scalar.BigInt
	}
	op := logical.Values{Cols: []scalar.ColID{b.Columns.New("value", t)}}
	seen, unique := map[scalar.Value]bool{}, t.EqualMeansSame()
	for _, e := range list {
		typed, err := scalar.Coerce(e, t)
		if err != nil || typed.Traits().Has(scalar.Fallible) {
			return nil, nil
		}
		if unique = unique && typed.Op() == scalar.OpConst && !seen[typed.Value()]; unique {
			seen[typed.Value()] = true
		}
		op.Rows = append(op.Rows, []*scalar.Expr{typed})
	}
	values, value = logical.New(op), b.Columns.Ref(op.Cols[0])
	if !unique {
		values = logical.New(logical.Aggregate{Keys: value.Cols()}, values)
	}
	return values, value
}

// limitEachArm takes the first rows for each arm of an OR. An arm leaves out the rows of those before it.
//
//	Limit (Filter a OR b (t))  →  Limit (Limit (Filter a (t)) ∪ Limit (Filter b AND a IS NOT TRUE (t)))
var limitEachArm = overRanges("LimitEachArm", scalar.OpOr, limitArms).
	Doc("Take only the first N rows of each arm of an OR, for a top-N")

// These bound the copies of a table that are planned, and the conditions that each has.
const maxArms, maxConds = 8, 16

func limitArms(b *rules.Builder, t *table, limit, pushed logical.Limit) {
	if !b.Has("UnionAll") || len(t.Conds) > maxConds {
		return
	}
	for at, or := range t.Conds {
		if or.Op() != scalar.OpOr || len(or.Args()) > maxArms || or.Traits().Has(scalar.Fallible) {
			continue
		}
		// A cursor is one range already.
		if _, row, _ := or.RowComparison(); row != nil {
			continue
		}
		var arms []*logical.Node
		others := slices.Concat(t.Conds[:at], t.Conds[at+1:])
		for _, arm := range or.Args() {
			own := scalar.AppendConjuncts(nil, arm)
			if !t.hasInOrder(b.Context, own, others, limit.Order[0].Col) {
				break
			}
			arms = append(arms, logical.New(pushed, t.where(slices.Concat(own, others)...)))
			others = slices.Insert(others, 0, scalar.Not(scalar.New(scalar.OpIsTrue, scalar.Bool, arm)))
		}
		if len(arms) == len(or.Args()) {
			op, inputs := union(b, t.group.Props.Cols, b.Matched.Group.Props.Outer, arms...)
			b.YieldSettled(limit, b.Add(op, inputs...))
			return
		}
	}
	b.Decline("no index has the rows of each arm in order")
}

// hasInOrder reports whether an index finds the rows of an arm, sorted by a column.
func (t table) hasInOrder(c *rules.Context, arm, others []*scalar.Expr, sorted scalar.ColID) bool {
	t.Conds, t.Filter = arm, others
	return slices.ContainsFunc(t.paths(c), func(p seek.Path) bool {
		within, _ := t.WithinLists(&p)
		return !p.Used.Empty() && (t.Leading(&p) == sorted || within == sorted)
	})
}

// distinctElements is distinctValues for x = ANY (array).
func distinctElements(b *rules.Builder, x, array *scalar.Expr) (values *logical.Node, value *scalar.Expr) {
	if array.Traits().Has(scalar.Fallible) || !b.Has("TableFunction") || !b.Engine.Calls(function.UnnestName) ||
		x.Type().Collation() != nil && x.Type().Collation().Name != "" {
		return nil, nil
	}
	col := b.Columns.New("value", array.Type().Element().Collated(x.Type().Collation()))
	call := logical.SetCall{Func: function.Unnest(array.Type()), Args: []*scalar.Expr{array}, Cols: []scalar.ColID{col}}
	elements := logical.New(logical.TableFunction{Calls: []logical.SetCall{call}})
	return logical.Distinct(elements, scalar.Cols(col)), b.Columns.Ref(col)
}
