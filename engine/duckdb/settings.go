package duckdb

import (
	"math/bits"
	"strconv"

	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

var (
	skipCompression = rules.Switch("SkipCompression").
			Doc("DuckDB: turn compressed materialization off, unless the plan groups much text")
	groupInArray = rules.Switch("GroupInArray").
			Doc("DuckDB: group by a dense integer in an array that is larger than usual")
	fetchLate = rules.Switch("FetchLate").
			Doc("DuckDB: read the other columns of a large top-N only for the rows that it keeps")
)

func setting(name, value string) physical.Setting {
	return physical.Setting{Engine: sqlgen.DuckDB.String(), Name: name, Value: value}
}

// chooseCompression weighs a pass that packs short texts into integers, which speeds up grouping by them. It also packs
// the keys of any join that it takes to be large, as without its join ordering it takes most, which slows the join.
func chooseCompression(c *rules.Context, plan *physical.Plan) {
	const scansPerText = 2
	var scanned, texts float64
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.TableScan); ok {
			scanned += n.Rows
		}
		for col := range groupKeys(n).All() {
			if plan.Columns.Get(col).Type().Kind == scalar.KindText {
				texts += n.Inputs[0].Rows
			}
		}
	}
	if texts*scansPerText <= scanned && !plan.Root.IsPlainRead() {
		off := setting("disabled_optimizers", "compressed_materialization")
		off.Append = true
		source.Set(c, skipCompression, plan, off)
	}
}

// chooseArraySize allows the largest array of groups that the plan would fill many times over. DuckDB groups by an
// integer in an array where its range is small enough, and else hashes it.
func chooseArraySize(c *rules.Context, plan *physical.Plan) {
	const usualBits, mostBits, rowsPerGroup = 12, 19, 8
	largest := usualBits
	for n := range plan.Root.All() {
		keys := groupKeys(n)
		if keys.Len() != 1 || !plan.Columns.Get(keys.First()).Type().IsInteger() {
			continue
		}
		size := bits.Len(uint(n.Rows)) + 1
		if size <= mostBits && n.Inputs[0].Rows >= rowsPerGroup*n.Rows {
			largest = max(largest, size)
		}
	}
	if largest > usualBits {
		source.Set(c, groupInArray, plan, setting("perfect_ht_threshold", strconv.Itoa(largest)))
	}
}

// chooseLateRows allows the largest top-N that keeps few of its rows to be fetched late. Up to that size DuckDB ranks
// the sort keys alone, and then reads the other columns of the rows that it kept.
func chooseLateRows(c *rules.Context, plan *physical.Plan) {
	const usualRows, rowsPerKept = 50, 1000
	largest := int64(usualRows)
	for n := range plan.Root.All() {
		top, ok := n.Op.(physical.TopN)
		if !ok {
			continue
		}
		kept, _ := top.Need().Const()
		if n.Inputs[0].Rows >= rowsPerKept*float64(kept) {
			largest = max(largest, kept)
		}
	}
	if largest > usualRows {
		source.Set(c, fetchLate, plan, setting("late_materialization_max_rows", strconv.FormatInt(largest, 10)))
	}
}

// groupKeys returns the columns that n hashes its input by to group it.
func groupKeys(n *physical.Node) scalar.ColSet {
	switch op := n.Op.(type) {
	case physical.HashAggregate:
		return op.Keys
	case physical.TopNAggregate:
		return op.Aggregate.Keys
	case physical.GroupingSets:
		return scalar.Cols(op.Keys...)
	}
	return scalar.ColSet{}
}
