package postgres

import (
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/sqlgen"
)

var (
	finish      = source.Finish("FinishForPostgres", chooseWorkers)
	runSerially = rules.Switch("RunSerially").
			Doc("PostgreSQL: start no parallel workers for a plan too cheap to repay them")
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
