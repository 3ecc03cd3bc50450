package joinorder

// Padded returns the relations that a join at or below n pads with NULLs or, as a semi or anti join does, hides.
func (g *Graph) Padded(n Node) Set { return g.nodes[n].padded }
