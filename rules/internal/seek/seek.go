// Package seek is the one analysis from conditions to the ranges of indexes, for scans and lookup joins alike.
//
// A value that an index is searched for is any expression that does not read the table's own row: a constant, a
// parameter, or a column of an outer row or of the other side of a join.
package seek

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Search is a table, and what is asked of its rows. Its conditions are numbered through Conds and then Filter.
type Search struct {
	Scan logical.Scan
	// Own are the scan's columns.
	Own scalar.ColSet
	// A path must use one of Conds or Given, or be a partial index's. Filter only narrows it.
	Conds, Filter []*scalar.Expr
	// Given are columns that will equal some value, while the join enumerator does not know which.
	Given scalar.ColSet
	// Joins says that the search is repeated for each row of a join, and so must depend on that row.
	Joins bool
	// UnorderedText says that the default collation may not be byte order.
	UnorderedText bool
	// Plain allows only the paths that an IndexScan or, with Joins, an IndexLookupJoin can take.
	Plain bool
}

// Path is how one index serves a search.
type Path struct {
	Index *catalog.Index
	// Used has the numbers of the conditions that it rests on, and Answered those that hold in every row that it finds.
	Used, Answered joinorder.Set
	// Plain says that it is allowed in a Plain search.
	Plain bool

	terms []term
	// proofs has the numbers of the conditions that imply the index's own.
	proofs joinorder.Set
}

// term is a condition on a column of an index, as a physical.Seek has it.
type term struct {
	op scalar.Op
	// col is set if a bare column equals one value.
	col scalar.ColID
	// cond is made from key and value only when it is asked for. All three are nil for a given column.
	cond, key, value *scalar.Expr
	// from is the number of the condition that implies it, and exact says that the converse holds too.
	from  int
	exact bool
	// half says that it is exact only together with the other bound from the same condition.
	half bool
}

func (t *term) found() bool { return t.op != scalar.OpColumn }

func (t *term) expr() *scalar.Expr {
	if t.cond == nil && t.key != nil {
		t.cond = scalar.Compare(t.op, t.key, t.value)
	}
	return t.cond
}

func (s *Search) len() int { return len(s.Conds) + len(s.Filter) }

// at returns a condition, and those that are evaluated before it.
func (s *Search) at(i int) (cond *scalar.Expr, earlier []*scalar.Expr) {
	if i < len(s.Conds) {
		return s.Conds[i], s.Conds[:i]
	}
	return s.Filter[i-len(s.Conds)], s.Filter[:i-len(s.Conds)]
}

// MayServe reports whether an index may serve Conds. It costs next to nothing.
func (s *Search) MayServe() bool { return s.indexesAny(scalar.ColsOf(s.Conds...), true) }

// indexesAny reports whether an index has one of cols, or starts with one. A special index may have any.
func (s *Search) indexesAny(cols scalar.ColSet, first bool) bool {
	for _, index := range s.Scan.Table.Indexes {
		for i := 0; i < len(index.Columns) && (i == 0 || !first); i++ {
			if cols.Has(s.Scan.Col(index.Columns[i].Ordinal)) {
				return true
			}
		}
	}
	return len(s.Scan.Table.SpecialIndexes) > 0
}

// Paths appends the path through each index that serves the search.
func (s *Search) Paths(paths []Path) []Path {
	read := scalar.ColsOf(s.Conds...).Union(scalar.ColsOf(s.Filter...)).Union(s.Given)
	for _, index := range s.Scan.Table.Indexes {
		if read.Has(s.Scan.Col(index.Columns[0].Ordinal)) {
			paths = s.appendPath(paths, index)
		}
	}
	if !s.Plain {
		for _, index := range s.Scan.Table.SpecialIndexes {
			paths = s.appendPath(paths, index)
		}
	}
	return paths
}

func (s *Search) appendPath(paths []Path, index *catalog.Index) []Path {
	if index.Method != catalog.BTree && (index.Method != catalog.Hash || s.Plain) {
		return paths
	}
	p := Path{Index: index}
	if index.Where != nil && !s.prove(&p, index.Where) {
		return paths
	}
	p.proofs = p.Used
	var room [4]term
	terms := s.terms(room[:0], index)
	driven := !s.Joins && !p.Used.Empty() && p.Used.First() < len(s.Conds)
	for i := range terms {
		t := &terms[i]
		driven = driven || t.from < len(s.Conds)
		if t.from < 0 {
			continue
		}
		p.Used = p.Used.With(t.from)
		isOtherHalf := func(o term) bool { return o.from == t.from && o.op != t.op }
		if t.exact && (!t.half || slices.ContainsFunc(terms, isOtherHalf)) {
			p.Answered = p.Answered.With(t.from)
		}
	}
	if p.Plain = s.isPlain(&p, terms); !driven || s.Plain && !p.Plain {
		return paths
	}
	p.terms = slices.Clone(terms)
	return append(paths, p)
}

// maxRanges bounds the combinations of several lists. Past it, testing a list costs less than seeking by it.
const maxRanges = 1024

// terms appends the conditions that pick ranges of an index: points in its leading columns, then a range of the next.
func (s *Search) terms(terms []term, index *catalog.Index) []term {
	combinations := 1
	for i := range index.Columns {
		c := s.confine(index, i)
		values := 1
		if c.point.op == scalar.OpIn {
			values = len(c.point.cond.Args()) - 1
		}
		switch {
		case index.Method == catalog.Hash && c.point.op != scalar.OpEq && c.point.op != scalar.OpIn:
			return nil
		case s.Plain && s.Joins && c.point.op != scalar.OpEq:
			return terms
		case !c.point.found():
			return c.appendRange(terms)
		case combinations > 1 && values > 1 && combinations*values > maxRanges && index.Method == catalog.BTree:
			return terms
		}
		terms, combinations = append(terms, c.point), min(combinations*values, maxRanges)
		if s.Plain && c.point.op == scalar.OpIn {
			break
		}
	}
	return terms
}

func (s *Search) isPlain(p *Path, terms []term) bool {
	if p.Index.Method != catalog.BTree || p.Used != p.Answered ||
		len(s.Scan.Table.SpecialIndexes) > 0 && slices.Contains(s.Scan.Table.SpecialIndexes, p.Index) {
		return false
	}
	for i := range terms {
		op := terms[i].op
		if op != scalar.OpEq && s.Joins || op == scalar.OpIn && (i < len(terms)-1 || terms[i].cond.Op() != op) ||
			op == scalar.OpIsNull || op == scalar.OpLike || op == scalar.OpOr {
			return false
		}
	}
	return true
}

// Conds returns the conditions of a physical.Seek, but for those on given columns.
func (p *Path) Conds() []*scalar.Expr {
	conds := make([]*scalar.Expr, 0, len(p.terms))
	for i := range p.terms {
		if cond := p.terms[i].expr(); cond != nil {
			conds = append(conds, cond)
		}
	}
	return conds
}

// Values returns what the columns equal, where all conditions are equalities.
func (p *Path) Values() []*scalar.Expr {
	values := make([]*scalar.Expr, len(p.terms))
	for i := range p.terms {
		values[i] = p.terms[i].value
	}
	return values
}

// Pick returns those of conds whose numbers are in a set.
func Pick(conds []*scalar.Expr, set joinorder.Set) []*scalar.Expr {
	var picked []*scalar.Expr
	for i, cond := range conds {
		if set.Has(i) {
			picked = append(picked, cond)
		}
	}
	return picked
}

// Others returns the conditions that Pick leaves.
func Others(conds []*scalar.Expr, set joinorder.Set) []*scalar.Expr {
	var others []*scalar.Expr
	for i, cond := range conds {
		if !set.Has(i) {
			others = append(others, cond)
		}
	}
	return others
}
