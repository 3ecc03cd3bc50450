package stats

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

const (
	maxFrequent     = 100
	maxFrequentKeys = 500
	maxBuckets      = 100
	// maxText is the most bytes that are kept of a text.
	maxText = 256
)

// Collect returns the statistics of a table whose rows are all in memory.
// An engine that has only a uniform sample can pass that, and then set Rows and each column's Distinct.
func Collect(table *catalog.Table, rows [][]scalar.Value) *Table {
	t := summarizeTable(table, rows, func(int) int { return maxFrequent })
	t.collectTerms(table, rows)
	if len(rows) > maxFrequent {
		t.drawSample(table, rows, nil, 0)
	}
	return t
}

func summarizeTable(table *catalog.Table, rows [][]scalar.Value, frequent func(ordinal int) int) *Table {
	t := &Table{Rows: float64(len(rows)), Columns: make(map[string]*Column, len(table.Columns))}
	for i, declared := range table.Columns {
		c := summarize(rows, i, frequent(i), comparatorOf(declared.Type, scalar.OpLt))
		c.kind, t.Columns[declared.Name] = declared.Type.Kind, c
	}
	return t
}

// summarize describes one column of rows, with at most the given number of frequent values.
func summarize(rows [][]scalar.Value, ordinal, frequent int, by comparator) *Column {
	runs, nulls := countValues(rows, ordinal, by)
	total := max(1, float64(len(rows)))
	c := &Column{Distinct: float64(len(runs)), NullFraction: float64(nulls) / total}
	threshold := frequentThreshold(runs, len(rows)-nulls, frequent)
	others, otherRows := runs[:0], 0
	for _, r := range runs {
		if r.count > threshold && len(r.value.Text()) <= maxText {
			c.Frequent = append(c.Frequent, Frequency{r.value, float64(r.count) / total})
		} else {
			if by == (comparator{}) { // a comparator may need the whole value
				r.value = shorten(r.value)
			}
			others, otherRows = append(others, r), otherRows+r.count
		}
	}
	c.Histogram = equalDepthBounds(others, otherRows)
	if by != (comparator{}) {
		slices.SortFunc(c.Frequent, func(a, b Frequency) int { return a.Value.Compare(b.Value) })
		slices.SortFunc(c.Histogram, scalar.Value.Compare)
	}
	return c
}

// shorten cuts a long text at a character.
func shorten(v scalar.Value) scalar.Value {
	if text := v.Text(); len(text) > maxText && v.Kind() == scalar.KindText {
		return scalar.TextValue(strings.Clone(strings.ToValidUTF8(text[:maxText], "")))
	}
	return v
}

// run is a value and the number of rows that have it.
type run struct {
	value scalar.Value
	count int
}

// countValues returns a column's values in ascending order, and how many rows have NULL.
func countValues(rows [][]scalar.Value, ordinal int, by comparator) (runs []run, nulls int) {
	index := map[scalar.Value]int{}
	for _, row := range rows {
		if v := row[ordinal]; v.IsNull() {
			nulls++
		} else if i, ok := index[v]; ok {
			runs[i].count++
		} else {
			index[v], runs = len(runs), append(runs, run{v, 1})
		}
	}
	slices.SortFunc(runs, func(a, b run) int {
		if order := by.compare(a.value, b.value); order != 0 {
			return order
		}
		return a.value.Compare(b.value)
	})
	merged := runs[:0]
	for _, r := range runs {
		if n := len(merged); n > 0 && by.compare(merged[n-1].value, r.value) == 0 {
			merged[n-1].count += r.count
		} else {
			merged = append(merged, r)
		}
	}
	return merged, nulls
}

// frequentThreshold returns the count above which a value is listed: all are if they fit, or else those that stand out.
func frequentThreshold(runs []run, rows, frequent int) int {
	if len(runs) <= frequent {
		return 0
	}
	counts := make([]int, len(runs))
	for i, r := range runs {
		counts[i] = r.count
	}
	slices.SortFunc(counts, func(a, b int) int { return cmp.Compare(b, a) })
	mean := float64(rows) / float64(len(runs))
	return max(counts[frequent], int(mean+3*math.Sqrt(mean)))
}

func equalDepthBounds(runs []run, rows int) []scalar.Value {
	if len(runs) == 0 {
		return nil
	}
	buckets := max(1, min(maxBuckets, len(runs)-1))
	bounds, below := make([]scalar.Value, 0, buckets+1), 0
	for _, r := range runs {
		for below += r.count; len(bounds) <= buckets && len(bounds)*(rows-1) < below*buckets; {
			bounds = append(bounds, r.value)
		}
	}
	return bounds
}
