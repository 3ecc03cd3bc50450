package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// CallIndex finds calls in one list, which may only grow. The zero value is ready to use.
type CallIndex struct {
	// positions has those of the first indexed calls, by their hash.
	positions map[scalar.Hash][]int
	indexed   int
}

// Find returns the position of the first call of the list that is the Same as c, or -1.
func (x *CallIndex) Find(list []Call, c Call) int {
	const searchable = 32
	if len(list) <= searchable {
		return slices.IndexFunc(list, c.Same)
	}
	if x.positions == nil {
		x.positions = map[scalar.Hash][]int{}
	}
	for ; x.indexed < len(list); x.indexed++ {
		hash := list[x.indexed].hash()
		x.positions[hash] = append(x.positions[hash], x.indexed)
	}
	for _, i := range x.positions[c.hash()] {
		if c.Same(list[i]) {
			return i
		}
	}
	return -1
}

func (c Call) hash() scalar.Hash {
	hash := c.Order.Hash().AddString(c.Func.Name).AddExprs(c.Args...)
	if c.Filter != nil {
		return hash.AddExprs(c.Filter)
	}
	return hash
}
