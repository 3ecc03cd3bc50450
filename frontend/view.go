package frontend

import (
	"slices"
	"sync"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// viewBody is the query of a view.
type viewBody struct {
	sql   string
	parse func() parsedBody
	// names and types are known once the view has been checked, so that checking one on top need not expand it.
	names []string
	types []scalar.Type
}

func (v *viewBody) String() string { return v.sql }

// parsedBody is a statement in a definition, or why there is none.
type parsedBody struct {
	src    *source
	tree   *ast.Node
	failed *failure
}

// parseLater parses text when it is first needed.
func parseLater(text string) func() parsedBody {
	return sync.OnceValue(func() (p parsedBody) {
		p.failed = try(func() {
			statements := Split(text)
			if len(statements) != 1 {
				fail(0, "expected one statement, found %d", len(statements))
			}
			p.src = statements[0].parse()
			p.tree = p.src.tree
		})
		return p
	})
}

func (p parsedBody) root() *ast.Node {
	if p.failed != nil {
		failed := *p.failed
		panic(&failed)
	}
	return p.tree
}

// NewView returns a view whose text, a query or a whole CREATE VIEW, is read when a query first uses it, and only
// then can fail. Any columns rename its leading ones.
func NewView(name catalog.Name, sql string, columns ...string) *catalog.View {
	return &catalog.View{
		Schema: name.Schema, Name: name.Name, Columns: columns, Definition: &viewBody{sql: sql, parse: parseLater(sql)},
	}
}

// knownColumns returns a table as it is, one with the columns of a view that has been checked, or else nil.
func knownColumns(r catalog.Relation) *catalog.Table {
	view, isView := r.(*catalog.View)
	if !isView {
		t, _ := r.(*catalog.Table)
		return t
	}
	body, ok := view.Definition.(*viewBody)
	if !ok || body.types == nil {
		return nil
	}
	t := &catalog.Table{Schema: view.Schema, Name: view.Name}
	for i, name := range body.names {
		t.Columns = append(t.Columns, catalog.Column{Name: name, Type: body.types[i]})
	}
	return t
}

// view expands a use of v.
func (b *binder) view(v *catalog.View, pos int) (r relation) {
	body, ok := v.Definition.(*viewBody)
	if !ok {
		body = &viewBody{parse: parseLater(v.Definition.String())}
	}
	if b.checking && body.types != nil {
		return b.valuesOf(body.names, body.types, nil)
	}
	if b.lenient {
		fail(pos, "view %q is not known to be valid", v.Name)
	}
	parsed, reads := body.parse(), len(b.reads)
	b.expand("view "+v.Name, parsed.src, pos, func() {
		query, names := parsed.root(), v.Columns
		if create := query.GetViewStmt(); create != nil {
			query = create.Query
			if names == nil {
				names = stringsOf(create.Aliases)
			}
		}
		r = b.query(nil, b.selectOf(query), logical.ViewBoundary)
		r.outputs = b.renamed(v.Name, r.outputs, names)
	})
	b.reads = b.reads[:reads]
	return r
}

func (d *definer) createView(name *ast.RangeVar, query *ast.Node, columns []string, replace bool) {
	pos, parsed := d.pos(name.Location), parsedBody{src: d.src, tree: query}
	body := &viewBody{sql: d.statement.Text(), parse: func() parsedBody { return parsed }}
	view := &catalog.View{Schema: d.nameOf(name).Schema, Name: name.Relname, Columns: columns, Definition: body}
	old := d.existing(view.FullName())
	if d.isForeign(old) {
		return
	}
	oldView, isView := old.(*catalog.View)
	if old != nil && (!replace || !isView) {
		fail(pos, "relation %q already exists", view.FullName())
	}
	d.checkDefinition(func() {
		outputs := d.renamed(view.Name, d.query(nil, d.selectOf(query), logical.ViewBoundary).outputs, columns)
		names := relation{outputs: outputs}.names()
		requireDistinct(names, pos)
		body.names, body.types = names, d.types(outputs)
	})
	view.Reads = d.reads
	if isView && !d.lenient {
		d.requireCompatible(oldView, view, pos)
		for _, name := range d.dependents([]catalog.Name{view.FullName()}) {
			d.Catalog.Changed(name)
		}
	}
	d.put(view)
}

// requireCompatible keeps a replacement from breaking the views on top of the old one.
func (d *definer) requireCompatible(old, view *catalog.View, pos int) {
	was, checked := old.Definition.(*viewBody)
	if now := view.Definition.(*viewBody); checked && (len(now.names) < len(was.names) ||
		!slices.Equal(was.names, now.names[:len(was.names)]) || !slices.Equal(was.types, now.types[:len(was.types)])) {
		fail(pos, "cannot drop, rename or change the type of a column of view %q", view.Name)
	}
	for _, dependent := range append(d.dependents([]catalog.Name{old.FullName()}), old.FullName()) {
		if slices.Contains(view.Reads, dependent) {
			fail(pos, "view %q would read itself", view.Name)
		}
	}
}

func requireDistinct(names []string, pos int) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			fail(pos, "column %q is specified more than once", name)
		}
		seen[name] = true
	}
}
