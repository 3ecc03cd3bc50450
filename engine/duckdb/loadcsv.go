package duckdb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// loadCSV makes a table of a file. It takes the types from the first rows, and has DuckDB check that the other rows
// fit them as it loads, on every core. Only if that fails does it read every row first, for wider types or a message.
func (db *DB) loadCSV(ctx context.Context, file csvFile) error {
	file.limit = firstRows
	err := db.loadSheet(ctx, file)
	if err != nil {
		file.limit = math.MaxInt
		err = db.loadSheet(ctx, file)
	}
	if errors.Is(err, errLineEndings) {
		file.mixed = true
		err = db.loadSheet(ctx, file)
	}
	return err
}

const firstRows = 10000

const wellFormed = "it needs one kind of line ending, and quotes that pair up around whole cells"

var (
	errNeedsAllRows = errors.New("the first rows do not tell how to check the others")
	errLineEndings  = errors.New("the file is not CSV: " + wellFormed)
)

func (db *DB) loadSheet(ctx context.Context, file csvFile) error {
	s, err := readSheet(ctx, file)
	if err != nil {
		return err
	}
	if s.partial && (s.uneven || s.used < s.width) {
		return errNeedsAllRows
	}
	var columns []catalog.Column
	var list []string
	for i, c := range s.columns[:s.used] {
		value, err := c.value(ctx, db, fmt.Sprint("c", i), s.delimiter, s.partial)
		if err != nil {
			return fmt.Errorf("column %q: %w", c.Name, err)
		}
		columns, list = append(columns, c.Column), append(list, stored(value, c.Column)+" AS "+sqlgen.Quote(c.Name))
	}
	if err := checkDeclared(columns, s.declared); err != nil {
		return err
	}
	tick, stop, err := db.watchRows(ctx, float64(s.rows)/s.share, s.report)
	if err != nil {
		return err
	}
	defer stop()
	rows, err := engine.Query(ctx, db, fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT %s FROM (%s AND %s)",
		sqlgen.Quote(s.table), strings.Join(list, ", "), s.dataRows(), tick))
	if err != nil {
		return explainLoad(err)
	}
	if loaded := int(rows[0][0].Int()); loaded < s.rows || loaded > s.rows && !s.partial {
		return errors.Join(fmt.Errorf("the file may have %d rows or %d: %s", s.rows, loaded, wellFormed),
			db.exec("DROP TABLE "+sqlgen.Quote(s.table)))
	}
	return nil
}

// dataRows returns a query for the rows below the header that are not blank, as texts named c0, c1 and so on.
// It ends in a WHERE clause. For the checks of a partial sheet it adds c0_bigint and c0_date, NULL where a cast fails.
func (s *sheet) dataRows() string {
	var names, list []string
	for i := range s.width {
		name := fmt.Sprint("c", i)
		cell := name
		if s.spaced {
			cell = "ltrim(" + name + ")"
		}
		if s.spaced || s.width == 1 {
			cell = "nullif(" + cell + ", '')"
		}
		names, list = append(names, name), append(list, cell+" AS "+name)
		if s.partial {
			const casts = "TRY_CAST(@ AS BIGINT) AS @_bigint, TRY_CAST(@ AS DATE) AS @_date"
			list = append(list, strings.ReplaceAll(casts, "@", name))
		}
	}
	keep := "true"
	if s.uneven || s.partial || s.width == 1 {
		keep = `CASE WHEN c0 BETWEEN '!' AND '~' THEN true ELSE regexp_matches(concat(` +
			strings.Join(names, ", ") + `), '[^\s\v\x85\pZ]') END`
	}
	if s.width == 1 {
		keep = "(c0 = '' OR " + keep + ")"
	} else if s.partial && !slices.ContainsFunc(s.columns, (*column).typed) { // a typed column refuses its own name
		keep = fmt.Sprintf("CASE WHEN ltrim(c%d) = ltrim(%s) THEN error('a second header') ELSE %s END",
			s.named-1, scalar.QuoteLiteral(s.header.cells[s.named-1]), keep)
	}
	rows := s.readCall(names) + " WHERE " + keep
	if s.unskippable {
		rows = fmt.Sprintf("(FROM %s OFFSET %d) WHERE true", rows, s.above)
	}
	return "SELECT " + strings.Join(list, ", ") + " FROM " + rows
}

// readCall returns the call of DuckDB's reader.
func (s *sheet) readCall(names []string) string {
	skip := s.header.line
	for _, title := range s.titles {
		skip -= strings.Count(s.text(title), "\n") // DuckDB does not count the line breaks within cells
	}
	if s.unskippable {
		skip = 0
	}
	// Strict mode is the default. Asked for by name beside new_line, it reads no row of a file with CRLF.
	options := fmt.Sprintf(`auto_detect = false, hive_partitioning = false, header = false, skip = %d, delim = %s,
		quote = '"', escape = '"', allow_quoted_nulls = %t, columns = {%s: 'VARCHAR'}`,
		skip, scalar.QuoteLiteral(s.delimiter), s.width > 1, strings.Join(names, ": 'VARCHAR', "))
	if s.gzipped() { // whatever the case of its extension
		options += ", compression = 'gzip'"
	}
	if s.mixed {
		options += ", strict_mode = false"
	} else if s.newline != "" {
		options += ", new_line = '" + strings.NewReplacer("\r", `\r`, "\n", `\n`).Replace(s.newline) + "'"
	}
	if s.uneven || s.width > len(s.columns) { // DuckDB cannot pad rows in parallel where a cell has a line break
		options += ", null_padding = true, parallel = false"
	}
	return "read_csv(" + scalar.QuoteLiteral(escapePattern(s.path)) + ", " + options + ")"
}

// explainLoad keeps the cause of a failed load, without the SQL and the advice on options that the user cannot set.
func explainLoad(err error) error {
	cause := err.Error()
	for _, tail := range []string{"\nPossible ", "\nLINE ", " when casting from source column"} {
		cause, _, _ = strings.Cut(cause, tail)
	}
	cause = strings.Join(strings.Fields(cause), " ")
	switch {
	case strings.HasPrefix(cause, "Conversion Error"), strings.Contains(cause, "Could not parse"):
		return fmt.Errorf("%.400s: mend the cell%s", cause, orText)
	case strings.Contains(cause, "state machine"):
		return errLineEndings
	case strings.Contains(cause, "Maximum line size"):
		return errors.New("a row is longer than the 2 MB that DuckDB reads: write the table as Parquet")
	case strings.Contains(cause, "CSV Error"):
		return fmt.Errorf("the file is not CSV: %s: %.400s", wellFormed, cause)
	}
	return err
}
