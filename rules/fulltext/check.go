package fulltext

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// checker holds one scored SELECT to the rules, from its table upward.
type checker struct {
	// call is the first score(), where a fault of the whole SELECT is shown.
	call  *scalar.Expr
	fault *Error

	scan   logical.Scan
	tables int
	// own are the columns of the SELECT's rows so far, and aliases those that are the score itself.
	own, aliases    scalar.ColSet
	scores, matches lineage

	// by are the predicates of WHERE that may have un-negated terms.
	by []*scalar.Expr
	// used is a call outside WHERE.
	used                                    *scalar.Expr
	matched, bounded, grouped, late, ranked bool
}

// check returns the scored scan of a SELECT, still without its column, or the first rule that it breaks.
func check(s selection, call *scalar.Expr, nested bool) (Scan, *Error) {
	c := checker{call: call, tables: s.nested, scores: newLineage(isScoreCall), matches: newLineage(IsPredicate)}
	var outer scalar.ColSet
	for _, n := range s.nodes {
		c.node(n)
		c.scores.follow(n.Op)
		c.matches.follow(n.Op)
		c.own, outer = c.own.Union(n.Props().Cols), n.Props().Outer
	}
	c.require(c.matched, NeedsMatch, call, noMatch)
	c.require(c.tables == 1, OneTable, call, manyTables)
	c.require(c.scan.Table != nil, BaseTable, call, noBaseTable)
	c.require(!c.grouped || c.used == nil, AfterGrouping, c.used, grouped)
	c.require(outer.Empty(), Correlated, call, correlated)
	c.require(!nested || c.ranked, NeedsTopN, call, noTopN)
	if c.fault == nil {
		c.requireScorable()
	}
	return Scan{Scan: c.scan, By: c.by}, c.fault
}

func (c *checker) require(holds bool, rule Rule, at *scalar.Expr, message string) {
	if !holds {
		c.fault = firstOf(c.fault, &Error{Rule: rule, Pos: at.Pos(), Message: message})
	}
}

// forbid refuses a call, unless it is nil.
func (c *checker) forbid(call *scalar.Expr, rule Rule, message string) {
	c.require(call == nil, rule, call, message)
}

func firstOf(a, b *Error) *Error {
	if a == nil || b != nil && b.Rule < a.Rule {
		return b
	}
	return a
}

func (c *checker) node(n *logical.Node) {
	exprs := expressions(n.Op)
	c.require(find(isSubquery, exprs...) == nil, OneTable, c.call, manyTables)
	if len(n.Inputs) == 0 {
		c.tables++
	}
	switch op := n.Op.(type) {
	case logical.Scan:
		c.scan = op
	case logical.Filter:
		c.filter(op, n.Source.Clause)
		return
	case logical.UnionAll, logical.Recursive:
		c.tables -= len(n.Inputs) - 1
	case logical.Project:
		for _, item := range op.Items {
			if c.isScore(item.Expr) {
				c.aliases = c.aliases.With(item.Col)
			}
		}
	case logical.Window:
		c.late = true
		for _, call := range op.Calls {
			c.forbid(find(isScoreCall, call.Frame.Start.Offset, call.Frame.End.Offset), MinimumOnly, misplaced)
		}
	case logical.Limit:
		c.forbid(find(isScoreCall, exprs...), MinimumOnly, misplaced)
		c.ranked = c.ranked || op.Count.IsSet() && len(op.Order) > 0 && c.aliases.Has(op.Order[0].Col)
	}
	if groups(n) {
		c.grouped, c.late = true, true
	}
	if c.used == nil {
		c.used = find(isScoreCall, exprs...)
	}
}

func (c *checker) isScore(e *scalar.Expr) bool {
	e = uncast(e)
	return isScoreCall(e) || c.aliases.Has(e.Col())
}

func (c *checker) filter(op logical.Filter, clause logical.Clause) {
	switch {
	case clause == logical.RowFilterClause:
		c.forbid(c.scores.in(op.Conds...), MinimumOnly, misplaced)
	case c.late || clause == logical.HavingClause || clause == logical.QualifyClause:
		c.forbid(c.scores.in(op.Conds...), AfterGrouping, grouped)
		c.forbid(c.matches.in(op.Conds...), LateMatch, lateMatch)
	default:
		for _, cond := range op.Conds {
			c.where(cond)
		}
	}
}

func (c *checker) where(cond *scalar.Expr) {
	c.collect(cond, false)
	if call := c.scores.in(cond); call != nil {
		minimum := isMinimum(cond, c.isScore, c.own) &&
			(c.scores.in(cond.Arg(0)) == nil || c.scores.in(cond.Arg(1)) == nil)
		c.require(minimum && !c.bounded, MinimumOnly, call, notMinimum)
		c.bounded = true
	}
}

// collect notes the predicates of a condition. A negated SEARCH still counts, as its own NOTs may undo that.
func (c *checker) collect(e *scalar.Expr, negated bool) {
	if !IsPredicate(e) {
		for _, arg := range e.Args() {
			c.collect(arg, negated != negates(e))
		}
		return
	}
	c.matched = true
	switch {
	case negated && e.Func() == searchFunc:
		c.by = append(c.by, scalar.Not(e))
	case !negated && e.Func() != MatchRegexp:
		c.by = append(c.by, e)
	}
}

// negates reports whether e is one of the ways to write NOT.
func negates(e *scalar.Expr) bool {
	switch e.Op() {
	case scalar.OpEq, scalar.OpNotDistinct:
		return slices.ContainsFunc(e.Args(), scalar.False.Equal)
	case scalar.OpNe:
		return slices.ContainsFunc(e.Args(), scalar.True.Equal)
	}
	return e.Op() == scalar.OpNot || e.Op() == scalar.OpIsFalse
}

// requireScorable refuses a predicate for whose terms the table has no figures, which would otherwise add nothing
// unseen.
func (c *checker) requireScorable() {
	stored := scalar.Cols(c.scan.Cols...)
	for _, by := range c.by {
		by = find(IsPredicate, by)
		p, _ := asPredicate(by)
		c.require(p.searches(stored) && fixed(p.query, c.own), NeedsMatch, by, unscorable)
	}
}
