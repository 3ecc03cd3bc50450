package stats

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// graph sizes the joins of subsets of its inputs. It works in logarithms, since a thousand inputs overflow a product.
type graph struct {
	est    *estimation
	inputs []graphInput
	joins  []TreeJoin
	// classes are the sets of equal columns, followed by the compound classes that span several of them.
	classes []*class
	// equated holds the columns of the classes, in order of ID.
	equated []equatedColumn
	factors []factor
	outer   []outerJoin
	// owners maps a column to its input, in a graph too large to search.
	owners map[scalar.ColID]int
	// visit numbers the calls of logRows on large sets, so that each takes a class once.
	visit int
}

type graphInput struct {
	*relation
	logRows float64
	classes []*class
	// factors indexes those whose first input this is.
	factors []int
	// calendar is set if the input is one.
	calendar *calendar
}

// factor scales each set that has all of needs.
type factor struct {
	needs joinorder.Set
	// some, unless empty, has inputs of which the set must have one too.
	some joinorder.Set
	log  float64
	// cond is set if the factor is the selectivity of a condition.
	cond *scalar.Expr
}

func (f *factor) scales(set joinorder.Set) bool {
	return f.needs.SubsetOf(set) && (f.some.Empty() || f.some.Intersects(set))
}

func newGraph(e *estimation, inputs []*relation, joins []TreeJoin) *graph {
	g := &graph{est: e, inputs: make([]graphInput, len(inputs)), joins: joins}
	for i, r := range inputs {
		g.inputs[i] = graphInput{relation: r, logRows: math.Log(max(1, r.Rows()))}
		if r.graph == nil || len(r.graph.inputs) <= len(inputs) {
			r.graph, r.set = g, joinorder.SetOf(i)
		}
	}
	g.indexOwners()
	var room [16][2]scalar.ColID
	equalities := room[:0]
	for _, j := range joins {
		if j.Op.Kind != logical.InnerJoin {
			continue
		}
		for _, cond := range j.Op.Conds {
			if a, b, ok := g.equates(cond); ok {
				equalities = append(equalities, [2]scalar.ColID{a, b})
			} else {
				g.addFactor(factor{needs: g.readers(cond.Cols(), j), log: logOf(e.selectivity(cond, g)), cond: cond})
			}
		}
	}
	g.addClasses(equalities)
	g.addCompounds()
	for _, j := range joins {
		if j.Op.Kind != logical.InnerJoin {
			g.addOuter(j)
		}
	}
	for i := range g.inputs {
		g.addCalendar(i)
	}
	return g
}

// logOf keeps a selectivity of zero from making every larger join look free.
func logOf(selectivity float64) float64 { return math.Log(clamp(selectivity, 1e-30, maxRows)) }

func (g *graph) indexOwners() {
	if len(g.inputs) <= 32 {
		return
	}
	g.owners = map[scalar.ColID]int{}
	for i, input := range g.inputs {
		if input.props == nil {
			g.owners = nil
			return
		}
		for id := range input.props.Cols.All() {
			g.owners[id] = i
		}
	}
}

// owner returns the input that has a column, or -1.
func (g *graph) owner(id scalar.ColID) int {
	if g.owners != nil {
		if i, ok := g.owners[id]; ok {
			return i
		}
		return -1
	}
	unknown := -1
	for i := range g.inputs {
		if p := g.inputs[i].props; p == nil {
			unknown = i
		} else if p.Cols.Has(id) {
			return i
		}
	}
	return unknown
}

// column implements scope, with each column as its input has it.
func (g *graph) column(id scalar.ColID) *column {
	if i := g.owner(id); i >= 0 {
		return g.inputs[i].column(id)
	}
	return nil
}

// equates recognizes an equality between columns of two inputs.
func (g *graph) equates(cond *scalar.Expr) (a, b scalar.ColID, ok bool) {
	if cond.Op() != scalar.OpEq && cond.Op() != scalar.OpNotDistinct {
		return 0, 0, false
	}
	if a, b = columnOf(cond.Arg(0)), columnOf(cond.Arg(1)); a == 0 || b == 0 {
		return 0, 0, false
	}
	left, right := g.owner(a), g.owner(b)
	return a, b, left >= 0 && right >= 0 && left != right
}

// readers returns the inputs that have cols, or all those of the join if none has.
func (g *graph) readers(cols scalar.ColSet, j TreeJoin) joinorder.Set {
	var set joinorder.Set
	for id := range cols.All() {
		if i := g.owner(id); i >= 0 {
			set = set.With(i)
		}
	}
	if set.Empty() {
		return j.Left.Union(j.Right)
	}
	return set
}

func (g *graph) addFactor(f factor) {
	first := &g.inputs[f.needs.First()]
	first.factors, g.factors = append(first.factors, len(g.factors)), append(g.factors, f)
}

// is reports whether the graph was made of the same inputs and joins.
func (g *graph) is(inputs []*relation, joins []TreeJoin) bool {
	return slices.EqualFunc(g.inputs, inputs, func(a graphInput, b *relation) bool { return a.relation == b }) &&
		slices.EqualFunc(g.joins, joins, func(a, b TreeJoin) bool {
			return a.Left == b.Left && a.Right == b.Right && sameJoin(a.Op, b.Op)
		})
}

func sameJoin(a, b logical.Join) bool {
	return a.Kind == b.Kind && a.Mark == b.Mark && scalar.EqualLists(a.Conds, b.Conds)
}

// has reports whether op is how the graph joins two sets.
func (g *graph) has(op logical.Join, left, right joinorder.Set) bool {
	if op.Kind != logical.InnerJoin {
		return slices.ContainsFunc(g.outer, func(o outerJoin) bool { return o.Right.Intersects(right) && sameJoin(o.Op, op) })
	}
	for _, cond := range op.Conds {
		if a, b, ok := g.equates(cond); ok {
			if c := g.classOf(a); c == nil || c != g.classOf(b) {
				return false
			}
		} else if !slices.ContainsFunc(g.factors, func(f factor) bool { return cond.Equal(f.cond) }) {
			return false
		}
	}
	return len(op.Conds) > 0 || g.Rows(left.Union(right)) >= g.Rows(left)*g.Rows(right)
}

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
	if len(g.inputs) > 64 || len(g.classes)+len(g.factors) > 32 {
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

// logRowsByInput looks only at what touches the set, which in a large graph is a small part.
func (g *graph) logRowsByInput(set joinorder.Set) float64 {
	g.visit++
	sum := 0.0
	for i := range set.All() {
		input := &g.inputs[i]
		sum += input.logRows
		for _, c := range input.classes {
			// The second member that is met brings the class in.
			if c.visit != g.visit {
				c.visit, c.met = g.visit, 0
			}
			if c.met++; c.met == 2 {
				sum += c.logFactor(set)
			}
		}
		for _, k := range input.factors {
			if f := &g.factors[k]; f.scales(set) {
				sum += f.log
			}
		}
	}
	return sum
}
