package duckdb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// Left to itself, DuckDB's reader guesses: it skips rows that do not fit its idea of the header, and takes 01/02/2024
// for whichever date it tries first. So it only splits the file into cells of text here, which queries then check.
//
// An empty cell is the empty text, and only a cell that a short row lacks is NULL.
const cellOptions = `auto_detect = false, header = false, null_padding = true, nullstr = '\N\N', parallel = false,
	quote = '"', escape = '"', strict_mode = true, hive_partitioning = false`

// delimiterQuery picks the separator that the most leading lines have outside quotes, and bounds
// the cells in one of them. DuckDB's own choice is misled by a title.
const delimiterQuery = `WITH lines AS (FROM read_csv(%s, auto_detect = false, columns = {line: 'VARCHAR'}, delim = chr(1), quote = '') LIMIT 100)
	SELECT mark, coalesce(max(len(split(line, mark))), 1) FROM (VALUES (chr(9), 1), (';', 2), (',', 3), ('|', 4)) marks (mark, rank)
	LEFT JOIN lines ON contains(regexp_replace(line, '"[^"]*"', '', 'g'), mark)
	GROUP BY mark, rank ORDER BY count(line) DESC, count(line) = 0 AND mark <> ',', rank LIMIT 1`

const cellTable = `memory.main."$cells"`

// sheet is a CSV file, held as text in cellTable.
type sheet struct {
	db        *DB
	delimiter string
	cells     []string // the names of cellTable's columns
	header    int64    // the header's rowid
}

func (db *DB) loadCSV(name, path string, declared *catalog.Table) (err error) {
	defer func() { err = errors.Join(err, db.exec("DROP TABLE IF EXISTS "+cellTable)) }()
	s, err := db.readSheet(path)
	if err != nil {
		return err
	}
	file, err := s.readHeader()
	if err != nil {
		return err
	}
	if err := checkDeclared(file, declared); err != nil {
		return err
	}
	var list []string
	for i, c := range file.Columns {
		if at := source.Ordinal(declared, c.Name); at >= 0 {
			c = declared.Columns[at]
		}
		value, err := s.readColumn(s.cells[i], c.Type)
		if err != nil {
			return fmt.Errorf("column %q: %w", c.Name, err)
		}
		list = append(list, value+" AS "+sqlgen.Quote(c.Name))
	}
	return db.exec("CREATE TABLE " + sqlgen.Quote(name) + " AS SELECT " + strings.Join(list, ", ") + " FROM " + cellTable)
}

func (db *DB) readSheet(path string) (*sheet, error) {
	s := &sheet{db: db}
	rows, err := db.query(fmt.Sprintf(delimiterQuery, path))
	if err == nil {
		s.delimiter = rows[0][0].Text()
		for i := range rows[0][1].Int() + 1 { // the spare cell shows a row that is too long
			s.cells = append(s.cells, fmt.Sprint("c", i))
		}
		err = db.exec(fmt.Sprintf("CREATE TABLE %s AS FROM read_csv(%s, delim = %s, columns = {%s: 'VARCHAR'}, %s)",
			cellTable, path, scalar.QuoteLiteral(s.delimiter), strings.Join(s.cells, ": 'VARCHAR', "), cellOptions))
	}
	if err != nil {
		// What follows the cause is advice on options that the user cannot set.
		cause, _, _ := strings.Cut(err.Error(), "\nPossible ")
		return nil, fmt.Errorf("not CSV in UTF-8, with one kind of line ending and balanced quotes: %s", strings.Join(strings.Fields(cause), " "))
	}
	return s, nil
}

// filled returns SQL that counts the cells of a row that are not blank.
func filled(cells []string) string {
	return "list_count(list_filter([" + strings.Join(cells, ", ") + "], lambda cell: trim(cell) <> ''))"
}

// first returns the rowid and the given values of the first row that satisfies a condition, or nil.
func (s *sheet) first(condition string, values ...string) ([]scalar.Value, error) {
	rows, err := s.db.query("SELECT " + strings.Join(append([]string{"rowid"}, values...), ", ") + " FROM " + cellTable + " WHERE " + condition + " LIMIT 1")
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

// readHeader names the columns, and leaves only the rows of data. A row of one cell above the header is a title.
func (s *sheet) readHeader() (*catalog.Table, error) {
	row, err := s.first(filled(s.cells)+" > 1", s.cells...)
	if err == nil && row == nil {
		row, err = s.first(filled(s.cells)+" > 0", s.cells...)
	}
	if err != nil || row == nil {
		return nil, cmp.Or(err, errors.New("the file is empty: it needs a header row"))
	}
	s.header, row = row[0].Int(), row[1:]
	for strings.TrimSpace(row[len(row)-1].Text()) == "" {
		row = row[:len(row)-1]
	}
	file := &catalog.Table{}
	for i, cell := range row {
		name := strings.ToLower(strings.TrimSpace(cell.Text()))
		if _, err := scalar.Number(name); err == nil && i == 0 {
			return nil, fmt.Errorf("the first row starts with the number %s: the file needs a header row", name)
		}
		if name == "" {
			name = fmt.Sprint("column", i+1)
		}
		if source.Ordinal(file, name) >= 0 {
			return nil, fmt.Errorf("the header names two columns %q", name)
		}
		file.Columns = append(file.Columns, catalog.Column{Name: name})
	}
	if err := s.db.exec(fmt.Sprintf("DELETE FROM %s WHERE rowid <= %d OR %s = 0", cellTable, s.header, filled(s.cells))); err != nil {
		return nil, err
	}
	return file, cmp.Or(s.dropSpaces(row[1:]), s.checkShape(file))
}

// dropSpaces takes the space after each separator out of the cells, if the header's later names all have one.
func (s *sheet) dropSpaces(names []scalar.Value) error {
	if len(names) == 0 || slices.ContainsFunc(names, func(name scalar.Value) bool { return !strings.HasPrefix(name.Text(), " ") }) {
		return nil
	}
	var trimmed []string
	for _, cell := range s.cells[1:] {
		trimmed = append(trimmed, cell+" = regexp_replace("+cell+", '^ ', '')")
	}
	return s.db.exec("UPDATE " + cellTable + " SET " + strings.Join(trimmed, ", "))
}

// checkShape refuses a row with more or fewer cells than the header has, and a second header.
func (s *sheet) checkShape(file *catalog.Table) error {
	width := len(file.Columns)
	text := "concat_ws(" + scalar.QuoteLiteral(s.delimiter) + ", " + strings.Join(s.cells, ", ") + ")"
	var isHeader []string
	for i, c := range file.Columns {
		isHeader = append(isHeader, "lower(trim("+s.cells[i]+")) = "+scalar.QuoteLiteral(c.Name))
	}
	for _, check := range []struct{ condition, fault string }{
		{s.cells[width-1] + " IS NULL", fmt.Sprintf("has fewer cells than the header's %d", width)},
		{filled(s.cells[width:]) + " > 0", fmt.Sprintf("has more cells than the header's %d", width)},
		{strings.Join(isHeader, " AND "), "repeats the header"},
	} {
		if row, err := s.first(check.condition, text); err != nil || row != nil {
			return cmp.Or(err, s.faultAt(row, check.fault))
		}
	}
	return nil
}

// faultAt describes a row that first found, with one value.
func (s *sheet) faultAt(row []scalar.Value, fault string) error {
	if row == nil {
		return nil
	}
	return fmt.Errorf("row %d after the header, %.100q, %s", row[0].Int()-s.header, row[1].Text(), fault)
}
