package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// arms collects the simplified inputs of a union.
type arms struct {
	inputs []*logical.Node
	from   [][]scalar.ColID
}

func (z *normalizer) simplifyUnion(n *logical.Node, op logical.UnionAll) *logical.Node {
	a := arms{make([]*logical.Node, 0, len(n.Inputs)), make([][]scalar.ColID, 0, len(n.Inputs))}
	for i, input := range n.Inputs {
		z.addArm(&a, input, op.From[i])
	}
	switch len(a.inputs) {
	case 0:
		return logical.New(logical.Values{Cols: op.Cols})
	case 1:
		return z.renamed(a.inputs[0], op.Cols, a.from[0], scalar.ColSet{})
	}
	return rebuild(n, logical.UnionAll{Cols: op.Cols, From: a.from}, a.inputs...)
}

// addArm merges nested unions on the way down, where each arm is handled once however deep it lies.
func (z *normalizer) addArm(a *arms, n *logical.Node, from []scalar.ColID) {
	if nested, ok := n.Op.(logical.UnionAll); ok && z.Fire(mergeUnions) {
		positions := make([]int, len(from))
		for k, col := range from {
			positions[k] = slices.Index(nested.Cols, col)
		}
		for i, input := range n.Inputs {
			z.addArm(a, input, pick(nested.From[i], positions))
		}
		return
	}
	n = z.unordered(n)
	if isEmpty(n) && z.Fire(propagateEmpty) {
		return
	}
	if _, nested := n.Op.(logical.UnionAll); nested && z.Enabled(mergeUnions) {
		z.untidy = true
	}
	a.inputs, a.from = append(a.inputs, n), append(a.from, z.mapper.Cols(from))
}

// renamed returns input with its column from[i] as cols[i], and the columns in pass.
func (z *normalizer) renamed(input *logical.Node, cols, from []scalar.ColID, pass scalar.ColSet) *logical.Node {
	items := make([]logical.Item, len(cols))
	for i, col := range cols {
		items[i] = logical.Item{Col: col, Expr: z.Columns.Ref(from[i])}
	}
	return z.project(z.tidyProject(logical.Project{Pass: pass, Items: items}, input))
}
