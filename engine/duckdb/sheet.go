package duckdb

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/catalog"
)

// csvFile is a file, and how to read it.
type csvFile struct {
	table, path string
	declared    *catalog.Table
	report      func(share float64) // may be nil
	// limit is the most rows to look at.
	limit int
	// mixed allows several kinds of line ending. DuckDB then checks no quotes, so package csv must.
	mixed bool
}

func (f csvFile) gzipped() bool { return strings.EqualFold(filepath.Ext(f.path), ".gz") }

// sheet is what a pass over a CSV file, or over its first rows, has found.
// DuckDB's reader is told all of it, and so guesses nothing.
type sheet struct {
	csvFile
	dialect
	titles  []record
	header  record
	columns []*column
	// named counts the columns up to the last that has a name, and used up to the last that has a name or a value.
	named, used int
	// rows counts those of data, first is the line of the first with a value, and width counts the longest row's cells.
	rows, first, width int
	// uneven says that some row is blank or of another length than the header.
	uneven bool
	// above counts the rows, other than blank ones, before those of data. Unskippable says that DuckDB must read them.
	above       int
	unskippable bool
	// partial says that there may be more rows, and share how much of the file these take.
	partial bool
	share   float64
}

// record is a row of cells, and the line on which it starts.
type record struct {
	cells []string
	line  int
}

func (s *sheet) text(r record) string { return strings.Join(r.cells, s.delimiter) }

func (s *sheet) fault(r record, what string) error {
	return (&example{cell: s.text(r), line: r.line}).fault(what)
}

func isBlank(cell string) bool { return !isFilled(cell) }

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

// watched is a reader that calls a function with the bytes that it has read, and fails if that does.
type watched struct {
	io.Reader
	watch func([]byte) error
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if failure := w.watch(p[:n]); failure != nil {
		return 0, failure
	}
	return n, err
}

const (
	headBytes     = 64 << 10
	byteOrderMark = "\ufeff"
)

// trickyStart is a first cell that needs its quotes, which DuckDB overlooks after a byte-order mark when it skips rows.
var trickyStart = regexp.MustCompile("^" + byteOrderMark + `"[^"]*([\r\n\t,;|]|"")`)

func readSheet(ctx context.Context, from csvFile) (*sheet, error) {
	file, err := os.Open(from.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := &sheet{csvFile: from}
	reader, err := s.newReader(ctx, file)
	if err != nil {
		return nil, err
	}
	if err := s.readHeader(reader); err != nil {
		return nil, err
	}
	reader.ReuseRecord = true
	for s.rows < s.limit {
		r, err := s.next(reader)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = s.add(r)
		}
		if err != nil {
			return nil, err
		}
	}
	s.partial = s.rows == s.limit
	return s, s.checkHeader()
}

// newReader sets the dialect by the head of the file. The reader reports its progress, and ends with ctx.
func (s *sheet) newReader(ctx context.Context, file *os.File) (*csv.Reader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var in io.Reader = watched{file, func(p []byte) error {
		s.share += float64(len(p)) / float64(max(1, info.Size()))
		if s.report != nil && s.rows > firstRows {
			s.report(s.share)
		}
		return ctx.Err()
	}}
	if s.gzipped() {
		if in, err = gzip.NewReader(in); err != nil {
			return nil, err
		}
	}
	head, err := io.ReadAll(io.LimitReader(in, headBytes))
	if err != nil {
		return nil, err
	}
	s.unskippable = trickyStart.Match(head)
	s.uneven = s.unskippable
	head = bytes.TrimPrefix(head, []byte(byteOrderMark))
	s.dialect = guessDialect(string(head), s.declared)
	in = io.MultiReader(bytes.NewReader(head), in)
	if s.newline == "\r" { // which package csv does not know
		in = watched{in, func(p []byte) error {
			copy(p, bytes.ReplaceAll(p, []byte("\r"), []byte("\n")))
			return nil
		}}
	}
	reader := csv.NewReader(bufio.NewReaderSize(in, headBytes))
	reader.Comma, reader.TrimLeadingSpace = rune(s.delimiter[0]), s.spaced
	reader.FieldsPerRecord, reader.LazyQuotes = -1, !s.mixed
	return reader, nil
}

const notUTF8 = "is not UTF-8: save the file in that encoding"

// next returns the next row that is not blank.
func (s *sheet) next(reader *csv.Reader) (record, error) {
	for {
		cells, err := reader.Read()
		if err != nil {
			return record{}, err
		}
		line, _ := reader.FieldPos(0)
		s.width = max(s.width, len(cells))
		if slices.ContainsFunc(cells, isFilled) || s.width == 1 && isNull(cells) {
			return record{cells, line}, nil
		}
		s.uneven = true
	}
}

// isNull tells the row "", by which pandas and Python's csv keep a missing value in one column from being a blank line.
func isNull(row []string) bool { return len(row) == 1 && row[0] == "" }

// readHeader reads the titles and names the columns. Where no header follows them, the first of the titles is one.
func (s *sheet) readHeader(reader *csv.Reader) error {
	const maxTitles = 100
	var rows []record
	for len(rows) < maxTitles && s.header.cells == nil {
		r, err := s.next(reader)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if text := s.text(r); !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return s.fault(r, notUTF8)
		}
		s.above++
		switch {
		case len(rows) == 0 && (isNull(r.cells) || s.isTitle(r.cells) && preamble.MatchString(r.cells[0])):
		case isNull(r.cells), s.isTitle(r.cells):
			rows = append(rows, r)
		case len(rows) == 1 && isDataBelow(rows[0], r):
			s.header, rows = rows[0], []record{r}
		default:
			s.titles, s.header, rows = rows, r, nil
		}
	}
	if s.header.cells == nil && len(rows) > 0 {
		s.header, rows = rows[0], rows[1:]
	}
	s.above -= len(rows)
	if err := s.nameColumns(); err != nil {
		return err
	}
	for _, r := range rows {
		if err := s.add(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheet) nameColumns() error {
	if s.header.cells == nil {
		return errors.New("the file is empty: it needs a header row")
	}
	taken := map[string]bool{}
	for i, cell := range s.header.cells {
		name := strings.ToLower(strings.TrimSpace(cell))
		if name == "" {
			name = fmt.Sprint("column", i+1)
		} else {
			s.named, s.used = i+1, i+1
		}
		if taken[name] {
			return s.fault(s.header, fmt.Sprintf("names two columns %q: rename one", name))
		}
		taken[name], s.columns = true, append(s.columns, newColumn(name, s.declared))
	}
	return nil
}

// add takes in a row of data.
func (s *sheet) add(r record) error {
	cells := r.cells[:min(len(r.cells), len(s.columns))]
	switch {
	case len(cells) < s.named:
		return s.fault(r, fmt.Sprintf("has fewer cells than the header's %d: mend or remove it", s.named))
	case slices.ContainsFunc(r.cells[len(cells):], isFilled):
		return s.fault(r, fmt.Sprintf("has more cells than the header's %d: put quotes around a cell that has a %q",
			len(cells), s.delimiter))
	case s.named > 1 && slices.EqualFunc(cells[:s.named], s.header.cells[:s.named], sameName):
		return s.fault(r, "repeats the header: remove it")
	}
	if s.first == 0 && !isNull(cells) {
		s.first = r.line
	}
	s.rows, s.uneven = s.rows+1, s.uneven || len(r.cells) != len(s.columns)
	for i, cell := range cells {
		if !utf8.ValidString(cell) {
			return s.fault(r, notUTF8)
		}
		if i >= s.used && isFilled(cell) {
			s.used = i + 1
		}
		s.columns[i].add(cell, r.line)
	}
	return nil
}

func sameName(cell, name string) bool {
	return strings.EqualFold(strings.TrimSpace(strings.TrimPrefix(cell, byteOrderMark)), strings.TrimSpace(name))
}
