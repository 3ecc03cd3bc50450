package normalize

import (
	"slices"

	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

func connect(op scalar.Op, args []*scalar.Expr) *scalar.Expr {
	if op == scalar.OpAnd {
		return scalar.And(args...)
	}
	return scalar.Or(args...)
}

// flatten returns the arguments of an AND or OR with nested ones spliced in, and TRUE and FALSE taken out.
func flatten(op scalar.Op, args []*scalar.Expr) []*scalar.Expr {
	if !slices.ContainsFunc(args, func(e *scalar.Expr) bool { return e.Op() == op || isConst(e) && !isNull(e) }) {
		return args
	}
	flat := make([]*scalar.Expr, 0, len(args))
	for _, arg := range args {
		switch {
		case arg.Op() == op:
			flat = append(flat, arg.Args()...)
		case !isConst(arg) || isNull(arg):
			flat = append(flat, arg)
		case isTrue(arg) == (op == scalar.OpAnd):
		case scalar.TraitsOf(flat...).Has(scalar.SideEffects):
			return append(flat, arg)
		default:
			return []*scalar.Expr{arg}
		}
	}
	return flat
}

// conjunctsAt returns the conjuncts of list[i], which is simplified, without allocating.
func conjunctsAt(list []*scalar.Expr, i int) []*scalar.Expr {
	if list[i].Op() == scalar.OpAnd {
		return list[i].Args()
	}
	return list[i : i+1 : i+1]
}

var (
	factorOr = rules.RewriteExpr("FactorOr", factor, scalar.OpOr).
			Doc("Takes the conjuncts that every branch has out of an OR.")
	orToIn = rules.RewriteExpr("OrToIn", equalitiesToIn, scalar.OpOr).
		Doc("Turns an OR of equalities with constants into IN.")
)

// factor rewrites (a AND b) OR (a AND c) as a AND (b OR c). A conjunct that may fail stays behind its guards.
func factor(w *rules.Rewriter, or *scalar.Expr) *scalar.Expr {
	branches := or.Args()
	if isVolatile(or) {
		return or
	}
	var common []*scalar.Expr
	for k, e := range conjunctsAt(branches, 0) {
		everywhere := k == len(common) || !e.Traits().Has(scalar.Fallible)
		for i := 1; everywhere && i < len(branches); i++ {
			everywhere = contains(conjunctsAt(branches, i), e)
		}
		if everywhere {
			common = append(common, e)
		}
	}
	if len(common) == 0 || w.Err() != nil {
		return or
	}
	rests := make([]*scalar.Expr, len(branches))
	for i := range branches {
		_, rest := partition(conjunctsAt(branches, i), func(e *scalar.Expr) bool { return contains(common, e) })
		rests[i] = scalar.And(rest...)
	}
	if slices.ContainsFunc(rests, isTrue) {
		return scalar.And(common...)
	}
	return scalar.And(append(common, w.Fold(scalar.Or(rests...)))...)
}

// isMembership reports whether e is x = constant or x IN (constants).
func isMembership(e *scalar.Expr) bool {
	if e.Op() != scalar.OpEq && e.Op() != scalar.OpIn || isVolatile(e) {
		return false
	}
	varies := func(arg *scalar.Expr) bool { return !isConst(arg) && arg.Op() != scalar.OpParam }
	return !slices.ContainsFunc(e.Args()[1:], varies)
}

// equalitiesToIn rewrites x = 1 OR y OR x = 2 as x IN (1, 2) OR y.
func equalitiesToIn(w *rules.Rewriter, or *scalar.Expr) *scalar.Expr {
	first := slices.IndexFunc(or.Args(), isMembership)
	if first < 0 || !slices.ContainsFunc(or.Args()[first+1:], isMembership) {
		return or
	}
	var branches []*scalar.Expr
	// lists[i] holds the arguments of the IN that branches[i] grows into.
	var lists [][]*scalar.Expr
	position := map[scalar.Hash]int{}
	for _, e := range or.Args() {
		if !isMembership(e) {
			branches, lists = append(branches, e), append(lists, nil)
		} else if i, ok := position[e.Arg(0).Hash()]; ok && lists[i][0].Equal(e.Arg(0)) {
			lists[i] = append(lists[i], e.Args()[1:]...)
		} else {
			position[e.Arg(0).Hash()] = len(branches)
			branches, lists = append(branches, e), append(lists, slices.Clip(e.Args()))
		}
	}
	if len(branches) == len(or.Args()) {
		return or
	}
	for i, list := range lists {
		if len(list) > len(branches[i].Args()) {
			branches[i] = w.Fold(scalar.New(scalar.OpIn, scalar.Bool, list...))
		}
	}
	return scalar.Or(branches...)
}
