package duckdb

import (
	"context"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// Analyze verifies the constraints of some tables, and collects the statistics of them and of the joins between them.
// The tables may declare more than the database does. The same data and seed give the same statistics.
func (db *DB) Analyze(ctx context.Context, tables []*catalog.Table, options stats.Options) (*stats.Set, error) {
	report := options.Progress
	if report == nil {
		report = func(int, int, string) {}
	}
	verifier, records := db.newVerifier(), make([]string, len(tables))
	total := len(tables) + stats.Steps(tables)
	for i, table := range tables {
		report(i, total, "keys of "+table.FullName().String())
		var err error
		if records[i], err = verifier.verify(ctx, table, ""); err != nil {
			return nil, err
		}
	}
	options.Progress = func(done, _ int, step string) { report(len(tables)+done, total, step) }
	set, err := stats.Analyze(ctx, dataReader{db}, tables, options)
	if err != nil {
		return nil, err
	}
	for i, table := range tables {
		set.Table(table).Verified = records[i]
	}
	return set, nil
}

// dataReader implements stats.Reader.
type dataReader struct {
	db *DB
}

func (r dataReader) query(ctx context.Context, types []scalar.Type, format string, args ...any) ([][]scalar.Value, error) {
	return engine.Collect(r.db.Run(ctx, sqlgen.Statement{Query: fmt.Sprintf(format, args...), Types: types}))
}

func from(t *catalog.Table) string { return sqlgen.QuoteName(t.FullName()) }

// columnsAt returns the quoted names and the types of some columns.
func columnsAt(t *catalog.Table, ordinals []int) (names []string, types []scalar.Type) {
	for _, ordinal := range ordinals {
		names, types = append(names, sqlgen.Quote(t.Columns[ordinal].Name)), append(types, t.Columns[ordinal].Type)
	}
	return names, types
}

func allFilled(names []string) string {
	return strings.Join(names, " IS NOT NULL AND ") + " IS NOT NULL"
}

func (r dataReader) Count(ctx context.Context, t *catalog.Table) (float64, error) {
	rows, err := r.query(ctx, nil, "SELECT count(*) FROM %s", from(t))
	if err != nil {
		return 0, err
	}
	return rows[0][0].Float(), nil
}

// maxTextRead bounds the characters that are read of a text. Statistics keep fewer.
const maxTextRead = 300

// readable returns SQL for the value of an expression of type t, or for its start if it may be long.
func readable(expression string, t scalar.Type) string {
	if t.Kind == scalar.KindText || t.Kind == scalar.KindOpaque {
		return fmt.Sprintf("left(CAST(%s AS VARCHAR), %d)", expression, maxTextRead)
	}
	return expression
}

// Sample picks rows by their position, because DuckDB's own sampling is repeatable on one thread only.
func (r dataReader) Sample(ctx context.Context, t *catalog.Table, chance float64, seed uint64) ([][]scalar.Value, error) {
	var list []string
	var types []scalar.Type
	for _, c := range t.Columns {
		list, types = append(list, readable(sqlgen.Quote(c.Name), c.Type)), append(types, c.Type)
	}
	return r.query(ctx, types, "SELECT %s FROM %s", strings.Join(list, ", "), sampled(t, chance, seed))
}

func sampled(t *catalog.Table, chance float64, seed uint64) string {
	if chance >= 1 {
		return from(t)
	}
	return "(FROM " + from(t) + " QUALIFY " + picked("row_number() OVER ()", chance, seed) + ")"
}

// picked returns a condition that holds for each position with the given chance.
func picked(position string, chance float64, seed uint64) string {
	if chance >= 1 {
		return "true"
	}
	return fmt.Sprintf("hash(xor(hash(%s), %d::UBIGINT)) < %d::UBIGINT", position, seed, uint64(chance*(1<<64)))
}

func (r dataReader) Texts(ctx context.Context, t *catalog.Table, ordinal int, chance float64, seed uint64) iter.Seq2[scalar.Value, error] {
	names, types := columnsAt(t, []int{ordinal})
	return func(yield func(scalar.Value, error) bool) {
		for row, err := range r.db.Run(ctx, sqlgen.Statement{Query: "SELECT " + names[0] + " FROM " + sampled(t, chance, seed), Types: types}) {
			if err != nil {
				yield(scalar.Null, err)
				return
			}
			if !yield(row[0], nil) {
				return
			}
		}
	}
}

// Profile counts the values whose hash falls in one part of its range: approx_count_distinct is often off by a fifth.
// It asks for a few columns at a time, since each count holds a table of hashes.
func (r dataReader) Profile(ctx context.Context, t *catalog.Table, thinning []int) ([]stats.ColumnProfile, error) {
	const batch = 8
	var profiles []stats.ColumnProfile
	for first := 0; first < len(t.Columns); first += batch {
		var list []string
		var types []scalar.Type
		for i := first; i < min(first+batch, len(t.Columns)); i++ {
			c, name, distinct := t.Columns[i], sqlgen.Quote(t.Columns[i].Name), "0"
			if thinning[i] > 0 {
				distinct = fmt.Sprintf("%d * count(DISTINCT hash(%s)) FILTER (%[2]s IS NOT NULL AND hash(hash(%[2]s)) <= %d::UBIGINT)",
					thinning[i], name, math.MaxUint64/uint64(thinning[i]))
			}
			list = append(list, "count(*) - count("+name+")", distinct, readable("min("+name+")", c.Type), readable("max("+name+")", c.Type))
			types = append(types, scalar.Double, scalar.Double, c.Type, c.Type)
		}
		rows, err := r.query(ctx, types, "SELECT %s FROM %s", strings.Join(list, ", "), from(t))
		if err != nil {
			return nil, err
		}
		for v := rows[0]; len(v) > 0; v = v[4:] {
			profiles = append(profiles, stats.ColumnProfile{Nulls: v[0].Float(), Distinct: v[1].Float(), Least: v[2], Greatest: v[3]})
		}
	}
	return profiles, nil
}

func (r dataReader) Degrees(ctx context.Context, key stats.KeyColumns) (stats.Degrees, error) {
	names, _ := columnsAt(key.Table, key.Ordinals)
	rows, err := r.query(ctx, nil, `SELECT count(*), coalesce(sum(n), 0)::DOUBLE, coalesce(sum(n::HUGEINT * n), 0)::DOUBLE
		FROM (SELECT count(*) AS n FROM %s WHERE %s GROUP BY %s)`, from(key.Table), allFilled(names), strings.Join(names, ", "))
	if err != nil {
		return stats.Degrees{}, err
	}
	return stats.Degrees{Values: rows[0][0].Float(), Rows: rows[0][1].Float(), Squares: rows[0][2].Float()}, nil
}

func (r dataReader) Heaviest(ctx context.Context, keys []stats.KeyColumns, limit int) ([]stats.KeyValue, error) {
	var arms, counts, parts []string
	for i, key := range keys {
		names, _ := columnsAt(key.Table, key.Ordinals)
		arms = append(arms, fmt.Sprintf("SELECT %s, %d, count(*), %s FROM %s WHERE %s GROUP BY ALL",
			strings.Join(names, ", "), i, meanTrend(key), from(key.Table), allFilled(names)))
		counts = append(counts, fmt.Sprintf("coalesce(max(n) FILTER (arm = %d), 0)", i))
	}
	width := len(keys[0].Ordinals)
	for i := range width {
		parts = append(parts, fmt.Sprint("k", i))
	}
	// The values are chosen first, so that a count for each table is held for those alone.
	rows, err := r.query(ctx, nil, `WITH arms (%[1]s, arm, n, trend) AS MATERIALIZED (%[3]s),
		heaviest AS (SELECT %[1]s FROM arms GROUP BY %[1]s ORDER BY sum(n) DESC, %[1]s LIMIT %[4]d)
		SELECT %[1]s, max(trend), %[2]s FROM arms SEMI JOIN heaviest USING (%[1]s) GROUP BY %[1]s ORDER BY sum(n) DESC, %[1]s`,
		strings.Join(parts, ", "), strings.Join(counts, ", "), strings.Join(arms, " UNION ALL "), limit)
	values := make([]stats.KeyValue, len(rows))
	for i, row := range rows {
		values[i] = stats.KeyValue{Value: row[:width], Trend: math.NaN(), Rows: make([]float64, len(keys))}
		if !row[width].IsNull() {
			values[i].Trend = row[width].Float()
		}
		for k := range keys {
			values[i].Rows[k] = row[width+1+k].Float()
		}
	}
	return values, err
}

// meanTrend averages integers, whose sum does not depend on the order in which threads add them.
func meanTrend(key stats.KeyColumns) string {
	if key.Trend < 0 {
		return "max(NULL::DOUBLE)"
	}
	c := key.Table.Columns[key.Trend]
	if c.Type.IsInteger() {
		return "avg(" + sqlgen.Quote(c.Name) + ")"
	}
	return "avg(epoch_ms(" + sqlgen.Quote(c.Name) + "))"
}
