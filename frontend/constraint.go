package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// foreignKey is a constraint that waits for the table that it refers to.
type foreignKey struct {
	table      catalog.Name
	columns    []int
	constraint *ast.Constraint
	holds      bool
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
		if c.Conname != "" {
			d.namedNotNull = append(d.namedNotNull, c.Conname)
		}
		t.Columns[columns[0]].NotNull = t.Columns[columns[0]].NotNull || holds && !c.IsNoInherit
	case ast.ConstrType_CONSTR_CHECK:
		if holds {
			d.checkRows(t, c)
		}
	case ast.ConstrType_CONSTR_DEFAULT:
		if col := &t.Columns[columns[0]]; !t.foreign {
			col.Default = d.defaultValue(c.RawExpr, col.Type)
		}
	case ast.ConstrType_CONSTR_IDENTITY:
		col := &t.Columns[columns[0]]
		col.Default, col.NotNull, col.Counts = engineDefault(col.Type), true, c.Options == nil
	case ast.ConstrType_CONSTR_GENERATED:
		col := &t.Columns[columns[0]]
		col.Default = engineDefault(col.Type)
		col.Generated = d.stored(func() *scalar.Expr { return d.assigned(d.expr(rowScope(t), c.RawExpr), *col) })
	case ast.ConstrType_CONSTR_PRIMARY, ast.ConstrType_CONSTR_UNIQUE:
		if len(columns) == 0 {
			unsupported(pos, "a constraint with USING INDEX")
		}
		d.addKey(t, catalog.Key{Columns: columns, Primary: c.Contype == ast.ConstrType_CONSTR_PRIMARY}, c, holds)
	case ast.ConstrType_CONSTR_FOREIGN:
		if c.IsEnforced && (holds || keyAction(c.FkDelAction) > catalog.Restrict || keyAction(c.FkUpdAction) > catalog.Restrict) {
			d.foreignKeys = append(d.foreignKeys, foreignKey{t.FullName(), columns, c, holds})
		}
	}
}

func (d *definer) addKey(t *draft, key catalog.Key, c *ast.Constraint, holds bool) {
	index := &catalog.Index{Name: c.Conname, Unique: holds, NullsEqual: holds && c.NullsNotDistinct}
	for _, name := range stringsOf(c.Including) {
		index.Include = append(index.Include, t.ordinal(name, d.pos(c.Location)))
	}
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
	if d.hasHeirs(target.FullName()) {
		return
	}
	pos, referenced := d.pos(c.Pktable.Location), primaryKey(target.Table)
	if c.PkAttrs != nil {
		referenced = target.ordinalsOf(stringsOf(c.PkAttrs), pos)
	}
	if len(referenced) != len(fk.columns) || !hasKey(target.Table, referenced) {
		fail(pos, "table %q has no key that matches the columns of the foreign key", target.Name)
	}
	key := catalog.ForeignKey{
		Columns: fk.columns, References: target.FullName(), OnDelete: keyAction(c.FkDelAction), OnUpdate: keyAction(c.FkUpdAction),
	}
	if c.FkDelSetCols != nil {
		key.Cleared = t.ordinalsOf(stringsOf(c.FkDelSetCols), pos)
	}
	list := &t.ForeignKeys
	for i, at := range referenced {
		if !fk.holds || !t.Columns[fk.columns[i]].Type.SharesEquality(target.Columns[at].Type) {
			list = &t.LooseForeignKeys
		}
		key.Referenced = append(key.Referenced, target.Columns[at].Name)
	}
	if !slices.ContainsFunc(*list, func(old catalog.ForeignKey) bool {
		return old.References == key.References && slices.Equal(old.Columns, key.Columns) &&
			slices.Equal(old.Referenced, key.Referenced)
	}) {
		*list = append(*list, key)
	}
}

// keyAction takes the parser's letter for one.
func keyAction(letter string) catalog.KeyAction {
	return catalog.KeyAction(max(strings.Index("arcnd", letter), 0))
}

// hasKey reports whether the columns, in any order, are a key.
func hasKey(t *catalog.Table, columns []int) bool {
	return slices.ContainsFunc(t.Keys, func(k catalog.Key) bool {
		return slices.Equal(slices.Sorted(slices.Values(k.Columns)), slices.Sorted(slices.Values(columns)))
	})
}
