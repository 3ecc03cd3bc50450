package frontend

import (
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// draft is a copy of a table that a statement is changing.
type draft struct {
	*catalog.Table
	// foreign says that the columns come from the source under an overlay.
	foreign  bool
	ordinals map[string]int
}

func (d *definer) draftOf(t *catalog.Table) *draft {
	draft := &draft{Table: t.Clone(), foreign: d.isForeign(t), ordinals: make(map[string]int, len(t.Columns))}
	for i, c := range t.Columns {
		if draft.foreign {
			draft.ordinals[strings.ToLower(c.Name)] = i
		}
	}
	for i, c := range t.Columns {
		draft.ordinals[c.Name] = i
	}
	return draft
}

func (t *draft) lookup(name string) (int, bool) {
	at, ok := t.ordinals[name]
	if !ok && t.foreign {
		at, ok = t.ordinals[strings.ToLower(name)]
	}
	return at, ok
}

func (t *draft) ordinal(name string, pos int) int {
	at, ok := t.lookup(name)
	if !ok {
		failUnknown(pos, name, fieldNames([]*item{{table: t.Table}}), "column %q of table %q does not exist", name,
			t.Name)
	}
	return at
}

func (t *draft) ordinalsOf(names []string, pos int) []int {
	requireDistinct(names, pos)
	ordinals := make([]int, len(names))
	for i, name := range names {
		ordinals[i] = t.ordinal(name, pos)
	}
	return ordinals
}

func (t *draft) addColumn(c catalog.Column) {
	t.ordinals[c.Name] = len(t.Columns)
	t.Columns = append(t.Columns, c)
}

// commit puts the table in the catalog. No key, index or check of a parent need cover the rows of its children.
func (d *definer) commit(t *draft) {
	if !d.lenient {
		for _, fk := range d.foreignKeys {
			d.addForeignKey(t, fk)
		}
	}
	if d.hasHeirs(t.FullName()) {
		t.Keys, t.ForeignKeys, t.Indexes, t.SpecialIndexes, t.Checks = nil, nil, nil, nil, nil
	}
	d.distrust(t.Table)
	if d.Check != nil && !d.lenient {
		check(d.here(), d.Check(t.Table))
	}
	d.put(t.Table)
	d.distrustAncestors(t.FullName())
	d.result.Table = t.Table
}

// newTable returns the draft for a CREATE TABLE, or nil if there is nothing to do.
func (d *definer) newTable(v *ast.RangeVar, ifNotExists bool) *draft {
	name, pos := d.nameOf(v), d.pos(v.Location)
	old := d.existing(name)
	switch table, isTable := old.(*catalog.Table); {
	case old == nil:
		return &draft{Table: &catalog.Table{Schema: name.Schema, Name: name.Name}, ordinals: map[string]int{}}
	case isTable && d.isForeign(old):
		return d.draftOf(table)
	case !ifNotExists && !d.isForeign(old):
		fail(pos, "relation %q already exists", name)
	}
	return nil
}

// createTable takes the constraints as promises only if they are enforced, which those of a foreign table are not.
func (d *definer) createTable(stmt *ast.CreateStmt, enforced bool) {
	t := d.newTable(stmt.Relation, stmt.IfNotExists)
	if t == nil {
		return
	}
	if !enforced && !t.foreign {
		d.unenforced[t.FullName()] = true
	}
	t.HasChildren = t.HasChildren || stmt.Partspec != nil
	d.inheritColumns(t, stmt)
	inherited := len(t.Columns)
	for _, n := range stmt.TableElts {
		if def := n.GetColumnDef(); def != nil {
			d.declareColumn(t, def, inherited)
		} else if like := n.GetTableLikeClause(); like != nil {
			d.copyColumns(t, d.findTable(like.Relation), false)
		}
	}
	for _, n := range stmt.TableElts {
		if def := n.GetColumnDef(); def != nil && enforced {
			d.constrainColumn(t, def)
		} else if c := n.GetConstraint(); c != nil && enforced {
			d.constrain(t, c, nil)
		}
	}
	d.setOptions(t, stmt.Options)
	d.partitionBy(t, stmt.Partspec)
	if stmt.Partbound != nil {
		d.commitPartition(t, d.findTable(stmt.InhRelations[0].GetRangeVar()), stmt.Partbound)
		return
	}
	d.commit(t)
}

func (d *definer) inheritColumns(t *draft, stmt *ast.CreateStmt) {
	for _, parent := range stmt.InhRelations {
		d.copyColumns(t, d.findTable(parent.GetRangeVar()), true)
		if stmt.Partbound == nil {
			d.inherit(t, parent.GetRangeVar())
		}
	}
	if stmt.OfTypename != nil {
		columns, ok := d.composites[dottedName(stmt.OfTypename.Names)]
		if !ok {
			fail(d.pos(stmt.OfTypename.Location), "composite type %q does not exist", dottedName(stmt.OfTypename.Names))
		}
		for _, n := range columns {
			d.declareColumn(t, n.GetColumnDef(), len(t.Columns))
		}
	}
}

func (d *definer) copyColumns(t *draft, from *catalog.Table, withDefaults bool) {
	for _, c := range from.Columns {
		if _, ok := t.lookup(c.Name); !ok && !t.foreign {
			if !withDefaults {
				c.Default, c.Counts, c.Generated = nil, false, nil
			}
			t.addColumn(c)
		}
	}
}

// declareColumn adds a column, unless it is among the first few that the table began with.
func (d *definer) declareColumn(t *draft, def *ast.ColumnDef, given int) {
	pos := d.pos(def.Location)
	at, exists := t.lookup(def.Colname)
	switch {
	case exists && at >= given:
		fail(pos, "column %q is specified more than once", def.Colname)
	case exists, t.foreign, def.TypeName == nil:
	case !d.lenient && dropsFields(def.TypeName):
		unsupported(pos, "outside a schema, a column of intervals without seconds")
	case isSerial(def.TypeName):
		typ := d.typeOf(def.TypeName)
		t.addColumn(catalog.Column{Name: def.Colname, Type: typ, NotNull: true, Default: engineDefault(typ), Counts: true})
	default:
		t.addColumn(catalog.Column{Name: def.Colname, Type: d.collated(d.typeOf(def.TypeName), def.CollClause)})
		d.adoptDomain(t, def.TypeName)
	}
}

// setOptions reads the storage parameters that describe a table to the optimizer, and ignores an engine's own.
func (d *definer) setOptions(t *draft, options []*ast.Node) {
	for _, n := range options {
		switch option := n.GetDefElem(); option.Defname {
		case "distributed_by":
			names := strings.Split(optionText(option), ",")
			t.DistributedBy = t.ordinalsOf(scalar.Map(names, strings.TrimSpace), d.pos(option.Location))
		case "row_filter":
			t.RowFilter = d.rowFilter(t, optionText(option), d.pos(option.Location))
		}
	}
}

func optionText(option *ast.DefElem) string {
	if bare := option.Arg.GetTypeName(); bare != nil {
		return stringOf(last(bare.Names))
	}
	return stringOf(option.Arg)
}

func (d *definer) rowFilter(t *draft, text string, pos int) (filter *scalar.Expr) {
	parsed := parseLater("SELECT WHERE (" + text + "\n)")()
	d.expand("row_filter", parsed.src, pos, func() {
		stmt := parsed.root().GetSelectStmt()
		if stmt.WhereClause == nil || !isBare(stmt) || stmt.GroupClause != nil {
			fail(pos, "expected one condition")
		}
		filter = d.boolean(rowScope(t), stmt.WhereClause, "row_filter")
		if filter.Traits().Has(scalar.HasSubquery) {
			fail(pos, "a row filter cannot hold a subquery")
		}
	})
	return filter
}

// createTableAs also takes a materialized view, which is a table that keeps its definition.
func (d *definer) createTableAs(stmt *ast.CreateTableAsStmt) {
	into := stmt.Into
	t := d.newTable(into.Rel, stmt.IfNotExists)
	if t == nil || t.foreign {
		return
	}
	var query *logical.Query
	bind := func() {
		query = d.topQuery(d.selectOf(stmt.Query))
		query.Output = d.renamed(t.Name, query.Output, stringsOf(into.ColNames))
		requireDistinct(relation{outputs: query.Output}.names(), d.pos(into.Rel.Location))
	}
	if !d.lenient {
		bind()
	} else if !d.checkDefinition(bind) {
		d.createView(into.Rel, stmt.Query, stringsOf(into.ColNames), false)
		return
	}
	for _, out := range query.Output {
		t.addColumn(catalog.Column{Name: out.Name, Type: d.columns.Get(out.Col).Type()})
	}
	d.setOptions(t, into.Options)
	d.commit(t)
	if stmt.Objtype == ast.ObjectType_OBJECT_MATVIEW {
		d.keepDefinition(t.FullName(), stmt.Query, query)
	}
	if !into.SkipData {
		d.result.Query = query
	}
}
