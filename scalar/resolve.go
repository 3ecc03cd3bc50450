package scalar

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/internal/suggest"
)

// Resolve picks the overload of a function or operator that suits args, among extra and the built-ins, and
// converts args for it. Of equally good overloads the first wins, so one in extra hides a built-in.
// When nothing needs converting, coerced is args itself.
func Resolve(name string, args []*Expr, extra ...*Func) (f *Func, coerced []*Expr, err error) {
	best := 0
	for _, candidates := range [...][]*Func{extra, builtins[name]} {
		for _, candidate := range candidates {
			if best > len(args)*exactType {
				break
			}
			if !candidate.takes(len(args)) || !candidate.answersTo(name) {
				continue
			}
			if score := candidate.fit(args); score > best {
				f, best = candidate, score
			}
		}
	}
	if f == nil {
		return nil, nil, &undefinedError{name, slices.Clone(args), slices.Clone(extra)}
	}
	if isCollated(args) {
		return f.collated(args)
	}
	return f.over(args)
}

// answersTo reports whether name is that of f, with or without a schema before it.
func (f *Func) answersTo(name string) bool {
	schema, found := strings.CutSuffix(name, f.Name)
	return found && (schema == "" || strings.HasSuffix(schema, "."))
}

// over returns the instance of f that takes args, and those converted for it.
func (f *Func) over(args []*Expr) (_ *Func, coerced []*Expr, err error) {
	name := f.Name
	if f, err = f.instanceFor(len(args), func(i int) Type { return args[i].typ }); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if coerced, err = convertEach(args, f.param, passAs); err != nil {
		return nil, nil, err
	}
	return f, showBlanks(name, asShown(name, coerced)), nil
}

// collated is over for arguments that have collations. All the texts get the same, and so does the result.
func (f *Func) collated(args []*Expr) (*Func, []*Expr, error) {
	args = slices.Clone(args)
	collation, err := collateAll(args)
	if err != nil {
		return nil, nil, err
	}
	if f, args, err = f.over(args); err != nil {
		return nil, nil, err
	}
	for i, arg := range args {
		if arg.typ.Kind == KindText { // it may have been a literal
			args[i], err = Cast(arg, arg.typ.Collated(collation))
			if err != nil {
				return nil, nil, err
			}
		}
	}
	if f.Kind != ScalarFunc && f.Result.Kind == KindText && f.Result.Collation() != collation {
		f = f.instance(f.Result.Collated(collation))
	}
	if f.depends != onNothing {
		err = args[0].typ.CheckComparable()
	}
	return f, args, err
}

// Apply returns the call that Resolve picks.
func Apply(name string, args []*Expr, extra ...*Func) (*Expr, error) {
	f, args, err := Resolve(name, args, extra...)
	if err != nil {
		return nil, err
	}
	return Call(f, args...), nil
}

// PostgreSQL's criteria for an overload, each outweighing all those after it.
const (
	exactType        = 1 << 24
	likeOtherOperand = 1 << 20
	preferredType    = 1 << 12
	literalAsText    = 1 << 6
	literalPreferred = 1
)

// fit scores how well f suits args; zero is not at all.
func (f *Func) fit(args []*Expr) int {
	score := 1
	for i, arg := range args {
		switch have, want := arg.typ, f.param(i); {
		case want.Kind == kindAny:
		case have.sameBase(want):
			score += exactType
		case have.Kind == KindUnknown:
			switch {
			case f.Infix != "" && len(args) == 2 && args[1-i].typ.Base() == want:
				score += likeOtherOperand
			case want.Kind == KindText:
				score += literalAsText
			case want.Kind == KindDouble, want.Kind == KindTimestampTZ, want.Kind == KindInterval:
				score += literalPreferred
			}
		case castContextBetween(have, want) != implicitCast:
			return 0
		case want.Kind == have.Kind.category():
			score += preferredType
		}
	}
	return score
}

func (f *Func) instanceFor(n int, typeAt func(int) Type) (*Func, error) {
	if f.specialize != nil {
		return f.instance(cmp.Or(typeAt(0), Text)), nil
	}
	if f.Result.Kind != kindAny {
		return f, nil
	}
	first := max(slices.Index(f.Params, AnyType), 0)
	t, err := commonType(n, func(i int) Type {
		if f.param(i).Kind != kindAny {
			i = first
		}
		return typeAt(i)
	})
	if err != nil {
		return nil, err
	}
	if !t.Padded {
		t = t.Base()
	}
	return f.instance(t), nil
}

// ErrUndefined is what the error of Resolve is when no overload takes the arguments.
var ErrUndefined = errors.New("no such function")

// undefinedError makes its text only when asked, since a caller may have other functions to try.
type undefinedError struct {
	name  string
	args  []*Expr
	extra []*Func
}

func (*undefinedError) Unwrap() error { return ErrUndefined }

func (e *undefinedError) Error() string {
	name, args, extra := e.name, e.args, e.extra
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.typ.Base().String()
	}
	if name != "" && strings.IndexByte(operatorCharacters, name[len(name)-1]) >= 0 {
		operands := slices.Insert(types, len(types)/2, name)
		return "operator does not exist: " + strings.Join(operands, " ")
	}
	names := builtinNames()
	for _, f := range extra {
		names = append(names, f.Name)
	}
	hint := "; its arguments may need casts"
	if !slices.Contains(names, name) {
		hint = suggest.Hint(name, names)
	}
	return fmt.Sprintf("function %s(%s) does not exist%s", name, strings.Join(types, ", "), hint)
}

// Builtin returns the built-in that takes arguments of just these types, precision and scale aside, or nil.
func Builtin(name string, argTypes ...Type) *Func {
	for _, f := range builtins[name] {
		if !f.takes(len(argTypes)) {
			continue
		}
		f, err := f.instanceFor(len(argTypes), func(i int) Type { return argTypes[i] })
		if err == nil && f.takesUnconverted(argTypes) {
			return f
		}
	}
	return nil
}

func (f *Func) takesUnconverted(types []Type) bool {
	for i, t := range types {
		if param := f.param(i); param != AnyType && !param.sameBase(t) {
			return false
		}
	}
	return true
}

// builtinNames returns the names of the built-in functions and operators, sorted.
func builtinNames() []string { return slices.Sorted(maps.Keys(builtins)) }

// Overloads returns the built-ins of one name, which must not be changed.
func Overloads(name string) []*Func { return builtins[name] }
