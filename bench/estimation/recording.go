package main

import (
	"slices"
	"time"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// recording is an Estimator that notes each call of one optimization, so that they can be timed apart from the search.
// Reading a clock around each call would take longer than most of them do.
type recording struct {
	estimator  stats.Estimator
	estimation stats.Estimation
	calls      []func()
}

// do makes a call and notes it. A call keeps its result where later ones find it.
func (r *recording) do(call func()) {
	call()
	r.calls = append(r.calls, call)
}

func (r *recording) replay() {
	for _, call := range r.calls {
		call()
	}
}

// micros returns the median time that the calls take.
func (r *recording) micros() float64 {
	times := make(sorted, 31)
	for i := range times {
		start := time.Now()
		r.replay()
		times[i] = float64(time.Since(start).Nanoseconds()) / 1e3
	}
	slices.Sort(times)
	return times.at(0.5)
}

func (r *recording) Begin(columns *logical.Columns) stats.Estimation {
	r.do(func() { r.estimation = r.estimator.Begin(columns) })
	return r
}

func (r *recording) Derive(op logical.Operator, p *logical.Props, inputs []stats.Relation) stats.Relation {
	out, inputs, inner := &recordedRelation{recording: r}, slices.Clone(inputs), make([]stats.Relation, len(inputs))
	r.do(func() {
		for i, input := range inputs {
			inner[i] = input.(*recordedRelation).inner
		}
		out.inner = r.estimation.Derive(op, p, inner)
	})
	return out
}

func (r *recording) Joins(tree stats.JoinTree) stats.JoinSizer {
	out, inputs := &recordedSizer{recording: r}, slices.Clone(tree.Inputs)
	inner := stats.JoinTree{Inputs: slices.Clone(inputs), Joins: slices.Clone(tree.Joins)}
	r.do(func() {
		for i, input := range inputs {
			inner.Inputs[i].Relation = input.Relation.(*recordedRelation).inner
		}
		out.inner = r.estimation.Joins(inner)
	})
	return out
}

type recordedRelation struct {
	recording *recording
	inner     stats.Relation
}

func (r *recordedRelation) Rows() (rows float64) {
	r.recording.do(func() { rows = r.inner.Rows() })
	return rows
}

func (r *recordedRelation) Distinct(cols scalar.ColSet) (count float64) {
	r.recording.do(func() { count = r.inner.Distinct(cols) })
	return count
}

type recordedSizer struct {
	recording *recording
	inner     stats.JoinSizer
}

func (r *recordedSizer) Rows(set joinorder.Set) (rows float64) {
	r.recording.do(func() { rows = r.inner.Rows(set) })
	return rows
}
