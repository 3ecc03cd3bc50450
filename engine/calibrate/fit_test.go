package calibrate

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine/duckdb"
)

func TestFitFindsTheProfileBehindTheTimes(t *testing.T) {
	probes, _, err := prepare(t.Context(), &duckdb.DB{})
	require.NoError(t, err)
	truth := model{cost.Default(), 3, 2e5}
	truth.profile.GroupProbe, truth.profile.Emit, truth.profile.Compare = 9, 4, 2
	for i := range probes {
		probes[i].Measured = time.Duration(truth.time(&probes[i]))
	}
	fitted, err := fit(probes)
	require.NoError(t, err)
	assert.InEpsilon(t, 9, fitted.GroupProbe, 0.3)
	assert.InEpsilon(t, 4, fitted.Emit, 0.3)
	assert.InEpsilon(t, 2, fitted.Compare, 0.3)
	for _, p := range probes {
		assert.Less(t, math.Abs(float64(p.Fitted)/float64(p.Measured)-1), 0.2, p.Name)
	}
}
