package logical

import (
	"fmt"

	"github.com/weir/weir/scalar"
)

// Recur is a recursive CTE with UNION ALL. It yields the rows of b, then those that step makes of them, then those
// that it makes of these, until there are none. Step must read previous once, and not in a subquery.
func (b Builder) Recur(step func(previous Builder) Builder) Builder { return b.recur(step, false) }

// RecurDistinct is [Builder.Recur] with UNION: it drops each row that has been yielded before, so that cycles end.
func (b Builder) RecurDistinct(step func(previous Builder) Builder) Builder {
	return b.recur(step, true)
}

func (b Builder) recur(step func(Builder) Builder, distinct bool) Builder {
	return Builder{func(env environment) *stage {
		anchor, outputs := b.complete(env, SetOperationBoundary)
		work, reads := env.columns.NewCTE("recursion", nil), 0
		previous := Builder{func(inner environment) *stage {
			reads++
			if reads > 1 || inner.outer != env.outer {
				refuse("Recur: the step must read its input once, and not in a subquery")
			}
			read := env.columns.ReadWork(work, outputs)
			return stageOf(inner, New(read), outputNames(outputs), read.Cols)
		}}
		next, nextOutputs := step(previous).complete(env, SetOperationBoundary)
		op, node, err := env.columns.Recur(work, outputs, env.columns.armOf(next.node, nextOutputs), distinct)
		if err != nil {
			refuse("Recur: %w", err)
		}
		if reads == 0 {
			refuse("Recur: the step does not read its input")
		}
		return stageOf(env, New(op, anchor.node, node), outputNames(outputs), op.Union.Cols)
	}}
}

// ReadWork returns the read of a recursion's previous rows. Anchor is the output of its first input.
func (c *Columns) ReadWork(work *CTE, anchor []Output) WorkTable {
	cols := make([]scalar.ColID, len(anchor))
	for i, out := range anchor {
		cols[i] = c.New(out.Name, c.Get(out.Col).Type().Unsized())
	}
	return WorkTable{CTE: work, Cols: cols}
}

// Recur returns a recursion's operator, and its second input: the step, converted to the types of the anchor.
func (c *Columns) Recur(work *CTE, anchor []Output, step Arm, distinct bool) (Recursive, *Node, error) {
	if len(step.Values) != len(anchor) {
		return Recursive{}, nil, fmt.Errorf("the recursive term has %d columns, but the first term %d",
			len(step.Values), len(anchor))
	}
	union := UnionAll{Cols: c.ReadWork(work, anchor).Cols}
	anchorCols, types := make([]scalar.ColID, len(anchor)), make([]scalar.Type, len(anchor))
	for i, out := range anchor {
		anchorCols[i], types[i] = out.Col, c.Get(out.Col).Type()
	}
	node, stepCols, err := c.Conform(step, outputNames(anchor), types, scalar.Coerce)
	if err != nil {
		return Recursive{}, nil, fmt.Errorf("the recursive term must have the types of the first term: %w", err)
	}
	union.From = [][]scalar.ColID{anchorCols, stepCols}
	return Recursive{CTE: work, Union: union, Distinct: distinct}, node, nil
}
