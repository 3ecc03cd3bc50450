package weir

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/stored"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

// ErrStalePlan reports a stored plan for a table that the catalog no longer has as it was.
var ErrStalePlan = stored.ErrStale

// DecodeOptions supply what a stored plan names and cannot hold. The zero value reads a plan of Weir's own operators.
type DecodeOptions struct {
	// Types has a value of each type of yours that is in the plan: operators, properties and the Native of functions.
	Types []any
	// Functions take the place of stored ones with their signatures. Any other comes back without its code, and so can
	// be written as SQL, and not evaluated.
	Functions []*scalar.Func
	// Collations are those with a Compare of your own.
	Collations []*scalar.Collation
	// Catalog, unless nil, gives the plan its tables, with their sources, and more functions and collations. A table
	// that has changed, other than by new keys, indexes and checks, gives [ErrStalePlan]. Without a catalog the plan
	// has copies of the tables as they were.
	Catalog catalog.Catalog
}

// anyNumber is the number of inputs of an operator that says so itself.
const anyNumber = -1

// storedOperators has each of Weir's physical operators, with the number of its inputs.
func storedOperators() map[int][]any {
	return map[int][]any{
		0: {
			physical.TableScan{}, physical.IndexScan{}, physical.IndexRangeScan{}, physical.IndexSkipScan{},
			physical.SourceScan{}, physical.Values{}, physical.Series{}, physical.TableFunction{}, physical.CTEConsumer{},
			physical.WorkTableScan{}, physical.SampleScan{}, fulltext.ScoredTableScan{}, fulltext.IndexScan{},
			physical.SourceQuery{},
		},
		1: {
			physical.Filter{}, physical.Project{}, physical.Sort{}, physical.Limit{}, physical.TopN{},
			physical.PartitionTopN{}, physical.HashAggregate{}, physical.StreamAggregate{}, physical.TopNAggregate{},
			physical.GroupingSets{}, physical.Window{}, physical.IndexLookupJoin{}, physical.IndexRangeJoin{},
			physical.Exchange{}, physical.CTEProducer{}, physical.PartitionwiseAggregate{},
		},
		2: {
			physical.HashJoin{}, physical.MergeJoin{}, physical.NestedLoopJoin{}, physical.Apply{}, physical.Sequence{},
			physical.RecursiveUnion{}, physical.PartitionwiseJoin{},
		},
		anyNumber: {physical.UnionAll{}, physical.Modify{}, physical.Lock{}},
	}
}

// sourceOperators are those in the tree of a SourceQuery.
func sourceOperators() []any {
	return []any{logical.Scan{}, logical.Filter{}, logical.Project{}, logical.Join{}, logical.Aggregate{}}
}

// DecodePlan reads a plan that json.Marshal has written, in this release or an earlier one. It checks that the plan is
// well formed. A plan may hold SQL, so read only those that you would trust as queries.
func DecodePlan(data []byte, o DecodeOptions) (*physical.Plan, error) {
	known := stored.Known{
		Types: slices.Concat(o.Types, sourceOperators()), Functions: slices.Concat(o.Functions, fulltext.Functions()),
		Collations: o.Collations, Catalog: o.Catalog,
	}
	inputs := map[reflect.Type]int{}
	for n, operators := range storedOperators() {
		known.Types = append(known.Types, operators...)
		for _, op := range operators {
			inputs[reflect.TypeOf(op)] = n
		}
	}
	plan := &physical.Plan{}
	err := stored.UnmarshalPlan(data, known, plan)
	if err == nil {
		err = checkStored(plan, inputs)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the stored plan: %w", err)
	}
	return plan, nil
}

// checkStored checks what the validator takes for granted of a plan that the search has made, and then runs that.
func checkStored(plan *physical.Plan, inputs map[reflect.Type]int) (err error) {
	if plan.Root == nil || plan.Columns == nil || plan.Workers < 1 || plan.Workers > maxWorkers {
		return fmt.Errorf("it needs a root, columns, and from 1 to %d workers", maxWorkers)
	}
	// An operator with a part missing panics when it is first looked at.
	part := "it"
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%s lacks a part, or its parts do not fit together", part)
		}
	}()
	d := &logical.Description{ColName: func(col scalar.ColID) string { return plan.Columns.Get(col).Name }}
	for n := range plan.Root.All() {
		if n.Op == nil || n.Props == nil {
			return errors.New("a node has no operator, or no properties")
		}
		part = fmt.Sprintf("a %T", n.Op)
		want, builtIn := inputs[reflect.TypeOf(n.Op)]
		if union, ok := n.Op.(physical.UnionAll); ok {
			want = max(len(union.From), 1)
		}
		if builtIn && want != anyNumber && want != len(n.Inputs) {
			return fmt.Errorf("%s has %d inputs, and takes %d", n.Op.Name(), len(n.Inputs), want)
		}
		if err := checkSourceQuery(n, plan.Columns); err != nil {
			return err
		}
		if skip, ok := n.Op.(physical.IndexSkipScan); ok && !skipsByIndex(skip) {
			return errors.New("the key of an IndexSkipScan is not in its index")
		}
		n.Describe(d)
	}
	part = "the report on a CTE"
	for _, report := range plan.CTEs {
		d.Add(report.CTE.Name)
	}
	part = "an operator"
	return validate.Plan(plan)
}

// checkSourceQuery checks that logical operators stand only within a SourceQuery, and are well formed there.
func checkSourceQuery(n *physical.Node, columns *logical.Columns) error {
	if slices.ContainsFunc(sourceOperators(), func(op any) bool { return reflect.TypeOf(op) == reflect.TypeOf(n.Op) }) {
		return fmt.Errorf("%T is no physical operator", n.Op)
	}
	if query, ok := n.Op.(physical.SourceQuery); ok {
		return validate.Query(&logical.Query{Root: query.Root, Columns: columns})
	}
	return nil
}

func skipsByIndex(s physical.IndexSkipScan) bool {
	isKey := func(c catalog.IndexColumn) bool { return s.Col(c.Ordinal) == s.Key }
	return s.Key != 0 && slices.ContainsFunc(s.Seek.Index.Columns, isKey)
}
