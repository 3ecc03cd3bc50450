package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// output is what a SELECT does after QUALIFY: its select list, DISTINCT and ORDER BY.
type output struct {
	relation
	pass       []scalar.ColID
	items      []logical.Item
	distinct   bool
	distinctOn []scalar.ColID
	// setsLast says that set-returning functions repeat the rows that DISTINCT ON has kept.
	setsLast bool
}

func (b *binder) output(s *scope, stmt *ast.SelectStmt) output {
	s.clause = inOrderBy
	out := output{relation: relation{from: s.items}}
	var onNodes []*ast.Node
	out.distinct = len(stmt.DistinctClause) > 0 && stmt.DistinctClause[0].GetNode() == nil
	if !out.distinct {
		onNodes = stmt.DistinctClause
	}
	// Keys are bound before any target gets its column, since one that names a target may change it.
	keys := make([]*target, 0, 8)
	for _, n := range stmt.SortClause {
		keys = append(keys, b.sortTarget(s, n.GetSortBy().Node))
	}
	for _, n := range onNodes {
		keys = append(keys, b.sortTarget(s, n))
	}
	if stmt == b.shown && !out.distinct {
		showBlanks(s.targets, keys)
	}
	b.project(s, &out)
	for i, key := range keys {
		b.searched(i)
		if key.col == 0 {
			b.projectKey(s, &out, key)
		}
		check(key.pos, key.expr.Type().CheckComparable())
		if i >= len(stmt.SortClause) {
			out.distinctOn = append(out.distinctOn, key.col)
		} else {
			out.order = b.thenBy(out.order, key.col, stmt.SortClause[i].GetSortBy())
		}
	}
	if on := scalar.Cols(out.distinctOn...); !out.order[:min(on.Len(), len(out.order))].Cols().SubsetOf(on) {
		fail(b.pos(locationOf(onNodes[0])),
			"SELECT DISTINCT ON expressions must match the initial ORDER BY expressions")
	}
	// PostgreSQL puts the function off until it has sorted, unless it sorts by it.
	out.setsLast = s.sets.levels != nil && onNodes != nil && stmt.SortClause != nil &&
		!slices.ContainsFunc(keys, func(key *target) bool { return key.expr.Cols().Intersects(s.sets.cols) })
	return out
}

// showBlanks pads the results that mix char(n) with other lengths, for which their type has none to pad them to.
// A key that is such a result becomes one of its own, which still ignores the blanks.
func showBlanks(targets []target, keys []*target) {
	for i := range targets {
		t := &targets[i]
		if typ := t.expr.Type(); !typ.Padded || typ.Precision > 0 {
			continue
		}
		shown := scalar.WithBlanks(t.expr)
		if shown == nil || slices.Contains(keys, t) && t.expr.Traits().Has(scalar.Volatile|scalar.HasSubquery) {
			continue
		}
		for k, key := range keys {
			if key == t {
				keys[k] = &target{expr: t.expr, pos: t.pos}
			}
		}
		t.expr = shown
	}
}

// sortTarget returns the column of the select list that a key names or repeats, or else a target of its own.
func (b *binder) sortTarget(s *scope, n *ast.Node) *target {
	b.searched(len(s.targets))
	if t := b.targetAt(s, n); t != nil {
		return t
	}
	pos := b.pos(locationOf(n))
	if name := bareName(n); name != "" {
		if t := s.targetNamed(name, pos); t != nil {
			return t
		}
	}
	for i := range s.targets {
		if t := &s.targets[i]; t.nested && b.writtenAlike(t.node, n) {
			return t
		}
	}
	e := b.finish(s, b.expr(s, n))
	for i := range s.targets {
		if s.targets[i].expr.Equal(e) {
			return &s.targets[i]
		}
	}
	return &target{expr: b.typed(e), pos: pos}
}

func (b *binder) project(s *scope, out *output) {
	out.outputs, out.pass = make([]logical.Output, len(s.targets)), make([]scalar.ColID, 0, len(s.targets))
	for i := range s.targets {
		t := &s.targets[i]
		if t.expr.Type() == scalar.Unknown {
			out.setLiteral(i, t.expr)
			t.expr = b.typed(t.expr)
		}
		b.projectTarget(s, out, t)
	}
	if scalar.Cols(out.pass...).Len() < len(out.pass) {
		b.separateTwins(s, out)
	}
	for i, t := range s.targets {
		out.outputs[i] = logical.Output{Name: t.name, Col: t.col}
		if t.expr.HasCollate() {
			out.setLiteral(i, b.must(scalar.Collate(b.columns.Ref(t.col), t.expr.Type().Collation())))
		}
	}
}

// separateTwins makes two columns of one that is listed twice, since grouping sets above may treat them differently.
func (b *binder) separateTwins(s *scope, out *output) {
	listed := make(map[scalar.ColID]bool, len(s.targets))
	for i := range s.targets {
		t := &s.targets[i]
		if listed[t.col] {
			b.computeTarget(out, t)
		}
		listed[t.col] = true
	}
}

func (b *binder) projectTarget(s *scope, out *output, t *target) {
	if s.provides(t.expr) {
		t.col, out.pass = t.expr.Col(), append(out.pass, t.expr.Col())
		return
	}
	b.computeTarget(out, t)
}

func (b *binder) computeTarget(out *output, t *target) {
	t.col = b.columns.New(t.name, t.expr.Type())
	out.items = append(out.items, logical.Item{Col: t.col, Expr: t.expr})
}

// projectKey adds a column that only ORDER BY or DISTINCT ON needs.
func (b *binder) projectKey(s *scope, out *output, key *target) {
	if out.distinct {
		fail(key.pos, "for SELECT DISTINCT, ORDER BY expressions must appear in the select list")
	}
	if i := slices.IndexFunc(out.items, func(item logical.Item) bool { return item.Expr.Equal(key.expr) }); i >= 0 {
		key.col = out.items[i].Col
	} else {
		b.projectTarget(s, out, key)
	}
}

func (b *binder) sortKey(col scalar.ColID, by *ast.SortBy) logical.SortKey {
	key := logical.SortKey{Col: col}
	dir := by.SortbyDir
	if dir == ast.SortByDir_SORTBY_USING {
		operator, pos := writtenName(by.UseOp), b.pos(by.Location)
		if !mayBeBuiltin(operator) || operator.Name != "<" && operator.Name != ">" {
			unsupported(pos, "ORDER BY USING an operator other than < and >")
		}
		if operator.Name == ">" {
			dir = ast.SortByDir_SORTBY_DESC
		}
	}
	key.Desc, key.NullsFirst = direction(dir, by.SortbyNulls)
	return key
}

func direction(dir ast.SortByDir, nulls ast.SortByNulls) (desc, nullsFirst bool) {
	desc = dir == ast.SortByDir_SORTBY_DESC
	return desc, nulls == ast.SortByNulls_SORTBY_NULLS_FIRST || desc && nulls != ast.SortByNulls_SORTBY_NULLS_LAST
}

// ordering binds the ORDER BY of a window or an aggregate.
func (b *binder) ordering(s *scope, list []*ast.Node) logical.Ordering {
	var order logical.Ordering
	for _, n := range list {
		b.searched(len(order))
		order = b.thenBy(order, b.keyColumn(s, b.expr(s, n.GetSortBy().Node)), n.GetSortBy())
	}
	return order
}

// thenBy adds a key, unless an earlier one is on the same column.
func (b *binder) thenBy(order logical.Ordering, col scalar.ColID, by *ast.SortBy) logical.Ordering {
	if slices.ContainsFunc(order, func(k logical.SortKey) bool { return k.Col == col }) {
		return order
	}
	return append(order, b.sortKey(col, by))
}

func (out output) over(b *binder, s *scope, input *logical.Node) relation {
	cols := scalar.Cols(out.pass...)
	if out.setsLast {
		keys := scalar.Cols(out.distinctOn...).Union(out.order.Cols())
		var early, late []logical.Item
		for _, item := range out.items {
			if keys.Has(item.Col) {
				early = append(early, item)
			} else {
				late = append(late, item)
			}
		}
		input = out.firstRows(extend(input, early...))
		cols, out.items, out.distinctOn = cols.Union(keys), late, nil
	}
	out.node = logical.New(logical.Project{Pass: cols, Items: out.items}, b.repeated(input, s.sets))
	if out.distinct {
		for _, item := range out.items {
			cols = cols.With(item.Col)
		}
		out.node = logical.Distinct(out.node, cols)
	}
	out.node = out.firstRows(out.node)
	return out.relation
}

// firstRows applies DISTINCT ON, if there is one.
func (out output) firstRows(input *logical.Node) *logical.Node {
	on := scalar.Cols(out.distinctOn...)
	if on.Empty() {
		return input
	}
	within := out.order[min(on.Len(), len(out.order)):]
	return logical.New(logical.PartitionLimit{Partition: on, Order: within, Count: 1}, input)
}

// sorted applies ORDER BY to a set operation or VALUES.
func (b *binder) sorted(parent *scope, r relation, stmt *ast.SelectStmt) relation {
	if stmt.SortClause == nil {
		return r
	}
	s := &scope{parent: parent, items: []*item{{outputs: r.outputs}}}
	b.listStar(s, reference{}, true)
	b.bindTargets(s)
	out := b.output(s, stmt)
	if s.grouping.present || s.windows.specs != nil {
		fail(b.here(), "the ORDER BY of a set operation or VALUES cannot hold an aggregate or window function")
	}
	return out.over(b, s, extend(r.node, s.computed[inQualify]...))
}

func (b *binder) limit(parent *scope, r *relation, stmt *ast.SelectStmt) {
	if stmt.LimitCount == nil && stmt.LimitOffset == nil || r.locks {
		return
	}
	limit := b.limitOf(parent, *r, stmt)
	r.limited = limit.Count.IsSet() || limit.Offset.IsSet()
	if !r.limited {
		r.node = logical.New(logical.Fence{}, r.node) // OFFSET 0 and LIMIT ALL only keep conditions out
		return
	}
	r.node = logical.New(limit, r.node)
}

func (b *binder) limitOf(parent *scope, r relation, stmt *ast.SelectStmt) logical.Limit {
	s := &scope{parent: parent, clause: inLimit, items: r.from}
	limit := logical.Limit{
		Count: b.count(s, stmt.LimitCount, "LIMIT"), Offset: b.count(s, stmt.LimitOffset, "OFFSET"), Order: r.order,
	}
	limit.Ties = stmt.LimitOption == ast.LimitOption_LIMIT_OPTION_WITH_TIES
	if limit.Ties && !limit.Count.IsSet() {
		fail(b.here(), "the row count of WITH TIES cannot be NULL")
	}
	if n, ok := limit.Offset.Const(); ok && n == 0 {
		limit.Offset = logical.Count{}
	}
	return limit
}

func (b *binder) count(s *scope, n *ast.Node, what string) logical.Count {
	if n == nil {
		return logical.Count{}
	}
	e := b.constant(b.expr(s, n), scalar.BigInt, what)
	if e.Op() == scalar.OpConst && !e.Value().IsNull() && e.Value().Int() < 0 {
		fail(b.pos(locationOf(n)), "%s must not be negative", what)
	}
	return logical.CountOf(e)
}

// constant converts a count or an offset to its type, and evaluates it if that is possible now.
func (b *binder) constant(e *scalar.Expr, t scalar.Type, what string) *scalar.Expr {
	converted, err := scalar.Assign(e, t)
	if err != nil {
		fail(b.here(), "argument of %s must be type %s, not %s", what, t, e.Type())
	}
	if converted.Cols().Empty() && converted.Traits()&^scalar.Fallible == 0 {
		if v, err := scalar.Eval(converted, nil); err == nil {
			return scalar.Const(v, t)
		}
	}
	return converted
}
