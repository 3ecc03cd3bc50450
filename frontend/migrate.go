package frontend

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// A schema may be a series of migrations. Where it is unclear what one takes away, Weir forgets all that it may have:
// a promise less costs a rewrite, and one too many would cost an answer.

func takesAway(n *ast.Node) bool {
	switch n.GetAlterTableCmd().Subtype {
	case ast.AlterTableType_AT_DropColumn, ast.AlterTableType_AT_DropConstraint, ast.AlterTableType_AT_AlterColumnType,
		ast.AlterTableType_AT_AlterConstraint:
		return true
	}
	return false
}

// settleForeignKeys adds those that wait for the end of the schema, before the names that they use change. One whose
// table is yet to come waits on.
func (d *definer) settleForeignKeys() {
	d.pending = slices.DeleteFunc(d.pending, func(earlier *definer) bool {
		return earlier.foreignKeys != nil && try(earlier.later) == nil
	})
}

func (d *definer) requireMigratable(t *draft, what string) {
	switch {
	case !d.lenient || t.foreign:
		unsupported(d.here(), what)
	case t.HasChildren || t.PartitionOf != catalog.Name{} || t.RowFilter != nil || t.DistributedBy != nil:
		unsupported(d.here(), "in a table with partitions, children or options, "+what)
	}
}

func (d *definer) migrate(t *draft, cmd *ast.AlterTableCmd) {
	d.requireMigratable(t, "dropping or changing a column or constraint")
	switch _, exists := t.lookup(cmd.Name); {
	case cmd.Subtype == ast.AlterTableType_AT_DropConstraint:
		d.dropConstraint(t, cmd.Name)
	case cmd.Subtype == ast.AlterTableType_AT_AlterConstraint: // it may now be deferrable
		t.ForeignKeys, t.LooseForeignKeys = nil, slices.Concat(t.LooseForeignKeys, t.ForeignKeys)
	case cmd.Subtype == ast.AlterTableType_AT_AlterColumnType:
		def := cmd.Def.GetColumnDef()
		t.retype(t.ordinal(cmd.Name, d.here()), d.collated(d.typeOf(def.TypeName), def.CollClause))
	case exists || !cmd.MissingOk:
		d.dropColumn(t, t.ordinal(cmd.Name, d.here()))
	}
}

// keyName matches the names that PostgreSQL gives to primary keys and unique constraints.
var keyName = regexp.MustCompile(`_p?key\d*$`)

func (d *definer) dropConstraint(t *draft, name string) {
	isIndex := isNamed(name)
	isCheck := func(c catalog.Check) bool { return c.Name == name }
	isReference := func(fk catalog.ForeignKey) bool {
		parts := []string{t.Name}
		for _, at := range fk.Columns {
			parts = append(parts, t.Columns[at].Name)
		}
		return strings.Join(parts, "_")+"_fkey" == name
	}
	switch {
	case strings.Contains(name, "_not_null") || slices.Contains(d.namedNotNull, name):
		if !slices.ContainsFunc(t.Checks, isCheck) {
			unsupported(d.here(), "dropping NOT NULL by the name of its constraint")
		}
		t.Checks = slices.DeleteFunc(t.Checks, isCheck)
	case slices.ContainsFunc(t.Indexes, isIndex):
		t.dropIndexes(isIndex)
	case slices.ContainsFunc(t.Checks, isCheck):
		t.Checks = slices.DeleteFunc(t.Checks, isCheck)
	case slices.ContainsFunc(slices.Concat(t.ForeignKeys, t.LooseForeignKeys), isReference):
		t.dropReferences(isReference)
	case keyName.MatchString(name) && (len(name) >= maxNameLength || !strings.HasSuffix(name, "key")):
		t.dropIndexes(func(index *catalog.Index) bool { return keyName.MatchString(index.Name) })
	default:
		t.ForeignKeys = nil
		t.Checks = slices.DeleteFunc(t.Checks, func(c catalog.Check) bool { return strings.HasSuffix(c.Name, "_check") })
	}
}

// maxNameLength is that to which PostgreSQL shortens the names that it makes.
const maxNameLength = 63

// dropIndexes drops some, and the keys on their columns.
func (t *draft) dropIndexes(isDropped func(*catalog.Index) bool) {
	for _, index := range t.Indexes {
		if index.Unique && isDropped(index) {
			t.Keys = slices.DeleteFunc(t.Keys, func(k catalog.Key) bool {
				return slices.EqualFunc(k.Columns, index.Columns, func(at int, c catalog.IndexColumn) bool { return at == c.Ordinal })
			})
		}
	}
	t.Indexes, t.SpecialIndexes = slices.DeleteFunc(t.Indexes, isDropped), slices.DeleteFunc(t.SpecialIndexes, isDropped)
}

func (t *draft) dropReferences(isDropped func(catalog.ForeignKey) bool) {
	t.ForeignKeys, t.LooseForeignKeys = slices.DeleteFunc(t.ForeignKeys, isDropped), slices.DeleteFunc(t.LooseForeignKeys, isDropped)
}

// forgetExpressions forgets the indexes, checks and generated values that were bound with a column as it was.
func (t *draft) forgetExpressions(at int) {
	reads := func(e *scalar.Expr) bool { return e != nil && e.Cols().Has(scalar.ColID(at+1)) }
	t.SpecialIndexes = slices.DeleteFunc(t.SpecialIndexes, func(index *catalog.Index) bool {
		return reads(index.Where) || slices.ContainsFunc(index.Columns, func(c catalog.IndexColumn) bool { return reads(c.Expr) })
	})
	t.Checks = slices.DeleteFunc(t.Checks, func(c catalog.Check) bool { return reads(c.Cond) })
	for i, c := range t.Columns {
		if reads(c.Generated) || i == at {
			t.Columns[i].Generated = nil
		}
	}
}

func (t *draft) retype(at int, to scalar.Type) {
	t.forgetExpressions(at)
	c := &t.Columns[at]
	if c.Type = to; c.Default != nil {
		c.Default = engineDefault(to)
	}
}

func (t *draft) allIndexes() []*catalog.Index { return slices.Concat(t.Indexes, t.SpecialIndexes) }

func isNamed(name string) func(*catalog.Index) bool {
	return func(index *catalog.Index) bool { return index.Name == name }
}

func (d *definer) dropColumn(t *draft, at int) {
	had := t.allIndexes()
	t.forgetExpressions(at)
	t.dropIndexes(func(index *catalog.Index) bool {
		return slices.Contains(index.Include, at) ||
			slices.ContainsFunc(index.Columns, func(c catalog.IndexColumn) bool { return c.Ordinal == at })
	})
	t.Keys = slices.DeleteFunc(t.Keys, func(k catalog.Key) bool { return slices.Contains(k.Columns, at) })
	t.dropReferences(func(fk catalog.ForeignKey) bool { return slices.Contains(fk.Columns, at) })
	t.Columns = slices.Delete(t.Columns, at, at+1)
	gap := droppedColumn(at)
	gap.close(t.Table)
	t.ordinals = d.draftOf(t.Table).ordinals
	for name, owner := range d.indexes {
		switch isIt := isNamed(name.Name); {
		case owner.table != t.FullName():
		case slices.Contains(owner.key, at), slices.ContainsFunc(had, isIt) && !slices.ContainsFunc(t.allIndexes(), isIt):
			delete(d.indexes, name)
		default:
			d.indexes[name] = indexOwner{owner.table, scalar.Map(owner.key, gap.ordinal)}
		}
	}
}

// droppedColumn is the ordinal of one that is gone. Those after it move up.
type droppedColumn int

func (gap droppedColumn) ordinal(at int) int {
	if at > int(gap) {
		return at - 1
	}
	return at
}

func (gap droppedColumn) expr(e *scalar.Expr) *scalar.Expr {
	switch {
	case e == nil:
		return nil
	case e.Col() != 0:
		return scalar.Column(scalar.ColID(gap.ordinal(int(e.Col())-1)+1), e.Type())
	}
	return e.MapArgs(gap.expr)
}

func (gap droppedColumn) index(old *catalog.Index) *catalog.Index {
	index := *old
	index.Columns, index.Include, index.Where = slices.Clone(old.Columns), scalar.Map(old.Include, gap.ordinal), gap.expr(old.Where)
	for i, c := range index.Columns {
		index.Columns[i].Ordinal, index.Columns[i].Expr = gap.ordinal(c.Ordinal), gap.expr(c.Expr)
	}
	return &index
}

func (gap droppedColumn) close(t *catalog.Table) {
	t.Indexes, t.SpecialIndexes = scalar.Map(t.Indexes, gap.index), scalar.Map(t.SpecialIndexes, gap.index)
	for i, c := range t.Columns {
		t.Columns[i].Generated = gap.expr(c.Generated)
	}
	for i, key := range t.Keys {
		t.Keys[i].Columns = scalar.Map(key.Columns, gap.ordinal)
	}
	for i, c := range t.Checks {
		t.Checks[i].Cond = gap.expr(c.Cond)
	}
	for _, list := range [][]catalog.ForeignKey{t.ForeignKeys, t.LooseForeignKeys} {
		for i, fk := range list {
			list[i].Columns, list[i].Cleared = scalar.Map(fk.Columns, gap.ordinal), scalar.Map(fk.Cleared, gap.ordinal)
		}
	}
}

// forgetBrokenReferences forgets the foreign keys whose key is gone, or no longer compares as they do.
func (d *definer) forgetBrokenReferences() {
	for _, old := range d.Catalog.Tables() {
		isBroken := func(fk catalog.ForeignKey) bool {
			target, exists := d.existing(fk.References).(*catalog.Table)
			if !exists {
				return true
			}
			var key []int
			for i, name := range fk.Referenced {
				key = append(key, target.Ordinal(name))
				if key[i] < 0 || !old.Columns[fk.Columns[i]].Type.SharesEquality(target.Columns[key[i]].Type) {
					return true
				}
			}
			return !hasKey(target, key)
		}
		if slices.ContainsFunc(slices.Concat(old.ForeignKeys, old.LooseForeignKeys), isBroken) {
			t := d.draftOf(old)
			t.dropReferences(isBroken)
			d.put(t.Table)
		}
	}
}
