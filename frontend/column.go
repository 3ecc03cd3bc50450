package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant"
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// reference is a column name, or *, with what qualifies it.
type reference struct {
	table     catalog.Name
	hasSchema bool
	name      string
	pos       int
}

func (b *binder) reference(ref *ast.ColumnRef) reference {
	r, n := reference{name: stringOf(last(ref.Fields)), pos: b.pos(ref.Location)}, len(ref.Fields)
	if n > 1 {
		r.table.Name = stringOf(ref.Fields[n-2])
	}
	r.hasSchema = n > 2
	if r.hasSchema {
		r.table.Schema = stringOf(ref.Fields[n-3])
		r.table = b.queried(r.table)
	}
	if n > 3 {
		fail(r.pos, "a column name has at most three parts: %s", strings.Join(stringsOf(ref.Fields), "."))
	}
	return r
}

func (b *binder) columnRef(s *scope, ref *ast.ColumnRef) *scalar.Expr {
	r := b.reference(ref)
	if r.name != "" {
		return b.resolve(s, r)
	}
	if r.table.Name == "" {
		fail(r.pos, "a bare * is allowed only as an item of the select list")
	}
	owner, items := s.itemNamed(r)
	return b.wholeRow(s, owner, items[0], r.pos)
}

// resolve looks for a column from the innermost scope outwards. A name in the select list comes last, so that it
// changes the meaning of no query that PostgreSQL accepts.
func (b *binder) resolve(s *scope, r reference) *scalar.Expr {
	qualified := r.table.Name != ""
	for owner := s; owner != nil; owner = owner.enclosing() {
		items := owner.items[owner.visible:]
		if qualified {
			items = owner.findItem(r.table, r.hasSchema, r.pos)
		}
		b.searched(len(owner.items))
		if f := b.findField(items, r.name, qualified, r.pos); f.item != nil {
			return b.read(s, owner, f, r.pos)
		} else if qualified && items != nil && b.takesRow(r.name) {
			return b.callOnRow(s, r)
		} else if qualified && items != nil {
			b.lacksSystem = catalog.IsSystemColumn(r.name)
			failUnknown(r.pos, r.name, fieldNames(items), "column %s.%s does not exist", r.table.Name, r.name)
		}
		if i := owner.function.paramNamed(r); i >= 0 {
			return b.argument(s, owner, i)
		}
		if i := owner.function.paramNamed(reference{name: r.table.Name}); i >= 0 && qualified {
			return b.fieldNamed(b.argument(s, owner, i), r.name)
		}
		if owner == s && s.clause == inQualify && !qualified {
			if t := s.targetNamed(r.name, r.pos); t != nil {
				return b.alias(s, t, r.pos)
			}
		}
	}
	if qualified {
		s.failOnTable(r)
	}
	if s.seesTargets {
		if t := s.targetNamed(r.name, r.pos); t != nil {
			return b.alias(s, t, r.pos)
		}
	}
	var known []string
	for owner := s; owner != nil; owner = owner.enclosing() {
		if items := owner.findItem(catalog.Name{Name: r.name}, false, r.pos); items != nil {
			return b.wholeRow(s, owner, items[0], r.pos)
		}
		known = append(known, fieldNames(owner.items[owner.visible:])...)
	}
	b.lacksSystem = catalog.IsSystemColumn(r.name)
	failUnknown(r.pos, r.name, known, "column %q does not exist", r.name)
	return nil
}

// takesRow reports whether a name is that of a user's function which t.name may call, as name(t) does.
func (b *binder) takesRow(name string) bool {
	if slices.ContainsFunc(b.declared(name), func(f *scalar.Func) bool { return len(f.Params) == 1 && f.Params[0].IsRow() }) {
		return true
	}
	if b.resolver == nil {
		return false
	}
	kind, own, err := b.resolver.Kind(catalog.Name{Name: name}, 1)
	return err == nil && own && kind == scalar.ScalarFunc
}

func (b *binder) callOnRow(s *scope, r reference) *scalar.Expr {
	row := oliphant.MakeColumnRefNode([]*ast.Node{oliphant.MakeStrNode(r.table.Name), oliphant.MakeAStarNode()}, b.location)
	return b.call(s, &ast.FuncCall{Funcname: []*ast.Node{oliphant.MakeStrNode(r.name)}, Args: []*ast.Node{row}, Location: b.location})
}

// itemNamed returns the table of t.* as a list of one, and the scope that has it.
func (s *scope) itemNamed(r reference) (owner *scope, items []*item) {
	for owner = s; owner != nil; owner = owner.enclosing() {
		items = owner.findItem(r.table, r.hasSchema, r.pos)
		if items != nil {
			return owner, items
		}
	}
	s.failOnTable(r)
	return nil, nil
}

func (s *scope) failOnTable(r reference) {
	var known []string
	for ; s != nil; s = s.enclosing() {
		for i, it := range s.items {
			if it.name == r.table.Name && i < s.visible {
				fail(r.pos, "table %q cannot be referenced from this part of the query; "+
					"a subquery in FROM needs LATERAL", it.name)
			}
			if it.table != nil && it.table.Name == r.table.Name && it.name != r.table.Name {
				panic(&failure{r.pos, `table "` + r.table.Name + `" has an alias here`, it.name})
			}
			known = append(known, it.name)
		}
	}
	failUnknown(r.pos, r.table.Name, known, "missing FROM-clause entry for table %q", r.table)
}

// read returns a column of the scope owner, as seen from s.
func (b *binder) read(s, owner *scope, f field, pos int) *scalar.Expr {
	if owner.clause == inLimit {
		fail(pos, "%s must not read the query's own columns", owner.clause)
	}
	owner.lookups++
	f.item.usedAt = owner.lookups
	b.checkRights(f, pos)
	e := b.value(f)
	if owner.clause >= inHaving {
		owner.grouping.uses = append(owner.grouping.uses, use{e, pos})
	}
	if s != owner {
		e = b.exported(s, owner, e)
	}
	return e
}

// exported returns an expression of owner for use in the plan of a subquery, which grouping cannot rewrite later.
func (b *binder) exported(s, owner *scope, e *scalar.Expr) *scalar.Expr {
	if owner.clause >= inHaving {
		e = b.regroup(owner, e)
	}
	s.readsOuter(owner, e.Cols())
	return e
}
