package validate

import (
	"fmt"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// Observer returns Observe, followed by next unless that is nil.
func Observer(next rules.Observer) rules.Observer {
	return func(e rules.Event) {
		Observe(e)
		if next != nil {
			next(e)
		}
	}
}

// Observe is a rules.Observer that ends the optimization, naming the pass or rule, when one makes something malformed.
func Observe(e rules.Event) {
	var err error
	switch {
	case e.Kind == rules.Finished && e.Query != nil:
		err = Query(e.Query)
	case e.Kind == rules.Fired && e.Result != nil:
		err = yielded(e.Columns, e.Result)
	case e.After != nil:
		err = rewritten(e)
	}
	if err != nil {
		panic(rules.Abort{Err: &rules.Error{Rule: e.Rule.Name(), Err: err}})
	}
}

// rewritten checks that what a rewrite returned can stand for the node that it was called on.
func rewritten(e rules.Event) error {
	old := map[*logical.Node]bool{}
	for _, input := range e.Before.Inputs {
		old[input] = true
		for _, below := range input.Inputs {
			old[below] = true
		}
	}
	if err := newNodes(e.Columns, e.After, old); err != nil {
		return err
	}
	if err := provided(e.Columns, e.Live, e.After.Props().Cols); err != nil {
		return fmt.Errorf("%s stands for a node whose %w", e.After.Op.Name(), err)
	}
	return provided(e.Columns, e.After.Props().Outer, e.Before.Props().Outer)
}

func newNodes(columns *logical.Columns, n *logical.Node, old map[*logical.Node]bool) error {
	if old[n] {
		return nil
	}
	var inputs []*logical.Props
	for _, input := range n.Inputs {
		if err := newNodes(columns, input, old); err != nil {
			return err
		}
		inputs = append(inputs, input.Props())
	}
	if err := typedOperator(columns, n.Op, inputs); err != nil {
		return fmt.Errorf("%s: %w", n.Op.Name(), err)
	}
	return nil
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
	if err := typedOperator(columns, e.Op, inputProps(e)); err != nil {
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
