package gms_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/adapters/gms"
)

// database has two engines over the same memory tables: one as it comes, and one with Weir.
type database struct {
	provider  *memory.DbProvider
	own, weir *sqle.Engine
	planner   *gms.Planner
}

func open(t *testing.T, options gms.Options, script ...string) *database {
	db := &database{provider: memory.NewDBProvider(memory.NewDatabase("shop"))}
	db.own, db.weir = sqle.NewDefault(db.provider), sqle.NewDefault(db.provider)
	var err error
	options.Validate = true
	db.planner, err = gms.Install(db.weir.Analyzer, options)
	require.NoError(t, err)
	ctx := newContext(t.Context(), db.provider)
	for _, statement := range script {
		_, err := run(ctx, db.weir, statement)
		require.NoError(t, err, statement)
	}
	return db
}

func newContext(parent context.Context, provider *memory.DbProvider) *sql.Context {
	ctx := sql.NewContext(parent, sql.WithSession(memory.NewSession(sql.NewBaseSession(), provider)))
	ctx.SetCurrentDatabase("shop")
	return ctx
}

// run returns a line for each row.
func run(ctx *sql.Context, e *sqle.Engine, query string) ([]string, error) {
	_, iter, _, err := e.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := sql.RowIterToRows(ctx, iter)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimSuffix(fmt.Sprintln(row...), "\n")
	}
	return lines, err
}

func (db *database) rows(t *testing.T, query string) []string {
	lines, err := run(newContext(t.Context(), db.provider), db.weir, query)
	require.NoError(t, err, query)
	return lines
}

func (db *database) plan(t *testing.T, query string) string {
	return strings.Join(db.rows(t, "EXPLAIN PLAN "+query), "\n")
}

var shop = []string{
	"CREATE TABLE customer (id int PRIMARY KEY, name varchar(20) COLLATE utf8mb4_0900_ai_ci, city varchar(20))",
	"CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, total decimal(8,2), " +
		"FOREIGN KEY (customer) REFERENCES customer (id))",
	"INSERT INTO customer VALUES (1, 'ada', 'Oslo'), (2, 'ADA', NULL), (3, 'Bo', 'Rome')",
	"INSERT INTO orders WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200) " +
		"SELECT i, i % 2 + 1, i * 1.5 FROM n",
}

func ExampleInstall() {
	provider := memory.NewDBProvider(memory.NewDatabase("shop"))
	engine := sqle.NewDefault(provider)
	planner, err := gms.Install(engine.Analyzer, gms.Options{})
	if err != nil {
		panic(err)
	}
	ctx := newContext(context.Background(), provider)
	for _, query := range append(shop,
		"SELECT name FROM customer WHERE id NOT IN (SELECT customer FROM orders)",
		"SELECT SQL_CALC_FOUND_ROWS id FROM orders ORDER BY id LIMIT 1",
	) {
		rows, err := run(ctx, engine, query)
		if strings.HasPrefix(query, "SELECT") {
			fmt.Println(rows, err)
		}
	}
	fmt.Printf("%+v\n", planner.Counts())
	// Output:
	// [Bo] <nil>
	// [1] <nil>
	// {Planned:1 Left:map[SQL_CALC_FOUND_ROWS:1]}
}

func TestInstallTouchesOneAnalyzerOnce(t *testing.T) {
	db := open(t, gms.Options{}, shop...)
	_, err := gms.Install(db.weir.Analyzer, gms.Options{})
	require.EqualError(t, err, "the analyzer has a Weir planner already")
	_, err = run(newContext(t.Context(), db.provider), db.own, "SELECT id FROM orders LIMIT 1")
	require.NoError(t, err)
	assert.Zero(t, db.planner.Counts().Planned)
}

func TestCollationsAndNullsAreMySQLs(t *testing.T) {
	db := open(t, gms.Options{}, shop...)
	assert.Equal(t, []string{"2", "1", "3"}, db.rows(t, "SELECT id FROM customer ORDER BY city"))
	assert.Equal(t, []string{"3", "1"}, db.rows(t, "SELECT id FROM customer ORDER BY city DESC LIMIT 2"))
	assert.Equal(t, []string{"2", "1"}, db.rows(t, "SELECT count(*) FROM customer GROUP BY name ORDER BY name"))
	assert.Equal(t, []string{"5"}, db.rows(t, "SELECT count(*) FROM customer a JOIN customer b ON a.name = b.name"))
	assert.Equal(t, []string{"ada", "ADA"},
		db.rows(t, "SELECT name FROM customer WHERE name = 'Ada' AND name = 'aDa' ORDER BY id"))
	assert.Equal(t, gms.Counts{Planned: 5, Left: map[string]int{}}, db.planner.Counts())
}

func TestCollationsApplyWhereTheEngineAppliesThem(t *testing.T) {
	db := open(t, gms.Options{}, shop...)
	for query, want := range map[string][]string{
		"SELECT id FROM customer ORDER BY concat(name, '!'), id":                   {"2", "3", "1"},
		"SELECT count(*) FROM customer GROUP BY coalesce(name, '')":                {"1", "1", "1"},
		"SELECT id FROM (SELECT id, concat(name) n FROM customer) c WHERE n='ada'": {"1"},
		"SELECT DISTINCT name FROM customer WHERE id < 3":                          {"ada", "ADA"},
		"SELECT name FROM customer EXCEPT SELECT name FROM customer WHERE id > 1":  {"ada"},
		"SELECT count(*) FROM customer WHERE name IN (SELECT 'Ada' FROM orders)":   {"2"},
	} {
		own, err := run(newContext(t.Context(), db.provider), db.own, query)
		require.NoError(t, err, query)
		assert.Equal(t, want, own, query)
		assert.Equal(t, want, db.rows(t, query), query)
	}
	assert.Equal(t, gms.Counts{Planned: 3, Left: map[string]int{
		"DISTINCT or a set operation on texts whose collation is not binary": 2,
		"a text that is sought in a subquery of another collation":           1,
	}}, db.planner.Counts())
}

func TestAnIndexTakesKeysThatItsColumnCannotHold(t *testing.T) {
	db := open(t, gms.Options{CostModel: freeIndexes()},
		"CREATE TABLE e (id int PRIMARY KEY, at datetime, m decimal(4,2), s varchar(2), KEY (at), KEY (m), KEY (s))",
		"INSERT INTO e VALUES (1, '2020-01-01 10:00:00', 2.5, 'ab'), (2, '2021-01-01', 7, 'c'), (3, NULL, NULL, NULL)",
		"CREATE TABLE wide (m decimal(12,4), s varchar(9))",
		"INSERT INTO wide VALUES (2.5, 'c'), (2.501, 'abc'), (100000, 'abcdef')")
	for from, want := range map[string][]string{
		"e WHERE at > '2020-01-01 09:59:59.6'": {"1", "2"},
		"e WHERE at > '2020-01-01 10:00:00.4'": {"2"},
		"e WHERE at < '2020-01-01 10:00:00.4'": {"1"},
		"e WHERE m = 2.5":                      {"1"},
		"e WHERE m < 100000":                   {"1", "2"},
		"e WHERE s < 'abc'":                    {"1"},
		"e WHERE s IN ('c', 'abc')":            {"2"},
		"wide JOIN e ON e.m = wide.m":          {"1"},
		"wide JOIN e ON e.s = wide.s":          {"2"},
	} {
		query := "SELECT id FROM " + from + " ORDER BY id + 0"
		assert.Regexp(t, "IndexScan (at|m|s)", db.plan(t, query), query)
		assert.Equal(t, want, db.rows(t, query), query)
	}
}

func TestARemovedJoinStillNeedsItsPrivilege(t *testing.T) {
	const query = "SELECT count(*) FROM orders LEFT JOIN customer ON customer = customer.id"
	db := open(t, gms.Options{}, shop...)
	require.NotContains(t, db.plan(t, query), "Join")
	accounts := db.weir.Analyzer.Catalog.MySQLDb
	accounts.AddRootAccount()
	accounts.SetPersister(&mysql_db.NoopPersister{})
	as := func(user, statement string) error {
		ctx := newContext(t.Context(), db.provider)
		ctx.SetClient(sql.Client{User: user, Address: "localhost"})
		_, err := run(ctx, db.weir, statement)
		return err
	}
	require.NoError(t, as("root", "CREATE USER clerk@localhost"))
	require.NoError(t, as("root", "GRANT SELECT ON shop.orders TO clerk@localhost"))
	require.NoError(t, as("clerk", "SELECT id FROM orders LIMIT 1"))
	assert.ErrorContains(t, as("clerk", query), "denied")
}

func TestForeignKeysAreUsedOnlyIfTrusted(t *testing.T) {
	const query = "SELECT count(*) FROM orders JOIN customer ON customer = customer.id"
	assert.NotContains(t, open(t, gms.Options{TrustForeignKeys: true}, shop...).plan(t, query), "Join")

	db := open(t, gms.Options{}, append(shop, "SET foreign_key_checks = 0", "INSERT INTO orders VALUES (999, 9, 1)")...)
	assert.Equal(t, []string{"200"}, db.rows(t, query))
}

func TestAnalyzeTableInformsEstimates(t *testing.T) {
	const query = "SELECT id FROM orders WHERE total > 285 ORDER BY id"
	db := open(t, gms.Options{}, shop...)
	assert.NotContains(t, db.plan(t, query), "Weir (rows=10 ")
	db.rows(t, "ANALYZE TABLE orders")
	assert.Contains(t, db.plan(t, query), "Weir (rows=10 ")

	db.rows(t, "ALTER TABLE orders MODIFY total varchar(10)")
	assert.Equal(t, []string{"1"}, db.rows(t, "SELECT id FROM orders WHERE total = '1.50' ORDER BY id"))
}

func TestHintsAreAdvice(t *testing.T) {
	const join = " total, name FROM orders o JOIN customer c ON o.customer = c.id"
	db := open(t, gms.Options{}, shop...)
	assert.Contains(t, db.plan(t, "SELECT /*+ LOOKUP_JOIN(o, c) */"+join), "IndexLookupJoin")
	assert.Contains(t, db.plan(t, "SELECT /*+ HASH_JOIN(o, c) */"+join), "HashJoin")
	assert.Len(t, db.rows(t, "SELECT /*+ HASH_JOIN(o, nowhere) */"+join), 200)
	assert.Empty(t, db.planner.Counts().Left)
}

func TestCTEIsComputedOnce(t *testing.T) {
	const query = "WITH spent AS (SELECT customer, sum(total) AS s FROM orders GROUP BY customer) " +
		"SELECT customer FROM spent WHERE s = (SELECT max(s) FROM spent)"
	db := open(t, gms.Options{}, shop...)
	assert.Equal(t, 1, strings.Count(db.plan(t, query), "name: orders"))
	assert.Equal(t, []string{"1"}, db.rows(t, query))
}

func TestErrorsAreTheEngines(t *testing.T) {
	db := open(t, gms.Options{}, shop...)
	_, err := run(newContext(t.Context(), db.provider), db.weir,
		"SELECT (SELECT id FROM orders WHERE customer = c.id) FROM customer c")
	assert.True(t, sql.ErrExpectedSingleRow.Is(err), "%v", err)
	assert.Equal(t, []string{"0", "0", "<nil>"},
		db.rows(t, "SELECT IF(id = 3, (SELECT id FROM orders WHERE customer = c.id), 0) FROM customer c ORDER BY id"))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = run(newContext(cancelled, db.provider), db.weir, "SELECT * FROM orders a, orders b LIMIT 1")
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSessionsPlanAtOnce(t *testing.T) {
	const sessions, each = 4, 20
	db := open(t, gms.Options{}, append(shop, "ANALYZE TABLE orders")...)
	var group sync.WaitGroup
	for range sessions {
		group.Go(func() {
			for range each {
				rows, err := run(newContext(t.Context(), db.provider), db.weir,
					"SELECT count(*) FROM orders JOIN customer ON customer = customer.id WHERE name = 'ada'")
				assert.NoError(t, err)
				assert.Equal(t, []string{"200"}, rows)
			}
		})
	}
	group.Wait()
	assert.Equal(t, sessions*each, db.planner.Counts().Planned)
}
