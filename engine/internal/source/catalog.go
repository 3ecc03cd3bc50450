// Package source holds what the engines share: a catalog that is read on demand, and the reading of results.
package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Catalog describes each relation once, when a query first names it.
type Catalog struct {
	// Describe returns nil for a name that the database does not have. It gives a view as a table, and also
	// its text if that means in Weir what it means in the database.
	Describe func(catalog.Name) (t *catalog.Table, view string, err error)
	// ForViews, unless nil, adds to the relations what else the database has that the text of a view may name.
	ForViews func(relations catalog.Catalog) catalog.Catalog
	// Expands, unless nil, decides by its bound query whether a view means what it means in the database.
	Expands func(*logical.Query) bool

	mu        sync.Mutex
	relations map[catalog.Name]*entry
}

type entry struct {
	table  *catalog.Table
	text   string
	expand sync.Once
	view   *catalog.View
}

// Relation implements catalog.Catalog. All the spellings of a name give the same relation.
// A view that Weir cannot read stays a table, which the engine computes as it sees fit.
func (c *Catalog) Relation(name catalog.Name) (catalog.Relation, error) {
	return reading{Catalog: c}.Relation(name)
}

// reading is the catalog as the views that are being expanded see it.
type reading struct {
	*Catalog
	views []*entry
}

func (r reading) Relation(name catalog.Name) (catalog.Relation, error) {
	e, err := r.describe(name)
	if err != nil {
		return nil, err
	}
	if slices.Contains(r.views, e) {
		return nil, fmt.Errorf("view %q reads itself", name)
	}
	e.expand.Do(func() { e.view = reading{r.Catalog, append(slices.Clip(r.views), e)}.expand(e) })
	if e.view != nil {
		return e.view, nil
	}
	return e.table, nil
}

// expand returns the entry as a view, if Weir binds its text to columns of the types that the database reports.
func (r reading) expand(e *entry) *catalog.View {
	if e.text == "" {
		return nil
	}
	var names catalog.Catalog = r
	if r.ForViews != nil {
		names = r.ForViews(r)
	}
	q, err := frontend.Bind(names, e.text)
	if err != nil || len(q.Output) != len(e.table.Columns) || r.Expands != nil && !r.Expands(q) {
		return nil
	}
	var columns []string
	for i, c := range e.table.Columns {
		t := q.Columns.Get(q.Output[i].Col).Type()
		if t.Unsized() != c.Type.Unsized() && (!t.IsInteger() || c.Type.Kind != scalar.KindDecimal) {
			return nil
		}
		columns = append(columns, c.Name)
	}
	return frontend.NewView(e.table.FullName(), e.text, columns...)
}

func (c *Catalog) describe(name catalog.Name) (*entry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, ok := c.relations[name]; ok {
		return e, nil
	}
	t, text, err := c.Describe(name)
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, fmt.Errorf("relation %q %w", name, catalog.ErrNotFound)
	case c.relations == nil:
		c.relations = map[catalog.Name]*entry{}
	}
	e := cmp.Or(c.relations[t.FullName()], &entry{table: t, text: text})
	c.relations[name], c.relations[t.FullName()] = e, e
	return e, nil
}

// Functions implements catalog.Catalog.
func (*Catalog) Functions(string) []*catalog.Function { return nil }

// Forget drops the descriptions, after tables have changed.
func (c *Catalog) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.relations)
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

// TypeNamed returns the type that a server spells like "numeric(15,2)" or "timestamp(3) with time zone".
func TypeNamed(spelling string) scalar.Type {
	if strings.EqualFold(spelling, "varchar") { // the text of DuckDB and Trino
		return scalar.Text
	}
	name, rest, _ := strings.Cut(spelling, "(")
	list, suffix, _ := strings.Cut(rest, ")")
	var modifiers []int
	for field := range strings.SplitSeq(list, ",") {
		if n, err := strconv.Atoi(strings.TrimSpace(field)); err == nil {
			modifiers = append(modifiers, n)
		}
	}
	if t, ok := scalar.TypeNamed(name+suffix, modifiers...); ok {
		return t
	}
	return scalar.Opaque(spelling)
}
