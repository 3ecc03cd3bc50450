package cost_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/cost"
)

func TestShippedProfilesAreCalibrated(t *testing.T) {
	for _, p := range []*cost.Profile{cost.DuckDB(), cost.Postgres(), cost.Trino()} {
		assert.NotEqual(t, cost.Default(), p)
	}
}

func TestParseProfile(t *testing.T) {
	p, err := cost.ParseProfile([]byte(`{"Emit": 7}`))
	require.NoError(t, err)
	want := cost.Default()
	want.Emit = 7
	assert.Equal(t, want, p)
	for text, cause := range map[string]string{`{"Emitt": 1}`: "Emitt", `{"Emit": -1}`: "Emit is out of range", `{"CacheRows": 0}`: "CacheRows", `[`: "not a cost profile"} {
		_, err := cost.ParseProfile([]byte(text))
		assert.ErrorContains(t, err, cause)
	}
}
