package scalar

import (
	"maps"
	"slices"
)

// BuiltinReturning returns the built-in that has just this Result and these Params, or nil. Unlike [Builtin], it finds
// again any function that is in a plan.
func BuiltinReturning(name string, result Type, params ...Type) *Func {
	matches := func(f *Func) bool { return f.Name == name && f.Result == result && slices.Equal(f.Params, params) }
	for _, f := range append(slices.Clip(builtins[name]), blanksOfChar) {
		if matches(f) && result != AnyType {
			return f
		}
		for _, t := range append([]Type{result}, params...) {
			var instance *Func
			switch {
			case t == AnyType:
			case f.specialize != nil:
				instance = new(f.instantiate(t))
			case f.Result == AnyType || t.Collation() != nil:
				instance = f.instance(t)
			}
			if instance != nil && matches(instance) {
				return instance
			}
		}
	}
	return nil
}

// Original returns the name of the [BuiltinCollation] that c behaves as, being a copy of it or of its like.
// For any other collation it returns nothing.
func (c *Collation) Original() string {
	for _, name := range slices.Sorted(maps.Keys(builtinCollations)) {
		if c.byBytes && c.letters == builtinCollations[name].letters {
			return name
		}
	}
	return ""
}
