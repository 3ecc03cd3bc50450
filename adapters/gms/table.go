package gms

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// table is a source of rows as one query sees it, so that a change of schema needs no notice.
type table struct {
	catalog.Table
	// node yields the rows: a *plan.ResolvedTable, or any other node that reads no column.
	node     sql.Node
	indexes  map[*catalog.Index]sql.Index
	stats    *stats.Table
	inMemory bool
	// enforced says that the rows are written through the engine, and so are sure to obey the schema.
	enforced bool
}

// unknownRows is the guess at a source that cannot count its rows.
const unknownRows = 1000

func describeRows(name catalog.Name, schema sql.Schema, types typeMap) *table {
	t := &table{Table: catalog.Table{Schema: name.Schema, Name: name.Name}, stats: &stats.Table{Rows: unknownRows}}
	t.Columns = make([]catalog.Column, len(schema))
	for i, col := range schema {
		t.Columns[i] = catalog.Column{Name: strings.ToLower(col.Name), Type: types.weir(col.Type)}
	}
	return t
}

func tableName(database, table string) catalog.Name {
	return catalog.Name{Schema: strings.ToLower(database), Name: strings.ToLower(table)}
}

// table describes a stored table. All its reads in a query share the description, by which Weir knows a self-join.
func (t *translator) table(n *plan.ResolvedTable) *table {
	switch n.Table.(type) {
	case sql.IndexRequired, analyzer.RoutineTable:
		refuse("a table that only the engine's rules can read")
	}
	var database string
	if n.SqlDatabase != nil {
		database = n.SqlDatabase.Name()
	}
	name := tableName(database, n.Name())
	for _, known := range t.tables {
		earlier, stored := known.node.(*plan.ResolvedTable)
		if stored && known.FullName() == name && earlier.Name() == n.Name() && earlier.AsOf == nil && n.AsOf == nil {
			return known
		}
	}
	schema := n.Schema(t.ctx)
	made := describeRows(name, schema, t.types)
	made.node = n
	_, made.enforced = n.Table.(sql.InsertableTable)
	for i, col := range schema {
		made.Columns[i].NotNull = made.enforced && !col.Nullable
	}
	_, made.inMemory = n.Table.(*memory.Table)
	if indexed, ok := n.Table.(sql.IndexAddressable); ok {
		t.addIndexes(made, indexed)
	}
	if referring, ok := n.Table.(sql.ForeignKeyTable); ok && t.planner.options.TrustForeignKeys && n.AsOf == nil {
		t.addForeignKeys(made, referring)
	}
	// An old version need not have the rows that today's foreign keys refer to.
	made.RowSecurity = n.AsOf != nil
	made.stats = t.planner.statistics.current(t.ctx, made, n.Table)
	return t.register(made)
}

func (t *translator) register(made *table) *table {
	t.tables = append(t.tables, made)
	t.planner.statistics.inUse.Store(&made.Table, made)
	return made
}

func (t *translator) addIndexes(to *table, from sql.IndexAddressable) {
	indexes, err := from.GetIndexes(t.ctx)
	if err != nil {
		refuse("a table whose indexes cannot be read")
	}
	to.indexes = make(map[*catalog.Index]sql.Index, len(indexes))
	for _, index := range indexes {
		ordinals := to.ordinals(index.Expressions())
		if ordinals == nil || !isPlain(index) {
			continue
		}
		// Not every store enforces a key under the column's collation.
		collated := func(ordinal int) bool { return to.Columns[ordinal].Type.Collation() != nil }
		if index.IsUnique() && !slices.ContainsFunc(ordinals, collated) {
			to.Keys = append(to.Keys, catalog.Key{Columns: ordinals, Primary: index.ID() == "PRIMARY"})
		}
		ordered, ok := index.(sql.OrderedIndex)
		opaque := func(ordinal int) bool { return to.Columns[ordinal].Type.Kind == scalar.KindOpaque }
		if !ok || ordered.Order(t.ctx) != sql.IndexOrderAsc || !ordered.Reversible(t.ctx) || opaque(ordinals[0]) {
			continue
		}
		made := &catalog.Index{Name: index.ID()}
		for _, ordinal := range ordinals {
			if opaque(ordinal) {
				break
			}
			made.Columns = append(made.Columns, catalog.IndexColumn{Ordinal: ordinal, NullsFirst: true})
		}
		to.Indexes, to.indexes[made] = append(to.Indexes, made), index
	}
}

// isPlain reports whether an index has whole values of all rows.
func isPlain(index sql.Index) bool {
	if partial, ok := index.(sql.PartialIndex); ok && partial.Predicate() != "" {
		return false
	}
	cut := slices.ContainsFunc(index.PrefixLengths(), func(length uint16) bool { return length > 0 })
	return !cut && !index.IsSpatial() && !index.IsFullText() && !index.IsVector()
}

// ordinals finds columns by their names, which may start with the table's. It returns nil if one is no column.
func (t *table) ordinals(names []string) []int {
	var ordinals []int
	for _, name := range names {
		ordinal := t.Ordinal(strings.TrimPrefix(strings.ToLower(name), t.Name+"."))
		if ordinal < 0 {
			return nil
		}
		ordinals = append(ordinals, ordinal)
	}
	return ordinals
}

func (t *translator) addForeignKeys(to *table, from sql.ForeignKeyTable) {
	declared, err := from.GetDeclaredForeignKeys(t.ctx)
	if err != nil {
		refuse("a table whose foreign keys cannot be read")
	}
	for _, key := range declared {
		ordinals := to.ordinals(key.Columns)
		if ordinals == nil || !key.IsResolved {
			continue
		}
		to.ForeignKeys = append(to.ForeignKeys, catalog.ForeignKey{
			Columns:    ordinals,
			References: tableName(key.ParentDatabase, key.ParentTable),
			Referenced: scalar.Map(key.ParentColumns, strings.ToLower),
		})
	}
}

// dropLooseForeignKeys drops those that do not refer to a key. MySQL allows them, and a row may then have many parents.
func dropLooseForeignKeys(tables []*table) {
	for _, child := range tables {
		child.ForeignKeys = slices.DeleteFunc(child.ForeignKeys, func(fk catalog.ForeignKey) bool {
			return !slices.ContainsFunc(tables, func(parent *table) bool {
				return parent.FullName() == fk.References && parent.hasKey(parent.ordinals(fk.Referenced))
			})
		})
	}
}

func (t *table) hasKey(ordinals []int) bool {
	return slices.ContainsFunc(t.Keys, func(key catalog.Key) bool { return slices.Equal(key.Columns, ordinals) })
}
