package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Engines evaluate conditions in any order, and as early as they can. One that can fail must still meet only the rows
// that it meets in the plan.

// guardedFilter is filter for the rows of input. What can fail stays behind a barrier, if it could pass other work.
func (g *generator) guardedFilter(input *physical.Node, conds []*scalar.Expr) *block {
	b := g.node(input)
	g.prunePartitions(b, input, conds)
	at := slices.IndexFunc(conds, func(cond *scalar.Expr) bool {
		return sinks(cond.Cols().Intersect(input.Props.Cols), cond.Traits(), input)
	})
	if at < 0 {
		return g.filter(b, conds)
	}
	b = g.upTo(windowing, g.filter(b, conds[:at]))
	b.limit = g.dialect.barrier
	b = g.filter(g.nest(b), conds[at:])
	if g.dialect.filtersScans {
		// The engine would copy the conditions to any column that a later join equates with theirs.
		b.limit = g.dialect.barrier
		return g.nest(b)
	}
	return b
}

// asking returns the rows of left that a subquery runs for. If that can fail they end in a barrier, or an engine might
// run it before the filters and joins of left have dropped theirs.
func (g *generator) asking(left, subquery *physical.Node) *block {
	b := g.streamed(left)
	if _, isTable := left.Op.(physical.TableScan); isTable || b.limit != "" ||
		!subquery.Props.Traits.Has(scalar.Fallible) {
		return b
	}
	b.limit = g.dialect.barrier
	return g.nest(b)
}

// unmerged keeps PostgreSQL from merging n into grouping sets above it. It would then compute each column
// as early as it can, below the joins of n.
func (g *generator) unmerged(n *physical.Node) *block {
	b := g.node(n)
	early := func(col scalar.ColID) bool { return sinks(scalar.Cols(col), 0, n) }
	if !g.dialect.native || b.limit != "" || !slices.ContainsFunc(b.provides().Slice(), early) {
		return b
	}
	b.limit = g.dialect.barrier
	return g.nest(b)
}

// sinks reports whether a condition on some columns of n could be evaluated, and fail, before a filter, a join or a CTE
// there has dropped its rows. Engines put the expressions of computed columns into it on the way.
func sinks(cols scalar.ColSet, traits scalar.Traits, n *physical.Node) bool {
	if !(traits | n.Props.Traits).Has(scalar.Fallible) {
		return false
	}
	switch op := n.Op.(type) {
	case physical.Limit, physical.TopN, physical.TopNAggregate:
		return false
	case physical.CTEConsumer, physical.IndexLookupJoin, physical.IndexRangeScan, physical.IndexRangeJoin,
		physical.IndexSkipScan:
		return traits.Has(scalar.Fallible)
	case physical.IndexScan:
		return len(op.Seek) > 0 && traits.Has(scalar.Fallible)
	case physical.UnionAll:
		return true
	case physical.Filter:
		if traits.Has(scalar.Fallible) {
			return true
		}
	case physical.Project:
		for _, item := range op.Items {
			if cols.Has(item.Col) {
				cols = cols.Without(item.Col).Union(item.Expr.Cols().Intersect(n.Inputs[0].Props.Cols))
				traits |= item.Expr.Traits()
			}
		}
	}
	_, joins := n.Op.(physical.Joiner)
	// DuckDB would make it a condition of the join, and may evaluate that on rows without a match.
	if joins && traits.Has(scalar.Fallible) && pads(n) {
		return true
	}
	return slices.ContainsFunc(n.Inputs, func(input *physical.Node) bool {
		return cols.SubsetOf(input.Props.Cols) && (joins && traits.Has(scalar.Fallible) || sinks(cols, traits, input))
	})
}

// pads reports whether n is a left join that an engine may hash.
func pads(n *physical.Node) bool {
	switch op := n.Op.(type) {
	case physical.HashJoin:
		return op.Kind == logical.LeftJoin
	case physical.PartitionwiseJoin:
		return op.Kind == logical.LeftJoin
	case physical.MergeJoin:
		return op.Kind == logical.LeftJoin
	case physical.NestedLoopJoin:
		return op.Kind == logical.LeftJoin
	}
	return false
}

// fallibleReads returns the columns that n may read in an expression that can fail.
func fallibleReads(n *physical.Node) (cols scalar.ColSet) {
	if !n.Props.Traits.Has(scalar.Fallible) {
		return cols
	}
	op, ok := n.Op.(interface {
		Remap(logical.Mapper) logical.Operator
	})
	if !ok {
		return n.Op.Reads()
	}
	op.Remap(logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
		if e.Traits().Has(scalar.Fallible) {
			cols = cols.Union(e.Cols())
		}
		return e
	}})
	return cols
}

// conditions writes a conjunction, with each part that can fail under those before it that may be its guards, as in
// n <> 0 AND 6 / n > 1. The terms are those of conds, and perhaps one more.
func (g *generator) conditions(b *block, conds []*scalar.Expr) []term {
	plain := g.exprs(b, conds)
	written := slices.Clone(plain)
	// Past so many guards, the conditions that can fail share one CASE, which keeps the text linear.
	const maxRepeated, maxSearched = 24, 32
	repeated, lastShared := 0, -1
	for i, cond := range conds {
		if !cond.Traits().Has(scalar.Fallible) {
			continue
		}
		// Seeking the guards of each condition of a long list would take quadratic time.
		if (i > maxSearched || repeated > maxRepeated) && !plain[i].volatile {
			written[i], lastShared = passes, i
		} else if guards := g.guardsOf(i, conds, plain); guards != nil {
			written[i], repeated = inTurn(plain, append(guards, i)), repeated+len(guards)
		}
	}
	if lastShared < 0 {
		return written
	}
	var shared []int
	for i := range lastShared + 1 {
		if !plain[i].volatile {
			shared = append(shared, i)
		}
	}
	return append(written, inTurn(plain, shared))
}

// passes holds the place of a condition that is tested elsewhere. A conjunction leaves it out.
var passes = term{}

// guardsOf returns the positions of the conditions that the i-th must wait for.
func (g *generator) guardsOf(i int, conds []*scalar.Expr, written []term) (guards []int) {
	unseen := g.boundedBy(conds[i])
	for k := range i {
		if logical.Guarded(conds[i], conds[k:k+1], unseen) && failsAfter(conds[k], conds[i]) && !written[k].volatile {
			guards = append(guards, k)
		}
	}
	return guards
}

// inTurn writes the conjunction of the conditions at some positions, each tested only if those before it have passed.
func inTurn(conds []term, positions []int) term {
	var text strings.Builder
	parts := make([]term, len(positions))
	for i, at := range positions {
		parts[i] = conds[at]
	}
	for _, guard := range parts[:len(parts)-1] {
		text.WriteString(" WHEN NOT coalesce(" + guard.sql + ", FALSE) THEN FALSE")
	}
	return combine("CASE"+text.String()+" ELSE "+parts[len(parts)-1].sql+" END", computed, parts...)
}

// boundedBy returns the column that cond compares with a value which can only overflow, as at < start + 1 does. As for
// a seek, a condition on that column is no guard of the value. Under one, PostgreSQL could not search an index by it,
// nor DuckDB join two tables by sorting on it.
func (g *generator) boundedBy(cond *scalar.Expr) scalar.ColSet {
	if !cond.Op().IsComparison() || !cond.Traits().Has(scalar.Fallible) || cond.IsRisky() {
		return scalar.ColSet{}
	}
	for i, side := range cond.Args() {
		value := cond.Arg(1 - i).Cols()
		if side.Col() == 0 || value.Has(side.Col()) {
			continue
		}
		col := g.plan.Columns.Get(side.Col())
		isBand := cond.Op() >= scalar.OpLt && !value.Empty() && g.plan.Columns.Get(value.First()).Read != col.Read
		if isBand || g.dialect.native && col.IsIndexed() {
			return side.Cols()
		}
	}
	return scalar.ColSet{}
}
