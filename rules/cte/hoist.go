package cte

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// hoist moves a nested anchor to the top of the query, where it stands in the way of no limit and no join order.
// A definition that is evaluated anew for each outer row or each round of a recursion stays where it is.
var hoist = rules.Switch("HoistCTE").Doc("Move a nested CTE to the top of the query")

var prepare = rules.Pass("PrepareCTEs", func(c *rules.Context, q *logical.Query) error {
	if c.Columns.CTEs() == 0 {
		return nil
	}
	state := rules.State[planning](c)
	state.ownReads, state.ownCTEs = c.Columns.NewRead(), c.Columns.CTEs()
	h := hoister{c: c, moved: map[logical.ID]*logical.CTE{}}
	root := h.lift(q.Root, true)
	if h.fired {
		for _, cte := range slices.Backward(h.anchors) {
			root = logical.New(logical.With{CTE: cte}, cte.Definition, root)
		}
		q.Root = root
	}
	return nil
})

type hoister struct {
	c *rules.Context
	// anchors are the lifted CTEs, each after those that it reads.
	anchors []*logical.CTE
	// moved has each CTE with its definition as it now is.
	moved map[logical.ID]*logical.CTE
	fired bool
}

// lift returns n without the anchors that can stand at the top. atTop says that n stands there already.
func (h *hoister) lift(n *logical.Node, atTop bool) *logical.Node {
	switch op := n.Op.(type) {
	case logical.With:
		if atTop || !n.Inputs[0].Props().Traits.Has(scalar.SideEffects) && h.c.Enabled(hoist) {
			if !atTop {
				h.c.Fire(hoist)
				h.fired = true
			}
			cte := h.redefine(op.CTE, h.lift(n.Inputs[0], false))
			h.anchors = append(h.anchors, cte)
			return h.lift(n.Inputs[1], atTop)
		}
		return h.relink(n)
	case logical.Consumer:
		return h.relink(n)
	}
	return n.MapInputs(func(input *logical.Node) *logical.Node {
		if input != n.Inputs[0] && logical.RepeatsInput(n.Op, 1) {
			return h.relink(input)
		}
		return h.lift(input, false)
	})
}

// relink points the consumers in n at the CTEs' new definitions, and lifts nothing.
func (h *hoister) relink(n *logical.Node) *logical.Node {
	switch op := n.Op.(type) {
	case logical.With:
		cte := h.redefine(op.CTE, h.relink(n.Inputs[0]))
		return logical.New(logical.With{CTE: cte}, cte.Definition, h.relink(n.Inputs[1]))
	case logical.Consumer:
		if cte := h.moved[op.CTE.ID]; cte != op.CTE {
			op.CTE = cte
			return logical.New(op)
		}
	}
	return n.MapInputs(h.relink)
}

func (h *hoister) redefine(cte *logical.CTE, definition *logical.Node) *logical.CTE {
	if definition != cte.Definition {
		changed := *cte
		changed.Definition, cte = definition, &changed
	}
	h.moved[cte.ID] = cte
	return cte
}
