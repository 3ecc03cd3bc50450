package main

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/aggregate"
	"github.com/weir/weir/stats"
)

// result is how one query fared.
type result struct {
	query
	estimate float64
	// byCout and byCost are the true C_out of a join order over the least, or zero if there is no order to choose: of the
	// order with the least estimated C_out, and of the plan's, which the cost model chooses.
	byCout, byCost float64
	micros         float64
}

// planned is a query's plan, with the logical plan that entered the memo and what the search asked of the estimator.
type planned struct {
	*physical.Plan
	normalized *logical.Query
	calls      *recording
	sizer      stats.JoinSizer
}

func (d *dataSet) plan(ctx context.Context, sql string, set []*rules.Rule) (p planned, err error) {
	if p.normalized, err = frontend.Bind(d.catalog, sql); err != nil {
		return p, err
	}
	p.calls = &recording{estimator: stats.New(&d.stats)}
	optimizer, err := weir.New(weir.Options{Estimator: p.calls, Rules: set, Observer: func(e rules.Event) {
		if e.Kind == rules.Finished && e.Query != nil {
			p.normalized = e.Query
		}
	}})
	if err == nil {
		p.Plan, err = optimizer.Optimize(ctx, p.normalized)
	}
	return p, err
}

// joinOrderRules leaves out the rules that aggregate below joins, so that each join yields the rows that C_out counts.
func joinOrderRules() []*rules.Rule {
	return slices.DeleteFunc(weir.DefaultRules(), func(r *rules.Rule) bool {
		return slices.ContainsFunc(aggregate.Rules(), func(a *rules.Rule) bool { return a.Name() == r.Name() })
	})
}

// estimate plans a query, and prepares to size the joins of its tables.
func (d *dataSet) estimate(ctx context.Context, q query) (result, planned, error) {
	p, err := d.plan(ctx, q.sql, joinOrderRules())
	if err != nil {
		return result{}, p, fmt.Errorf("%s: %w", q.name, err)
	}
	estimation, root := stats.New(&d.stats).Begin(p.normalized.Columns), counted(p.normalized.Root)
	var tree stats.JoinTree
	flatten(&tree, estimation, root)
	p.sizer = estimation.Joins(tree)
	return result{query: q, estimate: derive(estimation, root).Rows()}, p, nil
}

func derive(e stats.Estimation, n *logical.Node) stats.Relation {
	inputs := make([]stats.Relation, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = derive(e, input)
	}
	return e.Derive(n.Op, n.Props(), inputs)
}

func flatten(tree *stats.JoinTree, e stats.Estimation, n *logical.Node) joinorder.Set {
	switch op := n.Op.(type) {
	case logical.Project:
		return flatten(tree, e, n.Inputs[0])
	case logical.Join:
		left := flatten(tree, e, n.Inputs[0])
		right := flatten(tree, e, n.Inputs[1])
		tree.Joins = append(tree.Joins, stats.TreeJoin{Op: op, Left: left, Right: right})
		return left.Union(right)
	}
	tree.Inputs = append(tree.Inputs, stats.JoinInput{Relation: derive(e, n), Props: n.Props()})
	return joinorder.SetOf(len(tree.Inputs) - 1)
}

// counted returns the input of the aggregate.
func counted(n *logical.Node) *logical.Node {
	if _, ok := n.Op.(logical.Aggregate); ok {
		return n.Inputs[0]
	}
	return counted(n.Inputs[0])
}

func (d *dataSet) measureAll(ctx context.Context, queries []query) ([]result, error) {
	results := make([]result, len(queries))
	for i, q := range queries {
		r, p, err := d.estimate(ctx, q)
		if err != nil {
			return nil, err
		}
		truth := d.newTruth(ctx, counted(p.normalized.Root))
		rows := truth.rows(truth.all())
		if len(truth.scans) > 2 {
			best := truth.cheapest(truth.rows)
			_, chosen := truth.cost(p.Root)
			r.byCost = max(1, chosen) / best
			r.byCout = truth.cheapest(func(set uint) float64 { return p.sizer.Rows(joinorder.SetOfWord(uint64(set))) }) / best
		}
		if truth.err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, truth.err)
		}
		if q.rows != 0 && q.rows != rows {
			return nil, fmt.Errorf("%s: the normalized query has %.0f rows, and %.0f are recorded", q.name, rows, q.rows)
		}
		r.rows, r.micros = rows, p.calls.micros()
		results[i] = r
	}
	return results, nil
}

func qError(estimate, rows float64) float64 {
	estimate, rows = max(1, estimate), max(1, rows)
	return max(estimate/rows, rows/estimate)
}

// sorted is figures in ascending order.
type sorted []float64

func (s sorted) at(quantile float64) float64 { return stat.Quantile(quantile, stat.Empirical, s, nil) }

func collect(results []result, figure func(result) float64) sorted {
	figures := make([]float64, len(results))
	for i, r := range results {
		figures[i] = figure(r)
	}
	slices.Sort(figures)
	return figures
}

func errorsOf(results []result, estimate func(result) float64) sorted {
	return collect(results, func(r result) float64 { return qError(estimate(r), r.rows) })
}

// qualityOf returns the geometric mean of the figures that are not zero.
func qualityOf(results []result, figure func(result) float64) float64 {
	return stat.GeometricMean(slices.DeleteFunc(collect(results, figure), func(q float64) bool { return q == 0 }), nil)
}
