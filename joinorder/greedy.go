package joinorder

import "slices"

// maxClassClique is the largest equivalence class whose pairs all guide the heuristics. In a larger one, only the
// pairs with its smallest relation do.
const maxClassClique = 12

// candidateLinks returns the pairs of relations that the heuristics look at. They connect the graph.
func candidateLinks(s *Search) []link {
	links := slices.Clone(s.graph.links)
	for _, e := range s.graph.hyper {
		links = append(links, link{int32(e.left.First()), int32(e.right.First())})
	}
	for _, class := range s.graph.classes {
		smallest := class.First()
		for r := range class.All() {
			if s.Relation(r).Rows < s.Relation(smallest).Rows {
				smallest = r
			}
		}
		hubs := class
		if class.Len() > maxClassClique {
			hubs = Set{}.With(smallest)
		}
		for a := range hubs.All() {
			for b := range class.All() {
				if b > a || !hubs.Has(b) {
					links = append(links, link{int32(a), int32(b)})
				}
			}
		}
	}
	return links
}

func selectivity(j Join) float64 {
	if product := j.Left.Rows * j.Right.Rows; product > 0 {
		return j.Out.Rows / product
	}
	return 1
}

// A candidate is a link between two trees of the greedy forest.
type candidate struct {
	link
	// selectivity is measured when the link first allows a join, and reused as its trees grow: sizing every
	// candidate in every round would take a quadratic number of calls to the model.
	selectivity float64
	usable      bool
	// refused holds the trees that it last could not join.
	refused [2]*Plan
}

// greedy keeps making the join with the fewest rows (Fegaras, 1998). It returns nil if conflicts leave it no move.
func greedy(s *Search, links []link) *Plan {
	roots, trees := newForest(s.Len()), make([]*Plan, s.Len())
	for r := range trees {
		trees[r] = s.Relation(r)
	}
	candidates := make([]candidate, len(links))
	for i, l := range links {
		candidates[i].link = l
	}
	for left := s.Len(); left > 1; {
		c := smallestJoin(s, candidates, trees)
		if c == nil || s.Stopped() {
			return nil
		}
		j, ok := s.Pair(trees[c.a], trees[c.b])
		if !ok {
			c.usable, c.refused = false, [2]*Plan{trees[c.a], trees[c.b]}
			continue
		}
		s.Offer(j)
		trees[c.a], roots[c.b] = j.Out, c.a
		candidates = relink(candidates, roots)
		left--
	}
	return trees[roots.find(0)]
}

// smallestJoin returns the usable candidate that promises the fewest rows.
func smallestJoin(s *Search, candidates []candidate, trees []*Plan) (best *candidate) {
	var fewest float64
	for i := 0; i < len(candidates) && !s.Stopped(); i++ {
		c := &candidates[i]
		a, b := trees[c.a], trees[c.b]
		if !c.usable && c.refused != [2]*Plan{a, b} {
			c.refused = [2]*Plan{a, b}
			if j, ok := s.Pair(a, b); ok {
				c.selectivity, c.usable = selectivity(j), true
			}
		}
		if rows := a.Rows * c.selectivity * b.Rows; c.usable && (best == nil || rows < fewest) {
			best, fewest = c, rows
		}
	}
	s.spend(len(candidates))
	return best
}

// relink points the candidates at the roots of their trees, and drops those within one tree.
func relink(candidates []candidate, roots forest) []candidate {
	kept := 0
	for i := range candidates {
		c := &candidates[i]
		if c.a, c.b = roots.find(c.a), roots.find(c.b); c.a != c.b {
			if kept != i {
				candidates[kept] = *c
			}
			kept++
		}
	}
	return candidates[:kept]
}

// maxPipelines is the most inputs for which pipelines, which takes cubic time, is run.
const maxPipelines = 24

// pipelines grows a left-deep tree from each input, always by the join with the fewest rows. Where inputs are looked
// up and not read, the start decides the cost, and IKKBZ, which sees only sizes, cannot tell the best.
func pipelines(s *Search, inputs []*Plan) {
	trees := slices.Clone(inputs)
	for range len(inputs) - 1 {
		grown := trees[:0]
		for _, tree := range trees {
			var best *Plan
			for _, input := range inputs {
				if j, ok := s.Pair(tree, input); ok {
					s.Offer(j)
					if out := j.Out; best == nil || out.Rows < best.Rows || out.Rows == best.Rows && out.Cost < best.Cost {
						best = out
					}
				}
			}
			if best != nil && !slices.Contains(grown, best) {
				grown = append(grown, best)
			}
		}
		trees = grown
	}
}
