// Package catalog describes what a query can read: tables with their keys, indexes and distribution, views, and
// functions. An engine implements [Catalog] over its own metadata, or fills a [Memory].
//
// What a catalog declares is a promise that rewrites rely on, so it lists only constraints that hold.
// Tables and views are not changed once a query has seen them.
package catalog

import (
	"errors"

	"github.com/weir/weir/scalar"
)

// Catalog resolves the names in a query. It must be safe for concurrent reads.
type Catalog interface {
	// Relation returns a *Table or a *View, or an error that wraps ErrNotFound.
	Relation(name Name) (Relation, error)
	// Functions returns the overloads that are declared beside the built-in ones.
	Functions(name string) []*Function
}

// Lister is a Catalog that can list its relations, so that a misspelt name gets a suggestion.
type Lister interface {
	Names() []Name
}

// ErrNotFound reports an unknown name.
var ErrNotFound = errors.New("does not exist")

// Name is the name of a relation. An empty Schema is the default one.
type Name struct {
	Schema, Name string
}

func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// Relation is a *Table or a *View.
type Relation interface {
	FullName() Name
}

// Definition is the body of a view or a function. Only the package that made it looks inside; String gives its SQL.
type Definition interface {
	String() string
}

// View is a named query.
type View struct {
	Schema, Name string
	// Columns renames the leading output columns.
	Columns    []string
	Definition Definition
	// Reads lists the relations that cannot be dropped while the view exists.
	Reads []Name
}

// FullName returns the view's schema and name.
func (v *View) FullName() Name { return Name{v.Schema, v.Name} }

// Function is a declared function. One with a Body is expanded where it is called; any other stays a call.
type Function struct {
	*scalar.Func
	ParamNames []string
	// Defaults is how many of the last parameters a call with named arguments may leave out.
	Defaults int
	Body     Definition
}
