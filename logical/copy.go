package logical

import "github.com/weir/weir/scalar"

// Copier copies subtrees, and gives every column that they define exactly one fresh ID.
// Subqueries must have been turned into joins.
type Copier struct {
	columns *Columns
	outer   scalar.ColSet
	cols    map[scalar.ColID]scalar.ColID
	reads   map[ID]ID
	ctes    map[ID]*CTE
}

// NewCopier returns a Copier that leaves the outer columns as they are.
func NewCopier(columns *Columns, outer scalar.ColSet) *Copier {
	return &Copier{columns, outer, map[scalar.ColID]scalar.ColID{}, map[ID]ID{}, map[ID]*CTE{}}
}

// Col returns the copy of a column.
func (c *Copier) Col(id scalar.ColID) scalar.ColID {
	if c.outer.Has(id) {
		return id
	}
	fresh, ok := c.cols[id]
	if !ok {
		col := *c.columns.Get(id)
		col.Read = c.read(col.Read)
		fresh = c.columns.Add(col, col.Type())
		c.cols[id] = fresh
	}
	return fresh
}

func (c *Copier) read(id ID) ID {
	if id != 0 && c.reads[id] == 0 {
		c.reads[id] = c.columns.NewRead()
	}
	return c.reads[id]
}

// Expr returns e over the copies of its columns.
func (c *Copier) Expr(e *scalar.Expr) *scalar.Expr {
	return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr { return c.columns.Ref(c.Col(ref.Col())) })
}

// Node returns the copy of a subtree. CTEs defined inside it are copied; those defined outside are still read.
func (c *Copier) Node(n *Node) *Node {
	inputs := make([]*Node, 0, 4)
	switch op := n.Op.(type) {
	case With:
		inputs = append(inputs, c.Node(n.Inputs[0]))
		c.define(op.CTE, inputs[0])
	case Recursive:
		c.define(op.CTE, nil)
	}
	for _, input := range n.Inputs[len(inputs):] {
		inputs = append(inputs, c.Node(input))
	}
	op := n.Op
	if read, ok := op.(Consumer); ok {
		read.Read = c.read(read.Read)
		if c.ctes[read.CTE.ID] != nil {
			read.From = scalar.Map(read.From, c.Col)
		}
		op = read
	}
	return New(op.Remap(Mapper{ColFunc: c.Col, ExprFunc: c.Expr, CTEFunc: c.cte}), inputs...)
}

func (c *Copier) define(old *CTE, definition *Node) {
	fresh := c.columns.NewCTE(old.Name, definition)
	fresh.Materialization = old.Materialization
	c.ctes[old.ID] = fresh
}

func (c *Copier) cte(old *CTE) *CTE {
	if fresh := c.ctes[old.ID]; fresh != nil {
		return fresh
	}
	return old
}
