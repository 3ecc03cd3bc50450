package frontend

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// sets are the set-returning functions outside FROM that repeat a query's rows at one stage. Those of one level run
// side by side, and may read the values of the levels before.
type sets struct {
	levels []logical.TableFunction
	cols   scalar.ColSet
}

// selectedSet binds a call of a set-returning function in a select list, GROUP BY or ORDER BY.
func (b *binder) selectedSet(s *scope, f *scalar.Func, args []*scalar.Expr, pos int) *scalar.Expr {
	if s.clause != inSelect && s.clause != inOrderBy && s.clause != inGroupBy {
		fail(pos, "set-returning functions are not allowed in %s", s.clause)
	}
	if len(s.guards) > 0 {
		fail(pos, "set-returning functions are not allowed in CASE or COALESCE")
	}
	if col := s.groupedSets.find(f, args); col != 0 {
		return b.columns.Ref(col)
	}
	own := &s.sets
	if s.clause == inGroupBy {
		own = &s.groupedSets
	}
	args = b.finishAll(s, slices.Clone(args))
	if col := own.find(f, args); col != 0 {
		return b.columns.Ref(col)
	}
	call := logical.SetCall{Func: f, Args: b.eachRowsOwn(s, f, args, pos)}
	call.Cols = []scalar.ColID{b.columns.New(f.Name, b.withDefaultType(f.Result))}
	own.add(call)
	return b.columns.Ref(call.Cols[0])
}

// eachRowsOwn returns the arguments of a volatile call so that they read the row, since an engine would run any other
// call just once.
func (b *binder) eachRowsOwn(s *scope, f *scalar.Func, args []*scalar.Expr, pos int) []*scalar.Expr {
	isVolatile := func(e *scalar.Expr) bool { return e.Traits().Has(scalar.Volatile) }
	at := slices.IndexFunc(args, isVolatile)
	switch {
	case len(s.items) == 0, !scalar.ColsOf(args...).SubsetOf(s.outer), at < 0 && !f.Traits.Has(scalar.Volatile):
	case at >= 0 && s.clause != inGroupBy:
		args[at] = b.columns.Ref(b.compute(s, "", args[at]))
	default:
		unsupported(pos, "outside FROM, a volatile set-returning function that reads no column")
	}
	return args
}

// find returns the column of an earlier call with the same values, or zero.
func (all *sets) find(f *scalar.Func, args []*scalar.Expr) scalar.ColID {
	if (f.Traits | scalar.TraitsOf(args...)).Has(scalar.Volatile) {
		return 0
	}
	for _, level := range all.levels {
		for _, call := range level.Calls {
			if call.Func.Is(f) && scalar.EqualLists(call.Args, args) {
				return call.Cols[0]
			}
		}
	}
	return 0
}

func (all *sets) add(call logical.SetCall) {
	reads, at := scalar.ColsOf(call.Args...), 0
	for i, level := range all.levels {
		if slices.ContainsFunc(level.Calls, func(c logical.SetCall) bool { return reads.Has(c.Cols[0]) }) {
			at = i + 1
		}
	}
	if at == len(all.levels) {
		all.levels = append(all.levels, logical.TableFunction{})
	}
	all.levels[at].Calls, all.cols = append(all.levels[at].Calls, call), all.cols.With(call.Cols[0])
}

// repeated returns each row of input once for each value of the sets.
func (b *binder) repeated(input *logical.Node, all sets) *logical.Node {
	for _, level := range all.levels {
		input = logical.New(logical.Apply{}, input, b.rowsOfCalls(level))
	}
	return input
}
