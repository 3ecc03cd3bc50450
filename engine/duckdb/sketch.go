package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

const (
	// A sketch samples up to sketchRows rows, and fewer where they would have more than sketchCells values.
	sketchRows, minSketchRows = 8192, 1024
	sketchCells               = 1 << 18
	// Of large Parquet files it samples only some stretches of rows, so that DuckDB skips the other row groups.
	stretches, stretchRows = 12, 1 << 15
)

// Sketch returns the row count of a table, and the statistics of the columns at the given ordinals. It works from a
// sample and from Parquet's metadata, so it takes a fraction of the time of Analyze; but it only estimates distinct
// values, knows nothing of joins, and verifies no constraint.
func (db *DB) Sketch(ctx context.Context, table *catalog.Table, ordinals []int) (*stats.Table, error) {
	if _, err := db.Relation(table.FullName()); err != nil {
		return nil, err
	}
	r := dataReader{db}
	rows, err := r.Count(ctx, table)
	if err != nil || len(ordinals) == 0 {
		return &stats.Table{Rows: rows}, err
	}
	narrow := narrowed(table, ordinals)
	size := float64(min(sketchRows, max(minSketchRows, sketchCells/len(ordinals))))
	sample, scanned, err := r.sampleStretches(ctx, narrow, rows, size)
	if err != nil {
		return nil, err
	}
	t := stats.Collect(narrow, sample)
	if t.Rows = rows; float64(len(sample)) >= rows || len(sample) == 0 {
		return t, nil
	}
	for i, c := range narrow.Columns {
		column := t.Columns[c.Name]
		distinct, clustered := estimateDistinct(sample, i, scanned, rows)
		column.Distinct = min(distinct, rows*(1-column.NullFraction))
		if clustered {
			column.Frequent, column.Histogram = nil, coarseHistogram(sample, i)
		}
	}
	return t, r.addExtremes(ctx, narrow, t, len(sample))
}

// narrowed returns a table of some columns, with the keys and full-text indexes on one of them.
func narrowed(table *catalog.Table, ordinals []int) *catalog.Table {
	t := &catalog.Table{Schema: table.Schema, Name: table.Name}
	for i, ordinal := range ordinals {
		t.Columns = append(t.Columns, table.Columns[ordinal])
		alone := func(k catalog.Key) bool { return slices.Equal(k.Columns, []int{ordinal}) }
		if slices.ContainsFunc(table.Keys, alone) {
			t.Keys = append(t.Keys, catalog.Key{Columns: []int{i}})
		}
		if table.HasInvertedIndex(ordinal) {
			index := &catalog.Index{Method: catalog.Inverted, Columns: []catalog.IndexColumn{{Ordinal: i}}}
			t.Indexes = append(t.Indexes, index)
		}
	}
	return t
}

// sampleStretches returns about size rows, each followed by the number of its stretch, and how many rows they were
// drawn from.
func (r dataReader) sampleStretches(ctx context.Context, t *catalog.Table, rows, size float64) (
	sample [][]scalar.Value, scanned float64, err error,
) {
	drawn, stretch := sampled(t, size/max(1, rows), 0), "0"
	value := sqlgen.Quote
	scanned = rows
	if p := r.db.folder.parquetOf(t); p != nil && p.hasPositions() && rows > 2*stretches*stretchRows {
		var within string
		if within, stretch, scanned, err = r.chooseStretches(ctx, p, int64(rows)); err != nil {
			return nil, 0, err
		}
		drawn = fmt.Sprintf("%s WHERE %s AND %s", p.from, within,
			picked("file_row_number + (file_index::BIGINT << 40)", size/scanned, 0))
		value = func(name string) string { return p.values[strings.ToLower(name)] }
	} else if p == nil && rows > size && r.db.hasRowIDs(t) {
		drawn = from(t) + " WHERE " + picked("rowid", size/rows, 0)
	}
	var list []string
	var types []scalar.Type
	for i, c := range t.Columns {
		item := value(c.Name)
		if !t.HasInvertedIndex(i) {
			item = readable(item, c.Type)
		}
		list, types = append(list, item), append(types, c.Type)
	}
	list, types = append(list, stretch), append(types, scalar.Int)
	sample, err = r.query(ctx, types, "SELECT %s FROM %s", strings.Join(list, ", "), drawn)
	return sample, scanned, err
}

// hasRowIDs reports whether a table is stored, and not a view, and none of its columns hides rowid.
func (db *DB) hasRowIDs(t *catalog.Table) bool {
	relation, _ := db.Relation(t.FullName())
	whole, ok := relation.(*catalog.Table)
	stored, _ := db.query("SELECT 1 FROM duckdb_tables() WHERE " + named(t.FullName()))
	return ok && len(stored) > 0 && source.Ordinal(whole, "rowid") < 0
}

// hasPositions reports whether no column hides those by which DuckDB numbers files and their rows.
func (p *parquetTable) hasPositions() bool {
	return p.values["file_index"] == "" && p.values["file_row_number"] == ""
}

// chooseStretches spreads stretches evenly, from the first row to the last. It returns SQL that keeps their rows,
// SQL for the number of a row's stretch, and how many rows they have.
func (r dataReader) chooseStretches(ctx context.Context, p *parquetTable, rows int64) (
	within, number string, scanned float64, err error,
) {
	sizes, err := r.query(ctx, nil, "SELECT num_rows FROM parquet_file_metadata(%s) ORDER BY file_name", p.files)
	if err != nil {
		return "", "", 0, err
	}
	var files, ranges []string
	file, before := 0, int64(0)
	for i := range int64(stretches) {
		start := i * (rows - stretchRows) / (stretches - 1)
		for ; file < len(sizes)-1 && start >= before+sizes[file][0].Int(); file++ {
			before += sizes[file][0].Int()
		}
		end := min(sizes[file][0].Int(), start-before+stretchRows)
		first := max(0, end-stretchRows)
		span := fmt.Sprintf("file_row_number BETWEEN %d AND %d", first, end-1)
		files, ranges = append(files, fmt.Sprint(file)), append(ranges, span)
		number += fmt.Sprintf(" WHEN file_index = %d AND %s THEN %d", file, span, i)
		scanned += float64(end - first)
	}
	number = "CASE" + number + " END"
	// DuckDB skips files and row groups only by conditions on one column.
	within = fmt.Sprintf("file_index IN (%s) AND (%s) AND %s IS NOT NULL",
		strings.Join(files, ", "), strings.Join(ranges, " OR "), number)
	return within, number, scanned, nil
}

// estimateDistinct scales a sample's distinct values up by Haas and Stokes's first-order jackknife. Values that recur
// only within one stretch are sorted or clustered, and then the rows that were not scanned have others.
func estimateDistinct(sample [][]scalar.Value, ordinal int, scanned, rows float64) (distinct float64, clustered bool) {
	type tally struct {
		count, stretch int64
		spread         bool
	}
	tallies, filled := make(map[scalar.Value]tally, len(sample)), 0.0
	for _, row := range sample {
		if v, stretch := row[ordinal], row[len(row)-1].Int(); !v.IsNull() {
			t := tallies[v]
			tallies[v] = tally{t.count + 1, stretch, t.spread || t.count > 0 && t.stretch != stretch}
			filled++
		}
	}
	var once, spread float64
	for _, t := range tallies {
		once, spread = once+float64(bit(t.count == 1)), spread+float64(bit(t.spread))
	}
	seen := float64(len(tallies))
	among := func(rows float64) float64 { return seen / (1 - (1-float64(len(sample))/rows)*once/max(1, filled)) }
	share, mixed := scanned/rows, spread/max(1, seen-once)
	// Each stretch starts with a value of its own, however few there are.
	starts := min(seen, stretches)
	distinct = max(among(rows), starts+(among(scanned)-starts)/(share+(1-share)*mixed))
	return distinct, share < 1 && seen > 0 && mixed < 0.5
}

// coarseHistogram has one bound for each stretch, so that a sorted column shows no gaps between them.
func coarseHistogram(sample [][]scalar.Value, ordinal int) []scalar.Value {
	var values []scalar.Value
	for _, row := range sample {
		if !row[ordinal].IsNull() {
			values = append(values, row[ordinal])
		}
	}
	slices.SortFunc(values, scalar.Value.Compare)
	bounds := make([]scalar.Value, stretches)
	for i := range bounds {
		bounds[i] = values[(2*i+1)*len(values)/(2*stretches)]
	}
	return bounds
}

// addExtremes widens each histogram to the least and greatest value, for the types whose extremes DuckDB has in its
// metadata. The values that the sample missed get the share of one sampled row.
func (r dataReader) addExtremes(ctx context.Context, table *catalog.Table, t *stats.Table, sampled int) error {
	var list []string
	var types []scalar.Type
	var columns []*stats.Column
	for _, c := range table.Columns {
		if kind := c.Type.Kind; c.Type.IsInteger() || kind == scalar.KindDecimal || kind == scalar.KindDate ||
			kind == scalar.KindTimestamp || kind == scalar.KindTimestampTZ {
			list = append(list, fmt.Sprintf("min(%s), max(%[1]s)", sqlgen.Quote(c.Name)))
			types, columns = append(types, c.Type, c.Type), append(columns, t.Columns[c.Name])
		}
	}
	if len(list) == 0 {
		return nil
	}
	rows, err := r.query(ctx, types, "SELECT %s FROM %s", strings.Join(list, ", "), from(table))
	if err != nil {
		return err
	}
	for i, c := range columns {
		least, greatest := rows[0][2*i], rows[0][2*i+1]
		if least.IsNull() {
			continue
		}
		if types[2*i].IsInteger() {
			c.Distinct = min(c.Distinct, greatest.Float()-least.Float()+1)
		}
		if len(c.Histogram) == 0 && c.Distinct >= float64(len(c.Frequent)+1) {
			c.Histogram = make([]scalar.Value, 2)
			for k := range c.Frequent {
				c.Frequent[k].Fraction *= 1 - 1/float64(sampled+1)
			}
		}
		if n := len(c.Histogram); n > 0 {
			c.Histogram[0], c.Histogram[n-1] = least, greatest
		}
	}
	return nil
}
