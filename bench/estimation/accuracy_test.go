//go:build cgo

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/workload"
)

func TestAccuracyOnRealData(t *testing.T) {
	if _, err := workload.Path(); err != nil {
		t.Skip(err)
	}
	for _, name := range dataSets {
		t.Run(name, func(t *testing.T) {
			d, err := openDataSet(t.Context(), name, 0)
			require.NoError(t, err)
			defer d.db.Close()
			queries, err := readQueries(name)
			require.NoError(t, err)
			results := make([]result, len(queries))
			for i, q := range queries {
				results[i], _, err = d.estimate(t.Context(), q)
				require.NoError(t, err)
			}
			weir := errorsOf(results, func(r result) float64 { return r.estimate })
			postgres := errorsOf(results, func(r result) float64 { return r.postgres })
			assert.LessOrEqual(t, weir.at(0.5), 1.5)
			assert.LessOrEqual(t, weir.at(0.9), postgres.at(0.9)/4)
			assert.LessOrEqual(t, d.fileSize, 2_000_000)
		})
	}
}
