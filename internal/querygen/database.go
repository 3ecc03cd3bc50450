package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Database is a few small tables. A table refers only to itself and those before it.
type Database struct {
	Tables []Table

	features Features
	// kinds are those of its extra columns, and forms what can be computed from all its columns.
	kinds []kind
	forms map[kind][]form
	// endless says that its dates and timestamps may be infinite.
	endless bool
}

// With returns the database with another table at an index.
func (db *Database) With(i int, t Table) *Database {
	changed := *db
	changed.Tables = slices.Clone(db.Tables)
	changed.Tables[i] = t
	return &changed
}

// Table is a table with rows that meet its constraints.
type Table struct {
	*catalog.Table
	Rows [][]scalar.Value
}

// The ordinals of the columns that every table has. Extra columns and foreign keys follow them.
const (
	idColumn = iota
	aColumn
	uColumn
	bColumn
	sColumn
)

// NewDatabase returns a random database. Its number decides which types it has, so that a few in a row have them all.
func NewDatabase(r *rand.Rand, number int, features Features) *Database {
	db, extraColumns := &Database{features: features, endless: r.IntN(3) == 0}, theme(number, features)
	for _, name := range extraColumns {
		db.kinds = append(db.kinds, extras[name].kind)
	}
	db.forms = formsFor(db)
	for i := range 4 {
		t := Table{Table: newTable(r, fmt.Sprint("t", i), extraColumns)}
		for range []int{0, 1, 2, 3, 5, 6, 7, 7, 8, 8, 9, 10, 11, 12}[r.IntN(14)] {
			t.addRow(r, db)
		}
		db.Tables = append(db.Tables, t)
		for range min(i+r.IntN(2), 2) {
			db.Tables[i].refer(r, db.Tables[r.IntN(i+1)])
		}
		t.addAccessPaths(r)
		t.addOtherIndexes(r)
		if features.RowFilters && r.IntN(10) == 0 {
			zero := scalar.Const(scalar.IntValue(0), scalar.Int)
			t.RowFilter = scalar.Compare(scalar.OpGt, scalar.Column(aColumn+1, scalar.Int), zero)
		}
	}
	for i := 0; i < len(db.Tables) && features.Partitions; i++ {
		db.Tables[i].addPartitions(r, db)
		db.Tables[i].addChecks(r)
	}
	return db
}

func newTable(r *rand.Rand, name string, extraColumns []string) *catalog.Table {
	t := &catalog.Table{Name: name, Columns: []catalog.Column{
		{Name: "id", Type: scalar.Int},
		{Name: "a", Type: scalar.Int, NotNull: r.IntN(3) == 0},
		{Name: "u", Type: scalar.Int},
		{Name: "b", Type: []scalar.Type{scalar.Int, scalar.Int, scalar.BigInt}[r.IntN(3)]},
		{Name: "s", Type: scalar.Text, NotNull: r.IntN(4) == 0},
		{Name: "d", Type: sized("numeric", 6, 1)},
	}}
	if key := [][]int{nil, {idColumn, aColumn}, {idColumn}, {idColumn}, {idColumn}}[r.IntN(5)]; key != nil {
		t.Keys = append(t.Keys, catalog.Key{Columns: key, Primary: true})
		for _, ordinal := range key {
			t.Columns[ordinal].NotNull = true
		}
	}
	if r.IntN(3) > 0 {
		t.Keys = append(t.Keys, catalog.Key{Columns: []int{uColumn}})
	}
	for _, name := range extraColumns {
		types := extras[name].types
		if r.IntN(2*len(extraColumns)) == 0 {
			t.Keys = append(t.Keys, catalog.Key{Columns: []int{len(t.Columns)}})
		}
		column := catalog.Column{Name: name, Type: types[r.IntN(len(types))], NotNull: r.IntN(4) == 0}
		t.Columns = append(t.Columns, column)
	}
	return t
}

// addRow tries a few random rows until one breaks no key. Without keys it may repeat a row.
func (t *Table) addRow(r *rand.Rand, db *Database) {
	if len(t.Keys) == 0 && len(t.Rows) > 0 && r.IntN(3) == 0 {
		t.Rows = append(t.Rows, slices.Clone(t.Rows[r.IntN(len(t.Rows))]))
		return
	}
	for range 10 {
		row := make([]scalar.Value, len(t.Columns))
		for i, column := range t.Columns {
			if column.NotNull || r.IntN(4) > 0 {
				row[i] = db.randomValue(r, column)
			}
		}
		if !slices.ContainsFunc(t.Rows, func(old []scalar.Value) bool { return t.clash(old, row) }) {
			t.Rows = append(t.Rows, row)
			return
		}
	}
}

func (db *Database) randomValue(r *rand.Rand, column catalog.Column) scalar.Value {
	switch column.Name {
	case "d":
		return scalar.DecimalValue(5*r.Int64N(7), 1)
	case "id", "u":
		return scalar.IntValue(r.Int64N(12))
	case "a", "b":
		return scalar.IntValue(r.Int64N(5) - 1)
	}
	values := db.values(kindOf(column))
	v, err := scalar.Parse(values[r.IntN(len(values))], column.Type)
	if err != nil {
		panic(err) // the values are constants of this package
	}
	return v
}

func (t *Table) clash(a, b []scalar.Value) bool {
	return slices.ContainsFunc(t.Keys, func(key catalog.Key) bool {
		return !slices.ContainsFunc(key.Columns, func(i int) bool {
			return a[i].IsNull() || t.Columns[i].Type.Compare(a[i], b[i]) != 0
		})
	})
}

// refer adds columns that hold a foreign key to one of target's keys, if it has any.
func (t *Table) refer(r *rand.Rand, target Table) {
	if len(target.Keys) == 0 {
		return
	}
	key := target.Keys[r.IntN(2)*r.IntN(len(target.Keys))].Columns
	lacksKey := func(row []scalar.Value) bool { return row[key[0]].IsNull() }
	parents := slices.DeleteFunc(slices.Clone(target.Rows), lacksKey)
	notNull := r.IntN(3) > 0 && (len(parents) > 0 || len(t.Rows) == 0)
	foreign := catalog.ForeignKey{References: target.FullName()}
	for _, ordinal := range key {
		column := target.Columns[ordinal]
		foreign.Columns = append(foreign.Columns, len(t.Columns))
		foreign.Referenced = append(foreign.Referenced, column.Name)
		name := fmt.Sprint(column.Name, len(t.Columns))
		t.Columns = append(t.Columns, catalog.Column{Name: name, Type: column.Type, NotNull: notNull})
	}
	t.ForeignKeys = append(t.ForeignKeys, foreign)
	for i := range t.Rows {
		parent := r.IntN(max(len(parents), 1))
		for _, ordinal := range key {
			v := scalar.Null
			if notNull || len(parents) > 0 && r.IntN(4) > 0 {
				v = parents[parent][ordinal]
			}
			t.Rows[i] = append(t.Rows[i], v)
		}
	}
}

func (t *Table) addAccessPaths(r *rand.Rand) {
	for i := range r.IntN(4) {
		index := &catalog.Index{Name: fmt.Sprint(t.Name, "_", i)}
		ordinals := r.Perm(len(t.Columns))[:1+r.IntN(2)]
		if i < len(t.Keys) && r.IntN(3) > 0 {
			ordinals = t.Keys[i].Columns
		} else if r.IntN(3) == 0 {
			ordinals = [][]int{{aColumn}, {aColumn, idColumn}, {len(t.Columns) - 1}}[r.IntN(3)]
		}
		for _, ordinal := range ordinals {
			desc := r.IntN(4) == 0
			column := catalog.IndexColumn{Ordinal: ordinal, Desc: desc, NullsFirst: desc != (r.IntN(6) == 0)}
			index.Columns = append(index.Columns, column)
		}
		t.Indexes = append(t.Indexes, index)
	}
	placements := [][]int{nil, {idColumn}, {idColumn}, {len(t.Columns) - 1}, {aColumn}, {idColumn, aColumn}}
	t.DistributedBy = placements[r.IntN(len(placements))]
}

// Unfiltered returns the table for an engine that has no row filters, and so must be given only the visible rows.
func (t Table) Unfiltered() Table {
	plain := Table{Table: &catalog.Table{Name: t.Name, Columns: t.Columns}}
	for _, row := range t.Rows {
		if t.RowFilter == nil || row[aColumn].Int() > 0 {
			plain.Rows = append(plain.Rows, row)
		}
	}
	return plain
}

func (db *Database) table(name catalog.Name) *catalog.Table {
	return db.Tables[slices.IndexFunc(db.Tables, func(t Table) bool { return t.FullName() == name })].Table
}
