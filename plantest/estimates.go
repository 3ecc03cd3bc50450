package plantest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// estimates are an estimator's answers, each under a digest of its question. They let a replay have the very figures
// that a plan was made with, and none of the values that those were worked out from.
type estimates map[string]float64

func (e estimates) String() string {
	const perLine = 4
	var lines []string
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(e)), perLine) {
		var pairs []string
		for _, key := range keys {
			pairs = append(pairs, key+"="+exactly(e[key]))
		}
		lines = append(lines, strings.Join(pairs, " "))
	}
	return strings.Join(lines, "\n")
}

func exactly(x float64) string {
	if x == math.Trunc(x) && x < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func parseEstimates(text string) (estimates, error) {
	e := estimates{}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		figure, err := number(value, math.MaxFloat64)
		if err != nil {
			return nil, fmt.Errorf("estimate %.40q: %w", key, err)
		}
		e[key] = figure
	}
	return e, nil
}

// digest names a question by its parts. Those are texts, not hashes, which may differ from one build to the next.
func digest(parts ...string) string {
	const length = 6
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:length])
}

func spelled(op logical.Operator) string {
	d := &logical.Description{ColName: func(col scalar.ColID) string { return fmt.Sprint("@", int(col)) }}
	if describer, ok := op.(logical.Describer); ok {
		describer.Describe(d)
	}
	return op.Name() + " " + d.String()
}

// tap is an estimator that passes each answer of another through a function, which may note it or change it.
type tap struct {
	base   stats.Estimator
	answer func(question string, figure float64) float64
}

func (t tap) Begin(columns *logical.Columns) stats.Estimation {
	return &tappedEstimation{t.base.Begin(columns), t}
}

type tappedEstimation struct {
	base stats.Estimation
	tap  tap
}

func (e *tappedEstimation) Derive(op logical.Operator, p *logical.Props, inputs []stats.Relation) stats.Relation {
	parts := []string{spelled(op), fmt.Sprint(p.Cols.Slice())}
	plain := make([]stats.Relation, len(inputs))
	for i, input := range inputs {
		base, name := untapped(input)
		plain[i], parts = base, append(parts, name)
	}
	return &tappedRelation{e.base.Derive(op, p, plain), e.tap, digest(parts...)}
}

func (e *tappedEstimation) Joins(tree stats.JoinTree) stats.JoinSizer {
	var parts []string
	tree.Inputs = slices.Clone(tree.Inputs)
	for i, input := range tree.Inputs {
		base, name := untapped(input.Relation)
		tree.Inputs[i].Relation, parts = base, append(parts, name)
	}
	for _, join := range tree.Joins {
		parts = append(parts, spelled(join.Op), join.Left.String(), join.Right.String())
	}
	return &tappedSizer{e.base.Joins(tree), e.tap, digest(parts...)}
}

// untapped returns what the base estimator knows an input as, and its name. One that a hint has changed goes by its rows.
func untapped(input stats.Relation) (base stats.Relation, name string) {
	if r, ok := input.(*tappedRelation); ok {
		return r.base, r.name
	}
	return input, exactly(input.Rows())
}

type tappedRelation struct {
	base stats.Relation
	tap  tap
	name string
}

func (r *tappedRelation) Rows() float64 { return r.tap.answer(r.name, r.base.Rows()) }

func (r *tappedRelation) Distinct(cols scalar.ColSet) float64 {
	return r.tap.answer(digest(r.name, "distinct", fmt.Sprint(cols.Slice())), r.base.Distinct(cols))
}

// Correlation is what the rules for indexes ask of a relation that knows it.
func (r *tappedRelation) Correlation(col scalar.ColID) float64 {
	figure := 0.0
	if known, ok := r.base.(interface{ Correlation(scalar.ColID) float64 }); ok {
		figure = known.Correlation(col)
	}
	return r.tap.answer(digest(r.name, "correlation", fmt.Sprint(int(col))), figure)
}

type tappedSizer struct {
	base stats.JoinSizer
	tap  tap
	name string
}

func (s *tappedSizer) Rows(set joinorder.Set) float64 {
	return s.tap.answer(digest(s.name, set.String()), s.base.Rows(set))
}
