package frontend

import (
	"errors"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// A call that none of scalar's functions takes is planned from a signature: one of PostgreSQL's built-ins, one that DDL
// has declared, or the server's.

// builtinSignatures returns those that a name may mean. With a server, it knows the extensions itself.
func (b *binder) builtinSignatures(written catalog.Name) (list []*function.Signature) {
	if written.Name == "pg_typeof" { // it would show the types of Weir's SQL
		return nil
	}
	for _, s := range function.Builtins(written.Name) {
		switch {
		case s.Extension == "" && mayBeBuiltin(written):
			list = append(list, s)
		case s.Extension != "" && b.resolver == nil && hasExtension(b.catalog, s.Extension):
			inSchema := *s
			inSchema.Schema = written.Schema
			list = append(list, &inSchema)
		}
	}
	return list
}

func hasExtension(cat catalog.Catalog, name string) bool {
	extended, ok := cat.(catalog.Extended)
	return ok && extended.HasExtension(name)
}

// signatureOf describes a declared function, as a query that calls it by a name must write it.
func signatureOf(f *catalog.Function, written catalog.Name) *function.Signature {
	s := &function.Signature{
		Schema: written.Schema, Name: written.Name, Kind: f.Kind, Defaults: f.Defaults, Variadic: f.Variadic,
		Result: f.Result, Rows: f.Rows, Traits: f.Traits, Strict: f.Strict,
	}
	for i, t := range f.Params {
		s.Params = append(s.Params, scalar.Field{Type: t})
		if i < len(f.ParamNames) {
			s.Params[i].Name = f.ParamNames[i]
		}
	}
	if f.Variadic && !function.IsPolymorphic(last(f.Params)) {
		s.Params[len(s.Params)-1].Type = scalar.ArrayOf(last(f.Params))
	}
	if f.Result.IsRecord() {
		s.Outputs = f.Result.Fields()
	}
	return s
}

// bySignature returns the overload that a call means, and the declared function if it is one. It returns a Choice
// without a Func if no signature takes the call.
func (b *binder) bySignature(written catalog.Name, call function.Call) (function.Choice, *catalog.Function) {
	signatures := b.builtinSignatures(written)
	declared := slices.DeleteFunc(slices.Clone(b.functions(b.functionName(written))), func(f *catalog.Function) bool {
		return len(f.Params) < len(f.ParamNames) // the full overload stands for those that leave defaults out
	})
	first := len(signatures)
	for _, f := range declared {
		signatures = append(signatures, signatureOf(f, written))
	}
	choice, err := function.Resolve(call, signatures)
	if err == nil && b.collation != nil && slices.ContainsFunc(choice.Args, lacksCollation) {
		// Its literals are texts now, which have the default collation.
		settled := call
		settled.Args = scalar.Map(choice.Args, b.withDefault)
		choice, err = function.Resolve(settled, []*function.Signature{choice.Signature})
	}
	if at := slices.Index(signatures, choice.Signature) - first; err == nil && at >= 0 {
		return choice, declared[at]
	}
	if b.resolver != nil {
		if own := b.sourceFunc(written, call, err == nil && isSure(choice)); own != nil {
			f, args := b.resolveOwn(own, call.Args, nil)
			return function.Choice{Func: f, Args: args}, nil
		}
	}
	if !errors.Is(err, function.ErrNoOverload) {
		check(b.here(), err)
	}
	return choice, nil
}

// isSure reports whether a server would choose a built-in as Weir has, unless a user has overloaded it. The casts of a
// user's type are unknown, but no function on arrays or rows depends on them.
func isSure(choice function.Choice) bool {
	f := choice.Func
	return f.Eval != nil || f.Expand != nil ||
		!slices.ContainsFunc(f.Params, func(t scalar.Type) bool { return !function.Knows(t) })
}

// sourceFunc returns the function that leaves a call to the database, or nil if that is not called for.
func (b *binder) sourceFunc(written catalog.Name, call function.Call, builtinFits bool) *scalar.Func {
	if b.resolver == nil {
		return nil
	}
	b.argTypes = b.argTypes[:0]
	var prefixes []string
	for i, arg := range call.Args {
		b.argTypes = append(b.argTypes, arg.Type())
		if !call.IsPlain() {
			prefixes = append(prefixes, call.Prefix(i))
		}
	}
	f, err := b.resolver.Call(catalog.Call{Name: written, Args: b.argTypes, Prefixes: prefixes, Builtin: builtinFits})
	check(b.here(), err)
	return f
}

func positional(args ...*scalar.Expr) function.Call { return function.Call{Args: args} }

// resolveOwn converts args for a function of the database. Refused is why Weir's own would not take them, if it would
// not. That stands if their collations conflict.
func (b *binder) resolveOwn(own *scalar.Func, args []*scalar.Expr, refused error) (*scalar.Func, []*scalar.Expr) {
	f, args, err := scalar.Resolve(own.Name, args, own)
	check(b.here(), err)
	if slices.ContainsFunc(args, func(arg *scalar.Expr) bool { return arg.Type().CheckComparable() != nil }) {
		check(b.here(), refused)
	}
	return b.settled(f, args)
}

// failOnCall refuses a call that is not plain, and that no signature takes.
func (b *binder) failOnCall(written catalog.Name, call function.Call) {
	types := make([]string, len(call.Args))
	for i, arg := range call.Args {
		types[i] = call.Prefix(i) + arg.Type().Base().String()
	}
	fail(b.here(), "function %s(%s) does not exist", written, strings.Join(types, ", "))
}
