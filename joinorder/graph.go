package joinorder

import "errors"

// Kind is a kind of join.
type Kind uint8

// The kinds of join. Write a right join as a left join with its inputs swapped.
const (
	Inner Kind = iota
	Left
	Full
	Semi
	Anti
)

// Node is a relation or a join of the written tree.
type Node int32

// Condition describes the whole predicate of a join that is not inner.
type Condition struct {
	// Relations are those whose columns the predicate reads.
	Relations Set
	// RejectsNulls are those whose columns cannot all be NULL when the predicate holds. Leaving one out is safe,
	// and forbids some orders.
	RejectsNulls Set
}

// Graph holds the joins of one query. Build it bottom-up, as written: the last node is the root, and a node gets its
// predicates before it becomes an input. The zero value is empty. A mistake in building is reported by [Search.Run].
type Graph struct {
	nodes     []node
	neighbors []Set       // by relation: those that one predicate or class links it to
	links     []link      // the edges between two relations, without those of classes
	classes   []Set       // the equivalence classes of more than two relations
	hyper     []hyperedge // the edges that need more than two relations
	ordered   []Node      // the joins that are not inner
	component forest      // by relation: its parent in a union-find forest
	pending   []hyperedge // edges that have not yet merged two components
	clusters  []Set       // the sets that must be subtrees
	err       error
}

type node struct {
	kind        Kind
	left, right Node // -1 for a relation
	used        bool // it is an input of some join
	relations   Set
	padded      Set // the relations that a join at or below it pads with NULLs or hides
	anchor      Set // the least that stands for the node in a cross product
	filtered    Set // what its filters and classes need
	rejects     Set
	// A join that is not inner runs where its inputs first hold needsLeft and needsRight, together needs.
	needs, needsLeft, needsRight Set
}

type link struct{ a, b int32 }

// A hyperedge lets a superset of left join a superset of right.
type hyperedge struct{ left, right Set }

var (
	errInputReused  = errors.New("joinorder: a node that is already a join's input got another join or predicate")
	errOutOfReach   = errors.New("joinorder: a predicate reads a relation that is not below its node")
	errPaddedMember = errors.New("joinorder: an equivalence class has a relation that a join below pads or hides")
	errNoRoot       = errors.New("joinorder: the last node does not join all relations")
)

// Reset empties the graph and keeps its memory.
func (g *Graph) Reset() {
	*g = Graph{
		nodes: g.nodes[:0], neighbors: g.neighbors[:0], links: g.links[:0], classes: g.classes[:0],
		hyper: g.hyper[:0], ordered: g.ordered[:0], component: g.component[:0], pending: g.pending[:0],
	}
}

// size returns the number of relations.
func (g *Graph) size() int { return len(g.neighbors) }

// Relations returns the relations at or below n.
func (g *Graph) Relations(n Node) Set { return g.nodes[n].relations }

// Relation adds a relation. Relations are numbered from zero in the order of these calls.
func (g *Graph) Relation() Node {
	r := g.size()
	g.neighbors = append(g.neighbors, Set{})
	g.component = append(g.component, int32(r))
	self := Set{}.With(r)
	return g.add(node{left: -1, right: -1, relations: self, anchor: self})
}

// Inner adds an inner join. It is a cross product until [Graph.Filter] or [Graph.Equate] gives it predicates.
func (g *Graph) Inner(left, right Node) Node { return g.add(g.combine(Inner, left, right)) }

// Join adds a join of any kind, whose predicate is not split. Prefer [Graph.Inner] for inner joins: their conjuncts
// can move apart.
func (g *Graph) Join(kind Kind, left, right Node, on Condition) Node {
	if kind == Inner {
		n := g.Inner(left, right)
		g.Filter(n, on.Relations)
		return n
	}
	j := g.combine(kind, left, right)
	g.check(on.Relations.SubsetOf(j.relations), errOutOfReach)
	j.rejects = on.RejectsNulls
	j.needsLeft = g.eligibility(left, on.Relations, operand{kind, kind == Full, j.rejects})
	j.needsRight = g.eligibility(right, on.Relations, operand{kind, true, j.rejects})
	j.needs = j.needsLeft.Union(j.needsRight)

	j.padded = j.padded.Union(g.Relations(right))
	g.connectScope(right)
	if kind == Full {
		j.padded = j.relations
		g.connectScope(left)
	}
	g.addEdge(j.needsLeft, j.needsRight)
	n := g.add(j)
	g.ordered = append(g.ordered, n)
	if kind == Full {
		g.nodes[n].anchor = g.widen(n, j.needs, operand{kind: Inner})
	}
	return n
}

// Filter adds a predicate on the rows of n, which reads the given relations: one conjunct of an inner join's
// condition, or of a WHERE clause above any node.
//
// It returns the relations that must be joined before the predicate applies. Apply it to the relation if there is only
// one, and otherwise at the join that [Join.Completes] them: as part of the condition if that is an inner join, and
// to its result if not.
func (g *Graph) Filter(n Node, relations Set) (needs Set) {
	at := g.open(n, relations)
	if g.err != nil {
		return relations
	}
	if needs = relations; needs.Empty() {
		needs = at.anchor
	}
	needs = g.widen(n, needs, operand{kind: Inner})
	at.filtered = at.filtered.Union(needs)
	switch size := needs.Len(); {
	case size == 2:
		first := Set{}.With(needs.First())
		g.addEdge(first, needs.Minus(first))
	case size > 2:
		g.pending = append(g.pending, hyperedge{left: needs})
		if left := needs.Intersect(g.Relations(at.left)); at.kind == Inner && left != needs && !left.Empty() {
			g.hyper = append(g.hyper, hyperedge{left, needs.Minus(left)})
		}
	}
	return needs
}

// Equate says that, in the rows of n, a column of each of the relations is equal, so that any two of them can be
// joined. None may be among [Graph.Padded]. Apply one equality at each join that has members on both sides.
func (g *Graph) Equate(n Node, relations Set) {
	at := g.open(n, relations)
	g.check(!relations.Intersects(at.padded), errPaddedMember)
	if g.err != nil || relations.Len() <= 2 {
		g.Filter(n, relations)
		return
	}
	at.filtered = at.filtered.Union(relations)
	g.addClass(relations)
}

func (g *Graph) add(n node) Node {
	g.nodes = append(g.nodes, n)
	return Node(len(g.nodes) - 1)
}

func (g *Graph) combine(kind Kind, left, right Node) node {
	l, r := &g.nodes[left], &g.nodes[right]
	g.check(!l.used && !r.used && left != right, errInputReused)
	l.used, r.used = true, true
	return node{
		kind: kind, left: left, right: right,
		relations: l.relations.Union(r.relations), padded: l.padded.Union(r.padded), anchor: l.anchor,
	}
}

// open returns a node that is about to get a predicate on the relations.
func (g *Graph) open(n Node, relations Set) *node {
	at := &g.nodes[n]
	g.check(!at.used, errInputReused)
	g.check(relations.SubsetOf(at.relations), errOutOfReach)
	return at
}

func (g *Graph) check(ok bool, err error) {
	if !ok && g.err == nil {
		g.err = err
	}
}

func (g *Graph) root() Node { return Node(len(g.nodes) - 1) }

// finish readies the graph for a search.
func (g *Graph) finish() error {
	g.check(g.size() > 0 && g.Relations(g.root()).Len() == g.size(), errNoRoot)
	if g.err == nil {
		g.connectScope(g.root())
	}
	return g.err
}
