package postgres

import (
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// Table implements stats.Source, with what the server's ANALYZE has collected.
func (db *DB) Table(t *catalog.Table) *stats.Table { return db.stats.Table(t) }

// statisticsQuery prefers the figures that include a table's children, as a scan does.
const statisticsQuery = `
SELECT DISTINCT ON (s.attname) s.attname, s.null_frac, s.n_distinct, s.most_common_vals::text::text[],
	s.most_common_freqs, s.histogram_bounds::text::text[], coalesce(s.correlation, 0)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_stats s ON s.schemaname = n.nspname
	AND s.tablename = c.relname
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = s.attname JOIN pg_type t ON t.oid = a.atttypid,
set_config('DateStyle', 'ISO', true) AS dates, set_config('IntervalStyle', 'postgres', true) AS intervals
WHERE c.oid = to_regclass($1) AND t.typdelim = ',' ORDER BY s.attname, s.inherited DESC`

func (db *DB) readStatistics(t *catalog.Table) (*stats.Table, error) {
	// The planner's count covers views, partitions, and growth since the last ANALYZE.
	var explained []struct {
		Plan struct {
			Rows float64 `json:"Plan Rows"`
		}
	}
	table := sqlgen.QuoteName(t.FullName())
	if err := db.pool.QueryRow(db.life, "EXPLAIN (FORMAT JSON) SELECT FROM "+table).Scan(&explained); err != nil {
		return nil, err
	}
	read := &stats.Table{Rows: explained[0].Plan.Rows, Columns: map[string]*stats.Column{}}
	var name string
	var nulls, distinct, correlation float64
	var frequent, bounds []string
	var fractions []float64
	targets := []any{&name, &nulls, &distinct, &frequent, &fractions, &bounds, &correlation}
	return read, db.each(statisticsQuery, table, targets, func() {
		ordinal := t.Ordinal(name)
		if ordinal < 0 {
			return
		}
		c := &stats.Column{NullFraction: nulls, Distinct: distinct, Correlation: correlation}
		if distinct < 0 { // a share of the rows
			c.Distinct *= -read.Rows
		}
		for i, text := range frequent {
			if v, ok := parse(text, t.Columns[ordinal].Type); ok {
				c.Frequent = append(c.Frequent, stats.Frequency{Value: v, Fraction: fractions[i]})
			}
		}
		for _, text := range bounds {
			if v, ok := parse(text, t.Columns[ordinal].Type); ok {
				c.Histogram = append(c.Histogram, v)
			}
		}
		read.Columns[name] = c
	})
}

// parse drops the padding of a char(n), which comparisons ignore.
func parse(text string, t scalar.Type) (scalar.Value, bool) {
	if t.Padded {
		text = strings.TrimRight(text, " ")
	}
	v, err := scalar.Parse(text, t.Base())
	return v, err == nil
}
