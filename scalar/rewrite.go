package scalar

import "slices"

// Map returns the list with f applied to each element. It returns list itself when nothing changes.
func Map[S ~[]E, E comparable](list S, f func(E) E) S {
	for i, old := range list {
		if changed := f(old); changed != old {
			out := slices.Clone(list)
			out[i] = changed
			for i++; i < len(out); i++ {
				out[i] = f(out[i])
			}
			return out
		}
	}
	return list
}

// Same reports whether two slices are the very same list, as Map returns when nothing changes.
func Same[S ~[]E, E any](a, b S) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// MapArgs returns e with f applied to each argument, or e itself when nothing changes.
func (e *Expr) MapArgs(f func(*Expr) *Expr) *Expr {
	if args := Map(e.args, f); !Same(args, e.args) {
		return e.WithArgs(args...)
	}
	return e
}

// Substitute replaces each reference to one of cols by what f returns for it. It does not enter subqueries' plans.
func (e *Expr) Substitute(cols ColSet, f func(ref *Expr) *Expr) *Expr {
	switch {
	case e == nil || !e.cols.Intersects(cols):
		return e
	case e.op == OpColumn:
		return f(e)
	}
	return e.MapArgs(func(arg *Expr) *Expr { return arg.Substitute(cols, f) })
}
