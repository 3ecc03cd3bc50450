package sqlgen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/sqlgen"
)

func scriptOf(t *testing.T, plan *physical.Plan, dialect *sqlgen.Dialect) string {
	t.Helper()
	statement, err := sqlgen.Generate(plan, dialect)
	require.NoError(t, err)
	return statement.String()
}

func TestRulesChooseTheSettingsThatDependOnEstimates(t *testing.T) {
	for rule, c := range map[string]struct {
		dialect                  *sqlgen.Dialect
		tune                     func(*weir.Options)
		setting, fires, declines string
	}{
		"SkipCompression": {
			sqlgen.DuckDB, duckdb.Tune, ",compressed_materialization';",
			"SELECT DISTINCT price FROM sale", "SELECT DISTINCT note FROM sale",
		},
		"RunSerially": {
			sqlgen.Postgres, postgres.Tune, "SET max_parallel_workers_per_gather = '0';",
			"SELECT note FROM sale WHERE id = 1", "SELECT sum(price) FROM sale",
		},
		"BroadcastJoins": {
			sqlgen.Trino, trino.Tune, "SET SESSION join_distribution_type = 'BROADCAST';",
			"SELECT kind FROM item JOIN sale ON item = item.id",
			"SELECT a.note FROM sale a JOIN sale b ON a.id = b.price",
		},
	} {
		plan := planShop(t, c.tune, c.fires)
		require.Len(t, plan.Settings, 1, rule)
		assert.Equal(t, rule, plan.Settings[0].Rule)
		assert.Contains(t, scriptOf(t, plan, c.dialect), c.setting)
		assert.NotContains(t, scriptOf(t, planShop(t, c.tune, c.declines), c.dialect), c.setting)
		without := func(o *weir.Options) {
			o.Disable = []string{rule}
			c.tune(o)
		}
		assert.NotContains(t, scriptOf(t, planShop(t, without, c.fires), c.dialect), c.setting)
	}
}

func TestAnotherEnginesSettingsAreLeftOut(t *testing.T) {
	plan := planShop(t, duckdb.Tune, "SELECT DISTINCT price FROM sale")
	require.NotEmpty(t, plan.Settings)
	assert.NotContains(t, scriptOf(t, plan, sqlgen.Postgres), plan.Settings[0].Name)
}

func TestAPlainReadNeedsNoPassTurnedOff(t *testing.T) {
	plan := planShop(t, duckdb.Tune, "SELECT id + 1 FROM sale WHERE price > 1")
	assert.NotContains(t, scriptOf(t, plan, sqlgen.DuckDB), "disabled_optimizers")
}

func TestTheSQLDoesNotDependOnEstimates(t *testing.T) {
	const totals = `SELECT item, count(*) FROM sale s JOIN item i ON item = i.id AND s.price = i.price
		WHERE kind = 1 GROUP BY 1`
	for _, tune := range []func(*weir.Options){duckdb.Tune, postgres.Tune, trino.Tune, func(*weir.Options) {}} {
		for _, dialect := range []*sqlgen.Dialect{sqlgen.DuckDB, sqlgen.Postgres, sqlgen.Trino} {
			plan := planShop(t, tune, totals+" UNION ALL "+totals+" ORDER BY 2 LIMIT 100")
			script := scriptOf(t, plan, dialect)
			for _, estimate := range []float64{0, 1e12} {
				for n := range plan.Root.All() {
					n.Rows, n.Cost = estimate, estimate
				}
				assert.Equal(t, script, scriptOf(t, plan, dialect))
			}
		}
	}
}
