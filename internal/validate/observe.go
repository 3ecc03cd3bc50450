package validate

import (
	"fmt"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// Observe is a rules.Observer that ends the optimization, naming the pass or rule, when one makes something malformed.
func Observe(e rules.Event) {
	var err error
	switch {
	case e.Kind == rules.Finished && e.Query != nil:
		err = Query(e.Query)
	case e.Kind == rules.Fired && e.Result != nil:
		err = yielded(e.Columns, e.Result)
	}
	if err != nil {
		panic(rules.Abort{Err: &rules.Error{Rule: e.Rule.Name(), Err: err}})
	}
}

// yielded checks that an expression can stand for its group.
func yielded(columns *logical.Columns, e *group.Expr) error {
	if err := made(columns, e, map[*group.Expr]bool{}); err != nil {
		return err
	}
	own, derived := e.Group.Props, logical.Derive(e.Op, inputProps(e)...)
	if err := provided(columns, own.Cols, derived.Cols); err != nil {
		return fmt.Errorf("%s stands for a group whose %w", e.Op.Name(), err)
	}
	if err := provided(columns, derived.Outer, own.Outer); err != nil {
		return fmt.Errorf("under %s, %w", e.Op.Name(), err)
	}
	return nil
}

// made checks an expression, and those below it that the same call of a rule has added.
func made(columns *logical.Columns, e *group.Expr, seen map[*group.Expr]bool) error {
	seen[e] = true
	for _, input := range e.Inputs {
		if first := input.Exprs[0]; first.From == e.From && first.Rule == e.Rule && !seen[first] {
			if err := made(columns, first, seen); err != nil {
				return err
			}
		}
	}
	if err := operator(columns, e.Op, inputProps(e)); err != nil {
		return fmt.Errorf("%s: %w", e.Op.Name(), err)
	}
	return nil
}

func inputProps(e *group.Expr) []*logical.Props {
	props := make([]*logical.Props, len(e.Inputs))
	for i, input := range e.Inputs {
		props[i] = input.Props
	}
	return props
}
