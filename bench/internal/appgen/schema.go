package appgen

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// Schema is the tables of one application, each after those that it references.
type Schema struct {
	Tables []*Table
}

// Table is a table with its indexes and its rows. Unless it is a link table, it has the columns id, name, status,
// amount and created_at, and no two of its rows were created at the same time.
type Table struct {
	Name        string
	Rows        int
	columns     []*column
	indexes     []string
	link        bool
	partitioned bool
}

type column struct {
	name, typ string
	nullable  bool
	// target is the table that the column references, if any, and declared says that a constraint enforces it.
	target   *Table
	declared bool
	// indexed says that the column leads an index of all the rows.
	indexed bool
	// value returns the text of the column in a row, counted from zero. It is empty for NULL.
	value func(row int) string
}

// NewSchema returns a seed's schema of the given number. At scale 1, its largest table has up to 200,000 rows.
func NewSchema(seed uint64, number int, scale float64) *Schema {
	r := random{rand.New(rand.NewPCG(seed, ^uint64(number)))}
	s := &Schema{}
	key, clock := pick(r, "int", "bigint"), pick(r, "timestamp", "timestamptz")
	for _, sketch := range blueprints[number%len(blueprints)] {
		t := &Table{Name: sketch.name, link: sketch.size == size{}}
		s.Tables = append(s.Tables, t)
		references := s.references(sketch, key)
		for _, c := range references {
			c.declared = r.chance(0.7)
		}
		if t.link {
			t.fillLinks(r, references[0], references[1])
		} else {
			rows := r.between(sketch.size.least, sketch.size.most)
			t.Rows = max(int(float64(rows)*scale), tiny.least)
			t.partitioned = sketch.size == huge && r.chance(0.25) // no blueprint references its largest table
			t.fill(r, key, clock, references)
		}
		t.addIndexes(r)
	}
	return s
}

// references returns a sketch's foreign keys, as yet without values.
func (s *Schema) references(sketch sketch, typ string) (columns []*column) {
	for reference := range strings.FieldsSeq(sketch.references) {
		reference, nullable := strings.CutSuffix(reference, "?")
		name, target, _ := strings.Cut(reference, ":")
		at := slices.IndexFunc(s.Tables, func(t *Table) bool { return t.Name == target })
		columns = append(columns, &column{name: name, typ: typ, nullable: nullable, target: s.Tables[at]})
	}
	return columns
}

// column returns nil if the table has none of that name.
func (t *Table) column(name string) *column {
	for _, c := range t.columns {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (t *Table) references() []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.target == nil })
}
