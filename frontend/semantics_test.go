package frontend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// database runs bound plans as they are, so that no rewrite can hide or cause a fault.
type database struct {
	loader *frontend.Loader
	store  *reference.Store
}

func newDatabase() database {
	cat := catalog.NewMemory()
	return database{&frontend.Loader{Catalog: cat}, reference.NewStore(cat)}
}

func (db database) interpret(t testing.TB, query *logical.Query, params ...scalar.Value) ([][]scalar.Value, error) {
	if err := validate.Query(query); err != nil {
		return nil, err
	}
	result, err := (&reference.Engine{Source: db.store, MaxRows: 1_000_000}).Interpret(t.Context(), query, params...)
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// run returns the rows of a script's last statement.
func (db database) run(t testing.TB, script string) (rows [][]scalar.Value, err error) {
	for _, s := range frontend.Split(script) {
		result, err := db.loader.Run(s)
		if err == nil && result.Query != nil {
			if rows, err = db.interpret(t, result.Query); err == nil && result.Table != nil {
				err = db.store.Insert(result.Table, rows)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func semantics(t testing.TB) []*slt.Record {
	file, err := slt.Parse(read(t, "testdata/semantics.slt"))
	require.NoError(t, err)
	return file.Records
}

// sample returns the database that testdata/semantics.slt sets up.
func sample(t testing.TB) database {
	db := newDatabase()
	for _, r := range semantics(t) {
		if r.Kind == slt.Statement {
			_, err := db.run(t, r.Body)
			require.NoError(t, err, r.Body)
		}
	}
	return db
}

func TestSemantics(t *testing.T) {
	db := sample(t)
	for _, r := range semantics(t) {
		if r.Kind != slt.Query {
			continue
		}
		if rows, err := db.run(t, r.Body); assert.NoError(t, err, r.Body) {
			assert.Equal(t, r.Expected, r.Answer(rows, slt.Layout{Rows: true}), r.Body)
		}
	}
}

func TestOutputNames(t *testing.T) {
	query, err := frontend.Bind(sample(t).loader.Catalog, `
		SELECT t.a, a AS "B", a + 1, a::text, 1::int, abs(a), CASE WHEN true THEN 1 END, CASE WHEN true THEN 1 ELSE b END,
		       coalesce(a, b), (SELECT max(c) FROM u), EXISTS (SELECT), current_date, extract(day FROM d) FROM t`)
	require.NoError(t, err)
	var names []string
	for _, out := range query.Output {
		names = append(names, out.Name)
	}
	assert.Equal(t, []string{"a", "B", "?column?", "a", "int4", "abs", "case", "b", "coalesce", "max", "exists", "current_date", "extract"}, names)
}

func TestParametersTakeTheirContextsType(t *testing.T) {
	db := sample(t)
	query, err := frontend.Bind(db.loader.Catalog, "SELECT id + $1, $3 FROM t WHERE a = $1 ORDER BY id LIMIT $2")
	require.NoError(t, err)
	rows, err := db.interpret(t, query, scalar.IntValue(1), scalar.IntValue(1), scalar.TextValue("x"))
	require.NoError(t, err)
	assert.Equal(t, [][]scalar.Value{{scalar.IntValue(2), scalar.TextValue("x")}}, rows)
	assert.Equal(t, scalar.Int, query.Columns.Get(query.Output[0].Col).Type())
}

func TestParameterHasOneType(t *testing.T) {
	cat := sample(t).loader.Catalog
	for sql, want := range map[string]scalar.Type{
		"SELECT id / $1 FROM t WHERE 1.5 > $1":        scalar.Int,
		"SELECT $1 FROM t WHERE d > $1":               scalar.Date,
		"SELECT $1 FROM t WHERE $1 IS NULL OR a = $1": scalar.Int,
		"SELECT $1::bigint + $2, a * $1 FROM t":       scalar.BigInt,
	} {
		query, err := frontend.Bind(cat, sql)
		require.NoError(t, err, sql)
		occurrences := 0
		logical.Walk(query.Root, func(logical.Operator) {}, func(e *scalar.Expr) {
			if e.Op() == scalar.OpParam && e.Param() == 1 {
				occurrences++
				assert.Equal(t, want, e.Type(), sql)
			}
		})
		assert.GreaterOrEqual(t, occurrences, 2, sql)
	}
	_, err := frontend.Bind(cat, "SELECT 1 FROM t WHERE a = $1 OR d = $1")
	assert.EqualError(t, err, "line 1, column 35: operator does not exist: date = integer")
}

func TestBuilderAgreesWithSQL(t *testing.T) {
	col, lit, fn := logical.Col, logical.Lit[int], logical.Fn
	db, left, right := sample(t), logical.From("t"), logical.From("u")
	on, as, bs := col("t.a").Eq(col("u.a")), left.Project(col("a")), right.Project(col("a"))
	for sql, b := range map[string]logical.Builder{
		"SELECT * FROM t FULL JOIN u ON t.a = u.a":                                left.Join(logical.FullJoin, right, on),
		"SELECT * FROM t RIGHT JOIN u ON t.a = u.a":                               left.RightJoin(right, on),
		"SELECT * FROM t WHERE NOT EXISTS (SELECT FROM u WHERE t.a = u.a)":        left.Join(logical.AntiJoin, right, on),
		"SELECT *, EXISTS (SELECT FROM u WHERE t.a = u.a) FROM t":                 left.Join(logical.MarkJoin, right, on),
		"SELECT * FROM t WHERE EXISTS (SELECT FROM u WHERE t.a = u.a)":            left.Filter(logical.Exists(right.Extend(col("c").Plus(lit(1))).Filter(on))),
		"SELECT a IN (SELECT a FROM u) FROM t":                                    left.Project(col("a").InQuery(bs)),
		"SELECT (SELECT count(*) FROM u WHERE t.a = u.a) FROM t":                  left.Project(logical.ValueOf(right.Filter(on).Aggregate(fn("count")))),
		"SELECT * FROM t, LATERAL (SELECT t.a, c FROM u ORDER BY c LIMIT 1) x":    left.Lateral(logical.InnerJoin, right.Sort(col("c")).Limit(1).Project(col("t.a"), col("c"))),
		"SELECT id, rank() OVER (PARTITION BY a % 2 ORDER BY b DESC) FROM t":      left.Window(logical.Over{Partition: []logical.Term{fn("%", col("a"), lit(2))}, Order: []logical.Term{col("b").Desc()}}, fn("rank")).Project(col("id"), col("rank")),
		"SELECT a / 2, count(DISTINCT b) FILTER (WHERE id > 1) FROM t GROUP BY 1": left.GroupBy(col("a").DividedBy(lit(2))).Aggregate(fn("count", col("b")).Distinct().Where(col("id").Gt(lit(1)))),
		"SELECT s FROM t ORDER BY -id LIMIT 2 OFFSET 1":                           left.Sort(fn("-", col("id"))).Project(col("s")).Page(2, 1),
		"SELECT DISTINCT a FROM t":                                                as.Distinct(),
		"SELECT a FROM t UNION SELECT c FROM u":                                   as.Union(right.Project(col("c"))),
		"SELECT a FROM t EXCEPT ALL SELECT a FROM u":                              as.ExceptAll(bs),
		"SELECT a FROM t INTERSECT SELECT a FROM u":                               as.Intersect(bs),
		"SELECT x.a, y.a FROM t x JOIN t y ON x.a < y.a":                          logical.From("c").As("x").Join(logical.InnerJoin, logical.From("c").As("y"), col("x.a").Lt(col("y.a"))).With("c", as, logical.ByCost),
		"VALUES (1), (NULL)":                                                      logical.Table([]string{"n"}, []logical.Term{lit(1)}, []logical.Term{logical.Lit(scalar.Null)}),
		"SELECT a, b + 1, count(*), grouping(a) + grouping(b + 1) FROM t GROUP BY ROLLUP (a, b + 1)": left.
			GroupBy(col("a"), col("b").Plus(lit(1))).Sets([]int{0, 1}, []int{0}, nil).Aggregate(fn("count")),
		"WITH RECURSIVE r AS (SELECT a FROM t UNION ALL SELECT a + 1 FROM r WHERE a < 4) TABLE r": as.Recur(func(r logical.Builder) logical.Builder {
			return r.Filter(col("a").Lt(lit(4))).Project(col("a").Plus(lit(1)))
		}),
		"WITH RECURSIVE r AS (SELECT a FROM t UNION SELECT u.a FROM r JOIN u ON r.a <> u.a) TABLE r": as.RecurDistinct(func(r logical.Builder) logical.Builder {
			return r.As("r").Join(logical.InnerJoin, right, col("r.a").Ne(col("u.a"))).Project(col("u.a"))
		}),
		"SELECT a + b FROM t": left.Then(func(s *logical.Site) logical.Operator {
			s.HideInputs()
			return logical.Project{Items: []logical.Item{{Col: s.Define("n", scalar.Int), Expr: s.Expr(col("a").Plus(col("b")))}}}
		}),
	} {
		want, err := db.run(t, sql)
		require.NoError(t, err, sql)
		query, err := b.Build(db.loader.Catalog)
		require.NoError(t, err, sql)
		got, err := db.interpret(t, query)
		require.NoError(t, err, sql)
		assert.ElementsMatch(t, want, got, sql)
	}
}
