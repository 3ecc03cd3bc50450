package logical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// keyedScan reads (id PRIMARY KEY, code UNIQUE, ref) as three columns from first on.
func keyedScan(first scalar.ColID) *logical.Node {
	table := &catalog.Table{
		Name:    "t",
		Columns: []catalog.Column{{Name: "id", Type: scalar.Int, NotNull: true}, {Name: "code", Type: scalar.Int}, {Name: "ref", Type: scalar.Int}},
		Keys:    []catalog.Key{{Columns: []int{0}, Primary: true}, {Columns: []int{1}}},
	}
	return logical.New(logical.Scan{Table: table, Cols: []scalar.ColID{first, first + 1, first + 2}, Ordinals: []int{0, 1, 2}})
}

func intCol(id scalar.ColID) *scalar.Expr { return scalar.Column(id, scalar.Int) }

func joinOn(kind logical.JoinKind, op scalar.Op, left, right scalar.ColID) *logical.Props {
	cond := scalar.Compare(op, intCol(left), intCol(right))
	return logical.New(logical.Join{Kind: kind, Conds: []*scalar.Expr{cond}}, keyedScan(1), keyedScan(4)).Props()
}

func TestANullableUniqueColumnIsAKeyOnlyWithoutItsNulls(t *testing.T) {
	assert.False(t, keyedScan(1).Props().Facts().IsKey(scalar.Cols(2)))
	filled := logical.New(logical.Filter{Conds: []*scalar.Expr{scalar.Not(scalar.IsNull(intCol(2)))}}, keyedScan(1))
	assert.True(t, filled.Props().Facts().IsKey(scalar.Cols(2)))

	assert.True(t, joinOn(logical.LeftJoin, scalar.OpEq, 3, 5).Facts().IsKey(scalar.Cols(1)))
	assert.False(t, joinOn(logical.LeftJoin, scalar.OpNotDistinct, 3, 5).Facts().IsKey(scalar.Cols(1)))
}

func TestJoinsKeepKeys(t *testing.T) {
	toMany := joinOn(logical.InnerJoin, scalar.OpEq, 1, 6).Facts()
	assert.False(t, toMany.IsKey(scalar.Cols(1)))
	assert.True(t, toMany.IsKey(scalar.Cols(4)))
	assert.Equal(t, scalar.Cols(1, 2, 3, 6), toMany.Closure(scalar.Cols(6)))

	padded := joinOn(logical.LeftJoin, scalar.OpEq, 1, 6).Facts()
	assert.False(t, padded.IsKey(scalar.Cols(4)), "padded rows all have a NULL there")
	assert.True(t, padded.IsKey(scalar.Cols(1, 4)))
	assert.False(t, joinOn(logical.FullJoin, scalar.OpEq, 1, 4).Facts().IsKey(scalar.Cols(1)))
}

func TestAConstantKeyBoundsTheRows(t *testing.T) {
	one := scalar.Eq(intCol(1), scalar.Const(scalar.IntValue(7), scalar.Int))
	assert.Equal(t, uint64(1), logical.New(logical.Filter{Conds: []*scalar.Expr{one}}, keyedScan(1)).Props().Facts().MaxRows)
}

func TestOrdersAreReducedByDependencies(t *testing.T) {
	p := joinOn(logical.InnerJoin, scalar.OpEq, 1, 6)
	order := logical.Ordering{logical.Asc(1), logical.Desc(2), logical.Asc(4), logical.Asc(5)}
	assert.Equal(t, logical.Ordering{logical.Asc(1), logical.Asc(4)}, p.Reduce(order))
	assert.True(t, p.Satisfies(logical.Ordering{logical.Asc(6), logical.Asc(4)}, order))
	assert.False(t, p.Satisfies(logical.Ordering{logical.Desc(6), logical.Asc(4)}, order))
	assert.Equal(t, 2, logical.SortedKeys(p, logical.Ordering{logical.Asc(6)}, order))
}

func TestALimitIsRepeatableOnlyInATotalOrder(t *testing.T) {
	top := func(col scalar.ColID) *logical.Props {
		return logical.New(logical.Limit{Count: logical.Rows(3), Order: logical.Ordering{logical.Asc(col)}}, keyedScan(1)).Props()
	}
	assert.True(t, top(1).Repeatable())
	assert.False(t, top(2).Repeatable())
}

func TestAWorkersPartIsNotTheWhole(t *testing.T) {
	groups := logical.Aggregate{Keys: scalar.Cols(3), Phase: logical.Local}
	pieces := logical.New(groups, keyedScan(1)).Props()
	assert.False(t, pieces.Facts().IsKey(scalar.Cols(3)), "a group may come in several pieces")
	assert.False(t, pieces.Repeatable())

	whole := logical.Limit{Count: logical.Rows(3), Order: logical.Ordering{logical.Asc(1)}}
	local := whole
	local.Phase = logical.Local
	assert.False(t, logical.New(local, keyedScan(1)).Props().Repeatable())
	for _, pair := range [][2]logical.Limit{{whole, local}, {local, whole}} {
		_, merges := pair[0].Over(pair[1])
		assert.False(t, merges)
	}
}

func TestANarrowedProducerMayHaveNoRows(t *testing.T) {
	one := logical.New(logical.Values{Cols: []scalar.ColID{1}, Rows: [][]*scalar.Expr{{scalar.True}}})
	read := logical.Consumer{CTE: &logical.CTE{ID: 1, Definition: one}, Variant: 1}
	assert.Zero(t, logical.New(read).Props().Facts().MinRows)
}

func TestWhatMayDifferOrHasEffectsIsNotRepeatable(t *testing.T) {
	for _, traits := range []scalar.Traits{scalar.Volatile, scalar.SideEffects, scalar.Arbitrary} {
		cond := scalar.Call(&scalar.Func{Name: "f", Result: scalar.Bool, Traits: traits})
		assert.False(t, logical.New(logical.Filter{Conds: []*scalar.Expr{cond}}, keyedScan(1)).Props().Repeatable())
	}
}

func TestAVolatileLateralInputBoundsNoJoin(t *testing.T) {
	drawn := scalar.Call(&scalar.Func{Name: "draw", Result: scalar.Int, Traits: scalar.Volatile})
	right := logical.New(logical.Values{Cols: []scalar.ColID{4}, Rows: [][]*scalar.Expr{{drawn}}})
	join := logical.Apply{Join: logical.Join{Conds: []*scalar.Expr{scalar.Eq(intCol(1), intCol(4))}}}
	assert.Greater(t, logical.New(join, keyedScan(1), right).Props().Facts().MaxRows, uint64(1))
}
