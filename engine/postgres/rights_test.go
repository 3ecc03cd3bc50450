//go:build unix

package postgres_test

import (
	"context"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/testserver"
)

const rightsSchema = `
CREATE ROLE ann LOGIN PASSWORD 'ann';
CREATE ROLE bob;
CREATE TABLE secret (id int PRIMARY KEY, word text);
CREATE TABLE partly (id int PRIMARY KEY, word text);
CREATE TABLE open (id int NOT NULL REFERENCES secret, p int NOT NULL REFERENCES partly);
INSERT INTO secret VALUES (1, 'x');
INSERT INTO partly VALUES (1, 'x');
INSERT INTO open VALUES (1, 1);
CREATE VIEW lent AS SELECT word FROM secret;
CREATE VIEW unlent AS SELECT id FROM open;
CREATE VIEW orphan AS SELECT id FROM open;
CREATE VIEW orphan_in_part AS SELECT 1 AS one, (SELECT max(id) FROM open) AS id;
CREATE VIEW roles AS SELECT rolname FROM pg_authid;
ALTER VIEW orphan OWNER TO bob;
ALTER VIEW orphan_in_part OWNER TO bob;
GRANT SELECT ON open, lent, orphan, orphan_in_part, roles TO ann;
GRANT SELECT (id) ON partly TO ann;
CREATE SCHEMA closed;
CREATE COLLATION closed.ci (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE closed.t (id int PRIMARY KEY);
CREATE TABLE blind AS SELECT 'a' COLLATE closed.ci AS s, 'A' AS plain;
GRANT SELECT ON closed.t, blind TO ann`

// foreignSchema has a server that is this one, where the owner of the views is mapped to another user than ann is.
const foreignSchema = `
CREATE EXTENSION postgres_fdw;
CREATE VIEW me AS SELECT current_user::text AS who, 1 AS part;
CREATE SERVER self FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '%s', dbname 'postgres');
CREATE USER MAPPING FOR CURRENT_USER SERVER self OPTIONS (user '%s', password '%s');
CREATE USER MAPPING FOR ann SERVER self OPTIONS (user 'ann', password 'ann');
CREATE FOREIGN TABLE far (who text, part int) SERVER self OPTIONS (table_name 'me');
CREATE TABLE split (who text NOT NULL, part int) PARTITION BY LIST (part);
CREATE FOREIGN TABLE far_part PARTITION OF split DEFAULT SERVER self OPTIONS (table_name 'me');
CREATE VIEW over_far AS SELECT who FROM far;
CREATE VIEW over_split AS SELECT who FROM split;
CREATE VIEW over_view AS SELECT who FROM over_far;
GRANT SELECT ON me, far, split, over_far, over_split, over_view TO ann`

func TestRights(t *testing.T) {
	address := testserver.Require(t, testserver.Postgres).URL
	u, err := url.Parse(address)
	require.NoError(t, err)
	password, _ := u.User.Password()
	require.NoError(t, testserver.Exec(t.Context(), address, rightsSchema,
		fmt.Sprintf(foreignSchema, u.Port(), u.User.Username(), password)))
	u.User = url.UserPassword("ann", "ann")
	db := open(t, u.String())
	const denied = " -- fails: permission denied"
	for _, query := range []string{
		"SELECT open.id FROM open JOIN secret USING (id)" + denied,
		"SELECT open.id FROM open LEFT JOIN secret ON secret.id = open.id" + denied,
		"SELECT id FROM open WHERE id IN (SELECT id FROM secret)" + denied,
		"SELECT word FROM secret LIMIT 0" + denied,
		"SELECT 1 FROM unlent WHERE false" + denied,
		"SELECT 1 FROM orphan WHERE false" + denied,
		"SELECT id FROM orphan_in_part" + denied,
		"SELECT 1 FROM open LEFT JOIN closed.t USING (id)" + denied,
		"SELECT p FROM open LEFT JOIN partly ON partly.id = p AND word = 'x'" + denied,
		"SELECT id FROM (SELECT * FROM partly) s" + denied,
		"WITH s AS (SELECT * FROM secret) SELECT 1 FROM s WHERE false" + denied,
		"WITH unread AS (SELECT * FROM secret) SELECT id FROM open",
		"SELECT count(*) FROM open JOIN partly ON partly.id = p",
		"SELECT word FROM lent",
		"SELECT rolname FROM pg_roles WHERE rolname = 'ann'",
		"SELECT rolname FROM roles",
		"SELECT usename, passwd FROM pg_user",
		"SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'",
		"SELECT s = 'A', s = plain, s IN ('A', 'b'), coalesce(s, 'b') FROM blind",
		"SELECT who FROM far",
		"SELECT who FROM over_far",
		"SELECT who FROM over_split",
		"SELECT who FROM over_view",
	} {
		checkAsWritten(t, db, query)
	}
	assert.False(t, table(t, db, "split").Columns[0].NotNull, "nothing enforces it on the foreign partition")
}

func TestUntrustedKeys(t *testing.T) {
	address := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.Exec(t.Context(), address, `
		CREATE EXTENSION citext;
		CREATE TABLE parent (id int PRIMARY KEY);
		CREATE TABLE sound (p int REFERENCES parent) PARTITION BY LIST (p);
		CREATE TABLE sound_part PARTITION OF sound DEFAULT;
		CREATE TABLE child (p int REFERENCES parent) PARTITION BY LIST (p);
		CREATE TABLE child_part PARTITION OF child DEFAULT PARTITION BY LIST (p);
		CREATE TABLE child_leaf PARTITION OF child_part DEFAULT;
		ALTER TABLE child_leaf DISABLE TRIGGER ALL;
		CREATE TABLE split (id int PRIMARY KEY) PARTITION BY LIST (id);
		CREATE TABLE split_part PARTITION OF split DEFAULT;
		CREATE TABLE to_split (p int REFERENCES split);
		ALTER TABLE split_part DISABLE TRIGGER ALL;
		CREATE TABLE texts (c char(2) UNIQUE, v varchar(2) UNIQUE, i citext, s text);
		CREATE UNIQUE INDEX ON texts (i text_ops);
		CREATE UNIQUE INDEX ON texts (s COLLATE "C" text_pattern_ops);
		CREATE TABLE to_texts (c text REFERENCES texts (c), v char(2) REFERENCES texts (v),
			s text REFERENCES texts (v))`))
	db := open(t, address)
	assert.Len(t, table(t, db, "sound").ForeignKeys, 1)
	assert.Empty(t, table(t, db, "child").ForeignKeys)
	assert.Empty(t, table(t, db, "to_split").ForeignKeys)
	assert.ElementsMatch(t, []catalog.Key{{Columns: []int{0}}, {Columns: []int{1}}, {Columns: []int{3}}},
		table(t, db, "texts").Keys)
	assert.Len(t, table(t, db, "texts").Indexes, 2)
	assert.Equal(t,
		[]catalog.ForeignKey{{Columns: []int{2}, References: catalog.Name{Name: "texts"}, Referenced: []string{"v"}}},
		table(t, db, "to_texts").ForeignKeys)
}

func TestCloseEndsAWaitForALock(t *testing.T) {
	address := testserver.Require(t, testserver.Postgres).URL
	require.NoError(t, testserver.Exec(t.Context(), address, "CREATE TABLE t (x int); CREATE VIEW v AS TABLE t"))
	holder, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	defer holder.Close(context.Background())
	_, err = holder.Exec(t.Context(), "BEGIN; LOCK t")
	require.NoError(t, err)

	db, watcher := open(t, address), open(t, address)
	waiting := func(n string) func() bool {
		return func() bool {
			return answer(t, watcher, "SELECT count(*) FROM pg_locks WHERE NOT granted") == "[["+n+"]]"
		}
	}
	read := make(chan error)
	go func() {
		_, err := db.Relation(catalog.Name{Name: "v"})
		read <- err
	}()
	require.Eventually(t, waiting("1"), time.Minute, 10*time.Millisecond)
	require.NoError(t, db.Close())
	require.Error(t, <-read)
	require.Eventually(t, waiting("0"), time.Minute, 10*time.Millisecond)
}
