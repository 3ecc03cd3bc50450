package physical

import "github.com/weir/weir/logical"

// Modify changes a table, from the first worker.
type Modify struct{ logical.Modify }

// Lock locks rows, from the first worker.
type Lock struct{ logical.Lock }

// SampleScan reads some rows of a table, and yields them on the first worker.
type SampleScan struct{ logical.Sample }

// Name implements Operator.
func (SampleScan) Name() string { return "SampleScan" }

// Writes reports whether the plan changes any table.
func (p *Plan) Writes() bool { return p.Root.Writes() }

// Writes reports whether n, or a node below it, is a Modify.
func (n *Node) Writes() bool {
	for below := range n.All() {
		if _, ok := below.Op.(Modify); ok {
			return true
		}
	}
	return false
}
