package stats

import (
	"math"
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
	equated logical.Classes
	factors []factor
	outer   []outerJoin
	// owners maps a column to its input, in a graph too large to search.
	owners map[scalar.ColID]int
	// index is set in a large graph. While a set is sized, present is one for its inputs, and visit numbers the call.
	index   []inputIndex
	present []float64
	visit   int
}

type graphInput struct {
	*relation
	logRows float64
	classes []*class
	// factors indexes those whose first input this is.
	factors []int
	// calendar is set for a table of days, of which the facts that it is joined to use only some.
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
		for i, cond := range j.Op.Conds {
			if a, b, ok := g.equates(cond); ok {
				equalities = append(equalities, [2]scalar.ColID{a, b})
			} else {
				logShare := logOf(min(1, e.selectivity(cond, g)/g.applied(cond)) * bandFactor(cond, j.Op.Conds[:i], g))
				g.addFactor(factor{needs: g.readers(cond.Cols(), j), log: logShare, cond: cond})
			}
		}
	}
	g.addClasses(equalities)
	g.addCompounds()
	g.indexIfLarge()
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
	a = columnOf(cond.Arg(0))
	b = columnOf(cond.Arg(1))
	if a == 0 || b == 0 {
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

// applied returns the selectivity of what filters on the inputs have already taken from an OR over several of them:
// (a AND b) OR (c AND d) implies a OR c. The estimates of single columns account for it where it reads only one.
func (g *graph) applied(or *scalar.Expr) float64 {
	selectivity := 1.0
	if or.Op() != scalar.OpOr {
		return selectivity
	}
	for i := range g.readers(or.Cols(), TreeJoin{}).All() {
		if f, ok := g.inputs[i].model.(*filter); ok {
			at := slices.IndexFunc(f.conds, func(cond *scalar.Expr) bool {
				return cond.Op() == scalar.OpOr && cond.Cols().Len() > 1 &&
					cond.Cols().SubsetOf(or.Cols()) && len(cond.Args()) <= len(or.Args())
			})
			if at >= 0 {
				selectivity *= g.est.selectivity(f.conds[at], g)
			}
		}
	}
	return selectivity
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
		return slices.ContainsFunc(g.outer, func(o outerJoin) bool {
			return o.Right.Intersects(right) && sameJoin(o.Op, op)
		})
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
