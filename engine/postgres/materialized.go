package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/sqlgen"
)

// materializedViews are those that the caller has named.
type materializedViews struct {
	mu    sync.RWMutex
	over  map[catalog.Name][]*catalog.MaterializedView
	fresh map[catalog.Name]bool
}

const materializedQuery = `
SELECT c.relkind = 'm', c.relispopulated, coalesce(pg_get_viewdef(c.oid), '')
FROM pg_class c WHERE c.oid = to_regclass($1)`

// isStoredQuery tells a table from a view that Weir does not expand and from a foreign table, whose rows may depend on
// who asks and when.
const isStoredQuery = `
SELECT c.relkind IN ('r', 'p', 'm') AND NOT EXISTS (
	WITH RECURSIVE family (oid) AS (
		SELECT c.oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid)
	SELECT FROM pg_foreign_table JOIN family ON ftrelid = family.oid)
FROM pg_class c WHERE c.oid = to_regclass($1)`

// SetFresh says whether a materialized view may answer queries. PostgreSQL does not know if one is fresh, so that is
// the caller's promise, and none is used without it. It fails unless the user could run the view's definition.
func (db *DB) SetFresh(name catalog.Name, fresh bool) error {
	view, populated, err := db.readMaterialized(name)
	if err != nil {
		return fmt.Errorf("cannot use view %q: %w", name, err)
	}
	views := &db.views
	views.mu.Lock()
	defer views.mu.Unlock()
	if views.over == nil {
		views.over, views.fresh = map[catalog.Name][]*catalog.MaterializedView{}, map[catalog.Name]bool{}
	}
	if _, known := views.fresh[view.Table.FullName()]; !known {
		for _, read := range view.Reads {
			views.over[read] = append(slices.Clip(views.over[read]), view)
		}
	}
	views.fresh[view.Table.FullName()] = fresh && populated
	return nil
}

// MaterializedViews implements catalog.Materializer, for the views that SetFresh has named.
func (db *DB) MaterializedViews(over catalog.Name) []*catalog.MaterializedView {
	db.views.mu.RLock()
	defer db.views.mu.RUnlock()
	return db.views.over[over]
}

// IsFresh implements catalog.Materializer.
func (db *DB) IsFresh(v *catalog.MaterializedView) bool {
	db.views.mu.RLock()
	defer db.views.mu.RUnlock()
	return db.views.fresh[v.Table.FullName()]
}

func (db *DB) readMaterialized(name catalog.Name) (_ *catalog.MaterializedView, populated bool, err error) {
	relation, err := db.Relation(name)
	if err != nil {
		return nil, false, err
	}
	var materialized bool
	var text string
	err = db.pool.QueryRow(db.life, materializedQuery, sqlgen.QuoteName(name)).Scan(&materialized, &populated, &text)
	t, isTable := relation.(*catalog.Table)
	if err != nil || !materialized || !isTable {
		return nil, false, cmp.Or(err, errors.New("it is not a materialized view"))
	}
	definition, err := frontend.Bind(db, text)
	if err != nil {
		return nil, false, fmt.Errorf("in its definition: %w", err)
	}
	view, err := weir.NewMaterializedView(t, definition)
	if err != nil {
		return nil, false, err
	}
	for _, read := range view.Reads {
		var stored bool
		err := db.pool.QueryRow(db.life, isStoredQuery, sqlgen.QuoteName(read)).Scan(&stored)
		if err != nil || !stored {
			return nil, false, cmp.Or(err, fmt.Errorf("the rows of %q may depend on who reads them", read))
		}
	}
	return view, populated, nil
}
