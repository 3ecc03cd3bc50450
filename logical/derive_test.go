package logical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func TestManyDependenciesAreFollowedOnlyForward(t *testing.T) {
	project := logical.Project{Pass: scalar.Cols(1, 2, 3)}
	var computed scalar.ColSet
	for col := scalar.ColID(4); col < 30; col++ {
		project.Items = append(project.Items, logical.Item{Col: col, Expr: scalar.IsNull(intCol(3))})
		computed = computed.With(col)
	}
	project.Items = append(project.Items, logical.Item{Col: 30, Expr: intCol(2)})
	facts := logical.New(project, keyedScan(1)).Props().Facts()

	assert.Equal(t, computed.With(3), facts.Closure(scalar.Cols(3)))
	assert.Equal(t, scalar.Cols(4), facts.Closure(scalar.Cols(4)))
	assert.Equal(t, scalar.Cols(2, 30), facts.Closure(scalar.Cols(30)), "a unique column with NULLs determines no other")
}

func TestAKeyIsAmongTheOutputColumns(t *testing.T) {
	keeping := func(cols ...scalar.ColID) *logical.Facts {
		return logical.New(logical.Project{Pass: scalar.Cols(cols...)}, keyedScan(1)).Props().Facts()
	}
	key, found := keeping(1, 3).Key()
	assert.True(t, found)
	assert.Equal(t, scalar.Cols(1), key)
	_, found = keeping(2, 3).Key()
	assert.False(t, found)

	_, found = logical.New(logical.WorkTable{CTE: &logical.CTE{}, Cols: colList(1)}).Props().Facts().Key()
	assert.False(t, found)
}

func TestOneCallThatSeesTiesMakesAWindowArbitrary(t *testing.T) {
	call := func(col scalar.ColID, name string) logical.WindowCall {
		return logical.WindowCall{Call: logical.Call{Col: col, Func: scalar.Builtin(name)}, Frame: logical.DefaultFrame}
	}
	window := logical.Window{Order: orderBy(3), Calls: []logical.WindowCall{call(4, "row_number"), call(5, "rank")}}
	assert.False(t, logical.New(window, keyedScan(1)).Props().Repeatable())
}

func TestOnlyTheBuiltInCountCountsRows(t *testing.T) {
	assert.True(t, logical.Call{Func: scalar.Builtin("count")}.CountsRows())
	assert.False(t, logical.Call{Func: &scalar.Func{Name: "tally", Kind: scalar.AggregateFunc}}.CountsRows())
}

func TestWalkEntersEachKindOfSubquery(t *testing.T) {
	conds := []*scalar.Expr{
		scalar.Exists(keyedScan(4)), scalar.Any(keyedScan(7), scalar.True), scalar.Subquery(keyedScan(10), scalar.True),
	}
	scans := 0
	count := func(op logical.Operator) {
		if _, ok := op.(logical.Scan); ok {
			scans++
		}
	}
	logical.Walk(logical.New(logical.Filter{Conds: conds}, keyedScan(1)), count, func(*scalar.Expr) {})
	assert.Equal(t, 4, scans)
}
