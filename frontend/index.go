package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// indexOwner is the table of an index, and the key that the index alone enforces.
type indexOwner struct {
	table catalog.Name
	key   []int
}

// createIndex takes an index as far as Weir understands it: up to the first column whose operator class it does not
// know or whose expression it cannot bind, and not at all if it cannot bind the condition.
func (d *definer) createIndex(stmt *ast.IndexStmt) {
	if _, isView := d.find(stmt.Relation).(*catalog.View); isView && d.lenient {
		return // a materialized view that could not be bound
	}
	t, pos := d.draftOf(d.findTable(stmt.Relation)), d.pos(stmt.Relation.Location)
	name := catalog.Name{Schema: t.Schema, Name: stmt.Idxname}
	if _, exists := d.indexes[name]; exists && stmt.Idxname != "" {
		if !stmt.IfNotExists {
			fail(pos, "index %q already exists", stmt.Idxname)
		}
		return
	}
	index, owner := &catalog.Index{Name: stmt.Idxname}, indexOwner{table: t.FullName()}
	if stmt.AccessMethod != "btree" {
		index.Method = catalog.IndexMethod(stmt.AccessMethod)
	}
	for i, n := range stmt.IndexParams {
		if c, ok := d.indexColumn(t, n.GetIndexElem(), pos); ok && len(index.Columns) == i {
			index.Columns = append(index.Columns, c)
		}
	}
	for _, n := range stmt.IndexIncludingParams {
		index.Include = append(index.Include, t.ordinal(n.GetIndexElem().Name, pos))
	}
	index.Unique = stmt.Unique && len(index.Columns) == len(stmt.IndexParams)
	index.NullsEqual = index.Unique && stmt.NullsNotDistinct
	usable := len(index.Columns) == len(stmt.IndexParams) || len(index.Columns) > 0 && index.Method == catalog.BTree
	if stmt.WhereClause != nil {
		index.Where = d.stored(func() *scalar.Expr { return d.boolean(rowScope(t), stmt.WhereClause, "WHERE") })
		usable = usable && index.Where != nil
	}
	if key := d.keyOf(t, stmt, pos); key != nil && t.addKey(catalog.Key{Columns: key}) {
		owner.key = key
	}
	if usable && (!isSpecial(index) || index.Method == catalog.BTree || index.Method == catalog.Hash) {
		t.addIndex(index, "idx")
	}
	d.commit(t)
	d.indexes[catalog.Name{Schema: t.Schema, Name: index.Name}] = owner
}

func (d *definer) indexColumn(t *draft, part *ast.IndexElem, pos int) (c catalog.IndexColumn, ok bool) {
	var e *scalar.Expr
	if part.Expr == nil {
		at := t.ordinal(part.Name, pos)
		e = scalar.Column(scalar.ColID(at+1), t.Columns[at].Type)
	} else if e = d.stored(func() *scalar.Expr { return d.expr(rowScope(t), part.Expr) }); e == nil {
		return c, false
	}
	if part.Collation != nil && d.declaredCollation(part.Collation) != e.Type().Collation() {
		if e.Type().Kind != scalar.KindText {
			return c, false
		}
		e = scalar.New(scalar.OpCast, e.Type().Collated(d.declaredCollation(part.Collation)), e)
	}
	if c.Ordinal = int(e.Col()) - 1; c.Ordinal < 0 {
		c.Expr = e
	}
	c.Desc, c.NullsFirst = direction(part.Ordering, part.NullsOrdering)
	if part.Opclass == nil {
		return c, true
	}
	classes := []string{"text_pattern_ops", "varchar_pattern_ops"}
	if e.Type().Padded {
		classes = []string{"bpchar_pattern_ops"}
	}
	class := writtenName(part.Opclass)
	c.Pattern = mayBeBuiltin(class) && slices.Contains(classes, class.Name)
	return c, c.Pattern && e.Type().Kind == scalar.KindText && e.Type().EqualMeansSame()
}

// stored returns the expression of an index that bind gives, or nil if it fails or is no function of the row.
func (d *definer) stored(bind func() *scalar.Expr) (e *scalar.Expr) {
	before := *d.binder
	if try(func() { e = bind() }) != nil {
		*d.binder = before
		return nil
	}
	if e.Cols().Empty() || e.Traits().Has(scalar.HasSubquery|scalar.Volatile|scalar.Unbound) {
		return nil
	}
	return e
}

// keyOf returns the columns that an index makes a key, or nil.
func (d *definer) keyOf(t *draft, stmt *ast.IndexStmt, pos int) (key []int) {
	if !stmt.Unique || stmt.WhereClause != nil {
		return nil
	}
	for _, n := range stmt.IndexParams {
		part := n.GetIndexElem()
		if part.Expr != nil {
			return nil
		}
		key = append(key, t.ordinal(part.Name, pos))
		typ := t.Columns[last(key)].Type
		ownOrder := part.Opclass != nil ||
			part.Collation != nil && d.declaredCollation(part.Collation) != typ.Collation()
		// Values that differ under any equality are not the same, but may yet be equal under the column's.
		if ownOrder && !typ.EqualMeansSame() && !typ.IsNumeric() {
			return nil
		}
	}
	return key
}

func isSpecial(index *catalog.Index) bool {
	return index.Where != nil ||
		slices.ContainsFunc(index.Columns, func(c catalog.IndexColumn) bool { return c.Expr != nil || c.Pattern })
}

// addIndex names an index as PostgreSQL does, and does not repeat one that another source has declared.
func (t *draft) addIndex(index *catalog.Index, suffix string) {
	list := &t.Indexes
	if isSpecial(index) {
		list = &t.SpecialIndexes
	}
	if t.foreign && slices.ContainsFunc(*list, func(old *catalog.Index) bool { return sameIndex(old, index) }) {
		return
	}
	if index.Name == "" {
		parts := []string{t.Name}
		for _, c := range index.Columns {
			switch {
			case c.Expr == nil:
				parts = append(parts, t.Columns[c.Ordinal].Name)
			case c.Expr.Func() != nil && c.Expr.Func().Infix == "":
				parts = append(parts, c.Expr.Func().Name)
			default:
				parts = append(parts, "expr")
			}
		}
		index.Name = strings.Join(append(parts, suffix), "_")
	}
	*list = append(*list, index)
}

func sameIndex(a, b *catalog.Index) bool {
	return a.Method == b.Method && a.Where.Equal(b.Where) && slices.Equal(a.Include, b.Include) &&
		slices.EqualFunc(a.Columns, b.Columns, func(x, y catalog.IndexColumn) bool {
			sameExpr := x.Expr.Equal(y.Expr)
			x.Expr, y.Expr = nil, nil
			return sameExpr && x == y
		})
}
