package session_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/scalar"
)

// exec returns the outcome of a script's last statement.
func exec(t *testing.T, s *session.Session, script string) (q *session.Query, err error) {
	t.Helper()
	for _, statement := range frontend.Split(script) {
		require.NoError(t, err)
		q, err = s.Exec(t.Context(), statement)
	}
	return q, err
}

func TestStatisticsFollowTheRows(t *testing.T) {
	s := session.New(session.Options{})
	q, err := exec(t, s, "CREATE TABLE t (a integer); SELECT (SELECT count(*) FROM t)")
	require.NoError(t, err)
	require.Len(t, q.Tables, 1)
	table := q.Tables[0]
	assert.Nil(t, s.Table(table), "an empty table gets the defaults")

	for _, rows := range []float64{2, 4} {
		_, err = exec(t, s, "INSERT INTO t VALUES (1), (2)")
		require.NoError(t, err)
		assert.Nil(t, s.Table(table), "nothing is collected until a query needs it")
		_, err = exec(t, s, "SELECT * FROM t")
		require.NoError(t, err)
		assert.Equal(t, rows, s.Table(table).Rows)
	}

	q, err = exec(t, s, "DROP TABLE t; CREATE TABLE t (b text); SELECT * FROM t")
	require.NoError(t, err)
	assert.Nil(t, s.Table(q.Tables[0]))
	assert.Zero(t, s.Len(q.Tables[0]))
}

func TestAConstraintThatTheRowsBreakIsNotKept(t *testing.T) {
	s := session.New(session.Options{})
	_, err := exec(t, s, "CREATE TABLE t (a integer); INSERT INTO t VALUES (1), (1); CREATE UNIQUE INDEX i ON t (a)")
	require.ErrorContains(t, err, "duplicate key")
	q, err := exec(t, s, "SELECT * FROM t")
	require.NoError(t, err)
	assert.Empty(t, q.Tables[0].Keys)
	_, err = exec(t, s, "CREATE INDEX i ON t (a)")
	assert.NoError(t, err)
}

func TestAFailedCreateLeavesNoTable(t *testing.T) {
	s := session.New(session.Options{})
	_, err := exec(t, s, "CREATE TABLE t AS SELECT 1 / n AS a FROM generate_series(0, 1) s (n)")
	require.ErrorContains(t, err, "division by zero")
	_, err = exec(t, s, "SELECT * FROM t")
	assert.ErrorContains(t, err, "does not exist")
}

func TestParams(t *testing.T) {
	q, err := exec(t, session.New(session.Options{}), "SELECT 1 WHERE EXISTS (SELECT WHERE 'a' || $2 = 'b') LIMIT $1")
	require.NoError(t, err)
	values, err := q.Params([]string{"7", "NULL"})
	require.NoError(t, err)
	assert.Equal(t, []scalar.Value{scalar.IntValue(7), scalar.Null}, values)
	_, err = q.Params([]string{"7"})
	assert.EqualError(t, err, "no value is given for parameter $2")
	_, err = q.Params([]string{"seven", "x"})
	assert.ErrorContains(t, err, "parameter $1: ")
}
