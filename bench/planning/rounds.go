package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/weir/weir/internal/workload"
)

// patience is the most time that one query gets. Past it, the query sits out the rounds that remain.
const patience = 3 * time.Second

// latency is how long a planner took over a query: from its text, and from its bound form. A peer tells only one.
type latency struct {
	total, optimize time.Duration
}

// planner plans a query.
type planner func(sql string) (latency, error)

// rounds times a planner over a whole workload again and again, so that no query finds the processor's caches as it
// left them.
type rounds struct {
	plan    planner
	tallies []tally
	random  *rand.Rand
	order   []int
}

// tally adds up the runs of a query. Its time is their mean: a median would leave out garbage collection, which
// slows few runs by much.
type tally struct {
	workload.Query
	sum  latency
	runs int
}

// newRounds runs a first round, which fills the planner's catalog caches. It counts only for a query that is too slow
// to run again.
func newRounds(queries []workload.Query, plan planner) (*rounds, error) {
	r := &rounds{plan: plan, random: rand.New(rand.NewPCG(1, 2))}
	for i, q := range queries {
		r.tallies, r.order = append(r.tallies, tally{Query: q}), append(r.order, i)
	}
	err := r.next()
	for i, t := range r.tallies {
		if !t.spent() {
			r.tallies[i] = tally{Query: t.Query}
		}
	}
	return r, err
}

// next plans each query once. The order changes, or collections would fall on the same queries in every round.
func (r *rounds) next() error {
	r.random.Shuffle(len(r.order), func(i, j int) { r.order[i], r.order[j] = r.order[j], r.order[i] })
	for _, i := range r.order {
		t := &r.tallies[i]
		if t.spent() {
			continue
		}
		took, err := r.plan(t.SQL)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		t.sum.total += took.total
		t.sum.optimize += took.optimize
		t.runs++
	}
	return nil
}

// repeat runs whole rounds for at least d.
func (r *rounds) repeat(d time.Duration) error {
	for start := time.Now(); time.Since(start) < d; {
		if err := r.next(); err != nil {
			return err
		}
	}
	return nil
}

// means returns each query's mean times, in microseconds.
func (r *rounds) means() (total, optimize []float64) {
	for _, t := range r.tallies {
		total = append(total, t.sum.total.Seconds()*1e6/float64(t.runs))
		optimize = append(optimize, t.sum.optimize.Seconds()*1e6/float64(t.runs))
	}
	return total, optimize
}

func (t tally) spent() bool { return max(t.sum.total, t.sum.optimize) > patience }
