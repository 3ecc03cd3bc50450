package scalar

import "slices"

// FuncKind says where a function may be called.
type FuncKind uint8

// The kinds of function.
const (
	ScalarFunc FuncKind = iota
	AggregateFunc
	WindowFunc
	// SetFunc returns any number of values of its Result.
	SetFunc
)

type evalFunc = func(args []Value) (Value, error)

type comparator = func(a, b Value) int

// Func is one overload of a function or operator. Calls compare it by pointer. Every promise is off by default.
type Func struct {
	Name   string
	Kind   FuncKind
	Params []Type
	// Variadic lets the last parameter be repeated.
	Variadic bool
	Result   Type
	// Traits are those of every call. Without Stable or Volatile, the result depends on the arguments alone.
	Traits Traits
	// Strict promises NULL for any NULL argument; a strict aggregate skips such rows.
	Strict bool
	// NeedsArguments promises that a condition is not TRUE where either of its two arguments is NULL.
	NeedsArguments bool
	// NeverNull promises a value when no argument is NULL and, for an aggregate, there is a row.
	NeverNull bool
	// Infix is the operator that is printed between two arguments, or before one, in place of a call.
	Infix string
	// Eval computes a scalar function, and must not keep args. Where it is nil the function is opaque: planned, never folded.
	Eval func(args []Value) (Value, error)
	// NewEval, if set, makes an Eval for each call, which may keep what it compiles. That must be safe for concurrent use.
	NewEval func() func(args []Value) (Value, error)
	// CannotFail, if set, spots the calls of a Fallible function that are not.
	CannotFail func(args []*Expr) bool
	// Spell, if set, writes a call as SQL that needs no parentheses around it, given its arguments as SQL.
	Spell func(args []string) string
	// Native is what an engine needs to run a function of its own, such as its expression. Weir only carries it.
	Native any
	// Syntax, if set, says that the function is PostgreSQL's, and how a call is written there: $1, $2 and so on are its
	// arguments, $* is all of them, and $$ a dollar sign. Other dialects refuse it unless they know its Name.
	Syntax string
	// Estimate, if set, computes an opaque function well enough for an estimate.
	Estimate func(args []Value) (Value, error)
	// Hints is for packages above this one. A stats.FuncEstimator here estimates the function's calls.
	Hints any

	// Expand computes a SetFunc. Where it is nil the function is opaque. A strict one has no values for a NULL.
	Expand func(args []Value) ([]Value, error)
	// Rows is how many values a SetFunc is expected to return.
	Rows float64
	// ResultName is that of the function's only column in FROM, if not the function's own.
	ResultName string

	// Accumulate starts an aggregate on one group. Where it is nil the aggregate is opaque.
	Accumulate func() Accumulator
	// NullOnEmpty promises that an opaque aggregate of no rows is NULL, which lets a subquery with it become a join.
	NullOnEmpty bool
	// IgnoresDuplicates promises that an aggregate gives the same result with DISTINCT.
	IgnoresDuplicates bool
	// IgnoresOrder promises that an aggregate's result does not depend on the order of its rows, rounding aside.
	IgnoresOrder bool
	// OrderedSet marks an aggregate that is written f(x) WITHIN GROUP (ORDER BY key). Its arguments are the key,
	// a constant that says whether it descends, and then x.
	OrderedSet bool
	// Splitter, if set, lets an aggregate be computed in two phases. See Split.
	Splitter func(f *Func, args []*Expr) Split

	generic   *Func  // the function with AnyType that this is an instance of
	instances []Func // of a generic built-in, by kind
	shared    *extra // saves calls of a built-in an allocation

	// inSession is Eval for a Stable built-in, and sure spots those of its calls that the session has no bearing on.
	inSession sessionFunc
	sure      func(args []*Expr) bool
	// external says that it reads the clock or the rules of other zones, and not just the settings.
	external bool

	depends dependence
	// compareBy makes an instance of a generic built-in compare values as its type does.
	compareBy func(instance *Func, compare comparator)
	// specialize completes the instance of a generic built-in whose result is not of its argument's type.
	specialize func(instance *Func, argument Type)
}

// Is reports whether f and g, either of which may be nil, are the same overload.
// It differs from == for the instances of a function whose result is AnyType, and for functions with a Syntax.
func (f *Func) Is(g *Func) bool {
	if f == g || f == nil || g == nil || f.Result != g.Result {
		return f == g
	}
	return f.generic != nil && f.generic == g.generic && f.Params[0] == g.Params[0] ||
		f.Syntax != "" && f.Syntax == g.Syntax && slices.Equal(f.Params, g.Params)
}

// IsBuiltin reports whether f is one of Weir's own, which has the name and meaning that it has in PostgreSQL.
func (f *Func) IsBuiltin() bool { return f.shared != nil }

func (f *Func) traitsOn(args []*Expr) Traits {
	traits := f.Traits
	if f.CannotFail != nil && f.CannotFail(args) {
		traits &^= Fallible
	}
	if f.sure != nil && f.sure(args) {
		traits &^= Stable
	}
	return traits
}

func (f *Func) param(i int) Type { return f.Params[min(i, len(f.Params)-1)] }

func (f *Func) takes(n int) bool {
	return n == len(f.Params) || f.Variadic && len(f.Params) > 0 && n > len(f.Params)
}

// instance returns the generic f with t in place of AnyType.
func (f *Func) instance(t Type) *Func {
	if int(t.Kind) < len(f.instances) && !t.Padded && t.Collation() == nil {
		return &f.instances[t.Kind]
	}
	made := f.instantiate(t)
	return &made
}

func (f *Func) instantiate(t Type) Func {
	made := *f
	made.generic, made.instances, made.Result = f, nil, t
	made.Params = Map(f.Params, func(param Type) Type {
		if param == AnyType {
			return t
		}
		return param
	})
	if f.compareBy != nil && (t.Collation() != nil || t.IsNested()) {
		f.compareBy(&made, t.Compare)
	}
	if f.specialize != nil {
		f.specialize(&made, t)
	}
	return made
}

// Accumulator computes an aggregate over one group.
type Accumulator interface {
	// Add takes one row's arguments, and must not keep the slice. For a strict aggregate, the caller skips rows with a NULL.
	Add(args []Value) error
	// Result returns the aggregate of the rows so far. More may be added after it.
	Result() (Value, error)
}

// OnEmpty returns an aggregate's result on no rows, or false if that is not known.
func (f *Func) OnEmpty() (Value, bool) {
	if f.Accumulate == nil {
		return Null, f.NullOnEmpty
	}
	v, err := f.Accumulate().Result()
	return v, err == nil
}

// Split is an aggregate in two phases: however the rows are divided, into no portions or empty ones too,
// merging each part over the portions and finishing gives the aggregate of all rows.
type Split struct {
	Parts []Part
	// Finish returns the result from the merged value of each part.
	Finish func(merged []*Expr) *Expr
}

// Part is an aggregate of a portion of the rows, and the aggregate of one argument that merges its results.
type Part struct {
	Partial *Func
	Args    []*Expr
	Merge   *Func
}

// Split divides a call of the aggregate f, without DISTINCT or ORDER BY, into two phases, if it can be.
func (f *Func) Split(args []*Expr) (Split, bool) {
	if f.Splitter == nil {
		return Split{}, false
	}
	split := f.Splitter(f, args)
	return split, len(split.Parts) > 0
}
