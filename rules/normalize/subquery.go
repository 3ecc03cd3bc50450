package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

func relation(e *scalar.Expr) *logical.Node { return e.Relation().(*logical.Node) }

// simplifySubquery simplifies the plan inside e, which then holds no subquery itself.
func (z *normalizer) simplifySubquery(e *scalar.Expr) *scalar.Expr {
	scope := z.scope
	n := z.unordered(relation(e))
	z.scope = scope
	z.subqueries++
	switch e.Op() {
	case scalar.OpExists:
		return scalar.Exists(n)
	case scalar.OpAny:
		return scalar.Any(n, z.expr(e.Arg(0)))
	}
	return scalar.Subquery(n, z.expr(e.Arg(0)))
}

// simplifyExists strips an operator that yields a row just when its input has one.
var simplifyExists = rules.RewriteExpr("SimplifyExists", func(_ *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	n, needless := relation(e), false
	switch op := n.Op.(type) {
	case logical.Project, logical.Window:
		needless = true
	case logical.Aggregate:
		needless = !op.Keys.Empty()
	case logical.Limit:
		count, _ := op.Count.Const()
		needless = count > 0 && !op.Offset.IsSet()
	}
	if !needless || hasEffects(n) {
		return nil
	}
	return scalar.Exists(n.Inputs[0])
}, scalar.OpExists).Doc("Drops the select list, grouping and limit under EXISTS.")

// unnester replaces subqueries by columns, which it joins to its input.
type unnester struct {
	*normalizer
	input *logical.Node
	// reads are the columns of the condition that is being unnested, if it is one.
	reads scalar.ColSet
}

func (u *unnester) unnest(e *scalar.Expr) *scalar.Expr { return u.unnestUnder(e, nil) }

func (u *unnester) unnestUnder(e *scalar.Expr, g *guard) *scalar.Expr {
	switch {
	case !hasSubquery(e):
		return e
	case e.Op() == scalar.OpSubquery:
		n, result := u.open(e, g)
		return u.value(n, result, g)
	case isSubquery(e):
		right, test := u.open(e, g)
		if test != nil && g != nil {
			test = u.guardExpr(test, g)
		}
		mark := u.Columns.New("found", scalar.Bool)
		u.joinOnDemand(logical.Join{Kind: logical.MarkJoin, Mark: mark, Test: test}, right)
		return u.Columns.Ref(mark)
	}
	args := slices.Clone(e.Args())
	for i, arg := range args {
		own := g.narrowed(e.Op(), args, i)
		args[i] = u.unnestUnder(arg, own)
		if isVolatile(args[i]) && guardsSubquery(e.Op(), args, i) {
			args[i] = u.decideOnce(args[i], own)
		}
	}
	return e.WithArgs(args...)
}

// open returns the plan of a subquery and its argument, if it has one, with no subquery left in either.
func (u *unnester) open(e *scalar.Expr, g *guard) (n *logical.Node, arg *scalar.Expr) {
	n = relation(e)
	if e.Op() != scalar.OpExists {
		arg = e.Arg(0)
	}
	if hasSubquery(arg) && subqueryCols(arg).Intersects(n.Props().Cols) {
		inner := unnester{normalizer: u.normalizer, input: n}
		arg = inner.unnest(arg)
		n = inner.input
	}
	arg = u.unnestUnder(arg, g)
	if e.Op() == scalar.OpSubquery {
		var col scalar.ColID
		n, col = u.compute(n, "value", arg)
		arg = u.Columns.Ref(col)
	}
	if g != nil {
		n = u.guardPlan(n, g)
	}
	return n, arg
}

// value joins a scalar subquery. Where it may have several rows they are counted, and the expression raises the error.
func (u *unnester) value(n *logical.Node, result *scalar.Expr, g *guard) *scalar.Expr {
	op := logical.Join{Kind: logical.InnerJoin}
	switch facts := n.Props().Facts(); {
	case facts.MaxRows > 1:
		count := logical.Call{Col: u.Columns.New("rows", scalar.BigInt), Func: scalar.Builtin("count")}
		value := logical.Call{
			Col:  u.Columns.Like(result.Col()),
			Func: u.onlyValue(result.Type()),
			Args: []*scalar.Expr{result},
		}
		n = logical.New(logical.Aggregate{Calls: []logical.Call{count, value}}, n)
		result = u.singleRow(u.Columns.Ref(count.Col), u.Columns.Ref(value.Col))
	case facts.MinRows == 0:
		op.Kind = logical.LeftJoin
		fallthrough
	default:
		n, result = deferLastStep(n, result)
	}
	if reached := u.gate(g); reached != nil {
		op.Kind, op.Conds = logical.LeftJoin, []*scalar.Expr{reached}
	}
	u.joinOnDemand(op, n)
	return result
}

// gate returns a condition that all rows pass which reach a guarded subquery, if it is safe to test on any row.
func (u *unnester) gate(g *guard) *scalar.Expr {
	if g == nil || !u.Enabled(skipUnreached) {
		return nil
	}
	reached := g.condition()
	if isConst(reached) || canFail(reached) || !reached.Cols().SubsetOf(u.input.Props().Cols) {
		return nil
	}
	u.Fire(skipUnreached)
	return reached
}

// subqueryCols returns the columns that must be at hand where e's subqueries are joined, those of their guards too.
func subqueryCols(e *scalar.Expr) scalar.ColSet {
	if !hasSubquery(e) {
		return scalar.ColSet{}
	}
	if isSubquery(e) || isConditional(e.Op()) && e.Traits().Has(scalar.Fallible) {
		return e.Cols()
	}
	var cols scalar.ColSet
	for _, arg := range e.Args() {
		cols = cols.Union(subqueryCols(arg))
	}
	return cols
}

// unnestFilter applies the plain conditions first, so that subqueries are joined to as few rows as can be.
func (z *normalizer) unnestFilter(input *logical.Node, conds []*scalar.Expr) *logical.Node {
	later, plain := partition(conds, func(e *scalar.Expr) bool { return hasSubquery(e) || isVolatile(e) })
	u := unnester{normalizer: z, input: filter(input, plain...)}
	for _, cond := range later {
		u.reads = cond.Cols()
		kind, sub := logical.SemiJoin, cond
		if cond.Op() == scalar.OpNot {
			kind, sub = logical.AntiJoin, cond.Arg(0)
		}
		if sub.Op() != scalar.OpExists && sub.Op() != scalar.OpAny || !z.Enabled(subqueryToSemiJoin) {
			cond = u.unnest(cond)
			u.input = filter(u.input, cond)
			continue
		}
		z.Fire(subqueryToSemiJoin)
		right, test := u.open(sub, nil)
		u.joinOnDemand(logical.Join{Kind: kind, Conds: matching(kind, test, u.input, right)}, right)
	}
	return u.input
}

// matching returns the conditions of the semi or anti join for ANY (test) or its negation. NOT IN rejects a row
// unless every comparison is FALSE.
func matching(kind logical.JoinKind, test *scalar.Expr, left, right *logical.Node) []*scalar.Expr {
	if test == nil {
		return nil
	}
	conds := scalar.AppendConjuncts(nil, test)
	if kind == logical.SemiJoin {
		return conds
	}
	notNull := left.Props().NotNull.Union(right.Props().NotNull)
	return scalar.Map(conds, func(cond *scalar.Expr) *scalar.Expr {
		if cond.NeverNull(notNull) {
			return cond
		}
		return notFalse(cond)
	})
}

// unnestOperator joins the subqueries of an operator that is neither a filter, a project nor a join.
func (z *normalizer) unnestOperator(n *logical.Node) *logical.Node {
	u := unnester{normalizer: z, input: oneRow()}
	perRow := evaluatesPerRow(n)
	if perRow {
		u.input = n.Inputs[0]
	}
	before := u.input
	op := n.Op.Remap(logical.Mapper{ExprFunc: u.unnest})
	switch {
	case u.input == before:
		return n
	case perRow:
		return logical.New(op, u.input)
	}
	return z.apply(logical.Join{}, u.input, logical.New(op, n.Inputs...))
}

// evaluatesPerRow reports whether n's expressions are evaluated for each input row, and not once before the first.
func evaluatesPerRow(n *logical.Node) bool {
	switch op := n.Op.(type) {
	case logical.Limit:
		return false
	case logical.Window:
		return !slices.ContainsFunc(op.Calls, func(c logical.WindowCall) bool {
			return hasSubquery(c.Frame.Start.Offset) || hasSubquery(c.Frame.End.Offset)
		})
	}
	return len(n.Inputs) == 1
}

// unnestJoin joins the subqueries in the conditions of a Join or an Apply.
func (z *normalizer) unnestJoin(op logical.Join, left, right *logical.Node) *logical.Node {
	leftCols, rightCols := left.Props().Cols, right.Props().Cols
	if op.Kind == logical.InnerJoin {
		nested, plain := partition(op.Conds, hasSubquery)
		return z.unnestFilter(z.apply(logical.Join{Conds: plain}, left, right), nested)
	}
	if op.Kind != logical.FullJoin {
		var own []*scalar.Expr
		own, op.Conds = partition(op.Conds, func(e *scalar.Expr) bool {
			return hasSubquery(e) && !e.Cols().Intersects(leftCols)
		})
		right = z.unnestFilter(right, own)
	}
	straddles := func(e *scalar.Expr) bool {
		cols := subqueryCols(e)
		return cols.Intersects(leftCols) && cols.Intersects(rightCols) || hasVolatileGuard(e)
	}
	if slices.ContainsFunc(op.Conds, straddles) || straddles(op.Test) {
		if op.Kind == logical.FullJoin {
			return z.unnestFullJoin(op, left, right)
		}
		// The right input is about to become correlated, and must still be evaluated once.
		if p := right.Props(); !p.Outer.Intersects(leftCols) && !p.Repeatable() {
			once := z.share(right, "matches")
			return once.around(z.unnestOnSides(op, left, z.readWhole(once)))
		}
	}
	return z.unnestOnSides(op, left, right)
}

func (z *normalizer) unnestOnSides(op logical.Join, left, right *logical.Node) *logical.Node {
	if slices.ContainsFunc(op.Conds, hasVolatileGuard) {
		// The guard is decided for each pair, which it is as a filter of the right input that reads the left row.
		right, op.Conds = z.unnestFilter(right, op.Conds), nil
	}
	l, r := unnester{normalizer: z, input: left}, unnester{normalizer: z, input: right}
	unnest := func(e *scalar.Expr) *scalar.Expr {
		if subqueryCols(e).Intersects(right.Props().Cols) {
			return r.unnest(e)
		}
		return l.unnest(e)
	}
	op.Conds, op.Test = scalar.Map(op.Conds, unnest), unnest(op.Test)
	return z.apply(op, l.input, r.input)
}

// unnestFullJoin numbers the rows of both inputs, finds the matching pairs by an inner join, and joins through those:
//
//	(left LEFT JOIN pairs) FULL JOIN right
func (z *normalizer) unnestFullJoin(op logical.Join, left, right *logical.Node) *logical.Node {
	l, leftID := z.shareNumbered(left)
	r, rightID := z.shareNumbered(right)
	pairs := z.unnestFilter(logical.New(logical.Join{}, z.readWhole(l), z.readWhole(r)), op.Conds)
	copier := logical.NewCopier(z.Columns, pairs.Props().Outer)
	pairs = copier.Node(pairs)
	on := func(id scalar.ColID) []*scalar.Expr {
		return []*scalar.Expr{scalar.Eq(z.Columns.Ref(id), z.Columns.Ref(copier.Col(id)))}
	}
	matched := logical.New(logical.Join{Kind: logical.LeftJoin, Conds: on(leftID)}, z.readWhole(l), pairs)
	fullJoin := logical.Join{Kind: logical.FullJoin, Conds: on(rightID)}
	return l.around(r.around(logical.New(fullJoin, matched, z.readWhole(r))))
}

func (z *normalizer) shareNumbered(n *logical.Node) (*shared, scalar.ColID) {
	number := z.rankCall(logical.RowNumber)
	return z.share(logical.New(logical.Window{Calls: []logical.WindowCall{number}}, n), "numbered"), number.Col
}

func (z *normalizer) rankCall(r logical.Ranking) logical.WindowCall {
	call := logical.Call{Col: z.Columns.New(r.String(), scalar.BigInt), Func: scalar.Builtin(r.String())}
	return logical.WindowCall{Call: call, Frame: logical.DefaultFrame}
}
