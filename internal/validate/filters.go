package validate

import (
	"errors"
	"fmt"

	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// runtimeFilters checks that each filter names one node that publishes, and has a column of its own for some key of that.
func runtimeFilters(p *physical.Plan) (err error) {
	keys := map[int]int{}
	for n := range p.Root.All() {
		if n.Publishes == 0 {
			continue
		}
		if keys[n.Publishes] != 0 {
			return fmt.Errorf("two nodes publish #%d", n.Publishes)
		}
		switch op := n.Op.(type) {
		case physical.TopN:
			keys[n.Publishes] = 1
		case physical.HashJoin:
			if op.DropsUnmatched() {
				keys[n.Publishes] = len(op.FilterKeys(nil, n.Inputs[0].Cols, n.Inputs[1].Cols))
			}
		}
	}
	for n := range p.Root.All() {
		for _, filter := range n.Filters {
			if len(filter.AnyOf) == 0 {
				return fmt.Errorf("a filter of %s has no test", n.Op.Name())
			}
			for _, test := range filter.AnyOf {
				cols := test.Cols.Used()
				if len(cols) == 0 || len(test.Cols) != keys[test.Source] {
					return fmt.Errorf("a filter of %s does not match what is published as #%d", n.Op.Name(), test.Source)
				}
				err = errors.Join(err, provided(p.Columns, scalar.Cols(cols...), n.Cols))
			}
		}
	}
	return err
}
