package implement

import (
	"math"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/prune"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/seek"
	"github.com/weir/weir/scalar"
)

// These find each row's matches through indexes of the other input, if that is a table.
var (
	indexLookupJoin = rules.ImplementJoin("IndexLookupJoin", lookingUp{}).
			Doc("Join by searching an index for each row")
	indexRangeJoin = rules.ImplementJoin("IndexRangeJoin", lookingUp{ranges: true}).
			Offers("IndexRangeJoin", "IndexUnionJoin").
			Doc("Join by searching any indexes for each row: by ranges, lists, expressions or an OR")
)

type lookingUp struct{ ranges bool }

// lookups are the ways to look a table up for one join. For the enumerator, the operators have no conditions.
type lookups struct {
	kind logical.JoinKind
	// keys and conds are what the enumerator has asked about, unless join is set.
	keys  scalar.ColSet
	conds []*scalar.Expr
	join  *group.Expr

	ops  []physical.Operator
	room [1]physical.Operator
	next *lookups
}

// Price is asked for each pair that the enumerator weighs, so the plain method answers for both.
func (l lookingUp) Price(c *rules.Context, s *rules.JoinShape) float64 {
	table, best := s.Right.Input, math.Inf(1)
	if l.ranges || table == nil || s.Left.Cost >= s.Bound {
		return best
	}
	list := listOf(c, &accessOf(c).lookups, table)
	known := *list
	for known != nil && (known.keys != s.Right.Keys || known.kind != s.Kind || known.join != nil ||
		!slices.Equal(known.conds, s.Right.Conds)) {
		known = known.next
	}
	if known == nil {
		known = &lookups{kind: s.Kind, keys: s.Right.Keys, conds: slices.Clone(s.Right.Conds), next: *list}
		*list = known
		known.find(c, logical.Join{Kind: s.Kind}, table)
	}
	for _, op := range known.ops {
		best = min(best, s.Left.Cost+c.Price(op, s.Out, s.Left.Flow))
	}
	return best
}

func (l lookingUp) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	l.offer(b, join, join.Input(0), join.Input(1))
	if join.Op.Kind == logical.InnerJoin {
		l.offer(b, join, join.Input(1), join.Input(0))
	}
}

// recentLookups bounds the search among those made before. An exhaustive search joins one table in thousands of ways.
const recentLookups = 32

func (l lookingUp) offer(b *rules.Implementer, join rules.Match[logical.Join], outer, table *group.Group) {
	if scan, _, ok := TableOf(table); !ok || !hasIndexes(scan.Op.Table) {
		return
	}
	list := listOf(b.Context, &accessOf(b.Context).lookups, table)
	known := *list
	for i := 0; known != nil && known.join != join.Expr && i < recentLookups; i++ {
		known = known.next
	}
	if known == nil || known.join != join.Expr {
		known = &lookups{conds: join.Op.Conds, join: join.Expr, next: *list}
		*list = known
		known.find(b.Context, join.Op, table)
	}
	for _, op := range known.ops {
		if _, ranges := op.(physical.IndexRangeJoin); ranges != l.ranges {
			continue
		}
		if required, ok := PassOn(b, outer); ok {
			b.Offer(op, rules.Stream(outer, required))
		}
	}
}

// find makes an operator for each path into a table, and one for the best union of paths.
func (l *lookups) find(c *rules.Context, join logical.Join, table *group.Group) {
	scan, filter, ok := TableOf(table)
	// A volatile filter would be evaluated again for each lookup.
	if !ok || join.Kind == logical.FullJoin || table.Props.Traits.Has(scalar.Volatile) {
		return
	}
	a, all := accessOf(c), scan.Group()
	search := seek.Search{
		Scan: scan.Op, Own: table.Props.Cols, Conds: l.conds, Filter: filter, Given: l.keys,
		Joins: true, Plain: !a.rangeJoins, UnorderedText: c.UnorderedText,
	}
	partitions := l.partitionsSearched(c, scan.Op, filter)
	byRanges := func(seeks ...physical.Seek) {
		l.ops = append(l.ops, physical.IndexRangeJoin{
			Join: join, Scan: scan.Op, Seeks: seeks, Filter: filter, TableRows: all.Rows(), Partitions: partitions,
		})
	}
	l.ops = l.room[:0]
	paths := search.Paths(make([]seek.Path, 0, 4))
	for i := range paths {
		p := &paths[i]
		fetched := search.Fetched(c, all, p)
		if !join.Kind.KeepsRight() && join.Test == nil {
			fetched = untilFirstMatch(fetched, table.Rows()/max(all.Rows(), 1), len(seek.Others(l.conds, p.Answered)))
		}
		if !p.Plain {
			byRanges(search.Seek(p, fetched))
			continue
		}
		op := physical.IndexLookupJoin{
			Join: join, Scan: scan.Op, Index: p.Index, Filter: filter, TableRows: all.Rows(), Fetched: fetched,
			Partitions: partitions,
		}
		if l.join != nil {
			op.Keys = p.Values()
		}
		l.ops = append(l.ops, op)
	}
	if a.unionJoins {
		if union, ok := search.Union(c, all); ok {
			byRanges(union.Seeks...)
		}
	}
}

// partitionsSearched estimates the partitions that one outer row leaves. Each has an index of its own.
func (l *lookups) partitionsSearched(c *rules.Context, scan logical.Scan, filter []*scalar.Expr) float64 {
	if scan.Table.Partitioning == nil {
		return 0
	}
	read := prune.Read{
		Table: scan.Table, Cols: scan.Cols, Ordinals: scan.Ordinals,
		Conds: slices.Concat(filter, l.conds), UnorderedText: c.UnorderedText,
	}
	for col := range l.keys.All() {
		key := c.Columns.Ref(col)
		read.Conds = append(read.Conds, scalar.Eq(key, scalar.Param(1, key.Type()))) // any value of run time
	}
	return read.Estimate().Leaves
}

// untilFirstMatch returns how many of a key's rows are fetched until one passes the table's filter and the join's other
// conditions. Matches cluster, so a tenth of the rows that fail are taken to come first.
func untilFirstMatch(rows, selectivity float64, otherConds int) float64 {
	passing := selectivity / math.Pow(3, float64(otherConds))
	return min(rows, 1/max(passing, 1e-9)+rows*(1-passing)/10)
}
