package frontend

import (
	"errors"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// functionName returns the name by which a function is sought among the declared and the built-in ones.
func (b *binder) functionName(written catalog.Name) string {
	if mayBeBuiltin(written) ||
		isUsualDefault(written.Schema) && b.resolver == nil && b.functions(written.String()) == nil {
		return written.Name
	}
	return written.String()
}

// functions returns the overloads that the catalog has. The default schema's may be named with it or without.
func (b *binder) functions(name string) []*catalog.Function {
	if schema, bare, qualified := strings.Cut(name, "."); qualified && isUsualDefault(schema) {
		return slices.Concat(b.catalog.Functions(hiddenName(bare)), b.catalog.Functions(bare))
	}
	return b.catalog.Functions(name)
}

// hiddenName is that of a function in the default schema which has the signature of a built-in, and so loses to it.
func hiddenName(name string) string { return "public." + name }

func (b *binder) declared(name string) []*scalar.Func {
	var funcs []*scalar.Func
	for _, f := range b.functions(name) {
		funcs = append(funcs, f.Func)
	}
	return funcs
}

// refuseHidden fails if a name does not mean the built-in in the source.
func (b *binder) refuseHidden(written catalog.Name, pos int) {
	hider, ok := sourceOf(b.catalog).(BuiltinHider)
	if !ok || written.Schema == systemSchema {
		return
	}
	hidden, err := hider.HidesBuiltin(written.Name)
	check(pos, err)
	if hidden {
		unsupported(pos, "the database's own "+written.Name+", which takes the place of the built-in,")
	}
}

// kindOf tells an aggregate from a scalar function before the arguments are bound, as they are bound differently.
// Own says that the database has a function of its own by that name, and known that anything has the name.
func (b *binder) kindOf(
	written catalog.Name, declared []*scalar.Func, args int,
) (kind scalar.FuncKind, own, known bool) {
	if i := slices.IndexFunc(declared, func(f *scalar.Func) bool { return len(f.Params) == args }); i >= 0 {
		return declared[i].Kind, false, true
	}
	builtin := scalar.Overloads(b.functionName(written))
	if b.resolver != nil {
		kind, own, err := b.resolver.Kind(written, args)
		if !errors.Is(err, catalog.ErrNotFound) && (own || builtin == nil) {
			check(b.here(), err)
			return kind, own, true
		}
	}
	if builtin != nil {
		return builtin[0].Kind, false, true
	}
	return scalar.ScalarFunc, false, declared != nil
}

// overload returns the function that a call means, and its arguments converted.
func (b *binder) overload(
	written catalog.Name, declared []*scalar.Func, args []*scalar.Expr,
) (*scalar.Func, []*scalar.Expr) {
	f, converted, err := scalar.Resolve(b.functionName(written), args, declared...)
	if b.resolver != nil && (err != nil || f.IsBuiltin()) {
		// The database joins arrays and documents by the operator with which Weir would join their texts.
		fits := err == nil && (written.Name != "||" || !slices.ContainsFunc(args, isOpaque))
		if own := b.sourceFunc(written, args, fits); own != nil {
			return b.settled(b.resolveOwn(own, args, err))
		}
	}
	check(b.here(), err)
	return b.settled(f, converted)
}

func isOpaque(e *scalar.Expr) bool { return e.Type().Kind == scalar.KindOpaque }

// sourceFunc returns the function that leaves a call to the database, or nil if that is not called for.
func (b *binder) sourceFunc(written catalog.Name, args []*scalar.Expr, builtinFits bool) *scalar.Func {
	if b.resolver == nil {
		return nil
	}
	b.argTypes = b.argTypes[:0]
	for _, arg := range args {
		b.argTypes = append(b.argTypes, arg.Type())
	}
	f, err := b.resolver.Call(written, b.argTypes, builtinFits)
	check(b.here(), err)
	return f
}

// resolveOwn converts args for a function of the database. Refused is why Weir's own would not take them, if it would
// not. That stands if their collations conflict.
func (b *binder) resolveOwn(own *scalar.Func, args []*scalar.Expr, refused error) (*scalar.Func, []*scalar.Expr) {
	f, args, err := scalar.Resolve(own.Name, args, own)
	check(b.here(), err)
	if slices.ContainsFunc(args, func(arg *scalar.Expr) bool { return arg.Type().CheckComparable() != nil }) {
		check(b.here(), refused)
	}
	return f, args
}

// settled resolves a call again if its only texts were literals, so that it is made under the default collation.
func (b *binder) settled(f *scalar.Func, args []*scalar.Expr) (*scalar.Func, []*scalar.Expr) {
	if b.collation == nil || !slices.ContainsFunc(args, lacksCollation) {
		return f, args
	}
	var own []*scalar.Func
	if !f.IsBuiltin() {
		own = append(own, f)
	}
	f, args, err := scalar.Resolve(f.Name, scalar.Map(args, b.withDefault), own...)
	check(b.here(), err)
	return f, args
}

// apply calls a built-in by which Weir spells something out, whatever else the database calls so.
func (b *binder) apply(name string, location int32, args ...*scalar.Expr) *scalar.Expr {
	pos := b.pos(location)
	f, args, err := scalar.Resolve(name, args, b.declared(name)...)
	check(pos, err)
	f, args = b.settled(f, args)
	return b.plainCall(f, args, pos)
}

// applyWritten calls an operator, or a function that has no body, by the name that the query gives it.
func (b *binder) applyWritten(written catalog.Name, location int32, args ...*scalar.Expr) *scalar.Expr {
	pos := b.pos(location)
	b.refuseHidden(written, pos)
	f, args := b.overload(written, b.declared(b.functionName(written)), args)
	return b.plainCall(f, args, pos)
}

func (b *binder) plainCall(f *scalar.Func, args []*scalar.Expr, pos int) *scalar.Expr {
	if f.Kind != scalar.ScalarFunc {
		fail(pos, "%s is both a scalar function and an aggregate for this number of arguments", f.Name)
	}
	e := scalar.Call(f, scalar.Map(args, b.typed)...)
	if f.Traits.Has(scalar.Unbound | scalar.Pinned) {
		e = e.At(pos)
	}
	return b.withDefault(e)
}
