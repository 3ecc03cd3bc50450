package scalar

import "slices"

// Op is the form of an expression. Only forms that the optimizer reasons about have one; the rest are calls.
type Op uint8

// The forms. IS NOT NULL, IS DISTINCT FROM, NOT IN and the like are OpNot over the plain form.
const (
	OpColumn Op = iota
	OpConst
	OpParam
	OpAnd // any number of arguments
	OpOr  // any number of arguments
	OpNot
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpNotDistinct
	OpIsNull
	OpIsTrue
	OpIsFalse
	OpIn   // the first argument is sought among the others
	OpLike // text and pattern; the escape is a backslash
	OpCase // condition, result, ..., and always a last result for ELSE
	OpCoalesce
	OpCast
	OpCall
	OpExists   // the relation has a row
	OpAny      // the three-valued OR of the argument over the relation's rows
	OpSubquery // the argument on the relation's only row; NULL for none, an error for more
)

// Traits are what restricts moving or copying an expression. An expression has those of all its parts.
type Traits uint8

// The traits.
const (
	// Stable values are fixed for one execution but unknown while planning: parameters, now(), what Settings decide,
	// and what depends on a locale that only the engine knows.
	Stable Traits = 1 << iota
	// Volatile values may differ at each evaluation.
	Volatile
	// SideEffects forbid skipping an evaluation. A function that has them is Volatile too.
	SideEffects
	// Fallible expressions may raise an error for some inputs.
	Fallible
	// HasSubquery marks an expression that still holds a relation.
	HasSubquery
	// Unbound marks a call that a binding pass must replace, and that is never evaluated.
	Unbound
	// Pinned predicates belong to their columns: they are never inferred for an equal column.
	Pinned
	// Arbitrary results are one of several legal ones, so that two evaluations may differ: a LIMIT with ties.
	Arbitrary
)

// Has reports whether t has any of the given traits.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

// Relation is a subquery's plan, which this package does not look into.
type Relation interface {
	// Summary returns the columns that the relation provides, those it reads from outside, and its traits.
	Summary() (provides, outer ColSet, traits Traits)
}

// Expr is an immutable scalar expression. Its columns, traits and hash are computed once, when it is made.
type Expr struct {
	op     Op
	traits Traits
	// explicit says that a text has its collation from COLLATE.
	explicit bool
	id       int32 // the column, or the parameter's number
	pos      int32
	typ      Type
	hash     Hash
	cols     ColSet
	args     []*Expr
	extra    *extra
}

// extra holds what few expressions need, to keep the others small.
type extra struct {
	value    Value
	fn       *Func
	relation Relation
	members  *memberSet // of a long IN list
	eval     evalFunc   // replaces fn.Eval, to keep what this call has compiled
}

// Constants that rewrites often need.
var (
	True  = Const(BoolValue(true), Bool)
	False = Const(BoolValue(false), Bool)
)

// Column returns a reference to a column.
func Column(id ColID, t Type) *Expr {
	return &Expr{op: OpColumn, id: int32(id), typ: t, hash: Hash(OpColumn).AddCols(id), cols: ColSet{}.With(id)}
}

// Const returns a constant of type t.
func Const(v Value, t Type) *Expr {
	both := &struct {
		Expr
		payload extra
	}{Expr{op: OpConst, typ: t, hash: v.Hash().Add(uint64(t.Kind))}, extra{value: v}}
	both.extra = &both.payload
	return &both.Expr
}

// Param returns the parameter $n, counted from 1.
func Param(n int, t Type) *Expr {
	return &Expr{op: OpParam, id: int32(n), typ: t, traits: Stable, hash: Hash(OpParam).Add(uint64(n))}
}

// New returns an expression of a form that has only arguments. It checks no types.
func New(op Op, t Type, args ...*Expr) *Expr { return build(op, t, nil, args) }

// Call returns a call of f. It checks no types. A text that it returns has the collation of those that it takes.
func Call(f *Func, args ...*Expr) *Expr {
	x := f.shared
	if x == nil || x.fn != f {
		x = &extra{fn: f}
	}
	if f.NewEval != nil {
		x = &extra{fn: f, eval: f.NewEval()}
	}
	t := f.Result
	if t.Kind == KindText && t.Collation() == nil {
		t = t.Collated(firstText(args).Collation())
	}
	return build(OpCall, t, x, args)
}

// Exists returns EXISTS (r).
func Exists(r Relation) *Expr { return build(OpExists, Bool, &extra{relation: r}, nil) }

// Any returns whether test holds for a row of r. It expresses IN, ANY and, negated twice, ALL.
func Any(r Relation, test *Expr) *Expr { return build(OpAny, Bool, &extra{relation: r}, []*Expr{test}) }

// Subquery returns the value of result on the only row of r.
func Subquery(r Relation, result *Expr) *Expr {
	return build(OpSubquery, result.typ, &extra{relation: r}, []*Expr{result})
}

// build copies args, so that callers' argument lists stay on their stacks.
func build(op Op, t Type, x *extra, args []*Expr) *Expr {
	var e *Expr
	if len(args) <= 2 {
		both := &struct {
			Expr
			room [2]*Expr
		}{}
		e = &both.Expr
		e.args = both.room[:copy(both.room[:], args):len(args)]
	} else {
		e = &Expr{args: make([]*Expr, len(args))}
		copy(e.args, args)
	}
	e.op, e.typ, e.extra = op, t, x
	e.cols, e.traits = ColsOf(args...), TraitsOf(args...)
	e.hash = Hash(op).Add(uint64(t.Kind)).AddExprs(args...)
	switch op {
	case OpCall:
		e.hash = e.hash.AddString(x.fn.Name)
		e.traits |= x.fn.traitsOn(e.args)
	case OpCast:
		if castCanFail(args[0].typ, t) {
			e.traits |= Fallible
		}
		if castIsStable(args[0], t) {
			e.traits |= Stable
		}
	case OpLike:
		if pattern := args[1]; pattern.op != OpConst || endsInEscape(pattern.Value().s) {
			e.traits |= Fallible
		}
	case OpIn:
		if e.extra = nil; len(args) > shortList {
			e.extra = &extra{members: new(memberSet)}
		}
	case OpExists, OpAny, OpSubquery:
		provides, outer, traits := x.relation.Summary()
		e.cols = e.cols.Minus(provides).Union(outer)
		e.traits |= traits | HasSubquery
	}
	if t.Kind == KindText {
		e.explicit = slices.ContainsFunc(e.args, (*Expr).HasCollate)
	}
	if e.cols.Empty() && e.isUnsure() {
		e.traits |= Stable
	}
	return e
}

// Op returns the expression's form.
func (e *Expr) Op() Op { return e.op }

// Type returns the type of the result.
func (e *Expr) Type() Type { return e.typ }

// Args returns the arguments, which must not be changed.
func (e *Expr) Args() []*Expr { return e.args }

// Arg returns the i-th argument.
func (e *Expr) Arg(i int) *Expr { return e.args[i] }

// Cols returns the columns that the expression reads, its subqueries' outer columns included.
func (e *Expr) Cols() ColSet { return e.cols }

// Traits returns the traits of the expression and all its parts.
func (e *Expr) Traits() Traits { return e.traits }

// Hash is the same for expressions that are Equal.
func (e *Expr) Hash() Hash { return e.hash }

// Col returns the column that e refers to, or zero if e is not a bare column.
func (e *Expr) Col() ColID {
	if e.op != OpColumn {
		return 0
	}
	return ColID(e.id)
}

// Value returns the value of an OpConst.
func (e *Expr) Value() Value { return e.extra.value }

// Param returns the number of an OpParam.
func (e *Expr) Param() int { return int(e.id) }

// Func returns the function that e calls, or nil if e is not a call.
func (e *Expr) Func() *Func {
	if e.op != OpCall {
		return nil
	}
	return e.extra.fn
}

// Relation returns the plan of an OpExists, OpAny or OpSubquery.
func (e *Expr) Relation() Relation { return e.extra.relation }

// Pos returns the byte offset in the source plus one, or zero if there is none. Equal and Hash ignore it.
func (e *Expr) Pos() int { return int(e.pos) }

// At returns a copy with the given Pos.
func (e *Expr) At(pos int) *Expr {
	c := *e
	c.pos = int32(pos)
	return &c
}

// WithArgs returns the same form over other arguments.
func (e *Expr) WithArgs(args ...*Expr) *Expr {
	c := build(e.op, e.typ, e.extra, args)
	c.pos = e.pos
	return c
}

// Equal reports whether two expressions, either of which may be nil, are written alike.
func (e *Expr) Equal(o *Expr) bool {
	if e == o {
		return true
	}
	if e == nil || o == nil || e.hash != o.hash || e.op != o.op || e.id != o.id || e.typ != o.typ {
		return false
	}
	return e.extra.equal(o.extra) && EqualLists(e.args, o.args)
}

func (x *extra) equal(y *extra) bool {
	return x == y || x != nil && y != nil && x.value == y.value && x.relation == y.relation && x.fn.Is(y.fn)
}

// EqualLists reports whether two lists hold Equal expressions in the same order.
func EqualLists(a, b []*Expr) bool { return slices.EqualFunc(a, b, (*Expr).Equal) }

// ColsOf returns the columns that the expressions read. Any of them may be nil.
func ColsOf(exprs ...*Expr) ColSet {
	if len(exprs) > 32 {
		// Halving keeps long lists near linear, where each union copies its operands.
		return ColsOf(exprs[:len(exprs)/2]...).Union(ColsOf(exprs[len(exprs)/2:]...))
	}
	var cols ColSet
	for _, e := range exprs {
		if e != nil {
			cols = cols.Union(e.cols)
		}
	}
	return cols
}

// TraitsOf returns the traits of the expressions together. Any of them may be nil.
func TraitsOf(exprs ...*Expr) Traits {
	var traits Traits
	for _, e := range exprs {
		if e != nil {
			traits |= e.traits
		}
	}
	return traits
}
