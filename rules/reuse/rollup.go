package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/scalar"
)

// answerFromGroups returns the query's outputs, given the groups of a view that pass the conditions left over.
// Those conditions and the joins read only keys, so they keep or drop each group whole.
func (m *match) answerFromGroups(rows *logical.Node, conds []*scalar.Expr) *logical.Node {
	if m.reason == "" && m.hasSameGroups(conds) {
		if tree := m.pick(rows); m.reason == "" || len(m.having) > 0 {
			return tree
		}
		m.reason = "" // a call may yet be made of parts
	}
	switch {
	case len(m.having) > 0:
		m.fail("it has only the groups where " + m.text(m.having[0]))
	case len(m.keys) == 0 && (len(m.query.keys) > 0 || slices.Contains(m.places, -1)):
		// It has a row even if the tables have none.
		m.fail("it has one total, and the query has groups or more tables")
	}
	var calls, split []logical.Call
	for _, call := range m.query.calls {
		call = mapCall(call, m.restated)
		call.Enough = 0
		if direct, ok := m.overKeys(call); ok && (call.Distinct || call.Func.IgnoresDuplicates) {
			calls = append(calls, direct)
		} else if partial.Splittable(call) {
			split = append(split, call)
		} else {
			m.fail(m.callText(call) + " cannot be computed from its groups")
		}
	}
	phases := partial.Split(m.cover.columns, split)
	for _, merge := range phases.Merge {
		at := slices.IndexFunc(phases.Partial, func(c logical.Call) bool { return c.Col == merge.Args[0].Col() })
		calls = append(calls, m.merging(merge, phases.Partial[at]))
	}
	return m.regroup(rows, calls, phases.Finish)
}

// hasSameGroups reports whether each row of the view that passes the conditions is one group of the query.
func (m *match) hasSameGroups(conds []*scalar.Expr) bool {
	if _, ok := m.query.grouping.(logical.Aggregate); !ok || slices.Contains(m.places, -1) {
		return false
	}
	if len(m.query.keys) == 0 || len(m.keys) == 0 {
		return len(m.query.keys)+len(m.keys)+len(conds) == 0
	}
	var fixed []*scalar.Expr
	for _, col := range m.query.keys {
		key := m.restated(m.cover.columns.Ref(col))
		if !has(m.keys, key) && m.read(key) == nil {
			return false
		}
		fixed = append(fixed, key)
	}
	for _, cond := range conds {
		if cond.Op() == scalar.OpEq && cond.Arg(1).Cols().Empty() {
			fixed = append(fixed, cond.Arg(0))
		}
	}
	return !slices.ContainsFunc(m.keys, func(key *scalar.Expr) bool { return !has(fixed, key) })
}

// pick returns the query's outputs from a view with the same groups.
func (m *match) pick(rows *logical.Node) *logical.Node {
	q := m.query
	restated := func(e *scalar.Expr) *scalar.Expr {
		return m.restated(e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr {
			at := slices.IndexFunc(q.calls, func(c logical.Call) bool { return c.Col == ref.Col() })
			if at < 0 {
				return ref
			}
			call := mapCall(q.calls[at], m.restated)
			call.Enough = 0
			if result := m.result(call); result != nil {
				return result
			}
			m.fail("it lacks " + m.callText(call))
			return ref
		}))
	}
	having := m.beyond(slices.Clone(scalar.Map(q.having, restated)), m.having)
	if scalar.TraitsOf(having...).Has(scalar.Fallible) {
		rows = logical.New(logical.Fence{}, rows) // it must not meet the groups that the query has no rows of
	}
	rows = filter(rows, scalar.Map(having, m.mustRead))
	return q.over(rows, func(e *scalar.Expr) *scalar.Expr { return m.mustRead(restated(e)) })
}

// result returns the cover's column for a restated call that the view's definition has too, or nil.
func (m *match) result(call logical.Call) *scalar.Expr {
	if at := slices.IndexFunc(m.calls, call.Same); at >= 0 {
		return m.cover.columns.Ref(m.calls[at].Col)
	}
	return nil
}

// storedResult returns the view's column for a restated call, or nil.
func (m *match) storedResult(call logical.Call) *scalar.Expr {
	if result := m.result(call); result != nil {
		return m.read(result)
	}
	return nil
}

// overKeys reads a restated call's arguments and filter from the view, if they are the same throughout each group.
func (m *match) overKeys(call logical.Call) (_ logical.Call, ok bool) {
	ok = len(m.keys) > 0
	call = mapCall(call, func(e *scalar.Expr) *scalar.Expr {
		read := m.read(e)
		ok = ok && read != nil
		return read
	})
	return call, ok
}

// merging returns a call that merges a part, with the part's result for each group taken from the view.
func (m *match) merging(merge, part logical.Call) logical.Call {
	value := m.storedResult(part)
	if value == nil && part.Filter != nil {
		all := part
		all.Filter, merge.Filter = nil, m.mustRead(part.Filter)
		part, value = all, m.storedResult(all)
	}
	if value == nil {
		value, merge.Filter = m.byCount(part, merge.Filter)
	}
	if value == nil {
		m.fail("it lacks " + m.callText(part))
		return merge
	}
	merge.Args = []*scalar.Expr{value}
	return merge
}

// byCount returns a group's count or sum of a value that all its rows share, given the number of those, or nil. It may
// add to the filter of the groups.
func (m *match) byCount(part logical.Call, filter *scalar.Expr) (value, _ *scalar.Expr) {
	rows := m.storedResult(partial.CountRows(nil))
	if rows == nil || !part.Func.IsBuiltin() || len(part.Args) != 1 {
		return nil, filter
	}
	if part.Func.Name == "count" && part.Args[0].NeverNull(m.notNull()) {
		return rows, filter
	}
	over, ok := m.overKeys(part)
	if !ok {
		return nil, filter
	}
	switch arg := over.Args[0]; {
	case part.Func.Name == "count" && filter == nil:
		return rows, scalar.Not(scalar.IsNull(arg))
	case part.Func.Name == "count":
		return rows, scalar.And(filter, scalar.Not(scalar.IsNull(arg)))
	case part.Func.Name == "sum" && (arg.Type().IsInteger() || arg.Type().Kind == scalar.KindDecimal) &&
		!arg.Cols().Intersects(m.inexact):
		// The sum's own type has room for the product.
		if wide, err := scalar.Coerce(arg, part.Func.Result); err == nil {
			value, _ = scalar.Apply("*", []*scalar.Expr{wide, rows})
		}
	}
	return value, filter
}

func (m *match) callText(call logical.Call) string {
	text := "*"
	if len(call.Args) > 0 {
		text = m.text(call.Args[0])
	}
	if call.Distinct {
		text = "DISTINCT " + text
	}
	return call.Func.Name + "(" + text + ")"
}

// regroup groups rows as the query does but with other calls, which the items finish, and returns its outputs.
func (m *match) regroup(rows *logical.Node, calls []logical.Call, finish []logical.Item) *logical.Node {
	q := m.query
	var keys []logical.Item
	for _, col := range q.keys {
		if e := m.value(m.cover.columns.Ref(col)); e.Col() != col {
			keys = append(keys, logical.Item{Col: col, Expr: e})
		}
	}
	if m.reason != "" {
		return nil
	}
	grouping := q.grouping
	switch op := grouping.(type) {
	case logical.Aggregate:
		op.Calls = calls
		grouping = op
	case logical.GroupingSets:
		op.Calls = calls
		grouping = op
	}
	groups := extend(logical.New(grouping, extend(rows, keys)), finish)
	return q.over(filter(groups, q.having), func(e *scalar.Expr) *scalar.Expr { return e })
}
