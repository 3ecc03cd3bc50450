package scalar

import (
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
	typeAt := func(i int) Type { return args[i].typ }
	best := 0
	for _, candidates := range [...][]*Func{extra, builtins[name]} {
		for _, candidate := range candidates {
			if best > len(args)*exactType {
				break
			}
			if !candidate.takes(len(args)) || candidate.Name != name {
				continue
			}
			if score := candidate.fit(args); score > best {
				f, best = candidate, score
			}
		}
	}
	if f == nil {
		return nil, nil, noSuchFunc(name, args, extra)
	}
	if f, err = f.instanceFor(len(args), typeAt); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if coerced, err = coerceEach(args, f.param); err != nil {
		return nil, nil, err
	}
	return f, showBlanks(name, asShown(name, coerced)), nil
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
		case have.Kind == want.Kind && (have.Kind != KindOpaque || have.details().name == want.details().name):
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
		case castContextOf(have.Kind, want.Kind) != implicitCast:
			return 0
		case want.Kind == have.Kind.category():
			score += preferredType
		}
	}
	return score
}

func (f *Func) instanceFor(n int, typeAt func(int) Type) (*Func, error) {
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

func noSuchFunc(name string, args []*Expr, extra []*Func) error {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.typ.Base().String()
	}
	if name != "" && strings.Trim(name, operatorCharacters) == "" {
		operands := slices.Insert(types, len(types)/2, name)
		return fmt.Errorf("operator does not exist: %s", strings.Join(operands, " "))
	}
	names := BuiltinNames()
	for _, f := range extra {
		names = append(names, f.Name)
	}
	hint := "; its arguments may need casts"
	if !slices.Contains(names, name) {
		hint = suggest.Hint(name, names)
	}
	return fmt.Errorf("function %s(%s) does not exist%s", name, strings.Join(types, ", "), hint)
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
		if param := f.param(i); param != AnyType && param.Base() != t.Base() {
			return false
		}
	}
	return true
}

// BuiltinNames returns the names of the built-in functions and operators, sorted.
func BuiltinNames() []string { return slices.Sorted(maps.Keys(builtins)) }

// Overloads returns the built-ins of one name, which must not be changed.
func Overloads(name string) []*Func { return builtins[name] }
