package joinorder_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/joinorder"
)

// A row has four bits for each relation: zero where it is NULL or absent, and otherwise a value.
type row uint32

func (r row) value(relation int) int { return int(r >> (4 * relation) & 15) }

// A predicate is an arbitrary function of the relations that it reads.
type predicate struct {
	joinorder.Condition
	salt  uint64
	needs joinorder.Set
}

func (p predicate) holds(r row) bool {
	h := p.salt
	for relation := range p.Relations.All() {
		if r.value(relation) == 0 && p.RejectsNulls.Has(relation) {
			return false
		}
		h = (h ^ h>>29 + uint64(r.value(relation))) * 0x9e3779b97f4a7c15
	}
	return h>>32%5 < 3
}

func joinRows(kind joinorder.Kind, left, right []row, on predicate) (out []row) {
	matched := make([]bool, len(right))
	for _, l := range left {
		found := false
		for i, r := range right {
			if on.holds(l | r) {
				found, matched[i] = true, true
				if kind != joinorder.Semi && kind != joinorder.Anti {
					out = append(out, l|r)
				}
			}
		}
		if kind != joinorder.Inner && found == (kind == joinorder.Semi) {
			out = append(out, l)
		}
	}
	for i, r := range right {
		if kind == joinorder.Full && !matched[i] {
			out = append(out, r)
		}
	}
	return out
}

// A query is a random join tree over random data.
type query struct {
	random     *rand.Rand
	graph      joinorder.Graph
	tables     [][]row
	conditions map[joinorder.Node]predicate
	filters    []predicate
	classes    []joinorder.Set
}

// grow adds a subtree, and returns it with the relations that can be read above it, and its rows.
func (q *query) grow(relations int) (n joinorder.Node, visible []int, rows []row) {
	if relations == 1 {
		r := len(q.tables)
		for range []int{0, 1, 2, 2, 2, 3, 3, 3}[q.random.IntN(8)] {
			rows = append(rows, row(1+q.random.IntN(3))<<(4*r))
		}
		q.tables = append(q.tables, rows)
		return q.graph.Relation(), []int{r}, rows
	}
	split := 1 + q.random.IntN(relations-1)
	left, leftVisible, leftRows := q.grow(split)
	right, rightVisible, rightRows := q.grow(relations - split)
	kinds := []joinorder.Kind{
		joinorder.Inner, joinorder.Inner, joinorder.Left, joinorder.Left, joinorder.Left,
		joinorder.Full, joinorder.Full, joinorder.Semi, joinorder.Anti,
	}
	kind, on := kinds[q.random.IntN(len(kinds))], q.predicate(leftVisible, rightVisible)
	if visible = leftVisible; kind != joinorder.Semi && kind != joinorder.Anti {
		visible = slices.Concat(leftVisible, rightVisible)
	}
	rows = joinRows(kind, leftRows, rightRows, on)
	if kind == joinorder.Inner {
		n = q.graph.Inner(left, right)
		on.needs = q.graph.Filter(n, on.Relations)
		q.filters = append(q.filters, on)
	} else {
		n = q.graph.Join(kind, left, right, on.Condition)
		q.conditions[n] = on
	}
	return n, visible, q.restrict(n, visible, rows)
}

// restrict sometimes adds a filter or an equivalence class above n.
func (q *query) restrict(n joinorder.Node, visible []int, rows []row) []row {
	switch q.random.IntN(10) {
	case 0:
		p := q.predicate(visible, visible)
		p.needs = q.graph.Filter(n, p.Relations)
		q.filters = append(q.filters, p)
		return keep(rows, p.holds)
	case 1:
		class := joinorder.SetOf(visible...).Minus(q.graph.Padded(n))
		q.graph.Equate(n, class)
		q.classes = append(q.classes, class)
		return keep(rows, sameParity(class))
	}
	return rows
}

func sameParity(class joinorder.Set) func(row) bool {
	return func(r row) bool {
		odd := 0
		for relation := range class.All() {
			odd += r.value(relation) % 2
		}
		return odd == 0 || odd == class.Len()
	}
}

func keep(rows []row, holds func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !holds(r) })
}

// predicate mostly reads one relation of each side, and mostly rejects NULLs.
func (q *query) predicate(sides ...[]int) predicate {
	p := predicate{salt: q.random.Uint64()}
	for _, side := range sides {
		for range []int{0, 1, 1, 1, 1, 1, 1, 1, 2}[q.random.IntN(9)] {
			r := side[q.random.IntN(len(side))]
			if p.Relations = p.Relations.With(r); q.random.IntN(4) > 0 {
				p.RejectsNulls = p.RejectsNulls.With(r)
			}
		}
	}
	return p
}

func (q *query) scan(r int) []row {
	rows := q.tables[r]
	for _, p := range q.filters {
		if p.needs == joinorder.SetOf(r) {
			rows = keep(rows, p.holds)
		}
	}
	return rows
}

func (q *query) join(j joinorder.Join, left, right []row) (rows []row) {
	if j.Kind == joinorder.Inner {
		rows = joinRows(j.Kind, left, right, predicate{})
	} else {
		rows = joinRows(j.Kind, left, right, q.conditions[j.Node])
	}
	for _, p := range q.filters {
		if j.Completes(p.needs) {
			rows = keep(rows, p.holds)
		}
	}
	for _, class := range q.classes {
		if members := class.Intersect(j.Out.Relations); j.Completes(members) {
			rows = keep(rows, sameParity(members))
		}
	}
	slices.Sort(rows)
	return rows
}

func (q *query) run(p *joinorder.Plan) []row {
	if p.IsRelation() {
		return q.scan(p.ID)
	}
	return q.join(p.Best, q.run(p.Best.Left), q.run(p.Best.Right))
}

// checkEveryOrder checks that all joins that give one set give the same rows, and so all trees the written rows.
func checkEveryOrder(t require.TestingT, random *rand.Rand) {
	q := query{random: random, conditions: map[joinorder.Node]predicate{}}
	_, _, want := q.grow(2 + random.IntN(6))
	slices.Sort(want)
	sizes := joinorder.Cout(func(joinorder.Set) float64 { return float64(random.IntN(100)) })

	search := joinorder.Search{Enumerator: joinorder.Exhaustive()}
	plan, err := search.Run(&q.graph, sizes)
	require.NoError(t, err)
	require.NotEmpty(t, search.Joins(), "the exact search finds a plan")
	results := map[int][]row{}
	for r := range q.tables {
		results[r] = q.scan(r)
	}
	for _, j := range search.Joins() {
		rows := q.join(j, results[j.Left.ID], results[j.Right.ID])
		if earlier, ok := results[j.Out.ID]; ok && !slices.Equal(earlier, rows) {
			require.Fail(t, "two orders differ", "%v and %v with %v", j.Out, j.Left, j.Right)
		}
		results[j.Out.ID] = rows
	}
	require.True(t, slices.Equal(want, results[plan.ID]), plan)
	require.Len(t, search.Joins(), countPairs(&search))

	for _, e := range []joinorder.Enumerator{joinorder.Adaptive{Subgraphs: 1}, joinorder.Written{}} {
		plan, err := (&joinorder.Search{Enumerator: e}).Run(&q.graph, sizes)
		require.NoError(t, err)
		require.True(t, slices.Equal(want, q.run(plan)), plan)
	}
}

// countPairs counts the valid joins by trying all pairs of plans.
func countPairs(s *joinorder.Search) (pairs int) {
	var plans []*joinorder.Plan
	for r := range s.Len() {
		plans = append(plans, s.Relation(r))
	}
	for i := 0; i < len(plans); i++ {
		for _, other := range plans[:i] {
			if j, ok := s.Pair(plans[i], other); ok {
				if pairs++; !slices.Contains(plans, j.Out) {
					plans = append(plans, j.Out)
				}
			}
		}
	}
	return pairs
}

func TestEveryOrderGivesTheWrittenRows(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 100 {
			checkEveryOrder(t, random)
		}
	})
}

// TestReorderings lists, for pairs of joins over relations 0, 1 and 2, the pairs of relations that may be joined first.
func TestReorderings(t *testing.T) {
	strict := func(a, b int) joinorder.Condition {
		return joinorder.Condition{Relations: joinorder.SetOf(a, b), RejectsNulls: joinorder.SetOf(a, b)}
	}
	lax := joinorder.Condition{Relations: joinorder.SetOf(1, 2)}
	for name, c := range map[string]struct {
		lower, upper joinorder.Kind
		on           joinorder.Condition
		want         []string
	}{
		"left joins associate":           {joinorder.Left, joinorder.Left, strict(1, 2), []string{"{0,1}", "{1,2}"}},
		"unless NULLs can match":         {joinorder.Left, joinorder.Left, lax, []string{"{0,1}"}},
		"full joins associate":           {joinorder.Full, joinorder.Full, strict(1, 2), []string{"{0,1}", "{1,2}"}},
		"inner passes on the kept side":  {joinorder.Left, joinorder.Inner, strict(0, 2), []string{"{0,1}", "{0,2}"}},
		"inner stays off a padded side":  {joinorder.Left, joinorder.Inner, strict(1, 2), []string{"{0,1}"}},
		"semi passes an anti join":       {joinorder.Anti, joinorder.Semi, strict(0, 2), []string{"{0,1}", "{0,2}"}},
		"anti passes an inner join":      {joinorder.Inner, joinorder.Anti, strict(1, 2), []string{"{0,1}", "{1,2}"}},
		"full stays above an inner join": {joinorder.Inner, joinorder.Full, strict(1, 2), []string{"{0,1}"}},
	} {
		var g joinorder.Graph
		g.Join(c.upper, g.Join(c.lower, g.Relation(), g.Relation(), strict(0, 1)), g.Relation(), c.on)
		var search joinorder.Search
		_, err := search.Run(&g, unitSizes)
		require.NoError(t, err)
		var first []string
		for _, j := range search.Joins() {
			if j.Out.Relations.Len() == 2 {
				first = append(first, j.Out.Relations.String())
			}
		}
		slices.SortFunc(first, cmp.Compare)
		assert.Equal(t, c.want, first, name)
	}
}
