package memo_test

import (
	"fmt"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Equal expressions share a group, and a group may hold several that give the same rows.
func ExampleMemo() {
	var columns logical.Columns
	var m memo.Memo
	m.Reset(stats.New(nil).Begin(&columns))

	a := m.Insert(logical.New(logical.Values{Cols: []scalar.ColID{columns.New("a", scalar.Int)}}))
	b := m.Insert(logical.New(logical.Values{Cols: []scalar.ColID{columns.New("b", scalar.Int)}}))
	join, _ := m.Add(logical.Join{}, a, b)
	m.AddTo(join.Group, logical.Join{}, b, a)

	again, isNew := m.Add(logical.Join{}, b, a)
	fmt.Println(again.Group == join.Group, isNew)
	fmt.Println(len(m.Groups()), "groups,", m.Size(), "expressions")
	// Output:
	// true false
	// 3 groups, 4 expressions
}
