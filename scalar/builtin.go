package scalar

import "strings"

const operatorCharacters = "+-*/<>=~!@#%^&|?"

// library holds functions by name.
type library map[string][]*Func

// builtins is filled once at start-up and never changed. It cannot have an initializer, as splitting an aggregate reads it.
var builtins = make(library, 256)

func init() {
	builtins.addArithmetic()
	builtins.addMath()
	builtins.addText()
	builtins.addPatterns()
	builtins.addCalendar()
	builtins.addFields()
	builtins.addZones()
	builtins.addBuckets()
	builtins.addToChar()
	builtins.addConditionals()
	builtins.addAggregates()
	builtins.addVariances()
	builtins.addOrderedSets()
	builtins.addArrayAgg()
	builtins.addWindows()
	builtins.addDependences()
	for _, overloads := range builtins {
		for _, f := range overloads {
			f.prepare()
		}
	}
}

func (f *Func) prepare() {
	f.shared = &extra{fn: f}
	if f.Result == AnyType {
		f.instances = make([]Func, KindOpaque)
		for kind := range KindOpaque {
			f.instances[kind] = f.instantiate(Type{Kind: kind})
			f.instances[kind].prepare()
		}
	}
}

func (l library) add(f *Func) *Func {
	l[f.Name] = append(l[f.Name], f)
	return f
}

// total adds a strict function that has a value for all arguments.
func (l library) total(name string, result Type, eval evalFunc, params ...Type) *Func {
	f := &Func{Name: name, Params: params, Result: result, Strict: true, NeverNull: true, Eval: eval}
	if strings.IndexByte(operatorCharacters, name[0]) >= 0 {
		f.Infix = name
	}
	return l.add(f)
}

// partial adds a strict function that has a value or raises an error.
func (l library) partial(name string, result Type, eval evalFunc, params ...Type) *Func {
	f := l.total(name, result, eval, params...)
	f.Traits = Fallible
	return f
}

// alias adds the overloads that a function has so far under another name.
func (l library) alias(name, original string) {
	for _, f := range l[original] {
		renamed := *f
		renamed.Name, renamed.Infix = name, ""
		l.add(&renamed)
	}
}

func monadic(f func(Value) (Value, error)) evalFunc {
	return func(args []Value) (Value, error) { return f(args[0]) }
}

func dyadic(f func(a, b Value) (Value, error)) evalFunc {
	return func(args []Value) (Value, error) { return f(args[0], args[1]) }
}

func swapped(f func(a, b Value) (Value, error)) evalFunc {
	return func(args []Value) (Value, error) { return f(args[1], args[0]) }
}

func firstArg(args []Value) (Value, error) { return args[0], nil }

// constantAt returns a CannotFail that accepts calls whose i-th argument is a constant that passes the test.
func constantAt(i int, test func(Value) bool) func([]*Expr) bool {
	return func(args []*Expr) bool { return i < len(args) && args[i].op == OpConst && test(args[i].Value()) }
}
