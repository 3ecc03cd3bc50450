package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
)

// foreignKey is a constraint that waits for the table that it refers to.
type foreignKey struct {
	table      catalog.Name
	columns    []int
	constraint *ast.Constraint
}

// indexOwner is the table of an index, and the key that the index alone enforces.
type indexOwner struct {
	table catalog.Name
	key   []int
}

func primaryKey(t *catalog.Table) []int {
	if i := slices.IndexFunc(t.Keys, func(k catalog.Key) bool { return k.Primary }); i >= 0 {
		return t.Keys[i].Columns
	}
	return nil
}

// constrainColumn first folds attributes such as DEFERRABLE, which the parser lists apart, into their constraints.
func (d *definer) constrainColumn(t *draft, def *ast.ColumnDef) {
	var constraints []*ast.Constraint
	for _, n := range def.Constraints {
		switch c := n.GetConstraint(); c.Contype {
		case ast.ConstrType_CONSTR_ATTR_DEFERRABLE, ast.ConstrType_CONSTR_ATTR_DEFERRED,
			ast.ConstrType_CONSTR_ATTR_NOT_ENFORCED:
			if constraints == nil {
				fail(d.pos(c.Location), "misplaced constraint attribute")
			}
			last(constraints).Deferrable = true
		case ast.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE, ast.ConstrType_CONSTR_ATTR_IMMEDIATE,
			ast.ConstrType_CONSTR_ATTR_ENFORCED:
		default:
			constraints = append(constraints, c)
		}
	}
	for _, c := range constraints {
		d.constrain(t, c, []string{def.Colname})
	}
}

// constrain records a constraint of the table, or of the given column. One that may not hold at times promises nothing.
func (d *definer) constrain(t *draft, c *ast.Constraint, column []string) {
	pos := d.pos(c.Location)
	columns := t.ordinalsOf(slices.Concat(column, stringsOf(c.Keys), stringsOf(c.FkAttrs)), pos)
	holds := !c.Deferrable && !c.Initdeferred && !c.SkipValidation && !c.WithoutOverlaps && !c.FkWithPeriod
	switch c.Contype {
	case ast.ConstrType_CONSTR_NOTNULL:
		t.Columns[columns[0]].NotNull = t.Columns[columns[0]].NotNull || holds && !c.IsNoInherit
	case ast.ConstrType_CONSTR_CHECK:
		if holds {
			d.checkRows(t, c)
		}
	case ast.ConstrType_CONSTR_DEFAULT:
		if col := &t.Columns[columns[0]]; !t.foreign {
			col.Default = d.defaultValue(c.RawExpr, col.Type)
		}
	case ast.ConstrType_CONSTR_IDENTITY, ast.ConstrType_CONSTR_GENERATED:
		col := &t.Columns[columns[0]]
		col.Default, col.NotNull = engineDefault(col.Type), col.NotNull || c.Contype == ast.ConstrType_CONSTR_IDENTITY
	case ast.ConstrType_CONSTR_PRIMARY, ast.ConstrType_CONSTR_UNIQUE:
		if len(columns) == 0 {
			unsupported(pos, "a constraint with USING INDEX")
		}
		d.addKey(t, catalog.Key{Columns: columns, Primary: c.Contype == ast.ConstrType_CONSTR_PRIMARY}, c, holds)
	case ast.ConstrType_CONSTR_FOREIGN:
		if holds && c.IsEnforced {
			d.foreignKeys = append(d.foreignKeys, foreignKey{t.FullName(), columns, c})
		}
	}
}

func (d *definer) addKey(t *draft, key catalog.Key, c *ast.Constraint, holds bool) {
	index := &catalog.Index{Name: c.Conname}
	for _, at := range key.Columns {
		index.Columns = append(index.Columns, catalog.IndexColumn{Ordinal: at})
		t.Columns[at].NotNull = t.Columns[at].NotNull || key.Primary
	}
	if old := primaryKey(t.Table); key.Primary && old != nil {
		if !t.foreign {
			fail(d.here(), "table %q already has a primary key", t.Name)
		}
		key.Primary = false
	}
	if index.Name == "" && key.Primary {
		index.Name = t.Name + "_pkey"
	}
	if holds {
		t.addKey(key)
	}
	if !c.WithoutOverlaps {
		t.addIndex(index, "key")
	}
}

// addKey reports whether the key is new.
func (t *draft) addKey(key catalog.Key) bool {
	at := slices.IndexFunc(t.Keys, func(k catalog.Key) bool { return slices.Equal(k.Columns, key.Columns) })
	if at < 0 {
		t.Keys = append(t.Keys, key)
	} else if key.Primary {
		t.Keys[at] = key
	}
	return at < 0
}

// addIndex names an index as PostgreSQL does, and does not repeat one that another source has declared.
func (t *draft) addIndex(index *catalog.Index, suffix string) {
	if t.foreign && slices.ContainsFunc(t.Indexes, func(old *catalog.Index) bool {
		return old.Method == index.Method && slices.Equal(old.Columns, index.Columns)
	}) {
		return
	}
	if index.Name == "" {
		parts := []string{t.Name}
		for _, c := range index.Columns {
			parts = append(parts, t.Columns[c.Ordinal].Name)
		}
		index.Name = strings.Join(append(parts, suffix), "_")
	}
	t.Indexes = append(t.Indexes, index)
}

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
	var key []int
	plain, ownOrder, unique := stmt.WhereClause == nil, false, stmt.Unique
	for _, n := range stmt.IndexParams {
		part := n.GetIndexElem()
		plain = plain && part.Expr == nil
		if part.Expr == nil {
			c := catalog.IndexColumn{Ordinal: t.ordinal(part.Name, pos)}
			c.Desc, c.NullsFirst = direction(part.Ordering, part.NullsOrdering)
			index.Columns, key = append(index.Columns, c), append(key, c.Ordinal)
			typ := t.Columns[c.Ordinal].Type
			if part.Opclass != nil || part.Collation != nil && d.declaredCollation(part.Collation) != typ.Collation() {
				// Values that differ under any equality are not the same, but may yet be equal under the column's.
				ownOrder, unique = true, unique && (typ.EqualMeansSame() || typ.IsNumeric())
			}
		}
	}
	if plain && unique && t.addKey(catalog.Key{Columns: key}) {
		owner.key = key
	}
	if plain && !ownOrder {
		t.addIndex(index, "idx")
	}
	d.commit(t)
	d.indexes[catalog.Name{Schema: t.Schema, Name: index.Name}] = owner
}

func (d *definer) addForeignKeys() {
	t := d.draftOf(d.existing(d.foreignKeys[0].table).(*catalog.Table))
	for _, fk := range d.foreignKeys {
		d.addForeignKey(t, fk)
	}
	d.commit(t)
}

func (d *definer) addForeignKey(t *draft, fk foreignKey) {
	c, target := fk.constraint, t
	if d.nameOf(c.Pktable) != t.FullName() {
		target = d.draftOf(d.findTable(c.Pktable))
	}
	if d.parents[target.FullName()] {
		return
	}
	pos, referenced := d.pos(c.Pktable.Location), primaryKey(target.Table)
	if c.PkAttrs != nil {
		referenced = target.ordinalsOf(stringsOf(c.PkAttrs), pos)
	}
	if len(referenced) != len(fk.columns) || !hasKey(target.Table, referenced) {
		fail(pos, "table %q has no key that matches the columns of the foreign key", target.Name)
	}
	key := catalog.ForeignKey{Columns: fk.columns, References: target.FullName()}
	for i, at := range referenced {
		if !t.Columns[fk.columns[i]].Type.SharesEquality(target.Columns[at].Type) {
			return
		}
		key.Referenced = append(key.Referenced, target.Columns[at].Name)
	}
	if !slices.ContainsFunc(t.ForeignKeys, func(old catalog.ForeignKey) bool {
		return old.References == key.References && slices.Equal(old.Columns, key.Columns) &&
			slices.Equal(old.Referenced, key.Referenced)
	}) {
		t.ForeignKeys = append(t.ForeignKeys, key)
	}
}

// hasKey reports whether the columns, in any order, are a key.
func hasKey(t *catalog.Table, columns []int) bool {
	return slices.ContainsFunc(t.Keys, func(k catalog.Key) bool {
		return slices.Equal(slices.Sorted(slices.Values(k.Columns)), slices.Sorted(slices.Values(columns)))
	})
}
