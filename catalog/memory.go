package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emirpasic/gods/maps/treemap"

	"github.com/weir/weir/scalar"
)

// Memory is a catalog held in memory. It may be read concurrently while nothing changes it.
type Memory struct {
	relations  *treemap.Map // Name to Relation, in name order
	byName     map[Name]Relation
	functions  map[string][]*Function
	collations map[Name]*scalar.Collation
	extensions []string

	materialized materialized
}

// NewMemory returns a catalog of the given tables and views.
func NewMemory(relations ...Relation) *Memory {
	m := &Memory{
		relations: treemap.NewWith(func(a, b any) int { return compareNames(a.(Name), b.(Name)) }),
		byName:    map[Name]Relation{},
		functions: map[string][]*Function{},
	}
	for _, r := range relations {
		m.Put(r)
	}
	return m
}

func compareNames(a, b Name) int {
	return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
}

// Put adds a table or view, in place of any with its name.
func (m *Memory) Put(r Relation) {
	m.replacing(r)
	m.relations.Put(r.FullName(), r)
	m.byName[r.FullName()] = r
}

// Drop removes a table or view.
func (m *Memory) Drop(name Name) {
	m.Changed(name)
	m.materialized.remove(name)
	m.relations.Remove(name)
	delete(m.byName, name)
}

// PutFunction adds a function, in place of any with its name and parameter types.
func (m *Memory) PutFunction(f *Function) {
	others := slices.DeleteFunc(slices.Clone(m.functions[f.Name]), func(old *Function) bool {
		return slices.Equal(old.Params, f.Params)
	})
	m.functions[f.Name] = append(others, f)
}

// DropFunction removes one overload.
func (m *Memory) DropFunction(f *Function) {
	m.functions[f.Name] = slices.DeleteFunc(slices.Clone(m.functions[f.Name]), func(old *Function) bool {
		return old == f
	})
}

// PutCollation adds a collation under a name. The zero Name makes it the default one.
func (m *Memory) PutCollation(name Name, c *scalar.Collation) {
	if m.collations == nil {
		m.collations = map[Name]*scalar.Collation{}
	}
	m.collations[name] = c
}

// PutExtension notes that one of PostgreSQL's extensions is installed.
func (m *Memory) PutExtension(name string) { m.extensions = append(m.extensions, name) }

// HasExtension implements Extended.
func (m *Memory) HasExtension(name string) bool { return slices.Contains(m.extensions, name) }

// Collation implements Collator.
func (m *Memory) Collation(name Name) (*scalar.Collation, error) {
	if c, ok := m.collations[name]; ok || name == (Name{}) {
		return c, nil
	}
	return nil, fmt.Errorf("collation %q %w", name, ErrNotFound)
}

// Relation implements Catalog.
func (m *Memory) Relation(name Name) (Relation, error) {
	if r, ok := m.byName[name]; ok {
		return r, nil
	}
	return nil, fmt.Errorf("relation %q %w", name, ErrNotFound)
}

// Functions implements Catalog.
func (m *Memory) Functions(name string) []*Function { return m.functions[name] }

// Relations returns the tables and views, in name order.
func (m *Memory) Relations() []Relation {
	all := make([]Relation, 0, m.relations.Size())
	for it := m.relations.Iterator(); it.Next(); {
		all = append(all, it.Value().(Relation))
	}
	return all
}

// Tables returns the tables, in name order.
func (m *Memory) Tables() []*Table {
	var tables []*Table
	for _, r := range m.Relations() {
		if t, ok := r.(*Table); ok {
			tables = append(tables, t)
		}
	}
	return tables
}

// Names implements Lister.
func (m *Memory) Names() []Name {
	var names []Name
	for _, r := range m.Relations() {
		names = append(names, r.FullName())
	}
	return names
}
