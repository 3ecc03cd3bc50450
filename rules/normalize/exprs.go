package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func null(t scalar.Type) *scalar.Expr { return scalar.Const(scalar.Null, t) }

func isConst(e *scalar.Expr) bool { return e.Op() == scalar.OpConst }

func isNull(e *scalar.Expr) bool { return isConst(e) && e.Value().IsNull() }

func isTrue(e *scalar.Expr) bool { return isConst(e) && e.Value().Bool() }

// neverTrue reports whether the condition e is the constant FALSE or NULL.
func neverTrue(e *scalar.Expr) bool { return isConst(e) && !e.Value().Bool() }

func isVolatile(e *scalar.Expr) bool { return e.Traits().Has(scalar.Volatile) }

func hasSubquery(e *scalar.Expr) bool { return scalar.TraitsOf(e).Has(scalar.HasSubquery) }

func isSubquery(e *scalar.Expr) bool {
	return e.Op() == scalar.OpExists || e.Op() == scalar.OpAny || e.Op() == scalar.OpSubquery
}

func notFalse(e *scalar.Expr) *scalar.Expr {
	return scalar.Not(scalar.New(scalar.OpIsFalse, scalar.Bool, e))
}

func notTrue(e *scalar.Expr) *scalar.Expr {
	return scalar.Not(scalar.New(scalar.OpIsTrue, scalar.Bool, e))
}

// when returns CASE WHEN cond THEN e END.
func when(cond, e *scalar.Expr) *scalar.Expr {
	return scalar.New(scalar.OpCase, e.Type(), cond, e, null(e.Type()))
}

// both returns CASE WHEN cond THEN e ELSE FALSE END: unlike AND, it is never NULL for cond and keeps its order.
func both(cond, e *scalar.Expr) *scalar.Expr {
	return scalar.New(scalar.OpCase, scalar.Bool, cond, e, scalar.False)
}

// isStrict reports whether e's own operation gives NULL for any NULL argument.
func isStrict(e *scalar.Expr) bool {
	op := e.Op()
	return op.IsComparison() || op == scalar.OpNot || op == scalar.OpLike || op == scalar.OpCast ||
		op == scalar.OpCall && e.Func().Strict
}

// nullWhenPadded reports whether e gives NULL, and no error, in a row where all of cols are NULL.
func nullWhenPadded(e *scalar.Expr, cols scalar.ColSet) bool {
	if e.Op() == scalar.OpColumn {
		return cols.Has(e.Col())
	}
	found := false
	for _, arg := range e.Args() {
		if nullWhenPadded(arg, cols) {
			found = true
		} else if arg.Traits().Has(scalar.Fallible) {
			return false
		}
	}
	return found && isStrict(e)
}

// isExact reports whether equal values of a type are identical. Those of a decimal are if its scale is fixed.
func isExact(t scalar.Type) bool {
	return t.EqualMeansSame() || t.Kind == scalar.KindDecimal && t.Precision > 0
}

// distinct drops each expression that repeats an earlier one and is not volatile.
func distinct(list []*scalar.Expr) []*scalar.Expr {
	const short = 32
	var seen map[scalar.Hash]*scalar.Expr
	if len(list) > short {
		seen = make(map[scalar.Hash]*scalar.Expr, len(list))
	}
	i := -1
	kept, _ := partition(list, func(e *scalar.Expr) bool {
		i++
		if seen == nil {
			return isVolatile(e) || !contains(list[:i], e)
		}
		earlier := seen[e.Hash()]
		seen[e.Hash()] = e
		return isVolatile(e) || !e.Equal(earlier)
	})
	return kept
}

func contains(list []*scalar.Expr, e *scalar.Expr) bool {
	for _, other := range list {
		if other.Hash() == e.Hash() && other.Equal(e) {
			return true
		}
	}
	return false
}

// maxGrowth is how many nodes an expression may gain when columns are replaced by their definitions.
const maxGrowth = 200

// maxRepeated is how many of those may be second copies, where inlining has nothing to gain but an operator.
const maxRepeated = 24

// definitions are computed columns, ready to be replaced by their expressions.
type definitions struct {
	items []logical.Item
	cols  scalar.ColSet
	// index is kept for long lists only.
	index map[scalar.ColID]*scalar.Expr
}

func define(items []logical.Item) definitions {
	const short = 32
	d := definitions{items: items}
	if len(items) > short {
		d.index = make(map[scalar.ColID]*scalar.Expr, len(items))
	}
	cols := make([]scalar.ColID, 0, short)
	for _, item := range items {
		cols = append(cols, item.Col)
		if d.index != nil {
			d.index[item.Col] = item.Expr
		}
	}
	d.cols = scalar.Cols(cols...)
	return d
}

func (d *definitions) of(ref *scalar.Expr) *scalar.Expr {
	if d.index != nil {
		return d.index[ref.Col()]
	}
	return d.items[slices.IndexFunc(d.items, func(item logical.Item) bool { return item.Col == ref.Col() })].Expr
}

func (d *definitions) inline(e *scalar.Expr) *scalar.Expr { return e.Substitute(d.cols, d.of) }

func (d *definitions) inlineAll(list []*scalar.Expr) []*scalar.Expr {
	return scalar.Map(list, d.inline)
}

// canInline reports whether inlining into e repeats no volatile call, makes no constant that fails, and keeps it small.
func (d *definitions) canInline(e *scalar.Expr) bool { return e == nil || d.spend(e, maxGrowth) >= 0 }

func (d *definitions) canInlineAll(list []*scalar.Expr) bool {
	return !slices.ContainsFunc(list, func(e *scalar.Expr) bool { return !d.canInline(e) })
}

func (d *definitions) spend(e *scalar.Expr, budget int) int {
	switch {
	case budget < 0 || !e.Cols().Intersects(d.cols):
		return budget
	case e.Op() != scalar.OpColumn:
		for _, arg := range e.Args() {
			budget = d.spend(arg, budget)
		}
		if budget >= 0 && d.failsInlined(e) {
			return -1
		}
		return budget
	case isVolatile(d.of(e)):
		return -1
	}
	return spendOnArgs(d.of(e), budget)
}

// repeatsMuch reports whether inlining into e would compute more than a few nodes a second time.
func (d *definitions) repeatsMuch(e *scalar.Expr) bool {
	budget := maxRepeated
	for col := range logical.Rereads(e, d.cols) {
		budget = spendOnArgs(d.of(col), budget)
	}
	return budget < 0
}

// failsInlined reports whether e would become a constant that fails. An engine evaluates that even if there is no row.
func (d *definitions) failsInlined(e *scalar.Expr) bool {
	if !canFail(e) || !e.Cols().SubsetOf(d.cols) {
		return false
	}
	for _, item := range d.items {
		if e.Cols().Has(item.Col) && !item.Expr.Cols().Empty() {
			return false
		}
	}
	e = d.inline(e)
	if e.Traits() != scalar.Fallible {
		return e.IsRisky() // its value is not known yet
	}
	_, err := scalar.Eval(e, nil)
	return err != nil
}

func spendOnArgs(e *scalar.Expr, budget int) int {
	budget -= len(e.Args())
	for _, arg := range e.Args() {
		if budget < 0 {
			break
		}
		budget = spendOnArgs(arg, budget)
	}
	return budget
}

func itemTraits(items []logical.Item) scalar.Traits {
	var traits scalar.Traits
	for _, item := range items {
		traits |= item.Expr.Traits()
	}
	return traits
}

func mapItems(items []logical.Item, f func(*scalar.Expr) *scalar.Expr) []logical.Item {
	return scalar.Map(items, func(item logical.Item) logical.Item {
		return logical.Item{Col: item.Col, Expr: f(item.Expr)}
	})
}

// eachExpr calls visit for each expression of op.
func eachExpr(op logical.Operator, visit func(*scalar.Expr)) {
	op.Remap(logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
		visit(e)
		return e
	}})
}

// restate returns e with each column of from replaced by the one at the same position in to.
func (z *normalizer) restate(e *scalar.Expr, from, to []scalar.ColID) *scalar.Expr {
	return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		if i := slices.Index(from, ref.Col()); i >= 0 {
			return z.Columns.Ref(to[i])
		}
		return ref
	})
}

func (z *normalizer) restateAll(list []*scalar.Expr, from, to []scalar.ColID) []*scalar.Expr {
	return scalar.Map(list, func(e *scalar.Expr) *scalar.Expr { return z.restate(e, from, to) })
}
