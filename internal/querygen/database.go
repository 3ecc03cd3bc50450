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
}

// Table is a table with rows that meet its constraints.
type Table struct {
	*catalog.Table
	Rows [][]scalar.Value
}

// The ordinals of the columns that every table has. Foreign keys follow them.
const (
	idColumn = iota
	aColumn
	uColumn
)

// NewDatabase returns a random database.
func NewDatabase(r *rand.Rand) *Database {
	db := &Database{}
	for i := range 4 {
		t := Table{Table: newTable(r, fmt.Sprint("t", i))}
		for range []int{0, 1, 2, 3, 5, 6, 7, 7, 8, 8, 9, 10, 11, 12}[r.IntN(14)] {
			t.addRow(r)
		}
		db.Tables = append(db.Tables, t)
		for range min(i+r.IntN(2), 2) {
			db.Tables[i].refer(r, db.Tables[r.IntN(i+1)])
		}
		t.addAccessPaths(r)
		if r.IntN(10) == 0 {
			t.RowFilter = scalar.Compare(scalar.OpGt, scalar.Column(aColumn+1, scalar.Int), scalar.Const(scalar.IntValue(0), scalar.Int))
		}
	}
	return db
}

func newTable(r *rand.Rand, name string) *catalog.Table {
	decimal, _ := scalar.TypeNamed("numeric", 6, 1)
	t := &catalog.Table{Name: name, Columns: []catalog.Column{
		{Name: "id", Type: scalar.Int},
		{Name: "a", Type: scalar.Int, NotNull: r.IntN(3) == 0},
		{Name: "u", Type: scalar.Int},
		{Name: "b", Type: []scalar.Type{scalar.Int, scalar.Int, scalar.BigInt}[r.IntN(3)]},
		{Name: "s", Type: scalar.Text, NotNull: r.IntN(4) == 0},
		{Name: "d", Type: decimal},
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
	return t
}

// addRow tries a few random rows until one breaks no key. Without keys it may repeat a row.
func (t *Table) addRow(r *rand.Rand) {
	if len(t.Keys) == 0 && len(t.Rows) > 0 && r.IntN(3) == 0 {
		t.Rows = append(t.Rows, slices.Clone(t.Rows[r.IntN(len(t.Rows))]))
		return
	}
	for range 10 {
		row := make([]scalar.Value, len(t.Columns))
		for i, column := range t.Columns {
			if column.NotNull || r.IntN(4) > 0 {
				row[i] = randomValue(r, column)
			}
		}
		if !slices.ContainsFunc(t.Rows, func(old []scalar.Value) bool { return t.clash(old, row) }) {
			t.Rows = append(t.Rows, row)
			return
		}
	}
}

var words = []string{"a", "b", "ab", "", "B"}

func randomValue(r *rand.Rand, column catalog.Column) scalar.Value {
	switch column.Name {
	case "s":
		return scalar.TextValue(words[r.IntN(len(words))])
	case "d":
		return scalar.DecimalValue(5*r.Int64N(7), 1)
	case "id", "u":
		return scalar.IntValue(r.Int64N(12))
	}
	return scalar.IntValue(r.Int64N(5) - 1)
}

func (t *Table) clash(a, b []scalar.Value) bool {
	return slices.ContainsFunc(t.Keys, func(key catalog.Key) bool {
		return !slices.ContainsFunc(key.Columns, func(i int) bool { return a[i].IsNull() || a[i] != b[i] })
	})
}

// refer adds columns that hold a foreign key to one of target's keys, if it has any.
func (t *Table) refer(r *rand.Rand, target Table) {
	if len(target.Keys) == 0 {
		return
	}
	key := target.Keys[r.IntN(3)/2%len(target.Keys)].Columns
	parents := slices.DeleteFunc(slices.Clone(target.Rows), func(row []scalar.Value) bool { return row[key[0]].IsNull() })
	notNull := r.IntN(3) > 0 && (len(parents) > 0 || len(t.Rows) == 0)
	foreign := catalog.ForeignKey{References: target.FullName()}
	for _, ordinal := range key {
		foreign.Columns, foreign.Referenced = append(foreign.Columns, len(t.Columns)), append(foreign.Referenced, target.Columns[ordinal].Name)
		t.Columns = append(t.Columns, catalog.Column{Name: fmt.Sprint("f", len(t.Columns)), Type: scalar.Int, NotNull: notNull})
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
			index.Columns = append(index.Columns, catalog.IndexColumn{Ordinal: ordinal, Desc: desc, NullsFirst: desc != (r.IntN(6) == 0)})
		}
		t.Indexes = append(t.Indexes, index)
	}
	t.DistributedBy = [][]int{nil, {idColumn}, {idColumn}, {len(t.Columns) - 1}, {aColumn}, {idColumn, aColumn}}[r.IntN(6)]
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
