package stats

import (
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"math"
)

// maxRows caps every estimate, so that costs stay finite.
const maxRows = 1e100

// model estimates the output of one kind of operator. It embeds a relation, which asks each question only once.
type model interface {
	base() *relation
	estimateRows() float64
	estimateColumn(id scalar.ColID) column
	// estimateGroups is given two or more of the output columns.
	estimateGroups(cols scalar.ColSet) float64
}

// relation implements Relation, lazily.
type relation struct {
	est   *estimation
	model model
	// props is nil for a Relation from another Estimator, if its properties are unknown.
	props *logical.Props

	sized bool
	// listed is the length of columns, past which they go into moreColumns.
	listed      uint8
	rows        float64
	columns     *cachedColumn
	moreColumns map[scalar.ColID]*column
	groups      []cachedGroups

	// graph, unless nil, has sized this relation as the join of set.
	graph *graph
	set   joinorder.Set
}

type cachedColumn struct {
	column
	id   scalar.ColID
	next *cachedColumn
}

type cachedGroups struct {
	cols  scalar.ColSet
	count float64
}

func attach(e *estimation, p *logical.Props, m model) *relation {
	r := m.base()
	r.est, r.props, r.model = e, p, m
	return r
}

func (r *relation) base() *relation { return r }

// Rows implements Relation.
func (r *relation) Rows() float64 {
	if !r.sized {
		r.rows, r.sized = clamp(r.model.estimateRows(), 0, maxRows), true
	}
	return r.rows
}

// Distinct implements Relation.
func (r *relation) Distinct(cols scalar.ColSet) float64 {
	if r.props != nil {
		cols = cols.Intersect(r.props.Cols)
	}
	rows := r.Rows()
	switch {
	case cols.Empty() || rows <= 1:
		return min(1, rows)
	case cols.Len() == 1:
		return min(rows, r.column(cols.First()).groups(rows))
	}
	for _, known := range r.groups {
		if known.cols == cols {
			return known.count
		}
	}
	count := clamp(r.model.estimateGroups(cols), 1, rows)
	r.groups = append(r.groups, cachedGroups{cols, count})
	return count
}

// Correlation returns that of a table's column with the order of its rows, or zero if it is not known.
func (r *relation) Correlation(id scalar.ColID) float64 {
	if c := r.column(id); c != nil && c.values != nil {
		return clamp(math.Abs(c.values.Correlation), 0, 1)
	}
	return 0
}

func (r *relation) has(id scalar.ColID) bool {
	return id != 0 && (r.props == nil || r.props.Cols.Has(id))
}

// column implements scope.
func (r *relation) column(id scalar.ColID) *column {
	if c := r.cached(id); c != nil {
		return c
	}
	if !r.has(id) {
		return nil
	}
	estimate := r.model.estimateColumn(id)
	estimate.distinct = clamp(estimate.distinct, 1, max(1, r.Rows()))
	estimate.domain = clamp(estimate.domain, estimate.distinct, maxRows)
	e := r.est
	if len(e.spare) == 0 {
		e.spare = make([]cachedColumn, 12)
	}
	c := &e.spare[0]
	*c, e.spare = cachedColumn{column: estimate, id: id}, e.spare[1:]
	r.cache(c)
	return &c.column
}

func (r *relation) cached(id scalar.ColID) *column {
	for c := r.columns; c != nil; c = c.next {
		if c.id == id {
			return &c.column
		}
	}
	return r.moreColumns[id]
}

func (r *relation) cache(c *cachedColumn) {
	const maxListed = 32
	if r.listed < maxListed {
		c.next, r.columns, r.listed = r.columns, c, r.listed+1
		return
	}
	if r.moreColumns == nil {
		r.moreColumns = map[scalar.ColID]*column{}
	}
	r.moreColumns[c.id] = &c.column
}

// columnOrUnknown is column for a caller that needs an answer for an outer column too.
func (r *relation) columnOrUnknown(id scalar.ColID) column {
	if c := r.column(id); c != nil {
		return *c
	}
	return countedColumn(1)
}

// independentGroups multiplies the columns' numbers of values.
func (r *relation) independentGroups(cols scalar.ColSet) float64 {
	count := 1.0
	for id := range cols.All() {
		count *= r.column(id).groups(r.Rows())
	}
	return count
}

// foreign stands for a Relation that a wrapping Estimator has made.
type foreign struct {
	relation
	other Relation
}

func (e *estimation) own(r Relation, p *logical.Props) *relation {
	if own, ok := r.(*relation); ok {
		return own
	}
	return attach(e, p, &foreign{other: r})
}

func (e *estimation) ownAll(inputs []Relation) []*relation {
	all := make([]*relation, len(inputs))
	for i, input := range inputs {
		all[i] = e.own(input, nil)
	}
	return all
}

func (f *foreign) estimateRows() float64 { return f.other.Rows() }

func (f *foreign) estimateColumn(id scalar.ColID) column {
	return countedColumn(f.other.Distinct(scalar.Cols(id)))
}

func (f *foreign) estimateGroups(cols scalar.ColSet) float64 { return f.other.Distinct(cols) }

// resized has a given number of rows, drawn at random from its inputs.
type resized struct {
	relation
	inputs []*relation
}

func (e *estimation) resize(p *logical.Props, rows float64, inputs ...*relation) *relation {
	r := attach(e, p, &resized{inputs: inputs})
	r.rows, r.sized = min(rows, maxRows), true
	return r
}

func (r *resized) estimateRows() float64 { return r.rows }

func (r *resized) estimateColumn(id scalar.ColID) column {
	for _, input := range r.inputs {
		if input.has(id) {
			c := *input.column(id)
			c.distinct = survivors(c.distinct, input.Rows(), r.rows/input.Rows())
			return c
		}
	}
	if r.props.Facts().IsKey(scalar.Cols(id)) {
		return countedColumn(r.rows)
	}
	return unknownColumn(r.rows)
}

func (r *resized) estimateGroups(cols scalar.ColSet) float64 {
	if len(r.inputs) == 1 && r.inputs[0].props != nil && cols.SubsetOf(r.inputs[0].props.Cols) {
		input := r.inputs[0]
		return survivors(input.Distinct(cols), input.Rows(), r.rows/input.Rows())
	}
	return r.independentGroups(cols)
}
