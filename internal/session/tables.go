package session

import (
	"errors"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
)

// tables is the session's catalog. It borrows each table of the external database when that is first named.
type tables struct {
	*catalog.Memory
	external External
	borrowed map[catalog.Name]bool
	// named lists the tables that have been looked up.
	named []*catalog.Table
}

// Relation implements catalog.Catalog.
func (c *tables) Relation(name catalog.Name) (catalog.Relation, error) {
	r, err := c.Memory.Relation(name)
	if err != nil && c.external != nil {
		r, err = c.borrow(name)
	}
	if t, ok := r.(*catalog.Table); ok && !slices.Contains(c.named, t) {
		c.named = append(c.named, t)
	}
	return r, err
}

// Functions implements catalog.Catalog.
func (c *tables) Functions(name string) []*catalog.Function {
	if c.external == nil {
		return c.Memory.Functions(name)
	}
	return slices.Concat(c.Memory.Functions(name), c.external.Functions(name))
}

// Names implements catalog.Lister.
func (c *tables) Names() []catalog.Name {
	names := slices.DeleteFunc(c.Memory.Names(), func(name catalog.Name) bool { return c.borrowed[name] })
	if c.external == nil {
		return names
	}
	return append(names, c.external.Names()...)
}

func (c *tables) borrow(name catalog.Name) (catalog.Relation, error) {
	r, err := c.external.Relation(name)
	if err != nil {
		return nil, err
	}
	if known, err := c.Memory.Relation(r.FullName()); err == nil {
		return known, nil
	}
	c.Put(r)
	c.borrowed[r.FullName()] = true
	return r, nil
}

// borrowMentioned borrows, and returns, the external tables whose names occur in DDL, which can see only those.
func (c *tables) borrowMentioned(ddl string) ([]*catalog.Table, error) {
	if c.external == nil {
		return nil, nil
	}
	c.named, ddl = nil, strings.ToLower(strings.ReplaceAll(ddl, `""`, `"`))
	for _, name := range c.external.Names() {
		if !strings.Contains(ddl, strings.ToLower(name.Name)) {
			continue
		}
		if _, err := c.Relation(name); err != nil && !errors.Is(err, catalog.ErrNotFound) {
			return nil, err
		}
	}
	return c.named, nil
}
