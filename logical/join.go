package logical

import "github.com/weir/weir/scalar"

// JoinKind says what a join makes of matching and unmatched rows. A right join is a left join with its inputs swapped.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	FullJoin
	// SemiJoin keeps the left rows that have a match.
	SemiJoin
	// AntiJoin keeps the left rows that have none. For NOT IN its condition is (a = b) IS NOT FALSE.
	AntiJoin
	// MarkJoin keeps every left row, and adds a column that says whether it has a match.
	MarkJoin
)

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "full", "semi", "anti", "mark"}[k]
}

// KeepsRight reports whether the output has the right input's columns.
func (k JoinKind) KeepsRight() bool { return k <= FullJoin }

// Join pairs the rows of two inputs for which every condition is TRUE. With no condition, every pair matches.
type Join struct {
	Kind JoinKind
	// Mark is the column that a MarkJoin adds: the three-valued OR of Test over the matching rows. A nil Test is TRUE.
	Mark  scalar.ColID
	Test  *scalar.Expr
	Conds []*scalar.Expr
}

// Conditions implements Conditional.
func (j Join) Conditions() []*scalar.Expr { return j.Conds }

// JoinKind returns Kind, for the operators that embed a Join.
func (j Join) JoinKind() JoinKind { return j.Kind }

// Movable reports whether the join may be evaluated on other pairs of rows than those that it was written for.
func (j Join) Movable() bool {
	return !(scalar.TraitsOf(j.Conds...) | scalar.TraitsOf(j.Test)).Has(scalar.Volatile)
}

// Equality is a condition that equates an expression over one side of a join with one over the other.
type Equality struct {
	Left, Right *scalar.Expr
	// NullSafe is IS NOT DISTINCT FROM, under which NULLs match.
	NullSafe bool
}

// EqualityBetween returns cond as an Equality between inputs with the given columns, if it is one.
func EqualityBetween(cond *scalar.Expr, left, right scalar.ColSet) (Equality, bool) {
	if op := cond.Op(); op != scalar.OpEq && op != scalar.OpNotDistinct || cond.Traits().Has(scalar.Volatile) {
		return Equality{}, false
	}
	a, b := cond.Arg(0), cond.Arg(1)
	if a.Cols().Intersects(right) {
		a, b = b, a
	}
	ok := a.Cols().Intersects(left) && !a.Cols().Intersects(right) &&
		b.Cols().Intersects(right) && !b.Cols().Intersects(left)
	return Equality{a, b, cond.Op() == scalar.OpNotDistinct}, ok
}

// MatchesOnce reports whether a row of the other input matches at most one row of side.
func (j Join) MatchesOnce(side *Props) bool {
	var fixed, notNull scalar.ColSet
	for _, cond := range j.Conds {
		if op := cond.Op(); op != scalar.OpEq && op != scalar.OpNotDistinct || cond.Traits().Has(scalar.Volatile) {
			continue
		}
		for i, arg := range cond.Args() {
			if side.Cols.Has(arg.Col()) && !cond.Arg(1-i).Cols().Intersects(side.Cols) {
				fixed = fixed.With(arg.Col())
				if cond.Op() == scalar.OpEq {
					notNull = notNull.With(arg.Col())
				}
			}
		}
	}
	return side.Facts().IsKeyWhere(fixed, notNull)
}

// Name implements Operator.
func (Join) Name() string { return "Join" }

// Derive implements Operator.
func (j Join) Derive(p *Props, inputs []*Props) {
	left, right := inputs[0], inputs[1]
	p.Pass(left)
	if j.Kind.KeepsRight() {
		p.Cols = p.Cols.Union(right.Cols)
	}
	switch j.Kind {
	case InnerJoin:
		p.NotNull = p.NotNull.Union(right.NotNull)
		p.rejectNulls(j.Conds)
	case SemiJoin:
		p.rejectNulls(j.Conds)
	case FullJoin:
		p.NotNull = scalar.ColSet{}
	case MarkJoin:
		p.Define(j.Mark, j.Test == nil || j.Test.NeverNull(left.NotNull.Union(right.NotNull)))
	}
	p.Traits |= scalar.TraitsOf(j.Conds...) | scalar.TraitsOf(j.Test)
}

// DeriveFacts implements FactDeriver.
func (j Join) DeriveFacts(f *Facts, p *Props, inputs []*Props) {
	left, right := inputs[0].Facts(), inputs[1].Facts()
	j.deriveRows(f, inputs)
	switch j.Kind {
	case InnerJoin:
		f.absorb(right)
		f.addConditions(j.Conds, p.Cols)
	case LeftJoin:
		f.absorbPadded(right, right.notNull.Union(NullRejected(j.Conds)))
	case FullJoin:
		*f = Facts{MinRows: max(left.MinRows, right.MinRows), MaxRows: addRows(f.MaxRows, right.MaxRows)}
	}
}

// deriveRows derives the bounds, the key and the left side's dependencies, which hold for an Apply too.
func (j Join) deriveRows(f *Facts, inputs []*Props) {
	left, right := inputs[0].Facts(), inputs[1].Facts()
	if !j.Kind.KeepsRight() || j.MatchesOnce(inputs[1]) {
		f.Inherit(left)
	} else {
		f.absorb(left)
		f.MinRows, f.MaxRows = left.MinRows, multiplyRows(left.MaxRows, max(right.MaxRows, 1))
		needs := right.keyNeeds.Minus(right.notNull).Minus(NullRejected(j.Conds))
		if left.keyed && right.keyed && (j.Kind == InnerJoin || needs.Empty()) {
			f.addKey(left.key.Union(right.key), left.keyNeeds.Union(needs))
		}
	}
	if always := j.Kind == InnerJoin && len(j.Conds) == 0 && right.MinRows > 0; !always &&
		(j.Kind == InnerJoin || j.Kind == SemiJoin || j.Kind == AntiJoin) {
		f.MinRows = 0
	}
	if j.Kind == InnerJoin && !inputs[1].Outer.Intersects(inputs[0].Cols) && right.keyed && j.MatchesOnce(inputs[0]) &&
		!inputs[1].Traits.Has(scalar.Volatile) {
		f.MaxRows = min(f.MaxRows, right.MaxRows)
		if !f.keyed {
			f.addKey(right.key, right.keyNeeds)
		}
	}
}

// Reads implements Operator.
func (j Join) Reads() scalar.ColSet { return scalar.ColsOf(j.Conds...).Union(scalar.ColsOf(j.Test)) }

// Remap implements Operator.
func (j Join) Remap(m Mapper) Operator { return j.remap(m) }

func (j Join) remap(m Mapper) Join {
	j.Mark, j.Test, j.Conds = m.Col(j.Mark), m.Expr(j.Test), m.Exprs(j.Conds)
	return j
}

// Hash implements Operator.
func (j Join) Hash() scalar.Hash { return scalar.Hash(j.Kind).AddExprs(j.Conds...) }

// Equal implements Operator.
func (j Join) Equal(other Operator) bool {
	o, ok := other.(Join)
	return ok && j.same(o)
}

func (j Join) same(o Join) bool {
	return j.Kind == o.Kind && j.Mark == o.Mark && j.Test.Equal(o.Test) && scalar.EqualLists(j.Conds, o.Conds)
}

// Describe implements Describer.
func (j Join) Describe(d *Description) {
	if j.Kind == InnerJoin && len(j.Conds) == 0 {
		d.Add("", "cross")
	} else {
		d.Add("", j.Kind.String())
	}
	d.Conds("on", j.Conds)
	if j.Test != nil {
		d.Add("any", d.Expr(j.Test))
	}
	if j.Kind == MarkJoin {
		d.Add("as", d.ColName(j.Mark))
	}
}

// Apply is a join whose right input reads the left row, and so is evaluated once for each. It is never a FullJoin.
// Unless that input is volatile, it gives the same rows for the same values, even where its rows are open to choice.
type Apply struct {
	Join
}

// Name implements Operator.
func (Apply) Name() string { return "Apply" }

// DeriveFacts implements FactDeriver. The right side's dependencies hold for one left row only, so they are dropped.
func (a Apply) DeriveFacts(f *Facts, _ *Props, inputs []*Props) { a.deriveRows(f, inputs) }

// Remap implements Operator.
func (a Apply) Remap(m Mapper) Operator { return Apply{a.remap(m)} }

// Equal implements Operator.
func (a Apply) Equal(other Operator) bool {
	o, ok := other.(Apply)
	return ok && a.same(o.Join)
}
