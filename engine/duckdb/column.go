package duckdb

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

// column sums up a column of cells by the first cell of each shape, so that few cells need to meet a pattern.
type column struct {
	catalog.Column
	declared bool
	shapes   map[uint64]*example
	// examples leaves out the cells that stand for NULL, which nulls lists as they are written.
	examples []*example
	nulls    []string
	padded   bool
	// fitting holds the spellings that fit every example, and misfit the example that left none.
	fitting []spelling
	misfit  *example
	// settled says that more cells would change nothing.
	settled bool
}

// example is the first cell of a shape, and the number of cells that have that shape.
type example struct {
	cell        string
	line, count int
}

const orText = ", or declare the column as text"

func (e *example) fault(what string) error {
	if e.line == 0 {
		return fmt.Errorf("%.100q %s", e.cell, what)
	}
	return fmt.Errorf("line %d, %.100q, %s", e.line, e.cell, what)
}

func newColumn(name string, declared *catalog.Table) *column {
	c := &column{Column: catalog.Column{Name: name}, shapes: map[uint64]*example{}}
	if at := source.Ordinal(declared, name); at >= 0 {
		c.Name, c.Type, c.declared = declared.Columns[at].Name, declared.Columns[at].Type, true
	}
	c.fitting = slices.DeleteFunc(slices.Clone(spellings()), func(p spelling) bool { return !p.suits(c.Type) })
	c.settled = c.Type.Kind == scalar.KindText || c.Type.Kind == scalar.KindOpaque
	return c
}

// suits reports whether a column of type t, which may be unknown, can be read with the spelling.
func (p spelling) suits(t scalar.Type) bool {
	numeric := t.IsNumeric() && (p.kind == scalar.KindDecimal || p.kind == scalar.KindDouble && !t.IsInteger())
	zoned := t.Kind == scalar.KindTimestampTZ && p.kind == scalar.KindTimestamp
	return t == scalar.Unknown || p.kind == t.Kind || numeric || zoned
}

// shapeOf hashes a cell. Of a run of digits it keeps the length, a leading zero, whether it repeats the run before it,
// and whether it is above zero, a month, or the exponent of a double.
func shapeOf(cell string) uint64 {
	const prime, ceiling = 0x9e3779b97f4a7c15, 1 << 20
	shape, previous := uint64(1), -1
	for i := 0; i < len(cell); {
		start, n := i, 0
		for ; i < len(cell) && cell[i]-'0' <= 9; i++ {
			n = min(n*10+int(cell[i]-'0'), ceiling)
		}
		part := uint64(cell[start])
		if i == start {
			i++
		} else {
			part = uint64(i-start)<<16 | bit(part == '0')<<8 | bit(n == previous)<<9 |
				bit(n > 0)<<10 | bit(n > 12)<<11 | bit(n > 307)<<12
			previous = n
		}
		shape = (shape ^ shape>>32 ^ part) * prime
	}
	return shape
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (c *column) add(cell string, line int) {
	if c.settled || cell == "" {
		return
	}
	shape := shapeOf(cell)
	e := c.shapes[shape]
	if e == nil {
		e = c.learn(strings.Clone(cell), line)
		c.shapes[shape] = e
	}
	e.count++
}

// padding is the plus and the zeros that a number may start with where its type is declared.
var padding = regexp.MustCompile(`^(?:\+|(-))?0*(\d)`)

// learn rules out the spellings that a cell of a new shape does not fit.
func (c *column) learn(cell string, line int) *example {
	const enough = 256 // examples of a column that no spelling fits
	e := &example{cell: strings.TrimSpace(cell), line: line}
	if missing.MatchString(e.cell) {
		c.nulls = append(c.nulls, cell)
		return e
	}
	c.examples, c.padded = append(c.examples, e), c.padded || e.cell != cell
	if c.Type.IsNumeric() {
		e.cell = padding.ReplaceAllString(e.cell, "$1$2")
	} else if c.declared {
		e.cell = nanos.ReplaceAllString(e.cell, "$1")
	}
	c.fitting = slices.DeleteFunc(c.fitting, func(p spelling) bool { return !p.pattern.MatchString(e.cell) })
	if len(c.fitting) == 0 && c.misfit == nil {
		c.misfit = e
	}
	c.settled = c.misfit != nil && len(c.examples) >= enough
	return e
}

// typed reports whether the column has values, and some spelling fits them all.
func (c *column) typed() bool { return len(c.examples) > 0 && c.misfit == nil }

func countDigits(text string) (n int) {
	for _, r := range text {
		n += int(bit('0' <= r && r <= '9'))
	}
	return n
}
