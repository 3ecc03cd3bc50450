package crosscheck

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/stats"
)

// perDatabase is how many cases in a row share a database, since loading one costs more than a query.
const perDatabase = 25

// Cases makes the cases of one seed. Each depends on its number alone, so that one can be run again without the rest.
type Cases struct {
	Seed     uint64
	Rules    []*rules.Rule
	Features querygen.Features

	db       *querygen.Database
	dbNumber int
}

// At returns the case with the given number.
func (c *Cases) At(ctx context.Context, number int) Case {
	if c.db == nil || c.dbNumber != number/perDatabase {
		c.dbNumber = number / perDatabase
		c.db = querygen.NewDatabase(rand.New(rand.NewPCG(c.Seed, ^uint64(c.dbNumber))), c.dbNumber, c.Features)
	}
	r := rand.New(rand.NewPCG(c.Seed, uint64(number)))
	one := Case{DB: c.db, Query: querygen.NewQuery(c.db, r)}
	// Left alone, half of the queries would have no rows, which most faults do not change.
	for tries := 1; tries < 3 && !one.hasRows(ctx); tries++ {
		one = Case{DB: c.db, Query: querygen.NewQuery(c.db, r)}
	}
	for _, workers := range []int{1, 4} {
		one.Trials = append(one.Trials,
			Trial{Workers: workers, Stats: madeUpStats(r, c.db), Draws: 6, Seed: r.Uint64()},
			Trial{Workers: workers, Stats: madeUpStats(r, c.db), Disable: c.someRules(r)})
	}
	switch odd := &one.Trials[r.IntN(len(one.Trials))]; r.IntN(10) {
	case 0:
		odd.Exhaustive, odd.Budget = true, 5000
	case 1:
		odd.Budget = 1 + r.IntN(200)
	case 2, 3, 4:
		odd.Enumerator = joinorder.Names()[r.IntN(len(joinorder.Names()))]
	}
	if c.Features.Partitions {
		plain := one.Trials[2*r.IntN(2)]
		plain.Draws, plain.Disable = 0, []string{"PrunePartitions", "ExcludeByCheck", "JoinFilter", "TopNFilter"}
		one.Trials = append(one.Trials, plain)
	}
	return one
}

// hasRows also holds for a query that fails, so that the failure is reported.
func (c *Case) hasRows(ctx context.Context) bool {
	r := &run{Checker: &Checker{}, Case: *c}
	err := r.askOracle(ctx)
	if err == nil {
		c.interpreted = &r.oracle
	}
	return len(r.rows) > 0 || err != nil && !errors.Is(err, errTooLarge)
}

// someRules returns none, a few or many rules, and seldom one that offers an operator: without those there may be
// no plan.
func (c *Cases) someRules(r *rand.Rand) (names []string) {
	share := []float64{0, 0.05, 0.2, 0.5}[r.IntN(4)]
	for _, rule := range c.Rules {
		odds := share
		if rule.Kind() >= rules.Implementation {
			odds /= 10
		}
		if r.Float64() < odds && !rule.IsPass() {
			names = append(names, rule.Name())
		}
	}
	return names
}

// madeUpStats mostly describes tables of any size up to a billion rows, so that plans for those run on small ones.
func madeUpStats(r *rand.Rand, db *querygen.Database) *stats.Set {
	set := &stats.Set{}
	for _, t := range db.Tables {
		switch r.IntN(8) {
		case 0:
		case 1:
			set.Put(t.FullName(), stats.Collect(t.Table, t.Rows))
		default:
			table := &stats.Table{Rows: math.Round(math.Pow(1e9, r.Float64())), Columns: map[string]*stats.Column{}}
			for _, column := range t.Columns {
				table.Columns[column.Name] = &stats.Column{Distinct: math.Round(math.Pow(table.Rows, r.Float64()))}
			}
			set.Put(t.FullName(), table)
		}
	}
	return set
}
