package catalog

import "slices"

// MaterializedView is a table that holds the rows of a query, and so can answer others. weir.NewMaterializedView makes
// one.
type MaterializedView struct {
	Table      *Table
	Definition Definition
	// Reads lists the tables that the rows come from, each once.
	Reads []Name
}

// Materializer is a Catalog with materialized views. They are asked for while a query is optimized.
type Materializer interface {
	// MaterializedViews returns those that read a table, always in the same order. The caller does not change the list.
	MaterializedViews(over Name) []*MaterializedView
	// IsFresh promises that a view holds just the rows that its definition gives now. No other view answers a query.
	IsFresh(v *MaterializedView) bool
}

// materialized is what a Memory knows of its materialized views.
type materialized struct {
	byName map[Name]*MaterializedView
	over   map[Name][]*MaterializedView
	fresh  map[*MaterializedView]bool
}

// PutMaterialized adds a view and its table, in place of any with their name. The view is fresh until it is [Changed].
func (m *Memory) PutMaterialized(v *MaterializedView) {
	name, views := v.Table.FullName(), &m.materialized
	m.Drop(name)
	m.Put(v.Table)
	if views.byName == nil {
		views.byName, views.over = map[Name]*MaterializedView{}, map[Name][]*MaterializedView{}
		views.fresh = map[*MaterializedView]bool{}
	}
	views.add(v, true)
}

// Changed makes stale the materialized view with a name, and those that read it. Call it when a table's rows change.
func (m *Memory) Changed(name Name) {
	views := &m.materialized
	delete(views.fresh, views.byName[name])
	for _, v := range views.over[name] {
		delete(views.fresh, v)
	}
}

// MaterializedViews implements Materializer.
func (m *Memory) MaterializedViews(over Name) []*MaterializedView { return m.materialized.over[over] }

// IsFresh implements Materializer.
func (m *Memory) IsFresh(v *MaterializedView) bool { return m.materialized.fresh[v] }

// replacing keeps the materialized views right while r takes the place of any relation with its name. A table with the
// same columns is taken to have gained or lost only keys, indexes and the like.
func (m *Memory) replacing(r Relation) {
	name, views := r.FullName(), &m.materialized
	old, _ := m.byName[name].(*Table)
	t, _ := r.(*Table)
	isAlike := func(a, b Column) bool { return a.Name == b.Name && a.Type == b.Type }
	if old == nil || t == nil || !slices.EqualFunc(old.Columns, t.Columns, isAlike) {
		m.Changed(name)
		views.remove(name)
	} else if v := views.byName[name]; v != nil {
		fresh := views.fresh[v]
		views.remove(name)
		views.add(&MaterializedView{t, v.Definition, v.Reads}, fresh)
	}
}

func (m *materialized) add(v *MaterializedView, fresh bool) {
	m.byName[v.Table.FullName()], m.fresh[v] = v, fresh
	for _, read := range v.Reads {
		m.over[read] = append(m.over[read], v)
	}
}

func (m *materialized) remove(name Name) {
	v := m.byName[name]
	if v == nil {
		return
	}
	delete(m.byName, name)
	delete(m.fresh, v)
	for _, read := range v.Reads {
		m.over[read] = slices.DeleteFunc(slices.Clone(m.over[read]), func(o *MaterializedView) bool { return o == v })
	}
}
