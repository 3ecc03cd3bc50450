package validate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Plan checks a physical plan: every column is provided, every consumer has its producer, and the order and distribution
// that follow from the operators alone meet each operator's needs and each node's Required.
// An operator that is defined elsewhere is trusted to provide its node's columns and to meet its Required.
func Plan(p *physical.Plan) error {
	c := &checker{Plan: p, producers: map[logical.ID]*stream{}, recursions: map[logical.ID]bool{}}
	root, err := c.node(p.Root, scalar.ColSet{})
	if err != nil {
		return err
	}
	if err := runtimeFilters(p); err != nil {
		return err
	}
	for _, out := range p.Output {
		err = errors.Join(err, provided(p.Columns, scalar.Cols(out.Col), p.Root.Cols))
	}
	if err = errors.Join(err, c.sorted(root, p.Order), c.spread(root, single)); err != nil {
		return fmt.Errorf("result: %w", err)
	}
	return nil
}

type checker struct {
	*physical.Plan
	// producers and recursions are those that enclose the current node.
	producers  map[logical.ID]*stream
	recursions map[logical.ID]bool
}

func (c *checker) node(n *physical.Node, outer scalar.ColSet) (*stream, error) {
	inputs := make([]*stream, len(n.Inputs))
	for i := range n.Inputs {
		var err error
		if inputs[i], err = c.input(n, i, inputs[0], outer); err != nil {
			return nil, err
		}
	}
	out, err := c.derive(n, inputs)
	err = errors.Join(c.columns(n, outer), c.stored(n), err)
	if n.Props.Traits.Has(scalar.HasSubquery) {
		err = errors.Join(err, errors.New("an expression still holds a subquery"))
	}
	if err == nil {
		err = errors.Join(c.sorted(out, n.Required.Order), c.spread(out, n.Required.Distribution))
	}
	if err != nil {
		return nil, fmt.Errorf("%s (group %d): %w", n.Op.Name(), n.Group, err)
	}
	// What was required now holds, and may be stated in columns that mean more to the operators above.
	out.orders = append(slices.Clip(out.orders), n.Required.Order)
	out.spreads = append(slices.Clip(out.spreads), n.Required.Distribution)
	if n.SeenAs != nil {
		seen := *n
		seen.Props = n.SeenAs
		out = &stream{Node: &seen, orders: out.orders, spreads: out.spreads, ordered: out, same: out}
	}
	return out, nil
}

// input checks the i-th input of n, with what n and its first input bring into its reach.
func (c *checker) input(n *physical.Node, i int, first *stream, outer scalar.ColSet) (*stream, error) {
	if _, hosts := n.Op.(logical.Host); hosts && i > 0 {
		outer = outer.Union(first.Cols).Union(ownCols(n.Op))
	}
	if i == 1 {
		switch op := n.Op.(type) {
		case physical.Apply:
			outer = outer.Union(first.Cols)
		case physical.RecursiveUnion:
			c.recursions[op.CTE.ID] = true
			defer delete(c.recursions, op.CTE.ID)
		case physical.Sequence:
			producer, ok := first.Op.(physical.CTEProducer)
			if !ok {
				return nil, fmt.Errorf("a Sequence starts with a %s", first.Op.Name())
			}
			enclosing := c.producers[producer.CTE.ID]
			c.producers[producer.CTE.ID] = first
			defer func() { c.producers[producer.CTE.ID] = enclosing }()
		}
	}
	return c.node(n.Inputs[i], outer)
}

func (c *checker) stored(n *physical.Node) error {
	switch op := n.Op.(type) {
	case physical.WorkTableScan:
		if !c.recursions[op.CTE.ID] {
			return fmt.Errorf("%s is read outside its recursive step", op.CTE.Name)
		}
	case physical.CTEConsumer:
		if c.producers[op.CTE.ID] == nil {
			return fmt.Errorf("%s has no producer", op.CTE.Name)
		}
		producer := c.producers[op.CTE.ID].Op.(physical.CTEProducer)
		if producer.Variant != op.Variant {
			return fmt.Errorf("it reads variant %d of %s, whose producer is variant %d", op.Variant, op.CTE.Name, producer.Variant)
		}
		for i, col := range op.Cols {
			if n.Cols.Has(col) && !producer.Cols.Has(op.From[i]) {
				return fmt.Errorf("the producer of %s does not store column %s", op.CTE.Name, name(c.Columns, op.From[i]))
			}
		}
	}
	return nil
}

func (c *checker) columns(n *physical.Node, outer scalar.ColSet) error {
	var below scalar.ColSet
	var inputs []*logical.Props
	for _, input := range n.Inputs {
		below, inputs = below.Union(input.Cols), append(inputs, &logical.Props{Cols: input.Cols})
	}
	// own are the columns that an operator both defines and may read.
	var own, output scalar.ColSet
	switch op := n.Op.(type) {
	case physical.Sort, physical.Exchange, physical.CTEProducer:
		output = below
	case physical.Sequence:
		output = inputs[1].Cols
	case physical.Project:
		output = logical.Derive(op, inputs...).Cols.Minus(op.Pass.Minus(below))
	case physical.IndexScan:
		own, output = scalar.Cols(op.Cols...), scalar.Cols(op.Cols...)
	case physical.IndexRangeScan:
		own, output = scalar.Cols(op.Cols...), scalar.Cols(op.Cols...)
	case physical.IndexSkipScan:
		own, output = scalar.Cols(op.Cols...), scalar.Cols(op.Cols...)
	case physical.IndexRangeJoin:
		own = scalar.Cols(op.Scan.Cols...)
		output = logical.Derive(op, inputs[0], &logical.Props{Cols: own}).Cols
	case physical.SourceScan:
		own, output = scalar.Cols(op.Cols...), scalar.Cols(op.Cols...)
	case physical.SourceQuery:
		own, output = op.Root.Props().Cols, op.Root.Props().Cols
	case physical.IndexLookupJoin:
		own = scalar.Cols(op.Scan.Cols...)
		output = logical.Derive(op, inputs[0], &logical.Props{Cols: own}).Cols
	case physical.TopNAggregate:
		output = logical.Derive(op.Aggregate, inputs...).Cols
		own = output.Minus(op.Aggregate.Keys)
	default:
		if op, ok := op.(logical.Operator); ok && isBuiltIn(op) {
			output = logical.Derive(op, inputs...).Cols
		} else {
			own, output = n.Props.Cols.Union(n.Op.Reads().Minus(n.Props.Outer).Minus(propsCols(n.Inputs))), n.Cols
		}
	}
	return errors.Join(provided(c.Columns, n.Op.Reads(), below.Union(own).Union(outer)), provided(c.Columns, n.Cols, output))
}

func propsCols(nodes []*physical.Node) (cols scalar.ColSet) {
	for _, n := range nodes {
		cols = cols.Union(n.Props.Cols)
	}
	return cols
}

func isBuiltIn(op logical.Operator) bool {
	return reflect.TypeOf(op).PkgPath() == reflect.TypeFor[physical.Plan]().PkgPath()
}
