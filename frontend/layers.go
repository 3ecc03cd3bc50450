package frontend

import (
	"errors"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// CaseFolder is a catalog whose engine ignores the case of column names, as DuckDB does. There a name that matches no
// column exactly matches the one that differs from it only in case.
type CaseFolder interface {
	FoldsCase() bool
}

func foldsCase(cat catalog.Catalog) bool {
	folder, ok := cat.(CaseFolder)
	return ok && folder.FoldsCase()
}

// BuiltinHider is a catalog whose database may have a function or operator of its own, which Weir cannot call, in place
// of a built-in. A query that uses such a name without the schema pg_catalog is refused.
type BuiltinHider interface {
	HidesBuiltin(name string) (bool, error)
}

// Visible returns the catalog that queries see: Catalog, and under it Base.
func (l *Loader) Visible() catalog.Catalog { return layers{l} }

type layers struct{ *Loader }

// sourceOf returns the catalog under a loader's, which may be nil, or any other as it is.
func sourceOf(cat catalog.Catalog) catalog.Catalog {
	if l, ok := cat.(layers); ok {
		return l.Base
	}
	return cat
}

func (l layers) Relation(name catalog.Name) (catalog.Relation, error) {
	r, err := l.Catalog.Relation(name)
	if l.Base == nil || !errors.Is(err, catalog.ErrNotFound) {
		return r, err
	}
	if r, err = l.Base.Relation(name); err != nil {
		return nil, err
	}
	// Base may have matched another spelling, under which DDL has added to the table.
	if own, err := l.Catalog.Relation(r.FullName()); err == nil {
		return own, nil
	}
	return r, nil
}

func (l layers) Functions(name string) []*catalog.Function {
	if l.Base == nil {
		return l.Catalog.Functions(name)
	}
	return slices.Concat(l.Catalog.Functions(name), l.Base.Functions(name))
}

func (l layers) Collation(name catalog.Name) (*scalar.Collation, error) {
	c, err := l.Catalog.Collation(name)
	if base, ok := l.Base.(catalog.Collator); ok && c == nil {
		return base.Collation(name)
	}
	return c, err
}

func (l layers) Names() []catalog.Name {
	if lister, ok := l.Base.(catalog.Lister); ok {
		return slices.Concat(l.Catalog.Names(), lister.Names())
	}
	return l.Catalog.Names()
}

func (l layers) HasExtension(name string) bool { return l.Catalog.HasExtension(name) }

func (l layers) FoldsCase() bool { return foldsCase(l.Base) || l.Base == nil && l.Overlay }
