package steer

import (
	"github.com/weir/weir/hint"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Correct returns base with the hints on rows applied.
func (g *Guide) Correct(base stats.Estimation) stats.Estimation {
	if len(g.rows) == 0 {
		return base
	}
	return &estimation{g, base, map[*logical.Node]*relation{}, map[joinorder.Set]float64{}}
}

// An estimation keeps the base estimator's relations apart from their corrections, so that the base loses none of its
// statistics through filters and joins.
type estimation struct {
	*Guide
	base  stats.Estimation
	nodes map[*logical.Node]*relation
	// plain has the estimate of each hinted single read, before its hint.
	plain map[joinorder.Set]float64
}

type relation struct {
	base  stats.Relation
	props *logical.Props
	reads joinorder.Set
	// altered says that a rule has cut or grouped some of the reads, so that hints on them do not describe it.
	altered bool
	// grouped are the reads of the highest aggregate in it.
	grouped joinorder.Set
	// leaf says that it is a read, and join is set if it is a join.
	leaf        bool
	join        *logical.Join
	left, right *relation

	size func() float64
	rows float64
}

func (r *relation) Rows() float64 {
	if r.size != nil {
		r.rows, r.size = r.size(), nil
	}
	return r.rows
}

// Distinct lets a key grow with the rows, and no other columns.
func (r *relation) Distinct(cols scalar.ColSet) float64 {
	distinct := r.base.Distinct(cols)
	if distinct > 1 && distinct >= r.base.Rows() {
		return r.Rows()
	}
	return min(distinct, r.Rows())
}

func (r *relation) factor() float64 { return ratio(r.Rows(), r.base.Rows()) }

func ratio(corrected, base float64) float64 {
	if base == 0 {
		return 1
	}
	return corrected / base
}

// scaled keeps an estimate within the bounds that estimators promise.
func scaled(rows, factor float64) float64 {
	if factor == 1 || rows == 0 {
		return rows
	}
	return applyHint(rows, hint.Rows{Change: hint.Times, Value: factor})
}

// applyHint returns the estimate as the hint leaves it, which is at least one row.
func applyHint(estimate float64, h hint.Rows) float64 {
	const most = 1e100
	switch h.Change {
	case hint.SetTo:
		estimate = h.Value
	case hint.Times:
		estimate *= h.Value
	case hint.Plus:
		estimate += h.Value
	case hint.Minus:
		estimate -= h.Value
	}
	return min(max(estimate, 1), most)
}

// Derive implements stats.Estimation.
func (e *estimation) Derive(op logical.Operator, p *logical.Props, inputs []stats.Relation) stats.Relation {
	own := make([]*relation, len(inputs))
	for i, input := range inputs {
		own[i] = input.(*relation)
	}
	return e.corrected(op, p, own)
}

func (e *estimation) corrected(op logical.Operator, p *logical.Props, inputs []*relation) *relation {
	r := e.derive(op, p, inputs)
	if leaf := e.filtered[r.reads]; leaf != nil && narrows(op, inputs, leaf.Op) {
		before := r.size
		r.size = func() float64 { return e.correctRead(r.reads, before()) }
	}
	if h, ok := e.rows[subject{of: hint.Defined, cte: e.definitions[p]}]; ok {
		// The hint is on the definition as a whole, not on an input that r may be the same as.
		before := r
		hintedSize := func() float64 { return applyHint(before.Rows(), h) }
		r = &relation{base: r.base, props: p, reads: r.reads, size: hintedSize}
	}
	return r
}

// narrows reports whether op is the first operator over a read to have all the conditions that the hinted one has.
func narrows(op logical.Operator, inputs []*relation, hinted logical.Operator) bool {
	written, filtered := hinted.(logical.Filter)
	if filter, ok := op.(logical.Filter); ok {
		return filtered && inputs[0].leaf && len(filter.Conds) >= len(written.Conds)
	}
	return !filtered && nameOf(op) != ""
}

// correctRead applies the hint on a single read. A copy with more filters is corrected in proportion.
func (e *estimation) correctRead(reads joinorder.Set, rows float64) float64 {
	if _, ok := e.plain[reads]; !ok {
		n := e.filtered[reads]
		e.plain[reads] = e.derive(n.Op, n.Props(), e.inputsOf(n)).Rows()
	}
	return scaled(applyHint(e.plain[reads], e.rows[subject{reads: reads}]), ratio(rows, e.plain[reads]))
}

func (e *estimation) inputsOf(n *logical.Node) (inputs []*relation) {
	nodes := n.Inputs
	if read, ok := n.Op.(logical.Consumer); ok {
		nodes = []*logical.Node{read.CTE.Definition}
	}
	for _, input := range nodes {
		if e.nodes[input] == nil {
			e.nodes[input] = e.corrected(input.Op, input.Props(), e.inputsOf(input))
		}
		inputs = append(inputs, e.nodes[input])
	}
	return inputs
}

// derive applies every hint but those on single reads and on CTEs.
func (e *estimation) derive(op logical.Operator, p *logical.Props, inputs []*relation) *relation {
	r := &relation{props: p}
	for _, input := range inputs {
		r.reads, r.altered, r.grouped = r.reads.Union(input.reads), r.altered || input.altered, input.grouped
	}
	switch op := op.(type) {
	case logical.Fence:
		return inputs[0]
	case logical.With:
		return inputs[1]
	case logical.Filter, logical.Project, logical.Consumer:
		if project, ok := op.(logical.Project); ok && len(project.Items) == 0 {
			return inputs[0]
		}
		r.base = e.base.Derive(op, p, []stats.Relation{inputs[0].base})
		r.size = func() float64 { return scaled(r.base.Rows(), inputs[0].factor()) }
	case logical.Join:
		r.base = e.base.Derive(op, p, []stats.Relation{inputs[0].base, inputs[1].base})
		r.join, r.left, r.right = &op, inputs[0], inputs[1]
		r.size = func() float64 { return e.sizeJoin(r) }
	default:
		e.deriveOther(r, op, inputs)
	}
	if name := nameOf(op); name != "" {
		r.reads, r.altered, r.grouped, r.leaf = e.set(name), false, joinorder.Set{}, true
	}
	return r
}

// deriveOther shows the base estimator the corrected inputs, since the output need not be in proportion to them.
func (e *estimation) deriveOther(r *relation, op logical.Operator, inputs []*relation) {
	seen := make([]stats.Relation, len(inputs))
	for i, input := range inputs {
		seen[i] = input
		if input.factor() == 1 {
			seen[i] = input.base
		}
	}
	r.base = e.base.Derive(op, r.props, seen)
	r.size = r.base.Rows
	if !groups(op) || !e.aggregates[r.reads] {
		r.altered = r.altered || !e.own[r.props]
		return
	}
	if h, ok := e.rows[subject{of: hint.Grouped, reads: r.reads}]; ok && !r.altered && r.grouped != r.reads {
		r.size = func() float64 { return applyHint(r.base.Rows(), h) }
	}
	r.grouped = r.reads
}
