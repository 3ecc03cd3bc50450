package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/scalar"
)

// rowWriter prints a result while its rows arrive.
type rowWriter interface {
	row(values []scalar.Value) error
	end() error
}

// csvWriter writes NULL as an empty field and an empty text as "", which encoding/csv cannot tell apart.
type csvWriter struct {
	out io.Writer
	// header is written with the first row, so that a query that fails at once prints nothing.
	header []scalar.Value
	line   []byte
}

func newCSVWriter(out io.Writer, names []string) rowWriter {
	w := &csvWriter{out: out, header: []scalar.Value{}}
	for _, name := range names {
		w.header = append(w.header, scalar.TextValue(name))
	}
	return w
}

func (w *csvWriter) row(values []scalar.Value) error {
	if err := w.end(); err != nil {
		return err
	}
	w.line = w.line[:0]
	for i, v := range values {
		if i > 0 {
			w.line = append(w.line, ',')
		}
		if !v.IsNull() {
			w.line = append(w.line, csvField(v.String())...)
		}
	}
	w.line = append(w.line, '\n')
	_, err := w.out.Write(w.line)
	return err
}

func (w *csvWriter) end() error {
	header := w.header
	w.header = nil
	if header == nil {
		return nil
	}
	return w.row(header)
}

func csvField(text string) string {
	if text != "" && !strings.ContainsAny(text, ",\"\r\n") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

const (
	// sizingRows is how many rows are held back to size a table's columns.
	sizingRows = 1000
	// maxPadding keeps one long value from widening every row.
	maxPadding = 80
)

// tableWriter aligns columns, numbers to the right.
type tableWriter struct {
	out     io.Writer
	names   []string
	held    [][]string
	widths  []int
	numeric []bool
	count   int
}

func newTableWriter(out io.Writer, names []string) rowWriter {
	w := &tableWriter{out: out, widths: make([]int, len(names)), numeric: make([]bool, len(names))}
	for _, name := range names {
		w.names = append(w.names, printable.Escape(name))
	}
	w.fit(w.names)
	return w
}

func (w *tableWriter) fit(cells []string) {
	for i, cell := range cells {
		w.widths[i] = max(w.widths[i], min(printable.Width(cell), maxPadding))
	}
}

func (w *tableWriter) row(values []scalar.Value) error {
	cells := make([]string, len(values))
	for i, v := range values {
		cells[i] = printable.Escape(v.String())
		w.numeric[i] = w.numeric[i] || scalar.Type{Kind: v.Kind()}.IsNumeric()
	}
	w.count++
	if w.count > sizingRows {
		return w.print(cells)
	}
	w.fit(cells)
	w.held = append(w.held, cells)
	if w.count == sizingRows {
		return w.release()
	}
	return nil
}

func (w *tableWriter) release() error {
	rule := make([]string, len(w.widths))
	for i, width := range w.widths {
		rule[i] = strings.Repeat("─", width)
	}
	return w.print(append([][]string{w.names, rule}, w.held...)...)
}

func (w *tableWriter) print(rows ...[]string) error {
	var text strings.Builder
	for _, cells := range rows {
		var line strings.Builder
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(w.widths[i]-printable.Width(cell), 0))
			if w.numeric[i] {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	_, err := io.WriteString(w.out, text.String())
	return err
}

func (w *tableWriter) end() error {
	if w.count < sizingRows {
		if err := w.release(); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(w.out, "(%s)\n", plural(w.count, "row", "rows"))
	return err
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
