package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

func (t Table) ref(ordinal int) *scalar.Expr {
	return scalar.Column(scalar.ColID(ordinal+1), t.Columns[ordinal].Type)
}

// addPartitions divides most tables, often as an earlier one is, so that they can be joined partition by partition.
func (t *Table) addPartitions(r *rand.Rand, db *Database) {
	// PostgreSQL wants the partition key in every unique key, so a table loses the keys that nothing refers to.
	referred := slices.ContainsFunc(db.Tables, func(other Table) bool {
		refers := func(key catalog.ForeignKey) bool { return key.References == t.FullName() }
		return slices.ContainsFunc(other.ForeignKeys, refers)
	})
	if !referred && r.IntN(3) > 0 {
		t.Keys = nil
	}
	var ordinals []int
	for ordinal := range t.Columns {
		lacks := func(key catalog.Key) bool { return !slices.Contains(key.Columns, ordinal) }
		if !slices.ContainsFunc(t.Keys, lacks) && !slices.ContainsFunc(t.ForeignKeys, func(key catalog.ForeignKey) bool {
			return slices.Contains(key.Columns, ordinal)
		}) {
			ordinals = append(ordinals, ordinal)
		}
	}
	if len(ordinals) == 0 || r.IntN(8) == 0 {
		return
	}
	if r.IntN(2) == 0 {
		t.DistributedBy = nil
	}
	if len(ordinals) > aColumn && ordinals[aColumn] == aColumn && r.IntN(2) == 0 {
		// Each table that gets here draws the same bounds.
		t.Partitioning = t.divided(rand.New(rand.NewPCG(uint64(len(db.Tables[0].Rows)), 0)), db, t.Name, []int{aColumn})
		return
	}
	t.Partitioning = t.divided(r, db, t.Name, ordinals)
}

// divided returns partitions that have room for any row, by some of the given columns.
func (t *Table) divided(r *rand.Rand, db *Database, name string, ordinals []int) *catalog.Partitioning {
	p := &catalog.Partitioning{Method: catalog.PartitionMethod(r.IntN(5) % 3)}
	var columns []catalog.Column
	for _, at := range r.Perm(len(ordinals)) {
		if len(p.Key) == 0 || len(p.Key) == 1 && p.Method != catalog.ByList && r.IntN(6) == 0 {
			p.Key, columns = append(p.Key, t.ref(ordinals[at])), append(columns, t.Columns[ordinals[at]])
		}
	}
	bound := func() (b catalog.Bound) {
		for _, c := range columns {
			if r.IntN(6) == 0 {
				return catalog.Bound{Values: b.Values, After: r.IntN(2) == 0}
			}
			b.Values = append(b.Values, db.randomValue(r, c))
		}
		return b
	}
	count := 2 + r.IntN(5)
	if p.Method == catalog.ByHash && r.IntN(2) == 0 {
		p.Hash = KeyHash{}
	}
	for i := range count {
		part := &catalog.Partition{Name: catalog.Name{Name: fmt.Sprint(name, "_p", i)}}
		switch {
		case p.Method == catalog.ByHash:
			part.Modulus, part.Remainder = uint64(count), uint64(i)
		case i == count-1:
			part.Default = true
		case p.Method == catalog.ByList:
			part.Values = []scalar.Value{db.randomValue(r, columns[0]), scalar.Null, db.randomValue(r, columns[0])}
			part.Values = [][]scalar.Value{part.Values[:1], part.Values[:2], {part.Values[0], part.Values[2]}}[r.IntN(3)]
		default:
			part.From, part.To = bound(), bound()
			if all := p.Bounded(); len(all) > 0 && r.IntN(2) == 0 {
				part.From = all[r.IntN(len(all))].To
			}
		}
		if name == t.Name && len(ordinals) > 1 && r.IntN(5) == 0 {
			part.Partitioning = t.divided(r, db, part.Name.Name, ordinals)
		}
		// A bound that overlaps another is left out.
		if more, err := p.With(part); err == nil {
			p = more
		}
	}
	return p
}

// KeyHash is the hash function of some engine.
type KeyHash struct{}

// Sum implements catalog.KeyHash.
func (KeyHash) Sum(key []scalar.Value) (sum uint64) {
	for _, v := range key {
		if v.Kind() != scalar.KindText { // which a collation may find equal to another
			sum += uint64(v.Hash() >> 32)
		}
	}
	return sum
}

// addChecks tries a few conditions, and keeps those that are FALSE for no row.
func (t *Table) addChecks(r *rand.Rand) {
	if len(t.Rows) == 0 {
		return
	}
	comparison := func() *scalar.Expr {
		at := r.IntN(len(t.Columns))
		value := func() *scalar.Expr {
			return scalar.Const(t.Rows[r.IntN(len(t.Rows))][at], t.Columns[at].Type.Unsized())
		}
		switch r.IntN(5) {
		case 0:
			return scalar.New(scalar.OpIn, scalar.Bool, t.ref(at), value(), value(), value(), value())
		case 1:
			return scalar.IsNull(t.ref(at))
		}
		return scalar.Compare(scalar.OpEq+scalar.Op(r.IntN(6)), t.ref(at), value())
	}
	for range 20 * r.IntN(3) {
		a, b := comparison(), comparison()
		cond := []*scalar.Expr{a, a, scalar.Not(a), scalar.Or(a, b), scalar.Not(scalar.And(a, b))}[r.IntN(5)]
		// Which texts pass may depend on the database's locale.
		isText := func(c scalar.ColID) bool { return t.Columns[c-1].Type.Kind == scalar.KindText }
		ordersText := slices.ContainsFunc(cond.Cols().Slice(), isText) && (a.Op() != scalar.OpIn || cond != a)
		isInstant := func(c scalar.ColID) bool { return t.Columns[c-1].Type.Kind == scalar.KindTimestampTZ }
		if !ordersText && !slices.ContainsFunc(cond.Cols().Slice(), isInstant) && t.obeys(cond) {
			t.Checks = append(t.Checks, catalog.Check{Name: "check", Cond: cond})
		}
	}
}

func (t *Table) obeys(cond *scalar.Expr) bool {
	return !slices.ContainsFunc(t.Rows, func(row []scalar.Value) bool {
		v, err := scalar.Eval(cond, scalar.TableRow{Values: row})
		return err != nil || !v.IsNull() && !v.Bool()
	})
}

// by returns the PARTITION BY clause of a partitioning, which may be nil.
func (t Table) by(p *catalog.Partitioning) string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf(" PARTITION BY %s (%s)", p.Method, list(mapped(p.Key, t.text)))
}

// createPartitions returns the SQL that makes the partitions of a parent.
func (t Table) createPartitions(parent string, p *catalog.Partitioning) (statements []string) {
	if p == nil {
		return nil
	}
	quoted := func(v scalar.Value) string {
		if v.IsNull() {
			return "NULL"
		}
		return scalar.QuoteLiteral(v.String())
	}
	end := func(b catalog.Bound) string {
		endless := when(b.After, "MAXVALUE") + when(!b.After, "MINVALUE")
		return list(append(mapped(b.Values, quoted), slices.Repeat([]string{endless}, len(p.Key)-len(b.Values))...))
	}
	for _, part := range p.Partitions() {
		bound := fmt.Sprintf("FOR VALUES FROM (%s) TO (%s)", end(part.From), end(part.To))
		switch {
		case part.Default:
			bound = "DEFAULT"
		case p.Method == catalog.ByList:
			bound = "FOR VALUES IN (" + list(mapped(part.Values, quoted)) + ")"
		case p.Method == catalog.ByHash:
			bound = fmt.Sprintf("FOR VALUES WITH (MODULUS %d, REMAINDER %d)", part.Modulus, part.Remainder)
		}
		statements = append(statements,
			fmt.Sprintf("CREATE TABLE %s PARTITION OF %s %s%s", part.Name, parent, bound, t.by(part.Partitioning)))
		statements = append(statements, t.createPartitions(part.Name.Name, part.Partitioning)...)
	}
	return statements
}
