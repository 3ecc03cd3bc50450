package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Classes are the sets of columns that some equalities make equal, numbered from zero in the order of those.
type Classes struct {
	// cols are in ascending order, and class has the number of each one's class.
	cols, class []scalar.ColID
	// members[starts[i]:starts[i+1]] are the columns of class i.
	members, starts []scalar.ColID
}

// ClassesOf returns the classes of the equalities, each a pair of columns.
func ClassesOf(equalities [][2]scalar.ColID) Classes {
	n := 2 * len(equalities)
	if n == 0 {
		return Classes{}
	}
	room := make([]scalar.ColID, 4*n+1)
	for i, pair := range equalities {
		copy(room[2*i:], pair[:])
	}
	slices.Sort(room[:n])
	c := Classes{cols: slices.Compact(room[:n])}
	size := len(c.cols)
	c.class, c.members, c.starts = room[n:][:size], room[2*n:][:size], room[3*n:][:1]

	// Until the classes are numbered, members is a forest in which each position points to its parent's.
	parents := c.members
	for i := range parents {
		parents[i], c.class[i] = scalar.ColID(i), -1
	}
	for _, pair := range equalities {
		parents[rootOf(parents, c.position(pair[1]))] = rootOf(parents, c.position(pair[0]))
	}
	for _, pair := range equalities {
		if root := rootOf(parents, c.position(pair[0])); c.class[root] < 0 {
			c.class[root], c.starts = scalar.ColID(c.Len()), append(c.starts, 0)
		}
	}
	for i := range c.cols {
		c.class[i] = c.class[rootOf(parents, i)]
		c.starts[c.class[i]]++
	}
	for i := range c.Len() {
		c.starts[i+1] += c.starts[i]
	}
	for i, col := range slices.Backward(c.cols) {
		c.starts[c.class[i]]--
		c.members[c.starts[c.class[i]]] = col
	}
	return c
}

func rootOf(parents []scalar.ColID, position int) scalar.ColID {
	at := scalar.ColID(position)
	for parents[at] != at {
		parents[at] = parents[parents[at]]
		at = parents[at]
	}
	return at
}

// position returns where col stands in c.cols, or -1.
func (c *Classes) position(col scalar.ColID) int {
	if i, found := slices.BinarySearch(c.cols, col); found {
		return i
	}
	return -1
}

// Len returns the number of classes.
func (c *Classes) Len() int { return max(len(c.starts)-1, 0) }

// Of returns the class of a column, or -1 if it has none.
func (c *Classes) Of(col scalar.ColID) int {
	if i := c.position(col); i >= 0 {
		return int(c.class[i])
	}
	return -1
}

// Members returns the columns of a class in ascending order, and none for -1.
func (c *Classes) Members(class int) []scalar.ColID {
	if class < 0 {
		return nil
	}
	return slices.Clip(c.members[c.starts[class]:c.starts[class+1]])
}
