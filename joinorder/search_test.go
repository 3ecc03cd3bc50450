package joinorder_test

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/joinorder"
)

func crossProduct(relations int) (*joinorder.Graph, joinorder.Node) {
	g := new(joinorder.Graph)
	root := g.Relation()
	for range relations - 1 {
		root = g.Inner(root, g.Relation())
	}
	return g, root
}

// A shape returns the earlier relations that relation r of n is joined to.
type shape func(r, n int, random *rand.Rand) []int

var shapes = []struct {
	name  string
	edges shape
}{
	{"chain", func(r, _ int, _ *rand.Rand) []int { return []int{r - 1} }},
	{"star", func(int, int, *rand.Rand) []int { return []int{0} }},
	{"tree", func(r, _ int, random *rand.Rand) []int { return []int{random.IntN(r)} }},
	{"cycle", func(r, n int, _ *rand.Rand) []int {
		if r == n-1 {
			return []int{0, r - 1}
		}
		return []int{r - 1}
	}},
	{"clique", func(r, _ int, random *rand.Rand) []int { return random.Perm(r) }},
}

// generate returns a graph of the shape, with sizes that follow from independent selectivities.
func generate(edges shape, n int) (*joinorder.Graph, joinorder.Cout) {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	g, root := crossProduct(n)
	rows, earlier, selectivity := make([]float64, n), make([][]int, n), make([]float64, n)
	for r := range n {
		rows[r] = math.Pow(10, 1+4*random.Float64())
		if r > 0 {
			earlier[r], selectivity[r] = edges(r, n, random), (0.5+random.Float64())/rows[r]
		}
		for _, other := range earlier[r] {
			g.Filter(root, joinorder.SetOf(other, r))
		}
	}
	return g, func(s joinorder.Set) float64 {
		size := 1.0
		for r := range s.All() {
			size *= rows[r]
			for _, other := range earlier[r] {
				if s.Has(other) {
					size *= selectivity[r]
					break
				}
			}
		}
		return size
	}
}

func treeCost(p *joinorder.Plan) float64 {
	if p.IsRelation() {
		return 0
	}
	return treeCost(p.Best.Left) + treeCost(p.Best.Right) + p.Rows
}

func TestExactSearchMatchesBruteForce(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 8).Draw(t, "relations")
		g, root := crossProduct(n)
		adjacent := make([]uint64, n)
		connect := func(members ...int) {
			set := joinorder.SetOf(members...)
			g.Equate(root, set)
			word, _ := set.Word()
			for _, r := range members {
				adjacent[r] |= word
			}
		}
		label := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6, 7}[:n]).Draw(t, "labels")
		for r := 1; r < n; r++ {
			connect(label[r], label[rapid.IntRange(0, r-1).Draw(t, "parent")])
		}
		for _, class := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, n-1), 2, 4), 0, 3).Draw(t, "classes") {
			connect(class...)
		}
		sizes := rapid.SliceOfN(rapid.IntRange(0, 1000), 1<<n, 1<<n).Draw(t, "sizes")
		asked := map[uint64]bool{}
		search := joinorder.Search{Enumerator: joinorder.Exhaustive()}
		plan, err := search.Run(g, joinorder.Cout(func(s joinorder.Set) float64 {
			word, _ := s.Word()
			require.False(t, asked[word], "a set is sized once")
			asked[word] = true
			return float64(sizes[word])
		}))
		require.NoError(t, err)
		cost, pairs := bruteForce(adjacent, sizes)
		assert.InDelta(t, cost, plan.Cost, 0)
		assert.Len(t, search.Joins(), pairs)
	})
}

// bruteForce tries every split of every set.
func bruteForce(adjacent []uint64, sizes []int) (cost float64, pairs int) {
	best, near := make([]float64, len(sizes)), make([]uint64, len(sizes))
	for set := uint64(1); set < uint64(len(sizes)); set++ {
		near[set] = near[set&(set-1)] | adjacent[bits.TrailingZeros64(set)]
		if set&(set-1) != 0 {
			best[set] = math.Inf(1)
		}
		for left := (set - 1) & set; left > set&^left; left = (left - 1) & set {
			if inputs := best[left] + best[set&^left]; near[left]&set&^left != 0 && !math.IsInf(inputs, 1) {
				best[set] = min(best[set], inputs+float64(sizes[set]))
				pairs++
			}
		}
	}
	return best[len(best)-1], pairs
}

func TestHeuristicsAreNearOptimal(t *testing.T) {
	for _, s := range shapes {
		g, model := generate(s.edges, 11)
		exact, err := (&joinorder.Search{Enumerator: joinorder.Exhaustive()}).Run(g, model)
		require.NoError(t, err)
		search := joinorder.Search{Enumerator: joinorder.Adaptive{Subgraphs: 1}}
		plan, err := search.Run(g, model)
		require.NoError(t, err)
		assert.Empty(t, search.Joins())
		assert.InEpsilon(t, exact.Cost, plan.Cost, 0.1, s.name)
	}
}

func TestLargeGraphs(t *testing.T) {
	for _, s := range shapes {
		for _, n := range []int{30, 64, 65, 100, 250} {
			g, model := generate(s.edges, n)
			written, err := (&joinorder.Search{Enumerator: joinorder.Written{}}).Run(g, model)
			require.NoError(t, err)
			plan, err := new(joinorder.Search).Run(g, model)
			require.NoError(t, err)
			assert.Equal(t, n, plan.Relations.Len())
			assert.InEpsilon(t, treeCost(plan), plan.Cost, 1e-9, "%s of %d", s.name, n)
			assert.Less(t, plan.Cost, 1.05*written.Cost, "%s of %d", s.name, n)
		}
	}
}

func TestOnlyNeededCrossProducts(t *testing.T) {
	// Crossing the small relations 0 and 2 would be cheapest, but 1 connects them. Nothing connects 3 and 4 to them.
	g, root := crossProduct(5)
	predicates := []joinorder.Set{joinorder.SetOf(0, 1), joinorder.SetOf(1, 2), joinorder.SetOf(3, 4)}
	for _, p := range predicates {
		g.Filter(root, p)
	}
	plan, err := new(joinorder.Search).Run(g, joinorder.Cout(func(s joinorder.Set) float64 {
		if s.Has(1) {
			return 1000
		}
		return 1
	}))
	require.NoError(t, err)
	var crossProducts func(p *joinorder.Plan) int
	crossProducts = func(p *joinorder.Plan) int {
		if p.IsRelation() {
			return 0
		}
		below := crossProducts(p.Best.Left) + crossProducts(p.Best.Right)
		for _, needs := range predicates {
			if p.Best.Completes(needs) {
				return below
			}
		}
		return below + 1
	}
	assert.Equal(t, 1, crossProducts(plan))
}

func TestInterrupt(t *testing.T) {
	for _, n := range []int{40, 300} {
		g, model := generate(shapes[4].edges, n)
		search := joinorder.Search{Enumerator: joinorder.Exhaustive(), Interrupt: func() error { return context.Canceled }}
		_, err := search.Run(g, model)
		require.ErrorIs(t, err, context.Canceled)
	}
}

type firstRelation struct{}

func (firstRelation) Enumerate(s *joinorder.Search) *joinorder.Plan { return s.Relation(0) }

func TestMistakesAreReported(t *testing.T) {
	for message, build := range map[string]func(g *joinorder.Graph){
		"does not join all": func(g *joinorder.Graph) { g.Relation(); g.Relation() },
		"already a join's":  func(g *joinorder.Graph) { a := g.Relation(); g.Inner(a, a) },
		"not below":         func(g *joinorder.Graph) { g.Filter(g.Relation(), joinorder.SetOf(0, 7)) },
		"did not join all":  func(g *joinorder.Graph) { g.Inner(g.Relation(), g.Relation()) },
		"pads or hides": func(g *joinorder.Graph) {
			g.Equate(g.Join(joinorder.Left, g.Relation(), g.Relation(), joinorder.Condition{}), joinorder.SetOf(0, 1))
		},
	} {
		var g joinorder.Graph
		build(&g)
		_, err := (&joinorder.Search{Enumerator: firstRelation{}}).Run(&g, unitSizes)
		assert.ErrorContains(t, err, message)
	}
}

var unitSizes = joinorder.Cout(func(joinorder.Set) float64 { return 1 })

func benchmark(b *testing.B, g *joinorder.Graph, model joinorder.Model) {
	var search joinorder.Search
	b.ReportAllocs()
	for b.Loop() {
		if _, err := search.Run(g, model); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkShapes(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{10, 14, 20, 50, 100, 1000} {
			if n <= 100 || s.name != "clique" {
				g, model := generate(s.edges, n)
				b.Run(s.name+"/"+strconv.Itoa(n), func(b *testing.B) { benchmark(b, g, model) })
			}
		}
	}
}

func TestAWrittenCrossProductCanBeKeptTogether(t *testing.T) {
	g, root := crossProduct(3)
	g.Filter(root, joinorder.SetOf(0, 2))
	g.Filter(root, joinorder.SetOf(1, 2))
	g.Together(joinorder.SetOf(0, 1))
	plan, err := new(joinorder.Search).Run(g, joinorder.Cout(func(joinorder.Set) float64 { return 10 }))
	require.NoError(t, err)
	assert.Contains(t, []joinorder.Set{plan.Best.Left.Relations, plan.Best.Right.Relations}, joinorder.SetOf(0, 1))
}
