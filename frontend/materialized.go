package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
)

// noteViews gives the query the catalog's materialized views, if any reads t.
func (b *binder) noteViews(t *catalog.Table) {
	if views, ok := b.catalog.(catalog.Materializer); ok && len(views.MaterializedViews(t.FullName())) > 0 {
		b.views = views
	}
}

// MaterializedViews implements catalog.Materializer. Those that Catalog has over a table hide those of Base.
func (l layers) MaterializedViews(over catalog.Name) []*catalog.MaterializedView {
	own := l.Catalog.MaterializedViews(over)
	if base, ok := l.Base.(catalog.Materializer); ok && len(own) == 0 {
		return base.MaterializedViews(over)
	}
	return own
}

// IsFresh implements catalog.Materializer.
func (l layers) IsFresh(v *catalog.MaterializedView) bool {
	base, ok := l.Base.(catalog.Materializer)
	return l.Catalog.IsFresh(v) || ok && base.IsFresh(v)
}

// definitionOf returns r if it is a view, the definition of a materialized view, and otherwise nil.
func (l *Loader) definitionOf(r catalog.Relation) *catalog.View {
	if view, ok := r.(*catalog.View); ok {
		return view
	}
	return l.materialized[r.FullName()]
}

// keepDefinition notes the query of a new materialized view, for REFRESH and for what cannot be dropped under it.
func (d *definer) keepDefinition(name catalog.Name, query *ast.Node, bound *logical.Query) {
	if !d.lenient {
		d.checkDefinition(func() { d.query(nil, d.selectOf(query), logical.ViewBoundary) })
	}
	if d.materialized == nil {
		d.materialized = map[catalog.Name]*catalog.View{}
	}
	parsed := parsedBody{src: d.src, tree: query}
	body := &viewBody{sql: d.statement.Text(), parse: func() parsedBody { return parsed }}
	d.materialized[name] = &catalog.View{Schema: name.Schema, Name: name.Name, Definition: body, Reads: d.reads}
	d.result.Definition = bound
}

// refresh binds the definition of a materialized view again, whose rows replace those that it has.
func (d *definer) refresh(stmt *ast.RefreshMatViewStmt) {
	if d.lenient {
		return
	}
	r, pos := d.find(stmt.Relation), d.pos(stmt.Relation.Location)
	name := r.FullName()
	view := d.materialized[name]
	switch {
	case d.isForeign(r):
		fail(pos, "%q is in the source, which Weir never writes to", name)
	case view == nil:
		fail(pos, "%q is not a materialized view", name)
	case d.withoutReferences([]catalog.Name{name}) != nil:
		fail(pos, "cannot refresh %q, because a foreign key refers to it", name)
	}
	t, parsed := r.(*catalog.Table).Clone(), view.Definition.(*viewBody).parse()
	var query *logical.Query
	d.expand("materialized view "+name.Name, parsed.src, pos, func() { query = d.topQuery(d.selectOf(parsed.root())) })
	if !slices.EqualFunc(query.Output, t.Columns, func(out logical.Output, c catalog.Column) bool {
		return d.columns.Get(out.Col).Type() == c.Type
	}) {
		fail(pos, "the definition of %q no longer gives its columns", name)
	}
	d.put(t)
	d.result = Result{Table: t, Dropped: []catalog.Name{name}, Definition: query}
	if !stmt.SkipData {
		d.result.Query = query
	}
}
