package logical_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func TestClassesAreNumberedInTheOrderOfTheEqualities(t *testing.T) {
	classes := logical.ClassesOf([][2]scalar.ColID{{9, 7}, {1, 2}, {3, 4}, {4, 9}, {2, 1}})
	assert.Equal(t, 2, classes.Len())
	assert.Equal(t, []scalar.ColID{3, 4, 7, 9}, classes.Members(0))
	assert.Equal(t, []scalar.ColID{1, 2}, classes.Members(1))
	assert.Equal(t, 0, classes.Of(3))
	assert.Empty(t, classes.Members(classes.Of(5)))

	none := logical.ClassesOf(nil)
	assert.Zero(t, none.Len())
	assert.Equal(t, -1, none.Of(1))
}

func TestAClassIsAllThatEqualitiesReach(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		col := rapid.Custom(func(t *rapid.T) scalar.ColID { return scalar.ColID(rapid.IntRange(1, 20).Draw(t, "col")) })
		var pairs [][2]scalar.ColID
		reached := map[scalar.ColID]scalar.ColSet{}
		for range rapid.IntRange(0, 20).Draw(t, "equalities") {
			a, b := col.Draw(t, "a"), col.Draw(t, "b")
			pairs = append(pairs, [2]scalar.ColID{a, b})
			merged := reached[a].Union(reached[b]).With(a).With(b)
			for member := range merged.All() {
				reached[member] = merged
			}
		}
		classes := logical.ClassesOf(pairs)
		for member, want := range reached {
			require.Equal(t, want.Slice(), classes.Members(classes.Of(member)))
		}
	})
}

// input returns a scan of the columns 10i+1 to 10i+3.
func input(i int) *logical.Node { return keyedScan(scalar.ColID(10*i + 1)) }

func equal(a, b scalar.ColID) *scalar.Expr { return scalar.Eq(intCol(a), intCol(b)) }

func joined(kind logical.JoinKind, left, right *logical.Node, conds ...*scalar.Expr) *logical.Node {
	return logical.New(logical.Join{Kind: kind, Conds: conds}, left, right)
}

// regionOf goes into every join that is not on an optional side.
func regionOf(root *logical.Node) *logical.Region[*logical.Node] {
	r := new(logical.Region[*logical.Node])
	open := func(n *logical.Node, optional bool) (logical.Operator, []*logical.Node, *logical.Props) {
		if _, joins := n.Op.(logical.Join); joins && !optional {
			return n.Op, n.Inputs, nil
		}
		return nil, nil, n.Props()
	}
	r.Flatten(root.Op, root.Inputs, open)
	r.Relate()
	return r
}

// between returns the text of the conditions where two sets of inputs meet.
func between(r *logical.Region[*logical.Node], left, right joinorder.Set) (texts []string) {
	columns := new(logical.Columns)
	for range 10 * len(r.Inputs) {
		columns.New("c", scalar.Int)
	}
	for _, cond := range r.Between(columns, left, right) {
		texts = append(texts, cond.String())
	}
	return texts
}

func TestARegionJoinsAnyTwoInputsOfAClass(t *testing.T) {
	set, less := joinorder.SetOf, scalar.Compare(scalar.OpLt, intCol(2), intCol(22))
	first := joined(logical.InnerJoin, input(0), input(1), equal(1, 11))
	r := regionOf(joined(logical.InnerJoin, first, joined(logical.InnerJoin, input(2), input(3)), equal(11, 21), less))

	assert.Equal(t, set(0, 1, 2, 3), r.All())
	assert.Equal(t, set(0, 1, 2), r.Equated(0))
	assert.Equal(t, set(0, 2), r.Owners(scalar.Cols(2, 22, 99)))
	assert.True(t, r.Linked(set(0), 2))
	assert.False(t, r.Linked(set(0, 1, 2), 3))
	assert.Equal(t, []string{"@1 = @21", "@2 < @22"}, between(r, set(0), set(2)))
	assert.Equal(t, []string{"@1 = @11"}, between(r, set(0, 2), set(1)))
}

func TestARegionKeepsPaddedColumnsOutOfItsClasses(t *testing.T) {
	set, optional := joinorder.SetOf, joined(logical.InnerJoin, input(1), input(2), equal(11, 21))
	outer := joined(logical.LeftJoin, input(0), optional, equal(1, 11))
	r := regionOf(joined(logical.InnerJoin, outer, input(3), equal(11, 31)))

	require.Len(t, r.Inputs, 3)
	assert.Same(t, optional, r.Inputs[1])
	assert.Nil(t, r.Edge(2))
	assert.Equal(t, logical.LeftJoin, r.Edge(1).Op.Kind)
	assert.Equal(t, set(0), r.Needs(1))
	assert.Zero(t, r.Classes.Len())
	assert.False(t, r.Linked(set(0), 2))
	assert.True(t, r.Linked(set(0, 1), 2))
}

func TestEveryOrderOfARegionEquatesTheSameColumns(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		columns, root, order := new(logical.Columns), input(0), []int{0}
		colOf := func(i int) scalar.ColID { return scalar.ColID(10*i + rapid.IntRange(1, 2).Draw(t, "column")) }
		for i := range rapid.IntRange(1, 14).Draw(t, "joins") {
			var conds []*scalar.Expr
			for range rapid.IntRange(0, 3).Draw(t, "equalities") {
				conds = append(conds, equal(colOf(rapid.IntRange(0, i).Draw(t, "other")), colOf(i+1)))
			}
			root, order = joined(logical.InnerJoin, root, input(i+1), conds...), append(order, i+1)
		}
		for range 10 * len(order) {
			columns.New("c", scalar.Int)
		}
		r := regionOf(root)
		var trees []joinorder.Set
		for _, i := range rapid.Permutation(order).Draw(t, "order") {
			trees = append(trees, joinorder.SetOf(i))
		}
		var pairs [][2]scalar.ColID
		for len(trees) > 1 {
			at := rapid.IntRange(0, len(trees)-2).Draw(t, "pair")
			both := trees[at].Union(trees[at+1])
			for _, cond := range r.Between(columns, trees[at], trees[at+1]) {
				require.True(t, cond.Cols().SubsetOf(r.Cols(both)), cond)
				pairs = append(pairs, [2]scalar.ColID{cond.Arg(0).Col(), cond.Arg(1).Col()})
			}
			trees = slices.Replace(trees, at, at+2, both)
		}
		got := logical.ClassesOf(pairs)
		require.Equal(t, r.Classes.Len(), got.Len())
		for class := range got.Len() {
			members := got.Members(class)
			require.Equal(t, r.Classes.Members(r.Classes.Of(members[0])), members)
		}
	})
}
