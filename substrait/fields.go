package substrait

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// knownFields lists, for the operators and their parts, the fields that are written or that change no row. It leaves out
// embedded structs, which have their own entries, and estimates.
var knownFields = map[reflect.Type]string{
	reflect.TypeFor[logical.Scan]():             "Table Alias Cols Ordinals",
	reflect.TypeFor[logical.Values]():           "Cols Rows",
	reflect.TypeFor[logical.Filter]():           "Conds",
	reflect.TypeFor[logical.Project]():          "Pass Items",
	reflect.TypeFor[logical.Item]():             "Col Expr",
	reflect.TypeFor[logical.Limit]():            "Count Offset Order Ties Phase",
	reflect.TypeFor[logical.PartitionLimit]():   "Partition Order Count Ranking",
	reflect.TypeFor[logical.SortKey]():          "Col Desc NullsFirst",
	reflect.TypeFor[logical.Aggregate]():        "Keys Calls Phase",
	reflect.TypeFor[logical.GroupingSets]():     "Keys Cols Sets SetCol Calls",
	reflect.TypeFor[logical.Call]():             "Col Func Args Distinct Filter Order Enough",
	reflect.TypeFor[logical.Window]():           "Partition Order Calls",
	reflect.TypeFor[logical.WindowCall]():       "Frame",
	reflect.TypeFor[logical.Frame]():            "Unit Start End Exclude",
	reflect.TypeFor[logical.FrameBound]():       "Kind Offset",
	reflect.TypeFor[logical.Join]():             "Kind Conds Mark Test",
	reflect.TypeFor[logical.UnionAll]():         "Cols From",
	reflect.TypeFor[logical.Consumer]():         "CTE Alias Read Cols From Variant",
	reflect.TypeFor[physical.Seek]():            "Index Conds Implying Covering",
	reflect.TypeFor[physical.IndexScan]():       "Index Seek Reverse",
	reflect.TypeFor[physical.IndexRangeScan]():  "Seeks Filter Reverse",
	reflect.TypeFor[physical.IndexSkipScan]():   "Seek Key Filter",
	reflect.TypeFor[physical.SourceScan]():      "Conds Limit Request Answer",
	reflect.TypeFor[physical.Sort]():            "Order Presorted",
	reflect.TypeFor[physical.Exchange]():        "To Order",
	reflect.TypeFor[physical.Distribution]():    "Kind Cols",
	reflect.TypeFor[physical.StreamAggregate](): "Sorted",
	reflect.TypeFor[physical.TopNAggregate]():   "Aggregate Having Limit",
	reflect.TypeFor[physical.Window]():          "Sorted",
	reflect.TypeFor[physical.HashJoin]():        "BuildLeft OnlyKey Padded",
	reflect.TypeFor[physical.MergeJoin]():       "Left Right",
	reflect.TypeFor[physical.IndexLookupJoin](): "Scan Index Keys Filter",
	reflect.TypeFor[physical.IndexRangeJoin]():  "Scan Seeks Filter",

	reflect.TypeFor[physical.PartitionwiseJoin]():      "Left Right",
	reflect.TypeFor[physical.PartitionwiseAggregate](): "By",
}

// checkFields refuses an operator that uses a field of which the writer knows nothing. Without that field, the plan
// might give other rows.
func checkFields(operator string, v reflect.Value) {
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			checkFields(operator, v.Index(i))
		}
	}
	if v.Kind() != reflect.Struct {
		return
	}
	known, isListed := knownFields[v.Type()]
	for f, value := range v.Fields() {
		switch {
		case f.Anonymous, slices.Contains(strings.Fields(known), f.Name):
			checkFields(operator, value)
		case !isListed && !isOperator(v.Type()), value.IsZero(), value.CanFloat():
		default:
			refuse("the %s of the operator %s", f.Name, operator)
		}
	}
}

func isOperator(t reflect.Type) bool { return t.Implements(reflect.TypeFor[physical.Operator]()) }
