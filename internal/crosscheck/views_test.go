package crosscheck

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/stats"
)

// TestViewsInAnyQuery reads views under limits, guards, subqueries and CTEs.
func TestViewsInAnyQuery(t *testing.T) {
	features := inMemory
	features.Views = true
	counts := checkMany(t, "sql", *sqlQueries, features, func() *Checker {
		return &Checker{Rules: weir.DefaultRules()}
	})
	assert.Greater(t, counts.Fired["AnswerFromView"], *sqlQueries)
}

// TestGeneratedViews asks queries of databases whose materialized views are much like them. The best plan, which reads
// a view wherever one is believed to serve, and others from the memo must give the interpreter's rows.
func TestGeneratedViews(t *testing.T) {
	fired := map[string]int{}
	for number := *first / perDatabase; number*perDatabase < *first+*queries; number++ {
		r := rand.New(rand.NewPCG(*seed, uint64(number)))
		tables := querygen.NewDatabase(r, 0, querygen.Features{RowFilters: true})
		twins := querygen.NewTwins(tables, r)
		script, db := scriptWithViews(tables, twins), session.New(session.Options{})
		for _, statement := range frontend.Split(script) {
			_, err := db.Exec(t.Context(), statement)
			require.NoError(t, err, statement.Text())
		}
		optimizer, err := weir.New(weir.Options{
			Workers: 1 + number%2*3, Estimator: stats.New(db), CostModel: viewing{cost.Default()}, Validate: true,
			// That also fuses the aggregates of a query, whose joins differ as those of views do.
			Exhaustive: number%3 == 0, Budget: 20_000,
			Observer: func(e rules.Event) {
				if e.Kind == rules.Fired {
					fired[e.Rule.Name()]++
				}
			},
		})
		require.NoError(t, err)
		for range perDatabase {
			sql := twins.Query()
			require.NoError(t, checkPlans(t, db, optimizer, sql, r), "-seed %d -first %d -queries 1:\n%s;\n%s",
				*seed, number*perDatabase, script, sql)
		}
	}
	t.Logf("%d views offered, %d fusions", fired["AnswerFromView"], fired["FuseAggregates"])
	assert.Greater(t, fired["AnswerFromView"], *queries/5)
}

// scriptWithViews makes the views before the rows, and leaves a quarter of them stale.
func scriptWithViews(db *querygen.Database, twins *querygen.Twins) string {
	const views = 16
	var script, later []string
	for _, table := range db.Tables {
		for _, statement := range table.Statements() {
			if strings.HasPrefix(statement, "INSERT") {
				later = append(later, statement)
			} else {
				script = append(script, statement)
			}
		}
	}
	for i := range views {
		script = append(script, fmt.Sprintf("CREATE MATERIALIZED VIEW v%d AS %s", i, twins.View()))
		if i%4 > 0 {
			later = append(later, fmt.Sprint("REFRESH MATERIALIZED VIEW v", i))
		}
	}
	return strings.Join(append(script, later...), ";\n")
}

func checkPlans(t *testing.T, db *session.Session, optimizer *weir.Optimizer, sql string, r *rand.Rand) error {
	q, err := db.Exec(t.Context(), frontend.Split(sql)[0])
	if err != nil {
		return err
	}
	engine := reference.Engine{Source: db, MaxRows: planRows}
	want, err := engine.Interpret(t.Context(), q.Query)
	if err != nil {
		return unlessTooLarge(err)
	}
	result, err := optimizer.Search(t.Context(), q.Query)
	if err != nil {
		return err
	}
	for _, plan := range []*physical.Plan{result.Plan, result.RandomPlan(r), result.RandomPlan(r)} {
		got, err := engine.Run(t.Context(), plan)
		if err == nil && !slices.Equal(sortedRows(want), sortedRows(got)) {
			err = fmt.Errorf("got %v, not %v", sortedRows(got), sortedRows(want))
		}
		if unlessTooLarge(err) != nil {
			return fmt.Errorf("%w, from\n%s", err, explain.Text(plan, explain.Options{}))
		}
	}
	return nil
}

func unlessTooLarge(err error) error {
	if errors.Is(err, errTooLarge) {
		return nil
	}
	return err
}

// viewing makes a scan of a view cheaper than any of a table.
type viewing struct{ cost.Model }

func (m viewing) Cost(op physical.Operator, size *cost.Size) float64 {
	if scan, ok := op.(physical.TableScan); ok && !strings.HasPrefix(scan.Table.Name, "v") {
		return 1e6
	}
	return m.Model.Cost(op, size)
}
