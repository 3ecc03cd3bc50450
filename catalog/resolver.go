package catalog

import "github.com/weir/weir/scalar"

// Collator is a Catalog with collations beside those of [scalar.BuiltinCollation].
type Collator interface {
	// Collation returns the same pointer for all the spellings of a name, or an error that wraps ErrNotFound.
	// The zero Name asks for the default collation, which may be nil.
	Collation(name Name) (*scalar.Collation, error)
}

// SchemaKeeper is a Catalog in which public and main are schemas like any other. In other catalogs, a relation that
// those lack is sought in the default schema.
type SchemaKeeper interface {
	KeepsSchemas() bool
}

// Resolver is a Catalog over a database that has types, casts, functions and operators of its own, which may overload
// or hide Weir's. Names are given as the query writes them, and that of an operator is its symbol.
type Resolver interface {
	// Type returns the type that SQL without modifiers spells, or an error that wraps ErrNotFound. Value is the type
	// that its values compute as, which for a domain is its base type.
	Type(spelling string) (named, value scalar.Type, err error)
	// Cast returns the database's own conversion between two built-in types, or nil. From a domain to its base type, it
	// returns a function that stands for the domain's constraints, if there are any.
	Cast(from, to scalar.Type) *scalar.Func
	// Kind returns the kind of the functions with a name and a number of arguments, and whether any is a user's.
	// Its error wraps ErrNotFound if there is none.
	Kind(name Name, args int) (kind scalar.FuncKind, own bool, err error)
	// Call returns the function that leaves a call to the database, or nil if there is none. It must not keep Args.
	Call(call Call) (*scalar.Func, error)
}

// Call is a call of a function or an operator, which a Resolver is asked about.
type Call struct {
	Name Name
	Args []scalar.Type
	// Prefixes, unless nil, has the SQL before each argument, such as "VARIADIC " or "days => ".
	Prefixes []string
	// Builtin says that Weir has a function that fits. No function then says that the database would call that too.
	Builtin bool
}

// Extended is a Catalog that has some of PostgreSQL's extensions, whose functions package function knows.
type Extended interface {
	HasExtension(name string) bool
}
