package reference

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Store is a Source in memory that enforces NOT NULL, checks, keys, foreign keys and partitions' bounds.
// A table is empty until rows are inserted. It may be read concurrently while nothing changes it.
type Store struct {
	// Settings are those under which checks are evaluated.
	Settings *scalar.Settings

	catalog  catalog.Catalog
	tables   map[catalog.Name]*storedTable
	counters map[counterName]int64
}

type storedTable struct {
	rows [][]scalar.Value
	// keys holds the values under each list of columns that a constraint has asked about.
	keys []*storedKey
	// indexes holds the rows under each unique index that is more than a key.
	indexes map[*catalog.Index]*storedIndex
}

type storedIndex struct {
	*uniqueKey
	rows int
}

type storedKey struct {
	ordinals []int
	values   keySet
	// rows is how many of the table's rows are in values.
	rows int
}

// NewStore returns an empty store, whose foreign keys refer to the tables of c.
func NewStore(c catalog.Catalog) *Store {
	return &Store{catalog: c, tables: map[catalog.Name]*storedTable{}, counters: map[counterName]int64{}}
}

// Rows implements Source.
func (s *Store) Rows(_ context.Context, table *catalog.Table, ordinals []int) ([][]scalar.Value, error) {
	if err := s.checkKnowsRows(table); err != nil {
		return nil, err
	}
	stored, err := s.stored(table)
	if err != nil || len(stored.rows) == 0 {
		return nil, cmp.Or(err, checkIsTable(table))
	}
	return mapped(stored.rows, func(row []scalar.Value) []scalar.Value { return valuesAt(row, ordinals) }), nil
}

// checkIsTable fails for what a plan has made of a view in order to change or lock its rows.
func checkIsTable(t *catalog.Table) error {
	if t.Virtual {
		return fmt.Errorf("the reference engine cannot change or lock rows through view %q", t.Name)
	}
	return nil
}

// Len returns the number of rows in a table.
func (s *Store) Len(name catalog.Name) int {
	stored, err := s.stored(cmp.Or(s.lookup(name), &catalog.Table{Schema: name.Schema, Name: name.Name}))
	if err != nil {
		return 0
	}
	return len(stored.rows)
}

// Insert adds rows that have a value for every column, converted to its type. If it fails it stores nothing.
func (s *Store) Insert(table *catalog.Table, rows [][]scalar.Value) error {
	converted := make([][]scalar.Value, len(rows))
	for i, row := range rows {
		if len(row) != len(table.Columns) {
			return fmt.Errorf("relation %q has %d columns, but a row has %d values", table.Name, len(table.Columns),
				len(row))
		}
		converted[i] = make([]scalar.Value, len(row))
		for k := range table.Columns {
			var err error
			converted[i][k], err = storable(table, k, row[k])
			if err != nil {
				return err
			}
		}
	}
	if parent := s.lookup(table.PartitionOf); parent != nil {
		rows, err := s.forParent(table, parent, converted)
		if err != nil {
			return err
		}
		return s.Insert(parent, rows)
	}
	stored := s.table(table.FullName())
	if err := s.admit(table, stored, converted); err != nil {
		return err
	}
	stored.rows = append(stored.rows, converted...)
	return nil
}

// storable converts a value for a column.
func storable(t *catalog.Table, ordinal int, v scalar.Value) (scalar.Value, error) {
	v, err := scalar.Store(v, t.Columns[ordinal].Type)
	if err != nil {
		return v, fmt.Errorf("column %q of relation %q: %w", t.Columns[ordinal].Name, t.Name, err)
	}
	return v, nil
}

// generate computes the generated columns of a row.
func generate(t *catalog.Table, row []scalar.Value, in *scalar.Settings) error {
	for i, c := range t.Columns {
		if c.Generated == nil {
			continue
		}
		v, err := scalar.Eval(c.Generated, scalar.TableRow{Values: row, In: in})
		if err == nil {
			row[i], err = storable(t, i, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Verify checks the stored rows against a table's constraints. Call it before the catalog gains a new one.
func (s *Store) Verify(table *catalog.Table) error {
	stored, err := s.stored(table)
	if err != nil {
		return err
	}
	return cmp.Or(s.verifyPlacement(table, stored.rows), s.admit(table, &storedTable{}, stored.rows))
}

// Drop forgets a table's rows. The caller must see to it that no foreign key refers to them.
func (s *Store) Drop(name catalog.Name) {
	delete(s.tables, name)
	maps.DeleteFunc(s.counters, func(counter counterName, _ int64) bool { return counter.table == name })
}

func (s *Store) table(name catalog.Name) *storedTable {
	if s.tables[name] == nil {
		s.tables[name] = &storedTable{}
	}
	return s.tables[name]
}

// admit checks that rows may join those that a table has.
func (s *Store) admit(table *catalog.Table, old *storedTable, rows [][]scalar.Value) (err error) {
	defer func() { err = cmp.Or(failureOf(recover()), err) }()
	for _, row := range rows {
		if err := checkRow(table, row, s.Settings); err != nil {
			return err
		}
	}
	for _, index := range slices.Concat(table.Indexes, table.SpecialIndexes) {
		if index.NullsEqual || index.Unique && slices.Contains(table.SpecialIndexes, index) && isComputable(table, index) {
			s.admitToIndex(table, index, old, rows)
		}
	}
	for _, key := range table.Keys {
		added := keySet{types: typesAt(table, key.Columns)}
		for _, row := range rows {
			values := valuesAt(row, key.Columns)
			if !hasNull(values) && (old.has(table, key.Columns, values) || !added.add(values)) {
				return fmt.Errorf("duplicate key value violates unique constraint of relation %q: %s already exists",
					table.Name, keyText(table, key.Columns, values))
			}
		}
	}
	for _, key := range table.ForeignKeys {
		if err := s.checkReferences(table, key, rows); err != nil {
			return err
		}
	}
	if table.Partitioning != nil {
		return s.admitToPartitions(table, old, rows)
	}
	return nil
}

// checkRow tests what needs no other row.
func checkRow(t *catalog.Table, row []scalar.Value, in *scalar.Settings) error {
	for i, column := range t.Columns {
		if column.NotNull && row[i].IsNull() {
			return fmt.Errorf("null value in column %q of relation %q violates not-null constraint", column.Name, t.Name)
		}
	}
	for _, c := range t.Checks {
		holds, err := scalar.Eval(c.Cond, scalar.TableRow{Values: row, In: in})
		if err != nil || !holds.IsNull() && !holds.Bool() {
			return cmp.Or(err, fmt.Errorf("a row of relation %q violates check constraint %q", t.Name, c.Name))
		}
	}
	return nil
}

func (s *Store) checkReferences(table *catalog.Table, key catalog.ForeignKey, rows [][]scalar.Value) error {
	// The new rows of a table that refers to itself may refer to each other.
	target, added := table, &storedTable{rows: rows}
	if key.References != table.FullName() {
		relation, err := s.catalog.Relation(key.References)
		if err != nil {
			return err
		}
		target, _ = relation.(*catalog.Table)
		added.rows = nil
	}
	if target == nil || slices.Contains(mapped(key.Referenced, target.Ordinal), -1) {
		return fmt.Errorf("a foreign key of relation %q names no key of %q", table.Name, key.References)
	}
	ordinals, stored := mapped(key.Referenced, target.Ordinal), must(s.stored(target))
	for _, row := range rows {
		values := valuesAt(row, key.Columns)
		if !hasNull(values) && !stored.has(target, ordinals, values) && !added.has(target, ordinals, values) {
			return fmt.Errorf("a row of relation %q violates foreign key constraint: %s is not present in %q",
				table.Name, keyText(table, key.Columns, values), target.Name)
		}
	}
	return nil
}

// has reports whether a row has the given values at ordinals.
func (t *storedTable) has(table *catalog.Table, ordinals []int, values []scalar.Value) bool {
	i := slices.IndexFunc(t.keys, func(key *storedKey) bool { return slices.Equal(key.ordinals, ordinals) })
	if i < 0 {
		i, t.keys = len(t.keys), append(t.keys, &storedKey{
			ordinals: ordinals, values: keySet{types: typesAt(table, ordinals)},
		})
	}
	key := t.keys[i]
	for ; key.rows < len(t.rows); key.rows++ {
		key.values.add(valuesAt(t.rows[key.rows], ordinals))
	}
	return key.values.find(values) != nil
}

func keyText(table *catalog.Table, ordinals []int, values []scalar.Value) string {
	names := mapped(ordinals, func(i int) string { return table.Columns[i].Name })
	return "(" + strings.Join(names, ", ") + ")=(" + strings.Join(mapped(values, scalar.Value.String), ", ") + ")"
}
