package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// is reports whether n's operator is a T.
func is[T logical.Operator](n *logical.Node) bool {
	_, ok := n.Op.(T)
	return ok
}

func hasEffects(n *logical.Node) bool { return n.Props().Traits.Has(scalar.SideEffects) }

// withInputs returns n's operator over the given inputs: n itself if they are its own.
func withInputs(n *logical.Node, inputs ...*logical.Node) *logical.Node {
	if slices.Equal(n.Inputs, inputs) {
		return n
	}
	return logical.New(n.Op, inputs...)
}

// rebuild returns op over inputs: n itself if that is what n is.
func rebuild(n *logical.Node, op logical.Operator, inputs ...*logical.Node) *logical.Node {
	if slices.Equal(n.Inputs, inputs) && op.Equal(n.Op) {
		return n
	}
	return logical.New(op, inputs...)
}

// filter returns input under conds, which join those of a filter that is there already unless those have side effects.
func filter(input *logical.Node, conds ...*scalar.Expr) *logical.Node {
	if len(conds) == 0 {
		return input
	}
	if below, ok := input.Op.(logical.Filter); ok && !scalar.TraitsOf(below.Conds...).Has(scalar.SideEffects) {
		conds, input = slices.Concat(below.Conds, conds), input.Inputs[0]
	}
	return logical.New(logical.Filter{Conds: conds}, input)
}

// extend returns input with more columns.
func extend(input *logical.Node, items ...logical.Item) *logical.Node {
	if len(items) == 0 {
		return input
	}
	return logical.New(logical.Project{Pass: input.Props().Cols, Items: items}, input)
}

// compute returns input with a column that holds e.
func (z *normalizer) compute(input *logical.Node, name string, e *scalar.Expr) (*logical.Node, scalar.ColID) {
	if input.Props().Cols.Has(e.Col()) {
		return input, e.Col()
	}
	col := z.Columns.New(name, e.Type())
	return extend(input, logical.Item{Col: col, Expr: e}), col
}

// pad returns input with NULL in the given columns.
func pad(columns *logical.Columns, input *logical.Node, cols scalar.ColSet) *logical.Node {
	items := make([]logical.Item, 0, cols.Len())
	for col := range cols.All() {
		items = append(items, logical.Item{Col: col, Expr: null(columns.Get(col).Type())})
	}
	return extend(input, items...)
}

// oneRow returns the relation of a SELECT with no FROM.
func oneRow() *logical.Node { return logical.New(logical.Values{Rows: [][]*scalar.Expr{nil}}) }

func isOneRow(n *logical.Node) bool {
	values, ok := n.Op.(logical.Values)
	return ok && len(values.Rows) == 1 && len(values.Cols) == 0
}

func isEmpty(n *logical.Node) bool {
	values, ok := n.Op.(logical.Values)
	return ok && len(values.Rows) == 0
}

// partition returns the elements that pass the test and those that do not, each in order.
func partition[E any](list []E, test func(E) bool) (yes, no []E) {
	for i, e := range list {
		switch passes := test(e); {
		case passes && len(no) == 0:
			yes = list[: i+1 : i+1]
		case passes:
			yes = append(yes, e)
		case len(yes) == 0:
			no = list[: i+1 : i+1]
		default:
			no = append(no, e)
		}
	}
	return yes, no
}

// concat is slices.Concat that shares a list when the other is empty.
func concat[E any](a, b []E) []E {
	switch {
	case len(a) == 0:
		return slices.Clip(b)
	case len(b) == 0:
		return slices.Clip(a)
	}
	return slices.Concat(a, b)
}

// pick returns the elements at the given positions.
func pick[E any](list []E, positions []int) []E {
	picked := make([]E, len(positions))
	for i, at := range positions {
		picked[i] = list[at]
	}
	return picked
}
