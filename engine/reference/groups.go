package reference

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// groups is a hash table in which keys match as in GROUP BY. It keeps its entries in the order of their arrival.
type groups[V any] struct {
	types   keyTypes
	byHash  map[scalar.Hash][]*entry[V]
	entries []*entry[V]
}

type entry[V any] struct {
	key   []scalar.Value
	value V
}

type keySet = groups[struct{}]

func hasNull(values []scalar.Value) bool { return slices.Contains(values, scalar.Null) }

func (g *groups[V]) find(key []scalar.Value) *entry[V] {
	for _, e := range g.byHash[g.types.hash(key)] {
		if g.types.same(e.key, key) {
			return e
		}
	}
	return nil
}

// at returns the entry for key, and whether it had to be added.
func (g *groups[V]) at(key []scalar.Value) (e *entry[V], added bool) {
	e = g.find(key)
	if e != nil {
		return e, false
	}
	if g.byHash == nil {
		g.byHash = map[scalar.Hash][]*entry[V]{}
	}
	e, h := &entry[V]{key: key}, g.types.hash(key)
	g.byHash[h], g.entries = append(g.byHash[h], e), append(g.entries, e)
	return e, true
}

// add reports whether key is new.
func (g *groups[V]) add(key []scalar.Value) bool {
	_, added := g.at(key)
	return added
}
