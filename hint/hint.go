package hint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

// Hint is a [Rows], [Leading], [Pair], [Join], [Scan] or [CTE]. String gives the text that [Parse] reads.
type Hint interface {
	String() string
	isHint()
}

// Error reports a hint that cannot be obeyed.
type Error struct {
	Hint   Hint
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("hint %v: %s", e.Hint, e.Reason) }

// Rows sets or corrects the estimate of a sub-plan. The estimates above it change in proportion.
type Rows struct {
	// Of is the kind of sub-plan, and Tables are the reads in it.
	Of     Subject
	Tables []string
	Change Change
	Value  float64
}

// Subject is a kind of sub-plan.
type Subject uint8

// The subjects.
const (
	// Joined is the join of the tables, or one table under its own filters.
	Joined Subject = iota
	// Grouped is the lowest aggregate over just the tables, before any HAVING.
	Grouped
	// Defined is the definition of a shared CTE. Tables holds the CTE's name alone.
	Defined
)

// Change is how a value applies to an estimate.
type Change uint8

// The changes, written #, *, + and -.
const (
	SetTo Change = iota
	Times
	Plus
	Minus
)

const changeSigns = "#*+-"

var subjectNames = []string{"Rows", "GroupRows", "CTERows"}

func (r Rows) String() string {
	return call(word(subjectNames, r.Of), r.Tables, word(strings.Split(changeSigns, ""), r.Change)+strconv.FormatFloat(r.Value, 'g', -1, 64))
}

// Leading joins the first two tables, then the third to those, and so on, before any other table.
// Which side of each join is the outer one is left to cost.
type Leading []string

func (l Leading) String() string { return call("Leading", l) }

// Pair fixes a tree of joins, and the sides of each. Outer is streamed or drives the lookups, and Inner is hashed,
// stored or looked up.
type Pair struct {
	Outer, Inner Side
}

// Side is a [Table] or a [Pair].
type Side interface {
	text() string
}

// Table is a leaf of a [Pair].
type Table string

func (t Table) text() string { return scalar.QuoteIdent(string(t)) }

func (p Pair) text() string { return "(" + sideText(p.Outer) + " " + sideText(p.Inner) + ")" }

func sideText(s Side) string {
	if s == nil {
		return "?"
	}
	return s.text()
}

func (p Pair) String() string { return "Leading(" + p.text() + ")" }

// Join has exactly these tables joined together, the last step by a method.
type Join struct {
	Method Method
	Tables []string
	// Forbid rules the method out instead, and leaves the order free.
	Forbid bool
}

// Method is a way to join.
type Method uint8

// The methods. As in PostgreSQL, NestLoop includes IndexJoin, which looks each outer row up in an index.
const (
	HashJoin Method = iota
	MergeJoin
	NestLoop
	IndexJoin
)

var methodNames = []string{"HashJoin", "MergeJoin", "NestLoop", "IndexJoin"}

func (j Join) String() string {
	if j.Forbid {
		return call("No"+word(methodNames, j.Method), j.Tables)
	}
	return call(word(methodNames, j.Method), j.Tables)
}

// Scan has a table read through an index, by a seek or a join's lookups, or else through none.
type Scan struct {
	Table   string
	Indexed bool
}

func (s Scan) String() string {
	if s.Indexed {
		return call("IndexScan", []string{s.Table})
	}
	return call("SeqScan", []string{s.Table})
}

// CTE chooses how the CTE with a name is supplied to its readers.
type CTE struct {
	Name   string
	Supply Supply
}

// Supply is a kind of producer, or Inline.
type Supply string

// The supplies. With any but Inline, every reader takes its rows from the one producer.
const (
	// Shared leaves the kind of producer to cost.
	Shared Supply = "shared"
	Full   Supply = "full"
	Limit  Supply = "limit"
	TopN   Supply = "top-n"
	Filter Supply = "filter"
	Inline Supply = "inline"
)

func (c CTE) String() string { return call("CTE", []string{c.Name}, string(c.Supply)) }

func word[E ~uint8](words []string, e E) string {
	if int(e) >= len(words) {
		return "?"
	}
	return words[e]
}

func call(name string, tables []string, more ...string) string {
	words := make([]string, len(tables))
	for i, table := range tables {
		words[i] = scalar.QuoteIdent(table)
	}
	return name + "(" + strings.Join(append(words, more...), " ") + ")"
}

func (Rows) isHint()    {}
func (Leading) isHint() {}
func (Pair) isHint()    {}
func (Join) isHint()    {}
func (Scan) isHint()    {}
func (CTE) isHint()     {}
