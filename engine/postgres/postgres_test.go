//go:build unix

package postgres_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const schema = `
CREATE TABLE parent (id int PRIMARY KEY, gone int, code char(4) UNIQUE, price numeric(7,2) NOT NULL,
	tags int[], late int UNIQUE DEFERRABLE);
ALTER TABLE parent DROP gone;
CREATE UNIQUE INDEX ON parent (price) WHERE id < 0;
CREATE UNIQUE INDEX mixed ON parent (price DESC, (id + 1));
INSERT INTO parent SELECT i, i, CASE WHEN i <= 50 THEN 7 ELSE i END, ARRAY[i % 2] FROM generate_series(1, 200) i;
ANALYZE parent;
CREATE TABLE hidden (id int PRIMARY KEY);
ALTER TABLE hidden ENABLE ROW LEVEL SECURITY;
CREATE TABLE base (id int PRIMARY KEY);
CREATE TABLE heir () INHERITS (base);
CREATE TABLE split (id int PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE split_low PARTITION OF split FOR VALUES FROM (0) TO (10);
CREATE TABLE child (good int REFERENCES parent, late int REFERENCES parent DEFERRABLE, unchecked int,
	h int REFERENCES hidden, b int REFERENCES base, s int REFERENCES split);
ALTER TABLE child ADD FOREIGN KEY (unchecked) REFERENCES parent NOT VALID;
CREATE TABLE untriggered (p int REFERENCES parent);
ALTER TABLE untriggered DISABLE TRIGGER ALL;
CREATE SCHEMA other;
CREATE TABLE other."Odd" (at timestamp(3) with time zone);
CREATE VIEW cheap AS SELECT id, price FROM parent WHERE price < 10;
CREATE VIEW barred WITH (security_barrier) AS SELECT id FROM parent;
CREATE VIEW revealed AS SELECT id FROM hidden;
CREATE VIEW exotic AS SELECT to_jsonb(tags) ->> 0 AS tag FROM parent`

func open(t *testing.T, address string) *postgres.DB {
	db, err := postgres.Open(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func table(t *testing.T, db *postgres.DB, name string) *catalog.Table {
	relation, err := db.Relation(catalog.Name{Name: name})
	require.NoError(t, err)
	require.IsType(t, &catalog.Table{}, relation, name)
	return relation.(*catalog.Table)
}

func answer(t *testing.T, db *postgres.DB, sql string) string {
	rows, err := engine.Query(t.Context(), db, sql)
	require.NoError(t, err)
	return fmt.Sprint(rows)
}

func TestServer(t *testing.T) {
	address := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.Exec(t.Context(), address, schema))
	for name, test := range map[string]func(*testing.T, string){
		"constraints": constraints, "views": views, "statistics": statistics, "collation": collation,
		"settings": settings, "cancelling": cancelling, "passwords": passwords,
	} {
		t.Run(name, func(t *testing.T) { test(t, address) })
	}
}

func constraints(t *testing.T, address string) {
	db := open(t, address)
	parent := table(t, db, "parent")
	assert.Equal(t, catalog.Column{
		Name: "price", Type: scalar.Type{Kind: scalar.KindDecimal, Precision: 7, Scale: 2}, NotNull: true,
	}, parent.Columns[2])
	assert.Equal(t, []catalog.Key{{Columns: []int{0}, Primary: true}, {Columns: []int{1}}}, parent.Keys)
	assert.Contains(t, parent.Indexes, &catalog.Index{
		Name: "mixed", Columns: []catalog.IndexColumn{{Ordinal: 2, Desc: true, NullsFirst: true}},
	})
	assert.Len(t, parent.Indexes, 4)
	assert.Len(t, parent.SpecialIndexes, 2)
	assert.Equal(t, []catalog.ForeignKey{
		{Columns: []int{0}, References: catalog.Name{Name: "parent"}, Referenced: []string{"id"}},
		{Columns: []int{5}, References: catalog.Name{Name: "split"}, Referenced: []string{"id"}},
	}, table(t, db, "child").ForeignKeys)
	assert.Empty(t, table(t, db, "untriggered").ForeignKeys)
	assert.Empty(t, table(t, db, "base").Keys)
	assert.Empty(t, table(t, db, "hidden").Keys)
	assert.True(t, table(t, db, "hidden").RowSecurity)

	odd, err := db.Relation(catalog.Name{Schema: "other", Name: "Odd"})
	require.NoError(t, err)
	milliseconds, _ := scalar.TypeNamed("timestamptz", 3)
	assert.Equal(t, &catalog.Table{
		Schema: "other", Name: "Odd", Columns: []catalog.Column{{Name: "at", Type: milliseconds}},
	}, odd)
	_, err = db.Relation(catalog.Name{Name: "Odd"})
	require.ErrorIs(t, err, catalog.ErrNotFound)

	if answer(t, db, "SELECT current_setting('server_version_num')::int >= 180000") == "[[t]]" {
		require.NoError(t, testserver.Exec(t.Context(), address,
			"CREATE TABLE lax (p int REFERENCES parent NOT ENFORCED); ALTER TABLE lax ADD NOT NULL p NOT VALID"))
		assert.Equal(t, &catalog.Table{
			Name: "lax", Columns: []catalog.Column{{Name: "p", Type: scalar.Int}},
		}, table(t, db, "lax"))
	}
}

func views(t *testing.T, address string) {
	db := open(t, address)
	cheap, err := db.Relation(catalog.Name{Name: "cheap"})
	require.NoError(t, err)
	assert.IsType(t, &catalog.View{}, cheap)
	for _, name := range []string{"barred", "revealed", "exotic"} {
		assert.Len(t, table(t, db, name).Columns, 1)
	}
}

func statistics(t *testing.T, address string) {
	db := open(t, address)
	known := db.Table(table(t, db, "parent"))
	require.NotNil(t, known)
	assert.InDelta(t, 200, known.Rows, 0)
	price := known.Columns["price"]
	assert.InDelta(t, 151, price.Distinct, 0.1)
	assert.Equal(t, "[{7.00 0.25}]", fmt.Sprint(price.Frequent))
	assert.Equal(t, "51.00", price.Histogram[0].String())
}

func collation(t *testing.T, address string) {
	require.NoError(t, testserver.Exec(t.Context(), address,
		"CREATE DATABASE spoken TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'"))
	spoken := strings.Replace(address, "/postgres?", "/spoken?", 1)
	require.NoError(t, testserver.Exec(t.Context(), spoken, `
		CREATE TABLE words (w varchar(9) PRIMARY KEY, c text COLLATE "C");
		CREATE TABLE uses (w text NOT NULL REFERENCES words)`))
	var bytes, words weir.Options
	open(t, address).Tune(&bytes)
	assert.False(t, bytes.UnorderedText)
	db := open(t, spoken)
	db.Tune(&words)
	assert.True(t, words.UnorderedText)
	assert.False(t, table(t, db, "words").Columns[0].Type.KnowsOrder())
	assert.True(t, table(t, db, "words").Columns[1].Type.InByteOrder())

	// The default collation costs no cast, which would hide the keys.
	statement, err := planned(t, db, "SELECT uses.w < 'b' FROM uses JOIN words ON words.w::text = uses.w")
	require.NoError(t, err)
	assert.NotContains(t, statement.Query, "words")
	assert.NotContains(t, statement.Query, "COLLATE")
}

func settings(t *testing.T, address string) {
	db := open(t, address+"&pool_max_conns=1")
	pin := []sqlgen.Setting{{Name: "join_collapse_limit", Value: "1"}}
	rows, err := engine.Collect(db.Run(t.Context(), sqlgen.Statement{Settings: pin, Query: "SHOW join_collapse_limit"}))
	require.NoError(t, err)
	assert.Equal(t, "[[1]]", fmt.Sprint(rows))
	assert.Equal(t, "[[8]]", answer(t, db, "SHOW join_collapse_limit"))
	_, err = engine.Collect(db.Run(t.Context(), sqlgen.Statement{Settings: pin, Query: "DELETE FROM child"}))
	require.ErrorContains(t, err, "read-only")
	assert.Equal(t, "[[8]]", answer(t, db, "SHOW join_collapse_limit"))
}

func cancelling(t *testing.T, address string) {
	db := open(t, address)
	const running = "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' " +
		"AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := engine.Query(ctx, db, "SELECT pg_sleep(600)")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, "[[0]]", answer(t, db, running))

	for row, err := range db.Run(t.Context(), sqlgen.Statement{Query: "SELECT generate_series(1, 1000000000000)"}) {
		require.NoError(t, err)
		assert.Equal(t, scalar.IntValue(1), row[0])
		break
	}
	assert.Equal(t, "[[0]]", answer(t, db, running))
}

func passwords(t *testing.T, address string) {
	u, err := url.Parse(address)
	require.NoError(t, err)
	for _, form := range []string{"weir:hunter2@%s/postgres", "weir:hunter2@%s/postgres?sslmode=no",
		"weir:hunter2%%zz@%s/postgres",
		"weir:hunter2/x@%s/postgres", "weir@%s/postgres?password=hunter2&connect_timeout=x"} {
		_, err := postgres.Open(t.Context(), "postgres://"+fmt.Sprintf(form, u.Host))
		require.Error(t, err, form)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
