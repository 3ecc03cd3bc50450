package scalar

// FuncKind says where a function may be called.
type FuncKind uint8

// The kinds of function.
const (
	ScalarFunc FuncKind = iota
	AggregateFunc
	WindowFunc
)

// Func is one overload of a function or operator. Calls compare it by pointer.
type Func struct {
	Name   string
	Kind   FuncKind
	Params []Type
	Result Type
	// Traits are those of every call. Without Stable or Volatile, the result depends on the arguments alone.
	Traits Traits
	// Strict promises NULL for any NULL argument; a strict aggregate skips such rows.
	Strict bool
	// Eval computes a scalar function. Where it is nil the function is opaque: planned, never folded.
	Eval func(args []Value) (Value, error)
}
