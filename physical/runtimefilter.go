package physical

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// RuntimeFilter drops the rows of a node that pass none of its tests, since an operator above would discard them.
// It changes no answer, so an engine may ignore it, or let more rows pass, as a Bloom filter does.
type RuntimeFilter struct {
	// AnyOf has one test, or one for each consumer where the filter is in the producer of a CTE.
	AnyOf []FilterTest
}

// FilterTest compares a row with what a node has published, on any worker.
//
// A HashJoin publishes the values of its FilterKeys in the rows that it stores. A row passes if one of those has its
// values, of which none is NULL. A TopN that is full publishes the first sort key of its last row, anew as that
// improves. A row passes unless it sorts after that.
type FilterTest struct {
	// Source is the node's Publishes.
	Source int
	Cols   TestedCols
}

// TestedCols has the column to compare with each published one, or zero for none.
type TestedCols []scalar.ColID

// IsConstantIn reports whether a filter tests only constants that op computes, as the tag of a union's arm is.
// It then passes all rows or none, and an engine may decide that before it reads op's input.
func (f RuntimeFilter) IsConstantIn(op Operator) bool {
	project, ok := op.(Project)
	if !ok {
		return false
	}
	var constants scalar.ColSet
	for _, item := range project.Items {
		if item.Expr.Op() == scalar.OpConst {
			constants = constants.With(item.Col)
		}
	}
	return !slices.ContainsFunc(f.AnyOf, func(test FilterTest) bool {
		return !scalar.Cols(test.Cols.Used()...).SubsetOf(constants)
	})
}

// Used returns the columns other than zero.
func (c TestedCols) Used() []scalar.ColID {
	return slices.DeleteFunc(slices.Clone(c), func(col scalar.ColID) bool { return col == 0 })
}

// FilterKey is an equality of a join by which its stored rows can filter the others.
type FilterKey struct {
	Probe scalar.ColID
	Build *scalar.Expr
}

// Sides returns the positions of the input that probes and the one that is stored.
func (j HashJoin) Sides() (probe, build int) {
	if j.BuildLeft {
		return 1, 0
	}
	return 0, 1
}

// DropsUnmatched reports whether a probing row that has no match adds nothing to the output.
func (j HashJoin) DropsUnmatched() bool {
	if j.BuildLeft {
		return j.Kind != logical.FullJoin && j.Kind != logical.MarkJoin
	}
	return j.Kind == logical.InnerJoin || j.Kind == logical.SemiJoin
}

// FilterKeys appends those of the join's HashKeys that have a bare column on the probing side, and match no NULL.
func (j HashJoin) FilterKeys(keys []FilterKey, left, right scalar.ColSet) []FilterKey {
	for i := range j.Conds {
		key, ok := hashKey(j.Conds, i, left, right)
		if j.BuildLeft {
			key.Left, key.Right = key.Right, key.Left
		}
		if ok && !key.NullSafe && key.Left.Col() != 0 {
			keys = append(keys, FilterKey{key.Left.Col(), key.Right})
		}
	}
	return keys
}

// Describe implements logical.Describer, with the details of the operator and then the node's own.
func (n *Node) Describe(d *logical.Description) {
	if op, ok := n.Op.(logical.Describer); ok {
		op.Describe(d)
	}
	if n.Pruning != nil {
		n.Pruning.Describe(d)
	}
	if n.Publishes != 0 {
		d.Add("publishes", "#"+strconv.Itoa(n.Publishes))
	}
	var filters []string
	for _, filter := range n.Filters {
		var tests []string
		for _, test := range filter.AnyOf {
			tests = append(tests, test.text(d))
		}
		filters = append(filters, strings.Join(tests, " or "))
	}
	d.Add("filtered by", filters...)
}

func (t FilterTest) text(d *logical.Description) string {
	var names []string
	for _, col := range t.Cols.Used() {
		names = append(names, d.ColName(col))
	}
	return "#" + strconv.Itoa(t.Source) + "(" + strings.Join(names, ", ") + ")"
}
