package implement

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/seek"
)

// indexScan reads every row in an index's order, which pays when a sort is saved or a limit stops it early.
var indexScan = rules.Implement("IndexScan", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
	if len(b.Order) == 0 && !b.Thorough {
		return
	}
	for _, index := range scan.Op.Table.Indexes {
		if index.Method == catalog.BTree && scan.Op.Col(index.Columns[0].Ordinal) != 0 {
			offerIndex(b, physical.IndexScan{Scan: scan.Op, Index: index}, scan.Group())
		}
	}
}).Doc("Read a whole table in the order of an index")

// indexSeek reads the range of an index that a filter selects.
var indexSeek = rules.Implement("IndexSeek", func(b *rules.Implementer, filter rules.Match[logical.Filter]) {
	table := seeksOf(b.Context, filter)
	for i := 0; table != nil && i < len(table.paths); i++ {
		if p := &table.paths[i]; p.Plain && p.Used.Len() == len(filter.Op.Conds) {
			offerIndex(b, physical.IndexScan{Scan: table.Scan, Index: p.Index, Seek: p.Conds()}, filter.Input(0))
		}
	}
}).Offers("IndexScan").Doc("Read the range of an index that a filter selects")

func offerIndex(b *rules.Implementer, scan physical.IndexScan, table *group.Group) {
	var ok bool
	if scan.Reverse, ok = direction(b, scan.Scan, scan.Order); ok {
		scan.TableRows, scan.Clustered = table.Rows(), seek.Clustered(table, scan.Scan, scan.Index, scan.Seek)
		b.Offer(scan)
	}
}

// direction reports whether a scan that has an order meets the requirement, and whether it must run backward for that.
func direction(b *rules.Implementer, scan logical.Scan, order func() logical.Ordering) (reverse, ok bool) {
	if ok = Placement(b.Context, scan).Satisfies(b.Distribution, b.Group.Props); !ok || len(b.Order) == 0 {
		return false, ok
	}
	keys := order()
	if b.Group.Props.Satisfies(keys, b.Order) {
		return false, true
	}
	for i := range keys {
		keys[i] = keys[i].Reverse()
	}
	return true, b.Group.Props.Satisfies(keys, b.Order)
}

// indexRangeScan takes the paths that an IndexScan cannot, and the unions of paths that an OR allows.
var indexRangeScan = rules.Implement("IndexRangeScan", offerRanges).Offers("IndexRangeScan", "IndexUnionScan").
	Doc("Read what a filter selects through any indexes: by lists, cursors, prefixes, expressions or an OR")

func offerRanges(b *rules.Implementer, filter rules.Match[logical.Filter]) {
	table := seeksOf(b.Context, filter)
	if table == nil {
		return
	}
	if table.ranges == nil {
		table.ranges = table.rangeScans(b.Context, filter)
	}
	for _, op := range table.ranges {
		var ok bool
		if op.Reverse, ok = direction(b, op.Scan, op.Order); ok {
			b.Offer(op)
		}
	}
}

// splitIndexFilter sets apart the conditions that an index can answer, so that they get an estimate and a plan of their
// own.
//
//	Filter(a = 1 AND f(b), Scan)  →  Filter(f(b), Filter(a = 1, Scan))
var splitIndexFilter = rules.Explore("SplitIndexFilter", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	conds := filter.Op.Conds
	if len(conds) == 1 || !b.Enabled(indexSeek) {
		return
	}
	table := seeksOf(b.Context, filter)
	for i := 0; table != nil && i < len(table.paths); i++ {
		if used := table.paths[i].Used; used.Len() < len(conds) {
			sought := b.Add(logical.Filter{Conds: seek.Pick(conds, used)}, filter.Input(0))
			b.Yield(logical.Filter{Conds: seek.Others(conds, used)}, sought)
		}
	}
}).Doc("Set apart the conditions that an index can answer")

// seeks is what the indexes of a table can do for one filter of it.
type seeks struct {
	seek.Search
	paths []seek.Path
	room  [2]seek.Path
	// ranges is nil until they are asked for.
	ranges []physical.IndexRangeScan

	filter *group.Expr
	next   *seeks
}

// access is what one optimization has found out about indexes.
type access struct {
	// The operators that it may use, if asked is set.
	asked, rangeScans, unionScans, rangeJoins, unionJoins bool
	// seeks has a list for each group that is a scan, and lookups for each that is a table, by ID.
	seeks   []*seeks
	lookups []*lookups
}

func accessOf(c *rules.Context) *access {
	a := rules.State[access](c)
	if !a.asked {
		// An engine that has switched the plain operators off has no indexes to search.
		scans, joins := c.Has("IndexScan") && c.Enabled(seekSwitch), c.Has("IndexLookupJoin")
		a.rangeScans, a.unionScans = scans && c.Has("IndexRangeScan"), scans && c.Has("IndexUnionScan")
		a.rangeJoins, a.unionJoins = joins && c.Has("IndexRangeJoin"), joins && c.Has("IndexUnionJoin")
		a.asked = true
	}
	return a
}

// seekSwitch stands for indexSeek, whose own function cannot refer to it.
var seekSwitch = rules.Switch("IndexSeek")

// listOf returns the place of a group's list.
func listOf[T any](c *rules.Context, lists *[]*T, g *group.Group) **T {
	if g.ID >= len(*lists) {
		*lists = append(*lists, make([]*T, len(c.Memo.Groups())+1-len(*lists))...)
	}
	return &(*lists)[g.ID]
}

func hasIndexes(t *catalog.Table) bool { return len(t.Indexes)+len(t.SpecialIndexes) > 0 }

// seeksOf analyzes a filter once. It returns nil unless an index may serve it.
func seeksOf(c *rules.Context, filter rules.Match[logical.Filter]) *seeks {
	scan, ok := rules.First[logical.Scan](filter.Input(0))
	if !ok || !hasIndexes(scan.Op.Table) {
		return nil
	}
	search := seek.Search{Scan: scan.Op, Own: scan.Group().Props.Cols, Conds: filter.Op.Conds}
	if !search.MayServe() {
		return nil
	}
	a := accessOf(c)
	list := listOf(c, &a.seeks, scan.Group())
	for known := *list; known != nil; known = known.next {
		if known.filter == filter.Expr {
			return known
		}
	}
	search.Plain, search.UnorderedText = !a.rangeScans, c.UnorderedText
	s := &seeks{Search: search, filter: filter.Expr, next: *list}
	s.paths, *list = s.Paths(s.room[:0]), s
	return s
}

// rangeScans returns the operators that yield just the filter's rows, in a list that is not nil.
func (s *seeks) rangeScans(c *rules.Context, filter rules.Match[logical.Filter]) []physical.IndexRangeScan {
	ops, table, conds := []physical.IndexRangeScan{}, filter.Input(0), filter.Op.Conds
	add := func(seeks []physical.Seek, answered joinorder.Set) {
		ops = append(ops, physical.IndexRangeScan{
			Scan: s.Scan, Seeks: seeks, Filter: seek.Others(conds, answered),
			TableRows: table.Rows(), Passing: filter.Group().Rows(),
		})
	}
	for i := range s.paths {
		if p := &s.paths[i]; !p.Plain && p.Used.Len() == len(conds) {
			fetched := filter.Group().Rows()
			if p.Answered != p.Used {
				fetched = max(fetched, s.Fetched(c, table, p))
			}
			one := s.Seek(p, fetched)
			one.Clustered = seek.Clustered(table, s.Scan, p.Index, one.Conds)
			add([]physical.Seek{one}, p.Answered)
		}
	}
	// An OR that one range answers needs no union.
	isWhole := func(p seek.Path) bool { return p.Answered.Len() == len(conds) }
	if accessOf(c).unionScans && !slices.ContainsFunc(s.paths, isWhole) {
		if union, ok := s.Union(c, table); ok {
			add(union.Seeks, union.Answered)
		}
	}
	return ops
}
