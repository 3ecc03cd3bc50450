package measure

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

type counter struct {
	db      engine.Database
	plan    *physical.Plan
	params  []scalar.Value
	timeout time.Duration

	counted  map[*physical.Node]physical.Measurement
	failures []error
}

// place is what a subplan needs of the plan around it.
type place struct {
	// hosts are the Sequences and Applies in whose second input it lies, outermost first.
	hosts []*physical.Node
	runs  int64
}

// visit counts the nodes of a subplan, inputs first.
func (c *counter) visit(ctx context.Context, n *physical.Node, at place) {
	for i, input := range n.Inputs {
		if below, ok := c.placeOf(n, i, at); ok {
			c.visit(ctx, input, below)
		}
	}
	// To count what a limit cuts short is to do the very work that the plan avoids.
	if n.RowGoal > 0 || n.Props.Traits.Has(scalar.Volatile) || ctx.Err() != nil {
		return
	}
	if yieldsLastInput(n.Op) {
		if m, ok := c.counted[n.Inputs[len(n.Inputs)-1]]; ok {
			c.counted[n] = m
		}
		return
	}
	part := *c.plan
	part.Root, part.Output, part.Order = at.around(n), nil, nil
	statement, err := sqlgen.Generate(&part, c.db.Dialect(), c.params...)
	if err != nil {
		return // it cannot stand alone
	}
	rows, err := c.count(ctx, statement)
	if err != nil {
		c.failures = append(c.failures, fmt.Errorf("%s: %w", n.Op.Name(), err))
		return
	}
	c.counted[n] = physical.Measurement{Rows: rows, Runs: at.runs}
}

// placeOf returns the place of one of n's inputs. It is false if there is no telling which rows that input runs for.
func (c *counter) placeOf(n *physical.Node, input int, at place) (place, bool) {
	if input == 0 {
		return at, true
	}
	hosts := append(slices.Clip(at.hosts), n)
	switch op := n.Op.(type) {
	case physical.Sequence:
		if !n.Inputs[0].Props.Traits.Has(scalar.Volatile) {
			at.hosts = hosts
		}
	case physical.Apply:
		left, ok := c.counted[n.Inputs[0]]
		return place{hosts, left.Rows}, ok && physical.Gates(op.Join, n.Inputs[1].Props.Cols) == nil
	case physical.RecursiveUnion:
		return at, false
	}
	return at, true
}

// yieldsLastInput reports whether an operator has one row for each of its last input's.
func yieldsLastInput(op physical.Operator) bool {
	switch op.(type) {
	case physical.Project, physical.Sort, physical.Window, physical.CTEProducer, physical.Sequence:
		return true
	}
	return false
}

// around returns a plan that yields the rows of all n's runs.
func (p place) around(n *physical.Node) *physical.Node {
	for _, host := range slices.Backward(p.hosts) {
		outer := *host
		outer.Inputs, outer.Cols = []*physical.Node{host.Inputs[0], n}, scalar.ColSet{}
		if _, ok := host.Op.(physical.Apply); ok {
			outer.Op = physical.Apply{Apply: logical.Apply{Join: logical.Join{Kind: logical.InnerJoin}}}
		} else if !reads(n, host.Inputs[0].Op.(physical.CTEProducer).CTE) {
			continue
		}
		n = &outer
	}
	return n
}

func reads(root *physical.Node, cte *logical.CTE) bool {
	for n := range root.All() {
		if consumer, ok := n.Op.(physical.CTEConsumer); ok && consumer.CTE.ID == cte.ID {
			return true
		}
	}
	return false
}

func (c *counter) count(ctx context.Context, statement sqlgen.Statement) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	rows, err := engine.Collect(c.db.Run(ctx, enclosed("SELECT count(*) FROM (", statement, ") AS counted")))
	switch {
	case err == nil:
		return rows[0][0].Int(), nil
	case ctx.Err() != nil:
		return 0, fmt.Errorf("it was given up after %v", c.timeout.Round(100*time.Millisecond))
	}
	return 0, err
}
