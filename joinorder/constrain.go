package joinorder

// Together requires that some subtree join exactly the given relations. [Search.Run] returns [ErrIncomplete] if it
// finds no valid tree that does.
func (g *Graph) Together(relations Set) { g.clusters = append(g.clusters, relations) }

// Cross lets two relations be joined though no predicate links them. Call it once the graph is built. It does nothing
// where some join is not inner, since a cross product could then move a relation into a side that is padded or hidden.
func (g *Graph) Cross(a, b int) {
	if len(g.ordered) == 0 {
		g.addEdge(SetOf(a), SetOf(b))
		// The heuristics do not try every pair of a large class.
		g.links = append(g.links, link{int32(a), int32(b)})
	}
}

// splitsCluster reports whether a join of the relations would keep some cluster from being a subtree.
func (g *Graph) splitsCluster(relations Set) bool {
	for _, cluster := range g.clusters {
		if relations.Intersects(cluster) && !relations.SubsetOf(cluster) && !cluster.SubsetOf(relations) {
			return true
		}
	}
	return false
}
