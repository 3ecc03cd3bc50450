package stats

import (
	"math"
	"math/bits"

	"github.com/weir/weir/joinorder"
)

// Rows implements JoinSizer.
func (g *graph) Rows(set joinorder.Set) float64 {
	if word, whole := set.Word(); whole && bits.OnesCount64(word) == 1 {
		return g.inputs[bits.TrailingZeros64(word)].Rows()
	}
	rows := clamp(math.Exp(g.logRows(set)), 1, maxRows)
	// Rounding off the last bits hides the order in which the logarithms were added.
	const noise = 1 << 16
	return math.Float64frombits((math.Float64bits(rows) + noise/2) &^ (noise - 1))
}

func (g *graph) logRows(set joinorder.Set) float64 {
	word, _ := set.Word()
	if g.index != nil {
		return g.logRowsByInput(set)
	}
	sum := 0.0
	for rest := word; rest != 0; rest &= rest - 1 {
		sum += g.inputs[bits.TrailingZeros64(rest)].logRows
	}
	for _, c := range g.classes {
		if present := word & c.word; present&(present-1) != 0 {
			sum += c.logFactor(joinorder.SetOfWord(present))
		}
	}
	for i := range g.factors {
		if f := &g.factors[i]; f.scales(set) {
			sum += f.log
		}
	}
	return sum
}

// inputIndex lists what touches one input of a large graph, of which a set has a small part.
type inputIndex struct {
	// pairs are the classes of two members whose other is an earlier input, and wide those of more.
	pairs []pairFactor
	wide  []*class
}

type pairFactor struct {
	other int
	log   float64
}

func (g *graph) indexIfLarge() {
	if len(g.inputs) <= 64 && len(g.classes)+len(g.factors) <= 32 {
		return
	}
	g.index, g.present = make([]inputIndex, len(g.inputs)), make([]float64, len(g.inputs))
	for i := range g.inputs {
		for _, c := range g.inputs[i].classes {
			if index := &g.index[i]; len(c.members) > 2 {
				index.wide = append(index.wide, c)
			} else if other := min(c.members[0].input, c.members[1].input); other < i {
				index.pairs = append(index.pairs, pairFactor{other, c.logFactor(joinorder.SetOf(other, i))})
			}
		}
	}
}

func (g *graph) logRowsByInput(set joinorder.Set) float64 {
	g.visit++
	sum, present := 0.0, g.present
	clear(present)
	for i := range set.All() {
		sum, present[i] = sum+g.inputs[i].logRows, 1
		for _, pair := range g.index[i].pairs {
			sum += present[pair.other] * pair.log
		}
		for _, c := range g.index[i].wide {
			// The second member that is met brings the class in.
			if c.visit != g.visit {
				c.visit, c.met = g.visit, 0
			}
			c.met++
			if c.met == 2 {
				sum += c.logFactor(set)
			}
		}
		for _, k := range g.inputs[i].factors {
			if f := &g.factors[k]; f.scales(set) {
				sum += f.log
			}
		}
	}
	return sum
}
