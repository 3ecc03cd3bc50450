package joinorder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Greedy is the Enumerator that keeps making the join with the fewest rows, and looks at no cost.
type Greedy struct{}

// Enumerate implements Enumerator.
func (Greedy) Enumerate(s *Search) *Plan { return greedyOrWritten(s, candidateLinks(s)) }

func greedyOrWritten(s *Search, links []link) *Plan {
	if best := greedy(s, links); best != nil || s.Stopped() {
		return best
	}
	return Written{}.Enumerate(s)
}

func enumerators() map[string]Enumerator {
	return map[string]Enumerator{
		"adaptive": Adaptive{}, "exact": Exhaustive(), "linearized": Linearized{}, "greedy": Greedy{}, "written": Written{},
	}
}

// Names returns what [Named] accepts.
func Names() []string { return slices.Sorted(maps.Keys(enumerators())) }

// Named returns one of the package's enumerators, for a setting that is given as text.
func Named(name string) (Enumerator, error) {
	if e, ok := enumerators()[name]; ok {
		return e, nil
	}
	return nil, fmt.Errorf("unknown enumerator %q: there are %s", name, strings.Join(Names(), ", "))
}
