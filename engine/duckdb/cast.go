package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
)

// value returns SQL that gives the column's values from its cells. Where the column has seen only part of them, the
// SQL fails on a cell that would have changed its type or its spelling.
func (c *column) value(ctx context.Context, db *DB, cell, delimiter string, partial bool) (string, error) {
	t, read, fits := c.Type, "@", "true"
	var err error
	switch {
	case c.settled && c.declared && c.misfit == nil:
	case len(c.examples) == 0:
		fits = "false"
	case c.misfit == nil:
		rivals := c.rivals(delimiter)
		if t, err = c.valueType(); err == nil {
			err = c.checkAgreement(ctx, db, rivals)
		}
		read, fits = c.fitting[0].read, c.fitting[0].guard(t)
		if len(rivals) > 0 && (read != "@" || !t.IsInteger()) { // they may yet disagree
			fits = "false"
		}
	case !c.declared:
		err = c.checkText()
	case t.Kind != scalar.KindBool && t.Kind != scalar.KindInterval && t.Kind != scalar.KindTime:
		err = c.misfit.fault("is not a " + t.Base().String() + " in the column's one spelling: mend it" + orText)
	}
	text, null, value := cell, "NULL", cell
	if c.padded {
		text = "trim(" + cell + ", ' \t\r\n\u00a0')"
	}
	if t == scalar.Unknown || t.Kind == scalar.KindText || t.Kind == scalar.KindOpaque {
		null = cell
	} else {
		value = "CAST(" + strings.ReplaceAll(read, "@", text) + " AS " + storageType(t, defaultScale) + ")"
	}
	if partial && fits != "true" {
		if read == "@" && !c.padded && len(c.examples) > 0 { // these checks are faster than a pattern
			if t.IsInteger() {
				fits, value = "CAST("+cell+"_bigint AS VARCHAR) = @", "CAST("+cell+"_bigint AS "+t.String()+")"
			} else if t.Kind == scalar.KindDate && !slices.ContainsFunc(c.examples, notPlainDate) {
				value = cell + "_date"
				fits = "strlen(@) = 10 AND " + value + " BETWEEN '1000-01-01' AND '9999-12-31'"
			}
		}
		value = fmt.Sprintf("CASE WHEN %s THEN %s WHEN %s IS NOT NULL THEN error('a new spelling') END",
			strings.ReplaceAll(fits, "@", text), value, cell)
	}
	if len(c.nulls) > 0 && value != cell {
		value = fmt.Sprintf("CASE WHEN %s IN %s THEN %s ELSE %s END", cell, textList(c.nulls), null, value)
	}
	return value, err
}

func notPlainDate(e *example) bool { return len(e.cell) != len(time.DateOnly) || e.cell[0] == '0' }

// guard returns SQL that tells whether the cell @ has the spelling, and loses nothing as type t.
func (p spelling) guard(t scalar.Type) string {
	matches := "regexp_full_match(@, " + scalar.QuoteLiteral(p.pattern.String()) + ")"
	switch {
	case t == scalar.Text:
		return "true"
	case t.Kind == scalar.KindDecimal && p.read == "@":
		return fmt.Sprintf(`regexp_full_match(@, '%s(\.\d{0,%d})?')`, integer, t.Scale)
	case t.IsInteger(), t.Kind == scalar.KindDecimal:
		return matches + " AND @ NOT LIKE '%" + p.point + strings.Repeat("_", int(t.Scale)+1) + "%'"
	}
	return matches
}

func (c *column) valueType() (scalar.Type, error) {
	switch kind := c.fitting[0].kind; {
	case kind == scalar.KindDecimal:
		return c.decimalType()
	case !c.declared, c.Type == scalar.Decimal:
		return scalar.Type{Kind: kind}, nil
	}
	return c.Type, nil
}

// checkAgreement refuses a column in which another spelling gives some cell another value.
func (c *column) checkAgreement(ctx context.Context, db *DB, rivals []spelling) error {
	var cells []string
	for _, e := range c.examples {
		if strings.ContainsAny(e.cell, "-/., ") {
			cells = append(cells, e.cell)
		}
	}
	if len(cells) == 0 {
		return nil
	}
	read := func(p spelling) string {
		if p.kind == scalar.KindDecimal {
			return strings.ReplaceAll(p.read, "@", "cell")
		}
		return "CAST(" + strings.ReplaceAll(p.read, "@", "cell") + " AS " + scalar.Type{Kind: p.kind}.String() + ")"
	}
	for _, rival := range rivals {
		const query = "SELECT cell, %s AS a, %s AS b FROM unnest(%s) t (cell) WHERE a <> b"
		rows, err := engine.Query(ctx, db, fmt.Sprintf(query, read(c.fitting[0]), read(rival), textList(cells)))
		if err != nil {
			return err
		}
		if len(rows) > 0 {
			at := slices.IndexFunc(c.examples, func(e *example) bool { return e.cell == rows[0][0].Text() })
			const remedy = "write dates as 2024-12-31 and numbers as 1234.5" + orText
			return c.examples[at].fault(fmt.Sprintf("may be %s or %s: %s", rows[0][1], rows[0][2], remedy))
		}
	}
	return nil
}

// textList returns SQL for a list of texts.
func textList(texts []string) string {
	return "[" + strings.Join(scalar.Map(texts, scalar.QuoteLiteral), ", ") + "]"
}
