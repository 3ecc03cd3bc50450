package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// truth counts the rows of the joins of any of a query's tables, which are bits of a set. It keeps the first error.
type truth struct {
	ctx   context.Context
	data  *dataSet
	err   error
	scans []logical.Scan
	// filters are the conditions on one table, and classes the sets of equal columns.
	filters []*scalar.Expr
	classes []scalar.ColSet
}

func (d *dataSet) newTruth(ctx context.Context, root *logical.Node) *truth {
	t := &truth{ctx: ctx, data: d}
	t.add(root)
	return t
}

func (t *truth) add(n *logical.Node) {
	for _, input := range n.Inputs {
		t.add(input)
	}
	switch op := n.Op.(type) {
	case logical.Scan:
		t.scans = append(t.scans, op)
	case logical.Filter:
		t.filters = append(t.filters, op.Conds...)
	case logical.Join:
		for _, cond := range op.Conds {
			if _, _, ok := cond.EquatedCols(); !ok || op.Kind != logical.InnerJoin {
				t.err = cmp.Or(t.err, fmt.Errorf("a %s join is not on equal columns alone", op.Kind))
			}
			class := cond.Cols()
			for _, other := range t.classes {
				if other.Intersects(class) {
					class = class.Union(other)
				}
			}
			t.classes = append(slices.DeleteFunc(t.classes, class.Intersects), class)
		}
	}
}

func (t *truth) all() uint { return 1<<len(t.scans) - 1 }

// holders returns the tables that have any of cols.
func (t *truth) holders(cols scalar.ColSet) (set uint) {
	for i, scan := range t.scans {
		if cols.Intersects(scalar.Cols(scan.Cols...)) {
			set |= 1 << i
		}
	}
	return set
}

// rows counts a join. Each table is grouped by its join columns first, so that a huge join is not computed.
func (t *truth) rows(set uint) float64 {
	var tables, counts []string
	equalities, first := []string{"true"}, map[int]string{}
	for i, scan := range t.scans {
		if set&(1<<i) == 0 {
			continue
		}
		name := func(id scalar.ColID) string {
			return sqlgen.Quote(scan.Table.Columns[scan.Ordinals[slices.Index(scan.Cols, id)]].Name)
		}
		list, conds := []string{"count(*)::DOUBLE AS n"}, []string{"true"}
		for _, cond := range t.filters {
			if t.holders(cond.Cols()) == 1<<i {
				conds = append(conds, "("+scalar.Format(cond, name)+")")
			}
		}
		for k, class := range t.classes {
			for id := range class.Intersect(scalar.Cols(scan.Cols...)).All() {
				if bits.OnesCount(t.holders(class)&set) > 1 {
					column := fmt.Sprintf("t%d.%s", i, name(id))
					first[k] = cmp.Or(first[k], column)
					list, equalities = append(list, name(id)), append(equalities, column+" = "+first[k])
				}
			}
		}
		tables = append(tables, fmt.Sprintf("(SELECT %s FROM %s WHERE %s GROUP BY ALL) t%d",
			strings.Join(list, ", "), sqlgen.QuoteName(scan.Table.FullName()), strings.Join(conds, " AND "), i))
		counts = append(counts, fmt.Sprintf("t%d.n", i))
	}
	return t.count(fmt.Sprintf("SELECT coalesce(sum(%s), 0) FROM %s WHERE %s",
		strings.Join(counts, " * "), strings.Join(tables, ", "), strings.Join(equalities, " AND ")))
}

func (t *truth) count(sql string) float64 {
	if _, ok := t.data.counts[sql]; !ok && t.err == nil {
		var rows [][]scalar.Value
		if rows, t.err = engine.Query(t.ctx, t.data.db, sql); t.err == nil {
			t.data.counts[sql] = rows[0][0].Float()
		}
	}
	return t.data.counts[sql]
}

// cheapest finds the join order, bushy or not, with the least C_out by the given sizes, and returns its true C_out.
// The last join is left out, as it is the same in every order.
func (t *truth) cheapest(size func(set uint) float64) float64 {
	type order struct{ believed, actual float64 }
	best := make([]order, t.all()+1)
	for set := uint(1); set <= t.all(); set++ {
		if bits.OnesCount(set) == 1 {
			continue
		}
		o := order{believed: math.Inf(1)}
		for left := (set - 1) & set; left > 0; left = (left - 1) & set {
			if a, b := best[left], best[set&^left]; a.believed+b.believed < o.believed && t.joined(left, set&^left) {
				o = order{a.believed + b.believed, a.actual + b.actual}
			}
		}
		if !math.IsInf(o.believed, 1) && set != t.all() {
			o = order{o.believed + size(set), o.actual + t.rows(set)}
		}
		best[set] = o
	}
	return max(1, best[t.all()].actual)
}

func (t *truth) joined(left, right uint) bool {
	return slices.ContainsFunc(t.classes, func(class scalar.ColSet) bool {
		return t.holders(class)&left != 0 && t.holders(class)&right != 0
	})
}

// cost returns the tables that a plan reads, and the true rows of its joins but the last.
func (t *truth) cost(n *physical.Node) (set uint, rows float64) {
	joins := len(n.Inputs) > 1
	switch op := n.Op.(type) {
	case physical.TableScan:
		set = t.read(op.Scan)
	case physical.IndexScan:
		set = t.read(op.Scan)
	case physical.IndexRangeScan:
		set = t.read(op.Scan)
	case physical.IndexRangeJoin:
		set, joins = t.read(op.Scan), true
	case physical.IndexLookupJoin:
		set, joins = t.read(op.Scan), true
	}
	for _, input := range n.Inputs {
		tables, below := t.cost(input)
		set, rows = set|tables, rows+below
	}
	if joins && set != t.all() {
		rows += t.rows(set)
	}
	return set, rows
}

func (t *truth) read(scan logical.Scan) uint { return t.holders(scalar.Cols(scan.Cols...)) }
