package substrait_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/substrait"
)

// These write the parts of a plan in protobuf's text form.

func read(table string, columns ...string) string {
	var schema, types string
	for _, column := range columns {
		name, kind, _ := strings.Cut(column, " ")
		schema, types = schema+fmt.Sprintf("names: %q ", name), types+"types { "+kind+" {} } "
	}
	return fmt.Sprintf("read { named_table { names: %q } base_schema { %s struct { %s } } }", table, schema, types)
}

func ref(at int) string { return fmt.Sprintf("direct_reference { struct_field { field: %d } }", at) }

func field(at int) string { return "selection { " + ref(at) + " }" }

func number(n int) string { return fmt.Sprintf("literal { i32: %d }", n) }

var functions = []string{"equal", "gt", "divide", "sum", "avg", "between", "row_number", "concat", "soundex"}

func arguments(name string, args ...string) string {
	text := "function_reference: 99"
	for anchor, function := range functions {
		if function == name {
			text = fmt.Sprint("function_reference: ", anchor)
		}
	}
	for _, arg := range args {
		text += " arguments { value { " + arg + " } }"
	}
	return text
}

func call(name string, args ...string) string {
	return "scalar_function { " + arguments(name, args...) + " }"
}

func filter(input, condition string) string {
	return "filter { input { " + input + " } condition { " + condition + " } }"
}

// compute yields just an expression over an input of one field.
func compute(input, expr string) string {
	return fmt.Sprintf("project { input { %s } expressions { %s } common { emit { output_mapping: 1 } } }", input, expr)
}

func sorted(input string) string {
	return "sort { input { " + input + " } sorts { expr { " + field(0) + " } direction: SORT_DIRECTION_ASC_NULLS_LAST } }"
}

// planText is a plan whose root has a relation of one field.
func planText(rel string) string {
	text := `relations { root { names: "x" input { ` + rel + " } } }"
	for anchor, name := range functions {
		text += fmt.Sprintf(" extensions { extension_function { function_anchor: %d name: %q } }", anchor, name)
	}
	return text
}

func binary(t testing.TB, text string) []byte {
	t.Helper()
	plan := &pb.Plan{}
	require.NoError(t, prototext.Unmarshal([]byte(text), plan), text)
	data, err := proto.Marshal(plan)
	require.NoError(t, err)
	return data
}

var (
	items  = read("ITEM", "ID i32")
	sold   = read("sale", "item i32")
	counts = read("sale", "n i32")
	sides  = "left { " + sold + " } right { " + items + " }"
)

// otherForms has plans that Weir does not write, with their rows.
var otherForms = [][2]string{
	{sorted("hash_join { " + sides + " type: JOIN_TYPE_RIGHT_ANTI keys { left { " + ref(0) + " } right { " + ref(0) +
		" } comparison { simple: SIMPLE_COMPARISON_TYPE_EQ } } }"), "[[3]]"},
	{sorted("nested_loop_join { " + sides + " type: JOIN_TYPE_RIGHT_SEMI expression { " +
		call("equal", field(0), field(1)) + " } }"), "[[1] [2]]"},
	{sorted("set { op: SET_OP_MINUS_PRIMARY_ALL inputs { " + sold + " } inputs { " + items + " } }"), "[[1] [NULL]]"},
	{sorted("set { op: SET_OP_INTERSECTION_MULTISET inputs { " + sold + " } inputs { " + items + " } }"), "[[1] [2]]"},
	{filter(items, call("between", field(0), number(2), number(2))), "[[2]]"},
	{filter(items, "subquery { in_predicate { needles { "+field(0)+" } haystack { "+counts+" } } }"), "[[3]]"},
	{filter(items, "subquery { set_comparison { reduction_op: REDUCTION_OP_ALL comparison_op: COMPARISON_OP_GE "+
		"left { "+field(0)+" } right { "+items+" } } }"), "[[3]]"},
	{compute(sorted(items), "switch_expression { match { "+field(0)+" } ifs { if { i32: 2 } then { "+number(7)+" } } }"),
		"[[NULL] [7] [NULL]]"},
	{"fetch { input { " + sorted(items) + " } offset_expr { literal { i64: 2 } } }", "[[3]]"},
	{"window { input { " + sorted(items) + " } window_functions { " + arguments("row_number") + " } sorts { expr { " +
		field(0) + " } direction: SORT_DIRECTION_DESC_NULLS_LAST } common { emit { output_mapping: 1 } } }", "[[3] [2] [1]]"},
	// A sum of integers is an integer, and so is their average if the plan says so.
	{compute("aggregate { input { "+read("sale", "id i64")+" } measures { measure { "+arguments("sum", field(0))+" } } }",
		call("divide", field(0), number(4))), "[[2]]"},
	{"aggregate { input { " + read("sale", "id i64") + " } measures { measure { " + arguments("avg", field(0)) +
		" output_type { i64 {} } } } }", "[[2]]"},
	{compute(sorted(read("item", "name string")), call("concat", field(0), `literal { string: "s" }`)),
		"[[nails] [saws] [NULL]]"},
	// The join has dropped the row that the division would fail on.
	{filter("join { left { "+counts+" } right { "+items+" } type: JOIN_TYPE_LEFT_SEMI expression { "+
		call("equal", field(0), field(1))+" } }", call("gt", call("divide", number(6), field(0)), number(1))), "[[3]]"},
}

func TestPlansOfOtherProducersAreRead(t *testing.T) {
	db := openShop(t)
	for _, c := range otherForms {
		q, err := substrait.Unmarshal(db.Catalog(), binary(t, planText(c[0])))
		require.NoError(t, err, c[0])
		assert.Equal(t, c[1], rowsOf(t, db, q), c[0])
	}
}

func TestAnOldPlanLeavesOutACountOfZero(t *testing.T) {
	db := openShop(t)
	for minor, want := range map[int]string{50: "[]", 63: "[[1] [2] [3]]"} {
		text := planText("fetch { input { "+sorted(items)+" } }") + fmt.Sprintf(" version { minor_number: %d }", minor)
		q, err := substrait.Unmarshal(db.Catalog(), binary(t, text))
		require.NoError(t, err)
		assert.Equal(t, want, rowsOf(t, db, q))
	}
}

func TestAPlanSeesOnlyWhatSQLWould(t *testing.T) {
	db := openShop(t)
	relation, err := db.Catalog().Relation(catalog.Name{Name: "item"})
	require.NoError(t, err)
	table, data := relation.(*catalog.Table), binary(t, planText(items))

	table.RowFilter = scalar.Eq(scalar.Column(1, scalar.Int), scalar.Literal(scalar.IntValue(2)))
	q, err := substrait.Unmarshal(db.Catalog(), data)
	require.NoError(t, err)
	assert.Equal(t, "[[2]]", rowsOf(t, db, q))

	table.Columns[0].Denied = true
	_, err = substrait.Unmarshal(db.Catalog(), data)
	require.ErrorContains(t, err, `permission denied for column "ID"`)
	table.Denied = true
	_, err = substrait.Unmarshal(db.Catalog(), data)
	require.ErrorContains(t, err, `permission denied for table "item"`)
}

func TestABadPlanGetsAClearError(t *testing.T) {
	db := openShop(t)
	deep := strings.Repeat("fetch { input { ", 2000) + items + strings.Repeat("} }", 2000)
	doubling := "relations { rel { " + items + " } }"
	for i := range 40 {
		side := fmt.Sprintf("{ reference { subtree_ordinal: %d } }", i)
		doubling += " relations { rel { cross { left " + side + " right " + side + " } } }"
	}
	coarse := "cast { type { precision_timestamp { precision: 3 } } input { literal { timestamp: 1500 } } }"
	silent := "scalar_function { " + arguments("divide", field(0), field(0)) + ` options { name: "overflow" preference: "SILENT" } }`
	for text, want := range map[string]string{
		"":                                                              "it has 0 roots",
		planText(""):                                                    "a Rel is missing",
		planText(deep):                                                  "nested more than 3000 messages deep",
		planText(read("nope", "id i32")):                                `relation "nope" does not exist`,
		planText(read("item", "nope i32")):                              `column "nope" of table "item" does not exist`,
		planText(read("item", "name i32")):                              "is of type text, and the plan takes it for integer",
		planText(read("item", "id uuid")):                               `the type "uuid" cannot be exchanged`,
		planText(read("sale", "id i64", "n i32")):                       "1 names for 2 fields",
		planText(filter(items, field(1))):                               "no field 1 in a row of 1",
		planText(filter(items, field(0))):                               "a condition is of type integer",
		planText(filter(items, call("gt", field(0)))):                   "gt has 1 arguments, and takes 2",
		planText(compute(items, call("?"))):                             "function 99 is not declared",
		planText(compute(items, call("soundex"))):                       "the function soundex cannot be exchanged",
		planText(compute(items, call("sum", field(0)))):                 "sum is not a scalar function",
		planText(compute(items, silent)):                                "divide with overflow [SILENT] cannot",
		planText(compute(items, coarse)):                                "a cast to a time with 3 digits of a second cannot",
		planText("extension_leaf {}"):                                   `the relation "extension leaf" cannot`,
		planText("join { " + sides + " }"):                              "a join of JOIN_TYPE_UNSPECIFIED",
		"relations { rel { reference {} } }" + planText("reference {}"): "tree 0 refers to itself",
		doubling + planText("reference { subtree_ordinal: 40 }"):        "over 10000 fields",
	} {
		_, err := substrait.Unmarshal(db.Catalog(), binary(t, text))
		assert.ErrorContains(t, err, want, "%.300s", text)
	}
	_, err := substrait.Unmarshal(db.Catalog(), []byte("SELECT 1"))
	assert.ErrorContains(t, err, "not a binary Substrait plan")
}

// Whatever is read must be a query that the optimizer takes.
func FuzzUnmarshal(f *testing.F) {
	db := openShop(f)
	for _, c := range answers {
		data, err := substrait.Marshal(planOf(f, db, c[0]), substrait.Options{Share: true, Extract: true})
		require.NoError(f, err)
		f.Add(data)
	}
	for _, c := range otherForms {
		f.Add(binary(f, planText(c[0])))
	}
	optimizer, err := weir.New(weir.Options{Validate: true})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, data []byte) {
		q, err := substrait.Unmarshal(db.Catalog(), data)
		if err != nil {
			require.NotContains(t, err.Error(), "internal error")
			return
		}
		_, err = optimizer.Optimize(context.Background(), q)
		require.NoError(t, err)
	})
}
