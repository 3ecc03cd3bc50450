package frontend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
)

func TestMigrationsGiveTheSchemaThatTheyLeadTo(t *testing.T) {
	migrated, err := frontend.Schema(`
		CREATE TYPE role AS ENUM ('a', 'b');
		CREATE TABLE account (nick text UNIQUE, uid int PRIMARY KEY, mail text CONSTRAINT one_mail UNIQUE, role role, age int);
		CREATE TABLE post (draft bool, author int REFERENCES account, editor int REFERENCES account, n int, CHECK (n > 0),
			about text REFERENCES account (mail), twice int GENERATED ALWAYS AS (2 * n) STORED);
		CREATE TABLE scratch (owner int REFERENCES account);
		CREATE INDEX drafts ON post (author) WHERE draft;
		CREATE UNIQUE INDEX by_n ON post (n);
		CREATE INDEX by_size ON post (abs(n)) INCLUDE (author);
		DROP TABLE scratch;
		ALTER TABLE account DROP COLUMN nick, DROP COLUMN IF EXISTS nothing, ALTER age TYPE bigint, ADD IF NOT EXISTS age int;
		ALTER TABLE post DROP draft, DROP CONSTRAINT post_editor_fkey;
		ALTER TABLE account DROP CONSTRAINT one_mail CASCADE;
		ALTER TABLE account RENAME uid TO id;
		ALTER TABLE account RENAME TO person;
		ALTER INDEX account_pkey RENAME TO person_pkey;
		ALTER INDEX by_n RENAME TO gone;
		DROP INDEX gone;
		CREATE INDEX drafts ON post (editor);
		ALTER TYPE role RENAME TO rank;`)
	require.NoError(t, err)
	direct, err := frontend.Schema(`
		CREATE TYPE rank AS ENUM ('a', 'b');
		CREATE TABLE person (id int PRIMARY KEY, mail text, role rank, age bigint);
		CREATE TABLE post (author int REFERENCES person, editor int, n int, CHECK (n > 0), about text,
			twice int GENERATED ALWAYS AS (2 * n) STORED);
		CREATE INDEX by_size ON post (abs(n)) INCLUDE (author);
		CREATE INDEX drafts ON post (editor);`)
	require.NoError(t, err)
	assert.ElementsMatch(t, direct.Names(), migrated.Names())
	for _, name := range []string{"person", "post"} {
		want, got := table(t, direct, name), table(t, migrated, name)
		assert.ElementsMatch(t, want.Keys, got.Keys)
		assert.ElementsMatch(t, want.ForeignKeys, got.ForeignKeys)
		assert.ElementsMatch(t, want.Indexes, got.Indexes)
	}
	assert.Equal(t, table(t, direct, "person").Columns, table(t, migrated, "person").Columns)
	want, got := table(t, direct, "post"), table(t, migrated, "post")
	assert.True(t, want.Checks[0].Cond.Equal(got.Checks[0].Cond))
	assert.True(t, want.Columns[4].Generated.Equal(got.Columns[4].Generated))
	require.Len(t, got.SpecialIndexes, 1)
	assert.True(t, want.SpecialIndexes[0].Columns[0].Expr.Equal(got.SpecialIndexes[0].Columns[0].Expr))
	assert.Equal(t, []int{0}, got.SpecialIndexes[0].Include)
}

func TestMigrationsLeaveNoFalsePromise(t *testing.T) {
	cat, err := frontend.Schema(`
		CREATE TABLE p (id int PRIMARY KEY, a int, b int);
		CREATE TABLE c (p int CONSTRAINT parent REFERENCES p, n int CHECK (n > 0), k int UNIQUE);
		CREATE VIEW v AS SELECT a FROM p;
		ALTER TABLE c DROP CONSTRAINT parent, DROP CONSTRAINT c_n_check;
		ALTER TABLE p RENAME a TO old;
		ALTER TABLE p RENAME b TO a;`)
	require.NoError(t, err)
	c := table(t, cat, "c")
	assert.Empty(t, c.ForeignKeys)
	assert.Empty(t, c.Checks)
	assert.Equal(t, []catalog.Key{{Columns: []int{2}}}, c.Keys)
	_, err = frontend.Bind(cat, "SELECT * FROM v")
	assert.ErrorContains(t, err, "in view v: it must be declared again")
	_, err = frontend.Schema("CREATE TABLE t (a int CONSTRAINT filled NOT NULL); ALTER TABLE t DROP CONSTRAINT filled")
	assert.ErrorContains(t, err, "dropping NOT NULL by the name")
}
