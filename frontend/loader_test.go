package frontend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func table(t *testing.T, cat catalog.Catalog, name string) *catalog.Table {
	r, err := cat.Relation(catalog.Name{Name: name})
	require.NoError(t, err)
	return r.(*catalog.Table)
}

func TestPgDump(t *testing.T) {
	cat, err := frontend.Schema(read(t, "testdata/pg_dump.sql"))
	require.NoError(t, err)
	customers, orders := table(t, cat, "customers"), table(t, cat, "orders")

	assert.ElementsMatch(t, []catalog.Key{{Columns: []int{0}, Primary: true}, {Columns: []int{1}}}, customers.Keys, "not the deferrable one")
	assert.Equal(t, []catalog.Key{{Columns: []int{0}, Primary: true}}, orders.Keys, "not the partial index")
	assert.Equal(t, []catalog.ForeignKey{{Columns: []int{1}, References: customers.FullName(), Referenced: []string{"id"}}}, orders.ForeignKeys)
	assert.False(t, orders.Columns[orders.Ordinal("status")].NotNull, "NOT VALID")
	assert.Equal(t, []catalog.IndexColumn{{Ordinal: 6, Desc: true}}, orders.Indexes[1].Columns)
	assert.Equal(t, "numeric(8,2)", orders.Columns[3].Type.String())
	assert.Equal(t, scalar.Opaque("mood"), customers.Columns[3].Type)

	assert.Len(t, table(t, cat, "events").Keys, 1)
	assert.Len(t, table(t, cat, "totals").Keys, 1)
	assert.Len(t, table(t, cat, "capitals").Columns, 3)
	assert.Len(t, table(t, cat, "capitals").Keys, 1)
	assert.Empty(t, table(t, cat, "cities").Keys, "a child may repeat them")
	assert.Empty(t, table(t, cat, "visits").ForeignKeys)
	log, err := cat.Relation(catalog.Name{Schema: "audit", Name: "log"})
	require.NoError(t, err)
	assert.True(t, log.(*catalog.Table).RowSecurity)

	assert.NotNil(t, cat.Functions("spent")[0].Body, "it is dumped before the table that it reads")
	query, err := frontend.Bind(cat, `SELECT spent(id), risk(id), product(gross), max(p.x) FROM big_spenders, audit.log, pairs p GROUP BY id`)
	require.NoError(t, err)
	assert.NoError(t, validate.Query(query))
	_, err = frontend.Bind(cat, "SELECT * FROM nicknames")
	require.NoError(t, err)
	cat, err = frontend.Schema("CREATE VIEW broken AS SELECT 1 ->> 'nick'")
	require.NoError(t, err)
	_, err = frontend.Bind(cat, "SELECT * FROM broken")
	assert.ErrorContains(t, err, "line 1, column 15: in view broken: operator does not exist")
}

func TestColumnConstraintsThatMayNotHold(t *testing.T) {
	cat, err := frontend.Schema(`
		CREATE TABLE c (a int REFERENCES p NOT ENFORCED, b int REFERENCES p INITIALLY DEFERRED, c int UNIQUE DEFERRABLE,
		                d int REFERENCES p NOT DEFERRABLE, FOREIGN KEY (c) REFERENCES p NOT ENFORCED);
		CREATE TABLE p (id int PRIMARY KEY)`)
	require.NoError(t, err)
	assert.Empty(t, table(t, cat, "c").Keys)
	assert.Equal(t, []catalog.ForeignKey{{Columns: []int{3}, References: catalog.Name{Name: "p"}, Referenced: []string{"id"}}}, table(t, cat, "c").ForeignKeys)
}

func TestOverlayAddsOnlyKeys(t *testing.T) {
	people := &catalog.Table{Name: "People", Columns: []catalog.Column{{Name: "born", Type: scalar.Date}, {Name: "playerID", Type: scalar.Text}}}
	loader := frontend.Loader{Catalog: catalog.NewMemory(), Base: catalog.NewMemory(people), Overlay: true}
	require.NoError(t, loader.Load("CREATE TABLE people (playerid int PRIMARY KEY, other int); CREATE INDEX ON people (born)"))
	got := table(t, loader.Visible(), "People")
	assert.Equal(t, []catalog.Column{people.Columns[0], {Name: "playerID", Type: scalar.Text, NotNull: true}}, got.Columns)
	assert.Equal(t, []catalog.Key{{Columns: []int{1}, Primary: true}}, got.Keys)
	assert.Len(t, got.Indexes, 2)
	assert.Empty(t, people.Keys)
}

type foldingCatalog struct{ *catalog.Memory }

func (foldingCatalog) FoldsCase() bool { return true }

func TestCaseFoldsOnlyWhereTheCatalogSays(t *testing.T) {
	cat, err := frontend.Schema(`CREATE TABLE t ("Name" text)`)
	require.NoError(t, err)
	_, err = frontend.Bind(cat, "SELECT name FROM t")
	assert.ErrorContains(t, err, `did you mean "Name"?`)
	_, err = frontend.Bind(foldingCatalog{cat}, "SELECT name FROM (TABLE t) x")
	assert.NoError(t, err)
}

func TestDrop(t *testing.T) {
	db := sample(t)
	_, err := db.run(t, `CREATE VIEW top AS TABLE v; CREATE UNIQUE INDEX i ON u (c); CREATE TABLE child (id int REFERENCES t);
		DROP INDEX i; DROP FUNCTION fill; DROP VIEW IF EXISTS gone`)
	require.NoError(t, err)
	cat := db.loader.Catalog
	assert.Len(t, table(t, cat, "u").Keys, 1)
	assert.Empty(t, cat.Functions("fill"))

	result, err := db.loader.Run(frontend.Split("DROP TABLE t CASCADE")[0])
	require.NoError(t, err)
	assert.Equal(t, []catalog.Name{{Name: "t"}}, result.Dropped)
	assert.Equal(t, []catalog.Name{{Name: "child"}, {Name: "u"}, {Name: "w"}}, cat.Names())
	assert.Empty(t, table(t, cat, "child").ForeignKeys)
}

func TestPlanKeepsItsSource(t *testing.T) {
	cat, err := frontend.Schema(`
		CREATE TABLE docs (id int, unused int, body text, deleted bool) WITH (row_filter = 'NOT deleted', distributed_by = 'id');
		CREATE INDEX ON docs USING inverted (body)`)
	require.NoError(t, err)
	assert.Equal(t, []int{0}, table(t, cat, "docs").DistributedBy)
	assert.Equal(t, catalog.Inverted, table(t, cat, "docs").Indexes[0].Method)
	cat.Put(frontend.NewView(catalog.Name{Name: "hits"}, "SELECT id FROM docs WHERE body MATCH 'x';", "n"))

	query, err := frontend.Bind(cat, "SELECT n FROM hits")
	require.NoError(t, err)
	view := query.Root.Inputs[0]
	where := view.Inputs[0]
	rowFilter := where.Inputs[0]
	assert.Equal(t, logical.ViewBoundary, view.Source.Boundary)
	assert.Equal(t, logical.WhereClause, where.Source.Clause)
	assert.Equal(t, logical.RowFilterClause, rowFilter.Source.Clause)
	assert.Equal(t, len("SELECT n FROM h"), where.Op.(logical.Filter).Conds[0].Pos())
	assert.ElementsMatch(t, []int{0, 2, 3}, rowFilter.Inputs[0].Op.(logical.Scan).Ordinals)
}
