// Package source holds what the engines share: a catalog that is read on demand, and the reading of results.
package source

import (
	"fmt"
	"strings"
	"sync"

	"github.com/weir/weir/catalog"
)

// Catalog describes each relation once, when a query first names it.
type Catalog struct {
	// Describe returns nil for a name that the database does not have.
	Describe func(catalog.Name) (*catalog.Table, error)

	mu     sync.Mutex
	tables map[catalog.Name]*catalog.Table
}

// Relation implements catalog.Catalog. All the spellings of a name give the same table.
func (c *Catalog) Relation(name catalog.Name) (catalog.Relation, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t, ok := c.tables[name]; ok {
		return t, nil
	}
	t, err := c.Describe(name)
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, fmt.Errorf("relation %q %w", name, catalog.ErrNotFound)
	case c.tables == nil:
		c.tables = map[catalog.Name]*catalog.Table{}
	}
	if known, ok := c.tables[t.FullName()]; ok {
		t = known
	}
	c.tables[name], c.tables[t.FullName()] = t, t
	return t, nil
}

// Functions implements catalog.Catalog.
func (*Catalog) Functions(string) []*catalog.Function { return nil }

// Forget drops the descriptions, after tables have changed.
func (c *Catalog) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.tables)
}

// Ordinal returns the position of a column whatever the case of its letters, or -1.
func Ordinal(t *catalog.Table, name string) int {
	for i, c := range t.Columns {
		if strings.EqualFold(c.Name, name) {
			return i
		}
	}
	return -1
}
