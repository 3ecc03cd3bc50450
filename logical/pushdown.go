package logical

import "github.com/weir/weir/scalar"

// FilterPasser is an Operator that lets conditions through to its inputs. Without it none pass.
type FilterPasser interface {
	// PassFilter returns the input that can be filtered by cond, as it is written, in place of the output.
	PassFilter(cond *scalar.Expr, inputs []*Props) (input int, ok bool)
}

// ColumnPruner is an Operator whose inputs may lose or gain columns. Without it they keep just the columns they have.
type ColumnPruner interface {
	// InputNeeds returns the input columns that it needs, besides those it Reads, to yield the given output columns.
	InputNeeds(output scalar.ColSet) scalar.ColSet
}

// OutputPruner is an Operator without inputs that can leave out columns. Without it, it keeps them all.
type OutputPruner interface {
	// PruneOutput returns an operator with the same rows and at least the given columns.
	PruneOutput(needed scalar.ColSet) Operator
}
