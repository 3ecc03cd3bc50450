package function

import (
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

// Signature is one overload of a function or operator, as PostgreSQL's catalog describes it.
type Signature struct {
	// Schema, unless empty, is written before the Name. That of an operator is its symbol.
	Schema, Name string
	Kind         scalar.FuncKind
	// Params may be of polymorphic types, such as scalar.Opaque("anyarray"), and need no names.
	Params []scalar.Field
	// Defaults is how many of the last parameters may be left out.
	Defaults int
	// Variadic says that the last parameter, an array, takes any number of its elements.
	Variadic bool
	// Result may be polymorphic too. With several Outputs it is scalar.Record.
	Result  scalar.Type
	Outputs []scalar.Field
	// Rows is how many values a scalar.SetFunc is expected to return.
	Rows   float64
	Traits scalar.Traits
	Strict bool
	// Extension names the one that has a built-in, if any does.
	Extension string

	builtin bool
}

// IsOperator reports whether a name is a symbol.
func IsOperator(name string) bool { return strings.Trim(name, "+-*/<>=~!@#%^&|`?") == "" }

// Volatility returns the traits of a function whose provolatile is i, s or v.
func Volatility(code byte) scalar.Traits {
	switch code {
	case 'i':
		return 0
	case 's':
		return scalar.Stable
	}
	return scalar.Volatile | scalar.SideEffects
}

// Call is what a query says of a call.
type Call struct {
	Args []*scalar.Expr
	// Names has those of the last arguments, which are written name => value.
	Names []string
	// Variadic says that the last argument is written VARIADIC array.
	Variadic bool
}

// IsPlain reports whether the call has only positional arguments.
func (c Call) IsPlain() bool { return c.Names == nil && !c.Variadic }

// Syntax returns how the call is written, as scalar.Func has it, given the function's name as SQL.
func (c Call) Syntax(name string) string {
	if c.IsPlain() {
		return scalar.InSyntax(name) + "($*)"
	}
	args := make([]string, len(c.Args))
	for i := range args {
		args[i] = scalar.InSyntax(c.Prefix(i)) + "$" + strconv.Itoa(i+1)
	}
	return scalar.InSyntax(name) + "(" + strings.Join(args, ", ") + ")"
}

// Prefix returns what is written before the i-th argument.
func (c Call) Prefix(i int) (prefix string) {
	if c.Variadic && i == len(c.Args)-1 {
		prefix = "VARIADIC "
	}
	if named := i - (len(c.Args) - len(c.Names)); named >= 0 {
		prefix += scalar.QuoteIdent(c.Names[named]) + " => "
	}
	return prefix
}

// syntax returns how a call of s is written.
func (s *Signature) syntax(c Call) string {
	name := scalar.QuoteIdent(s.Name)
	if IsOperator(s.Name) {
		name = s.Name
	}
	if s.Schema != "" {
		name = scalar.QuoteIdent(s.Schema) + "." + name
	}
	if !IsOperator(s.Name) {
		return c.Syntax(name)
	}
	if s.Schema != "" {
		name = "OPERATOR(" + scalar.InSyntax(name) + ")"
	}
	if len(c.Args) == 1 {
		return name + " $1"
	}
	return "$1 " + name + " $2"
}
