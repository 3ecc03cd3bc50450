package seek

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Ordered returns a path through each B-tree that has the search's rows, whether or not a condition narrows it.
func (s *Search) Ordered() []Path {
	paths := s.Paths(nil)
	for _, index := range s.Scan.Table.Indexes {
		if !slices.ContainsFunc(paths, func(p Path) bool { return p.Index == index }) {
			paths = append(paths, Path{Index: index})
		}
	}
	return slices.DeleteFunc(paths, func(p Path) bool { return p.Index.Method != catalog.BTree })
}

// Leading returns the first column of a path's index that may have several values, or zero if that is no bare column.
func (s *Search) Leading(p *Path) scalar.ColID { return s.columnAfter(p, scalar.OpEq, scalar.OpIsNull) }

// WithinLists returns the column by which the rows of each range are sorted, if a path has lists, and else zero.
func (s *Search) WithinLists(p *Path) (sorted scalar.ColID, firstList int) {
	at := slices.IndexFunc(p.terms, func(t term) bool { return t.op == scalar.OpIn })
	if at < 0 || p.Index.Method != catalog.BTree {
		return 0, 0
	}
	return s.columnAfter(p, scalar.OpEq, scalar.OpIsNull, scalar.OpIn), p.terms[at].from
}

func (s *Search) columnAfter(p *Path, ops ...scalar.Op) scalar.ColID {
	for i, c := range p.Index.Columns {
		if i < len(p.terms) && slices.Contains(ops, p.terms[i].op) {
			continue
		}
		if c.Pattern {
			break
		}
		return s.Scan.Col(c.Ordinal)
	}
	return 0
}
