package logical

import (
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// Lock is FOR UPDATE and its like. It takes the rows that satisfy Where in the order of Limit, locks the tables' rows
// that each is made of, and stops once it has enough. The limit is its own, since a row that it must skip, or that has
// changed while it waited, does not count.
type Lock struct {
	Tables []Locked
	Where  []*scalar.Expr
	// Keys are the columns that it computes to sort by.
	Keys  []Item
	Limit Limit
	// Prepared says that it has no Where and no Keys, and gets its input in order.
	Prepared   bool
	Subqueries []Subquery
}

// Locked is one read of a table under a Lock.
type Locked struct {
	// Name is its alias or name, for people, and Row its catalog.Table.RowID.
	Name     string
	Row      scalar.ColID
	Strength LockStrength
	Wait     LockWait
}

// LockStrength says whom a lock keeps out.
type LockStrength uint8

// The strengths, from the weakest.
const (
	ForKeyShare LockStrength = iota
	ForShare
	ForNoKeyUpdate
	ForUpdate
)

func (s LockStrength) String() string {
	return [...]string{"FOR KEY SHARE", "FOR SHARE", "FOR NO KEY UPDATE", "FOR UPDATE"}[s]
}

// LockWait says what becomes of a row that another transaction has locked.
type LockWait uint8

// The three choices. Of two for one table, the later holds.
const (
	Wait LockWait = iota
	SkipLocked
	NoWait
)

func (w LockWait) String() string { return [...]string{"", "SKIP LOCKED", "NOWAIT"}[w] }

// Hosted implements Host.
func (l Lock) Hosted() (subqueries []Subquery, own scalar.ColSet) {
	return l.Subqueries, subqueryCols(l.Subqueries)
}

// Name implements Operator.
func (Lock) Name() string { return "Lock" }

// Derive implements Operator.
func (l Lock) Derive(p *Props, inputs []*Props) {
	p.Pass(inputs[0])
	for _, key := range l.Keys {
		p.Define(key.Col, false)
	}
	p.Outer = p.Outer.Minus(subqueryCols(l.Subqueries))
	p.Traits |= scalar.Volatile | scalar.SideEffects | scalar.TraitsOf(partsOf(l).exprs...)
}

// DeriveFacts implements FactDeriver.
func (l Lock) DeriveFacts(f *Facts, p *Props, inputs []*Props) {
	l.Limit.DeriveFacts(f, p, inputs)
	f.MinRows, f.Arbitrary = 0, true
}

// Reads implements Operator.
func (l Lock) Reads() scalar.ColSet {
	cols := scalar.ColsOf(partsOf(l).exprs...).Union(l.Limit.Reads()).Minus(subqueryCols(l.Subqueries))
	for _, key := range l.Keys {
		cols = cols.Without(key.Col)
	}
	for _, t := range l.Tables {
		cols = cols.With(t.Row)
	}
	return cols
}

// Remap implements Operator.
func (l Lock) Remap(m Mapper) Operator {
	l.Tables = scalar.Map(l.Tables, func(t Locked) Locked {
		t.Row = m.Col(t.Row)
		return t
	})
	l.Keys = scalar.Map(l.Keys, func(key Item) Item { return Item{m.Col(key.Col), m.Expr(key.Expr)} })
	l.Where, l.Limit = m.Exprs(l.Where), l.Limit.Remap(m).(Limit)
	l.Subqueries = mapEach(l.Subqueries, func(s Subquery) Subquery { return s.remap(m) })
	return l
}

// Hash implements Operator.
func (l Lock) Hash() scalar.Hash { return l.Limit.Hash().Add(uint64(l.Tables[0].Row)) }

// Equal implements Operator.
func (l Lock) Equal(other Operator) bool {
	o, ok := other.(Lock)
	return ok && slices.Equal(l.Tables, o.Tables) && l.Limit.Equal(o.Limit) && l.Prepared == o.Prepared &&
		partsOf(l).equal(partsOf(o))
}

// Describe implements Describer.
func (l Lock) Describe(d *Description) {
	d.Add("", texts(l.Tables, func(t Locked) string {
		return strings.TrimSpace(t.Name + " " + t.Strength.String() + " " + t.Wait.String())
	})...)
	d.Conds("where", l.Where)
	d.Add("computing", texts(l.Keys, func(key Item) string { return d.ColName(key.Col) + " = " + d.Expr(key.Expr) })...)
	d.Add("limit", l.Limit.Count.text(d))
	d.Add("offset", l.Limit.Offset.text(d))
	d.Order("by", l.Limit.Order)
	d.Add("subqueries", texts(l.Subqueries, func(s Subquery) string { return s.text(d) })...)
}
