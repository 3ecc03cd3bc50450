package duckdb

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
)

// dialect is how a CSV file is split. DuckDB's own detection skips the rows that do not fit its guess.
type dialect struct {
	delimiter, newline string
	spaced             bool // a space follows each separator
}

var (
	quoted   = regexp.MustCompile(`(^|[\r\n\t,;|] *)("[^"]*("|$))+`) // a quote later in a cell, as in 5", opens nothing
	unnamed  = whole(`column\d+`)
	yearName = whole(`(19|20)\d\d`)
	preamble = whole(`sep=.?|# .*: .*`) // a title beyond doubt
)

// guessDialect picks the separator that most lines of the file's head have outside quotes.
// A semicolon or a bar in no more than half of them is only text, unless those are the last and have numbers.
// So it is below a first line that is just the declared name.
func guessDialect(head string, declared *catalog.Table) dialect {
	first := head[:strings.IndexAny(head+"\n", "\r\n")]
	head = quoted.ReplaceAllString(head, "${1}q")
	d := dialect{delimiter: ",", newline: regexp.MustCompile(`\r\n?|\n`).FindString(head)}
	if isOnlyName(declared, strings.Trim(first, `"`)) {
		return d
	}
	lines, most := strings.FieldsFunc(head, func(r rune) bool { return r == '\r' || r == '\n' }), 0
	for _, mark := range []string{"\t", ";", ",", "|"} {
		marked := slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return !strings.Contains(l, mark) })
		n := len(marked)
		table := n > 1 && slices.Equal(marked, lines[len(lines)-n:]) && countDigits(marked[1]) > 0
		if n > most && (2*n > len(lines) || table || mark == "," || mark == "\t") {
			d.delimiter, most = mark, n
			d.spaced = mark != "\t" && strings.Count(marked[0], mark) == strings.Count(marked[0], mark+" ")
		}
	}
	return d
}

// isTitle reports whether a row has just one cell filled. If that is the last of several, as in pandas' ",amount",
// or the declared name, the row is a header.
func (s *sheet) isTitle(row []string) bool {
	filled := slices.DeleteFunc(slices.Clone(row), isBlank)
	return len(filled) == 1 && (len(row) == 1 || isBlank(row[len(row)-1])) && !isOnlyName(s.declared, filled[0])
}

// isOnlyName reports whether a cell names a declared column, and any others are declared as those without a name.
func isOnlyName(declared *catalog.Table, cell string) bool {
	named := slices.DeleteFunc(slices.Clone(declared.Columns), func(c catalog.Column) bool {
		return unnamed.MatchString(c.Name)
	})
	return len(named) == 1 && sameName(cell, named[0].Name)
}

// isDataBelow reports whether a row with a number makes what seemed a title, such as "amount,", the header.
func isDataBelow(title, row record) bool {
	return title.line == row.line-1 && len(title.cells) == len(row.cells) && slices.ContainsFunc(row.cells,
		func(cell string) bool { return spellings()[0].pattern.MatchString(cell) && !yearName.MatchString(cell) })
}

// checkHeader refuses a header that may be data, unless a name is declared or stands above values of another kind.
func (s *sheet) checkHeader() error {
	proven, value := false, false
	for i, c := range s.columns {
		name := strings.TrimSpace(s.header.cells[i])
		fits := c.typed() && c.fitting[0].pattern.MatchString(name)
		proven = proven || c.declared || c.typed() && !fits && name != ""
		value = value || fits && (i == 0 || !yearName.MatchString(name)) && !isBlank(s.header.cells[0])
	}
	const doubt = "may be a title or the header: remove a title, name each column, or declare the columns"
	// A title may be the header of the next row if it is padded, or if that row may be one cell of text.
	n := len(s.titles)
	mayBeRow := s.delimiter != "," || s.spaced || n > 0 && len(s.titles[0].cells) > 1
	switch {
	case strings.HasPrefix(s.header.cells[0], "```"):
		return s.fault(s.header, "is Markdown: remove the first line and the last")
	case proven:
	case n > s.rows, n > 0 && (value || s.titles[n-1].line == s.header.line-1 && mayBeRow):
		return s.fault(s.titles[0], doubt)
	case s.used == 1 && s.first > s.header.line+1+strings.Count(s.header.cells[0], "\n"):
		return s.fault(s.header, doubt)
	case value:
		return s.fault(s.header, "looks like data: the file needs a header row")
	}
	return nil
}
