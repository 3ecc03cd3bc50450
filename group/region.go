package group

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Region is a tree of joins over groups.
type Region = logical.Region[*Group]

// Region returns the joins from e down, derived once, or nil if e is neither a join that can move nor a filter of one.
//
// The right side of any join but a plain inner one is a single input, with that join as its Edge. Such a join only acts
// on each row of its left side, so any order of the inputs that gives each condition its columns has the same rows.
func (e *Expr) Region() *Region {
	if e.region == nil && e.Joins() {
		e.region = new(Region)
		e.region.Flatten(e.Op, e.Inputs, open)
		e.region.Relate()
	}
	return e.region
}

// Joins reports whether e has a Region.
func (e *Expr) Joins() bool {
	switch op := e.Op.(type) {
	case logical.Join:
		return op.Kind != logical.FullJoin && op.Movable()
	case logical.Apply:
		return op.Movable() && !e.Inputs[1].Props.Traits.Has(scalar.Volatile)
	case logical.Filter:
		return e.Inputs[0].Exprs[0].Joins() && !scalar.TraitsOf(op.Conds...).Has(scalar.Volatile)
	}
	return false
}

func open(g *Group, optional bool) (logical.Operator, []*Group, *logical.Props) {
	if first := g.Exprs[0]; !optional && first.Joins() {
		return first.Op, first.Inputs, nil
	}
	return nil, nil, g.Props
}
