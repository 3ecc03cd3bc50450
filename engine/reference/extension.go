package reference

import (
	"errors"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Extension runs an operator that is defined elsewhere, on one worker. It yields rows that have at least the node's
// Cols until yield returns false. For an operator that is not its own it returns errors.ErrUnsupported.
type Extension func(step *Step, yield func(*Row) bool) error

// Step is one worker's part in one evaluation of a node.
type Step struct {
	Node   *physical.Node
	Worker int
	// Inputs are this worker's partitions of the node's inputs.
	Inputs []Rows

	scope *scope
}

// Row returns a new row. Without columns it serves to evaluate expressions of parameters and outer columns.
func (s *Step) Row(cols []scalar.ColID, values []scalar.Value) *Row { return s.scope.row(cols, values) }

// Scan reads a table, and returns each worker's partition of it. A node must pass the same scan every time.
func (s *Step) Scan(scan logical.Scan) []Rows {
	t := s.scope.loaded(s.scope.physical[s.Node], scan, scalar.Cols(scan.Cols...), nil)
	parts := make([]Rows, s.scope.workers)
	for worker := range parts {
		parts[worker] = s.scope.read(t, t.rows, worker)
	}
	return parts
}

func extended(step *Step) Rows {
	return func(yield func(*Row) bool) {
		for _, run := range step.scope.Extensions {
			if err := run(step, yield); !errors.Is(err, errors.ErrUnsupported) {
				check(err)
				return
			}
		}
		failf("the reference engine has no extension that runs %s", step.Node.Op.Name())
	}
}
