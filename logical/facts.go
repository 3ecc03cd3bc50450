package logical

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weir/weir/scalar"
)

// NoBound is the MaxRows of a relation that may have any number of rows.
const NoBound = math.MaxUint64

// Facts are a relation's row bounds, key and functional dependencies. NULLs count as equal, as in GROUP BY.
//
// Dependencies may mention columns that an operator below has dropped: think of them as still there, but hidden. So a
// projection loses nothing, and one key is enough, since every other key determines it.
type Facts struct {
	MinRows, MaxRows uint64
	// Arbitrary says that the rows are one of several legal answers, as those of a limit with ties in its order.
	Arbitrary bool

	keyed bool
	key   scalar.ColSet
	// keyNeeds are the columns that must not be NULL for key to be one, as those of a UNIQUE constraint.
	keyNeeds scalar.ColSet
	constant scalar.ColSet
	notNull  scalar.ColSet
	cols     scalar.ColSet
	deps     []*dependency
}

type dependency struct {
	from, to scalar.ColSet
	// needs are the columns that must not be NULL for it to hold.
	needs scalar.ColSet
	// equal says that from and to are single columns with the same value.
	equal bool
}

// Inherit starts from the facts of an input, for an operator that yields each input row at most once.
func (f *Facts) Inherit(input *Facts) {
	*f = *input
	f.deps = slices.Clip(f.deps)
}

// AddKey records that no two rows agree on cols.
func (f *Facts) AddKey(cols scalar.ColSet) { f.addKey(cols, scalar.ColSet{}) }

func (f *Facts) addKey(cols, needs scalar.ColSet) {
	if f.keyed {
		f.deps = append(f.deps, &dependency{from: cols, to: f.key, needs: needs})
		if !needs.Empty() {
			return
		}
		f.deps = append(f.deps, &dependency{from: f.key, to: cols, needs: f.keyNeeds})
	}
	f.keyed, f.key, f.keyNeeds = true, cols, needs
}

// AddDependency records that rows that agree on from agree on to.
func (f *Facts) AddDependency(from, to scalar.ColSet) {
	if from.Empty() {
		f.constant = f.constant.Union(to)
		return
	}
	f.deps = append(f.deps, &dependency{from: from, to: to})
}

// AddEquality records that two columns have the same value in every row.
func (f *Facts) AddEquality(a, b scalar.ColID) {
	f.deps = append(f.deps, &dependency{from: scalar.Cols(a), to: scalar.Cols(b), equal: true})
}

// addConditions records what follows from conds being TRUE in every row of a relation with the given columns.
func (f *Facts) addConditions(conds []*scalar.Expr, cols scalar.ColSet) {
	for _, cond := range conds {
		switch cond.Op() {
		case scalar.OpIsNull:
			if col := cond.Arg(0).Col(); col != 0 {
				f.constant = f.constant.With(col)
			}
		case scalar.OpEq, scalar.OpNotDistinct:
			left, right := cond.Arg(0), cond.Arg(1)
			if cols.Has(left.Col()) && cols.Has(right.Col()) {
				f.AddEquality(left.Col(), right.Col())
			} else {
				f.addComputed(left.Col(), right, cols)
				f.addComputed(right.Col(), left, cols)
			}
		}
	}
}

// addComputed records that col has the value of e. Outer columns are constant.
func (f *Facts) addComputed(col scalar.ColID, e *scalar.Expr, cols scalar.ColSet) {
	from := e.Cols().Intersect(cols)
	if col != 0 && !e.Traits().Has(scalar.Volatile|scalar.HasSubquery) && (from.Empty() || respectsEquality(e)) {
		f.AddDependency(from, scalar.Cols(col))
	}
}

// respectsEquality rules out columns whose equal values an expression can tell apart: 1.0 and 1.00, or 0 and -0.
func respectsEquality(e *scalar.Expr) bool {
	if e.Op() == scalar.OpColumn {
		return e.Type().EqualMeansSame()
	}
	return !slices.ContainsFunc(e.Args(), func(arg *scalar.Expr) bool { return !respectsEquality(arg) })
}

func (f *Facts) finish(p *Props) {
	f.cols, f.notNull = p.Cols, f.notNull.Union(p.NotNull)
	if f.MaxRows > 1 && (f.key.Empty() || !f.constant.Empty()) && f.IsKey(scalar.ColSet{}) {
		f.MaxRows = 1
	}
	if f.MaxRows <= 1 {
		f.keyed, f.key, f.keyNeeds = true, scalar.ColSet{}, scalar.ColSet{}
	}
}

// Closure returns the output columns that cols determine.
func (f *Facts) Closure(cols scalar.ColSet) scalar.ColSet {
	closure, isKey := f.closure(cols, f.notNull)
	if isKey {
		return f.cols
	}
	return closure.Intersect(f.cols)
}

func (f *Facts) closure(cols, notNull scalar.ColSet) (closure scalar.ColSet, isKey bool) {
	cols = cols.Union(f.constant)
	keyed := f.keyed && f.keyNeeds.SubsetOf(notNull)
	if !keyed || !f.key.SubsetOf(cols) {
		cols = f.follow(cols, func(d *dependency) bool { return d.needs.SubsetOf(notNull) })
	}
	return cols, keyed && f.key.SubsetOf(cols)
}

// follow adds to cols all that the usable dependencies lead to. Each is applied once, and the passes change direction,
// so that a long chain takes two of them whichever way it runs.
func (f *Facts) follow(cols scalar.ColSet, usable func(*dependency) bool) scalar.ColSet {
	if len(f.deps) <= fewDependencies {
		return f.followFew(cols, usable)
	}
	pending := append(make([]*dependency, 0, 64), f.deps...)
	var reached scalar.ColSetBuilder
	reached.AddAll(cols)
	for {
		kept, grew := pending[:0], false
		for _, d := range pending {
			switch {
			case reached.HasAll(d.to) && !d.equal:
			case reached.HasAll(d.from) && usable(d):
				reached.AddAll(d.to)
				grew = true
			case d.equal && reached.HasAll(d.to):
				reached.AddAll(d.from)
				grew = true
			default:
				kept = append(kept, d)
			}
		}
		if !grew {
			return reached.Set()
		}
		pending = kept
		slices.Reverse(pending)
	}
}

const fewDependencies = 16

// followFew is follow without its bookkeeping, which would take longer than a few dependencies do.
func (f *Facts) followFew(cols scalar.ColSet, usable func(*dependency) bool) scalar.ColSet {
	for grew := true; grew; {
		grew = false
		for _, d := range f.deps {
			switch hasFrom, hasTo := d.from.SubsetOf(cols), d.to.SubsetOf(cols); {
			case hasFrom && !hasTo && usable(d):
				cols, grew = cols.Union(d.to), true
			case hasTo && !hasFrom && d.equal:
				cols, grew = cols.Union(d.from), true
			}
		}
	}
	return cols
}

// within returns facts that say the same about subsets of cols. If many closures of those are to be taken, they lack
// the dependencies that not even all of cols would bring into play.
func (f *Facts) within(cols scalar.ColSet) *Facts {
	const fewCols = 16
	if len(f.deps) <= fewDependencies || cols.Len() <= fewCols {
		return f
	}
	reached := f.follow(cols.Union(f.constant), func(d *dependency) bool { return d.needs.SubsetOf(f.notNull) })
	narrowed := *f
	narrowed.deps = slices.DeleteFunc(slices.Clone(f.deps), func(d *dependency) bool { return !d.from.SubsetOf(reached) })
	return &narrowed
}

// IsKey reports whether no two rows agree on cols.
func (f *Facts) IsKey(cols scalar.ColSet) bool { return f.IsKeyWhere(cols, scalar.ColSet{}) }

// IsKeyWhere reports whether cols are a key of the rows that have no NULL in notNull.
func (f *Facts) IsKeyWhere(cols, notNull scalar.ColSet) bool {
	if !f.keyed {
		return false
	}
	_, isKey := f.closure(cols, f.notNull.Union(notNull))
	return isKey
}

// Key returns a minimal key among the output columns, if one is known.
func (f *Facts) Key() (scalar.ColSet, bool) {
	if f.key.SubsetOf(f.cols) && f.IsKey(f.key) {
		return f.Minimize(f.key), true
	}
	if !f.IsKey(f.cols) {
		return scalar.ColSet{}, false
	}
	return f.Minimize(f.cols), true
}

// Minimize drops the columns that the rest of cols determine.
func (f *Facts) Minimize(cols scalar.ColSet) scalar.ColSet {
	f = f.within(cols)
	for _, col := range slices.Backward(cols.Slice()) {
		if rest := cols.Without(col); f.Closure(rest).Has(col) {
			cols = rest
		}
	}
	return cols
}

// Equal returns the output columns that have col's value in every row, col among them.
func (f *Facts) Equal(col scalar.ColID) scalar.ColSet {
	return f.follow(scalar.Cols(col), func(d *dependency) bool { return d.equal }).Intersect(f.cols).With(col)
}

// absorb adds the dependencies of one side of a join, whose key no longer is one but still determines that side.
func (f *Facts) absorb(side *Facts) {
	f.deps = append(f.deps, side.deps...)
	f.constant, f.notNull = f.constant.Union(side.constant), f.notNull.Union(side.notNull)
	if side.keyed {
		f.deps = append(f.deps, &dependency{from: side.key, to: side.cols, needs: side.keyNeeds})
	}
}

// absorbPadded is absorb for a side that may be padded with NULLs. A dependency survives if a column that real rows
// always fill tells the padded rows from them.
func (f *Facts) absorbPadded(side *Facts, filled scalar.ColSet) {
	var own Facts
	own.absorb(side)
	for _, d := range own.deps {
		if d.equal {
			f.deps = append(f.deps, d)
		} else if d.from.Intersects(filled) && d.needs.SubsetOf(filled) {
			f.AddDependency(d.from, d.to)
		}
	}
}

func addRows(a, b uint64) uint64 {
	sum, carry := bits.Add64(a, b, 0)
	if carry != 0 {
		return NoBound
	}
	return sum
}

func multiplyRows(a, b uint64) uint64 {
	hi, product := bits.Mul64(a, b)
	if hi != 0 {
		return NoBound
	}
	return product
}
