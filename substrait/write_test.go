package substrait_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/substrait-io/substrait-go/v8/extensions"
	"github.com/substrait-io/substrait-go/v8/plan"
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/substrait"
)

const shop = `
	CREATE TABLE item (id int PRIMARY KEY, name text, code char(3), price decimal(8,2), weight double precision);
	CREATE TABLE sale (id bigint PRIMARY KEY, item int REFERENCES item, n int, day date, wait interval, any_size numeric);
	INSERT INTO item VALUES (1, 'nail', 'n', 0.30, 1.5), (2, 'saw', 'sw', 12.50, NULL), (3, NULL, NULL, NULL, 4);
	INSERT INTO sale (id, item, n, day) VALUES
		(1, 1, 100, '2024-01-31'), (2, 1, 0, '2024-02-29'), (3, 2, 3, '2025-03-01'), (4, NULL, NULL, NULL)`

func openShop(t testing.TB) *session.Session {
	t.Helper()
	db := session.New(session.Options{})
	for _, statement := range frontend.Split(shop) {
		_, err := db.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	return db
}

func optimize(t testing.TB, options weir.Options, q *logical.Query) *physical.Plan {
	t.Helper()
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	return plan
}

func planOf(t testing.TB, db *session.Session, sql string) *physical.Plan {
	t.Helper()
	q, err := frontend.Bind(db.Catalog(), sql)
	require.NoError(t, err, sql)
	options := weir.Options{}
	substrait.Tune(&options)
	return optimize(t, options, q)
}

func rowsOf(t *testing.T, db *session.Session, q *logical.Query) string {
	t.Helper()
	result, err := db.Run(t.Context(), optimize(t, weir.Options{Validate: true}, q))
	require.NoError(t, err)
	return fmt.Sprint(result.Rows)
}

// answers has queries that use every function and relation that is written, with their rows.
var answers = [][2]string{
	{"SELECT name, n FROM item LEFT JOIN sale ON item = item.id ORDER BY n DESC LIMIT 3 OFFSET 1",
		"[[nail 100] [saw 3] [nail 0]]"},
	{"SELECT id FROM item WHERE id NOT IN (SELECT item FROM sale WHERE n > 0)", "[[3]]"},
	{"SELECT id IN (SELECT item FROM sale), EXISTS (SELECT FROM sale WHERE item = i.id) FROM item i ORDER BY id",
		"[[t t] [t t] [NULL f]]"},
	{"SELECT id FROM sale WHERE n <> 0 AND 300 / n = 3", "[[1]]"},
	{"SELECT count(*), count(n), sum(n), sum(id), round(avg(n), 2), min(day), bool_or(n > 5) FROM sale",
		"[[4 3 103 10 34.33 2024-01-31 t]]"},
	{"SELECT min(name), max(price), avg(weight), string_agg(name, ',' ORDER BY id DESC) FROM item",
		"[[nail 12.50 2.75 saw,nail]]"},
	{"SELECT item, count(*) FILTER (WHERE n > 0) FROM sale GROUP BY ROLLUP (item) ORDER BY 2, 1",
		"[[NULL 0] [1 1] [2 1] [NULL 2]]"},
	{"SELECT rank() OVER w, lag(n, 1, 7) OVER w, sum(n) OVER (w ROWS 1 PRECEDING) FROM sale " +
		"WINDOW w AS (ORDER BY id) ORDER BY id", "[[1 7 100] [2 100 100] [3 0 3] [4 3 3]]"},
	{"SELECT item FROM sale ORDER BY item FETCH FIRST 1 ROW WITH TIES", "[[1] [1]]"},
	{"SELECT price * 2 - 0.005, -price, floor(price), price % 1, price::int FROM item WHERE id = 2",
		"[[24.995 -12.50 12 0.50 13]]"},
	{"SELECT sqrt(weight), ln(weight / 4), abs(-id), id % 2, id & 1, least(id, 2), nullif(id, 3) FROM item WHERE id = 3",
		"[[2 0 3 1 1 2 NULL]]"},
	{"SELECT upper(name) || id, concat(name, id), substr(name, 2, 2), length(name), code FROM item " +
		"WHERE coalesce(name, 'n') LIKE 'n%' ORDER BY id", "[[NAIL1 nail1 ai 4 n  ] [NULL 3 NULL NULL NULL]]"},
	{"SELECT extract(year FROM day), extract(month FROM day), day + 1, day + INTERVAL '1 month 1 hour' FROM sale " +
		"WHERE id = 1", "[[2024 1 2024-02-01 2024-02-29 01:00:00]]"},
	{"SELECT * FROM (VALUES (1, 'a'), (2, NULL)) v UNION SELECT id, name FROM item WHERE id = 2 ORDER BY 1, 2",
		"[[1 a] [2 saw] [2 NULL]]"},
	{"SELECT (SELECT n FROM sale WHERE item = i.id AND n > 0) FROM item i ORDER BY id", "[[100] [3] [NULL]]"},
	{"WITH c AS (SELECT id FROM sale LIMIT 2) SELECT count(*) FROM c a JOIN c b USING (id)", "[[2]]"},
}

func TestAPlanComesBackWithItsRows(t *testing.T) {
	db := openShop(t)
	cat := db.Catalog()
	for _, c := range answers {
		plan := planOf(t, db, c[0])
		data, err := substrait.Marshal(plan, substrait.Options{})
		require.NoError(t, err, c[0])
		query, err := substrait.Unmarshal(cat, data)
		require.NoError(t, err, c[0])
		assert.Equal(t, c[1], rowsOf(t, db, query), c[0])
	}
}

func written(t *testing.T, db *session.Session, sql string, o substrait.Options) *pb.Plan {
	t.Helper()
	data, err := substrait.Marshal(planOf(t, db, sql), o)
	require.NoError(t, err, sql)
	message := &pb.Plan{}
	require.NoError(t, proto.Unmarshal(data, message))
	return message
}

// beyondSubstraitGo matches the queries with a mark join, grouping sets or a reference, which it does not read yet.
var beyondSubstraitGo = regexp.MustCompile(`^SELECT id IN|ROLLUP|^WITH`)

// substrait-go is the format's own library: it must find each function among the extensions, and read each relation.
func TestSubstraitGoReadsWhatIsWritten(t *testing.T) {
	known := extensions.GetDefaultCollectionWithNoError()
	require.NoError(t, known.Load("weir", strings.NewReader(substrait.Extension)))
	db := openShop(t)
	for _, c := range answers {
		for _, extract := range []bool{false, true} {
			message := written(t, db, c[0], substrait.Options{Extract: extract})
			for _, declaration := range message.Extensions {
				f := declaration.GetExtensionFunction()
				id := extensions.ID{URN: message.ExtensionUrns[f.ExtensionUrnReference-1].Urn, Name: f.Name}
				_, isScalar := known.GetScalarFunc(id)
				_, isAggregate := known.GetAggregateFunc(id)
				_, isWindow := known.GetWindowFunc(id)
				assert.True(t, isScalar || isAggregate || isWindow, "%v is not declared", id)
			}
			if !beyondSubstraitGo.MatchString(c[0]) {
				_, err := plan.FromProto(message, known)
				assert.NoError(t, err, c[0])
			}
		}
	}
}

func TestOptions(t *testing.T) {
	db := openShop(t)
	const shared = "WITH c AS MATERIALIZED (SELECT id FROM sale) SELECT count(*) FROM c a JOIN c b USING (id)"
	assert.Len(t, written(t, db, shared, substrait.Options{}).Relations, 1)
	assert.Len(t, written(t, db, shared, substrait.Options{Share: true}).Relations, 2)
	arbitrary := strings.Replace(shared, "sale", "sale LIMIT 2", 1)
	assert.Len(t, written(t, db, arbitrary, substrait.Options{}).Relations, 2, "copies might keep different rows")

	const outer = "SELECT name, n FROM sale LEFT JOIN item ON item = item.id"
	kind := func(o substrait.Options) pb.JoinRel_JoinType {
		return written(t, db, outer, o).Relations[0].GetRoot().Input.GetJoin().GetType()
	}
	assert.ElementsMatch(t, []pb.JoinRel_JoinType{pb.JoinRel_JOIN_TYPE_LEFT, pb.JoinRel_JOIN_TYPE_RIGHT},
		[]pb.JoinRel_JoinType{kind(substrait.Options{}), kind(substrait.Options{BuildRight: true})})
}

func TestNamesAreDistinct(t *testing.T) {
	message := written(t, openShop(t), "SELECT id, id, n AS id_2, id FROM sale", substrait.Options{})
	assert.Equal(t, []string{"id", "id_3", "id_2", "id_4"}, message.Relations[0].GetRoot().Names)
}

func TestWhatCannotBeWrittenIsNamed(t *testing.T) {
	db := openShop(t)
	for sql, want := range map[string]string{
		"SELECT random() FROM item":                                                        "the function random()",
		"SELECT wait FROM sale":                                                            "the type interval",
		"SELECT any_size FROM sale":                                                        "numeric without a precision",
		"SELECT weight::int FROM item":                                                     "a cast from double precision to integer",
		`SELECT id FROM item WHERE name LIKE 'a\_%b%'`:                                     "LIKE",
		"SELECT * FROM generate_series(1, 3)":                                              "the operator Series",
		"SELECT sum(n) OVER (ORDER BY id GROUPS 1 PRECEDING) FROM sale":                    "GROUPS",
		"WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i + 1 FROM r WHERE i < 3) TABLE r": "RecursiveUnion",
		"SELECT " + strings.Repeat("upper(name || ", 30) + "name" + strings.Repeat(")", 30) + " FROM item": "over 1000000",
	} {
		_, err := substrait.Marshal(planOf(t, db, sql), substrait.Options{})
		require.ErrorIs(t, err, substrait.ErrUnsupported, sql)
		assert.ErrorContains(t, err, want)
	}
}
