package postgres

import (
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/sqlgen"
)

var (
	finish      = source.Finish("FinishForPostgres", chooseWorkers, choosePins)
	runSerially = rules.Switch("RunSerially").
			Doc("PostgreSQL: start no parallel workers for a plan too cheap to repay them")
	leaveJoins = rules.Switch("LeaveJoinsToServer").
			Doc("PostgreSQL: let the server order and run the joins of a small plan")
)

// minParallelCost is the cost of a plan that ends in about the time that it takes PostgreSQL to start workers.
const minParallelCost = 200_000

func chooseWorkers(c *rules.Context, plan *physical.Plan) {
	if plan.Root.Cost < minParallelCost {
		source.Set(c, runSerially, plan, physical.Setting{
			Engine: sqlgen.Postgres.String(), Name: "max_parallel_workers_per_gather", Value: "0",
		})
	}
}

// minPinnedTables is the number of reads from which on the server's estimates and its search fall behind.
const minPinnedTables = 6

// choosePins leaves the joins of few tables to the server, if the plan is cheap or asks for one page of joined rows. The
// server has the same statistics, and knows more of its own indexes and pages. Weir's rewrites stand in the SQL.
func choosePins(c *rules.Context, plan *physical.Plan) {
	tables, limits, aggregates := 0, false, false
	for n := range plan.Root.All() {
		if _, joins := n.Op.(physical.Joiner); joins && len(n.Inputs) == 1 || len(n.Inputs) == 0 {
			tables++
		}
		switch op := n.Op.(type) {
		case physical.Limit, physical.TopN:
			limits = true
		case physical.HashAggregate:
			aggregates = aggregates || len(op.Calls) > 0
		case physical.StreamAggregate:
			aggregates = aggregates || len(op.Calls) > 0
		case physical.TopNAggregate, physical.GroupingSets:
			aggregates = true
		}
	}
	isSmall := plan.Root.Cost < minParallelCost || limits && !aggregates
	if isSmall && tables > 1 && tables < minPinnedTables && !c.Thorough {
		source.Set(c, leaveJoins, plan, physical.Setting{
			Engine: sqlgen.Postgres.String(), Name: "join_collapse_limit", Value: "default",
		})
	}
}
