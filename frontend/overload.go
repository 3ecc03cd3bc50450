package frontend

import (
	"errors"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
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

// declared returns the catalog's overloads, but for those whose types are polymorphic.
func (b *binder) declared(name string) []*scalar.Func {
	var funcs []*scalar.Func
	for _, f := range b.functions(name) {
		if !slices.ContainsFunc(f.Params, function.IsPolymorphic) {
			funcs = append(funcs, f.Func)
		}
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
	if others := b.functions(b.functionName(written)); len(others) > 0 {
		return others[0].Kind, false, true
	}
	if others := b.builtinSignatures(written); others != nil {
		return others[0].Kind, false, true
	}
	return scalar.ScalarFunc, false, false
}

// overload returns the function that a call means, and its arguments converted. Declared are the catalog's that
// need no signature to be chosen.
func (b *binder) overload(written catalog.Name, declared []*scalar.Func, call function.Call) (
	function.Choice, *catalog.Function,
) {
	if !call.IsPlain() {
		choice, own := b.bySignature(written, call)
		if choice.Func == nil {
			b.failOnCall(written, call)
		}
		return choice, own
	}
	name := b.functionName(written)
	f, args, err := scalar.Resolve(name, call.Args, declared...)
	// PostgreSQL joins arrays and documents by the operator with which Weir would join their texts.
	joinsOthers := written.Name == "||" && slices.ContainsFunc(call.Args, isOpaque)
	if joinsOthers || errors.Is(err, scalar.ErrUndefined) {
		choice, own := b.bySignature(written, call)
		if choice.Func != nil && (err != nil || choice.Signature == nil || choice.Func.Result.Kind != scalar.KindText) {
			return choice, own
		}
	} else if err != nil || f.IsBuiltin() {
		if own := b.sourceFunc(written, call, err == nil); own != nil {
			f, args = b.resolveOwn(own, call.Args, err)
			return function.Choice{Func: f, Args: args}, nil
		}
	}
	check(b.here(), err)
	var own *catalog.Function
	if slices.Contains(declared, f) {
		all := b.functions(name)
		own = all[slices.IndexFunc(all, func(candidate *catalog.Function) bool { return candidate.Func == f })]
	}
	f, args = b.settled(f, args)
	return function.Choice{Func: f, Args: args}, own
}

func isOpaque(e *scalar.Expr) bool { return e.Type().Kind == scalar.KindOpaque }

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
	choice, _ := b.overload(written, b.declared(b.functionName(written)), positional(args...))
	return b.plainCall(choice.Func, choice.Args, pos)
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
