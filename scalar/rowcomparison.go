package scalar

// RowComparison recognizes a comparison of two rows by < <= > or >=, which has no form of its own. Under NULLs too,
// (a, b, c) >= (x, y, z) is the same as either of
//
//	a > x OR a = x AND (b > y OR b = y AND c >= z)
//	a > x OR a = x AND b > y OR a = x AND b = y AND c >= z
//
// For any other expression the rows are nil.
func (e *Expr) RowComparison() (op Op, left, right []*Expr) {
	if e.op != OpOr || !e.args[0].op.isStrictOrder() || e.args[1].op != OpAnd || e.traits.Has(Volatile) {
		return 0, nil, nil
	}
	strict := e.args[0].op
	for rest := e; rest != nil; {
		arms, known := rest.args, len(left)
		rest = nil
		for i, arm := range arms {
			conds := AppendConjuncts(make([]*Expr, 0, 4), arm)
			if len(conds) != i+1 || len(left) > 0 && op != strict ||
				!equatePairs(conds[:i], left[known:], right[known:]) {
				return 0, nil, nil
			}
			last := conds[i]
			a, b := 0, 1
			switch op = last.op; {
			case op == OpOr && i == len(arms)-1:
				rest, op = last, strict
				continue
			case !op.IsRange():
				return 0, nil, nil
			case (op <= OpLe) != (strict == OpLt):
				// The sides may be written the other way round, but not in the opposite direction.
				if op, a, b = op.Mirror(), 1, 0; last.args[1].cols.Empty() {
					return 0, nil, nil
				}
			}
			left, right = append(left, last.args[a]), append(right, last.args[b])
		}
	}
	return op, left, right
}

func (op Op) isStrictOrder() bool { return op == OpLt || op == OpGt }

// equatePairs reports whether each of conds equates the values at its place in left and right.
func equatePairs(conds, left, right []*Expr) bool {
	for i, cond := range conds {
		a, b := cond, True // as a comparison with TRUE is normalized
		switch cond.op {
		case OpEq:
			a, b = cond.args[0], cond.args[1]
		case OpNot:
			a, b = cond.args[0], False
		}
		if (!a.Equal(left[i]) || !b.Equal(right[i])) && (!b.Equal(left[i]) || !a.Equal(right[i])) {
			return false
		}
	}
	return true
}
