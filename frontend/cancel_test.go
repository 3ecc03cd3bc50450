package frontend_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
)

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestBindingStopsWhenCancelled(t *testing.T) {
	long := "SELECT 1 IN (0" + strings.Repeat(", 2", 20_000) + ")"
	for _, asked := range []int{0, 1, 50} {
		_, err := frontend.BindContext(&countdown{t.Context(), asked}, catalog.NewMemory(), long)
		require.ErrorIs(t, err, context.Canceled, "after %d", asked)
	}
	_, err := frontend.BindContext(t.Context(), catalog.NewMemory(), long)
	require.NoError(t, err)
	_, err = frontend.BindContext(t.Context(), catalog.NewMemory(), long+")")
	require.ErrorContains(t, err, "syntax error")
}

func TestACancelledStatementChangesNothing(t *testing.T) {
	l := frontend.Loader{Catalog: catalog.NewMemory()}
	create := frontend.Split("CREATE TABLE t AS SELECT 1 IN (0" + strings.Repeat(", 2", 2000) + ") AS x")[0]
	_, err := l.RunContext(&countdown{t.Context(), 3}, create)
	require.ErrorIs(t, err, context.Canceled)
	require.Empty(t, l.Catalog.Tables())
}

func TestAnOperatorOfSeveralCharactersIsOneLevel(t *testing.T) {
	_, err := frontend.Bind(catalog.NewMemory(), "SELECT 'a'"+strings.Repeat(" || 'b'::text", 2000)+
		strings.Repeat(" || 'b'", 3200))
	require.NoError(t, err)
}

func TestTheLimitOnParametersIsNamed(t *testing.T) {
	_, err := frontend.Bind(catalog.NewMemory(), "SELECT $65535::int")
	require.NoError(t, err)
	_, err = frontend.Bind(catalog.NewMemory(), "SELECT $65536::int")
	require.ErrorContains(t, err, "limit of 65535 parameters")
}
