package stats_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func TestTermsAreFewAndOnlyForInvertedIndexes(t *testing.T) {
	table := &catalog.Table{
		Name:    "docs",
		Columns: []catalog.Column{{Name: "body", Type: scalar.Text}, {Name: "note", Type: scalar.Text}},
		Indexes: []*catalog.Index{
			{Method: catalog.Inverted, Columns: []catalog.IndexColumn{{Ordinal: 0}}}, {Columns: []catalog.IndexColumn{{Ordinal: 1}}},
		},
	}
	// The rows have more words than can be counted at once.
	rows := make([][]scalar.Value, 400)
	for i := range rows {
		var body strings.Builder
		for k := range 1000 {
			fmt.Fprintf(&body, "w%dx%d ", i, k)
		}
		rows[i] = []scalar.Value{scalar.TextValue(body.String() + "Éclair, éclair " + strings.Repeat("a", 99)), scalar.TextValue("note")}
		if i%4 == 0 {
			rows[i][0] = scalar.Null
		}
	}
	analyzed, err := stats.Analyze(t.Context(), memoryReader{table: rows}, []*catalog.Table{table}, stats.Options{})
	require.NoError(t, err)
	for _, got := range []*stats.Table{stats.Collect(table, rows), analyzed.Table(table)} {
		terms := got.Columns["body"].Terms
		require.Len(t, terms, 2000)
		assert.Equal(t, stats.Frequency{Value: scalar.TextValue("éclair"), Fraction: 0.75}, terms[len(terms)-1])
		assert.Equal(t, byte('w'), terms[0].Value.Text()[0], "an overlong word is left out")
		assert.Empty(t, got.Columns["note"].Terms)
	}
}
