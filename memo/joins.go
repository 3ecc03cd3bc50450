package memo

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// maxJoined is the most inputs of a join that is recognized in any spelling. Comparing two takes linear time, and
// no rule can permute so many.
const maxJoined = 64

// setShape sums the hashes of the inputs of e's region, which no order changes, and returns how many there are.
func (m *Memo) setShape(e *group.Expr) (joined int32) {
	if !e.Joins() {
		return 1
	}
	join, isJoin := e.Op.(logical.Join)
	for i, input := range e.Inputs {
		if first := input.Exprs[0]; first.Shape != 0 && (i == 0 || isJoin && join.Kind == logical.InnerJoin) {
			e.Shape, joined = e.Shape+first.Shape, joined+m.joined[input.ID-1]
		} else {
			e.Shape, joined = e.Shape+scalar.Hash(input.ID).Add(0), joined+1
		}
	}
	return min(joined, maxJoined+1)
}

// sameJoins returns the group that joins the inputs of e on the same conditions, or nil.
func (m *Memo) sameJoins(e *group.Expr) *group.Group {
	for old := range m.joins.all(e.Shape) {
		// A filter has the shape of its input.
		if !slices.Contains(e.Inputs, old.Group) && sameRegion(old.Region(), e.Region()) {
			return old.Group
		}
	}
	return nil
}

func isInnerJoin(op logical.Operator) bool {
	join, ok := op.(logical.Join)
	return ok && join.Kind == logical.InnerJoin
}

// standIn returns an inner join of e's group that differs from e only in how its conditions are spelled, once there are
// enough of those. Rules that move equalities from join to join would otherwise make every choice and order of them.
func (m *Memo) standIn(hash scalar.Hash, e *group.Expr) *group.Expr {
	const maxSpellings = 2
	if e.Shape == 0 || !isInnerJoin(e.Op) {
		return nil
	}
	spellings := 0
	for old := range m.exprs.all(hash) {
		if old.Group == e.Group && slices.Equal(old.Inputs, e.Inputs) && isInnerJoin(old.Op) && !old.Superseded {
			spellings++
			if spellings >= maxSpellings && sameRegion(old.Region(), e.Region()) {
				return old
			}
		}
	}
	return nil
}

func sameRegion(a, b *group.Region) bool {
	if len(a.Inputs) != len(b.Inputs) || a.Classes.Len() != b.Classes.Len() || !hasConds(a, b) || !hasConds(b, a) {
		return false
	}
	for class := range a.Classes.Len() {
		members := a.Classes.Members(class)
		if !slices.Equal(members, b.Classes.Members(b.Classes.Of(members[0]))) {
			return false
		}
	}
	// An input without columns may stand several times.
	unmatched := append(make([]*group.Group, 0, maxJoined), b.Inputs...)
	for i, input := range a.Inputs {
		k := slices.Index(unmatched, input)
		if k < 0 || !sameEdge(a.Edge(i), b.Edge(k)) {
			return false
		}
		unmatched[k] = nil
	}
	return true
}

func hasConds(r, of *group.Region) bool {
	return !slices.ContainsFunc(of.Conds, func(want logical.Cond) bool {
		return !slices.ContainsFunc(r.Conds, func(have logical.Cond) bool { return have.Expr.Equal(want.Expr) })
	})
}

func sameEdge(a, b *logical.Step) bool {
	return a == b || a != nil && b != nil && a.Lateral == b.Lateral && a.Op.Equal(b.Op)
}
