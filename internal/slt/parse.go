package slt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/suggest"
)

const (
	byteOrderMark = "\ufeff"
	separator     = "----"
)

// File is a parsed file.
type File struct {
	Records []*Record
	// lines keep their line breaks.
	lines []string
}

// SyntaxError reports a malformed record.
type SyntaxError struct {
	Line int
	Err  error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Parse reads a file, which must have something to test. Its error is a *SyntaxError.
func Parse(text string) (*File, error) {
	p := parser{File: &File{lines: slices.Collect(strings.Lines(text))}}
	for ; p.at < len(p.lines); p.at++ {
		if line := p.line(); isBlank(line) || IsComment(line) {
			continue
		}
		r, err := p.record()
		if err != nil {
			return nil, &SyntaxError{r.Line, err}
		}
		p.Records = append(p.Records, r)
	}
	if !slices.ContainsFunc(p.Records, (*Record).IsTest) {
		return nil, &SyntaxError{1, nothingToTest(text)}
	}
	return p.File, nil
}

func nothingToTest(text string) error {
	const message = "the file has no statement, query, plan or memo record"
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		return errors.New(message + ": its lines must end with LF or CR LF, not with CR alone")
	}
	return errors.New(message)
}

// Bytes returns the file as it was read, but for the records that were rewritten.
func (f *File) Bytes() []byte {
	lineBreak := "\n"
	if len(f.lines) > 0 && strings.HasSuffix(f.lines[0], "\r\n") {
		lineBreak = "\r\n"
	}
	var out []byte
	copied := 0
	for _, r := range f.Records {
		if !r.rewritten {
			continue
		}
		out = append(out, strings.Join(f.lines[copied:r.answer], "")...)
		if out[len(out)-1] != '\n' {
			out = append(out, lineBreak...)
		}
		out = append(out, strings.Join(slices.Concat([]string{separator}, r.Expected, []string{""}), lineBreak)...)
		copied = r.end
	}
	return append(out, strings.Join(f.lines[copied:], "")...)
}

// IsComment reports whether a line is a comment.
func IsComment(line string) bool { return strings.HasPrefix(line, "#") }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

type parser struct {
	*File
	at int
	// lastQuery is the latest record with a query in it.
	lastQuery *Record
}

// line returns the current line without its break; past the end it is empty.
func (p *parser) line() string {
	if p.at >= len(p.lines) {
		return ""
	}
	line := strings.TrimRight(p.lines[p.at], "\r\n")
	if p.at == 0 {
		return strings.TrimPrefix(line, byteOrderMark)
	}
	return line
}

// record reads one record, and stops on its last line or the blank one after it.
func (p *parser) record() (*Record, error) {
	r := &Record{}
	for ; r.Kind == ""; p.at++ {
		if isBlank(p.line()) {
			return r, errors.New("a record must follow this line, with no blank line between")
		}
		r.Line = p.at + 1
		if !IsComment(p.line()) {
			if err := r.readHeader(p.line()); err != nil {
				return r, err
			}
		}
	}
	oneLine := r.Kind == Set || r.Kind == HashThreshold || r.Kind == Halt
	if (oneLine || r.Kind == Stats || r.Kind == Given) && len(r.Fires)+len(r.Never) > 0 {
		return r, fmt.Errorf("fires and never must stand above a record with SQL, not above %s", r.Kind)
	}
	if oneLine {
		p.at--
		return r, nil
	}
	p.readBody(r)
	if p.nextStats(r) {
		p.at--
	}
	return r, p.complete(r)
}

func (p *parser) readBody(r *Record) {
	var body []string
	r.BodyLine = p.at + 1
	for ; !isBlank(p.line()) && strings.TrimSpace(p.line()) != separator && !p.nextStats(r); p.at++ {
		if IsComment(p.line()) {
			body = append(body, "")
		} else {
			body = append(body, p.line())
		}
	}
	r.Body, r.answer = strings.Join(body, "\n"), p.at
	if strings.TrimSpace(p.line()) == separator {
		// A text value may consist of spaces, so only an empty line ends an answer that goes on after them.
		hasText := strings.Contains(r.Types, "T")
		for p.at++; !isBlank(p.line()) || p.line() != "" && hasText && !p.recordFollows(); p.at++ {
			r.Expected = append(r.Expected, p.line())
		}
	}
	r.end = p.at
}

// nextStats reports whether one stats record follows another on the current line, rather than a column of that name.
func (p *parser) nextStats(r *Record) bool {
	if r.Kind != Stats {
		return false
	}
	words := strings.Fields(p.line())
	return len(words) > 1 && words[0] == string(Stats) && !strings.Contains(words[1], "=")
}

// recordFollows reports whether the next line starts a record or is a comment.
func (p *parser) recordFollows() bool {
	next := parser{File: p.File, at: p.at + 1}
	words := strings.Fields(next.line())
	return IsComment(next.line()) || len(words) > 0 && slices.Contains(firstWords(), words[0])
}

// complete checks a record's body. One that shows a query but has no SQL gets the last such record's.
func (p *parser) complete(r *Record) error {
	showsQuery := r.Kind != Statement && r.Kind != Stats && r.Kind != Given
	switch {
	case r.Fails && r.Pattern == "":
		r.Pattern = strings.Join(r.Expected, " ")
	case !showsQuery && r.end > r.answer:
		return fmt.Errorf("a %s record has no %s part", r.Kind, separator)
	}
	if r.Kind != Stats && r.Kind != Given && isBlank(r.Body) {
		if !showsQuery || p.lastQuery == nil {
			return fmt.Errorf("the %s record has no SQL", r.Kind)
		}
		r.Body, r.BodyLine = p.lastQuery.Body, p.lastQuery.BodyLine
	}
	if showsQuery || r.Kind == Given && slices.Equal(r.Args, []string{"query"}) {
		p.lastQuery = r
	}
	return nil
}

func firstWords() []string {
	return strings.Fields("statement query plan memo stats given set hash-threshold halt skipif onlyif fires never")
}

// readHeader reads a condition, or the line that gives the record's kind.
func (r *Record) readHeader(line string) error {
	line, _, _ = strings.Cut(line, " #")
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	switch first, args := words[0], words[1:]; first {
	case "skipif", "onlyif", "fires", "never":
		return r.readCondition(first, args)
	case string(Statement), string(Query):
		r.Kind, r.Args = Kind(first), args
		return r.readOutcome(line)
	default:
		if !slices.Contains(firstWords(), first) {
			return fmt.Errorf("unknown record %.40q%s", first, suggest.Hint(first, firstWords()))
		}
		r.Kind, r.Args = Kind(first), args
		return nil
	}
}

func (r *Record) readCondition(word string, args []string) error {
	names := List(args)
	if len(names) == 0 {
		return fmt.Errorf("%s needs a name", word)
	}
	switch word {
	case "fires":
		r.Fires = append(r.Fires, names...)
	case "never":
		r.Never = append(r.Never, names...)
	default:
		// Weir has PostgreSQL's semantics, so it answers to that name too.
		ours := slices.Contains([]string{"weir", "postgresql", "postgres"}, names[0])
		r.Skipped = r.Skipped || ours == (word == "skipif")
	}
	return nil
}

// List splits words at their commas.
func List(words []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(words, " "), ",", " "))
}

func (r *Record) readOutcome(line string) error {
	args := append(slices.Clip(r.Args), "", "")
	switch {
	case args[0] == "error":
		_, pattern, _ := strings.Cut(line, "error")
		r.Fails, r.Pattern = true, strings.TrimSpace(pattern)
	case r.Kind == Statement && args[0] != "ok":
		return errors.New(`write "statement ok" or "statement error"`)
	case r.Kind == Statement:
	case args[0] == "" || strings.Trim(args[0], "ITR") != "":
		return fmt.Errorf("a query needs one of I, R and T for each column, not %.40q", args[0])
	case !slices.Contains([]Sort{"", NoSort, RowSort, ValueSort}, Sort(args[1])):
		return fmt.Errorf("a query's order is nosort, rowsort or valuesort, not %.40q", args[1])
	default:
		r.Types, r.Sort = args[0], Sort(args[1])
	}
	return nil
}
