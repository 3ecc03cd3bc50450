package join

import (
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/scalar"
)

// A class is a set of columns that inner joins make equal. Any two of its relations can be joined, on one equality.
type class struct {
	cols      scalar.ColSet
	relations joinorder.Set
	// written is the first of the equalities that made it, counted from 1.
	written int32
	// hub is the column that the equalities of a large class share.
	hub scalar.ColID
}

// maxWrittenClass is the largest class whose written equalities are kept where they fit. In a larger one, the
// equalities share a column: with a different one at each join, the search would ask every input for every order.
const maxWrittenClass = 8

type equality struct {
	cond *scalar.Expr
	a, b scalar.ColID
	next int32 // the class's next one, counted from 1
}

// addEquality takes cond for a class if it equates columns of two relations that are never padded below n.
func (t *tree) addEquality(n joinorder.Node, cond *scalar.Expr) bool {
	a, b, ok := cond.EquatedCols()
	if !ok {
		return false
	}
	left, right, padded := t.owner(a), t.owner(b), t.graph.Padded(n)
	if left < 0 || right < 0 || left == right || padded.Has(left) || padded.Has(right) {
		return false
	}
	t.cols[t.find(b)].parent = t.find(a)
	t.open = append(t.open, int32(len(t.equalities)))
	t.equalities = append(t.equalities, equality{cond: cond, a: a, b: b})
	return true
}

func (t *tree) find(id scalar.ColID) scalar.ColID {
	for c := &t.cols[id]; c.parent != id; c = &t.cols[id] {
		c.parent = t.cols[c.parent].parent
		id = c.parent
	}
	return id
}

// closeScope makes classes of the equalities in open[start:], which hold in the rows of n.
func (t *tree) closeScope(n joinorder.Node, start int) {
	first := len(t.classes)
	for _, i := range t.open[start:] {
		if root := &t.cols[t.find(t.equalities[i].a)]; root.class == 0 {
			t.classes = append(t.classes, class{})
			root.class = int32(len(t.classes))
		}
	}
	// Backwards, so that each class lists its equalities in the written order.
	for k := len(t.open) - 1; k >= start; k-- {
		e := &t.equalities[t.open[k]]
		number := t.cols[t.find(e.a)].class
		c := &t.classes[number-1]
		c.cols, c.relations = c.cols.With(e.a).With(e.b), c.relations.With(t.owner(e.a)).With(t.owner(e.b))
		t.cols[e.a].class, t.cols[e.b].class = number, number
		e.next, c.written = c.written, t.open[k]+1
	}
	t.open = t.open[:start]
	for _, c := range t.classes[first:] {
		t.graph.Equate(n, c.relations)
		for id := range c.cols.All() {
			t.cols[id].sources = t.cols[id].sources.Union(c.relations)
		}
	}
}

// appendEqualities appends what makes the columns of c equal across two inputs that both have some. One equality is
// enough, except that a relation's own columns are not yet equal until it meets a second relation of the class.
func (t *tree) appendEqualities(conds []*scalar.Expr, c *class, left, right joinorder.Set) []*scalar.Expr {
	cond, l, r := t.equalityAcross(c, left, right)
	conds = append(conds, cond)
	if c.cols.Len() == c.relations.Len() {
		return conds
	}
	for id := range c.cols.All() {
		switch owner := t.owner(id); {
		case id == l || id == r:
		case left.Has(owner) && left.Intersect(c.relations).Len() == 1:
			conds = append(conds, t.equate(id, r))
		case right.Has(owner) && right.Intersect(c.relations).Len() == 1:
			conds = append(conds, t.equate(l, id))
		}
	}
	return conds
}

// equalityAcross returns an equality of c between two inputs, a written one if there is one, and its column in each.
func (t *tree) equalityAcross(c *class, left, right joinorder.Set) (cond *scalar.Expr, l, r scalar.ColID) {
	if c.relations.Len() > maxWrittenClass {
		switch hub := t.owner(c.hub); {
		case hub >= 0 && right.Has(hub):
			l, r = t.memberIn(c, left), c.hub
		case hub >= 0 && left.Has(hub):
			l, r = c.hub, t.memberIn(c, right)
		default:
			l, r = t.memberIn(c, left), t.memberIn(c, right)
			c.hub = l
		}
		return t.equate(l, r), l, r
	}
	for i := c.written; i != 0; i = t.equalities[i-1].next {
		e := &t.equalities[i-1]
		if l, r = e.a, e.b; !left.Has(t.owner(l)) {
			l, r = r, l
		}
		if left.Has(t.owner(l)) && right.Has(t.owner(r)) {
			return e.cond, l, r
		}
	}
	l, r = t.memberIn(c, left), t.memberIn(c, right)
	return t.equate(l, r), l, r
}

func (t *tree) memberIn(c *class, relations joinorder.Set) scalar.ColID {
	for id := range c.cols.All() {
		if relations.Has(t.owner(id)) {
			return id
		}
	}
	return 0
}

func (t *tree) equate(a, b scalar.ColID) *scalar.Expr {
	return scalar.Eq(t.columns.Ref(a), t.columns.Ref(b))
}
