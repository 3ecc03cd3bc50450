//go:build cgo

package duckdb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
)

func TestSketchEstimatesTheColumnsAskedFor(t *testing.T) {
	const rows = 1200000
	part := func(from, to int) string {
		return fmt.Sprintf(`SELECT i AS id, 'o' || i // 4 AS sorted, 'c' || hash(i) %% 20000 AS scattered,
			nullif(i %% 4, 0) AS kind, 1 AS unasked FROM range(%d, %d) r (i)`, from, to)
	}
	db := openDir(t, writeFiles(t, map[string]string{
		"one.parquet": part(0, rows), "two/a.parquet": part(0, rows/3), "two/b.parquet": part(rows/3, rows),
		"text.csv": part(0, rows),
	}))
	for _, table := range allTables(t, db) {
		sketch, err := db.Sketch(t.Context(), table, []int{0, 1, 2, 3})
		require.NoError(t, err)
		assert.InDelta(t, rows, sketch.Rows, 0)
		assert.Nil(t, sketch.Columns["unasked"])
		for name, want := range map[string]float64{"id": rows, "sorted": rows / 4, "scattered": 20000, "kind": 3} {
			assert.InEpsilon(t, want, sketch.Columns[name].Distinct, 0.35, "%s.%s", table.Name, name)
		}
		assert.InDelta(t, 0.25, sketch.Columns["kind"].NullFraction, 0.02)
		bounds := sketch.Columns["id"].Histogram
		for i, bound := range bounds {
			assert.InDelta(t, float64(i)/float64(len(bounds)-1), bound.Float()/rows, 0.03, table.Name)
		}
		assert.EqualValues(t, rows-1, bounds[len(bounds)-1].Int())
	}
}

func TestSketchOfADatabaseFile(t *testing.T) {
	db := openScript(t, `CREATE SCHEMA s; CREATE TABLE s.t AS SELECT i % 7 AS n FROM range(50000) r (i);
		CREATE VIEW v AS SELECT n // 1 AS n FROM s.t`)
	for _, name := range []catalog.Name{{Schema: "s", Name: "t"}, {Name: "v"}} {
		relation, err := db.Relation(name)
		require.NoError(t, err)
		sketch, err := db.Sketch(t.Context(), relation.(*catalog.Table), []int{0})
		require.NoError(t, err)
		assert.InDelta(t, 50000, sketch.Rows, 0)
		assert.Len(t, sketch.Columns["n"].Frequent, 7)
	}
}

func TestSketchOfColumnsNamedLikePositions(t *testing.T) {
	const query = "SELECT i % 7 AS n, 'x' AS rowid, 'x' AS file_row_number FROM range(800000) r (i)"
	db := openDir(t, writeFiles(t, map[string]string{"a.csv": query, "b.parquet": query}))
	for _, name := range []string{"a", "b"} {
		relation, err := db.Relation(catalog.Name{Name: name})
		require.NoError(t, err)
		sketch, err := db.Sketch(t.Context(), relation.(*catalog.Table), []int{0})
		require.NoError(t, err)
		assert.Len(t, sketch.Columns["n"].Frequent, 7)
	}
}
