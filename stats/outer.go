package stats

import (
	"math"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// minUnmatched is the least fraction of rows that an anti join is taken to keep: nobody asks for what cannot exist.
const minUnmatched = 0.02

// outerJoin is a join of any kind but inner. It multiplies the rows of its left side by a fixed number, wherever it
// stands.
type outerJoin struct {
	TreeJoin
	needs joinorder.Set
	// keys are the left side's columns that are equated.
	keys []scalar.ColID
	// matched is the fraction of left rows that have a match, and padded that of output rows that have none.
	matched, padded float64
}

// matching is how the rows of one side of a join meet those of the other.
type matching struct {
	// left and right are the columns that are equated, and keyed is the selectivity of that.
	left, right []scalar.ColID
	keyed       float64
	// residual is the selectivity of the other conditions.
	residual float64
	// binned holds the left and the right member, if the equalities are one key whose bins both sides have.
	binned []member
}

func (g *graph) addOuter(j TreeJoin) {
	m := g.match(j)
	right := subgraph{g, j.Right, g.Rows(j.Right)}
	o := outerJoin{TreeJoin: j, needs: g.readers(j.Op.Reads(), j), keys: m.left, matched: m.matched(right, m.right)}
	if !o.needs.Intersects(j.Left) {
		o.needs = o.needs.With(j.Left.First())
	}
	if !o.needs.Intersects(j.Right) {
		o.needs = o.needs.With(j.Right.First())
	}
	growth := 1.0
	switch j.Op.Kind {
	case logical.LeftJoin, logical.FullJoin:
		growth = max(1, right.rows*m.keyed*m.residual+1-o.matched)
		if j.Op.Kind == logical.FullJoin {
			left := subgraph{g, j.Left, g.Rows(j.Left)}
			growth += right.rows * (1 - m.matched(left, m.left)) / max(1, left.rows)
		}
		o.padded = max(1-o.matched, minUnmatched) / growth
	case logical.SemiJoin:
		growth = o.matched
	case logical.AntiJoin:
		growth = max(1-o.matched, minUnmatched)
	}
	g.addFactor(factor{needs: o.needs, log: logOf(growth) - g.logRows(j.Right)})
	g.outer = append(g.outer, o)
}

func (g *graph) match(j TreeJoin) matching {
	m := matching{keyed: 1, residual: 1}
	conds := j.Op.Conds
	if j.Op.Test != nil {
		conds = scalar.AppendConjuncts(conds[:len(conds):len(conds)], j.Op.Test)
	}
	for i, cond := range conds {
		if cond.Op() == scalar.OpNot && cond.Arg(0).Op() == scalar.OpIsFalse {
			cond = cond.Arg(0).Arg(0) // NOT IN
		}
		a, b, ok := g.equates(cond)
		if ok && j.Right.Has(g.owner(a)) {
			a, b = b, a
		}
		if ok && j.Left.Has(g.owner(a)) && j.Right.Has(g.owner(b)) {
			m.left, m.right = append(m.left, a), append(m.right, b)
		} else {
			m.residual *= g.est.selectivity(cond, g) * bandFactor(cond, conds[:i], g)
		}
	}
	// Columns that join the same two inputs count as one key.
	for from, to := 0, 1; from < len(m.left); to++ {
		if to < len(m.left) && g.owner(m.left[to]) == g.owner(m.left[from]) &&
			g.owner(m.right[to]) == g.owner(m.right[from]) {
			continue
		}
		both := presentMembers{set: j.Left.Union(j.Right)}
		both.members = []member{g.newMember(m.left[from:to]), g.newMember(m.right[from:to])}
		a, b := both.members[0].key, both.members[1].key
		if to-from == len(m.left) && a != nil && b != nil && a.domain == b.domain {
			m.binned = both.members
		}
		m.keyed, from = m.keyed*math.Exp(both.logSelectivity()), to
	}
	return m
}

// matched returns the fraction of the other side's rows that find a match in side, whose equated columns are cols.
func (m matching) matched(side subgraph, cols []scalar.ColID) float64 {
	if side.rows == 0 {
		return 0
	}
	keys := clamp(side.groups(scalar.Cols(cols...)), 1, side.rows)
	if m.binned != nil {
		probe, build := &m.binned[0], &m.binned[1]
		if side.set.Has(probe.input) {
			probe, build = build, probe
		}
		// Bins take rows to be dropped one by one, and so keep too many keys where those of a key go together.
		stored := max(1, build.relation.Rows())
		apart := survivors(build.relation.Distinct(scalar.Cols(cols...)), stored, side.rows/stored)
		return matchedByBins(probe, build, side.rows*m.residual) * min(1, keys/apart)
	}
	if len(cols) == 1 && side.graph.column(cols[0]).guessed {
		keys = min(side.rows, 0.5/m.keyed)
	}
	return min(1, keys*m.keyed) * (1 - math.Pow(1-min(1, m.residual), max(1, side.rows/keys)))
}
